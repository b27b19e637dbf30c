//! Δ-stepping (Meyer and Sanders, 2003): a parallel, label-correcting search for least costs from 0 up.
//! This is its scheduler, which knows nothing of steps. A [`Stencil`] says how a tile is relaxed.
//!
//! A search advances in rounds. Each expands the cells whose keys lie below a *horizon*, which then
//! moves on by Δ. A cell that was expanded too early is expanded again when its cost falls. So every
//! order ends at the same costs, and the order is chosen for speed alone. The invariant is that a cell
//! whose true key is below the least waiting key has its true cost.
//!
//! What is ours: the map is cut into *tiles* that fit the cache. A round *visits* each tile apart from
//! the others and in parallel, and then passes on what they offer one another. Δ adapts to counts of
//! the work, so the schedule is the same on any number of threads.
//!
//! | Module | Job |
//! |---|---|
//! | [`stencil`] | What the scheduler asks of a kind of search |
//! | [`driver`], [`bidirectional`] | When one search may stop, and two that run towards each other |
//! | [`rounds`] | The rounds of one search |
//! | [`delta`], [`workers`] | How far a round goes, and on which threads |
//! | [`tile_cache`], [`tiling`], [`archive`], [`arena`] | Memory: whole tiles along the frontier, and 8 bytes per cell behind it |

mod archive;
mod arena;
mod bidirectional;
mod delta;
mod driver;
mod rounds;
mod stencil;
#[cfg(test)]
mod tests;
mod tile_cache;
mod tiling;
mod workers;

pub(super) use self::bidirectional::meet;
pub(super) use self::driver::{run, surface};
pub(super) use self::rounds::{Memory, Search};
pub(super) use self::stencil::{Relaxed, Stencil, Tile, Visit, Work};
pub(super) use self::tile_cache::TileCache;
