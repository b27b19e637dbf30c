//! The least cost between two cells, by a wave from each.
//!
//! While the waves share no cell, every route costs at least the sum of their levels, since a route
//! of any less would have a cell in both. So that sum is the answer when they first touch.

use std::sync::atomic::{AtomicBool, Ordering};

use grid_core::{Error, Monitor};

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
    Ok(Meeting::find::<Nothing>(steps, ends, monitor)?.map(|meeting| meeting.cost()))
}

/// Two waves that have just touched.
pub(super) struct Meeting {
    pub(super) forward: Wave,
    pub(super) backward: Wave,
}

#[derive(PartialEq)]
enum Turn {
    Apart,
    Touched,
    Enclosed,
}

impl Meeting {
    pub(super) fn cost(&self) -> usize {
        self.forward.level + self.backward.level
    }

    pub(super) fn find<N: Notes>(
        steps: &(impl Steps + Sync),
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Error> {
        let (tiling, reversed) = (steps.tiling(), Reversed(steps));
        let (start, goal) = (Place::of(ends.start), Place::of(ends.goal));
        let (mut forward, mut backward) = (Wave::default(), Wave::default());
        for (wave, source) in [(&mut forward, ends.start), (&mut backward, ends.goal)] {
            wave.reset::<N>(tiling)?;
            wave.seed(tiling.tile_of(source), bit_of(source));
        }
        if ends.rows_apart().max(ends.cols_apart()) >= 8 * PARALLEL_TILES {
            let enclosed = AtomicBool::new(false);
            let (first, second) = rayon::join(
                || {
                    run_to_fence::<N>(
                        &mut forward,
                        steps,
                        Fence::new(tiling, start, goal),
                        &enclosed,
                        monitor,
                    )
                },
                || {
                    run_to_fence::<N>(
                        &mut backward,
                        &reversed,
                        Fence::new(tiling, goal, start),
                        &enclosed,
                        monitor,
                    )
                },
            );
            first.and(second)?;
            if enclosed.into_inner() {
                return Ok(None);
            }
        }
        loop {
            let turn = if forward.visits <= backward.visits {
                take_turn::<N>(&mut forward, steps, goal, &backward, monitor)?
            } else {
                take_turn::<N>(&mut backward, &reversed, start, &forward, monitor)?
            };
            if turn != Turn::Apart {
                return Ok((turn == Turn::Touched).then_some(Self { forward, backward }));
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
