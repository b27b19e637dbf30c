//! How a question tells a wave which steps are free.

use crate::kernel::tiles::{Side, Tiling, each_side};

/// A set of steps, by tile. A step to a side is in it if it may leave its cell and enter the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gates {
    /// By [`Side`]: the cells that a step that way may leave.
    pub(crate) leave: [u64; 4],
    /// By [`Side`]: the cells that a step that way may enter.
    pub(crate) enter: [u64; 4],
}

impl Gates {
    pub(crate) const ALL: Self = Self { leave: [!0; 4], enter: [!0; 4] };

    /// The cells that a step to `side` can enter from their own tile.
    #[inline(always)]
    pub(super) fn entered_within(self, side: Side) -> u64 {
        side.within(self.leave[side as usize]) & self.enter[side as usize]
    }

    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self {
            leave: each_side!(side => self.enter[side.opposite() as usize]),
            enter: each_side!(side => self.leave[side.opposite() as usize]),
        }
    }
}

/// A grid whose steps cost 0 or 1, as a view that is small enough to be kept in registers.
pub(crate) trait Steps: Copy {
    fn tiling(self) -> Tiling;

    /// The only cells that a step may enter, whatever the gates say. The ring has none.
    fn open(self, tile: usize) -> u64;

    /// Every legal step.
    #[inline(always)]
    fn any(self, _tile: usize) -> Gates {
        Gates::ALL
    }

    /// The legal steps that cost nothing.
    fn free(self, tile: usize) -> Gates;

    /// The same steps taken backwards.
    #[inline(always)]
    fn free_backwards(self, tile: usize) -> Gates {
        self.free(tile).reversed()
    }
}

/// Steps between the cells of each tile's first plane, of which `free` picks the free ones.
#[derive(Clone, Copy)]
pub(crate) struct Planar<'a, const N: usize, Free: Fn([u64; N]) -> Gates> {
    pub(crate) tiling: Tiling,
    pub(crate) tiles: &'a [[u64; N]],
    pub(crate) free: Free,
}

impl<const N: usize, Free: Fn([u64; N]) -> Gates + Copy> Steps for Planar<'_, N, Free> {
    #[inline(always)]
    fn tiling(self) -> Tiling {
        self.tiling
    }

    #[inline(always)]
    fn open(self, tile: usize) -> u64 {
        self.tiles[tile][0]
    }

    #[inline(always)]
    fn free(self, tile: usize) -> Gates {
        (self.free)(self.tiles[tile])
    }
}

/// The same steps taken backwards.
#[derive(Clone, Copy)]
pub(super) struct Reversed<S>(pub(super) S);

impl<S: Steps> Steps for Reversed<S> {
    #[inline(always)]
    fn tiling(self) -> Tiling {
        self.0.tiling()
    }

    #[inline(always)]
    fn open(self, tile: usize) -> u64 {
        self.0.open(tile)
    }

    #[inline(always)]
    fn any(self, tile: usize) -> Gates {
        self.0.any(tile).reversed()
    }

    #[inline(always)]
    fn free(self, tile: usize) -> Gates {
        self.0.free_backwards(tile)
    }
}
