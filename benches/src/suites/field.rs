//! Distance transforms, from bytes to the final type.

use std::sync::Mutex;

use anyhow::Result;
use grid_core::{Cell, CellSize, Ellipsoid, Grid, Ground, Mask, Metric, Number, Shape, Values};
use grid_field::Transform;
use rayon::prelude::*;

use super::race_each;
use crate::harness::{Check, Suite, Unchecked};
use crate::textbook::field::{breadth_first, euclidean};
use crate::textbook::{ALL_WAYS, SIDE_WAYS, around, open};
use crate::workloads::{Problem, Workload, hazards};

pub(super) fn metrics(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    let metrics = [
        ("manhattan", Metric::Manhattan),
        ("chessboard", Metric::Chessboard),
        ("euclidean", Metric::Euclidean),
    ];
    for (name, metric) in metrics {
        race_each(suite, &format!("field {name}"), workloads, |race, Problem { grid, .. }| {
            let shape = grid.shape();
            let transform =
                move || anyhow::Ok(Transform::new(metric).values(&Mask::nonzero(grid)?)?);
            let is_short = transform()?.type_name() == "i16";
            let race = race.ours("", transform);
            let race = match metric {
                Metric::Manhattan => race
                    .textbook(Check::FLOAT, move || breadth_first(open(shape), grid, &SIDE_WAYS)),
                Metric::Chessboard => {
                    race.textbook(Check::FLOAT, move || breadth_first(open(shape), grid, &ALL_WAYS))
                }
                _ => race.textbook(Check::FLOAT, || euclidean(grid, CellSize::UNIT)),
            };
            #[cfg(feature = "rust-peers")]
            let race = {
                let check =
                    if metric == Metric::Euclidean { Check::FLOAT } else { Check::CappedAt(255.0) };
                race.library("imageproc", check, || crate::peers::crates::imageproc(grid, metric))
            };
            Ok(race
                .python("OpenCV", Check::Within(1e-3), &format!("opencv_field {name}"), grid)?
                .python("SciPy", Check::FLOAT, &format!("scipy_field {name}"), grid)?
                .yardstick("one write", move || {
                    if is_short { write_once(shape, 1i16) } else { write_once(shape, 1f32) }
                }))
        })?;
    }
    Ok(())
}

/// Cells that are not square, and walking around walls.
pub(super) fn options(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    let oblong = CellSize::new(30.0, 20.0)?;
    race_each(suite, "field on 30×20 cells", workloads, |race, Problem { grid, .. }| {
        let transform = Transform::new(Metric::Euclidean).cell_size(oblong);
        Ok(race
            .ours("", move || Ok(transform.distances(&Mask::nonzero(grid)?)?))
            .textbook(Check::FLOAT, move || euclidean(grid, oblong))
            .python("SciPy", Check::FLOAT, "scipy_field oblong", grid)?
            .yardstick("one write", || write_once(grid.shape(), 1f32)))
    })?;
    for workload in workloads {
        let Some(race) = suite.race("field walking", &workload.name) else { continue };
        let walls = workload.generate(suite.options.seed)?.grid;
        let sources =
            hazards::noise("", walls.shape(), 1e-3).generate(suite.options.seed + 1)?.grid;
        let board = around(&walls);
        race.ours("", || {
            Ok(Transform::new(Metric::Walking)
                .walls(&Mask::nonzero(&walls)?)
                .distances(&Mask::nonzero(&sources)?)?)
        })
        .textbook(Check::FLOAT, || breadth_first(board, &sources, &SIDE_WAYS))
        .yardstick("one write", || write_once(walls.shape(), 1f32))
        .run()?;
    }
    Ok(())
}

/// A projected tile against a k-d tree, and a continent in degrees against a flat map of oblong cells.
pub(super) fn ground(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(
        suite,
        "field on the ground, sinusoidal",
        workloads,
        |race, Problem { grid, .. }| {
            let transform =
                Transform::new(Metric::Euclidean).ground(super::gis::sinusoidal(grid.shape())?);
            race.ours("", move || Ok(transform.distances(&Mask::nonzero(grid)?)?)).python(
                "SciPy",
                Check::Within(1e-3),
                "scipy_sinusoidal_field",
                grid,
            )
        },
    )?;
    race_each(suite, "field on the ground", workloads, |race, Problem { grid, .. }| {
        let degrees = CellSize::square(40.0 / grid.shape().rows().max(grid.shape().cols()) as f64)?;
        let euclidean = Transform::new(Metric::Euclidean);
        let curved = euclidean.clone().ground(Ground::degrees(Ellipsoid::WGS84, 70.0, degrees)?);
        let flat = euclidean.cell_size(CellSize::new(20.0, 30.0)?);
        Ok(race
            .ours("", move || Ok(curved.distances(&Mask::nonzero(grid)?)?))
            .yardstick("flat", move || Ok(Unchecked(flat.distances(&Mask::nonzero(grid)?)?))))
    })
}

/// Ten cells become hazards, or stop being so, and the field follows.
pub(super) fn repair(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(suite, "field after ten edits", workloads, |race, Problem { grid, .. }| {
        let (shape, before) = (grid.shape(), Mask::nonzero(grid)?);
        let edited = Vec::from_iter(
            (1..=10).map(|at| Cell::new(shape.rows() * at / 11, shape.cols() * (at * 4 % 11) / 11)),
        );
        let transform = || Transform::new(Metric::Euclidean);
        let state = Mutex::new((transform().field(&before)?, before.clone()));
        Ok(race
            .ours("", move || {
                let (field, hazards) = &mut *state.lock().expect("no run panics");
                edited.iter().try_for_each(|&cell| hazards.set(cell, !hazards.contains(cell)))?;
                Ok(transform().repair(field, hazards, &edited).map(Unchecked)?)
            })
            .peer("afresh", Check::OtherJob, move || Ok(Unchecked(transform().field(&before)?))))
    })
}

/// The least that any field costs: new memory for its answer, written once on all cores.
fn write_once<T: Number>(shape: Shape, value: T) -> Result<Unchecked<Values>> {
    const PART_BYTES: usize = 2 << 20;

    let mut answer = Grid::zeros(shape)?;
    answer
        .as_mut_slice()
        .par_chunks_mut(PART_BYTES / size_of::<T>())
        .for_each(|part| part.fill(value));
    Ok(Unchecked(answer.into()))
}
