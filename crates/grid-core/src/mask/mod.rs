//! Sets of cells, one bit each.

mod pack;
#[cfg(test)]
mod tests;

use std::fmt;

pub use pack::pack_word;

use crate::internal::Buffer;
use crate::{Cell, Error, Shape};

/// A set of cells of one grid, stored as a bit per cell.
///
/// ```
/// use grid_core::{Cell, Grid, Mask};
///
/// let depths = Grid::from_rows([[0.5, 3.0], [4.0, 1.0]])?;
/// let shallows = Mask::matching(&depths, |&depth| depth < 2.0)?;
/// assert!(shallows.cells().eq([Cell::new(0, 0), Cell::new(1, 1)]));
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Mask {
    shape: Shape,
    /// Bit `i % 64` of word `i / 64` is the cell of index `i`. Rows are not padded, so a single
    /// column is as small as a single row. Bits past the last cell are 0, and a mask that was never
    /// written has no words at all.
    words: Buffer<u64>,
}

/// A word whose lowest `count` bits are set: all of them from 64 up.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}

/// Swaps the rows and columns of 64×64 bits.
pub fn transpose_block(block: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quarters<const SIDE: usize>(block: &mut [u64; 64]) {
        let left = u64::MAX / ((1 << SIDE) + 1);
        for square in block.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = square.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> SIDE ^ *lower) & left;
                *upper ^= swapped << SIDE;
                *lower ^= swapped;
            }
        }
    }
    swap_quarters::<32>(block);
    swap_quarters::<16>(block);
    swap_quarters::<8>(block);
    swap_quarters::<4>(block);
    swap_quarters::<2>(block);
    swap_quarters::<1>(block);
}

impl Mask {
    /// No cell. This takes no memory until a cell is added.
    pub fn empty(shape: Shape) -> Self {
        Self { shape, words: Buffer::default() }
    }

    /// The cells for which `test` holds. It is called row by row.
    pub fn from_fn(shape: Shape, mut test: impl FnMut(Cell) -> bool) -> Result<Self, Error> {
        let mut mask = Self::empty(shape);
        let words = mask.words_mut()?;
        for (index, cell) in shape.cells().enumerate() {
            words[index / 64] |= u64::from(test(cell)) << (index % 64);
        }
        Ok(mask)
    }

    /// The shape of the grid.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether `cell` is in the set. No cell outside the grid is.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.shape.checked_index(cell).is_some_and(|index| self.bit(index))
    }

    /// Adds `cell` if `member`, or else removes it.
    pub fn set(&mut self, cell: Cell, member: bool) -> Result<(), Error> {
        let index = self.shape.index_of(cell)?;
        if self.bit(index) != member {
            self.words_mut()?[index / 64] ^= 1 << (index % 64);
        }
        Ok(())
    }

    /// The number of cells in the set.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether no cell is in the set.
    pub fn is_empty(&self) -> bool {
        self.words.chunks(64).all(|chunk| chunk.iter().fold(0, |any, word| any | word) == 0)
    }

    /// The cells in the set, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.words.iter().enumerate().flat_map(move |(position, &word)| {
            ones(word).map(move |bit| self.shape.cell_at(position * 64 + bit))
        })
    }

    /// Whether every cell of this mask is in `other`, which has the same shape.
    #[doc(hidden)]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.words.iter().enumerate().all(|(position, word)| word & !other.word(position) == 0)
    }

    /// The cells in either mask.
    pub fn union(mut self, other: &Self) -> Result<Self, Error> {
        self.shape.check_same(other.shape)?;
        if !other.words.is_empty() {
            self.words_mut()?.iter_mut().zip(other.words()).for_each(|(word, more)| *word |= more);
        }
        Ok(self)
    }

    /// The cells of this mask that are not in `other`.
    pub fn difference(mut self, other: &Self) -> Result<Self, Error> {
        self.shape.check_same(other.shape)?;
        self.words.iter_mut().zip(other.words()).for_each(|(word, less)| *word &= !less);
        Ok(self)
    }

    /// The cells that are not in this mask.
    pub fn complement(mut self) -> Result<Self, Error> {
        let area = self.shape.area();
        let words = self.words_mut()?;
        words.iter_mut().for_each(|word| *word = !*word);
        words[(area - 1) / 64] &= low_bits((area - 1) % 64 + 1);
        Ok(self)
    }
}

/// For the kernels of the other `grid` crates. Not public API.
#[doc(hidden)]
impl Mask {
    /// As `clone`, but fallible.
    pub fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self { shape: self.shape, words: Buffer::copy_of(&self.words)? })
    }

    /// Every word, or none if the mask was never written.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Every word. Bits past the last cell must stay 0.
    pub fn words_mut(&mut self) -> Result<&mut [u64], Error> {
        if self.words.is_empty() {
            self.words = Buffer::zeroed(self.shape.area().div_ceil(64))?;
        }
        Ok(&mut self.words)
    }

    /// Whether the cell of this `index` is in the set.
    #[inline(always)]
    pub fn bit(&self, index: usize) -> bool {
        self.word(index / 64) >> (index % 64) & 1 != 0
    }

    /// The 64 cells from `index` on, running over the ends of rows.
    #[inline(always)]
    pub fn bits(&self, index: usize) -> u64 {
        let pair = u128::from(self.word(index / 64 + 1)) << 64 | u128::from(self.word(index / 64));
        (pair >> (index % 64)) as u64
    }

    /// Columns `64 * word..` of `row`, with 0 past the row's end.
    #[inline(always)]
    pub fn row_word(&self, row: usize, word: usize) -> u64 {
        let cols = self.shape.cols();
        self.bits(row * cols + 64 * word) & low_bits(cols - 64 * word)
    }

    /// As [`Self::row_word`], for the cells that are not in the set.
    #[inline(always)]
    pub fn open_word(&self, row: usize, word: usize) -> u64 {
        let cols = self.shape.cols();
        !self.bits(row * cols + 64 * word) & low_bits(cols - 64 * word)
    }

    #[inline(always)]
    fn word(&self, position: usize) -> u64 {
        self.words.get(position).copied().unwrap_or(0)
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        let words = self.words.len().max(other.words.len());
        self.shape == other.shape && (0..words).all(|at| self.word(at) == other.word(at))
    }
}

impl Eq for Mask {}

/// Draws a small mask, and sums up a large one.
impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({} of {})", self.count(), self.shape)?;
        if self.shape.area() <= 64 * 64 {
            for cell in self.shape.cells() {
                f.write_str(if cell.col == 0 { "\n" } else { "" })?;
                f.write_str(if self.contains(cell) { "#" } else { "." })?;
            }
        }
        Ok(())
    }
}
