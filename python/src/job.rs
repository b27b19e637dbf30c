//! A question with its map loaded.

use grid_job::{Observer, Spelling};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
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
        pool::run(py, self.0.options().threads, || work(&self.0))
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        question: &str,
        map: &Bound<'_, PyAny>,
        inputs: &Bound<'_, PyDict>,
        keywords: &Bound<'_, PyDict>,
        rasters: Vec<String>,
    ) -> Result<Self> {
        let mut request = request::request(question, map, inputs, keywords)?;
        request.rasters = rasters.iter().map(|name| request::word(name)).collect::<Result<_>>()?;
        let observer =
            Observer { monitor: pool::monitor(), spelling: Spelling::Keywords, warn: None };
        pool::run(map.py(), request.options.threads, || {
            Ok(Self(grid_job::Job::open(request, observer)?))
        })
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        let shape = self.0.context().shape;
        (shape.rows(), shape.cols())
    }

    /// The coordinates of the part of the map that was taken, in GDAL's order.
    #[getter]
    fn transform(&self) -> Option<[f64; 6]> {
        self.0.context().georeference().map(grid_io::Georeference::transform)
    }

    #[getter]
    fn wkt(&self) -> Option<&str> {
        self.0.context().georeference()?.crs()?.wkt()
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
        let context = self.0.context();
        [&context.starts, &context.goals].map(|it| it.iter().map(|&cell| cell.into()).collect())
    }

    fn solve(&self, py: Python<'_>) -> Result<Solution> {
        self.run(py, |job| Solution::of(job.solve()?, job))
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
