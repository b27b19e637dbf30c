//! Every question on the ground, in a projection and round the Earth, against a stored graph.

use grid_core::internal::testing::{Dice, config, on_every_backend, sinusoidal};
use grid_core::{Cell, CellSize, Ellipsoid, Grid, Ground, Mask, Metric, Position, Shape, Terrain};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use proptest::prelude::*;

use super::model::{Rules, assert_near, near, some_ends, total};
use super::scene::Scene;
use crate::search::select::Engine;
use crate::search::select::testing::preferring;
use crate::{Arrows, Bottleneck, Direction, Ends, Planner, Walk};

/// So many lines from across a seam are copied beside it, which steps and cracks then read.
const MARGIN: usize = 4;

struct World {
    scene: Scene,
    /// The same flat, with the margins.
    unrolled: Scene,
    margins: [usize; 2],
}

impl World {
    fn new(dice: &mut Dice) -> Self {
        let long = dice.pick(&[5, 6, 17, 40, 129, 130, 150]);
        let (short, is_transposed) =
            (1 + dice.below(if long < 40 { 140 } else { 20 }), dice.chance(0.3));
        let shape = Shape::new(short, long).unwrap();
        let size =
            CellSize::new(360.0 / (long - dice.pick(&[0, 0, 1])) as f64, 150.0 / short as f64);
        let ground = match dice.chance(0.3) {
            true => sinusoidal(dice, shape),
            false => Ground::degrees(Ellipsoid::WGS84, 80.0, size.unwrap()).unwrap(),
        };
        let (shape, ground) =
            if is_transposed { (shape.transposed(), ground.transposed()) } else { (shape, ground) };
        let rules = Rules { shape, ..Rules::random(dice, 1) };
        let mut scene = Scene { metric: Metric::Euclidean, ..Scene::plain(dice, rules) };
        // Rates that are far apart in size would drown the lengths in rounding.
        let rates = Grid::from_fn(shape, |_| dice.pick(&[1u8, 1, 1, 2, 9])).unwrap();
        if scene.terrain.rates().is_some() || dice.chance(0.4) {
            scene.terrain = scene.terrain.with_rates(rates).unwrap();
        }
        scene.terrain = scene.terrain.with_ground(ground).unwrap();
        Self::of(scene)
    }

    fn of(scene: Scene) -> Self {
        let (terrain, wrap) = (&scene.terrain, scene.terrain.wrap());
        let margins = [wrap.rows, wrap.cols].map(|turn| turn.min(MARGIN));
        let mut world = Self { unrolled: scene.clone(), scene: scene.clone(), margins };
        let shape = Shape::new(
            terrain.shape().rows() + 2 * margins[0],
            terrain.shape().cols() + 2 * margins[1],
        )
        .unwrap();
        let walls = Mask::from_fn(shape, |cell| terrain.walls().contains(world.rolled(cell)));
        let rates = Grid::from_fn(shape, |cell| terrain.rate(world.rolled(cell)).unwrap());
        world.unrolled.terrain = Terrain::open(shape)
            .with_walls(walls.unwrap())
            .unwrap()
            .with_rates(rates.unwrap())
            .unwrap();
        world.unrolled.rules.shape = shape;
        world
    }

    fn rolled(&self, cell: Cell) -> Cell {
        let [row, col] =
            [0, 1].map(|axis| [cell.row, cell.col][axis] as i64 - self.margins[axis] as i64);
        let at = self.scene.terrain.wrap().position(Position::new(row, col));
        Cell::new(at.row as usize, at.col as usize)
    }

    /// Each step over `open` cells, and its rate.
    fn steps(&self, open: impl Fn(Cell) -> bool) -> Vec<(Cell, Cell, f64)> {
        let (rules, mut steps) = (self.unrolled.rules, Vec::new());
        for cell in self.scene.rules.shape.cells() {
            let from = Cell::new(cell.row + self.margins[0], cell.col + self.margins[1]);
            for to in rules.steps_from(from, &|at| open(self.rolled(at))) {
                steps.push((
                    cell,
                    self.rolled(to),
                    self.unrolled.step_cost(from, to) / rules.length(from, to),
                ));
            }
        }
        steps
    }

    fn costs(
        &self,
        steps: &[(Cell, Cell, f64)],
        start: Cell,
        cost: impl Fn(Cell, Cell, f64) -> f64,
    ) -> Grid<f64> {
        let rules = self.scene.rules;
        let (node, mut graph) =
            (|cell| NodeIndex::new(rules.index(cell)), DiGraph::<(), f64>::new());
        rules.shape.cells().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            steps.iter().map(|&(from, to, rate)| (node(from), node(to), cost(from, to, rate))),
        );
        let found = petgraph::algo::dijkstra(&graph, node(start), None, |edge| *edge.weight());
        Grid::from_fn(rules.shape, |cell| found.get(&node(cell)).copied().unwrap_or(f64::INFINITY))
            .unwrap()
    }

    fn length(&self, from: Cell, to: Cell) -> f64 {
        self.scene.terrain.distance(from, to)
    }

    fn least_costs(&self, open: impl Fn(Cell) -> bool, start: Cell) -> Grid<f64> {
        self.costs(&self.steps(open), start, |from, to, rate| {
            rate * self.length(from, to).max(1e-9)
        })
    }

    /// Whether a route keeps to `open` cells.
    fn joins(&self, open: impl Fn(Cell) -> bool, ends: Ends) -> bool {
        let (rules, mut sets) = (self.scene.rules, UnionFind::new(self.scene.rules.shape.area()));
        self.steps(&open)
            .iter()
            .for_each(|&(from, to, _)| _ = sets.union(rules.index(from), rules.index(to)));
        open(ends.start) && sets.equiv(rules.index(ends.start), rules.index(ends.goal))
    }

    fn ends(&self, dice: &mut Dice) -> Option<Ends> {
        let terrain = &self.scene.terrain;
        let ends = some_ends(dice, &terrain.walls().clone().union(terrain.hazards()).unwrap());
        (self.scene.is_open(ends.start) && self.scene.is_open(ends.goal)).then_some(ends)
    }
}

/// A point is right to a few nanometres.
#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(near(found, expected) || (found - expected).abs() < 1e-5, "{found}, not {expected}");
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn least_costs_are_those_of_the_graph(seed: u64) {
        let mut dice = Dice(seed);
        let world = World::new(&mut dice);
        let Some(ends) = world.ends(&mut dice) else { return Ok(()) };
        let (planner, expected) = (world.scene.planner(), world.least_costs(|cell| world.scene.is_open(cell), ends.start));
        let surface = || planner.surface(ends.start, Direction::Outbound).unwrap().unwrap();
        let costs = on_every_backend(|| surface().into_costs());
        let owners = surface().allocation().unwrap();
        for cell in costs.shape().cells() {
            assert_close(costs[cell], expected[cell]);
            prop_assert_eq!(owners[cell] == 0, costs[cell].is_finite());
        }
        let check = || match planner.route(ends).unwrap() {
            Ok(route) => {
                assert_close(route.cost, expected[ends.goal]);
                assert_close(route.length, total(&route.cells, |from, to| world.length(from, to)));
            }
            Err(_) => assert!(expected[ends.goal].is_infinite()),
        };
        check();
        planner.prepare_routes().unwrap();
        for engine in [Engine::DeltaStepping, Engine::AStar, Engine::BidirectionalDijkstra] {
            preferring(engine, check);
        }
        prop_assert_eq!(planner.connected(ends, &[]).unwrap(), expected[ends.goal].is_finite());
    }

    #[test]
    fn a_flow_follows_edits(seed: u64) {
        let mut dice = Dice(seed);
        let world = World::new(&mut dice);
        let Some(ends) = world.ends(&mut dice) else { return Ok(()) };
        let (mut planner, shape) = (world.scene.planner(), world.scene.rules.shape);
        let mut flow = planner.flow_to([ends.goal]).unwrap();
        planner.prepare_routes().unwrap();
        for _ in 0..4 {
            flow.costs(&planner).unwrap();
            let (cell, last) = (dice.cell(shape), shape.bottom_right());
            let cell = dice.pick(&[Cell::new(cell.row, 0), Cell::new(cell.row, last.col), Cell::new(last.row, cell.col)]);
            // A cell that is off the Earth cannot be opened.
            _ = planner.set_wall(cell, !planner.terrain().walls().contains(cell));
            planner.set_rates(planner.terrain().rates().map(|_| (cell, 30))).unwrap();
            let fresh = planner.clone();
            let (costs, expected) = (flow.costs(&planner).unwrap(), fresh.flow_to([ends.goal]).unwrap().costs(&fresh).unwrap());
            shape.cells().for_each(|cell| assert_close(costs[cell], expected[cell]));
            assert_close(planner.least_cost(ends).unwrap().unwrap_or(f64::INFINITY), costs[ends.start]);
        }
    }

    #[test]
    fn the_safest_route_is_the_cheapest_of_the_widest(seed: u64) {
        let mut dice = Dice(seed);
        let world = World::new(&mut dice);
        let Some(ends) = world.ends(&mut dice) else { return Ok(()) };
        let (terrain, grace) = (&world.scene.terrain, dice.chance(0.4).then(|| 2.5 * world.scene.terrain.cell_size().height()));
        let planner = grace.into_iter().fold(world.scene.planner(), Planner::grace);
        let field = |cell| planner.field().unwrap().get(cell).unwrap();
        let clearances = Grid::from_fn(terrain.shape(), |cell| {
            let graces = |end: Cell| {
                let room = field(cell) * (1.0 + 1e-9) + terrain.ground().unwrap().diagonal(end) / 2.0;
                grace.is_some_and(|grace| world.length(end, cell) <= grace * (1.0 + 1e-9)) && room >= field(end)
            };
            if world.scene.is_open(cell) && (graces(ends.start) || graces(ends.goal)) { f64::INFINITY } else { field(cell) }
        }).unwrap();
        let keeps = |floor: f64| { let (scene, clearances) = (&world.scene, &clearances); move |cell| scene.is_no_wall(cell) && clearances[cell] >= floor };
        let Ok(safest) = planner.safest(ends).unwrap() else {
            prop_assert!(!world.joins(keeps(0.0), ends));
            return Ok(());
        };
        let best = safest.best_clearance;
        prop_assert!(world.joins(keeps(best), ends) && (best.is_infinite() || !world.joins(keeps(best.next_up()), ends)));
        assert_close(safest.route.cost, world.least_costs(keeps(best * (1.0 - 1e-9)), ends.start)[ends.goal]);
        planner.prepare_safest().unwrap();
        prop_assert_eq!(planner.best_clearance(ends).unwrap(), Ok(best));
    }

    #[test]
    fn walks_and_bottlenecks_are_the_shortest_of_the_best(seed: u64) {
        let mut dice = Dice(seed);
        let world = World::new(&mut dice);
        let Some(ends) = world.ends(&mut dice) else { return Ok(()) };
        let (Scene { rules, terrain, .. }, most) = (&world.scene, dice.pick(&[2, 5]));
        let values = Grid::from_fn(rules.shape, |_| dice.below(most) as u8).unwrap();
        let steps = world.steps(|cell| world.scene.is_no_wall(cell));
        let damages = world.costs(&steps, ends.start, |_, to, _| values[to].into());
        let walk = Walk::new(&values).terrain(terrain).moves(rules.moves).corners(rules.corners);
        let Ok(route) = walk.route(ends).unwrap() else {
            prop_assert!(damages[ends.goal].is_infinite());
            return Ok(());
        };
        assert_near(route.damage as f64, f64::from(values[ends.start]) + damages[ends.goal]);
        let optimal = |from, to, _| if damages[from] + f64::from(values[to]) == damages[to] { world.length(from, to) } else { f64::INFINITY };
        assert_close(route.length, world.costs(&steps, ends.start, optimal)[ends.goal]);
        let fewest = walk.shortest_surviving(ends, 1 << 20).unwrap().unwrap().cells.len() - 1;
        assert_near(fewest as f64, world.costs(&steps, ends.start, |_, _, _| 1.0)[ends.goal]);

        let route = Bottleneck::new(&values).terrain(terrain).moves(rules.moves).corners(rules.corners).route(ends).unwrap().unwrap();
        let keeps = |floor: f64| { let (scene, values) = (&world.scene, &values); move |cell| scene.is_no_wall(cell) && f64::from(values[cell]) >= floor };
        prop_assert!(!world.joins(keeps(route.bottleneck + 1.0), ends));
        let lengths = world.costs(&world.steps(keeps(route.bottleneck)), ends.start, |from, to, _| world.length(from, to));
        assert_close(route.length, lengths[ends.goal]);
    }

    #[test]
    fn the_nearest_cells_are_those_of_the_shortest_geodesics(seed: u64) {
        let mut dice = Dice(seed);
        let world = World::new(&mut dice);
        let (Some(ends), shape) = (world.ends(&mut dice), world.scene.rules.shape) else { return Ok(()) };
        let (planner, goal) = (world.scene.planner(), dice.cell(shape));
        if world.length(goal, goal).is_nan() {
            return Ok(());
        }
        let least = |test: &dyn Fn(Cell) -> bool| shape.cells().filter(|&cell| test(cell)).map(|cell| world.length(goal, cell)).fold(f64::INFINITY, f64::min);
        assert_close(planner.snap(goal, 1e9).unwrap().unwrap().moved, least(&|cell| world.scene.is_open(cell)));
        let costs = world.least_costs(|cell| world.scene.is_open(cell), ends.start);
        let route = planner.route_or_nearest(Ends::new(ends.start, goal)).unwrap().unwrap();
        assert_close(route.short_by.unwrap(), least(&|cell| costs[cell].is_finite()));
    }
}

fn equator(cols: usize) -> Terrain {
    let ground =
        Ground::degrees(Ellipsoid::WGS84, 0.5, CellSize::new(360.0 / cols as f64, 1.0).unwrap());
    Terrain::open(Shape::new(1, cols).unwrap()).with_ground(ground.unwrap()).unwrap()
}

#[test]
fn an_arrow_leads_across_the_seam() {
    let (terrain, arrows) = (equator(6), Grid::from_rows([[1, 1, 1, 1, 1, 1]]).unwrap());
    let route =
        Arrows::new(&arrows).terrain(&terrain).route(Ends::new(Cell::new(0, 4), Cell::new(0, 1)));
    let route = route.unwrap().unwrap();
    assert_eq!((route.edits.len(), route.cells.len(), route.length.round()), (0, 4, 20_037_508.0));
}

#[test]
fn waypoints_are_joined_the_shorter_way_round() {
    let mut planner = Planner::new(equator(20)).waypoints(true);
    planner.set_wall(Cell::new(0, 16), true).unwrap();
    let route = planner.route(Ends::new(Cell::new(0, 17), Cell::new(0, 15))).unwrap().unwrap();
    let cols = Vec::from_iter(route.waypoints.unwrap().iter().map(|cell| cell.col));
    assert_eq!(cols, [17, 19, 0, 10, 15]);
}
