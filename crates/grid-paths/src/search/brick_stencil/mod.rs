//! The stencil with which the [tile search](super::tiles) relaxes the steps of a volume.
//!
//! A window is a *brick* of 16³ cells, whose rows are two vectors long. A row in which a cost has fallen is passed on
//! whole: along itself, and then into the eight rows around it. Such rows are swept the way that the front runs, and
//! then back and forth, until none is left.
//!
//! | Module | Job |
//! |---|---|
//! | [`stencil`], [`potential`] | What the scheduler asks for, and which way a search leans |
//! | [`brick`] | The part of the map under a window, and the costs of its steps |
//! | [`ways`] | The step that leads to each cell, from costs alone |

mod brick;
mod potential;
mod stencil;
mod ways;

pub(super) use self::stencil::Bricks;
pub(super) use self::ways::ways_down;
