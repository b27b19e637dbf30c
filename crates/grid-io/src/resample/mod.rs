//! Lays a raster on the cells of another grid.

mod area;
mod bilinear;
pub(crate) mod marks;
pub(crate) mod numbers;
pub(crate) mod tile;
pub(crate) mod warp;
