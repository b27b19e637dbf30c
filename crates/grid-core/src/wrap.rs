//! The edges of a map that goes round the Earth.

use crate::{Cell, Position, Shape, Vertex};

/// Which edges of a map are joined, so that a step off one lands on the other. The default joins none.
///
/// The *seam* is the line where they meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wrap {
    /// The rows in a full turn, or 0 if the top and the bottom are not joined.
    pub rows: usize,
    /// The same of the columns.
    pub cols: usize,
}

impl Wrap {
    /// With fewer lines in a turn, two different steps could lead to one cell.
    pub(crate) const FEWEST_LINES: usize = 5;

    /// Whether any edges are joined.
    #[inline(always)]
    pub fn is_joined(self) -> bool {
        self.rows | self.cols != 0
    }

    /// The cell that lies so many `rows` and `cols` from `cell`, less than a turn. Past an edge that
    /// is not joined, it is outside the map.
    #[inline(always)]
    pub fn moved(self, mut cell: Cell, rows: isize, cols: isize) -> Cell {
        let moved = |at: usize, by: isize, turn: usize| match at.wrapping_add_signed(by) {
            to if to < turn => to,
            to if by < 0 => to.wrapping_add(turn),
            to => to - turn,
        };
        (cell.row, cell.col) = (moved(cell.row, rows, self.rows), moved(cell.col, cols, self.cols));
        cell
    }

    /// The rows and the columns from one cell to another, the shorter way round.
    #[inline(always)]
    pub fn between(self, from: Cell, to: Cell) -> [isize; 2] {
        let shorter = |from: usize, to: usize, turn: usize| {
            let apart = to.wrapping_sub(from) as isize;
            if 2 * apart.unsigned_abs() > turn {
                apart - apart.signum() * turn as isize
            } else {
                apart
            }
        };
        [shorter(from.row, to.row, self.rows), shorter(from.col, to.col, self.cols)]
    }

    /// How many rows and columns lie [`between`](Self::between) two cells.
    #[inline(always)]
    pub fn apart(self, one: Cell, other: Cell) -> [usize; 2] {
        self.between(one, other).map(isize::unsigned_abs)
    }

    /// Whether the shorter way between two cells crosses the seam.
    #[inline(always)]
    pub fn parts(self, one: Cell, other: Cell) -> bool {
        self.is_joined() && self.between(one, other) != Self::default().between(one, other)
    }

    /// Whether the straight way between two points of the map is half a turn or more.
    pub fn is_long_way(self, one: Vertex, other: Vertex) -> bool {
        let is_long = |apart: f64, turn: usize| turn > 0 && 2.0 * apart.abs() >= turn as f64;
        is_long(one.row - other.row, self.rows) || is_long(one.col - other.col, self.cols)
    }

    /// Whether a step of so many rows and columns, at most, can cross the seam from `cell`.
    #[inline(always)]
    pub fn is_near(self, cell: Cell, reach: usize) -> bool {
        let is_near = |at: usize, turn: usize| turn > 0 && (at < reach || at + reach >= turn);
        is_near(cell.row, self.rows) || is_near(cell.col, self.cols)
    }

    /// The cells that [are near](Self::is_near) the seam, in the box of this `size` at `origin`.
    pub fn near_cells(
        self,
        origin: Cell,
        [rows, cols]: [usize; 2],
        reach: usize,
    ) -> impl Iterator<Item = Cell> + Clone {
        let lines = move |first: usize, count: usize, turn: usize| {
            let end = first + count;
            match turn {
                0 => (first..if self.is_joined() { end } else { first }).chain(0..0),
                _ => (first..end.min(reach)).chain(first.max(turn - reach)..end),
            }
        };
        let cols = lines(origin.col, cols, self.cols);
        lines(origin.row, rows, self.rows)
            .flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
    }

    /// The cells across the seam that share a side with `cell`, or if `diagonal` a corner too.
    pub fn across(self, shape: Shape, cell: Cell, diagonal: bool) -> impl Iterator<Item = Cell> {
        let steps = (-1..=1).flat_map(|rows| (-1..=1).map(move |cols| (rows, cols)));
        steps
            .filter(move |&(rows, cols)| diagonal || rows == 0 || cols == 0)
            .map(move |(rows, cols)| self.moved(cell, rows, cols))
            .filter(move |&other| shape.contains(other) && self.parts(cell, other))
    }

    /// Each cell beside the seam, with each that lies [`across`](Self::across) from it.
    pub fn pairs(self, shape: Shape, diagonal: bool) -> impl Iterator<Item = [Cell; 2]> {
        let beside = self.near_cells(Cell::new(0, 0), [shape.rows(), shape.cols()], 1);
        beside.flat_map(move |cell| self.across(shape, cell, diagonal).map(move |it| [cell, it]))
    }

    /// The same place within one turn.
    pub fn position(self, Position { row, col }: Position) -> Position {
        let within = |at: i64, turn: usize| at.checked_rem_euclid(turn as i64).unwrap_or(at);
        Position::new(within(row, self.rows), within(col, self.cols))
    }
}
