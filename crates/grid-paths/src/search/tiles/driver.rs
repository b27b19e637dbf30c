//! Runs one search until its goals or its whole surface are known.

use grid_core::internal::{PARALLEL_CELLS, for_each};
use grid_core::{Error, Grid};

use super::costs::TiledCosts;
use super::rounds::{Memory, Search, State, advance};
use super::stencil::Stencil;
use super::tiling::Tiling;
use crate::model::problem::{Problem, StopAt};

/// Looking up so many goals takes less time than a visit.
const GOALS_PER_VISIT: usize = 16;

/// Every cell's least cost: infinite out of reach, and past the budget.
pub(crate) fn surface<S: Stencil>(stencil: &S, problem: &Problem<'_>) -> Result<Grid<f64>, Error> {
    let Problem { sources, budget, monitor, .. } = *problem;
    let tiling = Tiling::new::<S::Window>(problem.shape(), stencil.reach());
    let mut state = State::new(TiledCosts::surface(tiling, monitor)?)?;
    let mut searches = [Search::new(stencil, sources, &mut state)?];
    advance(&mut searches, &mut Vec::new(), monitor, &mut |all| all[0].lowest <= budget)?;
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

/// The costs as far as the goals. Those up to the goals' are as in the [`surface`], and others may be higher.
pub(crate) fn partial_costs<'m, S: Stencil>(
    stencil: &S,
    problem: &Problem<'_>,
    stop_at: StopAt,
    Memory { states: [kept, _], desks }: &'m mut Memory<S::Window>,
) -> Result<&'m TiledCosts, Error> {
    let Problem { sources, goals, budget, monitor, .. } = *problem;
    let state = State::fresh(kept, stencil, problem.shape())?;
    let (mut needed, mut next_look) = (f64::INFINITY, 0);
    advance(&mut [Search::new(stencil, sources, state)?], desks, monitor, &mut |all| {
        let search = &all[0];
        if search.visits >= next_look {
            next_look = search.visits + goals.cells.len() / GOALS_PER_VISIT;
            let costs =
                goals.least_by_label(|goal| search.costs().cost(goal)).map(|goal| goal.cost);
            let choose = if stop_at == StopAt::AnyGoal { f64::min } else { f64::max };
            needed = costs.reduce(choose).unwrap_or(needed);
        }
        search.lowest <= budget && search.lowest < needed
    })?;
    Ok(&state.costs)
}
