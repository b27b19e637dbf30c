//! The Pareto front of clearance against cost.
//!
//! A cheapest route hugs its floor, so raising the floor past each one found would creep through
//! thousands of levels. Each round here takes instead the *clearest* of the cheapest routes, which is
//! an entry of the front, and then raises the floor past that. With a spacing, the floor jumps to the
//! next entry that will be kept.

use grid_core::internal::push;
use grid_core::{Error, Stage};

use super::clearance::{Clearance, reaches};
use super::route::Route;
use super::state::Planner;
use crate::graph::{Edge, GraphSearch, GridGraph, Ties};
use crate::index::obstacle_map::ObstacleMap;
use crate::model::capacity::Rank;
use crate::model::ends::Ends;
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::problem::StopAt;
use crate::solve::least_cost;
use crate::solve::scratch::Scratch;

/// How far two sums of the same steps, taken in different orders, are let differ. A tie that is
/// missed costs one more round, whose entry replaces this one.
const ROUNDING: f64 = 1e-13;

/// The trade-off between the cheapest route and the safest.
impl Planner {
    /// Every route worth considering, from the cheapest to the safest: each is clearer and dearer
    /// than the one before, and none touches a hazard.
    ///
    /// Each has its `clearance`. It takes one search of the map per route, or two with a
    /// [spacing](Self::spacing), however many that leaves out.
    ///
    /// ```
    /// use grid_paths::{Cell, Ends, Grid, Planner, Terrain};
    ///
    /// let grid = Grid::from_rows([[0, 0, 1, 0, 0], [0; 5], [0; 5]])?;
    /// let ends = Ends::new(Cell::new(1, 0), Cell::new(1, 4));
    /// let front = Planner::new(Terrain::from_hazards(&grid)?).tradeoff(ends)??;
    /// let figures = Vec::from_iter(front.iter().map(|route| (route.clearance, route.cost)));
    /// assert_eq!(figures, [(Some(1.0), 4.0), (Some(2.0), 6.0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tradeoff(&self, ends: Ends) -> Result<Outcome<Vec<Route>>, Error> {
        self.check_no_step_is_forbidden()
            .and(self.options.neighbourhood.check_steps("a trade-off"))?;
        found!(self.check_ends(ends.as_sets())?);
        let clearance = self.clearance(Some(ends.as_sets()))?;
        let front = found!(self.with_scratch(|scratch| self.front(scratch, &clearance, ends))?);
        if front.is_empty() {
            return Ok(Err(NoRoute::OverBudget));
        }
        let straightened = front.into_iter().map(|entry| {
            let lowest = clearance_of(&entry);
            self.with_waypoints(entry, &clearance, lowest)
        });
        straightened.collect::<Result<_, _>>().map(Ok)
    }

    fn front(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: Ends,
    ) -> Result<Outcome<Vec<Route>>, Error> {
        let best = found!(self.best_rank_off_hazards(scratch, clearance, ends.as_sets())?).rank;
        let (best_clearance, monitor) = (clearance.length(best), &self.options.monitor);
        let mut widest = GraphSearch::new().monitor(monitor.clone());
        let mut entry_from =
            |floor| self.clearest_cheapest(scratch, &mut widest, clearance, floor..=best, ends);

        let mut front = Vec::new();
        let mut next = entry_from(clearance.rank_keeping(self.options.floor()))?;
        while let Some(entry) = next.take() {
            let lowest = clearance_of(&entry);
            monitor.report(Stage::Searching, (1e3 * lowest / best_clearance) as usize, 1000)?;
            if !reaches(lowest, best_clearance) {
                next = entry_from(clearance.rank_above(lowest))?;
            }
            if next.as_ref().is_some_and(|clearer| reaches(entry.cost, clearer.cost)) {
                continue;
            }
            push(&mut front, entry)?;
            let wanted = best_clearance.min(lowest + self.options.spacing.unwrap_or(0.0));
            if let Some(too_close) = next.take_if(|next| !reaches(clearance_of(next), wanted)) {
                let floor = clearance.rank_keeping(wanted);
                next = Some(match entry_from(floor)? {
                    Some(entry) => entry,
                    None => last_entry(too_close, floor, clearance, &mut entry_from)?,
                });
            }
        }
        Ok(Ok(front))
    }

    /// Among the routes that keep the lowest of `ranks`, where none keeps more than the highest.
    fn clearest_cheapest(
        &self,
        scratch: &mut Scratch,
        widest: &mut GraphSearch,
        clearance: &Clearance<'_>,
        ranks: std::ops::RangeInclusive<Rank>,
        ends: Ends,
    ) -> Result<Option<Route>, Error> {
        let (capacities, neighbourhood) = (&clearance.capacities, self.options.neighbourhood);
        let obstacles = ObstacleMap::new(capacities.below(*ranks.start())?);
        let problem = self.problem(&obstacles, ends.as_sets())?;
        let costs = least_cost::partial_costs(&problem, StopAt::AnyGoal, scratch)?;
        if costs.cost(ends.goal).is_infinite() || costs.cost(ends.goal) > problem.budget {
            return Ok(None);
        }
        // Backwards from the goal, over the steps that are optimal from the start.
        let width = |edge: Edge<f64>| {
            let step = edge.step();
            let optimal = costs.cost(step.to) + problem.step_cost(step.to, step.from)
                <= costs.cost(step.from) * (1.0 + ROUNDING);
            if optimal {
                capacities
                    .value_of(capacities.step_rank(&neighbourhood, step.from, step.to))
                    .min(f64::MAX)
            } else {
                f64::NAN
            }
        };
        let ties = if problem.cost_model.least_rate() > 0.0 { Ties::Newest } else { Ties::Oldest };
        let (graph, enough) = (
            GridGraph::with_neighbourhood(obstacles.blocked(), neighbourhood),
            capacities.value_of(*ranks.end()).min(f64::MAX),
        );
        let Ok(path) = widest.widest_below(&graph, ends.goal, ends.start, enough, ties, width)?
        else {
            return Ok(None);
        };
        let mut cells = path.nodes;
        cells.reverse();
        Ok(Some(self.with_pinch(self.measure(&problem, cells), clearance, *ranks.start())))
    }
}

/// The last entry of a front that the budget ends below the rank `beyond`, by bisection
/// from one that is `known`.
fn last_entry(
    mut known: Route,
    mut beyond: Rank,
    clearance: &Clearance<'_>,
    mut entry_from: impl FnMut(Rank) -> Result<Option<Route>, Error>,
) -> Result<Route, Error> {
    loop {
        let above = clearance.rank_above(clearance_of(&known));
        if above >= beyond {
            return Ok(known);
        }
        let middle = above.midpoint(beyond);
        match entry_from(middle)? {
            Some(entry) => known = entry,
            None => beyond = middle,
        }
    }
}

fn clearance_of(entry: &Route) -> f64 {
    entry.clearance.unwrap_or(0.0)
}
