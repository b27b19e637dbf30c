//! A [`GridGraph`] as one of petgraph's own graphs.

use grid_core::{Cell, Error};
use petgraph::Graph;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeCount};

use super::grid_graph::{GridGraph, StepCost};

impl<C: StepCost> GridGraph<'_, C> {
    /// A copy whose indices have no gaps, for the algorithms that need that. Each node holds its
    /// cell, and they are in order, row by row.
    ///
    /// It takes 24 bytes per node, and 16 and a weight per edge. petgraph allocates them, and aborts if
    /// it cannot. A graph with more edges than petgraph can number is [`Error::BadOption`].
    ///
    /// ```
    /// use grid_paths::graph::GridGraph;
    /// use grid_paths::petgraph::{algo::k_shortest_path, graph::node_index};
    /// use grid_paths::{Cell, Grid, Mask};
    ///
    /// let walls = Mask::nonzero(&Grid::from_rows([[0, 1, 0], [0, 0, 0]])?)?;
    /// let graph = GridGraph::new(&walls).to_graph()?;
    /// let goal = graph.node_indices().find(|&node| graph[node] == Cell::new(0, 2)).unwrap();
    /// let second_best = k_shortest_path(&graph, node_index(0), None, 2, |edge| *edge.weight());
    /// assert_eq!(second_best[&goal], 6.0);
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn to_graph(&self) -> Result<Graph<Cell, C::Weight>, Error> {
        let too_large =
            |_| Error::bad_option("graph", "must have fewer than 2^32 - 1 nodes, and as few edges");
        let mut graph = Graph::with_capacity(self.node_count(), 0);
        for cell in self.node_identifiers() {
            graph.try_add_node(cell).map_err(too_large)?;
        }
        for edge in self.edge_references() {
            let [from, to] = [edge.source(), edge.target()].map(|cell| {
                NodeIndex::new(graph.raw_nodes().partition_point(|node| node.weight < cell))
            });
            graph.try_add_edge(from, to, *edge.weight()).map_err(too_large)?;
        }
        Ok(graph)
    }
}
