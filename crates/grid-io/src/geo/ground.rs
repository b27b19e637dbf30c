//! How a raster's coordinates relate to true lengths on the ground.

use grid_core::internal::{setting, squared_chord};
use grid_core::{Ground, message};

use super::affine::{Affine, Offset};
use super::degrees::in_space;
use super::georeference::Georeference;
use super::point::Point;
use crate::Error;
use crate::error::any_crs;
use crate::geo::crs::LonLat;
use crate::geo::crs::system::Axes;

impl Georeference {
    /// The raster's cells on the ellipsoid, for [`Terrain::with_ground`](crate::Terrain::with_ground).
    ///
    /// It is an error unless the raster is in degrees, or in a projection that can be converted.
    pub fn ground(&self) -> Result<Ground, Error> {
        let refusal =
            |need: &str| Error::invalid(message![setting("ground"), " needs a raster {need}"]);
        let crs = self.crs().ok_or_else(|| {
            refusal("that has a CRS")
                .with_mend(message!["leave it out, or for a GIS raster add ", any_crs()])
        })?;
        let projection = match crs.axes {
            Axes::Degrees => None,
            _ => Some(LonLat::on_own_datum(crs).ok_or_else(|| {
                refusal(&format!("whose CRS can be converted, and {crs} cannot"))
                    .with_mend("leave it out, or reproject the raster (gdalwarp -t_srs EPSG:4326)")
            })?),
        };
        let period = projection.as_ref().map_or(Some(360.0), LonLat::period);
        let (placement, Affine { col_step, row_step, .. }) =
            (self.placement.clone(), self.placement.transform);
        let lon_lat = move |row: f64, col: f64| {
            let point = placement.point(Offset::new(row + 0.5, col + 0.5));
            let Some(projection) = &projection else {
                // A file's rounded coordinates may put a row that is on a pole just past it.
                let limit = 90.0 + (row_step.y.abs() + col_step.y.abs()) / 100.0;
                return (point.y.abs() <= limit).then(|| [point.x, point.y.clamp(-90.0, 90.0)]);
            };
            projection.unproject(point).map(|Point { x, y }| [x, y])
        };
        let runs = |east: Point, north: Point| {
            east.y.abs() <= 1e-12 * east.x.abs() && north.x.abs() <= 1e-12 * north.y.abs()
        };
        let degrees = |period: f64, step: Point| 360.0 * (step.x / period).abs();
        Ok(match period {
            Some(period) if runs(col_step, row_step) => {
                let latitude = move |row| Some(lon_lat(row, 0.0)?[1]);
                Ground::cylindrical(crs.ellipsoid, degrees(period, col_step), latitude)?
            }
            Some(period) if runs(row_step, col_step) => {
                let latitude = move |col| Some(lon_lat(0.0, col)?[1]);
                Ground::cylindrical(crs.ellipsoid, degrees(period, row_step), latitude)?
                    .transposed()
            }
            _ => Ground::projected(crs.ellipsoid, lon_lat),
        })
    }

    /// The most by which a length on the map differs from the same on the ground, as a share of the
    /// latter, at a lattice of points. It is infinite if only some of them are on the Earth, and `None`
    /// unless the map is in a projection that can be converted.
    pub(crate) fn distortion(&self) -> Option<f64> {
        /// Short enough for the scale not to change, and long enough to drown rounding.
        const METRES: f64 = 100.0;
        const STEPS: usize = 4;
        let crs = self.crs()?;
        let Axes::Lengths { metres: unit } = crs.axes else { return None };
        let conversion = LonLat::on_own_datum(crs)?;
        let error = |at: Point| {
            let point = |east: f64, north: f64| {
                let moved = Point::new(at.x + east * METRES / unit, at.y + north * METRES / unit);
                Some(in_space(crs.ellipsoid, conversion.unproject(moved)?))
            };
            let [own, east, north] = [point(0.0, 0.0)?, point(1.0, 0.0)?, point(0.0, 1.0)?];
            // The axes of Tissot's ellipse, from the sides of a triangle.
            let [across, up, slant] = [(own, east), (own, north), (east, north)]
                .map(|(from, to)| squared_chord(from, to) / (METRES * METRES));
            let spread = ((across - up).powi(2) + (across + up - slant).powi(2)).sqrt();
            let axes =
                [spread, -spread].map(|spread| ((across + up + spread) / 2.0).max(0.0).sqrt());
            Some(axes.into_iter().map(|axis| (axis.recip() - 1.0).abs()).fold(0.0, f64::max))
        };
        let along = |count: usize| {
            (0..=STEPS).map(move |step| 0.5 + (count - 1) as f64 * step as f64 / STEPS as f64)
        };
        let lattice = along(self.shape().rows())
            .flat_map(|row| along(self.shape().cols()).map(move |col| Offset::new(row, col)));
        let errors = Vec::from_iter(lattice.map(|offset| error(self.placement.point(offset))));
        let worst = errors.iter().flatten().copied().reduce(f64::max)?;
        Some(if errors.contains(&None) { f64::INFINITY } else { worst })
    }
}
