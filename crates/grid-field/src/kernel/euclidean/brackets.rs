//! Squared Euclidean distances of middling length, by trying only the columns that can win.
//!
//! A column *wins* the cells whose nearest hazard is in it. The winner never moves left as the
//! cell moves right. So the winners of a word's first cell and of the cell after its last bracket
//! those of all its cells, and a row's brackets add up to its length. Within a bracket, a column is
//! dropped if it is out of reach or loses to one of its two neighbours everywhere. Each of the rest
//! costs eight vector operations.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use grid_core::Error;
use grid_core::internal::{low_bits, ones};

use super::squares::{LIMIT, MARGIN, SquaredGaps, Word};
use crate::level::{Gap, WORD};

/// The squares of the offsets from −[`MARGIN`] on, as far as 16 bits hold them.
static OFFSETS: [u16; 2 * MARGIN + WORD] = {
    let mut squares = [u16::MAX; 2 * MARGIN + WORD];
    let mut offset = 0;
    while offset <= LIMIT {
        squares[MARGIN - offset] = (offset * offset) as u16;
        squares[MARGIN + offset] = (offset * offset) as u16;
        offset += 1;
    }
    squares
};

/// The longest reach that can be served. The cell after a word may be two farther than its reach.
pub(super) const REACH: u32 = LIMIT as u32 - 2;

/// Measures the words of one row.
pub(super) struct Brackets {
    squares: SquaredGaps,
    cols: usize,
    /// A word, and the winner of its first cell, which also closed the bracket before.
    known: Option<(usize, usize)>,
}

impl Brackets {
    pub(super) fn new(cols: usize) -> Result<Self, Error> {
        Ok(Self { squares: SquaredGaps::new(cols.next_multiple_of(WORD))?, cols, known: None })
    }

    /// Takes the `gaps` of the columns from `first` on. Any others must be out of reach.
    pub(super) fn set<G: Gap>(&mut self, first: usize, gaps: &[G]) {
        self.squares.set(first, gaps);
        self.known = None;
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> &SquaredGaps {
        &self.squares
    }

    /// The levels of a word whose hazards are all at most `reach` away.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(&mut self, simd: S, word: usize, reach: usize) -> Word<S> {
        // From here on, columns count from the start of the margin.
        let (squares, start) = (&self.squares, MARGIN + word * WORD);
        let first = match self.known {
            Some((known, winner)) if known == word => winner,
            _ => winner(simd, squares, start, reach),
        };
        let last = winner(simd, squares, (start + WORD).min(MARGIN + self.cols - 1), reach + 1);
        self.known = Some((word + 1, last));
        try_between(simd, squares, start, reach, first, last)
    }
}

/// The first column that has a hazard nearest to `col`, which is at most `reach` away.
#[inline(always)]
fn winner<S: Simd>(simd: S, squares: &SquaredGaps, col: usize, reach: usize) -> usize {
    let mut best = u64::MAX;
    for start in (col - reach..col + reach + 1).step_by(WORD) {
        let Word([low, high]) = squares.word(simd, start);
        let Word([low_offsets, high_offsets]) = Word::load(simd, &OFFSETS[MARGIN + start - col..]);
        let (low, high) = (low.saturating_add(low_offsets), high.saturating_add(high_offsets));
        let least = low.min(high).reduce_min();
        let lanes = low.simd_eq(least).to_bitmask() | high.simd_eq(least).to_bitmask() << 32;
        best =
            best.min(u64::from(least) << 48 | (start as u64 + u64::from(lanes.trailing_zeros())));
    }
    (best & low_bits(48)) as usize
}

/// The levels of the word at `start`, from the columns `first` to `last`.
#[inline(always)]
fn try_between<S: Simd>(
    simd: S,
    squares: &SquaredGaps,
    start: usize,
    reach: usize,
    first: usize,
    last: usize,
) -> Word<S> {
    let (first, last) = (first.max(start - reach), last.min(start + WORD - 1 + reach));
    let [mut low, mut high] = [u16x32::splat(simd, u16::MAX); 2];
    for from in (first..last + 1).step_by(WORD) {
        let own = &squares.as_slice()[from..][..WORD];
        let offsets = &OFFSETS[MARGIN + start - from - (WORD - 1)..][..2 * WORD - 1];
        for lane in ones(contenders(simd, squares, from, reach) & low_bits(last + 1 - from)) {
            let lane = lane % WORD;
            let Word([low_offsets, high_offsets]) = Word::load(simd, &offsets[WORD - 1 - lane..]);
            low = low.min(low_offsets.saturating_add(own[lane]));
            high = high.min(high_offsets.saturating_add(own[lane]));
        }
    }
    Word([low, high])
}

/// Which of the 64 columns from `start` on could have a hazard that is nearest to a cell in reach.
#[inline(always)]
fn contenders<S: Simd>(simd: S, squares: &SquaredGaps, start: usize, reach: usize) -> u64 {
    let (left, right) = (squares.word(simd, start - 1), squares.word(simd, start + 1));
    let (own, reach) = (squares.word(simd, start), reach as u16);
    let mut lanes = 0;
    for half in 0..2 {
        let (left, own, right) = (left.0[half], own.0[half], right.0[half]);
        // A parabola that is `behind` one neighbour's gains 2 on it with each cell away from it, so
        // it must catch up within 2·reach + 1. It loses as much to the other neighbour's, so it must
        // also catch up before its `lead` on that one is gone.
        let behind = own.saturating_sub(left.min(right));
        let lead = left.max(right).saturating_sub(own);
        let wins = behind.simd_le(lead.saturating_add(2).min(2 * reach + 1));
        lanes |= (wins & own.simd_le(reach * reach)).to_bitmask() << (32 * half);
    }
    lanes
}
