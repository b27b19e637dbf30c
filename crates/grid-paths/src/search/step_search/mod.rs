//! The [tile search](super::tiles) over the steps between neighbouring cells: those of a [flat
//! map](super::step_stencil), or of a [volume](super::brick_stencil). Its costs are Dijkstra's to the last bit.
//!
//! No parents are stored. [`routes`] are [traced back](super::backtrace) through the costs, and [`predecessors`] finds
//! every cell's parent from them.

mod predecessors;
mod routes;
#[cfg(test)]
mod tests;

pub(crate) use self::predecessors::parents;
pub(crate) use self::routes::{partial_costs, route, surface};
