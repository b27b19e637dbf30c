//! The searches for any petgraph graph, against petgraph's own on the same view of a grid.

use anyhow::Result;
use grid_core::{Mask, Moves};
use grid_paths::graph::{Edge, GraphSearch, GridGraph};
use grid_paths::petgraph::visit::EdgeRef;

use super::race_each;
use crate::harness::Suite;
use crate::peers::petgraph;
use crate::workloads::{Problem, hazards, square, values};

pub(super) fn run(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(1024);
    let shape = square(side);
    let damage = [hazards::noise("50% harmful", shape, 0.5).sized(side)];
    race_each(suite, "zero_one", &damage, |race, &Problem { ref grid, ends }| {
        Ok(race
            .ours("", move || {
                let walls = Mask::empty(shape);
                let is_paid = |edge: Edge<f64>| grid[edge.target()] != 0;
                Ok(GraphSearch::new()
                    .zero_one(&GridGraph::new(&walls), ends.start, ends.goal, is_paid)??
                    .value)
            })
            .petgraph(|| {
                petgraph::dijkstra(Mask::empty(shape), Moves::Four, ends, 0.0, |step| {
                    grid[step.to].into()
                })
            }))
    })?;
    let rates = [values::noisy_rates("noise", shape).sized(side)];
    race_each(suite, "bucket_dijkstra", &rates, |race, &Problem { ref grid, ends }| {
        Ok(race
            .ours("", move || {
                let walls = Mask::empty(shape);
                let cost = |edge: Edge<f64>| grid[edge.target()].into();
                Ok(GraphSearch::new()
                    .bucket_dijkstra(&GridGraph::new(&walls), ends.start, ends.goal, cost)??
                    .value)
            })
            .petgraph(|| {
                petgraph::dijkstra(Mask::empty(shape), Moves::Four, ends, 0.0, |step| {
                    grid[step.to].into()
                })
            }))
    })
}
