//! A planner and a flow field that are kept through edits, against new ones.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;

use grid_core::CellSize;
use grid_core::internal::testing::{Dice, config, on_cases};
use proptest::prelude::*;

use super::model::{Rules, near, reason};
use super::scene::{Scene, some_planner};
use crate::search::select::Engine;
use crate::search::select::testing::engines_of;
use crate::{
    Cell, Direction, Ends, Error, FlowField, Grid, Mask, Metric, Monitor, Moves, Outcome, Outside,
    Places, Planner, Position, Shape, SlopeCost, Start, Terrain, window_at,
};

/// Sums that cross 0 lose their relative precision.
#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!(near(found + 100.0, expected + 100.0), "{found} is not {expected}");
}

#[track_caller]
fn assert_same(kept: Outcome<f64>, fresh: Outcome<f64>) {
    assert_eq!(reason(&kept), reason(&fresh));
    assert_near(kept.unwrap_or(0.0), fresh.unwrap_or(0.0));
}

/// Sets a square of cells in one layer, often where an `earlier` edit was.
fn edit(dice: &mut Dice, planner: &mut Planner, earlier: &mut Vec<Cell>) {
    let (shape, side) = (planner.terrain().shape(), dice.pick(&[1, 1, 2, 3, 9]));
    earlier.push(dice.cell(shape));
    let corner = dice.pick(earlier);
    let square = Shape::new(side, side).unwrap().cells();
    let cells = square.map(|at| Cell::new(corner.row + at.row, corner.col + at.col));
    let cells = cells.filter(|&cell| shape.contains(cell));
    let (flag, rate) = (dice.chance(0.55), dice.pick(&[0.0, 0.5, 1.0, 1.0, 3.0, 1e6]));
    match dice.below(6) {
        5 => planner.set_moving(cells),
        0 | 1 => planner.set_walls(cells.map(|cell| (cell, flag))),
        2 | 3 => planner.set_hazards(cells.map(|cell| (cell, flag))),
        _ => planner.set_rates(cells.map(|cell| (cell, rate))),
    }
    .unwrap();
}

/// One question at random, so that no answer leans on another's repair.
fn ask(dice: &mut Dice, planner: &Planner, flow: &mut FlowField, goals: &Places) {
    let (fresh, shape) = (planner.clone(), planner.terrain().shape());
    let ends = Ends::new(dice.cell(shape), dice.cell(shape));
    let costs = |places: &Places, direction| match fresh.surface(places, direction).unwrap() {
        Ok(surface) => surface.into_costs(),
        Err(_) => Grid::from_fn(shape, |_| f64::INFINITY).unwrap(),
    };
    match dice.below(11) {
        0 => assert_same(planner.least_cost(ends).unwrap(), fresh.least_cost(ends).unwrap()),
        1 => {
            let (kept, fresh) = (planner.safest(ends), fresh.safest(ends));
            assert_eq!(kept.as_ref().err(), fresh.as_ref().err());
            let (Ok(kept), Ok(fresh)) = (kept.clone(), fresh) else {
                return assert!(matches!(kept, Err(Error::BadOption { option: "max_grade", .. })));
            };
            let clearance = |safest: crate::SafestRoute| safest.best_clearance;
            assert_same(kept.clone().map(clearance), fresh.clone().map(clearance));
            assert_same(
                kept.map(|safest| safest.route.cost),
                fresh.map(|safest| safest.route.cost),
            );
        }
        2 => assert_eq!(planner.field(), fresh.field()),
        3 => drop(planner.prepare_routes().and(planner.prepare_safest())),
        4 => {
            let expected = costs(&Places::from_cells(&[ends.start]).unwrap(), Direction::Outbound);
            let budget = expected[ends.goal].min(1e3) * 0.731;
            let found = planner.within(ends.start, budget).unwrap().unwrap_or_default();
            assert!(found.is_sorted_by_key(|reached| reached.cost));
            found.iter().for_each(|reached| assert_near(reached.cost, expected[reached.cell]));
            assert_eq!(found.len(), shape.cells().filter(|&at| expected[at] <= budget).count());
        }
        5 => {
            let share = dice.pick(&[0.0, 0.002, 0.02, 0.3]);
            let (walls, mut built) =
                (Vec::from_iter(dice.mask(shape, share).cells()), fresh.clone());
            built.set_walls(walls.iter().map(|&cell| (cell, true))).unwrap();
            assert_eq!(planner.connected(ends, &walls), built.route(ends).map(|it| it.is_ok()));
        }
        6 => drop(flow.advance(planner, dice.pick(&[3, 100, 5000])).unwrap()),
        7 => {
            let (found, expected) =
                (flow.costs(planner).unwrap(), costs(goals, Direction::Inbound));
            shape.cells().for_each(|cell| assert_near(found[cell], expected[cell]));
        }
        _ => {
            let expected = costs(goals, Direction::Inbound)[ends.start];
            let polled = flow.poll_next(planner, ends.start).unwrap();
            let route = flow.route(planner, ends.start).unwrap();
            assert!(
                polled.is_pending()
                    || Ok(polled) == flow.next(planner, ends.start).map(Poll::Ready)
            );
            assert_near(flow.cost(planner, ends.start).unwrap(), expected);
            assert_near(route.as_ref().map_or(f64::INFINITY, |route| route.cost), expected);
            let plain = fresh.route(Ends::new(&[ends.start], goals.cells(0))).unwrap();
            assert_eq!(reason(&route), reason(&plain));
            let cells = route.map_or(Vec::new(), |route| route.cells);
            assert_eq!(flow.next(planner, ends.start), Ok(cells.get(1).or(cells.first()).copied()));
        }
    }
}

fn edit_and_ask(seed: u64, most_side: usize) {
    let mut dice = Dice(seed);
    let mut planner = some_planner(&mut dice, most_side);
    let shape = planner.terrain().shape();
    let goals = [(); 3].map(|()| Start::new(dice.cell(shape), dice.pick(&[0.0, 0.0, 2.0, -3.0])));
    let (goals, mut places) = (&goals[..=dice.below(3)], Places::new());
    places.push(goals).unwrap();
    let (mut flow, mut earlier) = (planner.flow_to(goals).unwrap(), Vec::new());
    earlier.extend(places.cells(0));
    for _ in 0..30 {
        (0..dice.pick(&[0, 1, 1, 4])).for_each(|_| edit(&mut dice, &mut planner, &mut earlier));
        if dice.chance(0.2) {
            let reports = AtomicUsize::new(dice.below(4));
            planner.set_monitor(Monitor::new(move |_| {
                match reports.fetch_add(1, Ordering::Relaxed) {
                    ..3 => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            }));
            let outcome = flow.route(&planner, dice.cell(shape));
            assert!(matches!(outcome, Ok(_) | Err(Error::Cancelled)));
            planner.set_monitor(Monitor::default());
        }
        ask(&mut dice, &planner, &mut flow, &places);
    }
}

#[test]
fn the_nearest_route_ends_in_the_cheapest_of_the_nearest_cells() {
    on_cases(400, |mut dice| {
        let scene = Scene { grace: None, ..Scene::random(&mut dice, 40) };
        let (rules, limit) = (scene.rules, dice.pick(&[f64::INFINITY, f64::INFINITY, 7.3]));
        let ends = Ends::new(scene.ends(&mut dice).start, dice.cell(rules.shape));
        let outcome = scene.planner().max_cost(limit).route_or_nearest(ends).unwrap();
        let open = |cell| scene.keeps(cell, &[], scene.floor());
        prop_assert_eq!(outcome.is_ok(), open(ends.start));
        let Ok(route) = outcome else { return Ok(false) };

        let costs = rules.costs(open, &[ends.start], |from, to| scene.step_cost(from, to));
        let cost = |cell| costs[rules.index(cell)];
        let reached =
            || rules.shape.cells().filter(|&at| cost(at) <= (limit * (1.0 + 1e-9)).min(f64::MAX));
        let gap = |cell| rules.length(cell, ends.goal);
        let least_gap = reached().map(gap).fold(f64::INFINITY, f64::min);
        let nearest = reached().filter(|&cell| near(gap(cell), least_gap));
        assert_near(route.short_by.unwrap(), least_gap);
        assert_near(route.cost, nearest.map(cost).fold(f64::INFINITY, f64::min));
        rules.trace(
            &route.cells,
            route.length,
            open,
            Ends { goal: route.cells[route.cells.len() - 1], ..ends },
        );
        Ok(true)
    });
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn an_edited_planner_answers_as_a_new_one(seed: u64) {
        edit_and_ask(seed, 24);
    }

    #[test]
    fn edits_around_graced_ends_give_the_routes_of_a_new_planner(seed: u64) {
        let mut dice = Dice(seed);
        let (mut planner, mut earlier) = (Scene::random(&mut dice, 17).planner().grace(2.0), Vec::new());
        let shape = planner.terrain().shape();
        for _ in 0..5 {
            edit(&mut dice, &mut planner, &mut earlier);
            let ends = Ends::new(dice.cell(shape), dice.cell(shape));
            let expected = planner.clone().least_cost(ends).unwrap();
            assert_same(planner.least_cost(ends).unwrap(), expected);
            prop_assert_eq!(planner.connected(ends, &[]), Ok(expected.is_ok()));
        }
    }

    #[test]
    fn components_that_are_repaired_join_what_new_ones_do(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::random(&mut dice, 90);
        let share = dice.pick(&[0.1, 0.35, 0.5]);
        let terrain = Terrain::open(rules.shape).with_walls(dice.mask(rules.shape, share)).unwrap();
        let mut planner = Planner::new(terrain).moves(Moves::Sixteen).corners(rules.corners);
        for _ in 0..20 {
            planner.prepare_routes().unwrap();
            let cell = dice.cell(rules.shape);
            planner.set_wall(cell, !planner.is_blocked(cell)).unwrap();
            let (fresh, last) = (planner.clone(), rules.shape.bottom_right());
            let mut beside = || Cell::new((cell.row + dice.below(3)).saturating_sub(1).min(last.row), (cell.col + dice.below(3)).saturating_sub(1).min(last.col));
            for ends in [(); 6].map(|()| Ends::new(beside(), beside())) {
                prop_assert_eq!(planner.connected(ends, &[]), fresh.connected(ends, &[]));
            }
        }
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn an_edited_planner_answers_as_a_new_one_across_tiles(seed: u64) {
        edit_and_ask(seed, 300);
    }
}

fn hills(side: usize) -> Planner {
    let shape = Shape::new(side, side).unwrap();
    let rates = Grid::from_fn(shape, |at| 1 + (at.row / 9 * 5 + at.col / 7) as u8 % 4).unwrap();
    Planner::new(Terrain::open(shape).with_rates(rates).unwrap()).moves(Moves::Eight)
}

#[test]
fn a_near_change_is_repaired_and_a_sweeping_one_is_searched_afresh() {
    let (mut planner, goal, start) = (hills(300), Cell::new(5, 5), Cell::new(290, 280));
    let mut flow = planner.flow_to([goal]).unwrap();
    let ahead = flow.route(&planner, start).unwrap().unwrap().cells[10];
    let mut engines = |planner: &Planner| {
        let expected = planner.least_cost(Ends::new(start, goal)).unwrap().unwrap();
        engines_of(|| assert_near(flow.cost(planner, start).unwrap(), expected))
    };
    planner.set_wall(ahead, true).unwrap();
    assert_eq!(engines(&planner), [Engine::Lpa]);
    planner.set_rates([(goal, 50.0)]).unwrap();
    assert_eq!(engines(&planner), [Engine::DeltaStepping]);
}

#[test]
fn a_flow_that_is_always_cancelled_still_gets_there() {
    let (planner, goal, start) = (hills(150), Cell::new(5, 5), Cell::new(120, 129));
    let expected = planner.least_cost(Ends::new(start, goal)).unwrap().unwrap();
    let mut planner = planner.monitor(Monitor::new(|_| ControlFlow::Break(())));
    let mut flow = planner.flow_to([goal]).unwrap();
    assert_eq!(flow.cost(&planner, start), Err(Error::Cancelled));
    assert_near((0..200).find_map(|_| flow.cost(&planner, start).ok()).unwrap(), expected);
    assert!(flow.poll_next(&planner, start).unwrap().is_ready());

    planner.set_monitor(Monitor::default());
    planner.set_rates([(goal, 50.0)]).unwrap();
    assert_eq!(flow.poll_next(&planner, start), Ok(Poll::Pending));
    assert_eq!(
        engines_of(|| drop(flow.cost(&planner, start))).last(),
        Some(&Engine::DeltaStepping)
    );
}

#[test]
fn a_flow_that_is_always_cancelled_keeps_its_work_through_wide_edits() {
    let (mut planner, start) = (hills(150), Cell::new(40, 40));
    planner.set_monitor(Monitor::new(|_| ControlFlow::Break(())));
    let mut flow = planner.flow_to([Cell::new(5, 5)]).unwrap();
    let has_arrived = (0..100).any(|tick| {
        let far =
            Shape::new(20, 20).unwrap().cells().map(|it| Cell::new(120 + it.row, 120 + it.col));
        planner.set_rates(far.map(|cell| (cell, f64::from(1 + tick % 2)))).unwrap();
        flow.cost(&planner, start).is_ok()
    });
    assert!(has_arrived);
}

#[test]
fn a_flow_that_was_cancelled_once_is_finished_by_a_new_search() {
    let mut planner = hills(150).monitor(Monitor::new(|_| ControlFlow::Break(())));
    let mut flow = planner.flow_to([Cell::new(5, 5)]).unwrap();
    assert_eq!(flow.costs(&planner), Err(Error::Cancelled));
    planner.set_monitor(Monitor::default());
    assert_eq!(engines_of(|| drop(flow.costs(&planner))).last(), Some(&Engine::DeltaStepping));
}

#[test]
fn the_nearest_cell_is_found_by_whichever_set_is_cheapest_to_know() {
    // A ring around the goal, and a wall that parts the map.
    let (shape, goal) = (Shape::new(200, 200).unwrap(), Cell::new(100, 20));
    let is_ring = |at: Cell| at.row.abs_diff(100).max(at.col.abs_diff(19)) == 3;
    let walls = Mask::from_fn(shape, |at| is_ring(at) || at.col == 120).unwrap();
    let mut planner = Planner::new(Terrain::open(shape).with_walls(walls).unwrap());
    let ask = |planner: &Planner, col| {
        let (ends, mut short_by) = (Ends::new(Cell::new(100, col), goal), None);
        let engines =
            engines_of(|| short_by = planner.route_or_nearest(ends).unwrap().unwrap().short_by);
        (short_by, engines.contains(&Engine::DeltaStepping))
    };
    assert_eq!([60, 190].map(|col| ask(&planner, col)), [(Some(3.0), false), (Some(101.0), false)]);
    planner = planner.max_cost(10.0);
    assert_eq!(ask(&planner, 60), (Some(30.0), false));
}

#[test]
fn a_flow_starts_afresh_with_another_planner_and_follows_the_limit() {
    let (small, large, cell) = (hills(20), hills(30), Cell::new(19, 19));
    let mut flow = large.flow_to([Cell::new(0, 0)]).unwrap();
    let cost = flow.cost(&large, cell).unwrap();
    let mut other = small.moves(Moves::Four);
    assert!(flow.cost(&other, cell).unwrap() > cost);
    other = other.max_cost(3.0);
    assert_eq!(flow.next(&other, cell), Ok(None));
    assert_eq!(reason(&flow.route(&other, cell).unwrap()), "over budget");
    assert!(flow.costs(&other).unwrap()[cell].is_infinite());

    let mut outside = large.flow_to([Cell::new(29, 29)]).unwrap();
    assert!(outside.next(&other, cell).is_err());
    let refused = flow.next(&large.grace(1.0), cell);
    assert!(matches!(refused, Err(Error::BadOption { option: "grace", .. })));
}

#[test]
fn an_edit_that_is_undone_brings_back_the_fast_engines() {
    let shape = Shape::new(60, 60).unwrap();
    let walls = Mask::from_fn(shape, |at| at.col == 30 && at.row != 7).unwrap();
    let mut planner =
        Planner::new(Terrain::open(shape).with_walls(walls).unwrap()).moves(Moves::Eight);
    planner.prepare_routes().and(planner.prepare_safest()).unwrap();
    let engines = |planner: &Planner| {
        let ends = Ends::corners(shape);
        engines_of(|| drop((planner.route(ends), planner.best_clearance(ends))))
    };
    let cell = Cell::new(20, 20);
    for (rate, flag) in [(2.0, true), (1.0, false)] {
        planner.set_rates([(Cell::new(3, 3), rate)]).unwrap();
        planner.set_wall(cell, flag).and(planner.set_hazards([(cell, flag)])).unwrap();
        assert_eq!(engines(&planner) == [Engine::SubgoalGraph, Engine::MergeTree], !flag);
    }
}

#[test]
fn a_batch_with_one_bad_edit_changes_nothing() {
    let mut planner = hills(5);
    let (before, scan) = (planner.terrain().clone(), Grid::from_rows([[true; 3]]).unwrap());
    let overhanging = || window_at(Shape::new(9, 9).unwrap(), (0, 3), &scan);
    assert!(planner.set_walls(overhanging()).is_err());
    assert!(planner.set_hazards(overhanging()).is_err());
    assert!(planner.set_rates([(Cell::new(0, 0), 9.0), (Cell::new(0, 1), -1.0)]).is_err());
    assert_eq!(planner.terrain(), &before);
}

#[test]
fn a_first_rate_leaves_the_other_cells_without_friction() {
    let level = Grid::from_rows([[0u8; 4]]).unwrap();
    let ends = Ends::corners(level.shape());
    let terrain = Terrain::open(level.shape()).with_heights(level).unwrap();
    let mut planner = Planner::new(terrain).slope_cost(SlopeCost::grass());
    let refused = planner.clone().comfort(2.0).route(ends);
    assert!(matches!(refused, Err(Error::BadOption { option: "comfort", .. })));
    planner.set_rates([(ends.goal, 1.0)]).unwrap();
    assert_near(planner.least_cost(ends).unwrap().unwrap(), 3.0 * 0.72 + 1.0);
}

#[test]
fn a_sample_is_bilinear_and_its_gradient_is_per_unit_of_length() {
    let hazards = Grid::from_rows([[1, 0], [0, 0]]).unwrap();
    let size = CellSize::new(4.0, 3.0).unwrap();
    let terrain = Terrain::from_hazards(&hazards).unwrap().with_cell_size(size);
    let planner = Planner::new(terrain).metric(Metric::Euclidean);
    let at = |row, col| planner.sample(row, col).map(|sample| (sample.clearance, sample.gradient));
    assert_eq!(at(0.5, 0.5), Ok((3.0, [2.0 / 3.0, 0.75])));
    assert_eq!(at(1.0, 1.0), Ok((5.0, [1.0 / 3.0, 0.5])));
    assert!([at(1.01, 0.0), at(0.0, -0.01), at(f64::NAN, 0.0)].iter().all(Result::is_err));
}

#[test]
fn a_disc_keeps_clear_of_what_lies_outside_after_edits() {
    let (shape, mut outside) = (Shape::new(300, 300).unwrap(), Outside::default());
    outside.hazards.push(Position::new(-3, 10));
    outside.walls.push(Position::new(0, -2));
    let posts = Mask::from_fn(shape, |cell| cell.row % 20 == 9 && cell.col % 20 == 9).unwrap();
    let terrain = Terrain::open(shape).with_obstacles(posts).unwrap().with_outside(outside);
    let at = |planner: &Planner, col| planner.field().unwrap().get(Cell::new(0, col)).unwrap();
    assert_eq!(at(&Planner::new(terrain.clone()), 0), 13.0);

    let mut planner = Planner::new(terrain).radius(1.0);
    assert_eq!([0, 10].map(|col| at(&planner, col)), [2.0, 3.0]);
    planner.set_moving([Cell::new(1, 10)]).unwrap();
    assert_eq!(at(&planner, 10), 1.0);
    planner.set_moving([]).and(planner.set_wall(Cell::new(9, 9), false)).unwrap();
    assert_eq!(at(&planner, 10), 3.0);
    assert!(planner.field() == planner.clone().field());
}

#[test]
fn a_wall_that_would_be_an_obstacle_narrows_the_way() {
    let shape = Shape::new(3, 9).unwrap();
    let (ends, post) = (Ends::new(Cell::new(1, 0), Cell::new(1, 8)), [Cell::new(0, 4)]);
    let rooms = Terrain::open(shape).with_obstacles(Mask::empty(shape)).unwrap();
    for metric in [Metric::Manhattan, Metric::Euclidean] {
        let passes = |terrain| {
            Planner::new(terrain).metric(metric).min_clearance(2.5).connected(ends, &post)
        };
        assert_eq!([passes(Terrain::open(shape)), passes(rooms.clone())], [Ok(true), Ok(false)]);
    }
}
