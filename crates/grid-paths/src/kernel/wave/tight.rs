//! The shortest of the cheapest routes: a second search, over optimal steps only.
//!
//! Two waves that have met give every cell a *potential*: its cost from the start inside the
//! forward wave, the total less its cost to the goal inside the backward one, and the forward
//! level anywhere else. No step costs less than the potential rises, so a route is cheapest exactly
//! when each step is *tight*: it costs just that rise. Neighbours differ by at most 1, so two bits
//! of potential are enough.

use std::cell::Cell as Slot;

use grid_core::internal::Buffer;
use grid_core::{Cell, Error, Monitor};

use super::flood::{Pause, Unwatched};
use super::meet::Waves;
use super::notes::{Levels, Nothing};
use super::shortest::one_way_route;
use super::steps::Reversed;
use super::{Gates, Steps, Wave, unless_thin};
use crate::Ends;
use crate::kernel::tiles::{Place, Tiling, each_side};

/// Of the routes with the fewest paid steps, one with the fewest steps. Every legal step must be
/// legal backwards too.
pub(crate) fn least_cost_route(
    steps: impl Steps + Send,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let mut meeting = Waves::default();
    if unless_thin(meeting.meet::<Levels>(steps, ends, monitor))? != Some(true) {
        return Ok(None);
    }
    // A level that outlasts all the work so far is open country, where pruning would gain nothing.
    let visits = meeting.forward.visits;
    let level_done =
        meeting.forward.flood::<Levels>(steps, Place::of(ends.goal), visits, Unwatched)
            == Pause::LevelDone;

    let mut known = Buffer::zeroed(steps.tiling().len())?;
    let known = Slot::from_mut(&mut *known).as_slice_of_cells();
    let tight = Tight { steps, meeting: &meeting, known, useful: None };
    let useful = if level_done { Some(leading_to_meeting(&tight, ends, monitor)?) } else { None };
    one_way_route(&mut Wave::default(), &Tight { useful: useful.as_ref(), ..tight }, ends, monitor)
}

/// All of the forward wave is tight from the start, but mostly only a thin band of it leads on to
/// the goal. This finds the band, backwards from where the waves touch.
fn leading_to_meeting<S: Steps>(
    tight: &Tight<'_, S>,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Wave, Error> {
    let Waves { forward, backward } = tight.meeting;
    let mut band = Wave::default();
    band.reset::<Nothing>(tight.tiling())?;
    for &tile in forward.front.as_slice() {
        band.seed(
            tile as usize,
            forward.tiles[tile as usize].seen & backward.tiles[tile as usize].reached(),
        );
    }
    band.in_order = band.tiles.len();
    while band.flood::<Nothing>(Reversed(tight), Place::of(ends.start), 1 << 15, Unwatched)
        != Pause::LevelDone
    {
        band.report(monitor)?;
    }
    Ok(band)
}

struct Tight<'a, S> {
    steps: S,
    meeting: &'a Waves,
    /// By tile and side, the cells left by a tight step. Worked out when first needed.
    known: &'a [Slot<[u64; 4]>],
    /// If given, the only cells of the forward wave that are worth entering.
    useful: Option<&'a Wave>,
}

impl<S: Steps> Tight<'_, S> {
    /// The low and the high bit of each cell's potential.
    #[inline(always)]
    fn potential(&self, tile: usize) -> [u64; 2] {
        let Waves { forward, backward } = self.meeting;
        let planes = |value: usize| {
            [(value as u64 & 1).wrapping_neg(), (value as u64 >> 1 & 1).wrapping_neg()]
        };
        let (ahead, behind) = (forward.tiles[tile].seen, backward.tiles[tile].seen);
        let (total, to_goal) = (planes(self.meeting.cost()), backward.notes[tile]);
        let from_behind = [total[0] ^ to_goal[0], total[1] ^ to_goal[1] ^ (!total[0] & to_goal[0])];
        let between = planes(forward.level);
        let plane = |bit: usize| {
            forward.notes[tile][bit]
                | (!ahead & ((behind & from_behind[bit]) | (!behind & between[bit])))
        };
        [plane(0), plane(1)]
    }

    #[inline(never)]
    fn work_out(&self, tile: usize) -> [u64; 4] {
        let tiling = self.tiling();
        if !tiling.contains(tiling.place(tile)) {
            return [0; 4];
        }
        let ([low, high], any, free) =
            (self.potential(tile), self.steps.any(tile), self.steps.free(tile));
        let tight = each_side!(side => {
            let (next, way) = (tiling.beside(tile, side), side as usize);
            let leaving = |own: Gates, next: Gates| own.leave[way] & side.neighbours(own.enter[way], next.enter[way]);
            let (any, free) = (leaving(any, self.steps.any(next)), leaving(free, self.steps.free(next)));
            let [next_low, next_high] = self.potential(next);
            let (low_differs, high_differs) = (low ^ side.neighbours(low, next_low), high ^ side.neighbours(high, next_high));
            let (level, rises) = (!(low_differs | high_differs), low_differs & !(high_differs ^ low));
            (free & level) | (any & !free & rises)
        });
        self.known[tile].set(tight);
        tight
    }
}

impl<S: Steps> Steps for &Tight<'_, S> {
    #[inline(always)]
    fn tiling(self) -> Tiling {
        self.steps.tiling()
    }

    #[inline(always)]
    fn open(self, tile: usize) -> u64 {
        let useful = self
            .useful
            .map_or(!0, |band| band.tiles[tile].seen | self.meeting.backward.tiles[tile].reached());
        self.steps.open(tile) & useful
    }

    #[inline(always)]
    fn any(self, tile: usize) -> Gates {
        let known = self.known[tile].get();
        let leave = if known[0] | known[1] | known[2] | known[3] == 0 {
            self.work_out(tile)
        } else {
            known
        };
        Gates { leave, ..Gates::ALL }
    }

    #[inline(always)]
    fn free(self, tile: usize) -> Gates {
        self.any(tile)
    }
}
