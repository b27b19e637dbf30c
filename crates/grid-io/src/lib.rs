//! Files to terrain, and results to files.

mod geo;

pub use geo::{Crs, Extent, Georeference, Misalignment, Point, Unit};
