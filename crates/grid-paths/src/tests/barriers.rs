//! Barriers that are one cell wide hold, wherever they lie.

use grid_core::internal::testing::Dice;

use super::model::{assert_near, reason};
use crate::{Cell, Charge, Corners, Direction, Ends, Grid, Mask, Moves, Planner, Shape, Terrain};

const SIDE: usize = 140;
const ACROSS: Ends = Ends::new(Cell::new(0, SIDE - 1), Cell::new(SIDE - 1, 0));

/// `on` along the diagonal, and `off` elsewhere.
fn diagonal(on: f64, off: f64) -> Grid<f64> {
    let shape = Shape::new(SIDE, SIDE).unwrap();
    Grid::from_fn(shape, |cell| if cell.row == cell.col { on } else { off }).unwrap()
}

fn over(rates: Grid<f64>, moves: Moves) -> Planner {
    let terrain = Terrain::open(rates.shape()).with_rates(rates).unwrap();
    Planner::new(terrain).moves(moves).charge(Charge::Mean)
}

#[test]
fn a_thin_river_is_paid_for_unless_corners_are_cut() {
    for moves in [Moves::Eight, Moves::Sixteen] {
        let planner = over(diagonal(1000.0, 1.0), moves);
        let cost = planner.least_cost(ACROSS).unwrap().unwrap();
        assert!(cost > 500.0);
        assert_near(
            planner.surface(ACROSS.start, Direction::Outbound).unwrap().unwrap().costs()
                [ACROSS.goal],
            cost,
        );
        let in_reach = planner.within(ACROSS.start, 400.0).unwrap().unwrap();
        assert!(in_reach.iter().all(|at| at.cell.col > at.cell.row));
        assert_eq!(planner.clone().max_cost(400.0).connected(ACROSS, &[]), Ok(false));
        assert_near(
            planner.corners(Corners::Cut).least_cost(ACROSS).unwrap().unwrap(),
            (SIDE - 1) as f64 * 2f64.sqrt(),
        );
    }
}

#[test]
fn a_thin_road_is_followed() {
    let planner = over(diagonal(1.0, 50.0), Moves::Eight);
    let cost = planner.least_cost(Ends::corners(planner.terrain().shape()));
    assert_near(cost.unwrap().unwrap(), (SIDE - 1) as f64 * 2f64.sqrt());
}

#[test]
fn a_flow_sees_the_cracks_that_an_edit_opens_or_closes_two_cells_away() {
    let (mut dice, shape) = (Dice(5), Shape::new(12, 12).unwrap());
    let mut planner = over(Grid::from_fn(shape, |_| dice.pick(&[1.0, 2.5])).unwrap(), Moves::Eight);
    let mut flow = planner.flow_to([shape.top_left()]).unwrap();
    for _ in 0..1000 {
        let cell = shape.cell_at(1 + dice.below(shape.area() - 1));
        planner.set_rates([(cell, dice.pick(&[1.0, 2.5]))]).unwrap();
        planner.set_wall(cell, dice.chance(0.1)).unwrap();
        let fresh = planner.surface(shape.top_left(), Direction::Inbound).unwrap().unwrap();
        let costs = flow.costs(&planner).unwrap();
        shape.cells().for_each(|cell| assert_near(costs[cell], fresh.costs()[cell]));
    }
}

#[test]
fn a_thin_ridge_is_too_steep_unless_corners_are_cut() {
    let heights = diagonal(100.0, 0.0);
    let terrain = Terrain::open(heights.shape()).with_heights(heights).unwrap();
    for moves in [Moves::Eight, Moves::Sixteen] {
        let planner = Planner::new(terrain.clone()).moves(moves).max_grade(10.0);
        assert_eq!(reason(&planner.route(ACROSS).unwrap()), "too steep");
        assert_eq!(reason(&planner.corners(Corners::Cut).route(ACROSS).unwrap()), "found");
    }
}

#[test]
fn grace_opens_no_slot() {
    let shape = Shape::new(40, 41).unwrap();
    let wall = Mask::from_fn(shape, |cell| cell.row == 20 && cell.col != 20).unwrap();
    let planner = Planner::new(Terrain::open(shape).with_obstacles(wall).unwrap());
    let planner = planner.moves(Moves::Eight).radius(5.0).grace(12.0);
    let between = |start, goal| {
        reason(&planner.route(Ends::new(Cell::new(start, 20), Cell::new(goal, 20))).unwrap())
    };
    assert_eq!([between(13, 27), between(18, 2)], ["too narrow", "found"]);
}
