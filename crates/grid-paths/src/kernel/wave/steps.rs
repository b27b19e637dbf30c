//! How a question tells a wave which steps are free.

use crate::kernel::tiles::{Side, Tiling, each_side};

/// A set of steps, by tile. A step to a side is in it if it may leave its cell and enter the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gates {
    /// By [`Side`]: the cells that a step that way may leave.
    pub(crate) leave: [u64; 4],
    /// By [`Side`]: the cells that a step that way may enter.
    pub(crate) enter: [u64; 4],
}

impl Gates {
    /// Every step out of one of `left` and into one of `entered`.
    #[inline(always)]
    pub(crate) fn between(left: u64, entered: u64) -> Self {
        Self { leave: [left; 4], enter: [entered; 4] }
    }

    /// The cells that a step to `side` can enter from their own tile.
    #[inline(always)]
    pub(super) fn entered_within(self, side: Side) -> u64 {
        side.within(self.leave[side as usize]) & self.enter[side as usize]
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self {
            leave: each_side!(side => self.enter[side.opposite() as usize]),
            enter: each_side!(side => self.leave[side.opposite() as usize]),
        }
    }
}

/// A grid whose steps cost 0 or 1. No step may enter a wall, or the ring around the grid.
pub(crate) trait Steps {
    fn tiling(&self) -> Tiling;

    /// Every legal step.
    fn any(&self, tile: usize) -> Gates;

    /// The legal steps that cost nothing.
    fn free(&self, tile: usize) -> Gates;
}

/// Every step between open cells, for free.
pub(crate) struct Open<'a> {
    pub(crate) tiling: Tiling,
    pub(crate) tiles: &'a [[u64; 1]],
}

impl Steps for Open<'_> {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[inline(always)]
    fn any(&self, tile: usize) -> Gates {
        Gates::between(self.tiles[tile][0], self.tiles[tile][0])
    }

    #[inline(always)]
    fn free(&self, tile: usize) -> Gates {
        self.any(tile)
    }
}

/// The same steps taken backwards. They must not leave a wall, as they would now enter it.
pub(super) struct Reversed<'a, S>(pub(super) &'a S);

impl<S: Steps> Steps for Reversed<'_, S> {
    fn tiling(&self) -> Tiling {
        self.0.tiling()
    }

    #[inline(always)]
    fn any(&self, tile: usize) -> Gates {
        self.0.any(tile).reversed()
    }

    #[inline(always)]
    fn free(&self, tile: usize) -> Gates {
        self.0.free(tile).reversed()
    }
}
