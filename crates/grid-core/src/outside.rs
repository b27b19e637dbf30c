//! What lies beyond a map's edge.

use crate::Cell;

/// A cell of a map's grid, continued past its edges. It counts from the map's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// Negative above the map.
    pub row: i64,
    /// Negative to its left.
    pub col: i64,
}

impl Position {
    /// The position at `row` and `col`.
    #[inline]
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }
}

impl From<Cell> for Position {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell.row as i64, cell.col as i64)
    }
}

/// Cells beyond a map's edge, which no route enters but which clearance is measured from: those that
/// cropping cut off, say. Each list may be long and in any order, and holds no cell of the map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outside {
    /// They count as the map's own hazards do.
    pub hazards: Vec<Position>,
    /// They count as hazards for a traveller with a radius.
    pub walls: Vec<Position>,
    /// Cells that are known to be no hazards. A signed field measures its depths to these too.
    pub open: Vec<Position>,
}
