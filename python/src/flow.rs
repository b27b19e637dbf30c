//! A flow field. Each call is given its planner, whose lock is held.

use grid_core::internal::push;
use grid_paths::{Ends, FlowField, Start};
use pyo3::prelude::*;

use crate::buffer::{cells_of, numbers_of};
use crate::error::Result;
use crate::owned::Owned;
use crate::planner::Planner;
use crate::solution::Solution;

#[pyclass(module = "gridpaths._native")]
pub(crate) struct Flow(FlowField);

#[pymethods]
impl Flow {
    #[new]
    fn new(
        planner: &mut Planner,
        goals: &Bound<'_, PyAny>,
        costs: &Bound<'_, PyAny>,
    ) -> Result<Self> {
        let starts = cells_of(goals)?.into_iter().zip(numbers_of(costs)?);
        let starts = starts.map(|(cell, cost)| Start::new(cell, cost));
        planner.run(goals.py(), |job| Ok(Self(job.planner().flow_to(starts)?)))
    }

    fn costs(&mut self, py: Python<'_>, planner: &mut Planner) -> Result<Owned> {
        planner.run(py, |job| Owned::new(self.0.costs(job.planner())?))
    }

    fn route(&mut self, planner: &mut Planner, start: &Bound<'_, PyAny>) -> Result<Solution> {
        let cell = cells_of(start)?[0];
        planner.run(start.py(), |job| {
            let outcome = self.0.route(job.planner(), cell)?;
            let last = outcome.as_ref().ok().and_then(|route| route.cells.last());
            let ends = Ends::new(cell, *last.unwrap_or(&self.0.goals()[0]));
            Ok(Solution::new(job.solution_of(ends, outcome)?))
        })
    }

    fn next(&mut self, planner: &mut Planner, cells: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let list = cells_of(cells)?;
        planner.run(cells.py(), |job| {
            let mut steps = Vec::new();
            for cell in list {
                push(&mut steps, self.0.next(job.planner(), cell)?)?;
            }
            Owned::cells(job.job().terrain().shape(), steps.into_iter())
        })
    }

    fn advance(&mut self, py: Python<'_>, planner: &mut Planner, steps: usize) -> Result<bool> {
        planner.run(py, |job| Ok(self.0.advance(job.planner(), steps)?))
    }
}
