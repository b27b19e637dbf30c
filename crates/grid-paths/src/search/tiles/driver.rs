//! Runs one search until its goals or its whole surface are known.

use grid_core::internal::{PARALLEL_CELLS, for_each};
use grid_core::{Error, Grid};

use super::costs::TiledCosts;
use super::rounds::{Memory, Search, State, advance};
use super::visit::Visitor;
use crate::model::problem::{Problem, StopAt};
use crate::search::backtrace::Costs;

/// Looking up so many goals takes less time than a visit.
const GOALS_PER_VISIT: usize = 16;

/// Whether a search whose keys are at `lowest` may yet find a route of `cost`, allowing for their rounding. The
/// `offset` is a goal's cost less its key.
pub(super) fn may_reach(lowest: f64, offset: f64, cost: f64) -> bool {
    lowest + offset <= cost + 1e-12 * (cost.abs() + offset.abs())
}

/// A goal's cost less its key. Several goals must have one potential.
pub(super) fn key_offset(stencil: &dyn Visitor) -> f64 {
    stencil.problem().goals.cells.first().map_or(0.0, |goal| -stencil.potential(goal.axes()))
}

/// Every cell's least cost: infinite out of reach, and past the budget. The potential must be 0.
pub(in crate::search) fn surface(stencil: &dyn Visitor) -> Result<Grid<f64>, Error> {
    let &Problem { budget, monitor, .. } = stencil.problem();
    let tiling = stencil.tiling();
    let mut state = State::new(TiledCosts::surface(tiling, monitor)?)?;
    advance(&mut [Search::new(stencil, &mut state)?], &mut Vec::new(), &mut |all| {
        all[0].lowest <= budget
    })?;
    let mut costs = state.costs.into_grid()?;
    if budget.is_finite() {
        for_each(tiling.shape.area(), costs.as_mut_slice().chunks_mut(PARALLEL_CELLS), |costs| {
            for cost in costs {
                *cost = if *cost <= budget { *cost } else { f64::INFINITY };
            }
            Ok::<(), Error>(())
        })?;
    }
    Ok(costs)
}

/// The least costs of the goals, and of every cell of every cheapest route to them. In any direction, where there
/// is no choosing among such routes, one that ties over free ground may be left out. Other cells have the cost of
/// some route, or infinity.
pub(in crate::search) fn partial_costs<'m>(
    stencil: &dyn Visitor,
    stop_at: StopAt,
    Memory { states: [kept, _], desks }: &'m mut Memory,
) -> Result<&'m TiledCosts, Error> {
    let (problem @ &Problem { goals, budget, .. }, offset) =
        (stencil.problem(), key_offset(stencil));
    let (state, has_ties) = (State::fresh(kept, stencil)?, !problem.is_any_direction());
    let (mut needed, mut next_look) = (f64::INFINITY, 0);
    advance(&mut [Search::new(stencil, state)?], desks, &mut |all| {
        let search = &all[0];
        if search.visits >= next_look {
            next_look = search.visits + goals.cells.len() / GOALS_PER_VISIT;
            let costs =
                goals.least_by_label(|goal| search.costs().cost(goal)).map(|goal| goal.cost);
            let choose = if stop_at == StopAt::AnyGoal { f64::min } else { f64::max };
            needed = costs.reduce(choose).unwrap_or(needed);
        }
        may_reach(search.lowest, offset, budget.min(needed)) && (has_ties || search.lowest < needed)
    })?;
    Ok(&state.costs)
}
