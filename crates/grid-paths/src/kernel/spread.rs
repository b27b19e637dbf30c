//! The least costs that a search leaves behind.

use grid_core::internal::{Buffer, push};
use grid_core::{Cell, Error, Grid, Shape};

use crate::graph::GraphSearch;

/// The costs of the cells that a search for a goal reached.
#[derive(Debug)]
pub(crate) struct Reach<'a> {
    pub(super) shape: Shape,
    pub(super) search: &'a GraphSearch,
}

impl Reach<'_> {
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f64 {
        self.search.labels.get(cell.row * self.shape.cols() + cell.col)
    }
}

/// Every cell's least cost from any start: infinite out of reach, and past the budget.
#[derive(Debug)]
pub(crate) struct Spread {
    pub(crate) costs: Grid<f64>,
    /// By index, the cell before each reached one. A start is its own.
    pub(super) parents: Buffer<u32>,
}

impl Spread {
    /// The route from a start to `goal`, whose cost is finite.
    pub(crate) fn route_to(&self, goal: Cell) -> Result<Vec<Cell>, Error> {
        let (shape, mut cells) = (self.costs.shape(), Vec::new());
        for index in self.ancestry(shape.index_of(goal)?) {
            push(&mut cells, shape.cell_at(index))?;
        }
        cells.reverse();
        Ok(cells)
    }

    /// For each cell, the position in `starts` of the start that its route has, or −1.
    pub(crate) fn allocation(&self, starts: &[Cell]) -> Result<Grid<i32>, Error> {
        let mut allocation = Grid::zeros(self.costs.shape())?;
        allocation.as_mut_slice().fill(-1);
        for (position, &start) in
            starts.iter().enumerate().rev().filter(|&(_, &start)| self.costs[start].is_finite())
        {
            allocation[start] = position as i32;
        }
        let owners = allocation.as_mut_slice();
        for (index, _) in
            self.costs.as_slice().iter().enumerate().filter(|(_, cost)| cost.is_finite())
        {
            let owner = self
                .ancestry(index)
                .map(|index| owners[index])
                .find(|&owner| owner >= 0)
                .unwrap_or(-1);
            for index in self.ancestry(index) {
                if std::mem::replace(&mut owners[index], owner) >= 0 {
                    break;
                }
            }
        }
        Ok(allocation)
    }

    fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| {
            Some(self.parents[index] as usize).filter(|&parent| parent != index)
        })
    }
}
