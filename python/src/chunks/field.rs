//! Distance fields in chunks, as `grid_field::chunks` describes them.

use grid_core::Mask;
use grid_field::chunks::{Chunk, Extremes, Line, Position};
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::job::Job;

type Pair = (i64, i64);

fn position((row, col): Pair) -> Position {
    Position { row, col }
}

/// The first and last rows of each column's hazards, and then the columns of each row's. With
/// `open`, they are those of the cells that are no hazards.
#[pyfunction]
pub(crate) fn extremes(
    py: Python<'_>,
    job: &Job,
    top_left: Pair,
    open: bool,
) -> Result<[Vec<i64>; 4]> {
    job.run(py, |job| {
        let hazards = job.terrain().hazards();
        let others = open.then(|| hazards.try_clone().and_then(Mask::complement)).transpose()?;
        let found = Extremes::of(others.as_ref().unwrap_or(hazards), position(top_left))?;
        Ok([found.first_rows, found.last_rows, found.first_cols, found.last_cols])
    })
}

/// For each chunk along a row (`axis` 0) or a column, the hazards beyond it that matter to it.
#[pyfunction]
pub(crate) fn seam(
    job: &Job,
    axis: u8,
    at: i64,
    nearest: &Bound<'_, PyAny>,
    starts: Vec<u64>,
) -> Result<Vec<Vec<Pair>>> {
    let line = if axis == 0 { Line::Row(at) } else { Line::Col(at) };
    let rows = Rows::<i64>::of(nearest)?;
    let winners =
        job.run(nearest.py(), |job| Ok(job.transform().seam(line, rows.as_ref(), &starts)?))?;
    Ok(winners.iter().map(|some| some.iter().map(|it| (it.row, it.col)).collect()).collect())
}

/// Where a chunk lies, and what the seams found beyond it.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Surroundings {
    top_left: Position,
    whole: Position,
    hazards: Vec<Position>,
    open: Vec<Position>,
}

impl Surroundings {
    fn chunk(&self) -> Chunk<'_> {
        Chunk {
            top_left: self.top_left,
            whole: self.whole,
            hazards: &self.hazards,
            open: &self.open,
        }
    }
}

#[pymethods]
impl Surroundings {
    #[new]
    fn new(top_left: Pair, whole: Pair, hazards: Vec<Pair>, open: Vec<Pair>) -> Self {
        let [hazards, open] = [hazards, open].map(|it| it.into_iter().map(position).collect());
        Self { top_left: position(top_left), whole: position(whole), hazards, open }
    }

    fn distances_into(&self, job: &Job, out: &Bound<'_, PyAny>) -> Result<()> {
        with_rows!(out, mut rows => {
            let target = rows.view_mut()?;
            job.run(out.py(), |job| {
                Ok(job.transform().chunk_into(job.terrain().hazards(), &self.chunk(), target)?)
            })
        })
    }

    fn nearest_into(&self, job: &Job, out: &Bound<'_, PyAny>) -> Result<()> {
        let mut rows = Rows::<i64>::of(out)?;
        let target = rows.view_mut()?;
        job.run(out.py(), |job| {
            Ok(job.transform().chunk_nearest_into(
                job.terrain().hazards(),
                &self.chunk(),
                target,
            )?)
        })
    }
}
