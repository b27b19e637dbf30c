//! The route that stays farthest from every hazard.

use grid_core::{Cell, Corners, Error, Metric};

use super::clearance::{Clearance, reaches};
use super::{Planner, Route};
use crate::ends::EndSets;
use crate::forbidden::Forbidden;
use crate::kernel::Scratch;
use crate::kernel::ground::Ground;
use crate::kernel::merge_tree::MergeTree;
use crate::kernel::relief::Rank;
use crate::kernel::tariff::Tariff;
use crate::outcome::found;
use crate::{Ends, Limit, NoRoute, Outcome};

/// The cheapest of the safest routes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SafestRoute {
    /// Its clearance is `best_clearance`, less any [slack](Planner::slack).
    pub route: Route,
    /// The highest clearance that any route has. Infinite if no hazard is in reach.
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
    /// near, that needs a new mask of the cells that are clear enough: O(cells) time, and a bit per cell.
    pub fn safest(&self, ends: Ends) -> Result<Outcome<SafestRoute>, Error> {
        found!(self.admit_to_safest(ends)?);
        let clearance = self.clearance(Some(ends.as_sets()))?;
        self.with_scratch(|scratch| {
            let best = found!(self.best_rank(scratch, &clearance, ends.as_sets())?);
            let best_clearance = clearance.length(best);
            let floor =
                self.options.floor().max(best_clearance - self.options.slack.unwrap_or(0.0));
            let rank = if best_clearance > 0.0 { clearance.rank_keeping(floor) } else { 0 };
            let ground = self.ground(self.wall_layout()?)?;
            let cells =
                self.route_above(scratch, ground, &clearance.relief, rank, ends.as_sets())?;
            let route = self.measure(found!(cells.ok_or(NoRoute::OverBudget)))?;
            let mut route =
                self.with_waypoints(self.with_pinch(route, &clearance, rank), &clearance, floor)?;
            if route.pinch.is_some() && route.clearance == Some(best_clearance) {
                route.pinch = Some(self.narrows(scratch, &clearance, &route.cells, best)?);
            }
            let limited_by =
                best_clearance.is_finite().then(|| limit(&clearance, ends, best_clearance));
            Ok(if route.cost <= ground.budget {
                Ok(SafestRoute { route, best_clearance, limited_by })
            } else {
                Err(NoRoute::OverBudget)
            })
        })
    }

    /// The highest clearance that any route has, whatever it costs.
    ///
    /// After the field, this floods 64 cells to an operation at a few floors: O(cells · log levels)
    /// time at worst, and half a byte per cell.
    pub fn best_clearance(&self, ends: Ends) -> Result<Outcome<f64>, Error> {
        found!(self.admit_to_safest(ends)?);
        let clearance = self.clearance(Some(ends.as_sets()))?;
        Ok(self
            .with_scratch(|scratch| self.best_rank(scratch, &clearance, ends.as_sets()))?
            .map(|rank| clearance.length(rank)))
    }

    /// Prepares for many calls of [`Self::best_clearance`] or [`Self::safest`], by building an index
    /// of 4 bytes per cell that gives any best clearance in O(log cells) time. An edit to a wall or a
    /// hazard drops it. With [grace](Self::grace) no index can help, and this only computes the field.
    pub fn prepare_safest(&self) -> Result<(), Error> {
        self.options.check()?;
        let relief = self.clearance(None)?.relief;
        if self.options.grace.is_none() {
            self.caches.merge_tree.get_or_make(|| {
                MergeTree::new(&relief, &self.options.gait, &self.options.monitor)
            })?;
        }
        self.wall_layout().and(self.tariff()).map(drop)
    }

    fn admit_to_safest(&self, ends: Ends) -> Result<Outcome<()>, Error> {
        self.options.check()?;
        ends.check_inside(self.terrain.shape())?;
        Ok(Forbidden { hazards: None, ..self.forbidden() }.admit(ends))
    }

    /// The best rank between `ends`, if it keeps the floor.
    fn best_rank(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Outcome<Rank>, Error> {
        let best = found!(self.widest(scratch, clearance, ends)?.ok_or(NoRoute::WalledOff));
        self.check_floor(scratch, clearance, ends, best)
    }

    /// As [`Self::best_rank`], for routes that may touch no hazard.
    pub(super) fn best_rank_off_hazards(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Outcome<Rank>, Error> {
        let best =
            self.widest(scratch, clearance, ends)?.filter(|&best| clearance.length(best) > 0.0);
        self.check_floor(scratch, clearance, ends, found!(best.ok_or(NoRoute::WalledOff)))
    }

    fn widest(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
    ) -> Result<Option<Rank>, Error> {
        match self.caches.merge_tree.get().zip(ends.single()) {
            Some((tree, ends)) => Ok(tree.widest(&clearance.relief, ends)),
            None => scratch.floods.widest(
                &clearance.relief,
                &self.options.gait,
                ends,
                &self.options.monitor,
            ),
        }
    }

    /// What holds down a route of the `best` rank, just after [`Self::widest`].
    fn narrows(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        cells: &[Cell],
        best: Rank,
    ) -> Result<Cell, Error> {
        let (relief, gait, ends) =
            (&clearance.relief, &self.options.gait, Ends::new(cells[0], cells[cells.len() - 1]));
        if self.caches.merge_tree.get().is_some() {
            scratch.floods.enclose(relief, gait, ends.as_sets(), best, &self.options.monitor)?;
        }
        Ok(scratch.floods.narrows(relief, gait, cells, best))
    }

    /// `best` if it keeps the floor, or else where and why no route does.
    fn check_floor(
        &self,
        scratch: &mut Scratch,
        clearance: &Clearance<'_>,
        ends: EndSets<'_>,
        best: Rank,
    ) -> Result<Outcome<Rank>, Error> {
        let (best_clearance, floor, gait) =
            (clearance.length(best), self.options.floor(), self.options.gait);
        if reaches(best_clearance, floor) {
            return Ok(Ok(best));
        }
        let ground = Ground {
            layout: self.wall_layout()?,
            gait,
            tariff: Tariff::LENGTH,
            budget: f64::INFINITY,
            monitor: &self.options.monitor,
        };
        let cells: Vec<Cell> = found!(
            self.route_above(scratch, ground, &clearance.relief, best, ends)?
                .ok_or(NoRoute::WalledOff)
        );
        let ends = Ends::new(cells[0], cells[cells.len() - 1]);
        let limited_by = limit(clearance, ends, best_clearance);
        let pinch = self.narrows(scratch, clearance, &cells, best)?;
        let widest_radius = Some(best_clearance - self.options.half_diagonal())
            .filter(|&radius| radius >= 0.0 && self.measures_for_a_disc());
        Ok(Err(NoRoute::TooNarrow { best_clearance, floor, pinch, limited_by, widest_radius }))
    }

    /// Whether setting a radius would leave the field and the steps as they are.
    fn measures_for_a_disc(&self) -> bool {
        self.options.radius.is_some()
            || (self.options.metric() == Metric::Euclidean
                && self.options.gait.corners == Corners::Avoid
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
