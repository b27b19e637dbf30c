//! petgraph's `dijkstra`, on our view of a grid.

use grid_core::{Mask, Moves};
use grid_paths::Ends;
use grid_paths::graph::{GridGraph, Step};
use grid_paths::petgraph::algo;
use grid_paths::petgraph::visit::EdgeRef;

use crate::harness::Runner;

/// The least total of `cost`, plus `initial`.
pub(crate) fn dijkstra<'a>(
    walls: Mask,
    moves: Moves,
    ends: Ends,
    initial: f64,
    cost: impl Fn(Step) -> f64 + Sync + 'a,
) -> Runner<'a> {
    Runner::new(move || {
        let graph = GridGraph::new(&walls).moves(moves).step_cost(|step| Some(cost(step)));
        let totals = algo::dijkstra(&graph, ends.start, Some(ends.goal), |edge| *edge.weight());
        Ok(totals.get(&ends.goal).map(|total| initial + total))
    })
}
