//! A* (Hart, Nilsson and Raphael, 1968), which with no goal or no lower bound is Dijkstra's
//! algorithm. It takes every problem, and is the reference for the tuned engines.
//!
//! Ours is [`GraphSearch`], whose queue is a radix heap, on a [`GridGraph`].
//! The heuristic is the least rate times the length over
//! open cells, which is consistent, so a cell's cost is final when it leaves the queue.

use std::collections::BTreeSet;

use grid_core::internal::{Buffer, Element, push};
use grid_core::{Cell, Error, Grid};

use crate::graph::{Edge, Flow, GraphSearch, GridGraph, Order, Origin, Step, Ties};
use crate::model::neighbourhood::Neighbourhood;
use crate::model::outcome::Reached;
use crate::model::problem::{Problem, StopAt};
use crate::model::sources::Source;

/// With more goals than this, measuring to each costs more than it saves.
const GUIDING_GOALS: usize = 8;
/// Sums of lengths that differ only in their other bits are one sum, rounded in different orders.
pub(super) const SIGNIFICANT: u64 = !0 << 8;

/// The cheapest route whose steps are all `allowed`, if one turns up among the first `visits` cells.
pub(crate) fn route(
    problem: &Problem<'_>,
    search: &mut GraphSearch,
    mut visits: usize,
    allowed: impl Fn(Step) -> bool,
) -> Result<Option<Vec<Cell>>, Error> {
    let (goals, mut found) = (sorted(problem.goals.cells), None);
    explore(problem, search, allowed, |cell, _, _| {
        found = goals.binary_search(&cell).is_ok().then_some(cell);
        visits -= 1;
        if found.is_some() || visits == 0 { Flow::Stop } else { Flow::Expand }
    })?;
    found.map(|goal| search.trace(&graph(problem), goal)).transpose()
}

/// Leaves in `search` the least costs of every cell of every cheapest route to the goals.
pub(crate) fn partial_costs(
    problem: &Problem<'_>,
    stop_at: StopAt,
    search: &mut GraphSearch,
) -> Result<(), Error> {
    let label = |goal: Source| if stop_at == StopAt::EveryLabel { goal.label } else { 0 };
    let goals = BTreeSet::from_iter(problem.goals.iter().map(|goal| (goal.cell, label(goal))));
    let (mut waiting, mut last_rank) =
        (BTreeSet::from_iter(problem.goals.iter().map(label)), u64::MAX);
    let settled = |cell, cost: f64, rank| {
        for (_, label) in goals.range((cell, 0)..=(cell, u32::MAX)) {
            if waiting.remove(label) && waiting.is_empty() {
                last_rank = (cost + cost.abs() * 1e-12).to_key();
            }
        }
        if rank > last_rank { Flow::Stop } else { Flow::Expand }
    };
    explore(problem, search, |_| true, settled)
}

/// Every cell's least cost and the index of its parent, for a problem with no goal.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<(Grid<f64>, Buffer<u32>), Error> {
    let mut search = GraphSearch::new();
    explore(problem, &mut search, |_| true, |_, _, _| Flow::Expand)?;
    let (costs, parents) = search.labels.into_parts();
    Ok((Grid::from_buffer(problem.shape(), costs)?, parents))
}

/// Each cell within the budget and its least cost, for a problem with no goal. `None` if there are more
/// than `most`.
pub(crate) fn reached(
    problem: &Problem<'_>,
    search: &mut GraphSearch,
    most: usize,
) -> Result<Option<Vec<Reached>>, Error> {
    let (mut all, mut outcome) = (Vec::new(), Ok(()));
    let settled = |cell, cost, _| {
        outcome = push(&mut all, Reached { cell, cost });
        if outcome.is_ok() && all.len() <= most { Flow::Expand } else { Flow::Stop }
    };
    explore(problem, search, |_| true, settled).and(outcome)?;
    Ok((all.len() <= most).then_some(all))
}

pub(crate) fn graph<'a>(problem: &Problem<'a>) -> GridGraph<'a> {
    GridGraph::with_neighbourhood(problem.blocked, problem.neighbourhood)
}

fn explore(
    problem: &Problem<'_>,
    search: &mut GraphSearch,
    allowed: impl Fn(Step) -> bool,
    settled: impl FnMut(Cell, f64, u64) -> Flow,
) -> Result<(), Error> {
    let Problem { neighbourhood, cost_model, budget, .. } = *problem;
    let (goals, least_rate) = (problem.goals.cells, cost_model.least_rate());
    let guides = if least_rate > 0.0 { guides(goals) } else { &[] };
    let kept_bits = if problem.is_uniform() { SIGNIFICANT } else { !0 };
    let rank = |cost: f64, cell: Cell| {
        (cost + least_rate * ahead(&neighbourhood, cell, guides)).to_key() & kept_bits
    };
    let extend = |cost: f64, edge: Edge<f64>| {
        let step = edge.step();
        let total = cost + problem.step_cost(step.from, step.to);
        if total <= budget && allowed(step) { total } else { f64::INFINITY }
    };
    let ties = if guides.is_empty() { Ties::Oldest } else { Ties::Newest };
    let sources = problem.sources.iter().filter(|source| source.cost <= budget);
    let origins = sources.map(|source| Origin { node: source.cell, label: source.cost });
    search.monitor = problem.monitor.clone();
    search.explore(&graph(problem), origins, Order { extend, rank, ties }, settled)
}

/// The `goals` that are worth heading for.
pub(super) fn guides(goals: &[Cell]) -> &[Cell] {
    if goals.len() <= GUIDING_GOALS { goals } else { &[] }
}

/// No route from `cell` to one of the `guides` is shorter.
#[inline(always)]
pub(super) fn ahead(neighbourhood: &Neighbourhood, cell: Cell, guides: &[Cell]) -> f64 {
    guides
        .iter()
        .map(|&goal| neighbourhood.least_length(cell, goal))
        .reduce(f64::min)
        .unwrap_or(0.0)
}

fn sorted(cells: &[Cell]) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    cells
}
