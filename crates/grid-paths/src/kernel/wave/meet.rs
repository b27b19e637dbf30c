//! The least cost between two cells, by a wave from each.
//!
//! While the waves share no cell, every route costs at least the sum of their levels, since a route
//! of any less would have a cell in both. So that sum is the answer when they first touch.

use std::sync::atomic::{AtomicBool, Ordering};

use grid_core::{Cell, Error, Monitor};

use super::steps::Reversed;
use super::{Notes, Nothing, Pause, Steps, Wave};
use crate::Ends;
use crate::kernel::tiles::{Place, Tiling, bit_of};

/// Ends fewer tiles apart than this are not worth a second thread.
const PARALLEL_TILES: usize = 64;

/// The least number of paid steps from start to goal, or `None` if there is no route.
pub(crate) fn least_cost(
    steps: &(impl Steps + Sync),
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<usize>, Error> {
    let mut waves = Waves::default();
    Ok(waves.meet::<Nothing>(steps, ends, monitor)?.then(|| waves.cost()))
}

/// A wave from each end.
#[derive(Debug, Default)]
pub(crate) struct Waves {
    pub(super) forward: Wave,
    pub(super) backward: Wave,
}

#[derive(PartialEq)]
enum Turn {
    Apart,
    Touched,
    Enclosed,
}

impl Waves {
    /// The least cost, once they have met.
    pub(super) fn cost(&self) -> usize {
        self.forward.level + self.backward.level
    }

    /// A cell that both have reached, once they have met. It is in the last level of each.
    pub(super) fn meeting_cell(&self, tiling: Tiling) -> Option<Cell> {
        let Self { forward, backward } = self;
        forward.touched.tiles[..forward.touched.len].iter().chain(forward.queued()).find_map(
            |&tile| {
                let shared = forward.tiles[tile as usize].seen & backward.tiles[tile as usize].seen;
                (shared != 0).then(|| tiling.place(tile as usize).cell(shared.trailing_zeros()))
            },
        )
    }

    /// Runs both until they touch: false if they never do.
    pub(super) fn meet<N: Notes>(
        &mut self,
        steps: &(impl Steps + Sync),
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<bool, Error> {
        let (Self { forward, backward }, tiling, reversed) =
            (self, steps.tiling(), Reversed(steps));
        let (start, goal) = (Place::of(ends.start), Place::of(ends.goal));
        for (wave, source) in [(&mut *forward, ends.start), (&mut *backward, ends.goal)] {
            wave.reset::<N>(tiling)?;
            wave.seed(tiling.tile_of(source), bit_of(source));
        }
        if ends.rows_apart().max(ends.cols_apart()) >= 8 * PARALLEL_TILES {
            let enclosed = &AtomicBool::new(false);
            let (ahead, behind) =
                (Fence::new(tiling, start, goal), Fence::new(tiling, goal, start));
            let (first, second) = rayon::join(
                || run_to_fence::<N>(forward, steps, ahead, enclosed, monitor),
                || run_to_fence::<N>(backward, &reversed, behind, enclosed, monitor),
            );
            first.and(second)?;
            if enclosed.load(Ordering::Relaxed) {
                return Ok(false);
            }
        }
        loop {
            let turn = if forward.visits <= backward.visits {
                take_turn::<N>(forward, steps, goal, backward, monitor)?
            } else {
                take_turn::<N>(backward, &reversed, start, forward, monitor)?
            };
            if turn != Turn::Apart {
                return Ok(turn == Turn::Touched);
            }
        }
    }
}

/// Moves one wave for a while, until it has done well more work than the other.
fn take_turn<N: Notes>(
    wave: &mut Wave,
    steps: &impl Steps,
    target: Place,
    other: &Wave,
    monitor: &Monitor,
) -> Result<Turn, Error> {
    let others = &*other.tiles;
    let touches = |tile: usize, cells: u64| others[tile].seen & cells != 0;
    let until = other.visits + 64 + other.visits / 16;
    while wave.visits < until {
        wave.report(monitor)?;
        match wave.flood::<N>(steps, target, until - wave.visits, touches) {
            Pause::Halted => return Ok(Turn::Touched),
            Pause::LevelDone if !wave.advance::<N>(steps) => return Ok(Turn::Enclosed),
            _ => {}
        }
    }
    // The other wave may move on only once these cells, too, are known not to touch it.
    let touched =
        wave.queued().iter().any(|&tile| touches(tile as usize, wave.tiles[tile as usize].waiting));
    Ok(if touched { Turn::Touched } else { Turn::Apart })
}

/// A line just short of halfway to the other end. Behind their fences two waves cannot touch, so
/// they need not look at each other.
struct Fence {
    tiling: Tiling,
    target: Place,
    heading: [i64; 2],
    limit: i64,
}

impl Fence {
    fn new(tiling: Tiling, source: Place, target: Place) -> Self {
        let heading =
            [target.row as i64 - source.row as i64, target.col as i64 - source.col as i64];
        let fence = Self { tiling, target, heading, limit: 0 };
        // A wave halts up to a tile past the line, and has by then reached into the next.
        let margin = 3 * heading[0].abs().max(heading[1].abs());
        Self { limit: (fence.progress(source) + fence.progress(target)) / 2 - margin, ..fence }
    }

    #[inline(always)]
    fn progress(&self, place: Place) -> i64 {
        self.heading[0] * place.row as i64 + self.heading[1] * place.col as i64
    }
}

fn run_to_fence<N: Notes>(
    wave: &mut Wave,
    steps: &impl Steps,
    fence: Fence,
    enclosed: &AtomicBool,
    monitor: &Monitor,
) -> Result<(), Error> {
    let halt = |tile, _| {
        fence.progress(fence.tiling.place(tile)) >= fence.limit || enclosed.load(Ordering::Relaxed)
    };
    if !wave.run::<N>(steps, fence.target, monitor, halt)? {
        enclosed.store(true, Ordering::Relaxed);
    }
    Ok(())
}
