//! From rasters and routes to files, each written whole or not at all.

#[cfg(feature = "gis")]
mod ascii_grid;
mod atomic_file;
pub(crate) mod destination;
pub(crate) mod format;
#[cfg(feature = "gis")]
mod geojson;
#[cfg(feature = "gis")]
mod geotiff;
pub(crate) mod line;
mod npy;
pub(crate) mod outputs;
pub(crate) mod raster;
pub(crate) mod route;
mod route_csv;
mod samples;
mod sidecars;
mod target;
mod text;
mod write_behind;
