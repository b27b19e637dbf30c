use grid_core::internal::testing::{Dice, config};
use grid_core::{Cell, Error, Grid, Mask};
use petgraph::algo::{bellman_ford, dijkstra, min_spanning_tree, tarjan_scc};
use petgraph::graph::{DiGraph, NodeIndex, node_index};
use petgraph::visit::{Bfs, EdgeRef, IntoEdges, Reversed, Walker};
use proptest::prelude::*;

use super::model::{Rules, assert_near, obstacles};
use crate::graph::{GraphSearch, GridGraph, Step};

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn petgraph_sees_the_steps_that_the_rules_allow(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::random(&mut dice, 9);
        let (walls, start) = (obstacles(&mut dice, rules.shape, &[0.0, 0.3]), dice.cell(rules.shape));
        let open = |cell| !walls.contains(cell);
        let cost = |from: Cell, to: Cell| rules.length(from, to) * (1 + to.col) as f64;
        let graph = GridGraph::new(&walls).moves(rules.moves).corners(rules.corners).cell_size(rules.size);
        let graph = graph.step_cost(|step: Step| Some(step.length * (1 + step.to.col) as f64));
        let mut targets = Vec::from_iter((&graph).edges(start).map(|edge| edge.target()));
        targets.sort();
        prop_assert_eq!(targets, rules.steps_from(start, &open));
        if open(start) {
            let (ahead, behind) = (rules.costs(open, &[start], cost), rules.costs(open, &[start], |from, to| cost(to, from)));
            let (found, reversed) = (bellman_ford(&graph, start).unwrap().distances, dijkstra(Reversed(&graph), start, None, |edge| *edge.weight()));
            for (index, cell) in rules.shape.cells().enumerate() {
                assert_near(found[index], ahead[index]);
                assert_near(reversed.get(&cell).copied().unwrap_or(f64::INFINITY), behind[index]);
            }
            prop_assert_eq!(Bfs::new(&graph, start).iter(&graph).count(), reversed.len());
        }
    }

    #[test]
    fn the_generic_searches_agree_with_petgraph(seed: u64) {
        let (mut dice, mut search) = (Dice(seed), GraphSearch::new());
        let nodes = 1 + dice.below(120);
        let mut graph = DiGraph::<(), f64>::from_edges([(0, nodes as u32 - 1, 1e12)]);
        let scale = dice.pick(&[1.0, 1e-6, 3e9]);
        graph.extend_with_edges((0..dice.below(5 * nodes)).map(|_| (dice.below(nodes) as u32, dice.below(nodes) as u32, scale * dice.below(40) as f64)));
        let (start, goal) = (node_index(dice.below(nodes)), node_index(dice.below(nodes)));
        let least = |cost: &dyn Fn(f64) -> f64| dijkstra(&graph, start, None, |edge| cost(*edge.weight())).get(&goal).copied();

        let cheapest = search.bucket_dijkstra(&graph, start, goal, |edge| *edge.weight()).unwrap().ok();
        prop_assert_eq!(cheapest.as_ref().map(|path| path.value), least(&|weight| weight));
        let weights = |nodes: &[NodeIndex], pick: fn(f64, f64) -> f64| {
            assert_eq!([nodes[0], nodes[nodes.len() - 1]], [start, goal]);
            let weight = |pair: &[NodeIndex]| graph.edges_connecting(pair[0], pair[1]).map(|edge| *edge.weight()).reduce(pick);
            Vec::from_iter(nodes.windows(2).map(|pair| weight(pair).unwrap()))
        };
        prop_assert_eq!(cheapest.map(|path| weights(&path.nodes, f64::min).iter().sum()), least(&|weight| weight));
        let fewest = search.zero_one(&graph, start, goal, |edge| *edge.weight() > 20.0 * scale).unwrap().ok();
        prop_assert_eq!(fewest.map(|path| path.value as f64), least(&|weight| f64::from(weight > 20.0 * scale)));
        let widest = search.widest_path(&graph, start, goal, |edge| *edge.weight()).unwrap();
        prop_assert_eq!(widest.is_ok(), least(&|_| 0.0).is_some());
        if let Ok(widest) = widest {
            prop_assert!(weights(&widest.nodes, f64::max).iter().all(|&weight| weight >= widest.value));
            prop_assert_eq!(least(&|weight| f64::from(weight < widest.value)), Some(0.0));
            prop_assert!(start == goal || least(&|weight| f64::from(weight <= widest.value)) > Some(0.0));
        }
    }
}

#[test]
fn walls_are_not_components() {
    let walls = Mask::nonzero(&Grid::from_rows([[0, 1, 0], [0, 1, 0]]).unwrap()).unwrap();
    let graph = GridGraph::new(&walls);
    let columns = tarjan_scc(&graph)
        .into_iter()
        .map(|cells| Vec::from_iter(cells.iter().map(|cell| cell.col)));
    assert!(columns.eq([[0, 0], [2, 2]]));
    assert_eq!(min_spanning_tree(&graph).count(), 4 + 2);
}

#[test]
fn a_negative_cost_and_a_missing_node_are_errors() {
    let graph = DiGraph::<(), f64>::from_edges([(0, 1, -1.0)]);
    for goal in [1, 2] {
        let result =
            GraphSearch::new()
                .bucket_dijkstra(&graph, node_index(0), node_index(goal), |edge| *edge.weight());
        assert!(matches!(result, Err(Error::BadOption { .. })));
    }
}
