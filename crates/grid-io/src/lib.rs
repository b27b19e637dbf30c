//! Files to terrain, and results to files.
//!
//! A [`Reader`] decodes a file of any [`Format`] into a [`Layer`], and layers make a [`Map`]: a
//! terrain with its coordinates, unit and defaults. For one file, such as a robot's
//! `map.yaml`, [`Map::open`] does both.

mod error;
mod geo;
mod map;
#[cfg(feature = "picture")]
mod picture;
mod read;
mod sample;
#[cfg(feature = "gis")]
mod tiff;
#[cfg_attr(not(feature = "gis"), expect(dead_code, reason = "some options serve only GIS formats"))]
mod write;

pub use error::{Cause, Error, Place, Warning};
pub use geo::{Crs, Extent, Georeference, Misalignment, Point, Unit};
pub use map::{CostTable, Map, MapBuilder, Obstacles, Purpose, ValueList};
#[cfg(feature = "picture")]
pub use picture::{Picture, Plot};
pub use read::{Format, Layer, Queries, Query, Reader, Unknown};
pub use write::{
    Compression, Destination, Figure, OutputFormat, Outputs, RasterWriter, RouteWriter,
};
