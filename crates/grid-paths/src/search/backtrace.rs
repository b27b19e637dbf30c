//! Traces a route back through the costs that a search left, so that no parents need be stored.
//!
//! A neighbour comes before a cell if its cost and the step's add up to the cell's. Where steps are
//! free, or vanish in a large total, costs form a plateau, which A* crosses by the shortest way.

use std::collections::HashMap;

use grid_core::internal::{ones, push, reserve};
use grid_core::{Cell, Error, Grid, Shape};

use super::astar;
use crate::collections::out_of_memory;
use crate::graph::{Edge, Flow, GraphSearch, Order, Origin, Ties};
use crate::model::cube;
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;
use crate::model::sources::Source;

/// What a search left. Each finite cost is that of a route from one of its sources.
pub(crate) trait Costs {
    fn cost(&self, cell: Cell) -> f64;
}

impl Costs for Grid<f64> {
    #[inline]
    fn cost(&self, cell: Cell) -> f64 {
        self[cell]
    }
}

/// The route to the cheapest of the goals, if any has a finite cost.
pub(crate) fn route_to_cheapest(
    problem: &Problem<'_>,
    costs: &impl Costs,
) -> Result<Option<Vec<Cell>>, Error> {
    let goals = problem.goals.cells.iter().copied();
    let goal = goals.min_by(|&one, &other| costs.cost(one).total_cmp(&costs.cost(other)));
    goal.filter(|&goal| costs.cost(goal).is_finite())
        .map(|goal| route_to(problem, goal, costs))
        .transpose()
}

/// The route from a source to `goal`, whose cost is finite.
pub(crate) fn route_to(
    problem: &Problem<'_>,
    goal: Cell,
    costs: &impl Costs,
) -> Result<Vec<Cell>, Error> {
    let mut cells = vec![goal];
    Backtrace::new(*problem, costs)?.extend(&mut cells, costs.cost(goal))?;
    cells.reverse();
    Ok(cells)
}

pub(crate) struct Backtrace<'a, C> {
    problem: Problem<'a>,
    /// In the order of their cells, and then of their costs.
    sources: Vec<Source>,
    highest_source: f64,
    costs: &'a C,
}

impl<'a, C: Costs> Backtrace<'a, C> {
    pub(crate) fn new(problem: Problem<'a>, costs: &'a C) -> Result<Self, Error> {
        let mut sources = Vec::new();
        reserve(&mut sources, problem.sources.cells.len())?;
        sources.extend(problem.sources.iter());
        sources.sort_unstable_by(|a, b| a.cell.cmp(&b.cell).then(a.cost.total_cmp(&b.cost)));
        let highest_source = sources.iter().map(|source| source.cost).fold(f64::MIN, f64::max);

        Ok(Self { problem, sources, highest_source, costs })
    }

    /// Extends `cells` from its last back to a source, by a route of at most `cost`.
    pub(crate) fn extend(self, cells: &mut Vec<Cell>, mut cost: f64) -> Result<(), Error> {
        let (mut heading, mut plateaus) =
            (0, GraphSearch::sparse().monitor(self.problem.monitor.clone()));
        loop {
            let cell = cells[cells.len() - 1];
            cost = self.costs.cost(cell).min(cost);
            if self.is_source(cell, cost) {
                return Ok(());
            }
            if let Some(way) = self.step_down(cell, cost, heading) {
                heading = way;
                push(cells, self.problem.neighbourhood.take(way, cell).0)?;
                self.follow_corridor(cells, way)?;
            } else {
                self.cross_plateau(cost, cells, &mut plateaus)?;
            }
        }
    }

    /// Given a route whose last step went that `way` and fell in cost, appends the cells that it has no choice but to
    /// go on to.
    #[inline(always)]
    fn follow_corridor(&self, cells: &mut Vec<Cell>, mut way: usize) -> Result<(), Error> {
        let Problem { neighbourhood, blocked, .. } = &self.problem;
        let mut cell = cells[cells.len() - 1];
        while !neighbourhood.is_volume
            && self.sources.binary_search_by_key(&cell, |source| source.cell).is_err()
        {
            let onward = neighbourhood.legal_steps(blocked, cell) & !(1 << (way ^ 1));
            // A branch, so that the CPU can run on down a straight corridor.
            if onward != 1 << way {
                if !onward.is_power_of_two() {
                    break;
                }
                way = onward.trailing_zeros() as usize;
            }
            cell = neighbourhood.after(cell, OFFSETS[way]);
            push(cells, cell)?;
        }
        Ok(())
    }

    fn is_source(&self, cell: Cell, cost: f64) -> bool {
        cost <= self.highest_source
            && self
                .sources
                .get(self.sources.partition_point(|source| source.cell < cell))
                .is_some_and(|source| source.cell == cell && source.cost <= cost)
    }

    /// The way to a cheaper cell that leads to `cell` at `cost`.
    /// Of several ways, `heading` is kept.
    #[inline(always)]
    fn step_down(&self, cell: Cell, cost: f64, heading: usize) -> Option<usize> {
        let Problem { neighbourhood, blocked, .. } = &self.problem;
        if neighbourhood.is_volume {
            return self.step_down_in_volume(cell, cost, heading);
        }
        let leads = |way: usize| {
            let before = neighbourhood.after(cell, OFFSETS[way]);
            let lower = if self.problem.shape().contains(before) {
                self.costs.cost(before)
            } else {
                f64::INFINITY
            };
            // A blocked cell has no cost, so only a diagonal step can still be illegal.
            let leads = lower < cost
                && lower + self.problem.step_cost(before, cell) <= cost
                && (way < 4 || neighbourhood.legal_steps(blocked, cell) >> way & 1 != 0);
            leads.then_some(way)
        };

        (0..neighbourhood.moves.count()).find_map(|turn| leads(heading ^ turn))
    }

    fn step_down_in_volume(&self, cell: Cell, cost: f64, heading: usize) -> Option<usize> {
        let legal = u64::from(self.problem.neighbourhood.legal_steps(self.problem.blocked, cell));
        ones(legal & 1 << heading).chain(ones(legal)).find(|&way| {
            let before = cube::moved(cell, way);
            let lower = self.costs.cost(before);
            lower < cost && lower + self.problem.step_cost(before, cell) <= cost
        })
    }

    /// Where steps are free, or vanish in the total, appends those to a source or a way down. Of these ends, it goes to
    /// the one that leaves the route shortest, if the rest is straight.
    #[inline(never)]
    fn cross_plateau(
        &self,
        cost: f64,
        cells: &mut Vec<Cell>,
        search: &mut GraphSearch,
    ) -> Result<(), Error> {
        let (problem, graph) = (&self.problem, astar::graph(&self.problem));
        let extend = |length: f64, edge: Edge<f64>| {
            let step = edge.step();
            let before = self.costs.cost(step.to);
            let leads = before <= cost && before + problem.step_cost(step.to, step.from) <= cost;
            if leads { length + step.length } else { f64::INFINITY }
        };
        let guides = astar::guides(problem.sources.cells);
        let rank = |length: f64, cell| {
            (length + astar::ahead(&problem.neighbourhood, cell, guides)).to_bits()
                & astar::SIGNIFICANT
        };
        let mut end = None;
        search.explore(
            &graph,
            cells.pop().map(Origin::at),
            Order { extend, rank, ties: Ties::Newest },
            |cell, _, _| {
                end = (self.is_source(cell, cost) || self.step_down(cell, cost, 0).is_some())
                    .then_some(cell);
                if end.is_some() { Flow::Stop } else { Flow::Expand }
            },
        )?;
        let crossing = search
            .trace(&graph, end.expect("each finite cost is that of a route from a source"))?;
        reserve(cells, crossing.len())?;
        cells.extend(crossing);
        Ok(())
    }
}

/// Cuts out whatever lies between two passes through one cell.
pub(crate) fn erase_loops(cells: &[Cell]) -> Result<Vec<Cell>, Error> {
    let (mut last_pass, mut kept) = (HashMap::new(), Vec::new());
    last_pass.try_reserve(cells.len()).map_err(out_of_memory::<(&Cell, usize)>(cells.len()))?;
    last_pass.extend(cells.iter().zip(0..));
    let next = |&place: &usize| cells.get(place + 1).map(|cell| last_pass[cell]);
    for place in std::iter::successors(cells.first().map(|cell| last_pass[cell]), next) {
        push(&mut kept, cells[place])?;
    }
    Ok(kept)
}

/// An index, its parent, and so on up to one that is its own parent.
pub(crate) fn ancestry(parents: &[u32], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| {
        Some(parents[index] as usize).filter(|&parent| parent != index)
    })
}

/// The cells of the [`ancestry`] of `cell`.
pub(crate) fn ancestors(parents: &[u32], shape: Shape, cell: Cell) -> Result<Vec<Cell>, Error> {
    let mut cells = Vec::new();
    for index in ancestry(parents, shape.index_of(cell)?) {
        push(&mut cells, shape.cell_at(index))?;
    }
    Ok(cells)
}
