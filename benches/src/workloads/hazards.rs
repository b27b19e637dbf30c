//! Grids in which 1 is a hazard, a wall or a point of damage.

use grid_core::{Cell, Shape};

use super::{Hills, Workload, corner_to_corner};

/// From sparse to dense. The corners are clear, so that a passage limits the safest route.
pub(crate) fn typical(shape: Shape) -> Vec<Workload<u8>> {
    let side = shape.rows();
    let is_inland = move |cell: Cell| {
        cell.row.max(cell.col) > side / 20 && cell.row.min(cell.col) < side - 1 - side / 20
    };
    let scattered = |name, share: f32| {
        Workload::of_cells(name, shape, move |rng, cell| {
            u8::from(rng.f32() < share && is_inland(cell) || cell == centre(shape))
        })
    };
    let islands = Workload::new("islands", move |rng| {
        let hills = Hills::new(rng, shape, 40);
        corner_to_corner(shape, |cell| {
            u8::from(hills.at(cell) > 0.75 && is_inland(cell) || cell == centre(shape))
        })
    });
    let shelves = Workload::of_cells("shelves", shape, move |_, Cell { row, col, .. }| {
        let from_gap = if row / 60 % 2 == 0 { side - 1 - col } else { col };
        u8::from(row % 60 == 25 && row + 25 < side.max(51) && from_gap >= 24)
    });
    vec![
        scattered("one hazard", 0.0),
        scattered("0.01% scattered", 1e-4),
        scattered("1% scattered", 0.01),
        islands,
        shelves,
    ]
}

pub(crate) fn centre(shape: Shape) -> Cell {
    Cell::new(shape.rows() / 2, shape.cols() / 2)
}

/// Each cell but the two corners is 1 by chance.
pub(crate) fn noise(name: impl Into<String>, shape: Shape, share: f32) -> Workload<u8> {
    let is_end = move |cell| cell == shape.top_left() || cell == shape.bottom_right();
    Workload::of_cells(name, shape, move |rng, cell| u8::from(rng.f32() < share && !is_end(cell)))
}

/// Below, near and above the share at which the open cells stop joining up.
pub(crate) fn damage(shape: Shape) -> Vec<Workload<u8>> {
    [30, 50, 70]
        .map(|percent| noise(format!("{percent}% harmful"), shape, percent as f32 / 100.0))
        .into()
}

pub(crate) fn checkerboard(shape: Shape) -> Workload<u8> {
    Workload::of_cells("checkerboard", shape, |_, cell| ((cell.row + cell.col) % 2) as u8)
}

pub(crate) fn uniform(name: &str, shape: Shape, value: u8) -> Workload<u8> {
    Workload::of_cells(name, shape, move |_, _| value)
}

/// Open ground, but for the three cells around the bottom right one.
pub(crate) fn walled_off(shape: Shape) -> Workload<u8> {
    let goal = shape.bottom_right();
    Workload::of_cells("goal walled off", shape, move |_, cell| {
        u8::from((goal.row - cell.row).max(goal.col - cell.col) == 1)
    })
}
