//! Reads the words of a mask.

use grid_core::Mask;
use grid_core::internal::low_bits;

use crate::level::WORD;

/// The positions of the set bits of `word`, from the lowest.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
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
