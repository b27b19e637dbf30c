//! The words of a mask, and the 64 cells that each stands for.

use fearless_simd::prelude::*;
use grid_core::Mask;
use grid_core::internal::{low_bits, pack_word};

use crate::level::{Gap, LANES, WORD};

/// The gaps or levels of one word's cells.
pub(super) type Parts<S, G> = [<G as Gap>::Vector<S>; WORD / LANES];

#[inline(always)]
pub(super) fn load<S: Simd, G: Gap>(simd: S, cells: &[G]) -> Parts<S, G> {
    let mut parts = [G::Vector::<S>::splat(simd, G::default()); _];
    for (part, cells) in parts.iter_mut().zip(cells[..WORD].as_chunks::<LANES>().0) {
        *part = G::Vector::<S>::from_slice(simd, cells);
    }
    parts
}

#[inline(always)]
pub(super) fn store<S: Simd, G: Gap>(parts: Parts<S, G>, cells: &mut [G; WORD]) {
    for (part, cells) in parts.iter().zip(cells.as_chunks_mut::<LANES>().0) {
        part.store_slice(cells);
    }
}

/// Copies the bits of `row` so that they start on a word, with zeros after the last column.
#[inline(always)]
pub(super) fn read_row(mask: &Mask, row: usize, words: &mut [u64]) {
    let cols = mask.shape().cols();
    let (first, shift) = (row * cols / WORD, row * cols % WORD);
    let Some(source) = mask.words().get(first..=first + words.len()) else {
        return words.iter_mut().enumerate().for_each(|(at, word)| *word = mask.row_word(row, at));
    };
    for ((word, low), high) in words.iter_mut().zip(source).zip(&source[1..]) {
        *word = low >> shift | high << 1 << (WORD - 1 - shift);
    }
    words[(cols - 1) / WORD] &= low_bits((cols - 1) % WORD + 1);
}

/// A bit for each of up to 64 words, set if the word is not 0.
#[inline(always)]
pub(super) fn nonzero<S: Simd>(simd: S, words: &[u64]) -> u64 {
    match words.first_chunk::<WORD>() {
        Some(words) => pack_word(simd, words, |&word| word != 0),
        None => words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0)),
    }
}

/// Writes `value` in the cells whose bit of `word` is set.
#[inline(always)]
pub(super) fn stamp<S: Simd, G: Gap>(word: u64, value: G::Vector<S>, cells: &mut [G; WORD]) {
    let simd = value.token();
    for (part, cells) in cells.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let chosen =
            <G::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, word >> (part * LANES));
        chosen.select(value, G::Vector::<S>::from_slice(simd, cells)).store_slice(cells);
    }
}

/// The first and the last column of `row` that are in `mask`.
pub(crate) fn ends_of_row(mask: &Mask, row: usize) -> Option<[usize; 2]> {
    let words =
        (0..mask.shape().cols().div_ceil(WORD)).map(|at| (at * WORD, mask.row_word(row, at)));
    let mut words = words.filter(|&(_, word)| word != 0);
    let first = words.next()?;
    let last = words.next_back().unwrap_or(first);
    Some([first.0 + first.1.trailing_zeros() as usize, last.0 + last.1.ilog2() as usize])
}
