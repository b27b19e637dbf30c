//! A rectangle of cells within a grid.

use std::ops::Range;

use grid_core::{Cell, Shape};

/// A rectangle of at least one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) rows: Range<usize>,
    pub(crate) cols: Range<usize>,
}

impl Window {
    pub(crate) fn of_cell(Cell { row, col, .. }: Cell) -> Self {
        Self { rows: row..row + 1, cols: col..col + 1 }
    }

    pub(crate) fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        overlap(&self.rows, &other.rows) && overlap(&self.cols, &other.cols)
    }

    /// The smallest window that holds both.
    pub(crate) fn hull(&self, other: &Self) -> Self {
        let hull = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { rows: hull(&self.rows, &other.rows), cols: hull(&self.cols, &other.cols) }
    }

    /// The rows and the columns from `cell` to the nearest cell inside.
    pub(crate) fn offsets(&self, cell: Cell) -> [usize; 2] {
        let offset =
            |at: usize, span: &Range<usize>| at.abs_diff(at.clamp(span.start, span.end - 1));
        [offset(cell.row, &self.rows), offset(cell.col, &self.cols)]
    }

    /// The cells along one `side`, or `None` if that is on the edge of a grid of this `shape`.
    pub(crate) fn side(&self, side: Side, shape: Shape) -> Option<Self> {
        let Self { rows, cols } = self.clone();
        match side {
            Side::Top => (rows.start > 0).then(|| Self { rows: rows.start..rows.start + 1, cols }),
            Side::Bottom => {
                (rows.end < shape.rows()).then(|| Self { rows: rows.end - 1..rows.end, cols })
            }
            Side::Left => (cols.start > 0).then(|| Self { rows, cols: cols.start..cols.start + 1 }),
            Side::Right => {
                (cols.end < shape.cols()).then(|| Self { rows, cols: cols.end - 1..cols.end })
            }
        }
    }

    /// The cell that is so far `along` a window of one row or one column.
    pub(crate) fn cell_along(&self, along: usize) -> Cell {
        let (down, across) = if self.rows.len() == 1 { (0, along) } else { (along, 0) };
        Cell::new(self.rows.start + down, self.cols.start + across)
    }

    /// Moves one `side` out by so many `cells`, as far as a grid of this `shape` goes.
    pub(crate) fn extend(&mut self, side: Side, cells: usize, shape: Shape) {
        match side {
            Side::Top => self.rows.start = self.rows.start.saturating_sub(cells),
            Side::Bottom => self.rows.end = self.rows.end.saturating_add(cells).min(shape.rows()),
            Side::Left => self.cols.start = self.cols.start.saturating_sub(cells),
            Side::Right => self.cols.end = self.cols.end.saturating_add(cells).min(shape.cols()),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// Of two things that go with rows and with columns, the one along this side, and then the one
    /// across it.
    pub(crate) fn along_and_across<T>(self, [of_rows, of_cols]: [T; 2]) -> [T; 2] {
        match self {
            Self::Top | Self::Bottom => [of_cols, of_rows],
            Self::Left | Self::Right => [of_rows, of_cols],
        }
    }
}
