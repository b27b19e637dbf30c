//! The raster scans, against A*.

use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, CellSize, Corners, Mask, Moves, Shape, Terrain};
use proptest::prelude::*;

use super::model::{assert_near, obstacles};
use crate::search::select::Engine;
use crate::search::select::testing::{engines_of, preferring};
use crate::{Direction, Places, Planner, Start};

/// Holds a random surface, and a route and the allocation from it, to those of A*.
fn check(dice: &mut Dice, shape: Shape) -> impl Fn() -> Vec<f64> + use<> {
    let (width, height) = dice.pick(&[(1.0, 1.0), (0.05, 0.05), (30.0, 21.5), (1.0, 7.0)]);
    let terrain = Terrain::open(shape).with_cell_size(CellSize::new(width, height).unwrap());
    let moves = dice.pick(&[Moves::Four, Moves::Eight, Moves::Eight]);
    let mut walls = obstacles(dice, shape, &[0.0, 0.01, 0.1, 0.25]);
    let mut starts = Places::new();
    for _ in 0..dice.pick(&[1, 1, 3, 40]) {
        let start = Start::new(dice.cell(shape), dice.pick(&[0.0, 0.0, -7.7, 333.3]) * width);
        walls.set(start.cell, false).and(starts.push([start])).unwrap();
    }
    let planner = Planner::new(terrain.with_walls(walls).unwrap())
        .moves(moves)
        .corners(dice.pick(&[Corners::Avoid, Corners::Cut]))
        .equal_steps(moves == Moves::Eight && width == height && dice.chance(0.3))
        .max_cost(dice.pick(&[f64::INFINITY, f64::INFINITY, 300.01 * width]));
    let (goal, mut found) = (dice.cell(shape), Vec::new());
    for engine in [Engine::RasterScan, Engine::AStar] {
        assert!(preferring(engine, || found
            .push(planner.surface(&starts, Direction::Outbound).unwrap().unwrap())));
    }
    let allocation = found[0].allocation().unwrap();
    for cell in shape.cells() {
        assert_near(found[0].costs()[cell] + 8.0 * width, found[1].costs()[cell] + 8.0 * width);
        assert_eq!(allocation[cell] >= 0, found[1].costs()[cell].is_finite());
    }
    let cost = found[0].route_to(&[goal]).unwrap().map_or(f64::INFINITY, |route| route.cost);
    assert_near(cost + 8.0 * width, found[1].costs()[goal] + 8.0 * width);
    move || planner.surface(&starts, Direction::Outbound).unwrap().unwrap().into_costs().into_vec()
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn surfaces_are_right_across_chunks_spans_and_horizons(seed: u64) {
        let mut dice = Dice(seed);
        let wide = Shape::new(dice.pick(&[2, 9, 20]), dice.pick(&[511, 512, 513, 1030])).unwrap();
        for shape in [dice.shape(9), dice.shape(17), dice.shape(130), wide, wide.transposed()] {
            drop(check(&mut dice, shape));
        }
    }
}

#[test]
fn every_backend_gives_the_same_surface() {
    let mut dice = Dice(4);
    for (rows, cols) in [(3, 5), (70, 530), (520, 515)] {
        on_every_backend(check(&mut dice, Shape::new(rows, cols).unwrap()));
    }
}

#[test]
fn narrow_corridors_are_handed_on() {
    let shape = Shape::new(400, 301).unwrap();
    let walls =
        Mask::from_fn(shape, |cell| cell.col % 2 == 1 && cell.row != [399, 0][cell.col / 2 % 2])
            .unwrap();
    let planner = Planner::new(Terrain::open(shape).with_walls(walls).unwrap());
    let cost = || {
        planner.surface(Cell::new(0, 0), Direction::Outbound).unwrap().unwrap().costs()
            [Cell::new(0, 300)]
    };
    assert_eq!(engines_of(|| assert_eq!(cost(), 150.0 * 401.0)), [Engine::DeltaStepping]);
}
