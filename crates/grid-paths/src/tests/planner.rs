use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, CellSize, Ellipsoid, Grid, Ground, Metric, Moves, Shape, Terrain};
use proptest::prelude::*;

use super::model::{Rules, assert_near, near, reason};
use super::scene::Scene;
use crate::search::select::Engine;
use crate::search::select::testing::preferring;
use crate::{Bottleneck, Ends, Limit, NoRoute, Outcome, Planner};

/// The best clearance over `open` cells if it keeps the floor. Otherwise checks the reason given.
fn check_reason<T>(
    scene: &Scene,
    outcome: &Outcome<T>,
    open: impl Fn(Cell) -> bool,
    ends: Ends,
) -> Option<f64> {
    let expected = scene.rules.expected_reason(&open, ends);
    if expected != "found" {
        assert_eq!(reason(outcome), expected);
        return None;
    }
    let at = |cell| scene.clearance(cell, &[ends.start, ends.goal]);
    let best = scene.rules.widest(&open, ends, at).unwrap();
    assert_eq!(
        reason(outcome),
        if best >= scene.floor() * (1.0 - 1e-9) { "found" } else { "too narrow" }
    );
    if let Err(NoRoute::TooNarrow { best_clearance, pinch, limited_by, .. }) = *outcome {
        assert_eq!(
            (best_clearance, at(pinch), limited_by),
            (best, best, limit(best, at(ends.start), at(ends.goal)))
        );
    }
    outcome.is_ok().then_some(best)
}

fn limit(best: f64, start: f64, goal: f64) -> Limit {
    match (near(start, best), near(goal, best)) {
        (true, _) => Limit::Start,
        (_, true) => Limit::Goal,
        _ => Limit::Passage,
    }
}

fn check_route(scene: &Scene, planner: &Planner, ends: Ends) {
    let outcome = planner.route(ends).unwrap();
    assert_eq!(planner.least_cost(ends).unwrap(), outcome.clone().map(|route| route.cost));
    if check_reason(scene, &outcome, |cell| scene.is_open(cell), ends).is_some() {
        scene.check_cheapest(
            &outcome.unwrap(),
            |cell| scene.keeps(cell, &[ends.start, ends.goal], scene.floor()),
            ends,
        );
    }
}

fn check_safest(scene: &Scene, planner: &Planner, slack: f64, ends: Ends) {
    let outcome = planner.safest(ends).unwrap();
    assert_eq!(
        planner.best_clearance(ends).unwrap(),
        outcome.clone().map(|safest| safest.best_clearance)
    );
    let Some(best) = check_reason(scene, &outcome, |cell| scene.is_no_wall(cell), ends) else {
        return;
    };
    let (safest, both) = (outcome.unwrap(), [ends.start, ends.goal]);
    let [start, goal] = both.map(|cell| scene.clearance(cell, &both));
    assert_eq!(
        (safest.best_clearance, safest.limited_by),
        (best, best.is_finite().then(|| limit(best, start, goal)))
    );
    let floor = scene.floor().max(best - slack);
    scene.check_cheapest(
        &safest.route,
        |cell| if best > 0.0 { scene.keeps(cell, &both, floor) } else { scene.is_no_wall(cell) },
        ends,
    );
    assert!(safest.route.clearance.is_some());
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn a_route_on_a_tiny_grid_is_the_cheapest(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::random(&mut dice, 9);
        let scene = Scene::plain(&mut dice, rules);
        let (planner, ends) = (scene.planner(), scene.ends(&mut dice));
        check_route(&scene, &planner, ends);
        // Close ends would otherwise seldom reach these.
        preferring(dice.pick(&[Engine::DeltaStepping, Engine::AStar]), || check_route(&scene, &planner, ends));
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn a_route_is_the_cheapest_that_keeps_the_floor(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::random(&mut dice, 65);
        let planner = scene.planner();
        check_route(&scene, &planner, scene.ends(&mut dice));
        planner.prepare_routes().unwrap();
        check_route(&scene, &planner, scene.ends(&mut dice));
    }

    #[test]
    fn the_safest_route_is_the_cheapest_of_the_clearest(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::random(&mut dice, 65);
        let slack = dice.pick(&[0.0, 0.0, 1.0, 100.0]) * scene.rules.size.width();
        let planner = scene.planner().slack(slack);
        check_safest(&scene, &planner, slack, scene.ends(&mut dice));
        planner.prepare_safest().unwrap();
        check_safest(&scene, &planner, slack, scene.ends(&mut dice));
    }

    #[test]
    fn the_index_agrees_with_the_search(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::random(&mut dice, 130);
        let (fresh, indexed) = (scene.planner(), scene.planner());
        indexed.prepare_safest().unwrap();
        for _ in 0..8 {
            let ends = scene.ends(&mut dice);
            let best = |planner: &Planner| planner.best_clearance(ends).unwrap().map_err(|why| reason(&Err::<(), _>(why)));
            prop_assert_eq!(best(&indexed), best(&fresh));
        }
    }

    #[test]
    fn a_budget_admits_just_what_it_covers(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::random(&mut dice, 33);
        let ends = scene.ends(&mut dice);
        let limited = |cost: f64| scene.planner().max_cost(cost).least_cost(ends).unwrap();
        match scene.planner().least_cost(ends).unwrap() {
            Ok(cost) => {
                assert_near(limited(cost).unwrap(), cost);
                prop_assert!(cost == 0.0 || limited(cost * 0.999) == Err(NoRoute::OverBudget));
            }
            unreached => prop_assert_eq!(limited(1.0), unreached),
        }
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn large_maps_are_right_on_every_backend(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(100 + dice.below(60), 130 + dice.below(80)).unwrap();
        let rules = Rules { shape, moves: dice.pick(&[Moves::Four, Moves::Eight]), ..Rules::random(&mut dice, 1) };
        let mut scene = Scene::plain(&mut dice, rules);
        scene.grace = dice.chance(0.3).then_some(9.0 * rules.size.width());
        let far = scene.ends(&mut dice);
        let beside = Cell::new((far.start.row + 2).min(shape.rows() - 1), far.start.col.saturating_sub(1));
        for ends in [far, Ends::new(far.start, beside)] {
            check_safest(&scene, &scene.planner(), 0.0, ends);
            check_route(&scene, &scene.planner(), ends);
        }
        on_every_backend(|| (scene.planner().safest(far), scene.planner().route(far))).0.unwrap().ok();
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// Round walls, or on the ground, a distance can change by more than the cell size in a step.
    #[test]
    fn steep_fields_give_the_bottleneck_of_their_own_values(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(100, 130).unwrap();
        let terrain = Terrain::open(shape).with_hazards(dice.mask(shape, 0.001)).unwrap();
        let planner = if dice.chance(0.5) {
            let terrain = terrain.with_walls(dice.mask(shape, 0.3)).unwrap();
            Planner::new(terrain).metric(Metric::Walking)
        } else {
            let ground = Ground::degrees(Ellipsoid::WGS84, 50.0, CellSize::new(0.01, 0.01).unwrap());
            Planner::new(terrain.with_ground(ground.unwrap()).unwrap())
        };
        let (field, ends) = (planner.field().unwrap(), Ends::new(dice.cell(shape), dice.cell(shape)));
        let values = Grid::from_fn(shape, |cell| field.get(cell).unwrap()).unwrap();
        let expected = Bottleneck::new(&values).terrain(planner.terrain()).value(ends).unwrap();
        prop_assert_eq!(planner.best_clearance(ends).unwrap(), expected);
    }
}

#[test]
fn corridors_are_searched_as_exactly_as_open_ground() {
    for seed in 0..6 {
        let mut dice = Dice(seed);
        let rules = Rules::four_way(Shape::new(150, 170).unwrap());
        let (walls, ends) = (
            winding_walls(&mut dice, rules.shape),
            Ends::new(Cell::new(148, 168), Cell::new(0, 0)),
        );
        let expected = rules.least_cost(|cell| !walls.contains(cell), ends, |_, _| 1.0);
        let terrain = Terrain::open(rules.shape).with_walls(walls.clone()).unwrap();
        let harmless = Grid::<u8>::zeros(rules.shape).unwrap();
        let (planner, walk) =
            (Planner::new(terrain.clone()), crate::Walk::new(&harmless).terrain(&terrain));
        for _ in ["fresh buffers", "kept ones"] {
            let route = planner.route(ends).unwrap().unwrap();
            rules.trace(&route.cells, expected, |cell| !walls.contains(cell), ends);
        }
        rules.trace(
            &on_every_backend(|| walk.route(ends)).unwrap().unwrap().cells,
            expected,
            |cell| !walls.contains(cell),
            ends,
        );
    }
}

/// A wall on every other row, each with a gap or two.
fn winding_walls(dice: &mut Dice, shape: Shape) -> crate::Mask {
    let gaps = Vec::from_iter(
        (0..shape.rows()).map(|_| [dice.below(shape.cols()), dice.below(4 * shape.cols())]),
    );
    crate::Mask::from_fn(shape, |cell| cell.row % 2 == 1 && !gaps[cell.row].contains(&cell.col))
        .unwrap()
}

#[test]
fn the_pinch_is_the_door_and_not_a_table_that_the_route_hugs() {
    let shape = Shape::new(41, 80).unwrap();
    let is_hazard = |cell: Cell| {
        (cell.col == 40 && cell.row.abs_diff(20) >= 3) || (cell.row == 20 && cell.col % 40 == 20)
    };
    let terrain =
        Terrain::open(shape).with_hazards(crate::Mask::from_fn(shape, is_hazard).unwrap()).unwrap();
    let (planner, ends) = (
        Planner::new(terrain).metric(crate::Metric::Euclidean),
        Ends::new(Cell::new(20, 2), Cell::new(20, 77)),
    );
    for _ in ["searched", "indexed"] {
        assert_eq!(planner.safest(ends).unwrap().unwrap().route.pinch, Some(Cell::new(20, 40)));
        planner.prepare_safest().unwrap();
    }
    let outcome = planner.min_clearance(4.0).route(ends).unwrap();
    assert!(matches!(
        outcome,
        Err(NoRoute::TooNarrow { pinch: Cell { row: 20, col: 40, .. }, .. })
    ));
}

#[test]
fn over_free_ground_a_route_takes_the_fewest_steps() {
    let shape = Shape::new(40, 70).unwrap();
    for (moves, steps) in [(Moves::Four, 108), (Moves::Eight, 69)] {
        let terrain = Terrain::open(shape).with_rates(Grid::<u8>::zeros(shape).unwrap()).unwrap();
        let route =
            Planner::new(terrain).moves(moves).route(Ends::corners(shape)).unwrap().unwrap();
        assert_eq!((route.cost, route.cells.len() - 1), (0.0, steps));
    }
}
