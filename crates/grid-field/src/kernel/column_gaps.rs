//! Each cell's gap to the nearest hazard in its own column: the first phase of a separable
//! transform, a row at a time.
//!
//! One row holds the position of the next hazard in each column. A sweep up a band moves it to the
//! band's top, and logs each word of 64 columns before a hazard changes it. The way down then undoes
//! the log, so a word with no hazard costs no memory. A row's gaps are the lesser of the way to that
//! hazard and one more than in the row above.

use std::ops::Range;

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, ones, simd};
use grid_core::{Error, Mask, dispatch};

use super::bands::{Band, BandShape};
use super::bits::{nonzero, read_row, stamp};
use crate::level::{Gap, LANES, WORD};
use crate::memory::{filled, scratch};

/// The gaps of a row, with a word of infinity on either side.
#[derive(Clone, Copy)]
pub(super) struct Gaps<'a, G>(&'a [G]);

impl<'a, G> Gaps<'a, G> {
    pub(super) fn new(padded: &'a [G]) -> Self {
        Self(padded)
    }

    /// The row, padded with infinity to whole words.
    #[inline(always)]
    pub(super) fn row(self) -> &'a [G] {
        &self.0[WORD..self.0.len() - WORD]
    }

    /// A word, with the column before it and the one after.
    #[inline(always)]
    pub(super) fn word_and_neighbours(self, word: usize) -> &'a [G; WORD + 2] {
        self.0[(word + 1) * WORD - 1..].first_chunk().expect("a word of the row")
    }
}

pub(super) struct ColumnGaps<G> {
    /// The row that comes next, from the band's top.
    row: usize,
    gaps: Buffer<G>,
    /// The row of the next hazard from the band's top, or infinity.
    hazards: Buffer<G>,
    /// Words of `hazards`, as they were before the sweep up changed them.
    log: Buffer<G>,
    logged: usize,
    /// For each row, a bit for each word that has a hazard.
    changes: Buffer<u64>,
    words: Buffer<u64>,
}

impl<G: Gap> ColumnGaps<G> {
    pub(super) fn new(BandShape { rows, width }: BandShape) -> Result<Self, Error> {
        Ok(Self {
            row: 0,
            gaps: filled(width + 2 * WORD, G::HIGHEST)?,
            hazards: Buffer::aligned(width)?,
            log: scratch(rows * width)?,
            logged: 0,
            changes: Buffer::zeroed(rows * width.div_ceil(WORD * WORD))?,
            words: Buffer::zeroed(width / WORD)?,
        })
    }

    /// Gets ready to give the rows of `band`.
    pub(super) fn enter<T>(&mut self, mask: &Mask, band: &Band<G, T>) {
        self.enter_between(mask, band.rows.clone(), [band.above, band.below]);
    }

    /// The same for a band of these `rows`, with these gaps above and below it.
    pub(super) fn enter_between(
        &mut self,
        mask: &Mask,
        rows: Range<usize>,
        [above, below]: [&[G]; 2],
    ) {
        self.gaps[WORD..][..above.len()].copy_from_slice(above);
        let height = G::saturate(rows.len() as u64);
        self.hazards.iter_mut().zip(below).for_each(|(row, gap)| *row = gap.plus(height));
        self.row = 0;
        self.logged = dispatch!(simd::level(), simd => self.sweep_up(simd, mask, rows));
    }

    #[inline(always)]
    fn sweep_up<S: Simd>(&mut self, simd: S, mask: &Mask, rows: Range<usize>) -> usize {
        let (hazards, log) = (self.hazards.as_chunks_mut::<WORD>().0, self.log.as_chunks_mut().0);
        let (words, mut logged) = (&mut *self.words, 0);
        let changes = self.changes.chunks_mut(words.len().div_ceil(WORD));
        for (row, changes) in changes.enumerate().take(rows.len()).rev() {
            read_row(mask, rows.start + row, words);
            let row = G::Vector::<S>::splat(simd, G::from_u64(row as u64));
            for (group, (changed, words)) in changes.iter_mut().zip(words.chunks(WORD)).enumerate()
            {
                *changed = nonzero(simd, words);
                for word in ones(*changed) {
                    let hazards = &mut hazards[group * WORD + word];
                    log[logged] = *hazards;
                    logged += 1;
                    stamp::<S, G>(words[word], row, hazards);
                }
            }
        }
        logged
    }

    /// The gaps of the next row.
    pub(super) fn next(&mut self) -> Gaps<'_, G> {
        dispatch!(simd::level(), simd => self.step_down(simd));
        Gaps(&self.gaps)
    }

    #[inline(always)]
    fn step_down<S: Simd>(&mut self, simd: S) {
        let row = G::from_u64(self.row as u64);
        let hazards = self.hazards.as_chunks::<LANES>().0;
        for (gaps, hazards) in self.gaps[WORD..].as_chunks_mut::<LANES>().0.iter_mut().zip(hazards)
        {
            let upward = G::Vector::<S>::from_slice(simd, gaps).saturating_add(G::from(1));
            let hazards = G::Vector::<S>::from_slice(simd, hazards);
            hazards.simd_eq(G::HIGHEST).select(upward, upward.min(hazards - row)).store_slice(gaps);
        }

        let (hazards, log) = (self.hazards.as_chunks_mut::<WORD>().0, self.log.as_chunks().0);
        let groups = hazards.len().div_ceil(WORD);
        let changes = &self.changes[self.row * groups..][..groups];
        self.logged -= changes.iter().map(|changed| changed.count_ones() as usize).sum::<usize>();
        let mut entry = self.logged;
        for (group, &changed) in changes.iter().enumerate() {
            for word in ones(changed) {
                hazards[group * WORD + word] = log[entry];
                entry += 1;
            }
        }
        self.row += 1;
    }
}
