//! What a GeoTIFF's tags say beside the layout: its place, CRS, no-data, scale and alpha band.

use super::directory::Directory;
use super::layout::band_count;
use crate::Error;
use crate::geo::crs::geokeys::GeoKeys;
use crate::read::gis::gdal_metadata::{Metadata, parse_nodata};
use crate::tiff::tag;

/// `band` counts from 0.
pub(super) fn metadata(directory: &Directory<'_>, band: usize) -> Result<Metadata, Error> {
    let keys = GeoKeys {
        directory: directory.shorts(GeoKeys::DIRECTORY_TAG)?,
        doubles: directory.doubles(GeoKeys::DOUBLES_TAG)?,
        ascii: directory.bytes(GeoKeys::ASCII_TAG)?,
    };
    // The extra samples are the last bands. 1 and 2 are the two kinds of alpha.
    let has_alpha = matches!(directory.shorts(tag::EXTRA_SAMPLES)?[..], [.., 1 | 2]);
    let tagged = Metadata {
        nodata: parse_nodata(&directory.text(tag::GDAL_NODATA)?)?,
        alpha_band: band_count(directory)?.checked_sub(1).filter(|_| has_alpha),
        transform: transform(directory)?
            .map(|given| if keys.pixel_is_point() { to_corners(given) } else { given }),
        crs: keys.into_crs(),
        ..Metadata::default()
    };
    // Other programs put any text in this tag, so it is parsed only if it has something to give.
    let xml = directory.text(tag::GDAL_METADATA)?;
    let lower = xml.to_ascii_lowercase();
    if !["role=", "nodata_values"].iter().any(|word| lower.contains(word)) {
        return Ok(tagged);
    }
    Ok(tagged.or(Metadata::parse(&xml, band)?))
}

/// In GDAL's order.
fn transform(directory: &Directory<'_>) -> Result<Option<[f64; 6]>, Error> {
    let tiepoints = directory.doubles(tag::TIEPOINTS)?;
    let (scale, matrix) =
        (directory.doubles(tag::PIXEL_SCALE)?, directory.doubles(tag::TRANSFORMATION)?);
    Ok(match (&scale[..], &tiepoints[..], &matrix[..]) {
        (&[width, height, ..], &[col, row, _, x, y, ..], _) if width != 0.0 && height != 0.0 => {
            // As in GDAL, north is up even where a writer has given the height a sign.
            let down = -height.abs();
            Some([x - col * width, width, 0.0, y - row * down, 0.0, down])
        }
        (.., &[x_per_col, x_per_row, _, x, y_per_col, y_per_row, _, y, ..]) => {
            Some([x, x_per_col, x_per_row, y, y_per_col, y_per_row])
        }
        _ => None,
    })
}

/// Moves a transform's origin from the first cell's centre to its corner.
pub(super) fn to_corners(mut transform: [f64; 6]) -> [f64; 6] {
    for [origin, per_col, per_row] in transform.as_chunks_mut().0 {
        *origin -= (*per_col + *per_row) / 2.0;
    }
    transform
}
