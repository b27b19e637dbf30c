//! Rates and arrows.

use std::cmp::Ordering;

use grid_core::{Cell, Shape};

use super::{Hills, Workload, corner_to_corner};

pub(crate) fn rates(shape: Shape) -> Vec<Workload<f32>> {
    let parcels = Workload::new("land parcels", move |rng| {
        const RATES: [f32; 7] = [1.0, 1.5, 3.0, 6.0, 15.0, 60.0, 250.0];
        let across = shape.cols().div_ceil(12);
        let parcels = Vec::from_iter(
            (0..shape.rows().div_ceil(7) * across).map(|_| RATES[rng.usize(..RATES.len())]),
        );
        corner_to_corner(shape, |cell| parcels[cell.row / 7 * across + cell.col / 12])
    });
    vec![noisy_rates("noise", shape), hills(shape), parcels]
}

pub(crate) fn hills(shape: Shape) -> Workload<f32> {
    Workload::new("hills", move |rng| {
        let hills = Hills::new(rng, shape, 70);
        corner_to_corner(shape, |cell| 1.0 + 9.0 * hills.at(cell))
    })
}

pub(crate) fn noisy_rates(name: &str, shape: Shape) -> Workload<f32> {
    Workload::of_cells(name, shape, |rng, _| 1.0 + 9.0 * rng.f32())
}

/// The rates that defeat a queue of buckets.
pub(crate) fn extreme_rates(shape: Shape) -> Vec<Workload<f32>> {
    vec![
        Workload::of_cells("90% zero", shape, |rng, _| {
            if rng.f32() < 0.9 { 0.0 } else { 1.0 + 9.0 * rng.f32() }
        }),
        Workload::of_cells("1e-6 to 1e12", shape, |rng, _| 10f32.powf(18.0 * rng.f32() - 6.0)),
    ]
}

/// Codes 1 to 4: right, left, down, up.
pub(crate) fn arrows(shape: Shape) -> Vec<Workload<u8>> {
    let against = Workload::of_cells("all against", shape, |rng, _| if rng.bool() { 2 } else { 4 });
    vec![random_arrows("random", shape), against]
}

pub(crate) fn random_arrows(name: &str, shape: Shape) -> Workload<u8> {
    Workload::of_cells(name, shape, |rng, _| rng.u8(1..=4))
}

/// Arrows that lead through every cell, up and down the columns.
pub(crate) fn snaking_arrows(shape: Shape) -> Workload<u8> {
    Workload::of_cells("snake", shape, move |_, Cell { row, col, .. }| match col % 2 {
        0 if row + 1 < shape.rows() => 3,
        1 if row > 0 => 4,
        _ => 1,
    })
}

/// Arrows that lead through every cell, clockwise to the centre.
pub(crate) fn spiral_arrows(shape: Shape) -> Workload<u8> {
    Workload::new("spiral", move |_| {
        let last = shape.rows() - 1;
        let mut problem =
            corner_to_corner(shape, |Cell { row, col, .. }| match (row + col).cmp(&last) {
                Ordering::Less if row <= col + 1 => 1,
                Ordering::Equal | Ordering::Greater if row < col => 3,
                Ordering::Greater => 2,
                _ => 4,
            })?;
        problem.ends.goal = super::hazards::centre(shape);
        Ok(problem)
    })
}
