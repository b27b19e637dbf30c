//! Where a kernel's levels go.
//!
//! A kernel hands over each row while it is still in the cache, so an answer of any type is written
//! once. The type is hidden from the kernels, so each of them is compiled once.

use bytemuck::cast_slice_mut;
use grid_core::GridViewMut;

use crate::field::Scale;
use crate::level::{Level, Levels};
use crate::output::Output;

/// What a distance does to the cell that it is written to.
#[derive(Clone, Copy)]
pub(crate) enum Blend {
    Replace,
    Subtract,
}

/// Rows of an answer of some [`Output`] type.
pub(crate) struct Target<'a> {
    bytes: &'a mut [u8],
    cell_bytes: usize,
    /// In cells.
    stride: usize,
    scale: Scale,
    blend: Blend,
    write: fn(Levels, Scale, Blend, &mut [u8]),
}

impl<'a> Target<'a> {
    pub(crate) fn new<T: Output>(cells: GridViewMut<'a, T>, scale: Scale) -> Self {
        let (cells, stride) = cells.into_parts();
        Self {
            // A single row may claim any stride.
            stride: stride.min(cells.len()),
            bytes: cast_slice_mut(cells),
            cell_bytes: size_of::<T>(),
            scale,
            blend: Blend::Replace,
            write: write::<T>,
        }
    }

    /// The same cells, for one pass.
    pub(crate) fn blended(&mut self, blend: Blend) -> Target<'_> {
        Target { bytes: self.bytes, blend, ..*self }
    }

    /// The number of cells from the first to the last, with what lies between the rows.
    pub(crate) fn span(&self) -> usize {
        self.bytes.len() / self.cell_bytes
    }

    /// The same cells as rows of another length.
    pub(crate) fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Splits the rows into bands of so many.
    pub(crate) fn bands(self, rows: usize) -> impl Iterator<Item = Target<'a>> {
        let bands = self.bytes.chunks_mut(rows.saturating_mul(self.stride * self.cell_bytes));
        bands.map(move |bytes| Target { bytes, ..self })
    }

    /// Writes `levels` from the start of `row`.
    #[inline]
    pub(crate) fn put<L: Level>(&mut self, row: usize, levels: &[L]) {
        let bytes = &mut self.bytes[row * self.stride * self.cell_bytes..];
        let bytes = &mut bytes[..levels.len() * self.cell_bytes];
        (self.write)(L::levels(levels), self.scale, self.blend, bytes);
    }

    /// Lends cells of four bytes as working memory, with their stride.
    pub(crate) fn as_scratch(&mut self) -> (&mut [u32], usize) {
        assert_eq!(self.cell_bytes, size_of::<u32>());
        (cast_slice_mut(self.bytes), self.stride)
    }
}

fn write<T: Output>(levels: Levels, scale: Scale, blend: Blend, bytes: &mut [u8]) {
    const PART: usize = 256;

    let cells: &mut [T] = cast_slice_mut(bytes);
    match blend {
        Blend::Replace => T::encode(levels, scale, cells),
        Blend::Subtract => {
            let mut distances = [T::default(); PART];
            for (part, cells) in cells.chunks_mut(PART).enumerate() {
                let levels = levels.slice(part * PART..part * PART + cells.len());
                T::encode(levels, scale, &mut distances[..cells.len()]);
                cells.iter_mut().zip(&distances).for_each(|(cell, &distance)| *cell -= distance);
            }
        }
    }
}
