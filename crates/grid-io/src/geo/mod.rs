//! Where a grid lies: coordinates, units and coordinate reference systems.

pub(crate) mod affine;
pub(crate) mod conversion;
pub(crate) mod crs;
pub(crate) mod degrees;
pub(crate) mod georeference;
mod ground;
pub(crate) mod locator;
pub(crate) mod placement;
pub(crate) mod point;
pub(crate) mod region;
#[cfg(any(feature = "gis", feature = "picture"))]
pub(crate) mod seam;
pub(crate) mod unit;
