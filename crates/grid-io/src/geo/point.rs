//! Points and boxes in a map's coordinates.

use std::fmt;

use crate::Error;

/// A position in a map's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// East, or longitude. In an image, the column.
    pub x: f64,
    /// North, or latitude. In an image, the row.
    pub y: f64,
}

impl Point {
    /// The point at `x` and `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Moved by `shift` in x.
    #[inline]
    pub(crate) fn moved(self, shift: f64) -> Self {
        Self::new(self.x + shift, self.y)
    }

    /// The point that is a `share` of the way to `other`.
    pub(crate) fn toward(self, other: Self, share: f64) -> Self {
        Self::new(self.x + share * (other.x - self.x), self.y + share * (other.y - self.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", tidy(self.x), tidy(self.y))
    }
}

/// A box with sides along the axes, in a map's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// The least x and the least y.
    pub min: Point,
    /// The greatest x and the greatest y.
    pub max: Point,
}

impl Extent {
    /// The box from `min` to `max`, which must be the greater or equal in both x and y.
    pub fn new(min: Point, max: Point) -> Result<Self, Error> {
        if min.x <= max.x && min.y <= max.y {
            return Ok(Self { min, max });
        }
        Err(Error::invalid(format!("the box from {min} to {max} holds no point"))
            .with_mend("give the least x and y first, as XMIN,YMIN,XMAX,YMAX"))
    }

    /// The least box that holds `points`. Of none, it meets no other.
    #[inline]
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let (min, max) = (Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN));
        points.into_iter().fold(Self { min, max }, |Self { min, max }, Point { x, y }| Self {
            min: Point::new(min.x.min(x), min.y.min(y)),
            max: Point::new(max.x.max(x), max.y.max(y)),
        })
    }

    pub(crate) fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }

    pub(crate) fn grown(self, margin: Point) -> Self {
        let Self { min, max } = self;
        Self {
            min: Point::new(min.x - margin.x, min.y - margin.y),
            max: Point::new(max.x + margin.x, max.y + margin.y),
        }
    }

    /// Moved by `shift` in x.
    #[inline]
    pub(crate) fn moved(self, shift: f64) -> Self {
        Self { min: self.min.moved(shift), max: self.max.moved(shift) }
    }

    /// Whether the two share a point.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        Self::around([self.min, self.max, other.min, other.max]) == self
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right, bottom, top] = [self.min.x, self.max.x, self.min.y, self.max.y].map(tidy);
        write!(f, "x from {left} to {right}, y from {bottom} to {top}")
    }
}

/// `value`, moved by whole periods to be as near as it can to `target`.
pub(crate) fn nearest(value: f64, target: f64, period: f64) -> f64 {
    value + period * ((target - value) / period).round_ties_even()
}

/// A coordinate for people: seven decimals, a centimetre even in degrees, hide rounding noise.
pub(super) fn tidy(value: f64) -> f64 {
    rounded(value, 1e7)
}

/// To the nearest 1/`scale`, if the value has digits as fine as that, and never minus zero.
pub(crate) fn rounded(value: f64, scale: f64) -> f64 {
    if value.abs() * scale < 1e15 { (value * scale).round() / scale + 0.0 } else { value }
}
