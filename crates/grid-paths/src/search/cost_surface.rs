//! Every cell's least cost, and the routes and the allocation that follow from that.

use std::borrow::Cow;

use grid_core::internal::Buffer;
use grid_core::{Cell, Error, Grid};

use super::backtrace::{self, ancestors, ancestry};
use super::{eikonal, step_search};
use crate::model::line::Path;
use crate::model::problem::Problem;

/// Every cell's least cost from any source: infinite out of reach, and past the budget.
#[derive(Debug)]
pub(crate) struct CostSurface {
    pub(crate) costs: Grid<f64>,
    /// By index, the cell before each reached one. A source is its own. If the search kept none,
    /// they are found from the costs.
    pub(crate) parents: Option<Buffer<u32>>,
}

/// The `problem` is the one that was searched.
impl CostSurface {
    /// The route from a source to `goal`, whose cost is finite.
    pub(crate) fn route_to(&self, problem: &Problem<'_>, goal: Cell) -> Result<Path, Error> {
        if problem.is_any_direction() {
            return eikonal::path_to(problem, goal, &|cell| self.costs[cell]);
        }
        let Some(parents) = &self.parents else {
            return backtrace::route_to(problem, goal, &self.costs).map(Path::from);
        };
        let mut cells = ancestors(parents, self.costs.shape(), goal)?;
        cells.reverse();
        Ok(cells.into())
    }

    /// For each cell, the label of the source that its route starts at, or −1. Of sources that share a cell
    /// and a cost, the first has it.
    pub(crate) fn allocation(&self, problem: &Problem<'_>) -> Result<Grid<i32>, Error> {
        if problem.is_any_direction() {
            return eikonal::allocation(problem, &self.costs);
        }
        let parents = self.parents(problem)?;
        let mut allocation = Grid::zeros(self.costs.shape())?;
        allocation.as_mut_slice().fill(-1);
        for source in
            problem.sources.iter().rev().filter(|source| source.cost == self.costs[source.cell])
        {
            allocation[source.cell] = source.label as i32;
        }
        let owners = allocation.as_mut_slice();
        for (index, _) in
            self.costs.as_slice().iter().enumerate().filter(|(_, cost)| cost.is_finite())
        {
            let owner = ancestry(&parents, index)
                .map(|index| owners[index])
                .find(|&owner| owner >= 0)
                .unwrap_or(-1);
            for index in ancestry(&parents, index) {
                if std::mem::replace(&mut owners[index], owner) >= 0 {
                    break;
                }
            }
        }
        Ok(allocation)
    }

    /// The costs and the parents.
    pub(crate) fn into_parts(
        self,
        problem: &Problem<'_>,
    ) -> Result<(Grid<f64>, Buffer<u32>), Error> {
        let open = problem.sources.filtered(|cell| !problem.blocked.contains(cell))?;
        let problem = Problem { sources: open.view(), ..*problem };
        let parents =
            self.parents.map_or_else(|| step_search::parents(&problem, &self.costs), Ok)?;
        Ok((self.costs, parents))
    }

    fn parents(&self, problem: &Problem<'_>) -> Result<Cow<'_, Buffer<u32>>, Error> {
        match &self.parents {
            Some(parents) => Ok(Cow::Borrowed(parents)),
            None => step_search::parents(problem, &self.costs).map(Cow::Owned),
        }
    }
}
