//! What a careful programmer writes first: flat arrays, and a queue, a deque or a binary heap.

pub(crate) mod field;
pub(crate) mod rates;
pub(crate) mod search;

use grid_core::{Cell, Grid, Shape};

/// Rows and columns to go. The first four are in the order of the puzzle's arrow codes.
pub(crate) const ALL_WAYS: [[isize; 2]; 8] =
    [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]];
pub(crate) const SIDE_WAYS: [[isize; 2]; 4] = *ALL_WAYS.first_chunk().expect("eight ways");

/// A grid whose open cells are told by their index.
#[derive(Clone, Copy)]
pub(crate) struct Board<F> {
    shape: Shape,
    is_open: F,
}

/// A step to `cell`.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) cell: Cell,
    pub(crate) index: usize,
    /// Its place among the ways.
    pub(crate) way: usize,
    pub(crate) is_diagonal: bool,
}

/// A board with no wall.
pub(crate) fn open(shape: Shape) -> Board<impl Fn(usize) -> bool + Copy> {
    Board { shape, is_open: |_| true }
}

/// A board whose walls are the cells that are not 0.
pub(crate) fn around(walls: &Grid<u8>) -> Board<impl Fn(usize) -> bool + Copy> {
    let cells = walls.as_slice();
    Board { shape: walls.shape(), is_open: move |index: usize| cells[index] == 0 }
}

impl<F: Fn(usize) -> bool + Copy> Board<F> {
    #[inline]
    fn index(self, cell: Cell) -> usize {
        cell.row * self.shape.cols() + cell.col
    }

    /// The steps from `from` that cut no corner.
    #[inline]
    pub(crate) fn steps<const N: usize>(
        self,
        from: Cell,
        ways: &'static [[isize; 2]; N],
    ) -> impl Iterator<Item = Step> {
        ways.iter().enumerate().filter_map(move |(way, &[down, right])| {
            let cell =
                Cell::new(from.row.wrapping_add_signed(down), from.col.wrapping_add_signed(right));
            let is_open = |row, col| (self.is_open)(self.index(Cell::new(row, col)));
            let is_diagonal = way >= SIDE_WAYS.len();
            let is_clear = self.shape.contains(cell)
                && is_open(cell.row, cell.col)
                && (!is_diagonal || is_open(from.row, cell.col) && is_open(cell.row, from.col));
            is_clear.then(|| Step { cell, index: self.index(cell), way, is_diagonal })
        })
    }
}

/// A cell in 8 bytes, for queues.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Packed(u32, u32);

impl From<Cell> for Packed {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(cell.row as u32, cell.col as u32)
    }
}

impl Packed {
    #[inline]
    fn cell(self) -> Cell {
        Cell::new(self.0 as usize, self.1 as usize)
    }
}
