//! How a raster's coordinates relate to true lengths on the ground.

use grid_core::internal::setting;
use grid_core::{CellSize, Ground, message};

use super::affine::Affine;
use super::degrees;
use super::georeference::Georeference;
use super::point::Point;
use crate::Error;
use crate::error::any_crs;
use crate::geo::crs::LonLat;
use crate::geo::crs::system::Axes;

impl Georeference {
    /// The raster's rows on the ellipsoid, for [`Terrain::with_ground`](crate::Terrain::with_ground).
    ///
    /// It is an error unless the raster is in degrees or in a Mercator projection, and not rotated.
    pub fn ground(&self) -> Result<Ground, Error> {
        let refusal =
            |need: &str| Error::invalid(message![setting("ground"), " needs a raster {need}"]);
        let crs = self.crs().ok_or_else(|| {
            refusal("that has a CRS")
                .with_mend(message!["leave it out, or for a GIS raster add ", any_crs()])
        })?;
        let mercator = crs.mercator();
        if mercator.is_none() && crs.axes != Axes::Degrees {
            return Err(refusal(&format!("in degrees or in a Mercator projection, not in {crs}"))
                .with_mend("leave it out, or reproject the raster (gdalwarp -t_srs EPSG:4326)"));
        }
        let Affine { origin, col_step, row_step } = self.placement.transform;
        if col_step.y != 0.0 || row_step.x != 0.0 {
            return Err(refusal("whose rows run east and west").with_mend("warp it with gdalwarp"));
        }
        // The two hemispheres are alike, so a raster with south at the top is measured as its mirror.
        let up = -row_step.y.signum();
        let size = |scale: f64| CellSize::new(col_step.x.abs() * scale, row_step.y.abs() * scale);
        let Some(mercator) = mercator else {
            return Ok(Ground::degrees(crs.ellipsoid, up * origin.y, size(1.0)?)?);
        };
        let scale = crs.ellipsoid.semi_major_axis() / mercator.per_radian;
        let ground = if mercator.is_spherical { Ground::web_mercator } else { Ground::mercator };
        Ok(ground(crs.ellipsoid, up * (origin.y - mercator.origin.y) * scale, size(scale)?)?)
    }

    /// The most by which a length on the map differs from the same on the ground, as a share of the
    /// latter, at the centre and the corners. `None` unless the map's projection can be converted.
    pub(crate) fn distortion(&self) -> Option<f64> {
        /// Short enough for the scale not to change, and long enough to drown rounding.
        const METRES: f64 = 100.0;
        let crs = self.crs()?;
        let Axes::Lengths { metres: unit } = crs.axes else { return None };
        let conversion = LonLat::on_own_datum(crs)?;
        let error = |from: Point, bearing: f64| {
            let (sin, cos) = libm::sincos(bearing.to_radians());
            let to = Point::new(from.x + sin * METRES / unit, from.y + cos * METRES / unit);
            let ends = [conversion.unproject(from)?, conversion.unproject(to)?];
            Some((METRES / degrees::chord(crs.ellipsoid, ends) - 1.0).abs())
        };
        let centre = self.extent().min.toward(self.extent().max, 0.5);
        // An equal-area projection stretches one way and squeezes another.
        let bearings = (0..12).map(|step| 15.0 * f64::from(step));
        let points = self.placement.corners().into_iter().chain([centre]);
        let errors = points.flat_map(|at| bearings.clone().filter_map(move |way| error(at, way)));
        errors.filter(|error| error.is_finite()).reduce(f64::max)
    }
}
