//! Files in and out, through the public API.
#![cfg(all(
    feature = "geopackage",
    feature = "movingai",
    feature = "npy",
    feature = "ros",
    feature = "text"
))]
#![allow(clippy::unwrap_used, reason = "in a test, a panic is a failure")]

mod any_format;
mod ascii_grid;
mod bounds;
mod crs;
mod destinations;
mod encodings;
mod geojson;
mod geokeys;
mod georeference;
mod geotiff;
mod ground;
mod images;
mod layers;
mod map;
mod movingai;
mod npy;
mod outside;
mod places;
mod rasters;
mod ros;
mod routes;
mod sidecars;
mod stored;
mod support;
mod tables;
mod text;
mod tiff_builder;
mod vector_files;
mod vectors;
mod volumes;
