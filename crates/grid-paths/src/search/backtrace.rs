//! Traces a route back through the costs that a search left, so that no parents need be stored.
//!
//! A neighbour comes before a cell if its cost and the step's add up to the cell's. Where steps are
//! free, or vanish in a large total, costs form a plateau, which a breadth-first search crosses.

use std::collections::VecDeque;
use std::collections::hash_map::{Entry, HashMap};

use grid_core::internal::{ones, push, reserve};
use grid_core::{Cell, Error, Grid, Shape};

use super::fallback::{Attempt, Fallback};
use crate::collections::out_of_memory;
use crate::model::cube;
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;
use crate::model::sources::Source;

/// A plateau with more than this share of the map is left to A*.
const CELLS_PER_PLATEAU_CELL: usize = 16;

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
) -> Attempt<Option<Vec<Cell>>> {
    let goals = problem.goals.cells.iter().copied();
    let goal = goals.min_by(|&one, &other| costs.cost(one).total_cmp(&costs.cost(other)));
    match goal.filter(|&goal| costs.cost(goal).is_finite()) {
        Some(goal) => Ok(route_to(problem, goal, costs)?.map(Some)),
        None => Ok(Ok(None)),
    }
}

/// The route from a source to `goal`, whose cost is finite.
pub(crate) fn route_to(
    problem: &Problem<'_>,
    goal: Cell,
    costs: &impl Costs,
) -> Attempt<Vec<Cell>> {
    let mut cells = vec![goal];
    let outcome = Backtrace::new(*problem, costs)?.extend(&mut cells, costs.cost(goal))?;
    cells.reverse();
    Ok(outcome.map(|()| cells))
}

pub(crate) struct Backtrace<'a, C> {
    problem: Problem<'a>,
    /// In the order of their cells, and then of their costs.
    sources: Vec<Source>,
    highest_source: f64,
    costs: &'a C,
    plateau_allowance: usize,
}

impl<'a, C: Costs> Backtrace<'a, C> {
    pub(crate) fn new(problem: Problem<'a>, costs: &'a C) -> Result<Self, Error> {
        let mut sources = Vec::new();
        reserve(&mut sources, problem.sources.cells.len())?;
        sources.extend(problem.sources.iter());
        sources.sort_unstable_by(|a, b| a.cell.cmp(&b.cell).then(a.cost.total_cmp(&b.cost)));
        let highest_source = sources.iter().map(|source| source.cost).fold(f64::MIN, f64::max);
        let plateau_allowance = problem.shape().area() / CELLS_PER_PLATEAU_CELL;
        Ok(Self { problem, sources, highest_source, costs, plateau_allowance })
    }

    /// Extends `cells` from its last back to a source, by a route of at most `cost`.
    pub(crate) fn extend(mut self, cells: &mut Vec<Cell>, mut cost: f64) -> Attempt<()> {
        let mut heading = 0;
        loop {
            let cell = cells[cells.len() - 1];
            cost = self.costs.cost(cell).min(cost);
            if self.is_source(cell, cost) {
                return Ok(Ok(()));
            }
            if let Some(way) = self.step_down(cell, cost, heading) {
                heading = way;
                push(cells, self.problem.neighbourhood.take(way, cell).0)?;
                self.follow_corridor(cells)?;
            } else if self.cross_plateau(cell, cost, cells)?.is_err() {
                return Ok(Err(Fallback));
            }
        }
    }

    /// Given a route whose last step fell in cost, appends the cells that it has no choice but to go on to.
    #[inline(always)]
    fn follow_corridor(&self, cells: &mut Vec<Cell>) -> Result<(), Error> {
        let Problem { neighbourhood, blocked, .. } = &self.problem;
        while let [.., before, cell] = cells[..]
            && let ways = neighbourhood.legal_steps(blocked, cell)
            && ways.count_ones() == 2
            && self.sources.binary_search_by_key(&cell, |source| source.cell).is_err()
        {
            let [one, other] = [ways.trailing_zeros(), ways.ilog2()]
                .map(|way| neighbourhood.take(way as usize, cell).0);
            push(cells, if one == before { other } else { one })?;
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

    /// Where steps are free, or vanish in the total, appends the fewest that lead to a source or a
    /// way down.
    fn cross_plateau(&mut self, from: Cell, cost: f64, cells: &mut Vec<Cell>) -> Attempt<()> {
        let (mut after, mut queue) = (HashMap::from([(from, from)]), VecDeque::from([from]));
        while let Some(cell) = queue.pop_front() {
            if self.is_source(cell, cost) || self.step_down(cell, cost, 0).is_some() {
                let len = cells.len();
                std::iter::successors(Some(cell), |cell| Some(after[cell]))
                    .take_while(|&cell| cell != from)
                    .try_for_each(|cell| push(cells, cell))?;
                cells[len..].reverse();
                return Ok(Ok(()));
            }
            let Some(allowance) = self.plateau_allowance.checked_sub(1) else { break };
            self.plateau_allowance = allowance;
            let room = after.try_reserve(cube::CELLS).and(queue.try_reserve(cube::CELLS));
            room.map_err(out_of_memory::<(Cell, Cell)>(after.len()))?;
            for before in self.problem.neighbours(cell) {
                if self.costs.cost(before) + self.problem.step_cost(before, cell) <= cost
                    && let Entry::Vacant(entry) = after.entry(before)
                {
                    entry.insert(cell);
                    queue.push_back(before);
                }
            }
        }
        Ok(Err(Fallback))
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
