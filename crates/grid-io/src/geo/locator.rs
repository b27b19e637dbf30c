//! From longitude and latitude on WGS 84 to a map's cells.

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Position, message};

use super::georeference::Georeference;
use super::point::{Extent, Point, nearest};
use crate::Error;
use crate::error::any_crs;
use crate::geo::crs::LonLat;

/// Finds many points on one map, and prepares the conversion once.
pub(crate) struct Locator<'a> {
    map: &'a Georeference,
    conversion: LonLat,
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
        Ok(Self { map, conversion })
    }

    /// The cell that holds `lon_lat`, on the map's cells continued.
    pub(crate) fn position_at(&self, lon_lat: Point) -> Option<Position> {
        let (mut point, Extent { min, max }) =
            (self.conversion.project(lon_lat)?, self.map.extent());
        if let Some(period) = self.conversion.period().filter(|_| self.map.cell_at(point).is_none())
        {
            // The western edge belongs to the map, and the eastern does not.
            point.x = nearest(point.x, f64::midpoint(min.x, max.x) - TOLERANCE * period, period);
        }
        self.map.position_at(point)
    }

    /// The cell that holds `lon_lat`, or `None` outside the map.
    pub(crate) fn find(&self, lon_lat: Point) -> Option<Cell> {
        self.map.placement.cell(self.position_at(lon_lat)?)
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
        self.conversion.unproject(middle).map_or(String::new(), |Point { x, y }| {
            format!(", whose middle is at longitude {x:.3}, latitude {y:.3}")
        })
    }
}

/// Longitudes may run from 0 to 360, too.
pub(crate) fn is_lon_lat(point: Point) -> bool {
    point.x.abs() <= 360.0 && point.y.abs() <= 90.0 + 1e-6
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

    /// As [`cell_at_lonlat`](Self::cell_at_lonlat), on the map's cells continued past its edges.
    pub fn position_at_lonlat(&self, lon_lat: Point) -> Result<Position, Error> {
        let locator = Locator::new(self)?;
        let position = locator.position_at(lon_lat).filter(|_| is_lon_lat(lon_lat));
        position.ok_or_else(|| locator.outside(lon_lat))
    }
}
