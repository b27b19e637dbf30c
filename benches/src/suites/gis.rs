//! Slopes, the ground and places, each against our own plain surface over the same rates.

use anyhow::Result;
use grid_core::{Cell, CellSize, Ellipsoid, Grid, Ground, Moves, Terrain};
use grid_paths::{Direction, Places, Planner, SlopeCost};

use super::race_each;
use super::search::weighted;
use crate::harness::{Suite, Unchecked};
use crate::workloads::{Problem, copy, square, values};

const PLACES: usize = 30;

/// Gives the costs over some values from a start.
type Surface = fn(Grid<f32>, Cell) -> Result<Grid<f64>>;

const SURFACES: [(&str, Surface); 4] = [
    ("surface, Tobler's slopes", |heights, start| {
        // Grades of up to about 40%.
        let terrain = Terrain::open(heights.shape()).with_cell_size(CellSize::square(0.5)?);
        let planner = Planner::new(terrain.with_heights(heights)?).moves(Moves::Eight);
        costs(&planner.slope_cost(SlopeCost::tobler()), start)
    }),
    ("surface on the ground", |rates, start| {
        let ground = Ground::degrees(Ellipsoid::WGS84, 60.0, CellSize::square(0.01)?)?;
        costs(&weighted(Terrain::open(rates.shape()).with_ground(ground)?, rates)?, start)
    }),
    ("surface, 16 moves", |rates, start| costs(&flat(rates)?.moves(Moves::Sixteen), start)),
    ("surface from a quarter of the cells", |rates, _| {
        let is_start = |cell: &Cell| (cell.row / 64) % 2 + (cell.col / 64) % 2 == 0;
        let mut starts = Places::new();
        starts.push(rates.shape().cells().filter(is_start))?;
        Ok(flat(rates)?.surface(&starts, Direction::Outbound)??.into_costs())
    }),
];

fn flat(rates: Grid<f32>) -> Result<Planner> {
    weighted(Terrain::open(rates.shape()), rates)
}

fn costs(planner: &Planner, start: Cell) -> Result<Grid<f64>> {
    Ok(planner.surface(start, Direction::Outbound)??.into_costs())
}

pub(super) fn run(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(2048);
    let hills = [values::hills(square(side)).sized(side)];
    for (job, surface) in SURFACES {
        race_each(suite, job, &hills, |race, &Problem { ref grid, ends }| {
            Ok(race
                .ours("", move || surface(copy(grid)?, ends.start))
                .yardstick("flat", move || costs(&flat(copy(grid)?)?, ends.start)))
        })?;
    }

    let side = suite.side_up_to(1024);
    let hills = [values::hills(square(side)).sized(side)];
    race_each(suite, "cost matrix, 30 places", &hills, |race, Problem { grid, .. }| {
        let mut rng = fastrand::Rng::with_seed(suite.options.seed);
        let cells = [(); PLACES].map(|()| grid.shape().cell_at(rng.usize(..grid.shape().area())));
        let (places, planner) = (Places::from_cells(&cells)?, || flat(copy(grid)?));
        Ok(race
            .ours("", move || Ok(Unchecked(planner()?.cost_matrix(&places, &places)?)))
            .yardstick("30 surfaces", move || {
                let planner = planner()?;
                for cell in cells {
                    planner.surface(cell, Direction::Outbound)??;
                }
                Ok(Unchecked(planner))
            }))
    })
}
