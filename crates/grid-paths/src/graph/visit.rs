//! petgraph's traits for [`GridGraph`].

use std::iter::{Repeat, Zip, repeat};

use grid_core::{Cell, Mask};
use petgraph::visit::{
    Data, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighbors,
    IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences, NodeCount, NodeIndexable,
    VisitMap, Visitable,
};
use petgraph::{Directed, Direction};

use super::edges::{AllEdges, Edge, Edges, Neighbors, Nodes};
use super::grid_graph::{GridGraph, StepCost};

/// The cells that one of petgraph's algorithms has visited.
#[derive(Clone, Debug)]
pub struct Visited(Mask);

impl VisitMap<Cell> for Visited {
    fn visit(&mut self, cell: Cell) -> bool {
        !self.0.contains(cell) && self.0.set(cell, true).is_ok()
    }

    fn is_visited(&self, cell: &Cell) -> bool {
        self.0.contains(*cell)
    }

    fn unvisit(&mut self, cell: Cell) -> bool {
        self.0.contains(cell) && self.0.set(cell, false).is_ok()
    }
}

impl<C> GraphBase for GridGraph<'_, C> {
    type NodeId = Cell;
    type EdgeId = (Cell, Cell);
}

impl<C> GraphProp for GridGraph<'_, C> {
    type EdgeType = Directed;
}

impl<C: StepCost> Data for GridGraph<'_, C> {
    type NodeWeight = ();
    type EdgeWeight = C::Weight;
}

impl<C> NodeCount for GridGraph<'_, C> {
    fn node_count(&self) -> usize {
        self.node_bound() - self.walls.count()
    }
}

impl<C> NodeIndexable for GridGraph<'_, C> {
    #[inline(always)]
    fn node_bound(&self) -> usize {
        self.walls.shape().area()
    }

    /// A cell outside gets the bound, not the index of some other cell.
    #[inline(always)]
    fn to_index(&self, cell: Cell) -> usize {
        let shape = self.walls.shape();
        if shape.contains(cell) { shape.index(cell) } else { shape.area() }
    }

    #[inline(always)]
    fn from_index(&self, index: usize) -> Cell {
        self.walls.shape().cell_at(index)
    }
}

impl<C> Visitable for GridGraph<'_, C> {
    type Map = Visited;

    fn visit_map(&self) -> Visited {
        // The trait has no way to fail, so this aborts as petgraph's own maps do.
        let mut cells = Mask::empty(self.walls.shape());
        if cells.words_mut().is_err() {
            std::alloc::handle_alloc_error(std::alloc::Layout::new::<u64>());
        }
        Visited(cells)
    }

    fn reset_map(&self, map: &mut Visited) {
        *map = self.visit_map();
    }
}

impl<'g, C: StepCost> IntoNeighbors for &'g GridGraph<'_, C> {
    type Neighbors = Neighbors<'g, C>;

    fn neighbors(self, cell: Cell) -> Self::Neighbors {
        Neighbors(self.edges(cell))
    }
}

impl<'g, C: StepCost> IntoNeighborsDirected for &'g GridGraph<'_, C> {
    type NeighborsDirected = Neighbors<'g, C>;

    fn neighbors_directed(self, cell: Cell, direction: Direction) -> Self::NeighborsDirected {
        Neighbors(self.edges_directed(cell, direction))
    }
}

impl<'g, C: StepCost> IntoEdges for &'g GridGraph<'_, C> {
    type Edges = Edges<'g, C>;

    #[inline(always)]
    fn edges(self, cell: Cell) -> Self::Edges {
        Edges::new(self, cell, Direction::Outgoing)
    }
}

impl<'g, C: StepCost> IntoEdgesDirected for &'g GridGraph<'_, C> {
    type EdgesDirected = Edges<'g, C>;

    #[inline(always)]
    fn edges_directed(self, cell: Cell, direction: Direction) -> Self::EdgesDirected {
        Edges::new(self, cell, direction)
    }
}

impl<'g, C: StepCost> IntoEdgeReferences for &'g GridGraph<'_, C> {
    type EdgeRef = Edge<C::Weight>;
    type EdgeReferences = AllEdges<'g, C>;

    fn edge_references(self) -> Self::EdgeReferences {
        AllEdges::new(self)
    }
}

impl<'g, C> IntoNodeIdentifiers for &'g GridGraph<'_, C> {
    type NodeIdentifiers = Nodes<'g>;

    fn node_identifiers(self) -> Nodes<'g> {
        Nodes::new(self.walls)
    }
}

impl<'g, C: StepCost> IntoNodeReferences for &'g GridGraph<'_, C> {
    type NodeRef = (Cell, ());
    type NodeReferences = Zip<Nodes<'g>, Repeat<()>>;

    /// Its size hint is the number of cells, walls included.
    fn node_references(self) -> Self::NodeReferences {
        self.node_identifiers().hinting_at_indices().zip(repeat(()))
    }
}
