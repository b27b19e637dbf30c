//! A question with its map loaded.

use std::path::PathBuf;

use grid_job::Detail;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::frame::Frame;
use crate::pool;
use crate::request::Request;
use crate::solution::Solution;

/// The routes of more pairs than this take far more memory than their costs, and are seldom wanted.
const MOST_ROUTES_KEPT: usize = 1024;

#[pyclass(module = "gridpaths._native")]
pub(crate) struct Job(pub(crate) grid_job::Job);

impl Job {
    /// Does `work` on as many threads as the job was given.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&grid_job::Job) -> Result<T> + Send,
    ) -> Result<T> {
        pool::run(py, self.0.setup.options.threads, || work(&self.0))
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new(request: Request<'_>) -> Result<Self> {
        request.open(None, grid_job::Job::open).map(Self)
    }

    #[getter]
    fn frame(&self) -> Frame {
        Frame::of(&self.0)
    }

    /// Writes a picture of `solution` over the map.
    fn draw(&self, py: Python<'_>, solution: &Solution, path: PathBuf) -> Result<Vec<String>> {
        solution.write(py, path, Some(&self.0))
    }

    fn solve(&mut self, py: Python<'_>) -> Result<Solution> {
        let setup = &mut self.0.setup;
        let has_many = setup.detail > Detail::Cost && setup.pair_count() > Some(MOST_ROUTES_KEPT);
        if has_many {
            setup.detail = Detail::Cost;
        }
        self.run(py, |job| Ok(Solution { omits_routes: has_many, ..Solution::new(job.solve()?) }))
    }

    /// Solves it with what a solution of many pairs omits: their lengths, or else their whole routes.
    fn solve_pairs(&mut self, py: Python<'_>, is_for_table: bool) -> Result<Solution> {
        self.0.setup.detail = if is_for_table { Detail::Length } else { Detail::Whole };
        self.run(py, |job| Ok(Solution::new(job.solve()?)))
    }

    fn distances_into(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> Result<()> {
        with_rows!(out, mut rows => {
            let target = rows.view_mut()?;
            self.run(py, |job| Ok(job.transform().distances_into(job.terrain().hazards(), target)?))
        })
    }

    fn nearest_into(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> Result<()> {
        let mut rows = Rows::<i64>::of(out)?;
        let target = rows.view_mut()?;
        self.run(py, |job| Ok(job.transform().nearest_into(job.terrain().hazards(), target)?))
    }
}
