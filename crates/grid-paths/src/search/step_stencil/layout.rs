//! How the grid is cut into tiles, and where a cell lies in its tile.

use grid_core::{Cell, Shape};

use crate::model::offset::{OFFSETS, Offset};

pub(super) const SIDE: usize = 128;
/// The cells of the neighbouring tiles that a step can reach form a *halo* of this width.
pub(super) const HALO: usize = 2;
pub(super) const STRIDE: usize = SIDE + 2 * HALO;
pub(super) const LEN: usize = STRIDE * STRIDE;

/// A cell's index in a tile.
pub(super) type LocalIndex = u16;

/// What `step` adds to a local index.
#[inline(always)]
pub(super) const fn shift(step: Offset) -> isize {
    step.rows * STRIDE as isize + step.cols
}

/// The cell that step `way` of [`OFFSETS`] leads to.
#[inline(always)]
pub(super) fn beside(local: LocalIndex, way: usize) -> LocalIndex {
    const SHIFTS: [i16; 16] = {
        let (mut shifts, mut way) = ([0; 16], 0);
        while way < 16 {
            shifts[way] = shift(OFFSETS[way]) as i16;
            way += 1;
        }
        shifts
    };
    local.wrapping_add_signed(SHIFTS[way])
}

/// The index of a cell in its own tile.
#[inline(always)]
pub(super) fn local_index(cell: Cell) -> LocalIndex {
    ((cell.row % SIDE + HALO) * STRIDE + cell.col % SIDE + HALO) as LocalIndex
}

/// The cell at `local` of the tile whose top left cell is `origin`.
#[inline(always)]
pub(super) fn cell_at(origin: Cell, local: LocalIndex) -> Cell {
    Cell::new(
        origin.row + usize::from(local) / STRIDE - HALO,
        origin.col + usize::from(local) % STRIDE - HALO,
    )
}

/// The rows and columns of the grid that the tile at `origin` holds.
pub(super) fn extent(shape: Shape, origin: Cell) -> (usize, usize) {
    (SIDE.min(shape.rows() - origin.row), SIDE.min(shape.cols() - origin.col))
}
