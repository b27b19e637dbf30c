//! A job that is kept while its map changes.
//!
//! `gridpaths.Planner` holds a lock around every call here, so the job is never borrowed twice.

use grid_core::internal::{Element, push, reserve};
use grid_core::{Cell, Grid, with_view};
use grid_job::{KeptJob, Raster};
use grid_paths::Ends;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::buffer::{cells_of, numbers_of, rows_of};
use crate::error::Result;
use crate::owned::Owned;
use crate::pool;
use crate::request::{self, Request};
use crate::solution::Solution;
use crate::stored_planner::StoredPlanner;

#[pyclass(module = "gridpaths._native")]
pub(crate) struct Planner(pub(crate) KeptJob);

impl Planner {
    /// Does `work` on as many threads as the job was given.
    pub(crate) fn run<T: Send>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut KeptJob) -> Result<T> + Send,
    ) -> Result<T> {
        pool::run(py, self.0.job().setup.options.threads, || work(&mut self.0))
    }

    /// Does `work` on this thread, as an edit of a few cells takes less time than waking another.
    fn edit(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut grid_paths::Planner) -> std::result::Result<(), grid_core::Error> + Send,
    ) -> Result<()> {
        Ok(py.detach(|| work(self.0.planner()))?)
    }
}

fn flagged(cells: &Bound<'_, PyAny>, flags: &[u8]) -> Result<impl Iterator<Item = (Cell, bool)>> {
    Ok(cells_of(cells)?.into_iter().zip(flags.iter().map(|&flag| flag != 0)))
}

#[pymethods]
impl Planner {
    #[new]
    fn new(request: Request<'_>) -> Result<Self> {
        request.open(None, KeptJob::open).map(Self)
    }

    /// The inverse of [`Self::stored`]. `request` has the options that are not stored.
    #[staticmethod]
    fn restore(request: Request<'_>, stored: StoredPlanner) -> Result<Self> {
        request
            .open(None, |request, observer| KeptJob::restore(request, stored.restore()?, observer))
            .map(Self)
    }

    fn stored(&mut self, py: Python<'_>) -> Result<StoredPlanner> {
        self.run(py, |job| Ok(StoredPlanner::of(job.snapshot()?)?))
    }

    /// What reading the map warned of.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    #[getter]
    fn frame(&self) -> crate::frame::Frame {
        crate::frame::Frame::of(self.0.job())
    }

    /// Writes a picture of `solution` over the map as it is now.
    fn draw(
        &self,
        py: Python<'_>,
        solution: &Solution,
        path: std::path::PathBuf,
    ) -> Result<Vec<String>> {
        solution.write(py, path, Some(self.0.job()))
    }

    /// `ends` has those keywords for the start and the goal that were given.
    fn solve(
        &mut self,
        question: &str,
        ends: &Bound<'_, PyDict>,
        surface: bool,
    ) -> Result<Solution> {
        let (question, given) = (request::word(question)?, request::options(ends)?);
        let raster = surface.then_some(Raster::Surface);
        self.run(ends.py(), |job| Ok(Solution::new(job.solve(question, &given, raster)?)))
    }

    /// Each start is followed by its goal.
    fn routes(&mut self, ends: &Bound<'_, PyAny>) -> Result<Routes> {
        let (cells, mut pairs) = (cells_of(ends)?, Vec::new());
        reserve(&mut pairs, cells.len() / 2)?;
        pairs.extend(cells.chunks_exact(2).map(|pair| Ends::new(pair[0], pair[1])));
        drop(cells);
        self.run(ends.py(), |job| Ok(Routes(job.routes(pairs)?)))
    }

    /// The answer that one of `routes` makes.
    fn solution_of(&self, routes: &Routes, position: usize) -> Result<Solution> {
        Ok(Solution::new(self.0.solution_at(&routes.0, position)?))
    }

    fn field(&mut self, py: Python<'_>) -> Result<Owned> {
        self.run(py, |job| {
            let field = job.planner().field()?;
            let lengths: Grid<f32> = with_view!(field.levels(), levels => {
                levels.map(|level| field.length_of(level.to_f64()) as f32)?
            });
            Owned::new(lengths)
        })
    }

    fn walls(&self) -> Result<Owned> {
        Owned::marks(self.0.job().terrain().walls())
    }

    fn hazards(&self) -> Result<Owned> {
        Owned::marks(self.0.job().terrain().hazards())
    }

    fn rates(&self) -> Result<Owned> {
        let terrain = self.0.job().terrain();
        Owned::new(Grid::from_fn(terrain.shape(), |cell| terrain.rate(cell).unwrap_or(f64::NAN))?)
    }

    fn set_walls(&mut self, cells: &Bound<'_, PyAny>, flags: &[u8]) -> Result<()> {
        let walls = flagged(cells, flags)?;
        self.edit(cells.py(), |planner| planner.set_walls(walls))
    }

    fn set_hazards(&mut self, cells: &Bound<'_, PyAny>, flags: &[u8]) -> Result<()> {
        let hazards = flagged(cells, flags)?;
        self.edit(cells.py(), |planner| planner.set_hazards(hazards))
    }

    fn set_moving(&mut self, cells: &Bound<'_, PyAny>) -> Result<()> {
        let moving = cells_of(cells)?;
        self.edit(cells.py(), |planner| planner.set_moving(moving))
    }

    fn set_rates(&mut self, cells: &Bound<'_, PyAny>, rates: &Bound<'_, PyAny>) -> Result<()> {
        let rates = cells_of(cells)?.into_iter().zip(numbers_of(rates)?);
        // The first rate makes a grid of them, which may use the pool.
        self.run(cells.py(), |job| Ok(job.planner().set_rates(rates)?))
    }

    fn within(&mut self, start: &Bound<'_, PyAny>, budget: f64) -> Result<Range> {
        let cell = cells_of(start)?[0];
        self.run(start.py(), |job| {
            Ok(match job.planner().within(cell, budget)? {
                Ok(all) => Range::Reached(
                    Owned::cells(job.job().terrain().shape(), all.iter().map(|it| Some(it.cell)))?,
                    Owned::table(all.iter().map(|it| [it.cost]))?,
                ),
                Err(reason) => Range::Blocked(Solution::new(
                    job.solution_of(Ends::new(cell, cell), Err(reason))?,
                )),
            })
        })
    }

    /// `ends` has the start and then the goal.
    fn connected(&mut self, ends: &Bound<'_, PyAny>, walls: &Bound<'_, PyAny>) -> Result<bool> {
        let (pair, cells) = (cells_of(ends)?, cells_of(walls)?);
        self.run(walls.py(), |job| {
            Ok(job.planner().connected(Ends::new(pair[0], pair[1]), &cells)?)
        })
    }

    /// A row for each point: the clearance, and the two parts of the gradient.
    fn sample(&mut self, points: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let list = rows_of(points, |point: [f64; 2]| point)?;
        self.run(points.py(), |job| {
            let mut samples = Vec::new();
            for [row, col] in list {
                let sample = job.planner().sample(row, col)?;
                push(&mut samples, [sample.clearance, sample.gradient[0], sample.gradient[1]])?;
            }
            Owned::table(samples.into_iter())
        })
    }
}

#[derive(IntoPyObject)]
enum Range {
    /// The cells and their costs.
    Reached(Option<Owned>, Option<Owned>),
    #[pyo3(transparent)]
    Blocked(Solution),
}

#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Routes(grid_job::Routes);

#[pymethods]
impl Routes {
    /// For each pair, 1 if it has a route and otherwise 0.
    fn found<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with(py, self.0.found().len(), |bytes| {
            bytes.iter_mut().zip(self.0.found()).for_each(|(byte, it)| *byte = it.into());
            Ok(())
        })
    }
}
