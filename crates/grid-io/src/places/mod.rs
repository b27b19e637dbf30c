//! Places and queries: the cells at which routes start and end.

mod collector;
mod coordinates;
pub(crate) mod id;
mod points;
pub(crate) mod queries;
pub(crate) mod set;
mod sources;
