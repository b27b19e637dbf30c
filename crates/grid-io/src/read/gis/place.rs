//! Places a raster that was read.

use grid_core::message;

use crate::error::any_crs;
use crate::{Crs, Error, Georeference, Layer, Warning};

/// Gives `layer` its georeference, from a transform in GDAL's order.
pub(in crate::read) fn set_georeference(
    layer: &mut Layer,
    transform: [f64; 6],
    crs: Option<Crs>,
) -> Result<(), Error> {
    let bare = Georeference::gis(layer.shape(), transform, None).map_err(|_| {
        Error::invalid(format!(
            "its georeferencing, {transform:?}, gives its cells no usable size or place"
        ))
        .with_mend("set it again in a GIS")
    })?;

    let placed = match crs.map(|crs| (bare.with_crs(crs.clone()), crs)) {
        Some((Ok(placed), _)) => placed,
        Some((Err(_), crs)) => {
            let message = format!(
                "its CRS, {crs}, is in degrees and its coordinates are not, so the CRS is ignored"
            );
            layer.warnings.push(Warning::new(message));
            bare
        }
        None => {
            layer.guesses.push(message![
                "it names no CRS, so lengths are in map units; ",
                any_crs(),
                " gives it one"
            ]);
            bare
        }
    };
    layer.georeference = Some(placed);
    Ok(())
}
