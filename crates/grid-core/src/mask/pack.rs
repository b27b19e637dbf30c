//! Packs values into bits, 64 at a time, straight from their own type.

use std::ops::Range;

use fearless_simd::mask8x64;
use fearless_simd::prelude::*;

use super::Mask;
use crate::internal::{PARALLEL_CELLS, for_each, push, simd};
use crate::{Error, GridView, Shape, dispatch};

/// Bit `i` is `test(&values[i])`, for up to 64 values.
#[inline(always)]
pub fn pack_word<S: Simd, T>(simd: S, values: &[T], test: impl Fn(&T) -> bool) -> u64 {
    // A known length lets the compiler unroll and vectorise the test.
    let Ok(values) = <&[T; 64]>::try_from(values) else { return pack_few(values, test) };
    let mut lanes = [0i8; 64];
    (0..64).for_each(|at| lanes[at] = -i8::from(test(&values[at])));
    mask8x64::from_slice(simd, &lanes).to_bitmask()
}

#[inline(never)]
fn pack_few<T>(values: &[T], test: impl Fn(&T) -> bool) -> u64 {
    values.iter().rev().fold(0, |word, value| word << 1 | u64::from(test(value)))
}

#[inline(always)]
fn pack_slice<S: Simd, T>(simd: S, values: &[T], words: &mut [u64], test: &impl Fn(&T) -> bool) {
    let (whole, rest) = values.as_chunks::<64>();
    for (word, values) in words.iter_mut().zip(whole) {
        *word = pack_word(simd, values, test);
    }
    if !rest.is_empty() {
        words[whole.len()] = pack_word(simd, rest, test);
    }
}

impl Mask {
    /// The cells of `grid` whose value passes `test`. Vectorised and parallel.
    pub fn matching<'a, T: Sync + 'a>(
        grid: impl Into<GridView<'a, T>>,
        test: impl Fn(&T) -> bool + Sync,
    ) -> Result<Self, Error> {
        let grid = grid.into();
        let pack: &(dyn Fn(&[T], &mut [u64]) + Sync) = &|values, words| {
            dispatch!(simd::level(), simd => pack_slice(simd, values, words, &test));
        };
        let Some(values) = grid.as_slice() else {
            return Self::from_row_words(grid.shape(), |row, words| pack(grid.row(row), words));
        };
        Self::fill_parts(grid.shape(), &|cells, words| pack(&values[cells], words))
    }

    /// As [`matching`](Self::matching), for rows that are not in one slice: those of a
    /// `Vec<Vec<T>>`, or of part of an `ndarray`. No value is copied.
    ///
    /// ```
    /// use grid_core::{Cell, Mask};
    ///
    /// let tiles = vec![vec!['.', '#'], vec!['.', '.']];
    /// let walls = Mask::matching_rows(&tiles, |&tile| tile == '#')?;
    /// assert!(walls.cells().eq([Cell::new(0, 1)]));
    /// # Ok::<(), grid_core::Error>(())
    /// ```
    pub fn matching_rows<'a, T: Sync + 'a, R: AsRef<[T]> + ?Sized + 'a>(
        rows: impl IntoIterator<Item = &'a R>,
        test: impl Fn(&T) -> bool + Sync,
    ) -> Result<Self, Error> {
        let mut slices = Vec::new();
        rows.into_iter().try_for_each(|row| push(&mut slices, row.as_ref()))?;
        let expected = slices.first().map_or(0, |row| row.len());
        let shape = Shape::new(slices.len(), expected)?;
        if let Some(row) = slices.iter().position(|row| row.len() != expected) {
            return Err(Error::RaggedRow { row, expected, found: slices[row].len() });
        }
        Self::from_row_words(shape, |row, words| {
            dispatch!(simd::level(), simd => pack_slice(simd, slices[row], words, &test));
        })
    }

    /// The cells of `grid` that are not zero, or not `false`.
    pub fn nonzero<'a, T: Default + PartialEq + Sync + 'a>(
        grid: impl Into<GridView<'a, T>>,
    ) -> Result<Self, Error> {
        Self::matching(grid, |value| *value != T::default())
    }

    /// Builds a mask in parallel. `fill(row, words)` writes all of a row's `cols.div_ceil(64)`
    /// words; bits past the row's end are ignored.
    #[doc(hidden)]
    pub fn from_row_words(
        shape: Shape,
        fill: impl Fn(usize, &mut [u64]) + Sync,
    ) -> Result<Self, Error> {
        Self::fill_rows(shape, &fill)
    }

    /// `fill(cells, words)` writes the words of a range of cells, by index. This is not generic, so
    /// that it is compiled once and not for every test and number type.
    fn fill_parts(
        shape: Shape,
        fill: &(dyn Fn(Range<usize>, &mut [u64]) + Sync),
    ) -> Result<Self, Error> {
        let mut mask = Self::empty(shape);
        let parts = mask.words_mut()?.chunks_mut(PARALLEL_CELLS / 64).enumerate();
        for_each(shape.area(), parts, |(part, words)| {
            let first = part * PARALLEL_CELLS;
            fill(first..shape.area().min(first.saturating_add(PARALLEL_CELLS)), words);
            Ok::<_, Error>(())
        })?;
        Ok(mask)
    }

    fn fill_rows(shape: Shape, fill: &(dyn Fn(usize, &mut [u64]) + Sync)) -> Result<Self, Error> {
        let cols = shape.cols();
        // A band of a multiple of 64 rows ends on a word.
        let band_rows = PARALLEL_CELLS.div_ceil(cols).next_multiple_of(64);
        let mut mask = Self::empty(shape);
        let bands = mask.words_mut()?.chunks_mut(band_rows / 64 * cols).enumerate();
        for_each(shape.area(), bands, |(band, words)| {
            let mut row_words = crate::internal::Buffer::zeroed(cols.div_ceil(64))?;
            let first = band * band_rows;
            for row in first..shape.stacked().rows().min(first + band_rows) {
                fill(row, &mut row_words);
                row_words[(cols - 1) / 64] &= super::low_bits((cols - 1) % 64 + 1);
                insert(words, (row - first) * cols, &row_words);
            }
            Ok::<_, Error>(())
        })?;
        Ok(mask)
    }
}

/// Sets the bits of `row` in `words`, from bit `offset` on.
fn insert(words: &mut [u64], offset: usize, row: &[u64]) {
    for (at, &bits) in (offset / 64..).zip(row) {
        let spread = u128::from(bits) << (offset % 64);
        words[at] |= spread as u64;
        if spread >> 64 != 0 {
            words[at + 1] |= (spread >> 64) as u64;
        }
    }
}
