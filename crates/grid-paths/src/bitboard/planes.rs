//! A few sets of a grid's cells, stored block by block.

use std::ops::{Deref, DerefMut};

use fearless_simd::Simd;
use grid_core::internal::{Buffer, low_bits, simd};
use grid_core::{Error, Mask, dispatch};

use super::bits::{BLOCK, Bits, Board, load};
use super::tiling::Tiling;

/// `N` boards for each block.
#[derive(Debug, Default)]
pub(crate) struct Boards<const N: usize>(
    /// As single rows, which lets the first board start on a cache line.
    Buffer<u16>,
);

impl<const N: usize> Boards<N> {
    pub(crate) fn empty(blocks: usize) -> Result<Self, Error> {
        Buffer::aligned(blocks * N * BLOCK).map(Self)
    }

    /// Every block's planes, with no cell set in the ring or past the grid's edge.
    pub(crate) fn build(tiling: Tiling, planes: &impl BitPlanes<N>) -> Result<Self, Error> {
        let mut boards = Self::empty(tiling.len())?;
        tiling.for_each_row(
            &mut boards,
            |row, blocks| dispatch!(simd::level(), simd => fill(simd, tiling, planes, row, blocks)),
        )?;
        Ok(boards)
    }
}

impl<const N: usize> Deref for Boards<N> {
    type Target = [[Board; N]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0.as_chunks().0.as_chunks().0
    }
}

impl<const N: usize> DerefMut for Boards<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.as_chunks_mut().0.as_chunks_mut().0
    }
}

/// Borrowed [`Boards`], small enough to be kept in registers.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a, const N: usize> {
    pub(crate) tiling: Tiling,
    pub(crate) blocks: &'a [[Board; N]],
}

impl<const N: usize> Planes<'_, N> {
    #[inline(always)]
    pub(crate) fn get<S: Simd>(self, simd: S, block: usize, plane: usize) -> Bits<S> {
        load(simd, &self.blocks[block][plane])
    }
}

/// What each row of 64 cells holds, as `N` masks.
pub(crate) trait BitPlanes<const N: usize>: Sync {
    /// Columns `64 * word..` of `row`. Bits past the row's end are ignored.
    fn words<S: Simd>(&self, simd: S, row: usize, word: usize) -> [u64; N];
}

/// One plane: the cells that are not in a mask.
pub(crate) struct Complement<'a>(pub(crate) &'a Mask);

impl BitPlanes<1> for Complement<'_> {
    #[inline(always)]
    fn words<S: Simd>(&self, _: S, row: usize, word: usize) -> [u64; 1] {
        [!self.0.row_word(row, word)]
    }
}

/// The blocks that a word of 64 cells spans.
const BLOCKS_PER_WORD: usize = 64 / BLOCK;

/// Sets one `row` of the `blocks` that a word spans, in each plane.
#[inline(always)]
fn set_row<const N: usize>(blocks: &mut [[Board; N]], row: usize, words: [u64; N]) {
    for (part, boards) in (0..BLOCKS_PER_WORD).zip(blocks) {
        for (board, word) in boards.iter_mut().zip(words) {
            board[row % BLOCK] = (word >> (BLOCK * part)) as u16;
        }
    }
}

#[inline(always)]
fn fill<S: Simd, const N: usize>(
    simd: S,
    tiling: Tiling,
    planes: &impl BitPlanes<N>,
    block_row: usize,
    blocks: &mut [[Board; N]],
) {
    for row in (BLOCK * block_row..tiling.shape.rows()).take(BLOCK) {
        for (word, blocks) in blocks.chunks_mut(BLOCKS_PER_WORD).enumerate() {
            let inside = low_bits(tiling.shape.cols() - 64 * word);
            set_row(blocks, row, planes.words(simd, row, word).map(|bits| bits & inside));
        }
    }
}
