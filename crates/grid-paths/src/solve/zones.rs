//! The zones that are nearest to each place, and the cheapest crossing from one into another.
//!
//! A minimum spanning tree of those crossings is one of the places (K. Mehlhorn, "A faster
//! approximation algorithm for the Steiner problem in graphs", 1988). Where costs differ by direction,
//! a crossing leads from a zone of the routes that leave places into one of those that reach them.
//! Along the cheapest route between two places, each change of either zone is then a crossing that costs
//! no more than that route, which is all that the proof needs.

use std::collections::HashMap;

use grid_core::internal::reserve;
use grid_core::{Cell, Error, Grid, Stage};

use super::least_cost;
use crate::collections::out_of_memory;
use crate::model::problem::Problem;
use crate::search::backtrace::erase_loops;
use crate::search::cost_surface::CostSurface;

/// Each cell's cheapest route from a source, and that source's label.
pub(crate) struct Zones {
    surface: CostSurface,
    /// −1 where the cost is infinite.
    labels: Grid<i32>,
}

/// A way between the sources of two labels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cost: f64,
    /// The step between their zones, or twice a cell that both have as a source.
    step: [Cell; 2],
}

impl Zones {
    pub(crate) fn of(problem: &Problem<'_>) -> Result<Self, Error> {
        let mut surface = least_cost::surface(problem)?;
        // The parents serve the allocation, and then each route.
        if !problem.is_any_direction() {
            let (costs, parents) = surface.into_parts(problem)?;
            surface = CostSurface { costs, parents: Some(parents) };
        }
        Ok(Self { labels: surface.allocation(problem)?, surface })
    }

    /// The cheapest crossing from each of these zones into each of `entered` that is a step away,
    /// the cheapest first. `problem` is the one that these were made for.
    pub(crate) fn crossings(
        &self,
        entered: &Self,
        problem: &Problem<'_>,
    ) -> Result<Vec<Crossing>, Error> {
        let mut cheapest = HashMap::new();
        let mut offer = |crossing: Crossing| {
            cheapest.try_reserve(1).map_err(out_of_memory::<Crossing>(cheapest.len()))?;
            let least = cheapest.entry((crossing.from, crossing.to)).or_insert(crossing);
            *least = if crossing.cost < least.cost { crossing } else { *least };
            Ok::<_, Error>(())
        };
        for source in problem.sources.iter() {
            let (from, to) = (self.labels[source.cell] as usize, source.label as usize);
            if from != to {
                offer(Crossing { from, to, cost: 0.0, step: [source.cell; 2] })?;
            }
        }
        for (row, labels) in self.labels.rows().enumerate() {
            problem.monitor.report(Stage::Searching, row, problem.shape().stacked().rows())?;
            let first = problem.shape().cell_at(row * labels.len());
            for (col, &from) in labels.iter().enumerate().filter(|&(_, &from)| from >= 0) {
                let cell = first.with_axes([first.axes()[0], first.row, col]);
                for next in problem.neighbours(cell).filter(|&next| entered.labels[next] != from) {
                    let cost = self.surface.costs[cell]
                        + problem.step_cost(cell, next)
                        + entered.surface.costs[next];
                    if cost.is_finite() {
                        let (from, to) = (from as usize, entered.labels[next] as usize);
                        offer(Crossing { from, to, cost, step: [cell, next] })?;
                    }
                }
            }
        }
        let mut all = Vec::new();
        reserve(&mut all, cheapest.len())?;
        all.extend(cheapest.into_values());
        all.sort_unstable_by(|one: &Crossing, other| {
            one.cost.total_cmp(&other.cost).then((one.from, one.to).cmp(&(other.from, other.to)))
        });
        Ok(all)
    }

    /// The cells of one of the [crossings](Self::crossings) into `entered`, from source to source.
    pub(crate) fn route(
        &self,
        entered: &Self,
        problem: &Problem<'_>,
        crossing: &Crossing,
    ) -> Result<Vec<Cell>, Error> {
        let [last, next] = crossing.step;
        let mut cells = self.surface.route_to(problem, last)?.cells;
        cells.extend(entered.surface.route_to(&problem.reversed(), next)?.cells.iter().rev());
        erase_loops(&cells)
    }
}
