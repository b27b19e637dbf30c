//! The route that stays farthest from every hazard.
//!
//! It is the best clearance, and then a route above that floor. The floor blocks other cells than the walls
//! do, so the route uses none of the indexes of `prepare_routes`.

use grid_core::{Corners, Error, Metric};

use super::clearance::{Clearance, reaches};
use super::options::Options;
use super::route::Route;
use super::state::Planner;
use crate::index::merge_tree::MergeTree;
use crate::model::ends::{EndSets, Ends};
use crate::model::outcome::{Limit, NoRoute, Outcome, found};
use crate::model::problem::{CapacityProblem, Problem};
#[cfg(any(test, feature = "serde"))]
use crate::model::stored;
use crate::query::check_ends::Forbidden;
use crate::solve::scratch::Scratch;
use crate::solve::widest::Widest;
use crate::solve::{least_cost, widest};

/// The cheapest of the safest routes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SafestRoute {
    /// Its clearance is `best_clearance`, less any [slack](Planner::slack).
    pub route: Route,
    /// The highest clearance that any route has. Infinite if no hazard is in reach.
    #[cfg_attr(any(test, feature = "serde"), serde(with = "stored::unbounded"))]
    pub best_clearance: f64,
    /// What keeps that from being higher, unless it is infinite.
    pub limited_by: Option<Limit>,
}

/// The safest route.
impl Planner {
    /// The route whose clearance is highest, and among those the cheapest. If it must, it crosses
    /// hazards, and has a clearance of 0.
    ///
    /// This is [`Self::best_clearance`] and then one search like [`Self::route`]. Unless the ends are
    /// near, that first marks every cell that is clear enough: O(cells) time, and a bit per cell.
    pub fn safest(&self, ends: Ends) -> Result<Outcome<SafestRoute>, Error> {
        found!(self.check_safest_ends(ends)?);
        let clearance = self.clearance(Some(ends.as_sets()))?;
        self.with_scratch(|scratch| {
            let best = found!(self.best_rank(scratch, &clearance, ends.as_sets())?);
            let best_clearance = clearance.length(best.rank);
            let floor =
                self.options.floor().max(best_clearance - self.options.slack.unwrap_or(0.0));
            let rank = if best_clearance > 0.0 { clearance.rank_keeping(floor) } else { 0 };
            let walls = self.wall_obstacles()?;
            let problem = self.problem(walls, ends.as_sets())?;
            let cells =
                least_cost::route_above(&problem, walls, &clearance.capacities, rank, scratch)?;
            let route = self.measure(&problem, found!(cells.ok_or(NoRoute::OverBudget)));
            let mut route =
                self.with_waypoints(self.with_pinch(route, &clearance, rank), &clearance, floor)?;
            if route.pinch.is_some() && route.clearance == Some(best_clearance) {
                let problem = self.capacity_problem(&clearance, ends.as_sets());
                route.pinch = Some(best.bottleneck_cell(&problem, &route.cells, scratch)?);
            }
            let limited_by =
                best_clearance.is_finite().then(|| limit(&clearance, ends, best_clearance));
            Ok(if route.cost <= self.options.budget() {
                Ok(SafestRoute { route, best_clearance, limited_by })
            } else {
                Err(NoRoute::OverBudget)
            })
        })
    }

    /// The highest clearance that any route has, whatever it costs.
    ///
    /// After the field, this floods 256 cells to an operation at a few floors: O(cells · log levels)
    /// time at worst, and half a byte per cell.
    pub fn best_clearance(&self, ends: Ends) -> Result<Outcome<f64>, Error> {
        found!(self.check_safest_ends(ends)?);
        let clearance = self.clearance(Some(ends.as_sets()))?;
        Ok(self
            .with_scratch(|scratch| self.best_rank(scratch, &clearance, ends.as_sets()))?
            .map(|best| clearance.length(best.rank)))
    }

    /// Prepares for many calls of [`Self::best_clearance`] or [`Self::safest`], by building an index
    /// of 4 bytes per cell that gives any best clearance in O(log cells) time. An edit to a wall or a
    /// hazard sets it aside. With [grace](Self::grace), or in a volume, this only computes the field.
    pub fn prepare_safest(&self) -> Result<(), Error> {
        self.options.check()?;
        let capacities = self.clearance(None)?.capacities;
        if self.options.grace.is_none() && !self.terrain.shape().is_volume() {
            self.caches.merge_tree.current.get_or_make(|| {
                MergeTree::new(&capacities, &self.options.neighbourhood, &self.options.monitor)
            })?;
        }
        self.wall_obstacles().and(self.cost_model()).map(drop)
    }

    fn check_safest_ends(&self, ends: Ends) -> Result<Outcome<()>, Error> {
        self.options.check().and(self.check_no_step_is_forbidden())?;
        ends.check_inside(self.terrain.shape())?;
        Ok(Forbidden { hazards: None, ..self.forbidden() }.check_ends(ends))
    }

    /// The best rank between `ends`, if it keeps the floor.
    fn best_rank(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Outcome<Widest>, Error> {
        let best = found!(self.widest(scratch, clearance, ends)?.ok_or(NoRoute::WalledOff));
        self.check_floor(scratch, clearance, ends, best)
    }

    /// As [`Self::best_rank`], for routes that may touch no hazard.
    pub(super) fn best_rank_off_hazards(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Outcome<Widest>, Error> {
        let best = self
            .widest(scratch, clearance, ends)?
            .filter(|&best| clearance.length(best.rank) > 0.0);
        self.check_floor(scratch, clearance, ends, found!(best.ok_or(NoRoute::WalledOff)))
    }

    fn capacity_problem<'a>(
        &'a self,
        clearance: &'a Clearance<'a>,
        ends: EndSets<'a>,
    ) -> CapacityProblem<'a> {
        let Options { neighbourhood, ref monitor, .. } = self.options;
        CapacityProblem { capacities: &clearance.capacities, neighbourhood, ends, monitor }
    }

    fn widest(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Option<Widest>, Error> {
        widest::best(
            &self.capacity_problem(clearance, ends),
            self.caches.merge_tree.current.get(),
            scratch,
        )
    }

    /// `best` if it keeps the floor, or else where and why no route does.
    fn check_floor(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
        best: Widest,
    ) -> Result<Outcome<Widest>, Error> {
        let (best_clearance, floor, neighbourhood) =
            (clearance.length(best.rank), self.options.floor(), self.options.neighbourhood);
        if reaches(best_clearance, floor) {
            return Ok(Ok(best));
        }
        let (walls, problem) = (self.wall_obstacles()?, self.capacity_problem(clearance, ends));
        let shortest = Problem::shortest(walls.blocked(), neighbourhood, ends, problem.monitor);
        let cells =
            least_cost::route_above(&shortest, walls, problem.capacities, best.rank, scratch)?;
        let cells = found!(cells.ok_or(NoRoute::WalledOff)).cells;
        let ends = Ends::new(cells[0], cells[cells.len() - 1]);
        let limited_by = limit(clearance, ends, best_clearance);
        let pinch = best.bottleneck_cell(&problem, &cells, scratch)?;
        let widest_radius = Some(best_clearance - self.half_diagonal())
            .filter(|&radius| radius >= 0.0 && self.measures_for_a_disc());
        Ok(Err(NoRoute::TooNarrow { best_clearance, floor, pinch, limited_by, widest_radius }))
    }

    /// Whether setting a radius would leave the field and the steps as they are.
    fn measures_for_a_disc(&self) -> bool {
        self.options.radius.is_some()
            || (self.options.metric() == Metric::Euclidean
                && self.options.neighbourhood.corners == Corners::Avoid
                && self.terrain.outside().walls.is_empty()
                && self.terrain.walls().is_subset(self.terrain.hazards()))
    }
}

fn limit(clearance: &Clearance<'_>, ends: Ends, best_clearance: f64) -> Limit {
    let limits = |cell| reaches(best_clearance, clearance.at(cell));
    if limits(ends.start) {
        Limit::Start
    } else if limits(ends.goal) {
        Limit::Goal
    } else {
        Limit::Passage
    }
}
