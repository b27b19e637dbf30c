//! Runs the engine that [`select`](crate::search::select) chooses, with the indexes and the buffers
//! that it needs.

pub(crate) mod least_cost;
pub(crate) mod least_total;
pub(crate) mod path_tree;
pub(crate) mod scratch;
pub(crate) mod widest;
pub(crate) mod zones;
