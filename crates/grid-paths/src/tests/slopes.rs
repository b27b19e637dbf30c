//! Slopes, equal steps and lengths on the ground.

use grid_core::internal::testing::{Dice, config};
use grid_core::{Cell, CellSize, Corners, Ellipsoid, Error, Grid, Ground, Moves, Shape, Terrain};
use proptest::prelude::*;

use super::model::{Rules, assert_near, reason, total};
use super::scene::Scene;
use crate::search::select::Engine;
use crate::search::select::testing::{engines_of, on_every_engine};
use crate::{Direction, Ends, NoRoute, Places, Planner, SlopeCost};

/// A slope cost, and by its definition the cost of a unit of length at a rate and a grade.
fn some_slope_cost(dice: &mut Dice) -> (SlopeCost, fn(f64, f64) -> f64) {
    match dice.below(5) {
        0 => (SlopeCost::length(), |rate, grade| rate * grade.hypot(1.0)),
        1 => (SlopeCost::tobler().metres_per_unit(0.5), |rate, grade| {
            rate * 0.3 * (3.5 * (grade + 0.05).abs()).exp()
        }),
        2 => (SlopeCost::grass(), |rate, grade| {
            rate + 0.72
                + grade
                    * [-1.9998, 1.9998, 6.0]
                        [usize::from(grade >= -0.2125) + usize::from(grade >= 0.0)]
        }),
        3 => (SlopeCost::table([[40.0, 5.0], [-20.0, 2.0], [0.0, 1.0]]).unwrap(), |rate, grade| {
            if (-0.2..=0.4).contains(&grade) {
                rate * (1.0 + (10.0 * grade).max(-5.0 * grade))
            } else {
                f64::INFINITY
            }
        }),
        _ => (
            SlopeCost::from_fn(|percent| (percent < 30.0).then_some(1.0 + percent.abs())),
            |rate, grade| {
                if grade < 0.3 { rate * (1.0 + 100.0 * grade.abs()) } else { f64::INFINITY }
            },
        ),
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn slopes_cost_what_their_definitions_say(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::random(&mut dice, 33);
        let (scene, (cost, unit_cost)) = (Scene::plain(&mut dice, rules), some_slope_cost(&mut dice));
        let (mut terrain, ends) = (scene.terrain.clone(), scene.ends(&mut dice));
        let degrees = CellSize::square(1e-3 * rules.size.width()).unwrap();
        let ground = dice.chance(0.3).then(|| Ground::degrees(Ellipsoid::WGS84, 50.0, degrees).unwrap());
        terrain = ground.iter().cloned().try_fold(terrain, Terrain::with_ground).unwrap();
        let highest = rules.size.width() * if ground.is_some() { 100.0 } else { 1.0 };
        let heights = Grid::from_fn(rules.shape, |_| dice.unit() * highest).unwrap();
        let max_grade = dice.pick(&[f64::INFINITY, f64::INFINITY, 15.0, 35.0]);
        let has_friction_of_zero = cost.has_friction() && terrain.rates().is_none();
        let planner = Planner::new(terrain.with_heights(heights.clone()).unwrap())
            .moves(rules.moves).corners(rules.corners).charge(scene.charge)
            .slope_cost(cost).height_scale(0.5).max_grade(max_grade);

        let length = |from, to| ground.as_ref().map_or(rules.length(from, to), |ground| ground.distance(from, to));
        let rises = |from: Cell, to: Cell| {
            let crossed = Vec::from_iter(Rules::crossed(from, to).filter(|&cell| cell != from && cell != to));
            let around = if crossed.is_empty() { Vec::from_iter(Rules::bounding_box(from, to)) } else { crossed };
            let middle = around.iter().map(|&cell| heights[cell]).sum::<f64>() / around.len() as f64;
            let is_whole = rules.corners == Corners::Cut || from.row == to.row || from.col == to.col;
            let rises = if is_whole { vec![heights[to] - heights[from]] } else { vec![middle - heights[from], heights[to] - middle] };
            let run = length(from, to) / rises.len() as f64;
            rises.into_iter().map(move |rise| (0.5 * rise, run))
        };
        let step_cost = |from, to| {
            let rate = if has_friction_of_zero { 0.0 } else { scene.step_cost(from, to) / rules.length(from, to) };
            let part = |(rise, run): (f64, f64)| if 100.0 * rise.abs() / run <= max_grade { run * unit_cost(rate, rise / run) } else { f64::INFINITY };
            rises(from, to).map(part).sum::<f64>()
        };
        let (open, outcome) = (|cell| scene.is_open(cell), planner.route(ends).unwrap());
        let (least, blocked) = (rules.least_cost(open, ends, step_cost), rules.expected_reason(open, ends));
        prop_assert_eq!(reason(&outcome), if blocked == "found" && least.is_infinite() { "too steep" } else { blocked });
        if let Ok(route) = outcome {
            let (cells, slopes) = (&route.cells, route.slopes.unwrap());
            assert_near(route.cost, least);
            assert_near(total(cells, step_cost), least);
            assert_near(route.length, total(cells, length));
            assert_near(slopes.climb, total(cells, |from, to| rises(from, to).map(|(rise, _)| rise.max(0.0)).sum()));
            assert_near(slopes.descent, total(cells, |from, to| rises(to, from).map(|(rise, _)| rise.max(0.0)).sum()));
            let grades = cells.windows(2).flat_map(|step| rises(step[0], step[1])).map(|(rise, run)| 100.0 * rise.abs() / run);
            assert_near(slopes.steepest, grades.fold(0.0, f64::max));
        }
        let goal = Places::from_cells(&[ends.goal]).unwrap();
        if let Ok(surface) = planner.surface(&goal, Direction::Inbound).unwrap() {
            let expected = rules.costs(open, &[ends.goal], |from, to| step_cost(to, from));
            surface.costs().as_slice().iter().zip(&expected).for_each(|(&found, &expected)| assert_near(found, expected));
            let reached = surface.allocation().unwrap().as_slice().iter().filter(|&&place| place == 0).count();
            prop_assert_eq!(reached, expected.iter().filter(|cost| cost.is_finite()).count());
        }
    }

    #[test]
    fn with_equal_steps_a_diagonal_costs_what_a_side_does(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules { moves: Moves::Eight, size: CellSize::square(2.0).unwrap(), ..Rules::random(&mut dice, 33) };
        let scene = Scene::plain(&mut dice, rules);
        let (ends, open) = (scene.ends(&mut dice), |cell| scene.is_open(cell));
        let step_cost = |from, to| scene.step_cost(from, to) / rules.length(from, to) * 2.0;
        let route = scene.planner().equal_steps(true).route(ends).unwrap();
        prop_assert_eq!(reason(&route), rules.expected_reason(open, ends));
        if let Ok(route) = route {
            rules.trace(&route.cells, route.length, open, ends);
            assert_near(route.cost, rules.least_cost(open, ends, step_cost));
        }
    }
}

/// Two rows that rise by 0.1 + 0.2, which is a hair over 30%, and then stay level.
fn ramp() -> (Planner, Ends) {
    let heights = Grid::from_rows([[0.0, 0.1 + 0.2, 0.3, 0.3, 0.3, 0.3]; 2]).unwrap();
    let terrain = Terrain::open(heights.shape()).with_heights(heights).unwrap();
    (Planner::new(terrain), Ends::new(Cell::new(0, 0), Cell::new(0, 5)))
}

#[test]
fn slopes_run_on_the_tuned_engine() {
    let (planner, ends) = ramp();
    let planner = planner.slope_cost(SlopeCost::from_fn(|_| Some(2.0)));
    assert_eq!(
        engines_of(|| assert_eq!(planner.least_cost(ends), Ok(Ok(10.0)))),
        [Engine::DeltaStepping]
    );
}

#[test]
fn a_grade_that_equals_a_limit_but_for_rounding_is_allowed() {
    let (planner, ends) = ramp();
    let table = SlopeCost::table([[-1.0, 1.0], [30.0, 1.0]]).unwrap();
    let planner = planner.slope_cost(table).max_grade(30.0);
    on_every_engine(&[Engine::DeltaStepping, Engine::AStar, Engine::BidirectionalDijkstra], || {
        assert_eq!(planner.least_cost(ends), Ok(Ok(5.0)))
    });
}

#[test]
fn too_steep_comes_before_over_budget() {
    let (planner, ends) = ramp();
    assert_eq!(
        planner.clone().max_grade(29.0).max_cost(1.0).route(ends),
        Ok(Err(NoRoute::TooSteep))
    );
    assert_eq!(planner.max_grade(31.0).max_cost(1.0).route(ends), Ok(Err(NoRoute::OverBudget)));
}

#[test]
fn an_option_that_cannot_be_honoured_is_named() {
    let (sloped, ends) = ramp();
    let flat = Terrain::open(Shape::new(2, 6).unwrap());
    let ground = Ground::degrees(Ellipsoid::WGS84, 50.0, CellSize::UNIT).unwrap();
    let on_ground = Planner::new(flat.clone().with_ground(ground).unwrap());
    let results = [
        ("max_grade", sloped.clone().max_grade(5.0).safest(ends).err()),
        ("slope_cost", sloped.clone().slope_cost(SlopeCost::from_fn(Some)).tradeoff(ends).err()),
        ("equal_steps", sloped.moves(Moves::Eight).equal_steps(true).route(ends).err()),
        ("equal_steps", Planner::new(flat.clone()).equal_steps(true).route(ends).err()),
        ("slope_cost", Planner::new(flat).slope_cost(SlopeCost::tobler()).route(ends).err()),
        ("equal_steps", on_ground.moves(Moves::Eight).equal_steps(true).route(ends).err()),
        ("slope_cost", SlopeCost::table([[5.0, 1.0], [5.0, 2.0]]).err()),
        ("slope_cost", SlopeCost::table([[5.0, -1.0]]).err()),
    ];
    for (name, error) in results {
        assert!(
            matches!(error, Some(Error::BadOption { option, .. }) if option == name),
            "{name}: {error:?}"
        );
    }
}
