//! A planner's routes as answers.

use grid_core::{Cell, Terrain, Vertex};
use grid_paths::{Outcome, Route};

use crate::numbers::{duration, rounded};
use crate::{Answer, CostMeasure, Result, RouteFields, Setup, Solution, Station};

/// The fields of a planner's route, or only its cost if no more is wanted.
pub(crate) fn fields_of(setup: &Setup, route: Route) -> Result<RouteFields> {
    let Route { cells, length, cost, clearance, pinch, waypoints, slopes, short_by, line, .. } =
        route;
    let fields = match setup.options.value_only {
        true => RouteFields::default(),
        false => RouteFields {
            clearance,
            pinch,
            climb: slopes.map(|it| it.climb),
            descent: slopes.map(|it| it.descent),
            steepest: slopes.map(|it| it.steepest),
            ..with_line(setup, setup.route_fields(cells, length, waypoints)?, line)
        },
    };
    Ok(RouteFields { cost: Some(cost), short_by, ..fields })
}

/// Adds the `line` of a route in any direction, which its points then follow.
fn with_line(setup: &Setup, fields: RouteFields, line: Option<Vec<Vertex>>) -> RouteFields {
    let placed = line.as_ref().zip(setup.context.georeference());
    let points = placed.map(|(line, map)| line.iter().map(|&at| map.rounded_centre(at)).collect());
    RouteFields { points: points.or(fields.points), line, ..fields }
}

/// The answer that a search's `outcome` makes.
pub(crate) fn answer_of(setup: &Setup, outcome: Outcome<Route>) -> Result<Outcome<Answer>> {
    Ok(match outcome {
        Ok(route) => Ok(Answer { route: fields_of(setup, route)?, ..setup.found() }),
        Err(reason) => Err(reason),
    })
}

/// The heights along `cells`, if there are slopes.
pub(crate) fn profile(setup: &Setup, terrain: &Terrain, cells: &[Cell]) -> Option<Vec<Station>> {
    let (heights, scale) = (terrain.heights()?, setup.options.height_scale.unwrap_or(1.0));
    let (mut distance, mut last) = (0.0, *cells.first()?);
    let station = |&cell: &Cell| {
        distance += terrain.distance(std::mem::replace(&mut last, cell), cell);
        Some(Station { distance, height: scale * heights.get(cell)? })
    };
    cells.iter().map(station).collect()
}

/// Gives the answer of `safest`, `route` or `cheapest` its headline.
pub(crate) fn conclude(setup: &Setup, outcome: Outcome<Answer>) -> Solution {
    let answer = match outcome {
        Ok(answer) => answer,
        Err(reason) => return setup.no_route(reason),
    };
    let (route, length) = (&answer.route, |length| setup.context.length(length));
    let cost = route.cost.unwrap_or_default();
    let headline = match (answer.best_clearance, route.length) {
        (Some(best), None) => format!("Best clearance: {}", length(best)),
        (Some(best), _) => {
            format!("Safest route: clearance {}", length(route.clearance.unwrap_or(best)))
        }
        (None, run) => match (setup.measure, run) {
            (CostMeasure::Length, _) => format!("Shortest route: {}", length(run.unwrap_or(cost))),
            (CostMeasure::SurfaceLength, _) => {
                format!("Shortest route: {} over the slopes", length(cost))
            }
            (CostMeasure::Seconds, _) => format!("Quickest route: {}", duration(cost)),
            (CostMeasure::Comfort, Some(run)) => format!("Comfortable route: {}", length(run)),
            _ => format!("Cheapest route: cost {}", rounded(cost)),
        },
    };
    setup.solution(answer, headline)
}

/// As [`conclude`], with the profile of a route over the slopes of `terrain`.
pub(crate) fn conclude_on(setup: &Setup, terrain: &Terrain, outcome: Outcome<Answer>) -> Solution {
    let solution = conclude(setup, outcome);
    let cells = solution.answer.route.cells.as_deref();
    Solution { profile: cells.and_then(|cells| profile(setup, terrain, cells)), ..solution }
}
