//! A question with its map loaded.

use std::path::PathBuf;

use grid_field::Slab;
use grid_job::Detail;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::frame::Frame;
use crate::owned::Owned;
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

/// A [`Slab`] in a form that pickles.
type SlabParts = (usize, usize, (usize, usize), (usize, usize));

fn slab_of((axis, whole, own, held): SlabParts) -> Slab {
    Slab { axis, whole, own: own.0..own.1, held: held.0..held.1 }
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

    /// What reading the map warned of.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.setup.terms.warnings.clone()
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

    /// The slabs of a volume for which this job's map stands in.
    fn slabs(
        &self,
        sides: [usize; 3],
        edges: [Vec<usize>; 3],
        cells: usize,
    ) -> Result<Vec<SlabParts>> {
        let parts = |Slab { axis, whole, own, held }| {
            (axis, whole, (own.start, own.end), (held.start, held.end))
        };
        Ok(self.0.slabs(sides, [&edges[0], &edges[1]], cells)?.into_iter().map(parts).collect())
    }

    fn margins(&self, py: Python<'_>, slab: SlabParts) -> Result<(Owned, Owned)> {
        self.run(py, |job| {
            let [first, last] = job.transform().margins(job.terrain().hazards(), &slab_of(slab))?;
            Ok((Owned::new(first)?, Owned::new(last)?))
        })
    }

    fn slab_distances_into(
        &self,
        slab: SlabParts,
        told: [Option<Bound<'_, PyAny>>; 2],
        out: &Bound<'_, PyAny>,
    ) -> Result<()> {
        let [before, after] = told.map(|margins| margins.as_ref().map(Rows::<u32>::of).transpose());
        let (told, slab) = ([before?, after?], slab_of(slab));
        let told = told.each_ref().map(|margins| margins.as_ref().map_or(&[][..], Rows::as_ref));
        with_rows!(out, mut rows => {
            let target = rows.view_mut()?;
            self.run(out.py(), |job| {
                Ok(job.transform().slab_distances_into(job.terrain().hazards(), &slab, told, target)?)
            })
        })
    }

    fn nearest_into(&self, py: Python<'_>, out: &Bound<'_, PyAny>) -> Result<()> {
        let mut rows = Rows::<i64>::of(out)?;
        let target = rows.view_mut()?;
        self.run(py, |job| Ok(job.transform().nearest_into(job.terrain().hazards(), target)?))
    }
}
