//! The least cost between two cells, by a wave from each.
//!
//! While the waves share no cell, every route costs at least the sum of their levels, since a route
//! of any less would have a cell in both. So that sum is the answer when they first touch.

use grid_core::{Cell, Error, Monitor};

use super::flood::{Pause, Watch};
use super::notes::{Notes, Nothing};
use super::steps::Reversed;
use super::{Steps, Stop, Tile, Wave, unless_thin};
use crate::Ends;
use crate::kernel::tiles::{Place, Tiling, bit_of};

/// A search that is over in fewer visits than this would not repay waking a second thread.
const SOLO_VISITS: usize = 1 << 10;

/// The least number of paid steps from start to goal, or `None` if there is no route.
pub(crate) fn least_cost(
    steps: impl Steps + Send,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<usize>, Error> {
    let mut waves = Waves::default();
    Ok((unless_thin(waves.meet::<Nothing>(steps, ends, monitor))? == Some(true))
        .then(|| waves.cost()))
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
        forward.front.as_slice().iter().chain(forward.queued()).find_map(|&tile| {
            let shared =
                forward.tiles[tile as usize].reached() & backward.tiles[tile as usize].reached();
            (shared != 0).then(|| tiling.place(tile as usize).cell(shared.trailing_zeros()))
        })
    }

    /// Runs both until they touch: false if they never do.
    pub(super) fn meet<N: Notes>(
        &mut self,
        steps: impl Steps + Send,
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<bool, Stop> {
        let (tiling, reversed) = (steps.tiling(), Reversed(steps));
        let (start, goal) = (Place::of(ends.start), Place::of(ends.goal));
        for (wave, source) in [(&mut self.forward, ends.start), (&mut self.backward, ends.goal)] {
            wave.reset::<N>(tiling)?;
            wave.seed(tiling.tile_of(source), bit_of(source));
        }
        let mut solo = true;
        loop {
            if solo && self.forward.visits + self.backward.visits > SOLO_VISITS {
                solo = false;
                if !self.close_in::<N>(steps, ends, monitor)? {
                    return Ok(false);
                }
            }
            let Self { forward, backward } = self;
            let turn = if forward.visits <= backward.visits {
                take_turn::<N>(forward, steps, goal, backward, monitor)?
            } else {
                take_turn::<N>(backward, reversed, start, forward, monitor)?
            };
            if turn != Turn::Apart {
                return Ok(turn == Turn::Touched);
            }
        }
    }
}

/// Halts at the cells of another wave.
#[derive(Clone, Copy)]
struct Touches<'a>(&'a [Tile]);

impl Watch for Touches<'_> {
    #[inline(always)]
    fn halts_at(self, tile: usize, cells: u64) -> bool {
        self.0[tile].reached() & cells != 0
    }
}

/// Moves one wave for a while, until it has done well more work than the other.
fn take_turn<N: Notes>(
    wave: &mut Wave,
    steps: impl Steps,
    target: Place,
    other: &Wave,
    monitor: &Monitor,
) -> Result<Turn, Stop> {
    let touches = Touches(&other.tiles);
    let until = other.visits + 64 + other.visits / 16;
    while wave.visits < until {
        wave.review::<N>(monitor)?;
        match wave.flood::<N>(steps, target, until - wave.visits, touches) {
            Pause::Halted => return Ok(Turn::Touched),
            Pause::LevelDone if !wave.advance::<N>(steps) => return Ok(Turn::Enclosed),
            _ => {}
        }
    }
    // The other wave may move on only once these cells, too, are known not to touch it.
    let touched = wave
        .queued()
        .iter()
        .any(|&tile| touches.halts_at(tile as usize, wave.tiles[tile as usize].waiting));
    Ok(if touched { Turn::Touched } else { Turn::Apart })
}
