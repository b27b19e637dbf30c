//! Each cell's gap to the nearest hazard in its own column.
//!
//! A sweep up a band counts the rows to the next hazard below. The rows are then taken from the top,
//! each as the lesser of that count and one more than the row above.

use fearless_simd::prelude::*;
use grid_core::internal::Buffer;
use grid_core::{Error, Mask};

use super::bands::{Band, Layout, read_row, scratch};
use crate::level::{Gap, LANES, WORD};

pub(super) struct ColumnGaps<G> {
    width: usize,
    /// The current row, and then the gaps downward from each row of the band.
    rows: Buffer<G>,
    words: Buffer<u64>,
    first_row: usize,
}

impl<G: Gap> ColumnGaps<G> {
    pub(super) fn new(Layout { rows, width }: Layout) -> Result<Self, Error> {
        let (rows, words) = (scratch((rows + 1) * width)?, Buffer::zeroed(width / WORD)?);
        Ok(Self { width, rows, words, first_row: 0 })
    }

    /// Gets ready to give the rows of `band`.
    #[inline(always)]
    pub(super) fn enter<S: Simd>(&mut self, simd: S, hazards: &Mask, band: &Band<G>) {
        self.first_row = band.rows.start;
        let (current, rows) = self.rows.split_at_mut(self.width);
        current.copy_from_slice(band.above);
        let rows = rows[..band.rows.len() * self.width].rchunks_exact_mut(self.width);
        let (zero, mut below) = (G::Vector::<S>::splat(simd, G::from(0)), band.below);
        for (row, gaps) in band.rows.clone().rev().zip(rows) {
            read_row(hazards, row, &mut self.words);
            let words = gaps.as_chunks_mut::<WORD>().0.iter_mut().zip(below.as_chunks::<WORD>().0);
            for ((gaps, below), word) in words.zip(&*self.words) {
                for start in [0, LANES, 2 * LANES, 3 * LANES] {
                    let hazards =
                        <G::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, word >> start);
                    let below = G::Vector::<S>::from_slice(simd, &below[start..start + LANES]);
                    let open = below.saturating_add(G::from(1));
                    hazards.select(zero, open).store_slice(&mut gaps[start..start + LANES]);
                }
            }
            below = gaps;
        }
    }

    /// The gaps of `row`, padded with infinity to whole words. Rows must be taken in order.
    #[inline(always)]
    pub(super) fn next(&mut self, row: usize) -> &[G] {
        let (current, rows) = self.rows.split_at_mut(self.width);
        let downward = &rows[(row - self.first_row) * self.width..];
        for (gap, &downward) in current.iter_mut().zip(downward) {
            *gap = gap.plus(G::from(1)).min(downward);
        }
        current
    }
}
