//! Cases that other distance transforms get wrong.

use super::{STRAIGHT, mask};
use crate::{Cell, CellSize, Mask, Metric, Transform};

#[test]
fn long_distances_are_neither_capped_nor_rounded() {
    let lines = [257, 4098, 32_769, 46_342, 65_535, 65_536, 65_538, 1_000_000].map(|len| (1, len));
    let strips = [257, 4098, 32_768, 46_342, 65_534, 65_535, 65_538].map(|len| (2, len));
    for (rows, cols) in lines.into_iter().chain(strips).flat_map(|(a, b)| [(a, b), (b, a)]) {
        let hazards = mask(rows, cols, &[(0, 0)]);
        for metric in STRAIGHT {
            let transform = Transform::new(metric).squared(metric == Metric::Euclidean);
            let values = transform.values(&hazards).unwrap();
            let exact = |Cell { row, col, .. }| match metric {
                Metric::Euclidean => row * row + col * col,
                Metric::Chessboard => row.max(col),
                _ => row + col,
            };
            let mut cells = hazards.shape().cells();
            let wrong = cells.find(|&cell| values.get(cell) != Some(exact(cell) as f64));
            assert_eq!(wrong, None, "{metric:?} on {rows}×{cols}");
        }
    }
}

#[test]
fn with_no_hazard_every_distance_is_infinite() {
    for (rows, cols) in [(1, 1), (1, 70), (9, 70)] {
        let hazards = mask(rows, cols, &[]);
        for transform in STRAIGHT.into_iter().chain([Metric::Walking]).map(Transform::new) {
            let distances = transform.distances(&hazards).unwrap();
            assert!(distances.as_slice().iter().all(|&distance| distance == f32::INFINITY));
            let unreached = transform.field(&hazards).unwrap().at_least(f64::INFINITY).unwrap();
            assert_eq!(unreached.count(), rows * cols);
            let indices = transform.nearest(&hazards).unwrap().into_indices();
            assert!(hazards.shape().cells().all(|cell| indices.get(cell) == Some(-1.0)));
        }
    }
}

#[test]
fn a_hazard_is_found_that_no_neighbour_is_nearest_to() {
    let hazards = mask(5, 4, &[(2, 1), (1, 3), (4, 0)]);
    let squares = Transform::new(Metric::Euclidean).squared(true).values(&hazards).unwrap();
    assert_eq!(squares.get(Cell::new(4, 3)), Some(8.0));
}

#[test]
fn a_floor_admits_a_distance_that_rounds_to_just_under_it() {
    let transform = Transform::new(Metric::Euclidean).cell_size(CellSize::square(0.35).unwrap());
    let field = transform.field(&mask(1, 5, &[(0, 0)])).unwrap();
    assert!(field.get(Cell::new(0, 3)).unwrap() < 1.05);
    assert_eq!(field.at_least(1.05).unwrap(), mask(1, 5, &[(0, 3), (0, 4)]));
}

#[test]
fn a_walk_may_be_longer_than_16_bits_on_a_small_grid() {
    let shape = crate::Shape::new(401, 400).unwrap();
    let door = |row: usize| if row % 4 == 1 { 399 } else { 0 };
    let walls =
        Mask::from_fn(shape, |cell| cell.row % 2 == 1 && cell.col != door(cell.row)).unwrap();
    let field =
        Transform::new(Metric::Walking).walls(&walls).field(&mask(401, 400, &[(0, 0)])).unwrap();
    assert_eq!(field.get(shape.bottom_right()), Some(201.0 * 399.0 + 400.0));
    assert_eq!(field.get(Cell::new(1, 0)), Some(f64::INFINITY));
}
