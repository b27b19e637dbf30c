//! Lifelong Planning A* (Koenig, Likhachev and Furcy, 2004) with no heuristic: a tree of cheapest
//! routes from the sources, which is repaired after the map changes. Rooted at a traveller's goal it is
//! D* Lite, and one tree serves every traveller.
//!
//! Repairs wait in a queue in order of cost. The invariant is that a cell which costs less than the
//! first repair has its true cost and a true route, so a question runs the queue only as far as its own
//! cell, and the work can stop and go on anywhere.
//!
//! What is ours: each cell keeps its parent, so that free steps form no loop. And costs that differ by
//! rounding alone count as equal, or every change would spread over all the cells behind it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, Element};
use grid_core::{Cell, Error, Grid, Moves, Stage};

use crate::collections::out_of_memory;
use crate::model::problem::Problem;

/// How far two sums of the same steps, taken in different orders, are let differ.
const ROUNDING: f64 = 1e-13;
/// A repair takes as long as a search of many cells, and a deadline may be a part of one frame.
const REPAIRS_PER_REPORT: usize = CELLS_PER_REPORT / 32;
/// The turn of a check, which comes before every offer of its cost.
const CHECK: u32 = 0;

/// A *check* asks whether a cell's route still stands. An *offer* gives a cell a cheaper one. The order
/// of the fields is that of the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Repair {
    /// The key of the cell's cost, or of the cost offered.
    key: u64,
    /// Offers of one cost are taken oldest first, so a route over free cells is direct.
    turn: u32,
    cell: u32,
    parent: u32,
}

/// The last step of a route to a cell, and the cost of the whole. A source is its own parent.
#[derive(Clone, Copy)]
struct Arrival {
    cost: f64,
    parent: Cell,
}

/// Every call takes the problem as it is now, with its sources in order of cell and then of cost. They
/// may be blocked. The goals and the budget are ignored.
#[derive(Clone, Debug)]
pub(crate) struct PathTree {
    costs: Grid<f64>,
    /// By index, for the cells with a finite cost. No cell costs less than its parent.
    parents: Buffer<u32>,
    queue: BinaryHeap<Reverse<Repair>>,
    last_turn: u32,
}

/// Whether `cost` is lower than `other` by more than rounding.
#[inline(always)]
fn beats(cost: f64, other: f64) -> bool {
    cost + cost.abs() * ROUNDING < other
}

impl PathTree {
    /// The tree that a whole search left.
    pub(crate) fn searched(costs: Grid<f64>, parents: Buffer<u32>) -> Self {
        Self { costs, parents, queue: BinaryHeap::new(), last_turn: CHECK }
    }

    /// A tree whose repairs are the whole search.
    pub(crate) fn unsearched(problem: &Problem<'_>) -> Result<Self, Error> {
        let shape = problem.shape();
        let mut tree = Self::searched(Grid::zeros(shape)?, Buffer::zeroed(shape.area())?);
        tree.costs.as_mut_slice().fill(f64::INFINITY);
        problem.sources.cells.iter().try_for_each(|&cell| tree.notice(problem, cell))?;
        Ok(tree)
    }

    /// The costs, of which only the [final](Self::is_final) ones are true.
    pub(crate) fn costs(&self) -> &Grid<f64> {
        &self.costs
    }

    /// The cell before a final one with a finite cost. A source whose starting cost stands is its own.
    #[inline]
    pub(crate) fn parent(&self, cell: Cell) -> Cell {
        self.costs.shape().cell_at(self.parents[self.index(cell)] as usize)
    }

    /// By index, the [parent](Self::parent) of each cell.
    pub(crate) fn parents(&self) -> &[u32] {
        &self.parents
    }

    /// How many repairs wait.
    pub(crate) fn backlog(&self) -> usize {
        self.queue.len()
    }

    /// Whether no repair that waits can change `cell`, or with none any cell.
    #[inline]
    pub(crate) fn is_final(&self, cell: Option<Cell>) -> bool {
        let cost = cell.map_or(f64::INFINITY, |cell| self.costs[cell]);
        self.queue
            .peek()
            .is_none_or(|Reverse(first)| (first.key, first.turn) > (cost.to_key(), CHECK))
    }

    /// Queues the repairs of `cell`, some of whose steps may have changed. It does no harm to call it twice.
    pub(crate) fn notice(&mut self, problem: &Problem<'_>, cell: Cell) -> Result<(), Error> {
        self.make_room()?;
        if self.costs[cell].is_finite() && !self.route_stands(problem, cell) {
            self.queue_check(cell);
        }
        self.offer_best(problem, cell);
        Ok(())
    }

    /// Makes repairs until `cell` is [final](Self::is_final), and says whether it is. Each takes one
    /// from `allowance`. An error loses no work.
    pub(crate) fn repair(
        &mut self,
        problem: &Problem<'_>,
        cell: Option<Cell>,
        allowance: &mut usize,
    ) -> Result<bool, Error> {
        let (shape, mut done) = (problem.shape(), 0);
        while !self.is_final(cell) {
            let Some(left) = allowance.checked_sub(1) else { return Ok(false) };
            self.make_room()?;
            let Some(Reverse(repair)) = self.queue.pop() else { break };
            let [cell, parent] = [repair.cell, repair.parent].map(|at| shape.cell_at(at as usize));
            let cost = f64::from_key(repair.key);
            if repair.turn != CHECK {
                self.take_offer(problem, cell, Arrival { cost, parent });
            } else if cost == self.costs[cell] && !self.route_stands(problem, cell) {
                self.reroute(problem, cell);
            }
            (*allowance, done) = (left, done + 1);
            // The report follows the work, so that even a deadline that has passed lets some be done.
            if done % REPAIRS_PER_REPORT == 0 {
                problem.monitor.report(Stage::Searching, done, shape.area())?;
            }
        }
        Ok(true)
    }

    /// Gives `cell` another route of the same cost, or else none until it is offered one.
    fn reroute(&mut self, problem: &Problem<'_>, cell: Cell) {
        let cost = self.costs[cell];
        // Only a cheaper cell is sure to be final, and not to lead through this one.
        let is_as_good = |arrival: &Arrival| {
            !beats(cost, arrival.cost)
                && (arrival.parent == cell || self.costs[arrival.parent] < cost)
        };
        let other = self.arrivals(problem, cell).find(is_as_good);
        if let Some(arrival) = other {
            return self.set_parent(cell, arrival.parent);
        }
        self.costs[cell] = f64::INFINITY;
        // A child whose step is no longer legal was noticed for itself.
        for next in problem.neighbours(cell) {
            if self.costs[next].is_finite()
                && self.parents[self.index(next)] as usize == self.index(cell)
            {
                self.queue_check(next);
            }
        }
        self.offer_best(problem, cell);
    }

    fn take_offer(&mut self, problem: &Problem<'_>, cell: Cell, offer: Arrival) {
        if !beats(offer.cost, self.costs[cell]) {
            return;
        }
        if self.cost_from(problem, offer.parent, cell) != offer.cost {
            return self.offer_best(problem, cell);
        }
        self.costs[cell] = offer.cost;
        self.set_parent(cell, offer.parent);
        for next in problem.neighbours(cell) {
            if offer.cost < self.costs[next] {
                let cost = offer.cost + problem.step_cost(cell, next);
                self.queue_offer(next, Arrival { cost, parent: cell });
            }
        }
    }

    fn offer_best(&mut self, problem: &Problem<'_>, cell: Cell) {
        let best = self.arrivals(problem, cell).min_by(|a, b| a.cost.total_cmp(&b.cost));
        best.into_iter().for_each(|best| self.queue_offer(cell, best));
    }

    fn route_stands(&self, problem: &Problem<'_>, cell: Cell) -> bool {
        !beats(self.costs[cell], self.cost_from(problem, self.parent(cell), cell))
    }

    /// What `cell` costs by way of `parent`: infinite if the step is not legal.
    fn cost_from(&self, problem: &Problem<'_>, parent: Cell, cell: Cell) -> f64 {
        if parent == cell {
            starting_cost(problem, cell)
        } else if problem.neighbours(cell).any(|neighbour| neighbour == parent) {
            self.costs[parent] + problem.step_cost(parent, cell)
        } else {
            f64::INFINITY
        }
    }

    fn arrivals(&self, problem: &Problem<'_>, cell: Cell) -> impl Iterator<Item = Arrival> {
        let reached = problem.neighbours(cell).filter(|&parent| self.costs[parent].is_finite());
        let by_step = reached.map(move |parent| Arrival {
            cost: self.costs[parent] + problem.step_cost(parent, cell),
            parent,
        });
        std::iter::once(Arrival { cost: starting_cost(problem, cell), parent: cell }).chain(by_step)
    }

    fn queue_check(&mut self, cell: Cell) {
        let (key, cell) = (self.costs[cell].to_key(), self.index(cell) as u32);
        self.queue.push(Reverse(Repair { key, turn: CHECK, cell, parent: cell }));
    }

    fn queue_offer(&mut self, cell: Cell, offer: Arrival) {
        if beats(offer.cost, self.costs[cell]) {
            self.last_turn = self.last_turn.wrapping_add(1).max(CHECK + 1);
            let [cell, parent] = [cell, offer.parent].map(|cell| self.index(cell) as u32);
            let (key, turn) = (offer.cost.to_key(), self.last_turn);
            self.queue.push(Reverse(Repair { key, turn, cell, parent }));
        }
    }

    /// Makes room for all that one repair can queue, so that none is left half done.
    fn make_room(&mut self) -> Result<(), Error> {
        self.queue
            .try_reserve(Moves::TwentySix.count() + 1)
            .map_err(out_of_memory::<Repair>(self.queue.len()))
    }

    fn set_parent(&mut self, cell: Cell, parent: Cell) {
        let (cell, parent) = (self.index(cell), self.index(parent));
        self.parents[cell] = parent as u32;
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        self.costs.shape().index(cell)
    }
}

/// Infinite unless `cell` is an open source.
fn starting_cost(problem: &Problem<'_>, cell: Cell) -> f64 {
    let first = problem.sources.cells.partition_point(|&source| source < cell);
    if problem.sources.cells.get(first) == Some(&cell) && !problem.blocked.contains(cell) {
        problem.sources.costs.get(first).map_or(0.0, |cost| cost + 0.0)
    } else {
        f64::INFINITY
    }
}
