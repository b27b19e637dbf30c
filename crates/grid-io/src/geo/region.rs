//! Rectangles of cells, on grids of any size.

use std::fmt;
use std::ops::Range;

use grid_core::{Error, Position, Shape};

/// The rows and columns of a grid that may have more cells than a [`Shape`] can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub rows: usize,
    pub cols: usize,
}

/// A rectangle of a grid's cells, which may reach past its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub top: i64,
    pub left: i64,
    /// The first row below it.
    pub bottom: i64,
    /// The first column to its right.
    pub right: i64,
}

impl Region {
    pub(crate) fn of(size: impl Into<Size>) -> Self {
        let Size { rows, cols } = size.into();
        // A damaged header may claim any size.
        let [bottom, right] = [rows, cols].map(|count| (count as u64).min(1 << 60) as i64);
        Self { top: 0, left: 0, bottom, right }
    }

    pub(crate) fn top_left(self) -> Position {
        Position::new(self.top, self.left)
    }

    pub(crate) fn size(self) -> Size {
        Size { rows: (self.bottom - self.top) as usize, cols: (self.right - self.left) as usize }
    }

    pub(crate) fn shape(self) -> Result<Shape, Error> {
        Shape::new(self.size().rows, self.size().cols)
    }

    pub(crate) fn area(self) -> usize {
        self.size().rows.saturating_mul(self.size().cols)
    }

    /// Only of a region that does not reach above the grid.
    pub(crate) fn rows(self) -> Range<usize> {
        self.top as usize..self.bottom as usize
    }

    /// Only of a region that does not reach to the left of the grid.
    pub(crate) fn cols(self) -> Range<usize> {
        self.left as usize..self.right as usize
    }

    pub(crate) fn moved(self, Position { row, col }: Position) -> Self {
        let Self { top, left, bottom, right } = self;
        Self { top: top + row, left: left + col, bottom: bottom + row, right: right + col }
    }

    /// The same cells, counted from `origin`.
    pub(crate) fn counted_from(self, origin: Position) -> Self {
        self.moved(Position::new(-origin.row, -origin.col))
    }

    pub(crate) fn grown(self, cells: i64) -> Self {
        let Self { top, left, bottom, right } = self;
        Self { top: top - cells, left: left - cells, bottom: bottom + cells, right: right + cells }
    }

    /// `None` if they share no cell.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        (top < bottom && left < right).then_some(Self { top, left, bottom, right })
    }

    /// The least region that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        let (top, bottom) = (self.top.min(other.top), self.bottom.max(other.bottom));
        Self { top, left: self.left.min(other.left), bottom, right: self.right.max(other.right) }
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.hull(other) == self
    }
}

impl From<Shape> for Size {
    fn from(shape: Shape) -> Self {
        Self { rows: shape.rows(), cols: shape.cols() }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.rows, self.cols)
    }
}

/// Rounds down, as far as any grid reaches. `f64::floor` is a call on some CPUs, and this is not.
#[inline]
pub(crate) fn floor(value: f64) -> i64 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    const REACH: f64 = (1u64 << 50) as f64;
    let sum = between(value, -REACH, REACH) + ROUNDER;
    sum.to_bits() as i64 - ROUNDER.to_bits() as i64 - i64::from(sum - ROUNDER > value)
}

/// As `f64::clamp`, in two instructions.
#[inline(always)]
pub(crate) fn between(value: f64, low: f64, high: f64) -> f64 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

#[inline]
pub(crate) fn ceil(value: f64) -> i64 {
    -floor(-value)
}

/// The part of `limits` that is from `first` up to `end`.
#[inline]
pub(crate) fn within((first, end): (i64, i64), limits: Range<usize>) -> Range<usize> {
    first.max(limits.start as i64) as usize..end.min(limits.end as i64).max(0) as usize
}
