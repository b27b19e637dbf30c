//! What the readers of GIS rasters share.

mod gdal_metadata;
mod sidecars;
mod values;

pub(super) use self::gdal_metadata::Metadata;
pub(super) use self::sidecars::Sidecars;
pub(super) use self::values::{declare_nodata, parse_nodata, unscale};
use grid_core::message;

use crate::error::any_crs;
use crate::{Crs, Error, Georeference, Layer, Warning};

/// Gives `layer` its georeference, from a transform in GDAL's order.
pub(super) fn georeference(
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
    let [_, x_per_col, x_per_row, _, y_per_col, y_per_row] = transform;
    let size = bare.cell_size();
    let skew = (x_per_col * x_per_row + y_per_col * y_per_row) / (size.width() * size.height());
    if skew.abs() > 1e-4 {
        let message = "its rows and columns are not at right angles, so diagonal lengths are wrong; warp it in a GIS first";
        layer.warnings.push(Warning::new(message));
    }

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
