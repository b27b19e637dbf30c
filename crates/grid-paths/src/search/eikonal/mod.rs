//! Costs in any direction: a semi-Lagrangian solution of the eikonal equation on eight triangles (Tsitsiklis,
//! 1995), as a stencil of the [tile search](super::tiles). It is the one engine that is approximate.
//!
//! The centres of four neighbouring cells are the corners of a *square*, and two are the ends of an *edge*. A
//! route may cross a square whose cells are open and that has no crack. Along an edge, costs and rates vary
//! linearly. A cell takes the least over its eight steps, and over the lines to it from the far edges of its
//! four squares. So no cost is above that of eight moves, and the same cells are reached.
//!
//! What is ours: the front is taken as curved, which makes the error some twenty times as small. The last
//! digits then depend on the order of the work, which depends on the input alone.
//!
//! Each reached cell is a source, or has a cheaper neighbour, or has a free step to one that is as cheap and
//! was reached before it. That is what lets a line be traced from costs alone.
//!
//! | Module | Job |
//! |---|---|
//! | [`stencil`], [`triangles`] | The search |
//! | [`descent`] | The way down through its costs, from any point of an edge |
//! | [`trace`], [`straighten`] | A route's line, and then as few of its points as serve |
//! | [`allocation`](mod@allocation) | The source that each cell's line begins at |

mod allocation;
mod descent;
mod stencil;
mod straighten;
mod trace;
mod triangles;

pub(crate) use self::allocation::allocation;
pub(crate) use self::stencil::{partial_costs, surface};
pub(crate) use self::trace::path_to;
