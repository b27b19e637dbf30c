//! Surfaces in any direction, against solvers of the eikonal equation. All are approximate, so each one's
//! error is shown where the true costs are known.

use anyhow::Result;
use grid_core::{Cell, Grid, Moves, Shape, Terrain};
use grid_paths::{Direction, Planner};

use super::race_each;
use crate::harness::{Check, Runner, Suite};
use crate::workloads::{Problem, Workload, copy, hazards, square, values};

/// Errors are measured farther than so many cells from the start.
const NEAR: f64 = 20.0;

pub(super) fn run(suite: Suite) -> Result<()> {
    let shape = square(suite.options.size);
    // From the top row to the bottom, the speed rises evenly from 1 to 1 + `rise`.
    for (name, rise) in [("one rate", 0.0), ("rising speed", 0.5)] {
        let gain = rise / shape.rows() as f64;
        let rates =
            Workload::of_cells(name, shape, move |_, cell| (1.0 / speed(gain, cell)) as f32);
        surface(suite, &[rates], Some(gain))?;
    }
    surface(suite, &[values::hills(shape), values::noisy_rates("noise", shape)], None)
}

fn surface(suite: Suite, workloads: &[Workload<f32>], gain: Option<f64>) -> Result<()> {
    race_each(suite, "surface, any direction", workloads, |race, Problem { grid, .. }| {
        let (shape, start) = (grid.shape(), hazards::centre(grid.shape()));
        let surface = move |rates: Grid<f32>| {
            let planner = Planner::new(Terrain::open(shape).with_rates(rates)?).moves(Moves::Any);
            Ok(planner.surface(start, Direction::Outbound)??.into_costs())
        };
        let race = race.ours_by("", Runner::after(|| copy(grid), surface));
        let mut race = race.truth(gain.map(|gain| true_costs(shape, start, gain)));
        for (name, function) in [
            ("scikit-fmm", "skfmm_times 1"),
            ("scikit-fmm, order 2", "skfmm_times 2"),
            ("eikonalfm", "eikonalfm_times"),
            ("fteikpy", "fteikpy_times"),
        ] {
            let function = format!("{function} {} {}", start.row, start.col);
            race = race.python(name, Check::OtherJob, &function, grid)?;
        }
        Ok(race)
    })
}

fn speed(gain: f64, cell: Cell) -> f64 {
    1.0 + gain * cell.row as f64
}

/// Routes are arcs of circles. It is NaN near the start, and where the arc would leave the map.
fn true_costs(shape: Shape, start: Cell, gain: f64) -> Vec<f64> {
    let cost = |cell: Cell| {
        let straight =
            (cell.row.abs_diff(start.row) as f64).hypot(cell.col.abs_diff(start.col) as f64);
        let stretch = (gain * straight).powi(2) / (2.0 * speed(gain, start) * speed(gain, cell));
        match gain {
            _ if straight <= NEAR || 10 * cell.row > 9 * shape.rows() => f64::NAN,
            0.0 => straight,
            _ => (1.0 + stretch).acosh() / gain,
        }
    };
    shape.cells().map(cost).collect()
}
