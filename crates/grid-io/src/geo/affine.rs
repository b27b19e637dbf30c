//! The affine transform (GDAL's geotransform) between a grid's axes and a map's coordinates.

use std::ops::{Add, Mul, Sub};

use super::point::Point;

/// A place in a grid, in cells from a corner; or a step from one place to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Offset {
    pub cols: f64,
    pub rows: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub origin: Point,
    /// One column further from the origin.
    pub col_step: Point,
    /// One row further from the origin.
    pub row_step: Point,
}

impl Offset {
    pub(crate) const fn new(rows: f64, cols: f64) -> Self {
        Self { cols, rows }
    }

    /// The longer of its two parts.
    pub(crate) fn reach(self) -> f64 {
        self.rows.abs().max(self.cols.abs())
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.rows + other.rows, self.cols + other.cols)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.rows - other.rows, self.cols - other.cols)
    }
}

impl Mul<f64> for Offset {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.rows * factor, self.cols * factor)
    }
}

impl Affine {
    /// From six numbers in GDAL's order.
    pub(crate) fn of(terms: [f64; 6]) -> Self {
        let [origin, col_step, row_step] = [0, 1, 2].map(|at| Point::new(terms[at], terms[at + 3]));
        Self { origin, col_step, row_step }
    }

    /// In GDAL's order.
    pub(crate) fn terms(&self) -> [f64; 6] {
        let Self { origin, col_step, row_step } = self;
        [origin.x, col_step.x, row_step.x, origin.y, col_step.y, row_step.y]
    }

    pub(crate) fn apply(&self, Offset { cols, rows }: Offset) -> Point {
        Point::new(
            self.origin.x + (cols * self.col_step.x + rows * self.row_step.x),
            self.origin.y + (cols * self.col_step.y + rows * self.row_step.y),
        )
    }

    #[inline]
    pub(crate) fn invert(&self, point: Point) -> Offset {
        let (x, y) = (point.x - self.origin.x, point.y - self.origin.y);
        Offset {
            cols: (x * self.row_step.y - y * self.row_step.x) / self.determinant(),
            rows: (y * self.col_step.x - x * self.col_step.y) / self.determinant(),
        }
    }

    /// The signed area of a cell.
    pub(crate) fn determinant(&self) -> f64 {
        self.col_step.x * self.row_step.y - self.col_step.y * self.row_step.x
    }

    pub(crate) fn shorter_side(&self) -> f64 {
        length(self.col_step).min(length(self.row_step))
    }
}

/// The length of a step. Not `hypot`, whose last digit depends on the platform's maths library.
pub(crate) fn length(step: Point) -> f64 {
    (step.x * step.x + step.y * step.y).sqrt()
}
