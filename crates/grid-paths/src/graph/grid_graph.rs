//! The graph view of a grid.

use std::fmt;

use grid_core::{Cell, CellSize, Corners, Mask, Moves};

use crate::model::neighbourhood::Neighbourhood;

/// A grid as a directed graph: a node for each cell that is no wall, and an edge for each step.
///
/// It borrows the walls and works out the edges when asked. Pass `&graph` to an algorithm. As in
/// petgraph's `StableGraph`, indices have gaps: a cell's is [its index](crate::Shape::index_of).
///
/// ```
/// use grid_paths::graph::{GridGraph, Step};
/// use grid_paths::petgraph::{algo::dijkstra, visit::EdgeRef};
/// use grid_paths::{Cell, Grid, Mask};
///
/// let heights = Grid::from_rows([[0u64, 5, 2], [0, 1, 2]])?;
/// let walls = Mask::empty(heights.shape());
/// // Each step costs 1 and its climb, and a climb of over 3 cannot be made.
/// let graph = GridGraph::new(&walls).step_cost(|step: Step| {
///     let climb = heights[step.to].saturating_sub(heights[step.from]);
///     (climb <= 3).then_some(1 + climb)
/// });
/// let costs = dijkstra(&graph, Cell::new(0, 0), None, |edge| *edge.weight());
/// assert_eq!(costs[&Cell::new(0, 1)], 10);
/// # Ok::<(), grid_paths::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct GridGraph<'a, C = Length> {
    pub(super) walls: &'a Mask,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) cost: C,
}

/// One step between two cells, to be priced by a [`StepCost`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The cell left.
    pub from: Cell,
    /// The cell entered.
    pub to: Cell,
    /// The straight line between their centres.
    pub length: f64,
}

/// Gives each edge of a [`GridGraph`] its weight. Closures `Fn(Step) -> Option<W>` implement it.
pub trait StepCost {
    /// The type of the weights. petgraph adds them up in this type, so choose a wide one.
    type Weight: Copy;

    /// The weight of `step`, or `None` to forbid it.
    fn cost(&self, step: Step) -> Option<Self::Weight>;
}

/// The default [`StepCost`]: a step's length.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Length;

impl StepCost for Length {
    type Weight = f64;

    #[inline(always)]
    fn cost(&self, step: Step) -> Option<f64> {
        Some(step.length)
    }
}

impl<W: Copy, F: Fn(Step) -> Option<W>> StepCost for F {
    type Weight = W;

    #[inline(always)]
    fn cost(&self, step: Step) -> Option<W> {
        self(step)
    }
}

impl<'a> GridGraph<'a> {
    /// Four moves, or in a volume six, between the cells that are not `walls`, each of weight 1.
    pub fn new(walls: &'a Mask) -> Self {
        Self::with_neighbourhood(walls, Neighbourhood::of(walls.shape()))
    }

    pub(crate) fn with_neighbourhood(walls: &'a Mask, neighbourhood: Neighbourhood) -> Self {
        Self { walls, neighbourhood, cost: Length }
    }
}

impl<'a, C> GridGraph<'a, C> {
    /// Sets the steps. Those of a flat map give a volume no edges, and the other way round.
    /// A graph has no lines between its edges, so [`Moves::Any`] gives those of eight.
    #[must_use]
    pub fn moves(mut self, moves: Moves) -> Self {
        self.neighbourhood.moves = moves;
        self
    }

    /// Sets whether a step may cut a wall's corner.
    #[must_use]
    pub fn corners(mut self, corners: Corners) -> Self {
        self.neighbourhood.corners = corners;
        self
    }

    /// Sets the size of a cell, and so the length of each step.
    #[must_use]
    pub fn cell_size(self, cell_size: CellSize) -> Self {
        Self { neighbourhood: self.neighbourhood.on_cells(cell_size), ..self }
    }

    /// Weighs each step by `cost` in place of its length.
    pub fn step_cost<D: StepCost>(self, cost: D) -> GridGraph<'a, D> {
        GridGraph { walls: self.walls, neighbourhood: self.neighbourhood, cost }
    }
}

impl<C> fmt::Debug for GridGraph<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GridGraph")
            .field("walls", self.walls)
            .field("neighbourhood", &self.neighbourhood)
            .finish_non_exhaustive()
    }
}
