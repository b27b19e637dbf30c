//! Finds the source that each cell's line begins at.
//!
//! A line comes over an edge, whose two ends may have different sources. Taking the nearer end's would bend every
//! border to a multiple of 45°. So the ends vote by their nearness, and a cell keeps how narrow its vote was.

use grid_core::internal::{Buffer, CELLS_PER_REPORT, push};
use grid_core::{Cell, Error, Grid, Stage};

use super::descent::{Descent, Exit};
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;

/// The label of a cell that is out of reach, or whose turn has not come.
const NONE: i32 = -1;

#[derive(Clone, Copy, PartialEq)]
struct Verdict {
    label: i32,
    /// From 0 if all agree, to 255 for a tie.
    doubt: u8,
}

/// What is known of a cell.
enum Finding {
    Verdict(Verdict),
    /// It depends on this cheaper cell.
    Needs(Cell),
}

struct Allocation<'a, C> {
    costs: &'a Grid<f64>,
    descent: Descent<'a, C>,
    labels: Grid<i32>,
    doubts: Buffer<u8>,
}

/// For each cell, the label of its source, or −1. Of sources that share a cell and a cost, the first has it.
pub(crate) fn allocation(problem: &Problem<'_>, costs: &Grid<f64>) -> Result<Grid<i32>, Error> {
    let shape = costs.shape();
    let mut labels = Grid::zeros(shape)?;
    labels.as_mut_slice().fill(NONE);
    for source in problem.sources.iter().rev().filter(|source| source.cost == costs[source.cell]) {
        labels[source.cell] = source.label as i32;
    }
    let descent = Descent::new(problem, |cell| costs[cell])?;
    let mut allocation =
        Allocation { costs, descent, labels, doubts: Buffer::zeroed(shape.area())? };
    let (mut waiting, mut count) = (Vec::new(), 0usize);
    for cell in shape.cells().filter(|&cell| costs[cell].is_finite()) {
        waiting.extend((allocation.labels[cell] == NONE).then_some(cell));
        while let Some(&cell) = waiting.last() {
            count += 1;
            if count.is_multiple_of(CELLS_PER_REPORT) {
                problem.monitor.report(
                    Stage::Searching,
                    count.min(2 * shape.area()),
                    2 * shape.area(),
                )?;
            }
            match allocation.settle(cell)? {
                Some(cheaper) => push(&mut waiting, cheaper)?,
                None => waiting.truncate(waiting.len() - 1),
            }
        }
    }
    Ok(allocation.labels)
}

impl<C: Fn(Cell) -> f64> Allocation<'_, C> {
    /// Labels `cell`, or gives a cheaper cell that must be labelled first.
    fn settle(&mut self, cell: Cell) -> Result<Option<Cell>, Error> {
        match self.by_agreement(cell) {
            Some(Finding::Needs(cheaper)) => return Ok(Some(cheaper)),
            Some(Finding::Verdict(verdict)) => self.set(self.index(cell), verdict),
            None => {
                let labels = &self.labels;
                let exit = self.descent.cross_plateau(cell, |_, cell| labels[cell] != NONE)?;
                let verdict = match self.by_vote(exit) {
                    Finding::Needs(cheaper) => return Ok(Some(cheaper)),
                    Finding::Verdict(verdict) => verdict,
                };
                for at in 0..self.descent.crossed.len() {
                    let index = self.descent.crossed[at] as usize;
                    if self.labels.as_slice()[index] == NONE {
                        self.set(index, verdict);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Away from borders and plateaus, all the cheaper neighbours are of one mind.
    #[inline]
    fn by_agreement(&self, cell: Cell) -> Option<Finding> {
        let (cost, mut agreed, mut is_split) = (self.costs[cell], None, false);
        for next in
            OFFSETS[..8].iter().map(|&step| self.descent.problem.neighbourhood.after(cell, step))
        {
            let Some(&there) = self.costs.get(next).filter(|&&there| there <= cost) else {
                continue;
            };
            if there == cost {
                is_split |= self.descent.is_free(cell, next);
                continue;
            }
            let Finding::Verdict(verdict) = self.finding(next) else {
                return Some(Finding::Needs(next));
            };
            is_split |= *agreed.get_or_insert(verdict) != verdict;
        }
        agreed.filter(|_| !is_split).map(Finding::Verdict)
    }

    fn by_vote(&self, exit: Exit) -> Finding {
        let (from, to) = match exit {
            Exit::Here(cell) => return self.finding(cell),
            Exit::Down(cell, down) => (cell, down.to),
        };
        let spot = self.descent.problem.spot(to);
        let (ends, share) = ([spot.first, spot.last], spot.share());
        // An end that is no cheaper may depend on this cell, so the other stands in for it.
        let [one, other] =
            [0, 1].map(|at| ends[at ^ usize::from(self.costs[ends[at]] >= self.costs[from])]);
        match [self.finding(one), self.finding(other)] {
            [Finding::Verdict(one), Finding::Verdict(other)] => {
                let weight = |verdict: Verdict| f64::from(u8::MAX - verdict.doubt);
                let sign = if one.label == other.label { 1.0 } else { -1.0 };
                let vote = (1.0 - share) * weight(one) + sign * share * weight(other);
                let label = if vote >= 0.0 { one.label } else { other.label };
                Finding::Verdict(Verdict { label, doubt: u8::MAX - vote.abs().round() as u8 })
            }
            [needs @ Finding::Needs(_), _] | [_, needs] => needs,
        }
    }

    #[inline]
    fn finding(&self, cell: Cell) -> Finding {
        match self.labels[cell] {
            NONE => Finding::Needs(cell),
            label => Finding::Verdict(Verdict { label, doubt: self.doubts[self.index(cell)] }),
        }
    }

    #[inline]
    fn set(&mut self, index: usize, Verdict { label, doubt }: Verdict) {
        (self.labels.as_mut_slice()[index], self.doubts[index]) = (label, doubt);
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        cell.row * self.costs.shape().cols() + cell.col
    }
}
