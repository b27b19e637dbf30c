//! Files that people give as a map, and that are not read as one.

use grid_core::internal::setting;
use grid_core::{Message, message};

use super::input::Input;
use super::vector_format::VectorFormat;
use crate::Error;
use crate::read::lex::{Text, is_blank, lines, parse_value};

const TRANSLATE: &str = "convert it with gdal_translate FILE map.tif";
const TO_GEOJSON: &str = "convert it with ogr2ogr shapes.geojson FILE for a layer of walls or \
                          hazards, or make it a raster with gdal_rasterize";
const UNPACK: &str = "unpack it first";

/// How a file starts, what it is, and what to do.
const BY_MAGIC: &[(&[u8], &str, &str)] = &[
    (b"PK\x03\x04", "a zip archive, a workbook or an NPZ", "unpack it, or save it as CSV or NPY"),
    (b"\xD0\xCF\x11\xE0", "an old Office document", "save the sheet as CSV"),
    (b"\x1F\x8B", "compressed with gzip", "unpack it, or pipe it through gunzip"),
    (b"\xFD7zXZ\0", "compressed with xz", UNPACK),
    (b"\x28\xB5\x2F\xFD", "compressed with Zstandard", UNPACK),
    (b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (b"GIF8", "a GIF image", "convert it to PNG"),
    (b"%PDF", "a PDF document", "export the map as PNG"),
    (b"\x89HDF", "an HDF5 or NetCDF file", TRANSLATE),
    (b"CDF\x01", "a NetCDF file", TRANSLATE),
    (b"CDF\x02", "a NetCDF file", TRANSLATE),
    (b"CDF\x05", "a NetCDF file", TRANSLATE),
    (b"EHFA_HEADER_TAG", "an ERDAS Imagine raster", TRANSLATE),
    (b"\0\0\0\x0CjP  ", "a JPEG 2000 image", TRANSLATE),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"),
];

/// An element of an XML file, what the file is, and what to do.
const BY_ELEMENT: &[(&str, &str, &str)] = &[
    ("<VRTDataset", "a GDAL VRT", TRANSLATE),
    ("<PAMDataset", "GDAL's notes on a raster", "name the raster itself, without .aux.xml"),
    ("<kml", "KML, which holds shapes and no grid", TO_GEOJSON),
    ("<gpx", "GPX, which holds tracks and no grid", TO_GEOJSON),
    ("<svg", "an SVG drawing", "export it as PNG"),
];

/// Fails if `input` is of a known kind that holds no grid, or none that can be read.
pub(super) fn refuse(input: &Input) -> Result<(), Error> {
    match VectorFormat::of(input) {
        Some(VectorFormat::GeoJson) => return Err(holds_shapes("GeoJSON")),
        Some(VectorFormat::Shapefile) => return Err(holds_shapes("a Shapefile")),
        Some(VectorFormat::GeoPackage) => {
            let mend = message![
                "give its shapes as ",
                setting("hazards"),
                " or ",
                setting("walls"),
                ", or convert its raster with gdal_translate FILE map.tif"
            ];
            return Err(
                Error::invalid("this is a GeoPackage or another SQLite database").with_mend(mend)
            );
        }
        Some(VectorFormat::Zip) | None => {}
    }
    match identify(input) {
        Some((kind, mend)) => Err(Error::invalid(format!("this is {kind}")).with_mend(mend)),
        None => Ok(()),
    }
}

/// The error for a `kind` of vector layer that is given as a map.
pub(super) fn holds_shapes(kind: &str) -> Error {
    Error::invalid(format!("this is {kind}, which holds shapes and no grid")).with_mend(message![
        "give it as ",
        setting("hazards"),
        " or ",
        setting("walls"),
        " on a raster, or make it one with gdal_rasterize"
    ])
}

fn identify(input: &Input) -> Option<(&'static str, Message)> {
    let head = input.head();
    if let Some(&(_, kind, mend)) = BY_MAGIC.iter().find(|(magic, ..)| head.starts_with(magic)) {
        return Some((kind, mend.into()));
    }
    if head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WEBP") {
        return Some(("a WebP image", "convert it to PNG".into()));
    }

    let text = Text::of_head(head);
    if is_scenario(&text) || input.has_extension(&["3dscen"]) {
        let mend = message![
            "name its .map or .3dmap file as the map, and give this one as ",
            setting("queries")
        ];
        return Some(("a Moving AI scenario (.scen)", mend));
    }
    let is_xml = text.trim_start().starts_with('<');
    let found = BY_ELEMENT.iter().find(|(element, ..)| is_xml && text.contains(element));
    found.map(|&(_, kind, mend)| (kind, mend.into()))
}

/// A line `version 1`, then one of a bucket, a map's name and seven numbers.
fn is_scenario(text: &str) -> bool {
    let mut filled = lines(text).filter(|line| !is_blank(line));
    let has_version = filled.next().is_some_and(|line| line.trim_start().starts_with("version"));
    let fields = Vec::from_iter(filled.next().unwrap_or_default().split_whitespace());
    let is_number = |field: &&str| parse_value(field).is_some();
    has_version
        && fields.len() >= 9
        && is_number(&fields[0])
        && !is_number(&fields[1])
        && fields[1].len() > 1
        && fields.iter().rev().take(7).all(is_number)
}
