//! How a map is cut into tiles of one type.

use std::marker::PhantomData;

use grid_core::{Cell, Shape};

use super::stencil::Tile;

pub(super) struct Tiling<T> {
    pub(super) shape: Shape,
    tile: PhantomData<fn() -> T>,
}

impl<T: Tile> Tiling<T> {
    /// Of one tile.
    pub(super) const CELLS: usize = T::SLICES * T::ROWS * T::COLS;

    pub(super) fn new(shape: Shape) -> Self {
        Self { shape, tile: PhantomData }
    }

    /// The slice, the row and the column.
    #[inline(always)]
    pub(super) fn axes(cell: Cell) -> [usize; 3] {
        [if T::SLICES > 1 { cell.slice().unwrap_or(0) } else { 0 }, cell.row, cell.col]
    }

    /// The same within the cell's tile.
    #[inline(always)]
    pub(super) fn within(cell: Cell) -> [usize; 3] {
        let [slice, row, col] = Self::axes(cell);
        [slice % T::SLICES, row % T::ROWS, col % T::COLS]
    }

    /// The tiles along each axis.
    #[inline(always)]
    fn counts(&self) -> [usize; 3] {
        let shape = self.shape;
        [
            shape.slices().div_ceil(T::SLICES),
            shape.rows().div_ceil(T::ROWS),
            shape.cols().div_ceil(T::COLS),
        ]
    }

    pub(super) fn len(&self) -> usize {
        self.counts().iter().product()
    }

    /// The number of the tile that holds `cell`.
    #[inline(always)]
    pub(super) fn number_of(&self, cell: Cell) -> usize {
        let ([slice, row, col], [_, down, across]) = (Self::axes(cell), self.counts());
        (slice / T::SLICES * down + row / T::ROWS) * across + col / T::COLS
    }

    /// The first cell of a tile.
    pub(super) fn origin(&self, number: usize) -> Cell {
        let [_, down, across] = self.counts();
        let (row, col) = (number / across % down * T::ROWS, number % across * T::COLS);
        match self.shape.is_volume() {
            true => Cell::in_slice(number / across / down * T::SLICES, row, col),
            false => Cell::new(row, col),
        }
    }

    /// The slices, rows and columns of the map that the tile at `origin` holds.
    pub(super) fn extent(&self, origin: Cell) -> [usize; 3] {
        let ([slice, row, col], shape) = (Self::axes(origin), self.shape);
        [
            T::SLICES.min(shape.slices() - slice),
            T::ROWS.min(shape.rows() - row),
            T::COLS.min(shape.cols() - col),
        ]
    }
}
