//! The stencil with which [Δ-stepping](super::delta_stepping) relaxes the steps of a flat map: any moves,
//! rates, slopes and cracks. Its costs are Dijkstra's to the last bit.
//!
//! A tile has 128×128 cells, and takes 18 bytes for each. Within it the unit of work is a *block* of 8×8,
//! as in the heap-cell method (Chacon and Vladimirsky, 2012): the blocks with the least keys are swept,
//! four at once, until none of their costs falls.
//!
//! No parents are stored, and a route is [traced back](super::backtrace) through the costs.
//!
//! | Module | Job |
//! |---|---|
//! | [`routes`] | Routes and surfaces |
//! | [`stencil`], [`potential`] | What the scheduler asks for, and which way a search leans |
//! | [`layout`], [`tile`], [`tile_costs`] | A tile, and the cost model as it reads that |
//! | [`geodesic_planes`], [`seam`] | The lengths of steps in a projection, and the steps round the Earth |
//! | [`relax_tile`], [`open_list`] | The search within a tile, and its waiting cells |
//! | [`block`], [`batch`], [`step_costs`] | Four blocks side by side, and the costs of their steps |
//! | [`sweeps`], [`ring`] | The relaxation of those steps, within the blocks and around them |
//! | [`predecessors`] | Every cell's parent, from costs alone |

mod batch;
mod block;
mod geodesic_planes;
mod layout;
mod open_list;
mod potential;
mod predecessors;
mod relax_tile;
mod ring;
mod routes;
mod seam;
mod stencil;
mod step_costs;
mod sweeps;
#[cfg(test)]
mod tests;
mod tile;
mod tile_costs;

pub(crate) use self::predecessors::parents;
pub(crate) use self::routes::{DeltaStepping, TiledCosts, surface};
