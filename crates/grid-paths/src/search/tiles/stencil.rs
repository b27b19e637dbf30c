//! What the scheduler asks of a kind of search.

use super::tiling::Frame;
use super::window::{Lowered, Window};
use crate::model::problem::Problem;

/// What is searched, and in which order.
pub(crate) trait Keys: Sync {
    fn problem(&self) -> &Problem<'_>;

    /// A cell's *key* is its cost and this, of its slice, row and column. Keys must not fall along any route.
    #[inline(always)]
    fn potential(&self, _: [usize; 3]) -> f64 {
        0.0
    }
}

/// How the costs within a window lower one another. No result may depend on the CPU, or on what the window
/// held before.
pub(crate) trait Stencil: Keys {
    type Window: Window;

    /// Passes on the `lowered` costs of the window in `frame`, until none falls. It need not pass on those that
    /// it lowers to a key above `limit`.
    fn relax(
        &self,
        frame: &Frame,
        lowered: Lowered,
        limit: f64,
        window: &mut Self::Window,
    ) -> Relaxed;
}

pub(crate) struct Relaxed {
    pub(crate) lowered: Lowered,
    /// Those of them that were not passed on, and a key that none of these is below.
    pub(crate) deferred: Lowered,
    pub(crate) least_deferred: f64,
    /// The time taken, in lines of a flat window that were lowered.
    pub(crate) lines: usize,
}
