//! Where a kernel's levels go.
//!
//! A kernel hands over each row while it is still in the cache, so an answer of any type is written
//! once.

mod columns;

use bytemuck::cast_slice_mut;
use grid_core::internal::{push, reserve};
use grid_core::{Cell, Error, GridViewMut, Number, Shape};

pub(crate) use self::columns::{ColumnBand, Columns};
use crate::encoding::{Content, Encoding};
use crate::level::Level;

/// The rows of an answer of any number type.
pub(crate) struct RowSink<'a> {
    bytes: &'a mut [u8],
    encoding: Encoding,
    /// The cells from one row to the next.
    stride: usize,
    /// The cells from one level of a row to the next: 1 unless transposed.
    step: usize,
}

impl<'a> RowSink<'a> {
    pub(crate) fn new<T: Number>(cells: GridViewMut<'a, T>, content: Content) -> Self {
        let (cells, stride) = cells.into_parts();
        Self {
            // A single row may claim any stride.
            stride: stride.min(cells.len()),
            bytes: cast_slice_mut(cells),
            encoding: Encoding::new::<T>(content),
            step: 1,
        }
    }

    /// The same cells, for one pass.
    pub(crate) fn reborrow(&mut self) -> RowSink<'_> {
        RowSink { bytes: self.bytes, ..*self }
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub(crate) fn with_content(mut self, content: Content) -> Self {
        self.encoding.content = content;
        self
    }

    /// The first row, cut into rows of `len`.
    pub(crate) fn folded(self, len: usize) -> Self {
        Self { stride: len.saturating_mul(self.step), ..self }
    }

    /// The same cells with columns for rows.
    pub(crate) fn transposed(self) -> Self {
        Self { stride: self.step, step: self.stride, ..self }
    }

    /// Splits the rows into bands of so many. Rows that interleave can only be one band.
    pub(crate) fn bands(self, rows: usize) -> impl Iterator<Item = RowSink<'a>> {
        let bytes = rows.saturating_mul(self.stride).saturating_mul(self.encoding.cell_bytes);
        let bands = self.bytes.chunks_mut(if self.step > self.stride { usize::MAX } else { bytes });
        bands.map(move |bytes| RowSink { bytes, ..self })
    }

    /// Splits cells of this `shape`, which are not transposed, into bands of so many `cols`.
    pub(crate) fn column_bands(
        self,
        shape: Shape,
        cols: usize,
    ) -> Result<Vec<ColumnBand<'a>>, Error> {
        let (encoding, mut bands) = (self.encoding, Vec::new());
        for _ in 0..shape.cols().div_ceil(cols) {
            let mut rows = Vec::new();
            reserve(&mut rows, shape.rows())?;
            push(&mut bands, rows)?;
        }
        for row in self.bytes.chunks_mut(self.stride * encoding.cell_bytes) {
            let parts =
                row[..shape.cols() * encoding.cell_bytes].chunks_mut(cols * encoding.cell_bytes);
            bands.iter_mut().zip(parts).for_each(|(band, part)| band.push(part));
        }
        Ok(bands)
    }

    /// Writes `levels` from the start of `row`, and fails if the cells cannot hold them.
    #[inline]
    pub(crate) fn put<L: Level>(&mut self, row: usize, levels: &[L]) -> Result<(), Error> {
        self.put_at(Cell::new(row, 0), levels)
    }

    /// As [`put`](Self::put), from any `first` cell.
    #[inline]
    pub(crate) fn put_at<L: Level>(&mut self, first: Cell, levels: &[L]) -> Result<(), Error> {
        let cells = first.row * self.stride + first.col * self.step;
        let bytes = &mut self.bytes[cells * self.encoding.cell_bytes..];
        self.encoding.write(L::levels(levels), bytes, self.step)
    }

    /// The first `cols` cells of `row`, if [`put`](Self::put) would only copy levels to them.
    #[inline]
    pub(crate) fn lend<L: Level>(&mut self, row: usize, cols: usize) -> Option<&mut [L]> {
        let Encoding { content, cell_bytes, .. } = self.encoding;
        let copies = content == Content::Levels && cell_bytes == size_of::<L>() && self.step == 1;
        copies.then(|| &mut cast_slice_mut(self.bytes)[row * self.stride..][..cols])
    }

    /// Lends the cells as working memory, with their stride, if each has four bytes.
    pub(crate) fn as_scratch(&mut self) -> Option<(&mut [u32], usize)> {
        let fits = self.encoding.cell_bytes == size_of::<u32>();
        fits.then(|| (cast_slice_mut(self.bytes), self.stride))
    }
}
