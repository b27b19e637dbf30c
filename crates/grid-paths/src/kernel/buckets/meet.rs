//! Searches from both ends until they join.

use grid_core::{Cell, Error};

use super::agenda::{Agenda, Entry};
use super::front::{Front, PARALLEL_EFFORT};
use super::store::Store;
use super::tile::cell_at;
use super::{Attempt, MARGIN, Unsuited};

/// The two run apart, each until its effort has grown by one part in this many, and then compare.
const STRETCHES: usize = 20;

/// A cell that two searches have reached, with its cost in each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub(super) cell: Cell,
    pub(super) near: f64,
    pub(super) far: f64,
}

impl Meeting {
    pub(super) fn total(self) -> f64 {
        self.near + self.far
    }
}

/// A cell of a cheapest route, as `forward` sees it. `lead` is what any route costs beyond its two
/// keys at any cell.
///
/// Once the two lowest keys add up to more than some route's, take the first cell of a cheapest one
/// that `forward` has not finished. It waits at its true cost, and `backward` has finished it. If
/// there is no such cell, the goal serves.
pub(super) fn meet<'a>(
    [forward, backward]: [&mut Front<'a>; 2],
    lead: f64,
    goals: &[Cell],
) -> Attempt<Option<Meeting>> {
    let mut bound = forward.ground.budget.min(f64::MAX / 2.0);
    let goes_on = |keys: f64, bound: f64| keys + lead <= bound * MARGIN;
    while goes_on(forward.lowest() + backward.lowest(), bound) {
        if forward.is_hopeless() || backward.is_hopeless() {
            return Ok(Err(Unsuited));
        }
        let (effort, settled) =
            (forward.effort().min(backward.effort()), forward.settled() + backward.settled());
        let target = effort + effort / STRETCHES + 1;
        let threads = if effort < PARALLEL_EFFORT { 1 } else { rayon::current_num_threads() };
        let stretch = |front: &mut Front<'_>, others_lowest: f64| {
            while front.effort() < target
                && goes_on(front.lowest() + others_lowest, bound)
                && !front.is_hopeless()
            {
                front.report(settled)?;
                front.advance(threads)?;
            }
            Ok(())
        };
        let (outward, inward) = (forward.lowest(), backward.lowest());
        let (one, other) = (|| stretch(forward, inward), || stretch(backward, outward));
        let outcomes: (Result<(), Error>, _) =
            if threads == 1 { ({ one }(), { other }()) } else { rayon::join(one, other) };
        outcomes.0.and(outcomes.1)?;
        for (side, other) in [(&*forward, &*backward), (&*backward, &*forward)] {
            let met = meetings(side, Agenda::near, other.store);
            bound = met.map(Meeting::total).fold(bound, f64::min);
        }
    }
    let arrivals =
        goals.iter().map(|&cell| Meeting { cell, near: forward.store.cost(cell), far: 0.0 });
    let waiting = |pile| meetings(forward, pile, backward.store);
    let all = arrivals.chain(waiting(Agenda::near)).chain(waiting(Agenda::distant));
    let met = all.filter(|meeting| meeting.total().is_finite());
    Ok(Ok(met.min_by(|a, b| a.total().total_cmp(&b.total()))))
}

/// The waiting cells of `front`, with what the `other` search knows of them.
fn meetings(
    front: &Front<'_>,
    pile: fn(&Agenda) -> &[Entry],
    other: &Store,
) -> impl Iterator<Item = Meeting> {
    front.listed().filter(|slot| other.has_tile_of(slot.origin)).flat_map(move |slot| {
        pile(&slot.agenda).iter().map(move |entry| {
            let cell = cell_at(slot.origin, entry.spot);
            Meeting { cell, near: entry.cost, far: other.cost(cell) }
        })
    })
}
