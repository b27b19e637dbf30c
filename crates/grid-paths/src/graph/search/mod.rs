//! Dijkstra's search and its variants, for any petgraph graph.

mod labels;
mod queue;

use grid_core::internal::{CELLS_PER_REPORT, Element, push};
use grid_core::{Error, Monitor, Stage};
use petgraph::visit::{EdgeRef, IntoEdges, NodeIndexable};

use self::labels::Labels;
use self::queue::Queue;
pub(crate) use self::queue::Ties;
use crate::model::outcome::{NoRoute, Outcome};

/// Searches for any petgraph graph, with buffers that are kept from one to the next.
///
/// Each takes O(V + E) time, as its queue is a radix heap over the 64 bits of a total, and a little
/// over 12 bytes per node. After the first, a search pays only for the nodes that it reaches.
/// Totals are `f64`: exact for whole numbers up to 2⁵³, and they never wrap.
#[derive(Debug, Default)]
pub struct GraphSearch {
    pub(crate) labels: Labels,
    queue: Queue,
    pub(crate) monitor: Monitor,
}

/// A path through a graph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path<N, V> {
    /// From the start to the goal, both included.
    pub nodes: Vec<N>,
    /// What the search optimised.
    pub value: V,
}

/// What to do with a node that has just been settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Expand,
    Stop,
}

/// A node that a search starts from, and its label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin<N> {
    pub(crate) node: N,
    pub(crate) label: f64,
}

impl<N> Origin<N> {
    /// With a label of 0.
    pub(crate) fn at(node: N) -> Self {
        Self { node, label: 0.0 }
    }
}

/// How a search labels nodes and orders them. Lower labels are better.
pub(crate) struct Order<Extend, RankOf> {
    /// The label after an edge, from the label before it. Infinity forbids the edge.
    pub(crate) extend: Extend,
    /// A labelled node's place in the queue.
    pub(crate) rank: RankOf,
    pub(crate) ties: Ties,
}

impl GraphSearch {
    /// A search with no buffers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Self::new`], for a search that keeps close to a few paths, and so touches little memory.
    pub(crate) fn sparse() -> Self {
        Self { labels: Labels::sparse(), ..Self::default() }
    }

    /// Reports progress to `monitor`, which can cancel a search.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// The path of least total `cost`, by Dijkstra's algorithm on a bucket queue.
    ///
    /// Costs must be 0 or more, and an infinite one forbids an edge. A negative or NaN one is an error
    /// if it is read, but not every edge is.
    pub fn bucket_dijkstra<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        start: G::NodeId,
        goal: G::NodeId,
        mut cost: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<Outcome<Path<G::NodeId, f64>>, Error> {
        let mut invalid = None;
        let extend = |total: f64, edge| match cost(edge) {
            cost if cost >= 0.0 => total + cost,
            cost => {
                invalid.get_or_insert(cost);
                f64::INFINITY
            }
        };
        let rank = |total: f64, _| total.to_bits();
        let path =
            self.path(graph, Origin::at(start), goal, Order { extend, rank, ties: Ties::Oldest })?;
        match invalid {
            Some(cost) => {
                Err(Error::bad_option("cost", format!("must be 0 or more, and gave {cost}")))
            }
            None => Ok(path),
        }
    }

    /// The path with the fewest edges for which `is_paid` holds: a 0-1 breadth-first search.
    pub fn zero_one<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        start: G::NodeId,
        goal: G::NodeId,
        mut is_paid: impl FnMut(G::EdgeRef) -> bool,
    ) -> Result<Outcome<Path<G::NodeId, usize>>, Error> {
        let extend = |paid: f64, edge| paid + f64::from(is_paid(edge));
        let rank = |paid: f64, _| paid as u64;
        let path =
            self.path(graph, Origin::at(start), goal, Order { extend, rank, ties: Ties::Oldest })?;
        Ok(path.map(|Path { nodes, value }| Path { nodes, value: value as usize }))
    }

    /// The path whose narrowest edge is widest. With no edge, as from a node to itself, its width
    /// is infinite. A `width` of NaN or minus infinity forbids an edge.
    pub fn widest_path<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        start: G::NodeId,
        goal: G::NodeId,
        width: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<Outcome<Path<G::NodeId, f64>>, Error> {
        self.widest_below(graph, start, goal, f64::INFINITY, Ties::Oldest, width)
    }

    /// [`Self::widest_path`], when any width from `enough` up is as good as another.
    pub(crate) fn widest_below<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        start: G::NodeId,
        goal: G::NodeId,
        enough: f64,
        ties: Ties,
        mut width: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<Outcome<Path<G::NodeId, f64>>, Error> {
        let extend = |negated: f64, edge| match width(edge) {
            width if width.is_nan() => f64::INFINITY,
            width => negated.max(-width),
        };
        let rank = |negated: f64, _| negated.to_key();
        let path = self.path(
            graph,
            Origin { node: start, label: -enough },
            goal,
            Order { extend, rank, ties },
        )?;
        Ok(path.map(|Path { nodes, value }| Path { nodes, value: -value }))
    }

    pub(crate) fn path<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        start: Origin<G::NodeId>,
        goal: G::NodeId,
        order: Order<impl FnMut(f64, G::EdgeRef) -> f64, impl Fn(f64, G::NodeId) -> u64>,
    ) -> Result<Outcome<Path<G::NodeId, f64>>, Error> {
        for (option, node) in [("start", start.node), ("goal", goal)] {
            if graph.to_index(node) >= graph.node_bound() {
                return Err(Error::bad_option(option, "is not a node of the graph"));
            }
        }
        self.explore(
            graph,
            [start],
            order,
            |node, _, _| if node == goal { Flow::Stop } else { Flow::Expand },
        )?;
        if !self.labels.is_settled(graph.to_index(goal)) {
            return Ok(Err(NoRoute::WalledOff));
        }
        Ok(Ok(Path {
            nodes: self.trace(graph, goal)?,
            value: self.labels.get(graph.to_index(goal)),
        }))
    }

    /// The nodes from a start to `goal`, which the last search reached.
    pub(crate) fn trace<G: NodeIndexable>(
        &self,
        graph: G,
        goal: G::NodeId,
    ) -> Result<Vec<G::NodeId>, Error> {
        let mut nodes = Vec::new();
        for node in
            std::iter::successors(Some(graph.to_index(goal)), |&node| self.labels.parent(node))
        {
            push(&mut nodes, graph.from_index(node))?;
        }
        nodes.reverse();
        Ok(nodes)
    }

    /// The one loop: settles nodes by rank, and shows `settled` each with its label and rank.
    pub(crate) fn explore<G: IntoEdges + NodeIndexable>(
        &mut self,
        graph: G,
        starts: impl IntoIterator<Item = Origin<G::NodeId>>,
        Order { mut extend, rank, ties }: Order<
            impl FnMut(f64, G::EdgeRef) -> f64,
            impl Fn(f64, G::NodeId) -> u64,
        >,
        mut settled: impl FnMut(G::NodeId, f64, u64) -> Flow,
    ) -> Result<(), Error> {
        let Self { labels, queue, monitor } = self;
        if u32::try_from(graph.node_bound()).is_err() {
            return Err(Error::bad_option("graph", "must have fewer than 2^32 nodes"));
        }
        labels.reset(graph.node_bound())?;
        queue.reset(ties);
        for Origin { node, label } in starts {
            let index = graph.to_index(node);
            if label < labels.get(index) {
                labels.set(index, label, index)?;
                queue.push(rank(label, node), index as u32)?;
            }
        }
        let mut count = 0;
        while let Some(entry) = queue.pop()? {
            let index = entry.node as usize;
            if labels.is_settled(index) {
                continue;
            }
            if count % CELLS_PER_REPORT == 0 {
                monitor.report(Stage::Searching, count, graph.node_bound())?;
            }
            count += 1;
            labels.settle(index);
            let (node, label) = (graph.from_index(index), labels.get(index));
            if settled(node, label, entry.rank) == Flow::Stop {
                break;
            }
            for edge in graph.edges(node) {
                let next = graph.to_index(edge.target());
                if labels.is_settled(next) {
                    continue;
                }
                let extended = extend(label, edge);
                if extended < labels.get(next) {
                    labels.set(next, extended, index)?;
                    queue.push(rank(extended, edge.target()), next as u32)?;
                }
            }
        }
        Ok(())
    }
}
