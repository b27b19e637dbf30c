//! Files to terrain, and results to files.
//!
//! A [`Reader`] decodes a file of any [`Format`] into a [`Layer`], and layers make a [`Map`]: a
//! terrain with its coordinates, unit and defaults. For one file, such as a robot's
//! `map.yaml`, [`Map::open`] does both.

mod error;
mod geo;
mod map;
mod read;

pub use error::{Cause, Error, Place, Warning};
pub use geo::{Crs, Extent, Georeference, Misalignment, Point, Unit};
pub use map::{CostTable, Map, MapBuilder, Obstacles, Purpose, ValueList};
pub use read::{Format, Layer, Reader, Unknown};
