//! Where a north-up raster's cells lie on an ellipsoid.

use std::f64::consts::FRAC_PI_2;

use crate::ellipsoid::Parallel;
use crate::{Cell, CellSize, Ellipsoid, Error};

/// Places the cells of a north-up raster on an [`Ellipsoid`], so that lengths are true metres.
///
/// Each row lies on a parallel and the columns are evenly spaced in longitude, so a step's length
/// depends on its row alone.
///
/// ```
/// use grid_core::{Cell, CellSize, Ellipsoid, Ground};
///
/// // Cells of one degree, with the centre of row 0 at 60° N.
/// let ground = Ground::degrees(Ellipsoid::WGS84, 60.5, CellSize::UNIT)?;
/// let width = |row| ground.distance(Cell::new(row, 0), Cell::new(row, 1));
/// assert_eq!([width(0).round(), width(60).round()], [55_799.0, 111_319.0]);
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    ellipsoid: Ellipsoid,
    projection: Projection,
    /// The ordinate of the raster's top edge. This and the next two are in radians.
    north: f64,
    row_height: f64,
    col_width: f64,
}

/// What a row's ordinate is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Projection {
    /// The latitude.
    Geographic,
    /// The isometric latitude on an ellipsoid of this eccentricity.
    Mercator { eccentricity: f64 },
}

impl Ground {
    /// A raster in degrees, whose top edge is at the latitude `north`.
    pub fn degrees(ellipsoid: Ellipsoid, north: f64, cell_size: CellSize) -> Result<Self, Error> {
        Self::new(ellipsoid, Projection::Geographic, north, cell_size, 1f64.to_degrees())
    }

    /// A raster in the ellipsoid's own Mercator projection, such as EPSG:3395, whose top edge is at
    /// the northing `north`.
    ///
    /// Both that and `cell_size` are in metres as they are at the equator: take off any false
    /// northing, and divide by the projection's scale factor.
    pub fn mercator(ellipsoid: Ellipsoid, north: f64, cell_size: CellSize) -> Result<Self, Error> {
        let eccentricity = ellipsoid.squared_eccentricity().sqrt();
        let projection = Projection::Mercator { eccentricity };
        Self::new(ellipsoid, projection, north, cell_size, ellipsoid.semi_major_axis())
    }

    /// As [`mercator`](Self::mercator), where latitudes were projected as if they lay on a sphere,
    /// as in Web Mercator (EPSG:3857).
    pub fn web_mercator(
        ellipsoid: Ellipsoid,
        north: f64,
        cell_size: CellSize,
    ) -> Result<Self, Error> {
        let projection = Projection::Mercator { eccentricity: 0.0 };
        Self::new(ellipsoid, projection, north, cell_size, ellipsoid.semi_major_axis())
    }

    fn new(
        ellipsoid: Ellipsoid,
        projection: Projection,
        north: f64,
        cell_size: CellSize,
        per_radian: f64,
    ) -> Result<Self, Error> {
        if !north.is_finite() {
            return Err(refusal(format!("needs a number for the top edge, and has {north}")));
        }
        let [north, row_height, col_width] =
            [north, cell_size.height(), cell_size.width()].map(|length| length / per_radian);
        let ground = Self { ellipsoid, projection, north, row_height, col_width };
        ground.check_rows(1).map(|()| ground)
    }

    /// What the raster lies on.
    pub fn ellipsoid(&self) -> Ellipsoid {
        self.ellipsoid
    }

    /// The geodesic in metres between two centres. It may leave the raster, across a pole or the
    /// 180th meridian. The way back is as long, to the last digit.
    ///
    /// On the Earth it is right to a relative 10⁻⁷, or to a few nanometres. It takes a few
    /// microseconds at most.
    pub fn distance(&self, from: Cell, to: Cell) -> f64 {
        self.geodesic(from.row as f64, to.row as f64, from.col.abs_diff(to.col))
    }

    fn geodesic(&self, from_row: f64, to_row: f64, cols: usize) -> f64 {
        let rows = [from_row.min(to_row), from_row.max(to_row)];
        self.ellipsoid.geodesic(rows.map(|row| self.radians(row)), cols as f64 * self.col_width)
    }

    fn ordinate(&self, row: f64) -> f64 {
        self.north - (row + 0.5) * self.row_height
    }

    /// The latitude of `row`. `libm` gives the same digits on every platform, as `std` does not.
    fn radians(&self, row: f64) -> f64 {
        let ordinate = self.ordinate(row);
        let Projection::Mercator { eccentricity } = self.projection else {
            return ordinate.clamp(-FRAC_PI_2, FRAC_PI_2);
        };
        // Each round multiplies the error by the squared eccentricity at most.
        let mut spherical = ordinate;
        for _ in 0..32 {
            let next = ordinate + eccentricity * libm::atanh(eccentricity * libm::tanh(spherical));
            if std::mem::replace(&mut spherical, next) == next {
                break;
            }
        }
        libm::atan(libm::sinh(spherical))
    }

    /// About the size of a cell of `row`, in metres.
    pub(crate) fn cell_size(&self, row: usize) -> Result<CellSize, Error> {
        let height = self.geodesic(row as f64 - 0.5, row as f64 + 0.5, 0).max(1e-9);
        CellSize::new((self.parallel(row as i64).radius * self.col_width).max(1e-9), height)
    }
}

/// For the kernels of the other `grid` crates. Not public API.
#[doc(hidden)]
impl Ground {
    /// The ground of the raster whose first cell is at `origin` of this one.
    pub fn moved(self, origin: crate::Position) -> Self {
        Self { north: self.north - origin.row as f64 * self.row_height, ..self }
    }

    /// Fails unless the centres of so many `rows` lie between the poles.
    pub fn check_rows(&self, rows: usize) -> Result<(), Error> {
        // A file's rounded coordinates may put a row that is on a pole just past it.
        let limit = FRAC_PI_2 + self.row_height / 100.0;
        let ends = [0, rows - 1].map(|row| (row, self.ordinate(row as f64)));
        match ends.into_iter().find(|(_, ordinate)| ordinate.abs() > limit) {
            Some((row, latitude)) if self.projection == Projection::Geographic => {
                let latitude = latitude.to_degrees() as f32;
                Err(refusal(format!("cannot place row {row}, whose latitude is {latitude}°")))
            }
            _ => Ok(()),
        }
    }

    /// The latitude of the centres of `row`, in degrees.
    pub fn latitude(&self, row: usize) -> f64 {
        self.radians(row as f64).to_degrees()
    }

    /// The parallel of `row`, which may lie beyond the raster.
    pub fn parallel(&self, row: i64) -> Parallel {
        self.ellipsoid.parallel(self.radians(row as f64))
    }

    /// The longitude from one column to the next, in radians.
    pub fn col_width(&self) -> f64 {
        self.col_width
    }
}

fn refusal(problem: String) -> Error {
    Error::bad_option("ground", problem)
}

#[cfg(test)]
mod tests {
    use geographiclib_rs::{Geodesic, InverseGeodesic};
    use proptest::prelude::*;

    use super::*;
    use crate::internal::testing::{Dice, config};
    use crate::{Shape, Terrain};

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_step_is_the_geodesic_either_way(seed: u64) {
            let mut dice = Dice(seed);
            let side = dice.pick(&[1e-5, 1e-3, 0.05, 0.1, 1.0, 30.0]);
            let latitude = 2.0 * side - 90.0 + dice.unit() * (180.0 - 4.0 * side);
            let cell_size = CellSize::new(3.0 * side, side).unwrap();
            let ground = Ground::degrees(Ellipsoid::WGS84, latitude + 2.5 * side, cell_size).unwrap();
            let [d_row, d_col] = [(); 2].map(|()| dice.below(5) as isize - 2);
            let (to, across) = (latitude - d_row as f64 * side, d_col as f64 * 3.0 * side);
            let expected: f64 = Geodesic::wgs84().inverse(latitude, 0.0, to, across);
            let ends = [Cell::new(2, 2), Cell::new((2 + d_row) as usize, (2 + d_col) as usize)];
            let found = ground.distance(ends[0], ends[1]);
            prop_assert!((found - expected).abs() <= 1e-7 * expected, "{found}, not {expected}");
            prop_assert_eq!(ground.distance(ends[1], ends[0]), found);
        }
    }

    #[test]
    fn mercator_rows_lie_at_their_latitudes() {
        // The northings of 60° N in EPSG:3395 and EPSG:3857.
        let own = Ground::mercator(Ellipsoid::WGS84, 8_362_698.549 + 0.5, CellSize::UNIT);
        let web = Ground::web_mercator(Ellipsoid::WGS84, 8_399_737.890 + 0.5, CellSize::UNIT);
        for ground in [own.unwrap(), web.unwrap()] {
            assert!((ground.latitude(0) - 60.0).abs() < 1e-8);
            assert!((ground.distance(Cell::new(0, 0), Cell::new(0, 1)) - 0.501_26).abs() < 1e-5);
        }
    }

    #[test]
    fn rows_may_lie_on_a_pole_but_not_past_it() {
        let ground = Ground::degrees(Ellipsoid::WGS84, 90.5, CellSize::UNIT).unwrap();
        let terrain = |rows| Terrain::open(Shape::new(rows, 3).unwrap()).with_ground(ground);
        assert_eq!(terrain(181).unwrap().ground(), Some(ground));
        assert_eq!(terrain(181).unwrap().with_cell_size(CellSize::UNIT).ground(), None);
        assert!(terrain(182).is_err());
        for north in [91.0, f64::NAN] {
            assert!(Ground::degrees(Ellipsoid::WGS84, north, CellSize::UNIT).is_err());
        }
    }
}
