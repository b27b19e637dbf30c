//! Unit tests, because they ask which kernel ran, and cut small grids into many bands.

mod chunks;
mod ground;
mod known;
mod margins;
mod numbers;
mod options;
mod properties;
mod reference;
mod repair;
mod volumes;

use crate::{Cell, Mask, Metric, Shape};

const STRAIGHT: [Metric; 3] = [Metric::Manhattan, Metric::Chessboard, Metric::Euclidean];

fn mask(rows: usize, cols: usize, cells: &[(usize, usize)]) -> Mask {
    let mut mask = Mask::empty(Shape::new(rows, cols).unwrap());
    cells.iter().for_each(|&(row, col)| mask.set(Cell::new(row, col), true).unwrap());
    mask
}
