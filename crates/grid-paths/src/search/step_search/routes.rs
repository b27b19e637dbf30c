//! Routes and surfaces, on whichever stencil suits the map.

use grid_core::{Cell, Error, Grid};

use crate::model::problem::{Problem, StopAt};
use crate::search::backtrace::{Backtrace, erase_loops, route_to_cheapest};
use crate::search::brick_stencil::Bricks;

use crate::search::step_stencil::Steps;
use crate::search::tiles::{self, Memory, TiledCosts, Visitor};

fn stencil<'a>(problem: Problem<'a>) -> Box<dyn Visitor + 'a> {
    if problem.shape().is_volume() {
        Box::new(Bricks::new(problem))
    } else {
        Box::new(Steps::new(problem))
    }
}

/// The cheapest route to a goal. `None` if there is none within the budget, though one beyond
/// it may be given.
pub(crate) fn route(
    problem: &Problem<'_>,
    memory: &mut Memory,
) -> Result<Option<Vec<Cell>>, Error> {
    if problem.cost_model.least_rate() > 0.0 {
        return route_from_both_ends(problem, memory);
    }
    // Two searches could meet anywhere among free cells, and the route would make that detour.

    route_to_cheapest(problem, partial_costs(problem, StopAt::AnyGoal, memory)?)
}

fn route_from_both_ends(
    problem: &Problem<'_>,
    memory: &mut Memory,
) -> Result<Option<Vec<Cell>>, Error> {
    let halves = [*problem, problem.reversed()];
    let [onward, back] = halves.map(stencil);
    let (Some(meeting), costs) = tiles::meet([&*onward, &*back], memory)? else {
        return Ok(None);
    };
    let mut cells = vec![meeting.cell];
    for ((half, costs), cost) in halves.into_iter().zip(costs).zip(meeting.costs) {
        cells.reverse();
        Backtrace::new(half, costs)?.extend(&mut cells, cost)?;
    }
    // The halves can cross only where steps are lost in the rounding of the total.
    let cheapest_step = problem.cost_model.least_rate() * problem.neighbourhood.shortest_step();
    let largest =
        problem.sources.costs.iter().fold(meeting.total(), |all, cost| all.max(2.0 * cost.abs()));
    let may_cross = cheapest_step <= largest * f64::EPSILON * cells.len() as f64;
    Ok(Some(if may_cross { erase_loops(&cells)? } else { cells }))
}

/// The least costs of every cell of every cheapest route to the goals. Other cells have the cost of
/// some route, or infinity.
pub(crate) fn partial_costs<'m>(
    problem: &Problem<'_>,
    stop_at: StopAt,
    memory: &'m mut Memory,
) -> Result<&'m TiledCosts, Error> {
    tiles::partial_costs(&*stencil(*problem), stop_at, memory)
}

/// Every cell's least cost, for a problem with no goal: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<Grid<f64>, Error> {
    tiles::surface(&*stencil(*problem))
}
