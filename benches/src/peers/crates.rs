//! imageproc, pathfinding and grid_pathfinding.

use std::f64::consts::SQRT_2;

use grid_core::{Cell, Grid, Metric};
use grid_pathfinding::PathingGrid;
use grid_paths::Ends;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use imageproc::distance_transform::{self as transforms, Norm};
use imageproc::image::GrayImage;

use crate::harness::{Answer, Each, Runner};
use crate::textbook::{ALL_WAYS, around};

/// Squared distances, whose roots are not charged to imageproc.
struct Squares(Vec<f64>);

impl Answer for Squares {
    fn numbers(self) -> Vec<f64> {
        self.0.into_iter().map(f64::sqrt).collect()
    }
}

pub(crate) fn imageproc(hazards: &Grid<u8>, metric: Metric) -> Option<Runner<'static>> {
    let (rows, cols) = (hazards.shape().rows() as u32, hazards.shape().cols() as u32);
    let image = GrayImage::from_raw(cols, rows, hazards.as_slice().to_vec())?;
    let norm = if metric == Metric::Chessboard { Norm::LInf } else { Norm::L1 };
    Some(if metric == Metric::Euclidean {
        Runner::new(move || {
            Ok(Squares(transforms::euclidean_squared_distance_transform(&image).into_raw()))
        })
    } else {
        Runner::new(move || Ok(transforms::distance_transform(&image, norm).into_raw()))
    })
}

/// A* with the octile heuristic, cutting no corner. It needs whole costs, so a side is 2³².
pub(crate) fn pathfinding<'a>(walls: &'a Grid<u8>, queries: &'a [Ends]) -> Option<Runner<'a>> {
    const SIDE: u64 = 1 << 32;
    const DIAGONAL: u64 = (SQRT_2 * SIDE as f64) as u64;

    let board = around(walls);
    let solve = move |&Ends { start, goal }: &Ends| {
        let successors = |&cell: &Cell| {
            let cost = |diagonal| if diagonal { DIAGONAL } else { SIDE };
            board.steps(cell, &ALL_WAYS).map(move |step| (step.cell, cost(step.is_diagonal)))
        };
        let octile = |cell: &Cell| {
            let (rows, cols) =
                (cell.row.abs_diff(goal.row) as u64, cell.col.abs_diff(goal.col) as u64);
            rows.min(cols) * DIAGONAL + rows.abs_diff(cols) * SIDE
        };
        let found = pathfinding::prelude::astar(&start, successors, octile, |&cell| cell == goal);
        found.map(|(_, cost)| cost as f64 / SIDE as f64)
    };
    Some(Runner::new(move || Ok(Each(queries.iter().map(solve).collect()))))
}

struct Points(Vec<Point>);

impl Answer for Points {
    fn numbers(self) -> Vec<f64> {
        let length =
            |pair: &[Point]| f64::from(pair[0].x - pair[1].x).hypot((pair[0].y - pair[1].y).into());
        vec![self.0.windows(2).map(length).sum()]
    }
}

/// Jump point search on a prepared map. It always cuts corners.
pub(crate) fn grid_pathfinding<'a>(walls: &Grid<u8>, queries: &'a [Ends]) -> Option<Runner<'a>> {
    let point = |cell: Cell| Point::new(cell.col as i32, cell.row as i32);
    let mut map = PathingGrid::new(walls.shape().cols(), walls.shape().rows(), false);
    for cell in walls.shape().cells().filter(|&cell| walls[cell] != 0) {
        map.set(cell.col as i32, cell.row as i32, true);
    }
    map.initialize();
    map.generate_components();
    Some(Runner::new(move || {
        let solve =
            |ends: &Ends| map.get_path_single_goal(point(ends.start), point(ends.goal), false);
        Ok(Each(queries.iter().map(|ends| solve(ends).map(Points)).collect()))
    }))
}
