//! A tree of cheapest routes on a map that changes: repaired while that is cheap, and else made afresh.

use grid_core::{Cell, Error, Shape};

use super::least_cost;
use crate::model::problem::Problem;
use crate::model::region::Region;
use crate::search::lpa::PathTree;
use crate::search::select::{Engine, answered_by, repair_allowance};

/// The repairs between two cancelled searches double so often, and are then enough for the whole map.
const MOST_DOUBLINGS: u32 = 10;

/// Its problems are those that a [`PathTree`] takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptTree {
    tree: Option<PathTree>,
    /// The repairs that may still be made for the last change, before a new search would be quicker.
    allowance: usize,
    /// How many new searches in a row were cancelled. Such a search loses its work and repairs lose none,
    /// so each doubles the repairs that come before a further try.
    cancellations: u32,
}

impl KeptTree {
    /// The tree, if `cell` needs no more work.
    #[inline]
    pub(crate) fn if_final(&self, cell: Option<Cell>) -> Option<&PathTree> {
        self.tree.as_ref().filter(|tree| tree.is_final(cell))
    }

    /// How many repairs, or changed cells, are better than a new search.
    pub(crate) fn most_repairs(&self, shape: Shape) -> usize {
        repair_allowance(shape).saturating_mul(1 << self.cancellations)
    }

    /// Takes in a change to the steps of the cells of `region`, or with none to any steps.
    pub(crate) fn notice(
        &mut self,
        problem: &Problem<'_>,
        region: Option<&Region>,
    ) -> Result<(), Error> {
        // Repairs that no question needs must not pile up for ever.
        let kept = self.tree.as_mut().filter(|tree| tree.backlog() <= problem.shape().area());
        let Some((tree, region)) = kept.zip(region) else {
            self.tree = None;
            return Ok(());
        };
        self.allowance = repair_allowance(problem.shape()).saturating_sub(region.area());
        region.cells().try_for_each(|cell| tree.notice(problem, cell))
    }

    /// Makes `cell` final, or with none every cell.
    pub(crate) fn settle(
        &mut self,
        problem: &Problem<'_>,
        cell: Option<Cell>,
    ) -> Result<(), Error> {
        if self.cancellations > 0 {
            if self.advance(problem, cell, self.most_repairs(problem.shape()))? {
                return Ok(());
            }
        } else if let Some(tree) = &mut self.tree
            && tree.repair(problem, cell, &mut self.allowance)?
        {
            return answered_by(Engine::Lpa, Ok(()));
        }
        self.cancellations = MOST_DOUBLINGS.min(self.cancellations + 1);
        let (costs, parents) = least_cost::surface(problem)?.into_parts(problem)?;
        (self.tree, self.cancellations) = (Some(PathTree::searched(costs, parents)), 0);
        Ok(())
    }

    /// Makes at most so many `repairs` towards [`Self::settle`], and says whether that was enough.
    pub(crate) fn advance(
        &mut self,
        problem: &Problem<'_>,
        cell: Option<Cell>,
        mut repairs: usize,
    ) -> Result<bool, Error> {
        let tree = match &mut self.tree {
            Some(tree) => tree,
            none => {
                self.allowance = repair_allowance(problem.shape());
                none.insert(PathTree::unsearched(problem)?)
            }
        };
        let is_final = tree.repair(problem, cell, &mut repairs)?;
        answered_by(Engine::Lpa, Ok(is_final))
    }
}
