//! Searches from both ends until they join.

use grid_core::Cell;

use super::agenda::{Agenda, Entry};
use super::crew::Crew;
use super::front::Front;
use super::store::Store;
use super::tile::cell_at;
use super::{Attempt, MARGIN, Unsuited, report};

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

/// A cell of a cheapest route, as `forward` sees it. `lead` is what any route costs beyond its two keys at any cell.
///
/// Once the two lowest keys add up to more than some route's, take the first cell of a cheapest one that
/// `forward` has not finished. It waits at its true cost, and `backward` has finished it. If there is
/// no such cell, the goal serves.
pub(super) fn meet<'a>(
    [forward, backward]: [&mut Front<'a>; 2],
    lead: f64,
    goals: &[Cell],
    crew: &mut Crew,
) -> Attempt<Option<Meeting>> {
    let (mut bound, mut next_look) = (forward.ground.budget.min(f64::MAX / 2.0), 0);
    while forward.lowest() + backward.lowest() + lead <= bound * MARGIN {
        report(&forward.ground, forward.work() + backward.work())?;
        let (side, other) = if forward.work().effort() <= backward.work().effort() {
            (&mut *forward, &*backward)
        } else {
            (&mut *backward, &*forward)
        };
        if side.is_hopeless() {
            return Ok(Err(Unsuited));
        }
        side.advance(crew)?;
        // Looking for a meeting must not take longer than the rounds in between.
        let effort = side.work().effort() + other.work().effort();
        if effort >= next_look {
            next_look = effort;
            for meeting in meetings(side, Agenda::near, other.store) {
                (bound, next_look) = (bound.min(meeting.total()), next_look + 4);
            }
        }
    }
    let arrivals =
        goals.iter().map(|&cell| Meeting { cell, near: forward.store.cost(cell), far: 0.0 });
    let all = arrivals.chain(meetings(forward, Agenda::near, backward.store)).chain(meetings(
        forward,
        Agenda::distant,
        backward.store,
    ));
    Ok(Ok(all
        .filter(|meeting| meeting.total().is_finite())
        .min_by(|a, b| a.total().total_cmp(&b.total()))))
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
