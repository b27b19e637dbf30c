//! From longitude and latitude on WGS 84 to a map's cells.

use std::f64::consts::TAU;

use grid_core::{Cell, message};

use super::crs::{Axes, LonLat};
use super::{Georeference, Point};
use crate::Error;
use crate::error::any_crs;

/// Finds many points on one map, and prepares the conversion once.
pub(crate) struct Locator<'a> {
    map: &'a Georeference,
    conversion: LonLat,
    wrap: Option<Wrap>,
}

/// In degrees and in a Mercator, x repeats round the world, and a raster may cross any meridian.
#[derive(Clone, Copy)]
struct Wrap {
    x_of_greenwich: f64,
    period: f64,
}

impl<'a> Locator<'a> {
    /// Fails if the map's CRS cannot be converted.
    pub(crate) fn new(map: &'a Georeference) -> Result<Self, Error> {
        let crs = map.crs().ok_or_else(|| {
            Error::invalid("the map has no CRS, so it has no longitude and latitude")
                .with_mend(message!["give its own x and y, or for a GIS raster add ", any_crs()])
        })?;
        let conversion = LonLat::new(crs).ok_or_else(|| {
            Error::invalid(format!(
                "longitude and latitude cannot be converted to within 2 m in the map's CRS, {crs}"
            ))
            .with_mend("give the map's own x and y")
        })?;
        let wrap = match crs.axes {
            Axes::Degrees => Some(Wrap { x_of_greenwich: 0.0, period: 360.0 }),
            _ => crs.mercator().map(|mercator| Wrap {
                x_of_greenwich: mercator.origin.x,
                period: TAU * mercator.per_radian,
            }),
        };
        Ok(Self { map, conversion, wrap })
    }

    /// The map's coordinates of `lon_lat`. Where x repeats round the world, it keeps rising with
    /// the longitude, so that no line breaks at the projection's edge. The point may then need one
    /// of the [`shifts`](Self::shifts).
    pub(crate) fn project(&self, lon_lat: Point) -> Option<Point> {
        let mut point = self.conversion.project(lon_lat)?;
        if let Some(Wrap { x_of_greenwich, period }) = self.wrap {
            let unwrapped = x_of_greenwich + lon_lat.x / 360.0 * period;
            point.x += period * ((unwrapped - point.x) / period).round();
        }
        Some(point)
    }

    /// What can be added to x without moving a point on the ground, starting with 0.
    pub(crate) fn shifts(&self) -> impl Iterator<Item = f64> + use<> {
        [0.0].into_iter().chain(self.wrap.into_iter().flat_map(|wrap| [wrap.period, -wrap.period]))
    }

    /// The cell that holds `lon_lat`, or `None` outside the map.
    pub(crate) fn find(&self, lon_lat: Point) -> Option<Cell> {
        let Point { x, y } = self.project(lon_lat)?;
        self.shifts().find_map(|shift| self.map.cell_at(Point::new(x + shift, y)))
    }

    /// As [`find`](Self::find), with an error that says where the map is.
    pub(crate) fn cell_at(&self, lon_lat: Point) -> Result<Cell, Error> {
        self.find(lon_lat).filter(|_| is_lon_lat(lon_lat)).ok_or_else(|| self.outside(lon_lat))
    }

    /// The error for a point that is not on the map.
    pub(crate) fn outside(&self, lon_lat @ Point { x, y }: Point) -> Error {
        let error = Error::invalid(match is_lon_lat(lon_lat) {
            true => format!("longitude {x}, latitude {y} is outside the map{}", self.whereabouts()),
            false => format!("{lon_lat} is not a longitude and a latitude"),
        });
        error.with_mend(if self.find(Point::new(y, x)).is_some() {
            "longitude and latitude are swapped, so put the longitude first"
        } else if self.map.cell_at(lon_lat).is_some() {
            "these are the map's own coordinates, so give them as x and y"
        } else {
            "check the point and the map's CRS"
        })
    }

    /// A clause that says where the map lies, by which a user can see that its CRS is wrong.
    pub(crate) fn whereabouts(&self) -> String {
        let shape = self.map.shape();
        let middle = self.map.centre(Cell::new(shape.rows() / 2, shape.cols() / 2));
        self.conversion.convert(middle).map_or(String::new(), |Point { x, y }| {
            format!(", whose middle is at longitude {x:.3}, latitude {y:.3}")
        })
    }
}

/// Longitudes may run from 0 to 360, too.
pub(crate) fn is_lon_lat(point: Point) -> bool {
    point.x.abs() <= 360.0 && point.y.abs() <= 90.0
}

impl Georeference {
    /// The cell that holds a point on WGS 84, whose x is its longitude and y its latitude.
    ///
    /// It is an error if the point is outside the map, or the map's CRS cannot be converted.
    ///
    /// ```
    /// # #[cfg(feature = "gis")] {
    /// use grid_io::{Cell, Crs, Georeference, Point, Shape};
    ///
    /// let transform = [499_955.0, 30.0, 0.0, 45.0, 0.0, -30.0];
    /// let utm = Georeference::gis(Shape::new(3, 3)?, transform, Crs::from_epsg(32633))?;
    /// assert_eq!(utm.cell_at_lonlat(Point::new(15.0, 0.0))?, Cell::new(1, 1));
    /// # }
    /// # Ok::<(), grid_io::Error>(())
    /// ```
    pub fn cell_at_lonlat(&self, lon_lat: Point) -> Result<Cell, Error> {
        Locator::new(self)?.cell_at(lon_lat)
    }
}
