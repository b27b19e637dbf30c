//! The iterators over a [`GridGraph`]'s nodes and edges.

use std::ops::Range;

use grid_core::{Cell, Mask};
use petgraph::Direction;
use petgraph::visit::EdgeRef;

use super::grid_graph::{GridGraph, Step, StepCost};

/// An edge of a [`GridGraph`]. Read it through petgraph's [`EdgeRef`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge<W> {
    step: Step,
    weight: W,
}

impl<W> Edge<W> {
    /// The step that this edge stands for.
    #[inline(always)]
    pub fn step(&self) -> Step {
        self.step
    }
}

impl<W: Copy> EdgeRef for Edge<W> {
    type NodeId = Cell;
    type EdgeId = (Cell, Cell);
    type Weight = W;

    #[inline(always)]
    fn source(&self) -> Cell {
        self.step.from
    }

    #[inline(always)]
    fn target(&self) -> Cell {
        self.step.to
    }

    #[inline(always)]
    fn weight(&self) -> &W {
        &self.weight
    }

    fn id(&self) -> (Cell, Cell) {
        (self.step.from, self.step.to)
    }
}

/// The edges out of, or into, one cell.
#[derive(Debug)]
pub struct Edges<'g, C> {
    graph: &'g GridGraph<'g, C>,
    cell: Cell,
    direction: Direction,
    /// The legal steps not yet given. A step is legal both ways or neither.
    remaining: u32,
}

impl<'g, C> Edges<'g, C> {
    #[inline(always)]
    pub(super) fn new(graph: &'g GridGraph<'g, C>, cell: Cell, direction: Direction) -> Self {
        Self {
            graph,
            cell,
            direction,
            remaining: graph.neighbourhood.legal_steps(graph.walls, cell),
        }
    }
}

impl<C: StepCost> Iterator for Edges<'_, C> {
    type Item = Edge<C::Weight>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.remaining != 0 {
            let way = self.remaining.trailing_zeros() as usize;
            let (next, length) = self.graph.neighbourhood.take(way, self.cell);
            self.remaining &= self.remaining - 1;
            let (from, to) = match self.direction {
                Direction::Outgoing => (self.cell, next),
                Direction::Incoming => (next, self.cell),
            };
            let step = Step { from, to, length };
            if let Some(weight) = self.graph.cost.cost(step) {
                return Some(Edge { step, weight });
            }
        }
        None
    }
}

/// The cells one step from a cell.
#[derive(Debug)]
pub struct Neighbors<'g, C>(pub(super) Edges<'g, C>);

impl<C: StepCost> Iterator for Neighbors<'_, C> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let step = self.0.next()?.step;
        Some(if self.0.direction == Direction::Outgoing { step.to } else { step.from })
    }
}

/// The cells that are not walls, row by row.
#[derive(Clone, Debug)]
pub struct Nodes<'g> {
    walls: &'g Mask,
    indices: Range<usize>,
    /// Whether the size hint counts the walls too.
    hints_at_indices: bool,
}

impl<'g> Nodes<'g> {
    pub(super) fn new(walls: &'g Mask) -> Self {
        Self { walls, indices: 0..walls.shape().area(), hints_at_indices: false }
    }

    /// petgraph's `articulation_points` takes the size hint of the node references for the bound on
    /// their indices, and panics if it is lower.
    pub(super) fn hinting_at_indices(self) -> Self {
        Self { hints_at_indices: true, ..self }
    }
}

impl Iterator for Nodes<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        self.indices
            .find(|&index| !self.walls.bit(index))
            .map(|index| self.walls.shape().cell_at(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (if self.hints_at_indices { self.indices.len() } else { 0 }, Some(self.indices.len()))
    }
}

/// Every edge of the graph.
#[derive(Debug)]
pub struct AllEdges<'g, C> {
    nodes: Nodes<'g>,
    edges: Edges<'g, C>,
}

impl<'g, C> AllEdges<'g, C> {
    pub(super) fn new(graph: &'g GridGraph<'g, C>) -> Self {
        let none =
            Edges { graph, cell: Cell::default(), direction: Direction::Outgoing, remaining: 0 };
        Self { nodes: Nodes::new(graph.walls), edges: none }
    }
}

impl<C: StepCost> Iterator for AllEdges<'_, C> {
    type Item = Edge<C::Weight>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(edge) = self.edges.next() {
                return Some(edge);
            }
            self.edges = Edges::new(self.edges.graph, self.nodes.next()?, Direction::Outgoing);
        }
    }
}
