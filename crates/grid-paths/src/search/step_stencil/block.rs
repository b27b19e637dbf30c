//! The squares of 8×8 cells into which a tile is cut. A border of them covers its halo.

use std::ops::Range;

use grid_core::Cell;
use grid_core::internal::ones;

use super::layout::{HALO, LocalIndex, SIDE, STRIDE};
use crate::model::offset::Offset;

/// The side of a block.
pub(super) const BLOCK: usize = 8;
const ACROSS: usize = SIDE / BLOCK + 2;
pub(super) const BLOCKS: usize = ACROSS * ACROSS;
/// The rows and columns of the border that lie beyond the halo.
const OVERHANG: usize = BLOCK - HALO;

/// A block's number, counted row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block(pub(super) usize);

/// Some of the cells of one block, with a bit for each, row by row.
#[derive(Clone, Copy)]
pub(super) struct BlockCells {
    pub(super) block: Block,
    pub(super) cells: u64,
}

impl Block {
    /// The numbers of the tile's own blocks, by row.
    #[inline(always)]
    pub(super) fn own_rows() -> impl Iterator<Item = Range<usize>> {
        (1..ACROSS - 1).map(|row| row * ACROSS + 1..(row + 1) * ACROSS - 1)
    }

    pub(super) fn own() -> impl Iterator<Item = Self> {
        Self::own_rows().flatten().map(Self)
    }

    pub(super) fn border() -> impl Iterator<Item = Self> {
        let sides = (1..ACROSS - 1).flat_map(|row| [row * ACROSS, (row + 1) * ACROSS - 1]);
        (0..ACROSS).chain(sides).chain(BLOCKS - ACROSS..BLOCKS).map(Self)
    }

    #[inline(always)]
    pub(super) fn beside(self, step: Offset) -> Self {
        Self(self.0.wrapping_add_signed(step.rows * ACROSS as isize + step.cols))
    }

    /// The cell of one `bit`, which must be in the tile or its halo.
    #[inline(always)]
    pub(super) fn local(self, bit: u32) -> LocalIndex {
        let row = self.0 / ACROSS * BLOCK + bit as usize / BLOCK;
        let col = self.0 % ACROSS * BLOCK + bit as usize % BLOCK;
        ((row - OVERHANG) * STRIDE + col - OVERHANG) as LocalIndex
    }
}

impl BlockCells {
    #[inline(always)]
    pub(super) fn at(local: LocalIndex) -> Self {
        let (row, col) = (local / STRIDE as LocalIndex, local % STRIDE as LocalIndex);
        let cell = Cell::new(usize::from(row) + OVERHANG, usize::from(col) + OVERHANG);
        Self {
            block: Block(cell.row / BLOCK * ACROSS + cell.col / BLOCK),
            cells: 1 << (cell.row % BLOCK * BLOCK + cell.col % BLOCK),
        }
    }

    #[inline(always)]
    pub(super) fn locals(self) -> impl Iterator<Item = LocalIndex> {
        ones(self.cells).map(move |bit| self.block.local(bit as u32))
    }
}
