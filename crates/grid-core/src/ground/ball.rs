//! Bounds on where some cells lie in space. Not public API.

use std::array::from_fn;

use crate::Position;
use crate::ellipsoid::{Geocentric, squared_chord};
use crate::internal::ones;

/// A bounding sphere.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
pub struct Ball {
    pub centre: Geocentric,
    pub radius: f64,
}

impl Ball {
    /// One that holds `balls`, unless there are none.
    pub fn around(balls: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let centre = middle(balls.clone().map(|ball| ball.centre))?;
        let reaches = balls.map(|ball| ball.to_centre(centre) + ball.radius);
        Some(Self { centre, radius: reaches.fold(0.0, f64::max) })
    }

    /// One that holds those of the `points` that are not NaN, unless there are none.
    #[inline(always)]
    pub fn around_points(points: impl Iterator<Item = Geocentric> + Clone) -> Option<Self> {
        let centre = middle(points.clone())?;
        let squares = points.map(|point| squared_chord(centre, point));
        let square = squares.fold(0.0, |most, square| if square > most { square } else { most });
        Some(Self { centre, radius: square.sqrt() })
    }

    #[inline]
    pub fn to_centre(self, point: Geocentric) -> f64 {
        squared_chord(self.centre, point).sqrt()
    }
}

/// That of the box around `points`.
#[inline(always)]
fn middle(points: impl Iterator<Item = Geocentric>) -> Option<Geocentric> {
    let [low, high] = points.fold([[f64::MAX; 3], [f64::MIN; 3]], |[low, high], point| {
        [
            from_fn(|axis| if point[axis] < low[axis] { point[axis] } else { low[axis] }),
            from_fn(|axis| if point[axis] > high[axis] { point[axis] } else { high[axis] }),
        ]
    });
    (low[0] <= high[0]).then(|| from_fn(|axis| (low[axis] + high[axis]) / 2.0))
}

/// Some of the cells of a square of the grid continued.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    pub origin: Position,
    /// A bit for each, row by row.
    pub cells: u64,
}

impl Block {
    pub const SIDE: usize = 8;

    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Position> {
        let Position { row, col } = self.origin;
        ones(self.cells).map(move |bit| {
            Position::new(row + (bit / Self::SIDE) as i64, col + (bit % Self::SIDE) as i64)
        })
    }
}
