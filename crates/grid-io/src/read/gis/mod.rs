//! What the readers of GIS rasters share.

pub(crate) mod gdal_metadata;
pub(crate) mod place;
pub(crate) mod sidecars;
