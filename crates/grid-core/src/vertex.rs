//! Positions between the centres of cells.

use crate::Cell;

/// A point of a line that goes in [any direction](crate::Moves::Any), in fractions of a cell. Whole numbers
/// are the cells' centres.
///
/// ```
/// use grid_core::{Cell, Vertex};
///
/// assert_eq!(Vertex::from(Cell::new(2, 3)), Vertex::new(2.0, 3.0));
/// assert_eq!(Vertex::new(2.4, 2.6).cell(), Cell::new(2, 3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vertex {
    /// Counted from the top.
    pub row: f64,
    /// Counted from the left.
    pub col: f64,
}

impl Vertex {
    /// The point at `row` and `col`.
    #[inline]
    pub const fn new(row: f64, col: f64) -> Self {
        Self { row, col }
    }

    /// The cell whose centre is nearest.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new((self.row + 0.5) as usize, (self.col + 0.5) as usize)
    }
}

/// The cell's centre.
impl From<Cell> for Vertex {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell.row as f64, cell.col as f64)
    }
}
