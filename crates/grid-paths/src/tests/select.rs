//! Which engine answers which question, as `docs/architecture.md` lists them.

use grid_core::internal::testing::Dice;
use grid_core::{Cell, CellSize, Corners, Grid, Mask, Moves, Shape, Terrain};

use crate::search::select::Engine::{self, *};
use crate::search::select::testing::engines_of;
use crate::{Arrows, Codes, Direction, Ends, Planner, Walk};

fn rates(shape: Shape) -> Grid<u8> {
    Grid::from_fn(shape, |cell| 1 + (cell.row * 7 + cell.col * 3) as u8 % 4).unwrap()
}

fn route(planner: &Planner, ends: Ends) -> Vec<Engine> {
    engines_of(|| drop(planner.route(ends).unwrap().unwrap()))
}

#[test]
fn a_route_takes_the_engine_for_its_moves_and_rates() {
    let shape = Shape::new(40, 50).unwrap();
    let (open, far) = (Terrain::open(shape), Ends::corners(shape));
    let on = |terrain: &Terrain, moves| Planner::new(terrain.clone()).moves(moves);
    let weighted = open.clone().with_rates(rates(shape)).unwrap();
    let oblong = open.clone().with_cell_size(CellSize::new(2.0, 3.0).unwrap());
    assert_eq!(route(&on(&open, Moves::Four), far), [ZeroOneBfs]);
    assert_eq!(route(&on(&open, Moves::Eight), far), [Jps]);
    assert_eq!(route(&on(&open, Moves::Sixteen), far), [DeltaStepping]);
    assert_eq!(route(&on(&oblong, Moves::Eight), far), [DeltaStepping]);
    assert_eq!(route(&on(&weighted, Moves::Four), far), [DeltaStepping]);
    assert_eq!(route(&on(&weighted, Moves::Four), Ends::new(far.start, Cell::new(1, 2))), [AStar]);
    for (corners, engine) in [(Corners::Avoid, SubgoalGraph), (Corners::Cut, Jps)] {
        let planner = on(&open, Moves::Eight).corners(corners);
        planner.prepare_routes().unwrap();
        assert_eq!(route(&planner, far), [engine]);
    }
}

#[test]
fn the_other_questions_take_their_engines() {
    let shape = Shape::new(40, 50).unwrap();
    let (planner, ends) = (Planner::new(Terrain::open(shape)), Ends::corners(shape));
    assert_eq!(
        engines_of(|| drop(planner.surface(ends.start, Direction::Outbound))),
        [DeltaStepping]
    );
    assert_eq!(engines_of(|| drop(planner.safest(ends))), [WidestPath, ZeroOneBfs]);
    planner.prepare_safest().unwrap();
    assert_eq!(engines_of(|| drop(planner.best_clearance(ends))), [MergeTree]);

    let (graded, ones) = (rates(shape), Grid::from_fn(shape, |_| 1u8).unwrap());
    assert_eq!(engines_of(|| drop(Walk::new(&ones).route(ends))), [ZeroOneBfs]);
    assert_eq!(engines_of(|| drop(Walk::new(&graded).route(ends))), [Lexicographic, DeltaStepping]);
    assert_eq!(engines_of(|| drop(Arrows::new(&graded).route(ends))), [ZeroOneBfs]);
    assert_eq!(
        engines_of(|| drop(Arrows::new(&ones).codes(Codes::Esri).route(ends))),
        [Lexicographic]
    );
}

#[test]
fn a_single_row_or_column_needs_no_search() {
    for shape in [Shape::new(1, 300).unwrap(), Shape::new(300, 1).unwrap()] {
        let (values, ends) = (rates(shape), Ends::corners(shape));
        let planner = Planner::new(Terrain::open(shape).with_rates(values.clone()).unwrap());
        let engines = engines_of(|| {
            planner.safest(ends).unwrap().unwrap();
            planner.surface(ends.goal, Direction::Outbound).unwrap().unwrap();
            Walk::new(&values).route(ends).unwrap().unwrap();
            Arrows::new(&values).route(ends).unwrap().unwrap();
        });
        assert_eq!(engines, [OneDimensional]);
    }
}

#[test]
fn a_long_detour_among_scattered_obstacles_is_handed_to_the_tiles() {
    let (shape, mut dice) = (Shape::new(700, 700).unwrap(), Dice(5));
    let ends = Ends::corners(shape);
    for (gap, engine) in [(5, DeltaStepping), (0, Jps)] {
        let is_wall = |at: Cell| match at.row {
            0 | 699 => false,
            350 => at.col >= gap,
            _ => dice.chance(0.005),
        };
        let walls = Mask::from_fn(shape, is_wall).unwrap();
        let planner =
            Planner::new(Terrain::open(shape).with_walls(walls).unwrap()).moves(Moves::Eight);
        let mut cost = 0.0;
        let engines =
            engines_of(|| cost = planner.route(ends).unwrap().map_or(f64::INFINITY, |it| it.cost));
        let least = planner.surface(ends.start, Direction::Outbound).unwrap().unwrap().into_costs()
            [ends.goal];
        assert_eq!(engines, [engine]);
        assert!(cost == least || (cost - least).abs() < 1e-9);
    }
}
