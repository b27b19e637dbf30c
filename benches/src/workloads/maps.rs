//! Maps of walls, in the styles of the Moving AI benchmarks, and queries on them.

use anyhow::Result;
use fastrand::Rng;
use grid_core::{Cell, Grid, Shape};
use grid_paths::Ends;

use super::{Hills, Problem, Workload, corner_to_corner, hazards};
use crate::textbook::{self, SIDE_WAYS, field};

pub(crate) fn styles(shape: Shape) -> Vec<Workload<u8>> {
    vec![
        rooms("rooms", shape, 24, 1, 2),
        maze("maze", shape, 8),
        hazards::noise("10% scattered", shape, 0.1),
        caves(shape),
    ]
}

/// Rooms `pitch` apart, whose walls mostly have a door. The ends are in opposite corner rooms.
pub(crate) fn rooms(
    name: &str,
    shape: Shape,
    pitch: usize,
    thickness: usize,
    door: usize,
) -> Workload<u8> {
    Workload::new(name, move |rng| {
        let (inside, across) = (pitch - thickness, shape.cols().div_ceil(pitch));
        let mut doorway = |is_needed: bool| {
            let (start, width) =
                (rng.usize(..=inside - door * 3 / 2), rng.usize(door..=door * 3 / 2));
            if is_needed || rng.f32() < 0.6 { start..start + width } else { 0..0 }
        };
        // Each room has a door to the right or one downwards, so that none is shut in.
        let count = shape.rows().div_ceil(pitch) * across;
        let doors =
            Vec::from_iter((0..count).map(|room| [doorway(room % 3 == 0), doorway(room % 3 != 0)]));
        let last = shape.rows().saturating_sub(inside) / pitch;
        let mut problem = corner_to_corner(shape, |Cell { row, col, .. }| {
            let [right, down] = &doors[row / pitch * across + col / pitch];
            let is_wall = |at: usize| at % pitch >= inside && at / pitch < last;
            u8::from(
                is_wall(col) && !right.contains(&(row % pitch))
                    || is_wall(row) && !down.contains(&(col % pitch)),
            )
        })?;
        let middle = |room: usize| (room * pitch + inside / 2).min(shape.rows() - 1);
        problem.ends =
            Ends::new(Cell::new(middle(0), middle(0)), Cell::new(middle(last), middle(last)));
        Ok(problem)
    })
}

/// A perfect maze, dug depth first, with corridors `width` wide between walls of one cell.
pub(crate) fn maze(name: &str, shape: Shape, width: usize) -> Workload<u8> {
    Workload::new(name, move |rng| {
        let pitch = width + 1;
        let junctions = Shape::new((shape.rows() + 1) / pitch, (shape.cols() + 1) / pitch)?;
        let mut problem = corner_to_corner(shape, |_| 1)?;
        let (mut dug, mut trail) = (vec![false; junctions.area()], vec![junctions.top_left()]);
        dug[0] = true;
        while let Some(&from) = trail.last() {
            let fresh =
                textbook::open(junctions).steps(from, &SIDE_WAYS).filter(|step| !dug[step.index]);
            let Some(step) = fresh.max_by_key(|_| rng.u32(..)) else {
                trail.pop();
                continue;
            };
            let span = |a: usize, b: usize| a.min(b) * pitch..a.max(b) * pitch + width;
            for row in span(from.row, step.cell.row) {
                span(from.col, step.cell.col).for_each(|col| problem.grid[Cell::new(row, col)] = 0);
            }
            dug[step.index] = true;
            trail.push(step.cell);
        }
        let last = junctions.bottom_right();
        problem.ends.goal = Cell::new(last.row * pitch, last.col * pitch);
        Ok(problem)
    })
}

/// One corridor, a cell wide, from the top left to the centre.
pub(crate) fn spiral(shape: Shape) -> Workload<u8> {
    Workload::new("spiral", move |_| {
        let mut problem = corner_to_corner(shape, |_| 1)?;
        let (cell, side) = (&mut problem.ends.goal, shape.rows() - 1);
        *cell = shape.top_left();
        problem.grid[*cell] = 0;
        let lengths =
            [side].into_iter().chain((1..=side).rev().step_by(2).flat_map(|length| [length; 2]));
        for (length, [down, right]) in
            lengths.zip([[0, 1], [1, 0], [0, -1], [-1, 0]].into_iter().cycle())
        {
            for _ in 0..length {
                *cell = Cell::new(
                    cell.row.wrapping_add_signed(down),
                    cell.col.wrapping_add_signed(right),
                );
                problem.grid[*cell] = 0;
            }
        }
        Ok(problem)
    })
}

/// Open ground with ragged rock, as in a game.
fn caves(shape: Shape) -> Workload<u8> {
    Workload::new("caves", move |rng| {
        let (broad, fine) = (Hills::new(rng, shape, 30), Hills::new(rng, shape, 5));
        corner_to_corner(shape, |cell| u8::from(broad.at(cell) + 0.3 * fine.at(cell) > 0.78))
    })
}

/// The open cells of a large region, row by row: the largest of a few that are tried.
fn mainland(walls: &Grid<u8>, rng: &mut Rng) -> Result<Vec<Cell>> {
    let shape = walls.shape();
    let open = Vec::from_iter(shape.cells().filter(|&cell| walls[cell] == 0));
    let mut largest = Vec::new();
    for _ in 0..8 {
        if 2 * largest.len() >= open.len() {
            break;
        }
        let mut source = Grid::zeros(shape)?;
        source[open[rng.usize(..open.len())]] = 1;
        let steps = field::breadth_first(textbook::around(walls), &source, &SIDE_WAYS);
        let region = shape.cells().zip(steps).filter(|&(_, steps)| steps < u32::MAX);
        largest = std::cmp::max_by_key(largest, region.map(|(cell, _)| cell).collect(), Vec::len);
    }
    Ok(largest)
}

/// Random pairs of cells that a route joins.
pub(crate) fn queries(walls: &Grid<u8>, count: usize, seed: u64) -> Result<Vec<Ends>> {
    let mut rng = Rng::with_seed(seed);
    let cells = mainland(walls, &mut rng)?;
    anyhow::ensure!(!cells.is_empty(), "the map has no open cell");
    let mut cell = || cells[rng.usize(..cells.len())];
    Ok((0..count).map(|_| Ends::new(cell(), cell())).collect())
}

/// The same map, with its ends moved to the far corners of its largest region.
pub(crate) fn crossing(workload: Workload<u8>) -> Workload<u8> {
    Workload::new(workload.name.clone(), move |rng| {
        let Problem { grid, ends } = (workload.generator)(rng)?;
        let cells = mainland(&grid, rng)?;
        let diagonal = |cell: &&Cell| cell.row + cell.col;
        let corners = cells.iter().min_by_key(diagonal).zip(cells.iter().max_by_key(diagonal));
        Ok(Problem { grid, ends: corners.map_or(ends, |(&start, &goal)| Ends::new(start, goal)) })
    })
}
