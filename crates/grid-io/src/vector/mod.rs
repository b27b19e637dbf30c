//! Points, lines and polygons, and the cells that they cover.

pub(crate) mod clip;
pub(crate) mod features;
pub(crate) mod fields;
pub(crate) mod rasterize;
pub(crate) mod reproject;
pub(crate) mod scan;
pub(crate) mod shapes;
pub(crate) mod wkb;
