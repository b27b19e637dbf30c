//! The stencil with which the [tile search](super::tiles) relaxes the steps of a flat map: any moves, rates, slopes
//! and cracks. Its costs are Dijkstra's to the last bit.
//!
//! A window is [swept](super::sweeps) a line at a time. The costs of a line's steps are worked out when a sweep
//! first needs them, and kept for the rest of the visit.
//!
//! No parents are stored, and a route is [traced back](super::backtrace) through the costs.
//!
//! | Module | Job |
//! |---|---|
//! | [`routes`] | Routes and surfaces |
//! | [`stencil`], [`potential`] | What the scheduler asks for, and which way a search leans |
//! | [`step_costs`] | The cost model, for a line of steps |
//! | [`predecessors`] | Every cell's parent, from costs alone |

mod potential;
mod predecessors;
mod routes;
mod stencil;
mod step_costs;
#[cfg(test)]
mod tests;

pub(crate) use self::predecessors::parents;
pub(crate) use self::routes::{DeltaStepping, surface};
