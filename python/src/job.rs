//! A question with its map loaded.

use std::path::PathBuf;

use grid_job::{Observer, Request, Source, Spelling};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::frame::Frame;
use crate::layer::Layer;
use crate::solution::Solution;
use crate::{pool, request};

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

pub(crate) fn open(
    question: &str,
    map: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
    rasters: &[String],
    is_kept: bool,
) -> Result<grid_job::Job> {
    let mut request = Request {
        question: request::word(question)?,
        map: request::source(map)?,
        options: request::options(keywords)?,
        rasters: rasters.iter().map(|name| request::word(name)).collect::<Result<_>>()?,
    };
    request.options.is_kept = is_kept;
    let observer = Observer { monitor: pool::monitor(), spelling: Spelling::Keywords, ..Observer::default() };
    pool::run(map.py(), request.options.threads, || Ok(grid_job::Job::open(request, observer)?))
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        question: &str,
        map: &Bound<'_, PyAny>,
        keywords: &Bound<'_, PyDict>,
        rasters: Vec<String>,
    ) -> Result<Self> {
        open(question, map, keywords, &rasters, false).map(Self)
    }

    #[getter]
    fn frame(&self) -> Frame {
        Frame::of(&self.0)
    }

    /// Writes a picture of `solution` over the map.
    fn draw(&self, py: Python<'_>, solution: &Solution, path: PathBuf) -> Result<Vec<String>> {
        solution.write(py, path, Some(&self.0))
    }

    #[getter]
    fn cell_size(&self) -> (f64, f64) {
        let size = self.0.terrain().cell_size();
        (size.width(), size.height())
    }

    #[getter]
    fn is_on_ground(&self) -> bool {
        self.0.terrain().ground().is_some()
    }

    /// The cells of the starts, and of the goals.
    #[getter]
    fn ends(&self) -> [Vec<(usize, usize)>; 2] {
        let context = &self.0.setup.context;
        [&context.starts, &context.goals].map(|it| it.all_cells().map(|cell| cell.into()).collect())
    }

    fn solve(&self, py: Python<'_>) -> Result<Solution> {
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

/// Decodes a file, for any number of jobs.
#[pyfunction]
pub(crate) fn read(py: Python<'_>, path: PathBuf, keywords: &Bound<'_, PyDict>) -> Result<Layer> {
    let options = request::options(keywords)?;
    pool::run(py, options.threads, || {
        Ok(Layer(grid_job::read_map(Source::File(path), &options, &pool::monitor())?.shared()?))
    })
}
