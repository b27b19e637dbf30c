//! A box of cells that one thread works on.

use std::ops::BitOrAssign;

use bytemuck::{Pod, Zeroable};
use grid_core::Error;
use grid_core::internal::Buffer;

/// One thread's working memory: a box of cells, and whatever its [stencil](super::Stencil) copies of the map. It is given to
/// start on a cache line, and a part of it that is never used takes no memory.
pub(crate) trait Window: Pod {
    /// The slices, rows and columns. None is over 32, and a flat window has one slice.
    const SIDES: [usize; 3];

    /// Slice by slice and row by row. Those off the map are infinite.
    fn costs(&mut self) -> &mut [f64];
}

/// Room for a window of any kind, up to some size.
pub(crate) struct WindowMemory(Buffer<f64>);

impl WindowMemory {
    pub(crate) fn new(bytes: usize) -> Result<Self, Error> {
        Buffer::aligned(bytes / size_of::<f64>()).map(Self)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    pub(crate) fn get<W: Window>(&mut self) -> &mut W {
        bytemuck::from_bytes_mut(&mut bytemuck::cast_slice_mut(&mut self.0)[..size_of::<W>()])
    }
}

/// The slices, the rows and the columns of a window that hold a cell whose cost has fallen, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable)]
pub(crate) struct Lowered(pub(crate) [u32; 3]);

impl Lowered {
    #[inline(always)]
    pub(super) fn at(position: [usize; 3]) -> Self {
        Self(position.map(|along| 1 << along))
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0[2] == 0
    }
}

impl BitOrAssign for Lowered {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|axis| self.0[axis] | other.0[axis]);
    }
}
