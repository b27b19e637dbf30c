//! Tells a vector file.

use super::input::Input;
use crate::read::lex::Text;

/// A kind of file that holds features.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VectorFormat {
    GeoJson,
    Shapefile,
    /// An archive, which may hold Shapefiles.
    Zip,
    GeoPackage,
}

impl VectorFormat {
    /// Goes by the content, then by the extension.
    pub(crate) fn of(input: &Input) -> Option<Self> {
        let head = input.head();
        Some(match head {
            [0, 0, 0x27, 0x0A, ..] => Self::Shapefile,
            _ if head.starts_with(b"PK\x03\x04")
                && !input.has_extension(&["npz", "xlsx", "ods"]) =>
            {
                Self::Zip
            }
            _ if head.starts_with(b"SQLite format 3\0") => Self::GeoPackage,
            _ if is_geojson(head) || input.has_extension(&["geojson", "geojsons", "geojsonl"]) => {
                Self::GeoJson
            }
            _ if input.has_extension(&["shp"]) => Self::Shapefile,
            _ if input.has_extension(&["gpkg"]) => Self::GeoPackage,
            _ => return None,
        })
    }
}

/// Whether a file that starts with `head` is a GeoJSON object.
fn is_geojson(head: &[u8]) -> bool {
    const TYPES: [&str; 9] = [
        "FeatureCollection",
        "Feature",
        "GeometryCollection",
        "Point",
        "MultiPoint",
        "LineString",
        "MultiLineString",
        "Polygon",
        "MultiPolygon",
    ];
    let dense = Text::of_head(head).replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let has_type = TYPES.iter().any(|name| dense.contains(&format!(r#""type":"{name}""#)));
    // With sorted keys, a long list of shapes comes before any type.
    let has_shapes = dense.contains(r#""geometry":{"coordinates":["#);
    let has_grid = dense.to_lowercase().contains(r#""grid":["#);
    dense.starts_with('{') && (has_type || has_shapes) && !has_grid
}
