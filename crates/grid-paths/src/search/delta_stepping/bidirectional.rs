//! Bidirectional search: one from each end, and the rule for when they may stop.

use grid_core::{Cell, Error};

use super::rounds::{MARGIN, PARALLEL_EFFORT, Search};
use super::stencil::Stencil;
use super::tile_cache::TileCache;
use crate::model::outcome::Reached;
use crate::model::sources::Sources;
use crate::search::fallback::{Attempt, Fallback};

/// The searches look for a meeting each time that their effort has grown by one part in this many.
const COMPARISON_SHARE: usize = 20;

/// A cell that two searches have reached, with its cost in each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) cell: Cell,
    pub(crate) near: f64,
    pub(crate) far: f64,
}

impl Meeting {
    pub(crate) fn total(self) -> f64 {
        self.near + self.far
    }
}

/// A cell of a cheapest route, with its cost in each search.
///
/// The searches stop once their two least keys add up to more than the key of a known route. Then
/// take any cheapest route, and its first cell that `forward` has not expanded. That cell waits in
/// `forward` at its true cost, and `backward` has expanded it. If there is no such cell, the goal
/// serves. Each offer must have the cost of some route, and the two potentials must add up to a constant.
pub(crate) fn meet<'a, S: Stencil>(
    [forward, backward]: [&mut Search<'a, S>; 2],
    goals: Sources<'_>,
    budget: f64,
) -> Attempt<Option<Meeting>> {
    let key_offset = forward.key_offset(goals);
    let mut bound = budget.min(f64::MAX / 2.0);
    let goes_on = |keys: f64, bound: f64| keys + key_offset <= bound * MARGIN;
    while goes_on(forward.lowest() + backward.lowest(), bound) {
        if forward.is_over_work_limit() || backward.is_over_work_limit() {
            return Ok(Err(Fallback));
        }
        let (effort, touched) = (
            forward.effort().min(backward.effort()),
            forward.cache.area_touched() + backward.cache.area_touched(),
        );
        let target = effort + effort / COMPARISON_SHARE + 1;
        let threads = if effort < PARALLEL_EFFORT { 1 } else { rayon::current_num_threads() };
        let run_to_target = |search: &mut Search<'_, S>, others_lowest: f64| {
            while search.effort() < target
                && goes_on(search.lowest() + others_lowest, bound)
                && !search.is_over_work_limit()
            {
                search.report(touched)?;
                search.advance(threads)?;
            }
            Ok(())
        };
        let (outward, inward) = (forward.lowest(), backward.lowest());
        let (one, other) = (|| run_to_target(forward, inward), || run_to_target(backward, outward));
        let outcomes: (Result<(), Error>, _) =
            if threads == 1 { ({ one }(), { other }()) } else { rayon::join(one, other) };
        outcomes.0.and(outcomes.1)?;
        for (side, other) in [(&*forward, &*backward), (&*backward, &*forward)] {
            let met = meetings(side, other.cache);
            bound = met.map(Meeting::total).fold(bound, f64::min);
        }
    }
    let arrivals =
        goals.cells.iter().map(|&cell| Meeting { cell, near: forward.cache.cost(cell), far: 0.0 });
    let all = arrivals.chain(meetings(forward, backward.cache));
    let met = all.filter(|meeting| meeting.total().is_finite());
    Ok(Ok(met.min_by(|a, b| a.total().total_cmp(&b.total()))))
}

/// The waiting cells of `search`, with what the `other` search knows of them.
fn meetings<S: Stencil>(
    search: &Search<'_, S>,
    other: &TileCache<S::Tile>,
) -> impl Iterator<Item = Meeting> {
    let waiting = search.waiting(|origin| other.has_tile_of(origin));
    waiting.map(|Reached { cell, cost }| Meeting { cell, near: cost, far: other.cost(cell) })
}
