//! Routes and surfaces by Δ-stepping.

use grid_core::internal::{Wrap, push};
use grid_core::{Cell, Error, Grid};

use super::layout::{HALO, beside, local_index};
use super::stencil::Steps;
use super::tile::Tile;
use crate::model::offset::{OFFSETS, Offset};
use crate::model::problem::{Problem, StopAt};
use crate::search::backtrace::{Backtrace, Costs, erase_loops, route_to_cheapest};
use crate::search::delta_stepping::{self, Memory, Search, TileCache, meet, run};
use crate::search::fallback::{Attempt, Fallback};

/// The costs that a search left.
pub(crate) type TiledCosts = TileCache<Tile>;

/// The memory of the searches from the starts, and from the goals.
#[derive(Debug, Default)]
pub(crate) struct DeltaStepping(pub(super) [Option<Memory<Tile>>; 2]);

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
        let Ok(cache) = self.partial_costs(problem, StopAt::AnyGoal)? else {
            return Ok(Err(Fallback));
        };
        route_to_cheapest(problem, cache)
    }

    fn route_from_both_ends(&mut self, problem: &Problem<'_>) -> Attempt<Option<Vec<Cell>>> {
        let [outward, inward] = self.0.each_mut().map(|kept| Memory::sized(kept, problem.shape()));
        let (outward, inward) = (outward?, inward?);
        let (onward, back) = (Steps::new(*problem)?, Steps::new(problem.reversed())?);
        let mut forward = Search::new(&onward, problem.sources, problem.monitor, outward)?;
        let mut backward = Search::new(&back, problem.goals, problem.monitor, inward)?;
        let meeting = match meet([&mut forward, &mut backward], problem.goals, problem.budget)? {
            Ok(Some(meeting)) => meeting,
            failure => return Ok(failure.map(|_| None)),
        };
        let mut cells = vec![meeting.cell];
        for (steps, memory, cost) in [(onward, outward, meeting.near), (back, inward, meeting.far)]
        {
            cells.reverse();
            if Backtrace::new(steps.problem, &memory.cache)?.extend(&mut cells, cost)?.is_err() {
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
    ) -> Attempt<&TiledCosts> {
        let (steps, memory) =
            (Steps::new(*problem)?, Memory::sized(&mut self.0[0], problem.shape())?);
        let search = Search::new(&steps, problem.sources, problem.monitor, memory)?;
        Ok(run(search, problem.goals, stop_at, problem.budget)?.map(|()| &memory.cache))
    }
}

/// Every cell's least cost, for a problem with no goal: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Attempt<Grid<f64>> {
    let Problem { sources, budget, monitor, .. } = *problem;
    delta_stepping::surface(&Steps::new(*problem)?, problem.shape(), sources, budget, monitor)
}

impl Costs for TiledCosts {
    #[inline]
    fn cost(&self, cell: Cell) -> f64 {
        self.cost(cell)
    }

    #[inline]
    fn follow_chain(&self, cells: &mut Vec<Cell>, least: f64, wrap: Wrap) -> Result<(), Error> {
        let &[.., before, mut cell] = &cells[..] else { return Ok(()) };
        let Some(tile) = self.live_tile(cell) else { return Ok(()) };
        let (mut local, last_step) = (local_index(cell), Offset::between(before, cell));
        // A step across the seam is none of the tile's.
        let Some(mut way) = OFFSETS.iter().position(|&step| step == last_step) else {
            return Ok(());
        };
        while let Some(onward) = tile.only_way_on(local, way)
            && tile.costs[usize::from(local)] > least
            && !wrap.is_near(cell, HALO)
        {
            (way, local, cell) = (onward, beside(local, onward), OFFSETS[onward].from(cell));
            push(cells, cell)?;
        }
        Ok(())
    }
}

/// Whether so many of a sample of the rates are 0 that free cells are likely to span the map.
fn is_often_free(problem: &Problem<'_>) -> bool {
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
