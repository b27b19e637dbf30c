//! The cheapest route that touches no hazard.

use grid_core::Error;

use super::route::Route;
use super::state::Planner;
use crate::model::ends::{EndSets, Ends, KeptEnds};
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::places::PlacesView;
use crate::model::problem::Problem;
use crate::query::check_ends::Forbidden;
use crate::solve::least_cost;
use crate::solve::scratch::Scratch;

/// The cheapest route.
impl Planner {
    /// The cheapest route with no wall or hazard in its footprint. With no rates it is the shortest,
    /// and where every rate is 0 it takes the fewest steps.
    ///
    /// With several cells or [places](crate::Places) at an end, it joins whichever start and goal are
    /// cheapest, and leaves out those that are [blocked](Self::is_blocked). Only starts may have
    /// starting costs.
    ///
    /// It takes about O(cells) time and up to 13 bytes per cell, but only for the cells that it reaches.
    pub fn route<'a>(
        &self,
        ends: Ends<impl Into<PlacesView<'a>>, impl Into<PlacesView<'a>>>,
    ) -> Result<Outcome<Route>, Error> {
        self.route_between(ends.into_views().checked_sets()?)
    }

    /// The cost of [`Self::route`].
    pub fn least_cost<'a>(
        &self,
        ends: Ends<impl Into<PlacesView<'a>>, impl Into<PlacesView<'a>>>,
    ) -> Result<Outcome<f64>, Error> {
        let ends = ends.into_views();
        let kept = found!(self.check_ends(ends.checked_sets()?)?);
        Ok(self.cheapest(kept.as_sets())?.map(|route| route.cost))
    }

    pub(super) fn route_between(&self, ends: EndSets<'_>) -> Result<Outcome<Route>, Error> {
        let kept = found!(self.check_ends(ends)?);
        if self.options.keeps_clear() {
            // The answer needs it, and with it the obstacles are quicker to repair.
            self.field()?;
        }
        let route = found!(self.cheapest(kept.as_sets())?);
        self.with_clearance(route, kept.as_sets()).map(Ok)
    }

    /// Prepares for many calls of [`Self::route`].
    ///
    /// It labels the map's connected components, so that a goal that is walled off needs no search.
    /// A planner that is not prepared does that once such a goal has been slow to rule out, or it has
    /// found a few dozen long routes.
    ///
    /// On eight moves with no rates or cut corners, it also indexes the walls' corners, which takes
    /// as long as some hundreds of queries. An edit sets that index aside.
    ///
    /// With both a floor and [grace](Self::grace), each query has its own map, and this only computes
    /// the field.
    pub fn prepare_routes(&self) -> Result<(), Error> {
        self.options.check()?;
        if self.options.keeps_clear() {
            self.field()?;
        }
        if self.has_graced_floor() {
            self.cost_model().map(drop)
        } else {
            // Any two ends choose the same engine.
            let (obstacles, ends) = (self.clear_obstacles()?, Ends::corners(self.terrain.shape()));
            least_cost::prepare(&self.problem(obstacles, ends.as_sets())?, obstacles)
        }
    }

    /// Checks the settings and `ends`, and leaves out those that are blocked.
    pub(super) fn check_ends<'a>(&self, ends: EndSets<'a>) -> Result<Outcome<KeptEnds<'a>>, Error> {
        self.options.check()?;
        ends.starts.check_any("starts")?;
        ends.goals.check_any("goals")?;
        ends.check_inside(self.terrain.shape())?;
        if let Some(kept) = ends.filtered(|cell| !self.is_blocked(cell))? {
            return Ok(Ok(kept));
        }
        // The cell to suggest in place of a blocked end must keep the floor too.
        let nearest_open = |cell| {
            let walls = if self.has_graced_floor() {
                self.terrain.walls()
            } else {
                self.clear_obstacles()?.blocked()
            };
            Ok(Forbidden { walls, ..self.forbidden() }
                .nearest_open(cell)
                .or_else(|| self.forbidden().nearest_open(cell)))
        };
        Ok(Err(match ends.starts.cells.iter().all(|&cell| self.is_blocked(cell)) {
            true => NoRoute::StartBlocked { nearest_open: nearest_open(ends.starts.cells[0])? },
            false => NoRoute::GoalBlocked { nearest_open: nearest_open(ends.goals.cells[0])? },
        }))
    }

    /// Adds to a cheapest route what the settings ask for.
    pub(super) fn with_clearance(&self, route: Route, ends: EndSets<'_>) -> Result<Route, Error> {
        if !self.options.keeps_clear() {
            return Ok(route);
        }
        let (clearance, floor) = (self.clearance(Some(ends))?, self.options.floor());
        self.with_waypoints(
            self.with_pinch(route, &clearance, clearance.rank_keeping(floor)),
            &clearance,
            floor,
        )
    }

    pub(super) fn cheapest(&self, ends: EndSets<'_>) -> Result<Outcome<Route>, Error> {
        self.with_scratch(|scratch| {
            let Some(route) = self.search(scratch, ends, self.options.budget())? else {
                return self.explain(scratch, ends).map(Err);
            };
            Ok(if route.cost <= self.options.budget() {
                Ok(route)
            } else {
                Err(NoRoute::OverBudget)
            })
        })
    }

    /// The cheapest route. `None` if there is none within `budget`, though one beyond it may be given.
    fn search(
        &self,
        scratch: &mut Scratch,
        ends: EndSets<'_>,
        budget: f64,
    ) -> Result<Option<Route>, Error> {
        let obstacles =
            if self.has_graced_floor() { self.wall_obstacles()? } else { self.clear_obstacles()? };
        let Some(kept) = ends.filtered(|cell| !obstacles.blocked().contains(cell))? else {
            return Ok(None);
        };
        let problem = Problem { budget, ..self.problem(obstacles, kept.as_sets())? };
        let cells = if self.has_graced_floor() {
            let clearance = self.clearance(Some(ends))?;
            let floor = clearance.rank_keeping(self.options.floor());
            least_cost::route_above(&problem, obstacles, &clearance.capacities, floor, scratch)?
        } else {
            least_cost::route(&problem, obstacles, scratch)?
        };
        Ok(cells.map(|cells| self.measure(&problem, cells)))
    }

    /// Why a search between checked `ends` found nothing.
    pub(super) fn explain(
        &self,
        scratch: &mut Scratch,
        ends: EndSets<'_>,
    ) -> Result<NoRoute, Error> {
        let (has_budget, may_forbid) =
            (self.options.budget().is_finite(), self.cost_model()?.may_forbid());
        if self.options.floor() > 0.0 {
            if let Err(reason) =
                self.best_rank_off_hazards(scratch, &self.clearance(Some(ends))?, ends)?
            {
                return Ok(reason);
            }
        } else if !(has_budget || may_forbid)
            || least_cost::is_disconnected(
                &self.problem(self.clear_obstacles()?, ends)?,
                scratch,
                usize::MAX,
            )?
        {
            return Ok(NoRoute::WalledOff);
        }
        let is_too_steep =
            may_forbid && (!has_budget || self.search(scratch, ends, f64::INFINITY)?.is_none());
        Ok(if is_too_steep { NoRoute::TooSteep } else { NoRoute::OverBudget })
    }
}
