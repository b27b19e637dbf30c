//! Every cell's least cost.

use grid_core::internal::require;
use grid_core::{Error, Grid};

use super::route::Route;
use super::state::Planner;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::ends::EndSets;
use crate::model::outcome::{Outcome, found};
use crate::model::places::PlacesView;
use crate::model::problem::Problem;
use crate::model::sources::Sources;
use crate::search::cost_surface::CostSurface;
use crate::solve::least_cost;

/// The least cost from some starts to every cell, from [`Planner::surface`].
///
/// ```
/// use grid_paths::{Cell, Direction, Grid, Planner, Terrain};
///
/// let rates = Grid::from_rows([[1, 5, 1, 1]])?;
/// let planner = Planner::new(Terrain::open(rates.shape()).with_rates(rates)?);
/// let starts = [Cell::new(0, 0), Cell::new(0, 3)];
/// let surface = planner.surface(&starts, Direction::Outbound)??;
/// assert_eq!(surface.costs().as_slice(), [0.0, 5.0, 1.0, 0.0]);
/// assert_eq!(surface.allocation()?.as_slice(), [0, 0, 1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Surface<'a> {
    planner: &'a Planner,
    starts: PlacesView<'a>,
    direction: Direction,
    graced: Option<ObstacleMap>,
    searched: CostSurface,
}

/// Which way the routes of a [`Surface`] run. It matters where slopes or [`Charge::Enter`](crate::Charge::Enter)
/// make the way back cost more or less than the way there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// From a place to each cell.
    #[default]
    Outbound,
    /// From each cell to a place.
    Inbound,
}

impl Direction {
    fn orient(self, problem: Problem<'_>) -> Problem<'_> {
        match self {
            Self::Outbound => problem,
            Self::Inbound => Problem { cost_model: problem.cost_model.reversed(), ..problem },
        }
    }
}

/// Cost surfaces.
impl Planner {
    /// Every cell's cost of a [route](Self::route) from any of `starts`, or to any. Those that are
    /// [blocked](Self::is_blocked) or below the floor are left out, and have an infinite cost. Any
    /// [grace](Self::grace) lies around the starts.
    ///
    /// It takes about O(cells) time, and 8 to 13 bytes per cell.
    pub fn surface<'a>(
        &'a self,
        starts: impl Into<PlacesView<'a>>,
        direction: Direction,
    ) -> Result<Outcome<Surface<'a>>, Error> {
        let starts = starts.into();
        let kept =
            found!(self.check_ends(EndSets { starts: starts.sources(), goals: starts.sources() })?);
        let graced = self.graced_obstacles(kept.as_sets())?;
        let searched = least_cost::surface(
            &direction.orient(self.graced_problem(graced.as_ref(), kept.as_sets())?),
        )?;
        Ok(Ok(Surface { planner: self, starts, direction, graced, searched }))
    }

    /// What is blocked for routes between `ends`, where grace makes that differ from the usual.
    pub(super) fn graced_obstacles(&self, ends: EndSets<'_>) -> Result<Option<ObstacleMap>, Error> {
        if !self.has_graced_floor() {
            return Ok(None);
        }
        let clearance = self.clearance(Some(ends))?;
        Ok(Some(ObstacleMap::new(
            clearance.capacities.below(clearance.rank_keeping(self.options.floor()))?,
        )))
    }

    fn graced_problem<'a>(
        &'a self,
        graced: Option<&'a ObstacleMap>,
        ends: EndSets<'a>,
    ) -> Result<Problem<'a>, Error> {
        self.problem(graced.map_or_else(|| self.clear_obstacles(), Ok)?, ends)
    }
}

impl Surface<'_> {
    /// Each cell's least cost: infinite where it is out of reach, or past the [limit](Planner::max_cost).
    pub fn costs(&self) -> &Grid<f64> {
        &self.searched.costs
    }

    /// [`Self::costs`], to keep.
    pub fn into_costs(self) -> Grid<f64> {
        self.searched.costs
    }

    /// For each cell, the position of the start or place that is cheapest for it, or −1 where its
    /// cost is infinite. A cell that two places share goes to the cheaper, and then the earlier. It
    /// takes O(cells) time, and up to 8 more bytes per cell.
    pub fn allocation(&self) -> Result<Grid<i32>, Error> {
        let ends = EndSets { starts: self.starts.sources(), goals: Sources::default() };
        self.searched.allocation(
            &self.direction.orient(self.planner.graced_problem(self.graced.as_ref(), ends)?),
        )
    }

    /// What [`Planner::route`] gives for the starts and `goals`, mostly with no search.
    pub fn route_to<'a>(&self, goals: impl Into<PlacesView<'a>>) -> Result<Outcome<Route>, Error> {
        let goals = goals.into();
        let (planner, costs, ends) = (self.planner, self.costs(), self.ends(&goals)?);
        if planner.has_graced_floor() {
            return planner.route_between(ends);
        }
        let kept = found!(planner.check_ends(ends)?);
        let reached = ends.goals.cells.iter().copied().filter(|&goal| costs[goal].is_finite());
        let Some(goal) = reached.min_by(|&one, &other| costs[one].total_cmp(&costs[other])) else {
            return planner
                .with_scratch(|scratch| planner.explain(scratch, kept.as_sets()))
                .map(Err);
        };
        let problem = planner.graced_problem(None, kept.as_sets())?;
        let route = planner.measure(&problem, self.searched.route_to(&problem, goal)?);
        planner.with_clearance(route, kept.as_sets()).map(Ok)
    }

    /// For each cell, the cost of the best route through it from a start to one of `goals`: infinite
    /// where there is none within the [limit](Planner::max_cost). This takes a second surface.
    pub fn corridor<'a>(&self, goals: impl Into<PlacesView<'a>>) -> Result<Grid<f64>, Error> {
        let (planner, goals) = (self.planner, goals.into());
        let Ok(kept) = planner.check_ends(self.ends(&goals)?)? else {
            return self.costs().view().map(|_| f64::INFINITY);
        };
        let obstacles = planner.graced_obstacles(kept.as_sets())?;
        let problem = planner.graced_problem(obstacles.as_ref(), kept.as_sets())?;
        let graced = obstacles.is_some().then(|| least_cost::surface(&problem)).transpose()?;
        least_cost::corridor(&problem, &graced.as_ref().unwrap_or(&self.searched).costs)
    }

    fn ends<'a>(&'a self, goals: &'a PlacesView<'_>) -> Result<EndSets<'a>, Error> {
        let problem = "has the costs of reaching its places, and so takes no goal";
        require(self.direction == Direction::Outbound, "inbound", problem)?;
        Ok(EndSets {
            starts: self.starts.sources(),
            goals: goals.sources().without_costs("goals")?,
        })
    }
}
