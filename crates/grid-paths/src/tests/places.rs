//! Places, starting costs and many pairs.

use std::collections::BTreeSet;

use grid_core::internal::testing::{Dice, config, on_cases, on_every_backend};
use grid_core::{Cell, Charge, Error, Grid, Moves, Shape, Terrain};

use petgraph::algo::min_spanning_tree;
use petgraph::data::Element;
use petgraph::graph::UnGraph;
use proptest::prelude::*;

use super::model::{Rules, assert_near, total};
use super::scene::{Scene, some_planner};
use crate::{Direction, Ends, Link, Places, Planner, Start};

/// Up to five places of up to three cells each, some of which may be blocked or shared.
fn some_places(dice: &mut Dice, shape: Shape, costs: &[f64]) -> (Places, Vec<Vec<Start>>) {
    let place = |dice: &mut Dice| {
        Vec::from_iter((0..=dice.below(3)).map(|_| Start::new(dice.cell(shape), dice.pick(costs))))
    };
    let lists = Vec::from_iter((0..=dice.below(5)).map(|_| place(dice)));
    let mut places = Places::new();
    for list in &lists {
        places.push(list.iter().copied()).unwrap();
    }
    (places, lists)
}

/// Every cell's least cost from one place, or with [`Direction::Inbound`] to it.
fn surface_of(scene: &Scene, place: &[Start], direction: Direction) -> Vec<f64> {
    let step_cost = |from, to| {
        if direction == Direction::Outbound {
            scene.step_cost(from, to)
        } else {
            scene.step_cost(to, from)
        }
    };
    place.iter().fold(vec![f64::INFINITY; scene.rules.shape.area()], |least, start| {
        let costs = scene.rules.costs(
            |cell| scene.keeps(cell, &[], scene.floor()),
            &[start.cell],
            step_cost,
        );
        least.into_iter().zip(costs).map(|(least, cost)| least.min(start.cost + cost)).collect()
    })
}

fn least_at(scene: &Scene, costs: &[f64], place: &[Start]) -> f64 {
    place.iter().map(|goal| costs[scene.rules.index(goal.cell)]).fold(f64::INFINITY, f64::min)
}

#[test]
fn starting_costs_count_in_every_total() {
    on_cases(400, |mut dice| {
        let scene = Scene { grace: None, ..Scene::random(&mut dice, 24) };
        let costs = dice.pick(&[[0.0, 1.3, 7.1], [-9.1, -0.0, 3.7]]);
        let (starts, lists) = some_places(&mut dice, scene.rules.shape, &costs);
        let (goals, goal_lists) = some_places(&mut dice, scene.rules.shape, &[0.0]);
        let budget = dice.pick(&[f64::INFINITY, 6.123]);
        // Totals near 0 have no relative error to speak of, so all are moved up.
        let within = |cost: f64| if cost <= budget { cost + 20.0 } else { f64::INFINITY };
        let planner = scene.planner().max_cost(budget);
        for direction in [Direction::Inbound, Direction::Outbound] {
            let Ok(surface) = planner.surface(&starts, direction).unwrap() else {
                return Ok(false);
            };
            let each =
                Vec::from_iter(lists.iter().map(|place| surface_of(&scene, place, direction)));
            let least =
                Vec::from_iter((0..each[0].len()).map(|index| {
                    each.iter().map(|costs| costs[index]).fold(f64::INFINITY, f64::min)
                }));
            for (index, &owner) in surface.allocation().unwrap().as_slice().iter().enumerate() {
                assert_near(surface.costs().as_slice()[index] + 20.0, within(least[index]));
                assert_near(
                    usize::try_from(owner).map_or(f64::INFINITY, |owner| each[owner][index] + 20.0),
                    within(least[index]),
                );
            }
            if direction == Direction::Inbound {
                continue;
            }
            let best = within(least_at(&scene, &least, &goal_lists.concat()));
            for route in [
                surface.route_to(&goals).unwrap(),
                planner.route(Ends::new(&starts, &goals)).unwrap(),
            ] {
                assert_near(route.as_ref().map_or(f64::INFINITY, |route| route.cost + 20.0), best);
                if let Ok(route) = route {
                    let (from, to) = (
                        starts.position_of(route.cells[0]),
                        goals.position_of(route.cells[route.cells.len() - 1]),
                    );
                    assert_near(
                        least_at(&scene, &each[from.unwrap()], &goal_lists[to.unwrap()]) + 20.0,
                        best,
                    );
                }
            }
            let back = surface_of(&scene, &goal_lists[0], Direction::Inbound);
            let corridor = surface.corridor(goals.cells(0)).unwrap();
            corridor.as_slice().iter().enumerate().for_each(|(index, cost)| {
                assert_near(cost + 20.0, within(least[index] + back[index]))
            });
        }
        Ok(true)
    });
}

proptest! {
    #![proptest_config(config(400))]

    /// Other tests hold surfaces to their definition with slopes, equal steps and the ground.
    #[test]
    fn places_agree_with_surfaces_under_any_settings(seed: u64) {
        let mut dice = Dice(seed);
        let planner = some_planner(&mut dice, 24);
        let shape = planner.terrain().shape();
        let (places, _) = some_places(&mut dice, shape, &[0.0]);
        let surfaces = Vec::from_iter((0..places.len()).map(|place| planner.surface(places.cells(place), Direction::Outbound).unwrap().ok()));
        let cost_at = |from: usize, cell| surfaces[from].as_ref().map_or(f64::INFINITY, |surface| surface.costs()[cell]);
        let cost = |from, to| places.cells(to).iter().map(|&cell| cost_at(from, cell)).fold(f64::INFINITY, f64::min);

        let matrix = planner.cost_matrix(&places, &places).unwrap();
        matrix.shape().cells().for_each(|pair| assert_near(matrix[pair], cost(pair.row, pair.col)));
        let (links, tree) = (planner.links(&places, &places).unwrap(), planner.spanning_tree(&places).unwrap());
        prop_assert_eq!(links.len(), matrix.as_slice().iter().filter(|cost| cost.is_finite()).count());
        let adjacent = planner.adjacent_links(&places).unwrap();
        links.iter().chain(&tree).chain(&adjacent).for_each(|link| assert_near(link.route.cost, cost(link.from, link.to)));
        tree.iter().chain(&adjacent).for_each(|link| assert_near(link.route.cost, link.route.cost.min(cost(link.to, link.from))));
        assert_is_least_forest(&tree, &matrix);
        let detours = planner.corridors(&places, &tree).unwrap();
        for Link { route, .. } in &tree {
            prop_assert!(route.cells.iter().all(|&cell| detours[cell] <= 1e-9 * route.cost));
        }

        let goal = dice.cell(shape);
        let nearest = planner.route_or_nearest(Ends::new(&places, goal));

        let least = |cell| (0..places.len()).map(|from| cost_at(from, cell)).fold(f64::INFINITY, f64::min);
        let gap = |cell: Cell| planner.terrain().distance(goal, cell);
        let least_gap = shape.cells().filter(|&cell| least(cell).is_finite()).map(gap).reduce(f64::min);
        let nearest = nearest.unwrap().ok();
        prop_assert_eq!(nearest.is_some(), least_gap.is_some());
        if let Some((route, least_gap)) = nearest.zip(least_gap) {
            let last = route.cells[route.cells.len() - 1];
            assert_near(route.short_by.unwrap(), least_gap);
            assert_near(route.cost, least(last));
            assert_near(route.cost, cost_at(places.position_of(route.cells[0]).unwrap(), last));
        }
    }

    #[test]
    fn many_pairs_match_their_definitions(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene { grace: None, ..Scene::random(&mut dice, 24) };
        let ((places, lists), planner) = (some_places(&mut dice, scene.rules.shape, &[0.0]), scene.planner());
        let each = Vec::from_iter(lists.iter().map(|place| surface_of(&scene, place, Direction::Outbound)));
        let cost = |from: usize, to: usize| least_at(&scene, &each[from], &lists[to]);
        let matrix = planner.cost_matrix(&places, &places).unwrap();
        matrix.shape().cells().for_each(|pair| assert_near(matrix[pair], cost(pair.row, pair.col)));

        let joined = Vec::from_iter(matrix.shape().cells().filter(|&pair| matrix[pair].is_finite()));
        let (links, tree) = (planner.links(&places, &places).unwrap(), planner.spanning_tree(&places).unwrap());
        prop_assert_eq!(&Vec::from_iter(links.iter().map(|link| Cell::new(link.from, link.to))), &joined);
        for link in links.iter().chain(&tree) {
            let cells = &link.route.cells;
            prop_assert!(places.cells(link.from).contains(&cells[0]) && places.cells(link.to).contains(&cells[cells.len() - 1]));
            assert_near(total(cells, |from, to| scene.step_cost(from, to)), cost(link.from, link.to));
        }

        assert_is_least_forest(&tree, &matrix);

        if let Ok(surface) = planner.surface(&places, Direction::Outbound).unwrap() {
            let zones = surface.allocation().unwrap();
            let (shape, mut expected) = (scene.rules.shape, BTreeSet::new());
            for cell in shape.cells().filter(|&cell| zones[cell] >= 0) {
                let next = scene.rules.steps_from(cell, &|cell| scene.is_open(cell)).into_iter().filter(|&to| scene.step_cost(cell, to).is_finite());
                let sharing = (0..places.len()).filter(|&place| places.cells(place).contains(&cell));
                let others = next.filter_map(|next| usize::try_from(zones[next]).ok()).chain(sharing);
                expected.extend(others.map(|other| (zones[cell] as usize, other)).map(|(a, b)| (a.min(b), a.max(b))));
            }
            expected.retain(|&(one, other)| one != other && cost(one, other).min(cost(other, one)).is_finite());
            let mut found = Vec::from_iter(planner.adjacent_links(&places).unwrap().iter().map(|it| (it.from.min(it.to), it.from.max(it.to))));
            found.sort_unstable();
            prop_assert_eq!(found, Vec::from_iter(expected));
        }

        let back = Vec::from_iter(lists.iter().map(|place| surface_of(&scene, place, Direction::Inbound)));
        let scale = 1.0 + tree.iter().map(|link| link.route.cost).sum::<f64>();
        for (index, detour) in planner.corridors(&places, &tree).unwrap().as_slice().iter().enumerate() {
            let through = tree.iter().map(|link| each[link.from][index] + back[link.to][index] - link.route.cost);
            assert_near(detour + scale, through.fold(f64::INFINITY, f64::min) + scale);
        }
    }
}

/// Holds `tree` to Kruskal's algorithm on every pair of the `matrix`.
fn assert_is_least_forest(tree: &[Link], matrix: &Grid<f64>) {
    let joined = matrix.shape().cells().filter(|&pair| matrix[pair].is_finite());
    let graph = UnGraph::<(), f64>::from_edges(
        joined.map(|pair| (pair.row as u32, pair.col as u32, matrix[pair])),
    );
    let weights = Vec::from_iter(min_spanning_tree(&graph).filter_map(|element| match element {
        Element::Edge { weight, .. } => Some(weight),
        Element::Node { .. } => None,
    }));
    assert_eq!(tree.len(), weights.len());
    tree.iter().zip(weights).for_each(|(link, weight)| assert_near(link.route.cost, weight));
}

#[test]
fn a_tree_of_many_places_is_that_of_their_matrix_on_every_backend() {
    let (mut dice, shape) = (Dice(7), Shape::new(150, 200).unwrap());
    let rates = Grid::from_fn(shape, |_| 1.0 + 99.0 * dice.unit().powi(4)).unwrap();
    let places = Places::from_cells(&Vec::from_iter((0..40).map(|_| dice.cell(shape)))).unwrap();
    for charge in [Charge::Enter, Charge::Mean] {
        let terrain = Terrain::open(shape).with_rates(rates.clone()).unwrap();
        let planner = Planner::new(terrain).moves(Moves::Eight).charge(charge);
        let tree = on_every_backend(|| planner.spanning_tree(&places)).unwrap();
        assert_is_least_forest(&tree, &planner.cost_matrix(&places, &places).unwrap());
    }
}

#[test]
fn a_matrix_over_many_tiles_is_that_of_surfaces_on_every_backend() {
    let mut dice = Dice(5);
    let rules = Rules { moves: Moves::Eight, ..Rules::four_way(Shape::new(270, 390).unwrap()) };
    let planner = Scene::plain(&mut dice, rules).planner();
    let cells = Vec::from_iter(
        (0..5).map(|_| dice.cell(rules.shape)).filter(|&cell| !planner.is_blocked(cell)),
    );
    let places = Places::from_cells(&cells).unwrap();
    let matrix = on_every_backend(|| planner.cost_matrix(&places, &places)).unwrap();
    for (costs, &start) in matrix.view().rows().zip(&cells) {
        let surface = planner.surface(start, Direction::Outbound).unwrap().unwrap();
        costs
            .iter()
            .zip(&cells)
            .for_each(|(&cost, &goal)| assert_near(cost, surface.costs()[goal]));
    }
}

#[test]
fn the_corridors_of_links_among_other_places_are_refused() {
    let planner = Planner::new(Terrain::open(Shape::new(2, 2).unwrap()));
    let cells = [Cell::new(0, 0), Cell::new(1, 1)];
    let tree = planner.spanning_tree(&Places::from_cells(&cells).unwrap()).unwrap();
    let refused = planner.corridors(&Places::from_cells(&cells[..1]).unwrap(), &tree);
    assert!(matches!(refused, Err(Error::BadOption { option: "links", .. })));
}

#[test]
fn a_shared_cell_goes_to_the_cheaper_place_and_then_the_earlier() {
    let (planner, cell) = (Planner::new(Terrain::open(Shape::new(2, 2).unwrap())), Cell::new(0, 0));
    let mut places = Places::new();
    for cost in [3.0, 2.0, 2.0] {
        places.push([Start::new(cell, cost)]).unwrap();
    }
    let surface = planner.surface(&places, Direction::Outbound).unwrap().unwrap();
    assert_eq!(surface.allocation().unwrap().as_slice(), [1; 4]);
    assert_eq!(places.position_of(cell), Some(1));
    assert!(matches!(
        planner.route(Ends::new(&places, &places)),
        Err(Error::BadOption { option: "goals", .. })
    ));
    assert!(matches!(
        planner.spanning_tree(&places),
        Err(Error::BadOption { option: "starts", .. })
    ));
    assert!(places.push([Start::new(cell, 0.0), Start::new(cell, f64::NAN)]).is_err());
    assert_eq!((places.len(), places.cells(3)), (3, &[][..]));
}
