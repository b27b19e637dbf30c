use grid_core::internal::testing::on_cases;
use grid_core::{Border, Cell, Corners, Metric, Moves, Shape, Terrain};
use proptest::prelude::*;

use super::scene::Scene;
use crate::{Ends, Planner};

fn point(cell: Cell) -> [f64; 2] {
    [cell.row as f64, cell.col as f64]
}

/// Whether the segment meets the closed square of `cell`: no axis separates them.
fn touches([from, to]: [[f64; 2]; 2], cell: Cell) -> bool {
    let (centre, along) = (point(cell), [to[0] - from[0], to[1] - from[1]]);
    let overlaps = |axis: usize| {
        from[axis].min(to[axis]) <= centre[axis] + 0.5
            && centre[axis] - 0.5 <= from[axis].max(to[axis])
    };
    let aside = along[0] * (centre[1] - from[1]) - along[1] * (centre[0] - from[0]);
    overlaps(0) && overlaps(1) && aside.abs() <= 0.5 * (along[0].abs() + along[1].abs())
}

fn distance(scene: &Scene, [from, to]: [[f64; 2]; 2], hazard: [f64; 2]) -> f64 {
    let from_start = |point: [f64; 2]| {
        [
            (point[0] - from[0]) * scene.rules.size.height(),
            (point[1] - from[1]) * scene.rules.size.width(),
        ]
    };
    let (along, away) = (from_start(to), from_start(hazard));
    let share = ((along[0] * away[0] + along[1] * away[1]) / (along[0].powi(2) + along[1].powi(2)))
        .clamp(0.0, 1.0);
    (away[0] - share * along[0]).hypot(away[1] - share * along[1])
}

fn hazard_points(scene: &Scene) -> Vec<[f64; 2]> {
    let (shape, terrain) = (scene.rules.shape, &scene.terrain);
    let padded = Shape::new(shape.rows() + 2, shape.cols() + 2).unwrap();
    let is_hazard =
        |padded: &Cell| match Cell::new(padded.row.wrapping_sub(1), padded.col.wrapping_sub(1)) {
            cell if shape.contains(cell) => {
                terrain.hazards().contains(cell)
                    || (scene.radius.is_some() && terrain.walls().contains(cell))
            }
            _ => terrain.border() == Border::Hazard,
        };
    padded.cells().filter(is_hazard).map(|cell| point(cell).map(|at| at - 1.0)).collect()
}

#[test]
fn segments_keep_what_the_route_promises() {
    on_cases(1500, |mut dice| {
        let scene = Scene::random(&mut dice, 65);
        let ends = scene.ends(&mut dice);
        let Ok(route) = scene.planner().waypoints(true).route(ends).unwrap() else {
            return Ok(false);
        };
        let positions = Vec::from_iter(
            route
                .waypoints
                .unwrap()
                .iter()
                .map(|at| route.cells.iter().position(|cell| cell == at).unwrap()),
        );
        prop_assert!(positions.is_sorted_by(|one, other| one < other));
        prop_assert_eq!((positions[0], positions[positions.len() - 1]), (0, route.cells.len() - 1));

        let hazards = hazard_points(&scene);
        for pair in positions.windows(2) {
            let replaced = &route.cells[pair[0]..=pair[1]];
            let segment = [route.cells[pair[0]], route.cells[pair[1]]].map(point);
            if scene.terrain.rates().is_some() || scene.rules.corners == Corners::Cut {
                prop_assert!(
                    replaced.iter().all(|&cell| distance(&scene, segment, point(cell)) < 1e-9)
                );
                continue;
            }
            prop_assert!(
                scene
                    .rules
                    .shape
                    .cells()
                    .all(|cell| scene.is_open(cell) || !touches(segment, cell))
            );
            if scene.metric == Metric::Euclidean {
                let kept = hazards
                    .iter()
                    .map(|&hazard| distance(&scene, segment, hazard))
                    .fold(f64::INFINITY, f64::min);
                let lowest = replaced
                    .iter()
                    .map(|&cell| scene.clearance(cell, &[]))
                    .fold(f64::INFINITY, f64::min);
                let floor = if scene.grace.is_some() { 0.0 } else { scene.floor() };
                let needed = floor.max(lowest - scene.rules.size.width());
                prop_assert!(
                    kept >= needed * (1.0 - 1e-8),
                    "{segment:?} keeps {kept}, under {needed}"
                );
            }
        }
        Ok(true)
    });
}

#[test]
fn open_cells_need_one_segment_and_a_wall_one_more() {
    let shape = Shape::new(50, 90).unwrap();
    let mut planner = Planner::new(Terrain::open(shape)).moves(Moves::Eight).waypoints(true);
    let count = |planner: &Planner| {
        planner.route(Ends::corners(shape)).unwrap().unwrap().waypoints.unwrap().len()
    };
    assert_eq!(count(&planner), 2);
    (0..40).for_each(|row| planner.set_wall(Cell::new(row, 45), true).unwrap());
    assert!((3..=4).contains(&count(&planner)));
}
