//! Coordinate reference systems (CRS).
//!
//! A file declares one by an EPSG code, a `.prj` file or a GeoTIFF's keys. Each of those is put
//! into well-known text (WKT), from which alone coordinates are converted.
//!
//! The `proj-wkt` crate would do that part, but has no sinusoidal, Mollweide or cylindrical
//! equal-area projection, and those are what global rasters come in.

#[cfg(feature = "gis")]
mod arcinfo;
#[cfg(feature = "gis")]
mod datums;
#[cfg(feature = "gis")]
mod epsg;
#[cfg(feature = "gis")]
pub(crate) mod geokeys;
#[cfg(feature = "gis")]
mod geotiff;
#[cfg(feature = "gis")]
mod lon_lat;
#[cfg(feature = "gis")]
mod parse;
#[cfg(feature = "gis")]
mod projections;
pub(crate) mod system;
#[cfg(feature = "gis")]
mod user_defined;
#[cfg(not(feature = "gis"))]
mod without_gis;
#[cfg(feature = "gis")]
mod wkt;

#[cfg(feature = "gis")]
pub(crate) use self::lon_lat::LonLat;
#[cfg(not(feature = "gis"))]
pub(crate) use self::without_gis::LonLat;
