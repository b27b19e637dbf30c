//! The steps of a volume, as a stencil for [Δ-stepping](super::delta_stepping).
//!
//! A tile is a [`Brick`]. Its cells that are due are expanded first in, first out, and one expansion tries
//! all 26 steps in nine vectors, one for each row of the cell's cube.

mod brick;
mod predecessors;
mod stencil;

pub(crate) use self::brick::Brick;
pub(super) use self::predecessors::steps_down;
pub(crate) use self::stencil::BrickCosts;
