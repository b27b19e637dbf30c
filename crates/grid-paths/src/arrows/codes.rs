//! The numbers that stand for directions.

use grid_core::Moves;

/// How a grid's numbers are read as arrows. Directions are as the grid is shown, with row 0 on top.
///
/// | | E | SE | S | SW | W | NW | N | NE | No arrow |
/// |---|---|---|---|---|---|---|---|---|---|
/// | `Puzzle` | 1 | | 3 | | 2 | | 4 | | 0, at an end or a [pit](crate::Arrows::pit) |
/// | `Esri` | 1 | 2 | 4 | 8 | 16 | 32 | 64 | 128 | 0 |
/// | `Whitebox` | 2 | 4 | 8 | 16 | 32 | 64 | 128 | 1 | 0 |
/// | `Grass` | 8 | 7 | 6 | 5 | 4 | 3 | 2 | 1 | 0 |
/// | `Ldd` | 6 | 3 | 2 | 1 | 4 | 7 | 8 | 9 | 5 |
///
/// All but `Puzzle` are D8 flow directions, with eight moves that may cut corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codes {
    /// Four moves, as in LeetCode 1368.
    #[default]
    Puzzle,
    /// ArcGIS.
    Esri,
    /// WhiteboxTools.
    Whitebox,
    /// GRASS `r.watershed`. A negative code is the same direction, off the map.
    Grass,
    /// PCRaster's local drain directions.
    Ldd,
}

/// Where a cell's arrow leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrow {
    /// An index into [`OFFSETS`](crate::gait::OFFSETS).
    Way(u8),
    Pit,
}

impl Codes {
    /// The steps that the arrows can take.
    pub fn moves(self) -> Moves {
        if self == Self::Puzzle { Moves::Four } else { Moves::Eight }
    }

    /// The rows and columns that the arrow `code` leads, or `None` if it is no arrow.
    pub fn heading(self, code: i32) -> Option<[isize; 2]> {
        let Arrow::Way(way) = self.arrow(code.into())? else { return None };
        let offset = crate::gait::OFFSETS[usize::from(way)];
        Some([offset.rows, offset.cols])
    }

    /// In the order of [`OFFSETS`](crate::gait::OFFSETS): E, W, S, N, SE, NW, SW, NE.
    pub(super) fn table(self) -> &'static [i32] {
        match self {
            Self::Puzzle => &[1, 2, 3, 4],
            Self::Esri => &[1, 16, 4, 64, 2, 32, 8, 128],
            Self::Whitebox => &[2, 32, 8, 128, 4, 64, 16, 1],
            Self::Grass => &[8, 4, 6, 2, 7, 3, 5, 1],
            Self::Ldd => &[6, 4, 2, 8, 3, 7, 1, 9],
        }
    }

    #[inline]
    pub(super) fn arrow(self, value: f64) -> Option<Arrow> {
        if value == if self == Self::Ldd { 5.0 } else { 0.0 } {
            return Some(Arrow::Pit);
        }
        let value = if self == Self::Grass { value.abs() } else { value };
        self.table()
            .iter()
            .position(|&code| f64::from(code) == value)
            .map(|way| Arrow::Way(way as u8))
    }
}
