//! Routes and surfaces on a flat map.

use grid_core::{Cell, Error, Grid};

use super::stencil::{Steps, Window};
use crate::model::problem::{Problem, StopAt};
use crate::search::backtrace::{Backtrace, erase_loops, route_to_cheapest};
use crate::search::fallback::{Attempt, Fallback};
use crate::search::step_search::is_often_free;
use crate::search::tiles::{self, Memory, TiledCosts};

/// The memory of the searches from the starts, and from the goals.
#[derive(Debug, Default)]
pub(crate) struct DeltaStepping(Memory<Window>);

impl DeltaStepping {
    /// The cheapest route to a goal. `None` if there is none within the budget, though one beyond
    /// it may be given.
    pub(crate) fn route(&mut self, problem: &Problem<'_>) -> Attempt<Option<Vec<Cell>>> {
        if problem.cost_model.least_rate() > 0.0 {
            return self.route_from_both_ends(problem);
        }
        // Two searches could meet anywhere among free cells, and the route would make that detour.
        if is_often_free(problem) {
            return Ok(Err(Fallback));
        }
        route_to_cheapest(problem, self.partial_costs(problem, StopAt::AnyGoal)?)
    }

    fn route_from_both_ends(&mut self, problem: &Problem<'_>) -> Attempt<Option<Vec<Cell>>> {
        let halves = [*problem, problem.reversed()];
        let (Some(meeting), costs) = tiles::meet(halves.map(Steps::new).each_ref(), &mut self.0)?
        else {
            return Ok(Ok(None));
        };
        let mut cells = vec![meeting.cell];
        for ((half, costs), cost) in halves.into_iter().zip(costs).zip(meeting.costs) {
            cells.reverse();
            if Backtrace::new(half, costs)?.extend(&mut cells, cost)?.is_err() {
                return Ok(Err(Fallback));
            }
        }
        // The halves can cross only where steps are lost in the rounding of the total.
        let cheapest_step = problem.cost_model.least_rate() * problem.neighbourhood.shortest_step();
        let largest = problem
            .sources
            .costs
            .iter()
            .fold(meeting.total(), |all, cost| all.max(2.0 * cost.abs()));
        let may_cross = cheapest_step <= largest * f64::EPSILON * cells.len() as f64;
        Ok(Ok(Some(if may_cross { erase_loops(&cells)? } else { cells })))
    }

    /// The least costs of every cell of every cheapest route to the goals. Other cells have the cost of
    /// some route, or infinity.
    pub(crate) fn partial_costs(
        &mut self,
        problem: &Problem<'_>,
        stop_at: StopAt,
    ) -> Result<&TiledCosts, Error> {
        tiles::partial_costs(&Steps::new(*problem), stop_at, &mut self.0)
    }
}

/// Every cell's least cost, for a problem with no goal: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<Grid<f64>, Error> {
    tiles::surface(&Steps::new(*problem))
}
