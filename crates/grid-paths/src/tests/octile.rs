//! Jump point search and the subgoal graph, against A*.

use std::ops::ControlFlow;

use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, Corners, Error, Mask, Monitor, Moves, Shape};
use proptest::prelude::*;

use crate::index::obstacle_map::ObstacleMap;
use crate::model::ends::Ends;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::offset::Offset;
use crate::model::problem::Problem;
use crate::search::astar;
use crate::search::select::Engine;
use crate::search::select::testing::preferring;
use crate::solve::least_cost;
use crate::solve::scratch::Scratch;

fn problem<'a>(obstacles: &'a ObstacleMap, ends: &'a Ends, monitor: &'a Monitor) -> Problem<'a> {
    let mut neighbourhood = Neighbourhood::default();
    neighbourhood.moves = Moves::Eight;
    Problem::shortest(obstacles.blocked(), neighbourhood, ends.as_sets(), monitor)
}

/// Without components, which would keep a walled-off goal from the engine.
fn indexed(blocked: Mask) -> ObstacleMap {
    let obstacles = ObstacleMap::new(blocked);
    obstacles.build_subgoal_graph(&Monitor::default()).unwrap();
    obstacles
}

fn has_index(obstacles: &ObstacleMap) -> bool {
    obstacles.subgoal_graph().is_some()
}

/// Scattered cells, or boxes and diamonds.
fn obstacles(dice: &mut Dice, shape: Shape) -> Mask {
    let share = dice.pick(&[0.003, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.55]);
    if dice.chance(0.6) {
        return dice.mask(shape, share);
    }
    let mut mask = Mask::empty(shape);
    for _ in 0..=(share * shape.area() as f64) as usize / 12 {
        let (middle, is_box) = (dice.cell(shape), dice.chance(0.5));
        let [tall, wide] = [dice.below(4) as isize, dice.below(7) as isize];
        for (rows, cols) in
            (-tall..=tall).flat_map(|rows| (-wide..=wide).map(move |cols| (rows, cols)))
        {
            let cell = Offset { rows, cols }.from(middle);
            if shape.contains(cell) && (is_box || rows.abs() + cols.abs() <= tall) {
                mask.set(cell, true).unwrap();
            }
        }
    }
    mask
}

fn open_ends(dice: &mut Dice, blocked: &Mask) -> Option<Ends> {
    let shape = blocked.shape();
    let start = (0..20).map(|_| dice.cell(shape)).find(|&cell| !blocked.contains(cell))?;
    let near =
        Offset { rows: dice.below(7) as isize - 3, cols: dice.below(7) as isize - 3 }.from(start);
    let near = dice.chance(0.2).then_some(near).filter(|&cell| shape.contains(cell));
    let mut goals = near.into_iter().chain((0..20).map(|_| dice.cell(shape)));
    Some(Ends::new(start, goals.find(|&cell| !blocked.contains(cell))?))
}

/// Checks that each map, all of one mask, gives a legal route as short as that of A*,
/// under both rules for corners, with and without a budget that just allows it.
fn check(maps: &[&ObstacleMap], scratch: &mut Scratch, ends: Ends) {
    for corners in [Corners::Avoid, Corners::Cut] {
        check_rule(maps, scratch, ends, corners);
    }
}

fn check_rule(maps: &[&ObstacleMap], scratch: &mut Scratch, ends: Ends, corners: Corners) {
    let monitor = Monitor::default();
    let mut generic = problem(maps[0], &ends, &monitor);
    generic.neighbourhood.corners = corners;
    let (neighbourhood, blocked) = (generic.neighbourhood, maps[0].blocked());
    let expected = astar::route(&generic, &mut scratch.astar, usize::MAX, |_| true).unwrap();
    let expected = expected.map(|cells| neighbourhood.route_length(&cells));
    for obstacles in maps {
        for budget in [f64::INFINITY].into_iter().chain(expected) {
            let is_indexed = has_index(obstacles) && corners == Corners::Avoid;
            let (engine, mut route) =
                (if is_indexed { Engine::SubgoalGraph } else { Engine::Jps }, None);
            let search = || {
                route = least_cost::route(&Problem { budget, ..generic }, obstacles, scratch)
                    .unwrap()
                    .map(|path| path.cells)
            };
            // On a large map, a probe may find first that there is no route.
            assert!(preferring(engine, search) || expected.is_none());
            assert_eq!(
                route.as_ref().map(|cells| neighbourhood.route_length(cells)),
                expected,
                "{corners:?}, {ends:?} in {blocked:?}"
            );
            let Some(cells) = route else { continue };
            assert_eq!(Ends::new(cells[0], cells[cells.len() - 1]), ends);
            for pair in cells.windows(2) {
                let way =
                    neighbourhood.offsets().iter().position(|step| step.from(pair[0]) == pair[1]);
                assert!(
                    neighbourhood.legal_steps(blocked, pair[0]) >> way.unwrap() & 1 == 1,
                    "{corners:?}, {pair:?} in {blocked:?}"
                );
            }
        }
    }
}

fn check_random_map(dice: &mut Dice, scratch: &mut Scratch, shape: Shape, queries: usize) {
    let blocked = obstacles(dice, shape);
    let (plain, indexed) = (ObstacleMap::new(blocked.clone()), indexed(blocked));
    assert!(has_index(&indexed));
    for ends in (0..queries).filter_map(|_| open_ends(dice, plain.blocked())) {
        check(&[&plain, &indexed], scratch, ends);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn small_maps_match_astar(seed: u64) {
        let (mut dice, mut scratch) = (Dice(seed), Scratch::default());
        for _ in 0..100 {
            let shape = Shape::new(1 + dice.below(17), 1 + dice.below(17)).unwrap();
            check_random_map(&mut dice, &mut scratch, shape, 2);
        }
    }

    #[test]
    fn maps_that_cross_words_match_astar(seed: u64) {
        let (mut dice, mut scratch) = (Dice(seed), Scratch::default());
        let long = Shape::new(dice.pick(&[2, 9, 20]), dice.pick(&[55, 56, 57, 112, 128, 700])).unwrap();
        for shape in [dice.shape(130), long, long.transposed()] {
            check_random_map(&mut dice, &mut scratch, shape, 6);
        }
    }

    #[test]
    fn routes_follow_edits(seed: u64) {
        let (mut dice, mut scratch) = (Dice(seed), Scratch::default());
        let shape = dice.shape(65);
        let mut obstacles = indexed(obstacles(&mut dice, shape));
        for _ in 0..4 {
            for _ in 0..=shape.area() / 10 {
                obstacles.set(dice.cell(shape), dice.chance(0.25)).unwrap();
            }
            if let Some(ends) = open_ends(&mut dice, obstacles.blocked()) {
                check(&[&obstacles], &mut scratch, ends);
            }
        }
    }

}

#[test]
fn an_index_too_large_for_the_cache_matches_astar() {
    let (mut dice, mut scratch) = (Dice(2), Scratch::default());
    let obstacles = indexed(dice.mask(Shape::new(250, 250).unwrap(), 0.1));
    assert!(has_index(&obstacles));
    for ends in (0..20).filter_map(|_| open_ends(&mut dice, obstacles.blocked())) {
        check(&[&obstacles], &mut scratch, ends);
    }
}

#[test]
fn every_backend_gives_the_same_routes() {
    let mut dice = Dice(1);
    let blocked = dice.mask(Shape::new(70, 130).unwrap(), 0.15);
    let queries = Vec::from_iter((0..20).filter_map(|_| open_ends(&mut dice, &blocked)));
    let routes = on_every_backend(|| {
        let (obstacles, monitor, mut scratch) =
            (indexed(blocked.clone()), Monitor::default(), Scratch::default());
        let route = |ends: &Ends| {
            least_cost::route(&problem(&obstacles, ends, &monitor), &obstacles, &mut scratch)
        };
        Vec::from_iter(queries.iter().map(route))
    });
    assert!(routes.iter().any(|route| matches!(route, Ok(Some(_)))));
}

/// One corridor that runs to and fro over the whole map.
fn serpentine(rows: usize, cols: usize) -> Mask {
    let gap = |row: usize| if row % 4 == 1 { cols - 1 } else { 0 };
    Mask::from_fn(Shape::new(rows, cols).unwrap(), |cell| {
        cell.row % 2 == 1 && cell.col != gap(cell.row)
    })
    .unwrap()
}

#[test]
fn routes_too_long_for_the_index_do_without() {
    for (rows, fits) in [(151, true), (161, false), (401, false)] {
        let obstacles = indexed(serpentine(rows, 300));
        assert_eq!(has_index(&obstacles), fits);
        check(&[&obstacles], &mut Scratch::default(), Ends::corners(obstacles.blocked().shape()));
    }
}

#[test]
fn open_cells_are_crossed_with_one_bend() {
    let (obstacles, monitor) =
        (ObstacleMap::new(Mask::empty(Shape::new(3, 5).unwrap())), Monitor::default());
    let ends = Ends::corners(obstacles.blocked().shape());
    let route = least_cost::route(
        &problem(&obstacles, &ends, &monitor),
        &obstacles,
        &mut Scratch::default(),
    )
    .unwrap();
    assert_eq!(
        route.unwrap().cells,
        [(0, 0), (1, 1), (2, 2), (2, 3), (2, 4)].map(|(row, col)| Cell::new(row, col))
    );
}

#[test]
fn no_index_is_built_for_routes_that_cut_corners() {
    let (obstacles, monitor) = (ObstacleMap::new(serpentine(9, 9)), Monitor::default());
    let ends = Ends::corners(obstacles.blocked().shape());
    let mut problem = problem(&obstacles, &ends, &monitor);
    problem.neighbourhood.corners = Corners::Cut;
    least_cost::prepare(&problem, &obstacles).unwrap();
    assert!(!has_index(&obstacles));
}

#[test]
fn a_search_cancelled_part_way_leaves_its_buffers_usable() {
    let under_way = Monitor::new(|progress| {
        if progress.fraction > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let (obstacles, mut scratch) = (ObstacleMap::new(serpentine(6001, 2)), Scratch::default());
    let ends = Ends::corners(obstacles.blocked().shape());
    assert_eq!(
        least_cost::route(&problem(&obstacles, &ends, &under_way), &obstacles, &mut scratch),
        Err(Error::Cancelled)
    );
    assert_eq!(
        least_cost::prepare(&problem(&obstacles, &ends, &under_way), &obstacles),
        Err(Error::Cancelled)
    );
    check(&[&obstacles], &mut scratch, ends);
}
