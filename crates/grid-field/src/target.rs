//! Where a kernel's levels go, and what they become there.
//!
//! A kernel hands over each row while it is still in the cache, so an answer of any type is written
//! once. The type is hidden from the kernels, so each of them is compiled once.

use std::ops::Sub;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use grid_core::internal::simd;
use grid_core::{GridViewMut, Number};

use crate::field::Scale;
use crate::level::{Level, Levels, with_levels};

/// What a distance does to the cell that it is written to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blend {
    Replace,
    Subtract,
}

/// How levels become distances.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub(crate) scale: Scale,
    pub(crate) blend: Blend,
}

impl Encoding {
    /// Leaves levels as they are.
    pub(crate) const PLAIN: Self =
        Self { scale: Scale { unit: 1.0, squared: false }, blend: Blend::Replace };
}

/// A type that answers are given in.
pub(crate) trait Output: Number {
    /// Converts `levels` into `cells`, which are as many.
    fn encode(levels: Levels, encoding: Encoding, cells: &mut [Self]);
}

/// A field stores levels of its own type unchanged.
impl<L: Level> Output for L {
    fn encode(levels: Levels, _: Encoding, cells: &mut [L]) {
        cells.copy_from_slice(with_levels!(levels, levels => cast_slice(levels)));
    }
}

/// Integers hold levels as they are, with −1 for infinity.
macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Output for $type {
            fn encode(levels: Levels, encoding: Encoding, cells: &mut [Self]) {
                with_levels!(levels, levels => {
                    convert(levels, encoding.blend, cells, -1, |level| level.to_u64() as Self);
                });
            }
        }
    )*};
}
integers!(i16, i32, i64);

impl Output for f32 {
    fn encode(levels: Levels, Encoding { scale, blend }: Encoding, cells: &mut [f32]) {
        const FAR: f32 = f32::INFINITY;
        let in_cells = scale.unit == 1.0 && !matches!(levels, Levels::F64(_));
        with_levels!(levels, levels => match (in_cells, scale.squared) {
            (true, false) => convert(levels, blend, cells, FAR, Level::to_f32),
            (true, true) => convert(levels, blend, cells, FAR, |level| level.to_f32().sqrt()),
            // Scaled in `f64`, so that three cells of 0.05 give the `f32` nearest to 0.15.
            _ => convert(levels, blend, cells, FAR, |level| scale.length(to_f64(level)) as f32),
        });
    }
}

#[inline(always)]
fn to_f64(level: impl Level) -> f64 {
    level.to_f64()
}

fn convert<L: Level, T: Copy + Sub<Output = T>>(
    levels: &[L],
    blend: Blend,
    cells: &mut [T],
    infinity: T,
    finite: impl Fn(L) -> T,
) {
    dispatch!(simd::level(), _ => {
        for (cell, &level) in cells.iter_mut().zip(levels) {
            let distance = finite(level);
            let distance = if level == L::HIGHEST { infinity } else { distance };
            *cell = if blend == Blend::Subtract { *cell - distance } else { distance };
        }
    });
}

/// Rows of an answer of some [`Output`] type.
pub(crate) struct Target<'a> {
    bytes: &'a mut [u8],
    cell_bytes: usize,
    /// In cells.
    stride: usize,
    encoding: Encoding,
    encode: fn(Levels, Encoding, &mut [u8]),
}

impl<'a> Target<'a> {
    pub(crate) fn new<T: Output>(cells: GridViewMut<'a, T>, encoding: Encoding) -> Self {
        let (cells, stride) = cells.into_parts();
        Self {
            // A single row may claim any stride.
            stride: stride.min(cells.len()),
            bytes: cast_slice_mut(cells),
            cell_bytes: size_of::<T>(),
            encoding,
            encode: |levels, encoding, bytes| T::encode(levels, encoding, cast_slice_mut(bytes)),
        }
    }

    /// The same cells, for one pass.
    pub(crate) fn blended(&mut self, blend: Blend) -> Target<'_> {
        Target { bytes: self.bytes, encoding: Encoding { blend, ..self.encoding }, ..*self }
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
        let Self { bytes, cell_bytes, stride, encoding, encode } = self;
        let bands = bytes.chunks_mut(rows.saturating_mul(stride * cell_bytes));
        bands.map(move |bytes| Self { bytes, cell_bytes, stride, encoding, encode })
    }

    /// Writes `levels` from the start of `row`.
    #[inline]
    pub(crate) fn put<L: Level>(&mut self, row: usize, levels: &[L]) {
        let bytes = &mut self.bytes[row * self.stride * self.cell_bytes..];
        (self.encode)(
            L::levels(levels),
            self.encoding,
            &mut bytes[..levels.len() * self.cell_bytes],
        );
    }

    /// Lends cells of four bytes as working memory, with their stride.
    pub(crate) fn as_scratch(&mut self) -> (&mut [u32], usize) {
        assert_eq!(self.cell_bytes, size_of::<u32>());
        (cast_slice_mut(self.bytes), self.stride)
    }
}
