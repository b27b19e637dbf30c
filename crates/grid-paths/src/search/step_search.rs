//! Routes and surfaces by Δ-stepping, over the steps between neighbouring cells.

use std::fmt;

use grid_core::{Cell, Error, Grid};

use super::backtrace::{Backtrace, Costs, erase_loops, route_to_cheapest};
use super::delta_stepping::{self, Memory, Search, Stencil, Tile, TileCache, meet, run};
use super::fallback::{Attempt, Fallback};
use crate::model::problem::{Problem, StopAt};

/// A tile whose costs are sums of the cost model's steps, so that a route can be traced back by them.
pub(crate) trait StepTile: Tile {
    fn stencil(problem: Problem<'_>) -> Result<impl Stencil<Tile = Self>, Error>;
}

/// The memory of the searches from the starts, and from the goals.
pub(crate) struct StepSearch<T: Tile>(pub(super) [Option<Memory<T>>; 2]);

impl<T: Tile> Default for StepSearch<T> {
    fn default() -> Self {
        Self([None, None])
    }
}

impl<T: Tile> fmt::Debug for StepSearch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: StepTile> StepSearch<T>
where
    TileCache<T>: Costs,
{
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
        let Ok(cache) = self.partial_costs(problem, StopAt::AnyGoal)? else {
            return Ok(Err(Fallback));
        };
        route_to_cheapest(problem, cache)
    }

    fn route_from_both_ends(&mut self, problem: &Problem<'_>) -> Attempt<Option<Vec<Cell>>> {
        let [outward, inward] = self.0.each_mut().map(|kept| Memory::sized(kept, problem.shape()));
        let (outward, inward) = (outward?, inward?);
        let (onward, back) = (T::stencil(*problem)?, T::stencil(problem.reversed())?);
        let mut forward = Search::new(&onward, problem.sources, problem.monitor, outward)?;
        let mut backward = Search::new(&back, problem.goals, problem.monitor, inward)?;
        let meeting = match meet([&mut forward, &mut backward], problem.goals, problem.budget)? {
            Ok(Some(meeting)) => meeting,
            failure => return Ok(failure.map(|_| None)),
        };
        let mut cells = vec![meeting.cell];
        for (problem, memory, cost) in
            [(*problem, outward, meeting.near), (problem.reversed(), inward, meeting.far)]
        {
            cells.reverse();
            if Backtrace::new(problem, &memory.cache)?.extend(&mut cells, cost)?.is_err() {
                return Ok(Err(Fallback));
            }
        }
        // The halves can cross only where steps are lost in the rounding of the total.
        let cheapest_step = problem.cost_model.least_rate() * problem.neighbourhood.shortest_step();
        let may_cross = cheapest_step <= meeting.total() * f64::EPSILON * cells.len() as f64;
        Ok(Ok(Some(if may_cross { erase_loops(&cells)? } else { cells })))
    }

    /// The least costs of every cell of every cheapest route to the goals. Other cells have the cost of
    /// some route, or infinity.
    pub(crate) fn partial_costs(
        &mut self,
        problem: &Problem<'_>,
        stop_at: StopAt,
    ) -> Attempt<&TileCache<T>> {
        let (steps, memory) =
            (T::stencil(*problem)?, Memory::sized(&mut self.0[0], problem.shape())?);
        let search = Search::new(&steps, problem.sources, problem.monitor, memory)?;
        Ok(run(search, problem.goals, stop_at, problem.budget)?.map(|()| &memory.cache))
    }
}

/// Every cell's least cost, for a problem with no goal: infinite out of reach, and past the budget.
pub(crate) fn surface<T: StepTile>(problem: &Problem<'_>) -> Attempt<Grid<f64>> {
    let Problem { sources, budget, monitor, .. } = *problem;
    delta_stepping::surface(&T::stencil(*problem)?, problem.shape(), sources, budget, monitor)
}

/// Whether so many of a sample of the rates are 0 that free cells are likely to span the map.
pub(super) fn is_often_free(problem: &Problem<'_>) -> bool {
    const SAMPLES: usize = 64;
    let (shape, Some(rates)) = (problem.shape(), problem.cost_model.rates) else {
        return problem.cost_model.range.lowest == 0.0;
    };
    // Multiples of the golden ratio fall in step with no pattern.
    let scattered = |sample: usize| {
        ((sample as f64 * 0.618_033_988_749_895).fract() * shape.area() as f64) as usize
    };
    let cells = (0..SAMPLES).map(|sample| shape.cell_at(scattered(sample)));
    cells.filter(|&cell| !problem.blocked.contains(cell) && rates.get(cell) == Some(0.0)).count()
        > SAMPLES / 4
}
