//! The stencil with which the [tile search](super::tiles) relaxes the steps of a flat map: any moves, rates, slopes
//! and cracks.
//!
//! A window is [swept](super::sweeps) a line at a time. Unless they are plain, the costs of a line's steps are
//! worked out when a sweep first needs them, and kept for the rest of the visit.
//!
//! | Module | Job |
//! |---|---|
//! | [`stencil`], [`potential`] | What the scheduler asks for, and which way a search leans |
//! | [`step_costs`], [`level`] | The cost model for a line of steps, and its plainest case |
//! | [`ways`] | The step that leads to each cell, from costs alone |

mod level;
mod potential;
mod stencil;
mod step_costs;
mod ways;

pub(super) use self::stencil::Steps;
pub(super) use self::ways::ways_down;
