//! Rasters in memory, and what their values mean.

pub(crate) mod cost_table;
mod crop;
pub(crate) mod declared;
pub(crate) mod format;
mod in_memory;
pub(crate) mod layer;
pub(crate) mod runs;
pub(crate) mod value_list;
pub(crate) mod window;
