//! A row's squared column gaps in 16 bits, which serve every distance under 255 cells.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use grid_core::internal::{Buffer, simd};
use grid_core::{Error, dispatch};

use crate::level::{Gap, Level, WORD};
use crate::memory::filled;

/// Longer gaps are cut to this, and still lose to any hazard that is nearer than it.
pub(super) const LIMIT: usize = 255;

/// The infinite columns on each side of a row.
pub(super) const MARGIN: usize = LIMIT + 1 + 2 * WORD;

pub(super) struct SquaredGaps(Buffer<u16>);

impl SquaredGaps {
    pub(super) fn new(width: usize) -> Result<Self, Error> {
        filled(width + 2 * MARGIN, u16::MAX).map(Self)
    }

    pub(super) fn set<G: Gap>(&mut self, first: usize, gaps: &[G]) {
        dispatch!(simd::level(), _ => {
            let words = self.0[MARGIN + first..].as_chunks_mut::<WORD>().0;
            for (squares, gaps) in words.iter_mut().zip(gaps.as_chunks::<WORD>().0) {
                square(gaps, squares);
            }
        });
    }

    /// The row with its margins.
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[u16] {
        &self.0
    }

    /// The 64 squares from `start` on, counted from the start of the margin.
    #[inline(always)]
    pub(super) fn word<S: Simd>(&self, simd: S, start: usize) -> Word<S> {
        Word::load(simd, &self.0[start..])
    }
}

#[inline(always)]
fn square<G: Gap>(gaps: &[G; WORD], squares: &mut [u16; WORD]) {
    let gaps = *gaps;
    for (square, gap) in squares.iter_mut().zip(gaps) {
        *square = (gap.min(G::from(LIMIT as u8)).to_u64() as u16).pow(2);
    }
}

/// The squares or levels of 64 cells.
#[derive(Clone, Copy)]
pub(super) struct Word<S: Simd>(pub(super) [u16x32<S>; 2]);

impl<S: Simd> Word<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, squares: &[u16]) -> Self {
        let (low, high) = squares[..WORD].split_at(WORD / 2);
        Self([u16x32::from_slice(simd, low), u16x32::from_slice(simd, high)])
    }

    #[inline(always)]
    pub(super) fn highest(self) -> u16 {
        self.0[0].max(self.0[1]).reduce_max()
    }

    #[inline(always)]
    pub(super) fn store<L: Level>(self, levels: &mut [L; WORD]) {
        for (levels, half) in levels.as_chunks_mut::<{ WORD / 2 }>().0.iter_mut().zip(self.0) {
            for (level, square) in levels.iter_mut().zip(half.as_slice()) {
                *level = L::from_u64((*square).into());
            }
        }
    }
}
