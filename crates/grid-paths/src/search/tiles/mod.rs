//! A parallel, label-correcting search for least costs, after Δ-stepping (Meyer and Sanders, 2003) and the
//! heap-cell method (Chacon and Vladimirsky, 2012). This is its scheduler, which knows nothing of steps.
//!
//! The map is cut into *tiles*. To *visit* one is to copy its *window*, which is the tile and a rim around
//! it, have a [`Stencil`] lower the costs there until none falls, and copy them back. A tile *waits* for a
//! visit once another has lowered one of its cells, and its *key* is the least of theirs. So every order of
//! visits ends at the least costs, and a cell whose true key is below every waiting key has its own.
//!
//! What is ours: up to a horizon, a waiting tile is *ready* if it comes before those that share a side with it. So a
//! tile is seldom visited too early. A round visits the ready tiles that come before the ready ones around them. So
//! no two of its windows overlap: they are visited in parallel, and their order and their threads change nothing.
//!
//! | Module | Job |
//! |---|---|
//! | [`stencil`], [`window`] | What the scheduler asks of a kind of search |
//! | [`driver`], [`bidirectional`] | When one search may stop, and two that run towards each other |
//! | [`rounds`], [`crew`] | The rounds of a search, and the threads that share them |
//! | [`agenda`] | The tiles that wait, and which are due |
//! | [`visit`], [`corridors`] | From the costs to a window and back, and where no window is needed |
//! | [`tiling`], [`costs`] | Where a cell's cost is kept, in 8 bytes |

mod agenda;
mod bidirectional;
mod corridors;
mod costs;
mod crew;
mod driver;
mod rounds;
mod stencil;
mod tiling;
mod visit;
mod window;

pub(super) use self::bidirectional::meet;
pub(crate) use self::costs::TiledCosts;
pub(super) use self::driver::{partial_costs, surface};
pub(crate) use self::rounds::Memory;
pub(super) use self::stencil::{Keys, Relaxed, Stencil};
pub(super) use self::tiling::{Frame, Run, Tiling};
pub(super) use self::visit::Visitor;
pub(super) use self::window::{Lowered, Window, WindowMemory};
