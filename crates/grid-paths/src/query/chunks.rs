//! The work on one chunk of a raster that is too large for memory. Not public API.
//!
//! | Question | On a chunk |
//! |---|---|
//! | Least costs | [`Planner::surface`](crate::Planner::surface), from its border's costs |
//! | Least damage, fewest changes | `totals_from` of [`Walk`](crate::Walk) and [`Arrows`](crate::Arrows) |
//! | Bottleneck | `reduced_forest` of [`Bottleneck`](crate::Bottleneck), to merge by [`reduce`] |

use grid_core::internal::push;
use grid_core::{Cell, Error, Grid, Mask};

use super::options::QueryOptions;
use crate::graph::{Edge, Flow, GraphSearch, GridGraph, Order, Origin, Ties};
use crate::index::merge_tree::MergeTree;
use crate::model::capacity::{Capacities, Objective};
use crate::model::outcome::{Limit, NoRoute};
use crate::model::places::Places;
use crate::search::backtrace::ancestors;
pub use crate::search::reduced_forest::{WideEdge, reduce};
use crate::solve::least_total::CheckedCosts;

/// Every cell's least whole-number total from some starts, by Dijkstra's algorithm.
#[derive(Debug)]
pub struct Totals {
    costs: Grid<f64>,
    /// By index, the cell before each reached one. A start is its own.
    parents: Vec<u32>,
}

impl Totals {
    /// Starts in `walls` are left out. Starting costs are whole numbers from 0 up.
    pub(super) fn new(
        options: &QueryOptions<'_>,
        walls: &Mask,
        costs: impl CheckedCosts,
        starts: &Places,
    ) -> Result<Self, Error> {
        costs.check(walls)?;
        let (shape, starts) = (walls.shape(), starts.sources());
        starts.check_inside(shape)?;
        let origins = (starts.iter().filter(|start| !walls.contains(start.cell)))
            .map(|start| Origin { node: start.cell, label: start.cost });
        let extend =
            |total: f64, edge: Edge<f64>| total + costs.step_cost(edge.step().from, edge.step().to);
        let order = Order { extend, rank: |total: f64, _| total as u64, ties: Ties::Oldest };
        let graph = GridGraph::with_neighbourhood(walls, options.neighbourhood);
        let mut search = GraphSearch::new().monitor(options.monitor.clone());
        search.explore(&graph, origins, order, |_, _, _| Flow::Expand)?;
        let (costs, parents) = search.labels.into_parts();
        Ok(Self { costs: Grid::from_buffer(shape, costs)?, parents: parents.into_vec() })
    }

    /// Infinite where a cell is out of reach.
    pub fn into_costs(self) -> Grid<f64> {
        self.costs
    }

    /// The cells from a start to the cheapest of `goals`, if one is in reach.
    pub fn route_to(&self, goals: &[Cell]) -> Result<Option<Vec<Cell>>, Error> {
        let cost = |&goal: &Cell| self.costs.get(goal).copied().unwrap_or(f64::INFINITY);
        let best = goals.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let Some(&goal) = best.filter(|goal| cost(goal).is_finite()) else { return Ok(None) };
        let mut cells = ancestors(&self.parents, self.costs.shape(), goal)?;
        cells.reverse();
        Ok(Some(cells))
    }
}

/// A cell that a reduced forest keeps, and its node's number, from 0 up. Cells may share a number.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub cell: Cell,
    pub node: i64,
}

/// The widths are the values, negated for [`Objective::Minimax`].
pub(super) fn reduced_forest(
    options: &QueryOptions<'_>,
    capacities: &Capacities<'_>,
    terminals: &[Terminal],
) -> Result<Vec<WideEdge>, Error> {
    let tree = MergeTree::new(capacities, &options.neighbourhood, &options.monitor)?;
    let sign = if capacities.objective == Objective::Minimax { -1.0 } else { 1.0 };
    let mut edges = Vec::new();
    for &Terminal { cell, mut node } in terminals {
        capacities.walls.shape().index_of(cell)?;
        for (basin, rank) in tree.ancestry(capacities, cell) {
            let (above, width) = (-1 - i64::from(basin), sign * capacities.value_of(rank));
            push(&mut edges, WideEdge { ends: [node, above], width })?;
            node = above;
        }
    }
    reduce(edges, |node| node >= 0)
}

/// That every start is blocked, or else every goal.
pub fn blocked(is_start: bool) -> NoRoute {
    let nearest_open = None;
    if is_start {
        NoRoute::StartBlocked { nearest_open }
    } else {
        NoRoute::GoalBlocked { nearest_open }
    }
}

/// That no route keeps `floor`.
pub fn too_narrow(best_clearance: f64, floor: f64, pinch: Cell, limited_by: Limit) -> NoRoute {
    NoRoute::TooNarrow { best_clearance, floor, pinch, limited_by, widest_radius: None }
}
