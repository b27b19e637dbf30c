//! Distance transforms.

use std::collections::VecDeque;

use grid_core::{CellSize, Grid};

use super::{Board, Packed};

/// Steps to the nearest hazard, by a breadth-first search from all of them.
pub(crate) fn breadth_first<const N: usize>(
    board: Board<impl Fn(usize) -> bool + Copy>,
    hazards: &Grid<u8>,
    ways: &'static [[isize; 2]; N],
) -> Vec<u32> {
    let (mut steps, mut queue) = (vec![u32::MAX; board.shape.area()], VecDeque::new());
    for (row, cells) in hazards.rows().enumerate() {
        for col in (0..cells.len()).filter(|&col| cells[col] != 0) {
            steps[row * cells.len() + col] = 0;
            queue.push_back(Packed(row as u32, col as u32));
        }
    }
    while let Some(cell) = queue.pop_front().map(Packed::cell) {
        let next = steps[board.index(cell)] + 1;
        for step in board.steps(cell, ways) {
            if steps[step.index] == u32::MAX {
                steps[step.index] = next;
                queue.push_back(step.cell.into());
            }
        }
    }
    steps
}

/// Euclidean distances: two scans of the columns, and then each row's lower envelope of parabolas.
pub(crate) fn euclidean(hazards: &Grid<u8>, cell_size: CellSize) -> Vec<f32> {
    let cols = hazards.shape().cols();
    let gap = |&hazard: &u8| if hazard == 0 { f32::INFINITY } else { 0.0 };
    let mut field = Vec::from_iter(hazards.as_slice().iter().map(gap));
    for index in cols..field.len() {
        field[index] = field[index].min(field[index - cols] + 1.0);
    }
    for index in (cols..field.len()).rev() {
        field[index - cols] = field[index - cols].min(field[index] + 1.0);
    }
    let mut envelope = Vec::new();
    field.chunks_mut(cols).for_each(|row| transform_row(row, cell_size, &mut envelope));
    field
}

/// `height + (x - centre)²`, which is the lowest from `start` on.
#[derive(Clone, Copy)]
struct Parabola {
    centre: f64,
    height: f64,
    start: f64,
}

/// Turns a row's vertical gaps into distances.
fn transform_row(row: &mut [f32], cell_size: CellSize, envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (col, &gap) in row.iter().enumerate().filter(|(_, gap)| gap.is_finite()) {
        let centre = col as f64 * cell_size.width();
        let (height, mut start) = ((f64::from(gap) * cell_size.height()).powi(2), f64::MIN);
        while let Some(last) = envelope.last() {
            start = (centre + last.centre + (height - last.height) / (centre - last.centre)) / 2.0;
            if start > last.start {
                break;
            }
            envelope.pop();
        }
        envelope.push(Parabola { centre, height, start });
    }
    let mut lowest = &envelope[..];
    for (col, distance) in row.iter_mut().enumerate() {
        let x = col as f64 * cell_size.width();
        while lowest.get(1).is_some_and(|next| next.start < x) {
            lowest = &lowest[1..];
        }
        let Some(Parabola { centre, height, .. }) = lowest.first() else { return };
        *distance = (height + (x - centre).powi(2)).sqrt() as f32;
    }
}
