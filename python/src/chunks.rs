//! Rasters in chunks, as `grid_job::chunked` describes them. Tasks and replies are bytes.

use grid_job::chunked::{ChunkIndex, ChunkJob, ChunkedJob, Scheduler, Searched};
use pyo3::prelude::*;

use crate::buffer::{Rows, positions_of, with_rows};
use crate::error::Result;
use crate::frame::Frame;
use crate::owned::Owned;
use crate::request::Request;
use crate::solution::Solution;
use crate::{pool, spare_memory};

/// About what the client and its tasks hold for a start at once.
const BYTES_PER_START: usize = 600;

/// A question on the client.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Client(ChunkedJob);

/// Hands tasks to a Python function, and keeps any exception that it raises.
struct Callback<'a> {
    function: &'a Py<PyAny>,
    raised: Option<PyErr>,
}

impl Scheduler for Callback<'_> {
    fn run(
        &mut self,
        name: &str,
        tasks: Vec<(ChunkIndex, Vec<u8>)>,
    ) -> grid_job::Result<Vec<Vec<u8>>> {
        let tasks =
            Vec::from_iter(tasks.into_iter().map(|(index, task)| ((index.row, index.col), task)));
        Python::attach(|py| self.function.call1(py, (name, tasks))?.extract(py)).map_err(|error| {
            self.raised = Some(error);
            grid_core::Error::Cancelled.into()
        })
    }
}

#[pymethods]
impl Client {
    #[new]
    fn new(request: Request<'_>, edges: [Vec<usize>; 2]) -> Result<Self> {
        request.open(None, |request, observer| ChunkedJob::open(request, edges, observer)).map(Self)
    }

    #[getter]
    fn frame(&self) -> Frame {
        Frame::of(self.0.outline())
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.outline().setup.terms.warnings.clone()
    }

    /// Whether hazards that are off the map count.
    #[getter]
    fn looks_outside(&self) -> bool {
        let setup = &self.0.outline().setup;
        setup.terms.metric.is_some() && setup.options.border.is_none()
    }

    /// Those that the layers in memory have there.
    fn outside(&self) -> Result<Option<Owned>> {
        Owned::table(self.0.outline().terrain().outside().hazards.iter().map(|it| [it.row, it.col]))
    }

    fn first_pass(&self) -> Vec<Vec<u8>> {
        self.0.first_pass().into_iter().map(|(_, task)| task).collect()
    }

    fn second_pass(
        &self,
        replies: Vec<Vec<u8>>,
        outside: &Bound<'_, PyAny>,
    ) -> Result<Vec<Vec<u8>>> {
        let hazards = positions_of(outside)?;
        pool::run(outside.py(), Some(1), || Ok(self.0.second_pass(&replies, &hazards)?))
    }

    /// `schedule(name, tasks)` gives the replies. This stays on the caller's thread, where Dask looks
    /// for its settings and Ctrl-C is heard.
    fn search(
        &self,
        outside: &Bound<'_, PyAny>,
        schedule: Py<PyAny>,
    ) -> Result<(Solution, Vec<Vec<u8>>, i64)> {
        let (hazards, mut callback) =
            (positions_of(outside)?, Callback { function: &schedule, raised: None });
        let starts = self.0.outline().setup.context.starts.single_cells().unwrap_or_default();
        spare_memory::check_room(starts.len() * BYTES_PER_START)?;
        let searched = outside.py().detach(|| self.0.search(&hazards, &mut callback));
        callback.raised.map_or(Ok(()), Err)?;
        let Searched { solution, fills, highest_label } = searched?;
        Ok((Solution::new(solution), fills, highest_label))
    }
}

/// A task on a worker. Dask runs many at once, so each takes one thread unless it is told otherwise.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Worker {
    job: ChunkJob,
    threads: Option<usize>,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(request: Request<'_>, task: &[u8]) -> Result<Self> {
        request.open(Some(1), |request, observer| {
            Ok(Self {
                threads: request.options.threads,
                job: ChunkJob::open(request, task, observer)?,
            })
        })
    }

    fn reply(&self, py: Python<'_>) -> Result<Vec<u8>> {
        pool::run(py, self.threads, || Ok(self.job.reply()?))
    }

    fn fill(&self, out: &Bound<'_, PyAny>) -> Result<()> {
        with_rows!(out, mut rows => {
            let target = rows.view_mut()?;
            pool::run(out.py(), self.threads, || Ok(self.job.fill(target)?))
        })
    }

    fn fill_nearest(&self, out: &Bound<'_, PyAny>) -> Result<()> {
        let mut rows = Rows::<i64>::of(out)?;
        let target = rows.view_mut()?;
        pool::run(out.py(), self.threads, || Ok(self.job.fill_nearest(target)?))
    }
}
