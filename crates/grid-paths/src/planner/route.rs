//! A planner's answer.

use grid_core::{Cell, Error};

use super::Planner;
use super::clearance::Clearance;

/// A route over a terrain.
///
/// Its *footprint* is the cells that its steps need: every cell of each step's bounding box, or with
/// [cut corners](crate::Corners::Cut) only those that the step passes through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The sum of each step's length times its rate.
    pub cost: f64,
    /// The lowest clearance in the footprint, which may be infinite. `None` if neither the question
    /// nor a setting involves clearance.
    pub clearance: Option<f64>,
    /// A cell of the footprint that has `clearance`, if that is finite.
    pub pinch: Option<Cell>,
    /// If [asked for](Planner::waypoints), a few of `cells`, the ends included, to join by straight lines.
    ///
    /// No segment touches a wall or a hazard that the route avoids. With the Euclidean metric, every
    /// point of a segment keeps the floor, grace aside, and keeps the lowest clearance of the cells
    /// that it replaces to within a cell's longer side. On a terrain with rates, or with cut corners,
    /// only cells in a straight line merge.
    pub waypoints: Option<Vec<Cell>>,
}

impl Planner {
    /// Measures a route that was found for `floor`.
    pub(super) fn describe(
        &self,
        cells: Vec<Cell>,
        clearance: Option<&Clearance<'_>>,
        floor: f64,
    ) -> Result<Route, Error> {
        let gait = &self.options.gait;
        let (length, cost) = (gait.route_length(&cells), self.tariff()?.route_cost(gait, &cells));
        let mut route =
            Route { cells, length, cost, clearance: None, pinch: None, waypoints: None };
        if let Some(clearance) = clearance {
            let lowest_possible = if floor > 0.0 { clearance.rank_keeping(floor) } else { 0 };
            let pinch = clearance.relief.pinch(gait, &route.cells, lowest_possible);
            let lowest = clearance.length(pinch.rank);
            (route.clearance, route.pinch) =
                (Some(lowest), lowest.is_finite().then_some(pinch.cell));
            if self.options.waypoints {
                route.waypoints = Some(self.straighten(&route.cells, clearance, floor)?);
            }
        }
        Ok(route)
    }
}
