//! A planner's answer.

use grid_core::{Cell, Error, Vertex};

use super::clearance::Clearance;
use super::state::Planner;
use crate::model::capacity::Rank;
use crate::model::ends::Ends;
use crate::model::line::Path;
use crate::model::problem::Problem;
#[cfg(any(test, feature = "serde"))]
use crate::model::stored;

/// A route over a terrain.
///
/// Its *footprint* is the cells that its steps need: every cell of each step's bounding box, or with
/// [cut corners](crate::Corners::Cut) only those that the step passes through.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Route {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The sum of the steps' costs, and any starting cost. On the level, a step costs its length times
    /// its rate.
    pub cost: f64,
    /// The lowest clearance in the footprint, which may be infinite. `None` if neither the question
    /// nor a setting involves clearance.
    #[cfg_attr(any(test, feature = "serde"), serde(default, with = "stored::optional_unbounded"))]
    pub clearance: Option<f64>,
    /// A cell of the footprint that has `clearance`, if that is finite. On a safest route it is an
    /// end, or the place that no clearer route gets past.
    pub pinch: Option<Cell>,
    /// If [asked for](Planner::waypoints), a few of `cells`, the ends included, to join by straight lines.
    ///
    /// No segment touches a wall or a hazard that the route avoids. With the Euclidean metric, every
    /// point of a segment keeps the floor, grace aside, and keeps the lowest clearance of the cells
    /// that it replaces to within a cell's longer side. On the ground, with rates or heights, or
    /// with cut corners, only cells in a straight line merge.
    pub waypoints: Option<Vec<Cell>>,
    /// Its ups and downs, on a terrain with heights.
    pub slopes: Option<RouteSlopes>,
    /// From [`Planner::route_or_nearest`], the straight line from its last cell to the goal, which is
    /// 0 if it gets there.
    pub short_by: Option<f64>,
    /// In [any direction](crate::Moves::Any), the route itself: straight segments from the start's centre to
    /// the goal's, with no vertex that lies on a straight line between its neighbours. Round the Earth,
    /// a line that leaves by one edge has a vertex there, and the next at the other edge.
    ///
    /// Then `cells` are those that it passes through, `length` is its own, and `cost` is what the
    /// [surface](Planner::surface) has at the goal.
    #[cfg_attr(any(test, feature = "serde"), serde(default))]
    pub line: Option<Vec<Vertex>>,
}

/// The ups and downs of a [`Route`]. Heights are in the unit of its length. A step of
/// [two halves](crate::SlopeCost) counts as two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RouteSlopes {
    /// The sum of the rises of the steps that go up.
    pub climb: f64,
    /// The sum of the falls of those that go down, from 0 up.
    pub descent: f64,
    /// The grade of the steepest step, up or down, in percent.
    pub steepest: f64,
}

impl Planner {
    /// Gives the `path` that solves `problem` its length, cost and slopes.
    pub(super) fn measure(&self, problem: &Problem<'_>, path: impl Into<Path>) -> Route {
        let Path { cells, line } = path.into();
        let (cost_model, neighbourhood) = (&problem.cost_model, &self.options.neighbourhood);
        let length = match &line {
            Some(line) => line.length,
            None => cost_model.route_length(neighbourhood, &cells),
        };
        let slopes = cost_model.slopes.map(|slopes| {
            let mut sums = RouteSlopes { climb: 0.0, descent: 0.0, steepest: 0.0 };
            for step in cells.windows(2) {
                let (from, step) = (step[0], neighbourhood.step(step[0], step[1]));
                let profile = slopes.profile(step, slopes.around(neighbourhood.wrap, from));
                let parts = profile.heights().windows(2);
                let run = cost_model.step_length(neighbourhood, from, step) / parts.len() as f64;
                for rise in parts.map(|part| (part[1] - part[0]) * slopes.scale) {
                    *(if rise > 0.0 { &mut sums.climb } else { &mut sums.descent }) += rise.abs();
                    sums.steepest = sums.steepest.max(100.0 * rise.abs() / run);
                }
            }
            sums
        });
        let cost = line.as_ref().map_or_else(|| problem.total_cost(&cells), |line| line.cost);
        Route {
            cells,
            length,
            cost,
            clearance: None,
            pinch: None,
            waypoints: None,
            slopes,
            short_by: None,
            line: line.map(|line| line.vertices),
        }
    }

    /// The ups and downs along some `cells`, on a terrain with heights.
    #[doc(hidden)]
    pub fn slopes_of(&self, cells: &[Cell]) -> Result<Option<RouteSlopes>, Error> {
        let ends = Ends::new(cells[0], cells[0]);
        Ok(self
            .measure(&self.problem(self.clear_obstacles()?, ends.as_sets())?, cells.to_vec())
            .slopes)
    }

    /// Adds the clearance and the pinch to a route that was found for `floor`.
    pub(super) fn with_pinch(&self, route: Route, clearance: &Clearance<'_>, floor: Rank) -> Route {
        let pinch = clearance.capacities.pinch(&self.options.neighbourhood, &route.cells, floor);
        let lowest = clearance.length(pinch.rank);
        Route { clearance: Some(lowest), pinch: lowest.is_finite().then_some(pinch.cell), ..route }
    }

    /// Adds waypoints that keep `floor`, if they are wanted.
    pub(super) fn with_waypoints(
        &self,
        route: Route,
        clearance: &Clearance<'_>,
        floor: f64,
    ) -> Result<Route, Error> {
        let waypoints = self
            .options
            .waypoints
            .then(|| self.straighten(&route.cells, clearance, floor))
            .transpose()?;
        Ok(Route { waypoints, ..route })
    }
}
