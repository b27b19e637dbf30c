//! What the scheduler asks of a kind of search.

use super::tiling::Frame;
use super::window::{Lowered, Window};

/// How the costs within a window lower one another. No result may depend on the CPU, or on what the window
/// held before.
pub(crate) trait Stencil: Sync {
    type Window: Window;

    /// How many rows and columns a cell's cost reaches, which is the width of a window's rim.
    fn reach(&self) -> usize;

    /// Passes on the `lowered` costs of the window in `frame`, until none falls.
    fn relax(&self, frame: &Frame, lowered: Lowered, window: &mut Self::Window) -> Relaxed;
}

pub(crate) struct Relaxed {
    pub(crate) lowered: Lowered,
    /// The time taken, in relaxations of a line of the window. It depends on the input alone.
    pub(crate) effort: usize,
}
