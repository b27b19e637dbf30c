//! How distance is measured.

use crate::{Cell, Error};

/// How the distance from a cell's centre to a hazard's centre is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The sum of the distances along the axes, straight through walls.
    #[default]
    Manhattan,
    /// The greatest of the distances along the axes, straight through walls.
    Chessboard,
    /// The straight line, through walls.
    Euclidean,
    /// The shortest walk around walls, through the sides of cells. It needs square cells.
    Walking,
}

/// What lies just outside a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Border {
    /// Nothing to keep away from.
    #[default]
    Open,
    /// A ring of hazards.
    Hazard,
}

/// The width, height and depth of a cell in the map's unit. By default each is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize {
    width: f64,
    height: f64,
    depth: f64,
}

impl CellSize {
    /// Cells of 1×1, so that lengths are in cells.
    pub const UNIT: Self = Self { width: 1.0, height: 1.0, depth: 1.0 };

    /// Each side must be from 10⁻¹⁰⁰ to 10¹⁰⁰, so that no square or total leaves the range of `f64`.
    /// In a volume, these cells are as deep as they are wide.
    pub fn new(width: f64, height: f64) -> Result<Self, Error> {
        Self::cuboid(width, height, width)
    }

    /// The cells of a volume, whose slices lie `depth` apart.
    pub fn cuboid(width: f64, height: f64, depth: f64) -> Result<Self, Error> {
        match [width, height, depth].into_iter().find(|side| !(1e-100..=1e100).contains(side)) {
            None => Ok(Self { width, height, depth }),
            Some(side) => Err(Error::bad_option(
                "cell_size",
                format!("must be a positive number from 1e-100 to 1e100, and is {side:?}"),
            )),
        }
    }

    /// Square cells, or cubes.
    pub fn square(side: f64) -> Result<Self, Error> {
        Self::new(side, side)
    }

    /// The distance between the centres of neighbouring columns.
    #[inline]
    pub fn width(self) -> f64 {
        self.width
    }

    /// The distance between the centres of neighbouring rows.
    #[inline]
    pub fn height(self) -> f64 {
        self.height
    }

    /// The distance between the centres of neighbouring slices.
    #[inline]
    pub fn depth(self) -> f64 {
        self.depth
    }

    /// Whether the sides are all equal. A raster's differ in their last digits, so a relative 10⁻¹² is
    /// allowed.
    #[inline]
    pub fn is_square(self) -> bool {
        [self.height, self.depth].iter().all(|side| (self.width - side).abs() <= 1e-12 * self.width)
    }

    /// The straight line across so many `rows` and `cols`.
    #[inline]
    pub fn span(self, rows: f64, cols: f64) -> f64 {
        // Not `hypot`, whose last digit depends on the platform's maths library.
        let (down, across) = (rows * self.height, cols * self.width);
        (down * down + across * across).sqrt()
    }

    /// The straight line between the centres of two cells.
    #[inline]
    pub fn distance(self, from: Cell, to: Cell) -> f64 {
        self.span_of(from.apart(to).map(|cells| cells as f64))
    }

    /// The straight line across so many slices, rows and columns.
    #[doc(hidden)]
    #[inline]
    pub fn span_of(self, [slices, rows, cols]: [f64; 3]) -> f64 {
        let (deep, down, across) = (slices * self.depth, rows * self.height, cols * self.width);
        (down * down + across * across + deep * deep).sqrt()
    }
}

impl Default for CellSize {
    fn default() -> Self {
        Self::UNIT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_must_be_a_positive_number() {
        for side in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e300] {
            assert!(CellSize::new(1.0, side).is_err());
        }
        assert_eq!(CellSize::new(4.0, 1.5).unwrap().span(2.0, 1.0), 5.0);
    }
}
