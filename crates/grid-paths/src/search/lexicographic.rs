//! Lexicographic shortest paths: the least whole-number total, and then the shortest route that has
//! it. It takes any moves and any costs.
//!
//! It makes two passes. The first finds the totals from the start, by Dijkstra's algorithm (1959)
//! unless a quicker engine can. A* then runs back from the goal over the steps on which the total rises
//! by exactly the step's cost, as a route has the least total if and only if all its steps do.

use grid_core::{Cell, Error, Shape};

use crate::graph::{Edge, Flow, GraphSearch, GridGraph, Order, Origin, Ties};
use crate::model::problem::{TieBreak, TotalProblem, WholeCosts};

/// The best route by `tie_break`, given the `totals` from the start. Those must be exact along every
/// route of least total to the goal, and no lower than the truth elsewhere.
pub(crate) fn route(
    problem: &TotalProblem<'_, impl WholeCosts>,
    tie_break: TieBreak,
    totals: impl Fn(Cell) -> f64,
) -> Result<Option<Vec<Cell>>, Error> {
    let TotalProblem { walls, neighbourhood, ref costs, geodesics, ends, monitor } = *problem;
    if totals(ends.goal).is_infinite() {
        return Ok(None);
    }

    // Backwards, every step that is optimal from the start lies on an optimal route.
    let extend = |so_far: f64, edge: Edge<f64>| {
        let step = edge.step();
        let optimal = totals(step.to) + costs.step_cost(step.to, step.from) == totals(step.from);
        match tie_break {
            _ if !optimal => f64::INFINITY,
            TieBreak::Length => {
                so_far + geodesics.map_or(step.length, |it| it.route_length(&[step.from, step.to]))
            }
            TieBreak::Steps => so_far + 1.0,
        }
    };
    let share = geodesics.map_or(1.0, |geodesics| geodesics.least_share);
    let rank = |so_far: f64, cell: Cell| match tie_break {
        TieBreak::Length => {
            (so_far + share * neighbourhood.least_length(cell, ends.start)).to_bits()
        }
        TieBreak::Steps => so_far as u64 + neighbourhood.fewest_steps(cell, ends.start) as u64,
    };
    let order = Order { extend, rank, ties: Ties::Newest };
    let (graph, mut search) = (
        GridGraph::with_neighbourhood(walls, neighbourhood),
        GraphSearch::sparse().monitor(monitor.clone()),
    );
    let path = search.path(&graph, Origin::at(ends.goal), ends.start, order)?;
    Ok(path.ok().map(|mut path| {
        path.nodes.reverse();
        path.nodes
    }))
}

/// The totals from the start that [`route`] needs.
pub(crate) fn totals_to_goal(problem: &TotalProblem<'_, impl WholeCosts>) -> Result<Totals, Error> {
    let mut least = f64::INFINITY;
    let is_past_goal = |cell, total| {
        least = if cell == problem.ends.goal { total } else { least };
        total > least
    };
    totals(problem, problem.ends.start, |from, to| problem.costs.step_cost(from, to), is_past_goal)
}

/// Settles cells in order of their totals from `source`, until one is `enough`.
pub(crate) fn totals<C>(
    problem: &TotalProblem<'_, C>,
    source: Cell,
    step_cost: impl Fn(Cell, Cell) -> f64,
    mut enough: impl FnMut(Cell, f64) -> bool,
) -> Result<Totals, Error> {
    let extend = |total: f64, edge: Edge<f64>| total + step_cost(edge.step().from, edge.step().to);
    let order = Order { extend, rank: |total: f64, _| total as u64, ties: Ties::Oldest };
    let graph = GridGraph::with_neighbourhood(problem.walls, problem.neighbourhood);
    let mut search = GraphSearch::new().monitor(problem.monitor.clone());
    search.explore(&graph, [Origin::at(source)], order, |cell, total, _| {
        if enough(cell, total) { Flow::Stop } else { Flow::Expand }
    })?;
    Ok(Totals { search, shape: problem.walls.shape() })
}

/// The totals from one cell: exact up to where the search stopped, and no lower than that beyond.
pub(crate) struct Totals {
    search: GraphSearch,
    shape: Shape,
}

impl Totals {
    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> f64 {
        self.search.labels.get(self.shape.index(cell))
    }
}
