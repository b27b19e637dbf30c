//! Squared Euclidean distances where they are known to be short, by trying every column in reach.
//!
//! A cell's level is the least of `k² + gap²` over the columns `k` away. Under 256 cells that fits
//! 16 bits, so one step of `k` costs five vector operations for 16 cells, with no branch.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};
use grid_core::Error;
use grid_core::internal::{Buffer, simd};

use super::bands::filled;
use crate::level::{Gap, LANES, Level, WORD};

/// Any distance under this has a square of 16 bits. Longer gaps are cut to it, and still never win.
pub(super) const LIMIT: usize = 255;

/// The infinite columns on each side of a row.
const MARGIN: usize = LIMIT + 1;

/// The squared gaps of a row.
pub(super) struct Window(Buffer<u16>);

impl Window {
    pub(super) fn new(width: usize) -> Result<Self, Error> {
        filled(width + 2 * MARGIN, u16::MAX).map(Self)
    }

    /// Writes the levels of each word whose reach is under `far`, which is at most [`LIMIT`].
    pub(super) fn measure<G: Gap, L: Level>(
        &mut self,
        gaps: &[G],
        reaches: &[u32],
        far: u32,
        levels: &mut [L],
    ) {
        dispatch!(simd::level(), simd => {
            for (square, &gap) in self.0[MARGIN..].iter_mut().zip(gaps) {
                *square = (gap.min(G::from(LIMIT as u8)).to_u64() as u16).pow(2);
            }
            for (word, (&reach, levels)) in reaches.iter().zip(levels.as_chunks_mut().0).enumerate() {
                if reach < far {
                    self.measure_word(simd, word, reach as usize, levels);
                }
            }
        });
    }

    /// Writes the levels of a word whose hazards are all under [`LIMIT`] cells and at most `reach`
    /// columns away.
    #[inline(always)]
    fn measure_word<S: Simd, L: Level>(
        &self,
        simd: S,
        word: usize,
        reach: usize,
        levels: &mut [L; WORD],
    ) {
        let squares = &self.0[word * WORD..][..WORD + 2 * MARGIN];
        let mut least = load(simd, &squares[MARGIN..]);
        let (mut across, mut growth) = (u16x16::splat(simd, 0), u16x16::splat(simd, 1));
        for offset in 1..reach.min(LIMIT) + 1 {
            (across, growth) = (across + growth, growth + 2);
            let left = load(simd, &squares[MARGIN - offset..]);
            let right = load(simd, &squares[MARGIN + offset..]);
            for part in 0..WORD / LANES {
                least[part] = left[part].min(right[part]).saturating_add(across).min(least[part]);
            }
        }
        for (levels, least) in levels.as_chunks_mut::<LANES>().0.iter_mut().zip(least) {
            *levels = least.to_array().map(|level| L::from_u64(level.into()));
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, squares: &[u16]) -> [u16x16<S>; WORD / LANES] {
    let parts = squares[..WORD].as_chunks::<LANES>().0;
    [
        u16x16::from_slice(simd, &parts[0]),
        u16x16::from_slice(simd, &parts[1]),
        u16x16::from_slice(simd, &parts[2]),
        u16x16::from_slice(simd, &parts[3]),
    ]
}
