//! Least costs over any rates with 4 or 8 moves, on a bucket queue per tile.
//!
//! A search advances in rounds. Each takes the tiles that have cells below a *horizon*, searches
//! them apart and in parallel, and then passes on the cells that crossed an edge. A cell that was
//! expanded too early is expanded again when its cost falls. So every order ends at the same costs,
//! which are Dijkstra's to the last bit, and the order is chosen for speed alone.
//!
//! | Module | Job |
//! |---|---|
//! | [`front`], [`meet`] | The rounds of one search, and of two that run towards each other |
//! | [`pace`], [`tilt`], [`crew`] | How far a round goes, which way, and on which threads |
//! | [`visit`], [`queue`], [`stencil`], [`prefetch`], [`corridor`], [`agenda`] | The search within a tile |
//! | [`store`], [`tile`], [`archive`], [`arena`] | Memory: 17 bytes per cell along the front, and 8 behind it |
//! | [`trace`], [`mod@parents`] | Routes, from costs alone |

mod agenda;
mod archive;
mod arena;
mod corridor;
mod crew;
mod front;
mod meet;
mod pace;
mod parents;
mod prefetch;
mod queue;
mod stencil;
mod store;
#[cfg(test)]
mod tests;
mod tile;
mod tilt;
mod trace;
mod visit;

use grid_core::{Cell, Error, Grid, Moves, Shape};

use self::archive::Archive;
use self::crew::Crew;
use self::front::Front;
pub(crate) use self::parents::parents;
pub(crate) use self::store::Store;
use self::tilt::Tilt;
use self::trace::{Costs, Tracer, erase_loops};
use super::ground::Ground;
use crate::ends::{EndSets, Ends};

/// A search goes this much past what it needs, to allow for the rounding of keys.
const MARGIN: f64 = 1.0 + 1e-12;

/// The generic search would answer this question sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unsuited;

pub(crate) type Attempt<T> = Result<Result<T, Unsuited>, Error>;

/// The buffers of the searches for goals.
#[derive(Debug, Default)]
pub(crate) struct Buckets {
    stores: [Option<Store>; 2],
    crews: [Crew; 2],
}

pub(crate) fn suits(ground: &Ground<'_>) -> bool {
    matches!(ground.gait.moves, Moves::Four | Moves::Eight)
        && !ground.is_a_line()
        && !ground.is_tiny()
}

impl Buckets {
    /// As [`Ground::route`].
    pub(crate) fn route(
        &mut self,
        ground: &Ground<'_>,
        ends: EndSets<'_>,
    ) -> Attempt<Option<Vec<Cell>>> {
        if ground.tariff.range.lowest > 0.0 {
            return self.route_from_both_ends(ground, ends);
        }
        // Two searches could meet anywhere on free ground, and the route would go by way of there.
        if is_often_free(ground) {
            return Ok(Err(Unsuited));
        }
        let Ok(store) = self.reach(ground, ends)? else { return Ok(Err(Unsuited)) };
        route_to_cheapest(ground, ends, store)
    }

    fn route_from_both_ends(
        &mut self,
        ground: &Ground<'_>,
        ends: EndSets<'_>,
    ) -> Attempt<Option<Vec<Cell>>> {
        let reversed = Ground { tariff: ground.tariff.reversed(), ..*ground };
        let (tilt, counter_tilt, lead) = ends.single().map_or_else(Default::default, |ends| {
            let tilt = Tilt::along(ground, ends);
            (tilt, Tilt::along(ground, Ends::new(ends.goal, ends.start)), -tilt.at(ends.goal))
        });
        let [outward, inward] = self.stores.each_mut().map(|store| sized(store, ground.shape()));
        let [one_crew, other_crew] = &mut self.crews;
        let mut forward = Front::new(*ground, tilt, outward?, one_crew, ends.starts)?;
        let mut backward = Front::new(reversed, counter_tilt, inward?, other_crew, ends.goals)?;
        let meeting = match meet::meet([&mut forward, &mut backward], lead, ends.goals)? {
            Ok(Some(meeting)) => meeting,
            failure => return Ok(failure.map(|_| None)),
        };
        let mut cells = vec![meeting.cell];
        for (front, ends, cost) in
            [(&forward, ends.starts, meeting.near), (&backward, ends.goals, meeting.far)]
        {
            cells.reverse();
            if Tracer::new(front.ground, ends, &*front.store).extend(&mut cells, cost)?.is_err() {
                return Ok(Err(Unsuited));
            }
        }
        // The halves can cross only where steps are lost in the rounding of the total.
        let cheapest_step = ground.tariff.range.lowest * ground.gait.shortest_step();
        let may_cross = cheapest_step <= meeting.total() * f64::EPSILON * cells.len() as f64;
        Ok(Ok(Some(if may_cross { erase_loops(&cells) } else { cells })))
    }

    /// As [`Ground::reach`].
    pub(crate) fn reach(&mut self, ground: &Ground<'_>, ends: EndSets<'_>) -> Attempt<&Store> {
        let tilt = ends.single().map_or_else(Tilt::default, |ends| Tilt::along(ground, ends));
        let store = sized(&mut self.stores[0], ground.shape())?;
        let front = Front::new(*ground, tilt, store, &mut self.crews[0], ends.starts)?;
        Ok(search(front, ends.goals)?.map(|()| &*store))
    }
}

/// Every cell's least cost from any of `starts`: infinite out of reach, and past the budget.
pub(crate) fn surface(ground: &Ground<'_>, starts: &[Cell]) -> Attempt<Grid<f64>> {
    let shape = ground.shape();
    let mut store = Store::new(shape, Archive::surface(shape)?)?;
    let mut crew = Crew::default();
    let front = Front::new(*ground, Tilt::default(), &mut store, &mut crew, starts)?;
    if search(front, &[])?.is_err() {
        return Ok(Err(Unsuited));
    }
    let mut costs = store.into_surface().expect("made as a surface");
    if ground.budget.is_finite() {
        costs
            .iter_mut()
            .for_each(|cost| *cost = if *cost <= ground.budget { *cost } else { f64::INFINITY });
    }
    Grid::from_buffer(shape, costs).map(Ok)
}

/// The route to the cheapest of the goals, if any has a finite cost.
pub(crate) fn route_to_cheapest(
    ground: &Ground<'_>,
    ends: EndSets<'_>,
    costs: &impl Costs,
) -> Attempt<Option<Vec<Cell>>> {
    let goal = ends
        .goals
        .iter()
        .copied()
        .min_by(|&one, &other| costs.cost(one).total_cmp(&costs.cost(other)));
    match goal.filter(|&goal| costs.cost(goal).is_finite()) {
        Some(goal) => Ok(route_to(ground, ends.starts, goal, costs)?.map(Some)),
        None => Ok(Ok(None)),
    }
}

/// The route from one of `starts` to `goal`, whose cost is finite.
pub(crate) fn route_to(
    ground: &Ground<'_>,
    starts: &[Cell],
    goal: Cell,
    costs: &impl Costs,
) -> Attempt<Vec<Cell>> {
    let mut cells = vec![goal];
    let outcome = Tracer::new(*ground, starts, costs).extend(&mut cells, costs.cost(goal))?;
    cells.reverse();
    Ok(outcome.map(|()| cells))
}

/// Advances `front` past the cheapest of `goals`, or the budget.
fn search(mut front: Front<'_>, goals: &[Cell]) -> Attempt<()> {
    let lead = goals.first().map_or(0.0, |&goal| -front.tilt.at(goal));
    let (mut bound, mut checked_at) = (front.ground.budget.min(f64::MAX / 2.0), 0);
    while front.lowest() + lead <= bound * MARGIN {
        front.report(front.settled())?;
        if front.is_hopeless() {
            return Ok(Err(Unsuited));
        }
        front.advance(rayon::current_num_threads())?;
        // Looking at many goals must not take longer than the rounds in between.
        if front.effort() >= checked_at + goals.len() {
            checked_at = front.effort();
            bound = goals.iter().map(|&goal| front.store.cost(goal)).fold(bound, f64::min);
        }
    }
    Ok(Ok(()))
}

fn sized(store: &mut Option<Store>, shape: Shape) -> Result<&mut Store, Error> {
    let kept = store.take().filter(|store| store.shape == shape);
    Ok(store.insert(kept.map_or_else(|| Store::new(shape, Archive::sparing(shape)?), Ok)?))
}

/// Whether so many of a sample of the rates are 0 that free ground is likely to span the map.
fn is_often_free(ground: &Ground<'_>) -> bool {
    const SAMPLES: usize = 64;
    let (shape, Some(rates)) = (ground.shape(), ground.tariff.rates) else { return true };
    // Multiples of the golden ratio fall in step with no pattern.
    let scattered = |sample: usize| {
        ((sample as f64 * 0.618_033_988_749_895).fract() * shape.area() as f64) as usize
    };
    let cells = (0..SAMPLES).map(|sample| shape.cell_at(scattered(sample)));
    cells
        .filter(|&cell| !ground.layout.blocked().contains(cell) && rates.get(cell) == Some(0.0))
        .count()
        > SAMPLES / 4
}
