//! Each cell's gap to the nearest hazard in its own row, straight from the bits.
//!
//! A table gives the gaps within each byte. Ramps then carry them from one vector of 16 cells to the
//! next, and in from the nearest hazards outside the word. No cell waits for its neighbour, as it
//! would in a scan.

use fearless_simd::prelude::*;
use grid_core::Error;
use grid_core::internal::Buffer;

use super::bits::Parts;
use crate::level::{Gap, LANES, WORD};

/// Farther than any type of gap can hold, and still safe to add to.
const FAR: u64 = 1 << 40;

/// For each byte, the gap to its nearest set bit from the 8 cells before it, its own and the 8 after.
const BYTE_GAPS: [[u8; 24]; 256] = {
    let mut table = [[u8::MAX; 24]; 256];
    let mut index = 0usize;
    while index < 256 * 24 * 8 {
        let (byte, cell, bit) = (index / (24 * 8), index / 8 % 24, index % 8);
        let gap = cell.abs_diff(8 + bit) as u8;
        if byte >> bit & 1 == 1 && gap < table[byte][cell] {
            table[byte][cell] = gap;
        }
        index += 1;
    }
    table
};

/// [`BYTE_GAPS`] in each type of gap, with infinity for the byte 0.
macro_rules! byte_gaps {
    ($type:ty) => {{
        let mut table = [[<$type>::MAX; 24]; 256];
        let mut index = 24;
        while index < 256 * 24 {
            table[index / 24][index % 24] = BYTE_GAPS[index / 24][index % 24] as $type;
            index += 1;
        }
        table
    }};
}
static SHORT_GAPS: [[u16; 24]; 256] = byte_gaps!(u16);
static LONG_GAPS: [[u32; 24]; 256] = byte_gaps!(u32);

#[inline(always)]
fn byte_gaps<G: Gap>(byte: u8) -> &'static [G] {
    if size_of::<G>() == size_of::<u16>() {
        bytemuck::cast_slice(&SHORT_GAPS[usize::from(byte)])
    } else {
        bytemuck::cast_slice(&LONG_GAPS[usize::from(byte)])
    }
}

/// The numbers of open cells between some cells and the nearest hazard on each side.
#[derive(Clone, Copy)]
pub(super) struct Flanks {
    pub(super) before: u64,
    pub(super) after: u64,
}

impl Flanks {
    pub(super) const OPEN: Self = Self { before: FAR, after: FAR };
}

/// The open cells that follow the last hazard of `word`, given those `before` the word.
#[inline(always)]
pub(super) fn open_at_end(word: u64, before: u64) -> u64 {
    if word == 0 { before + WORD as u64 } else { word.leading_zeros().into() }
}

/// The open cells that precede the first hazard of `word`, given those `after` the word.
#[inline(always)]
pub(super) fn open_at_start(word: u64, after: u64) -> u64 {
    if word == 0 { after + WORD as u64 } else { word.trailing_zeros().into() }
}

/// A row of bits, and the memory to turn it into gaps.
pub(super) struct RowGaps(Buffer<u64>);

impl RowGaps {
    pub(super) fn new(width: usize) -> Result<Self, Error> {
        Buffer::zeroed(2 * (width / WORD)).map(Self)
    }

    /// The bits, for the caller to fill.
    #[inline(always)]
    pub(super) fn words(&mut self) -> &mut [u64] {
        let count = self.0.len() / 2;
        &mut self.0[..count]
    }

    /// Whether no bit is set.
    #[inline(always)]
    pub(super) fn is_open(&mut self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    /// Gives `take` the position of each word and its gaps.
    #[inline(always)]
    pub(super) fn for_each<S: Simd, G: Gap>(
        &mut self,
        simd: S,
        flanks: Flanks,
        mut take: impl FnMut(usize, Parts<S, G>),
    ) {
        let count = self.0.len() / 2;
        let (words, afters) = self.0.split_at_mut(count);
        let Flanks { mut before, mut after } = flanks;
        for (&word, slot) in words.iter().zip(&mut *afters).rev() {
            *slot = after;
            after = open_at_start(word, after);
        }
        for (position, (&word, &after)) in words.iter().zip(&*afters).enumerate() {
            let gaps = match word {
                0 => open_word::<S, G>(simd, Flanks { before, after }),
                u64::MAX => [G::Vector::<S>::splat(simd, G::default()); _],
                _ => mixed_word::<S, G>(simd, word, Flanks { before, after }),
            };
            take(position, gaps);
            before = open_at_end(word, before);
        }
    }
}

/// `first`, and then one more in each lane.
#[inline(always)]
fn rising<S: Simd, G: Gap>(simd: S, first: usize) -> G::Vector<S> {
    G::Vector::<S>::from_fn(simd, |lane| G::from((first + lane) as u8))
}

/// One less in each lane, down to `last`.
#[inline(always)]
fn falling<S: Simd, G: Gap>(simd: S, last: usize) -> G::Vector<S> {
    G::Vector::<S>::from_fn(simd, |lane| G::from((last + LANES - 1 - lane) as u8))
}

#[inline(always)]
fn open_word<S: Simd, G: Gap>(simd: S, flanks: Flanks) -> Parts<S, G> {
    let (before, after) = (G::saturate(flanks.before), G::saturate(flanks.after));
    let mut parts = [G::Vector::<S>::splat(simd, before); _];
    for (part, start) in parts.iter_mut().zip([0, LANES, 2 * LANES, 3 * LANES]) {
        let from_before = rising::<S, G>(simd, start + 1).saturating_add(before);
        let from_after = falling::<S, G>(simd, WORD - LANES - start + 1).saturating_add(after);
        *part = from_before.min(from_after);
    }
    parts
}

#[inline(always)]
fn mixed_word<S: Simd, G: Gap>(simd: S, word: u64, flanks: Flanks) -> Parts<S, G> {
    let (rising, falling) = (rising::<S, G>(simd, 1), falling::<S, G>(simd, 1));
    let (mut before, mut after) = (G::saturate(flanks.before), G::saturate(flanks.after));
    let (bytes, mut parts) = (word.to_le_bytes(), [rising; _]);
    for (part, &[low, high]) in parts.iter_mut().zip(bytes.as_chunks().0) {
        *part = G::Vector::<S>::from_slice(simd, &byte_gaps(low)[8..])
            .min(G::Vector::<S>::from_slice(simd, &byte_gaps(high)[..LANES]))
            .min(rising.saturating_add(before));
        before = part[LANES - 1];
    }
    for part in parts.iter_mut().rev() {
        *part = part.min(falling.saturating_add(after));
        after = part[0];
    }
    parts
}
