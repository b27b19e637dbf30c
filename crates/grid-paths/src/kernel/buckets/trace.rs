//! Finds a route again from the costs that a search left.

use std::collections::VecDeque;
use std::collections::hash_map::{Entry, HashMap};

use grid_core::Cell;
use grid_core::internal::push;

use super::{Attempt, Unsuited};
use crate::gait::{OFFSETS, Offset};
use crate::kernel::ground::Ground;

/// A plateau with more than this share of the map is left to the generic search.
const CELLS_PER_PLATEAU_CELL: usize = 16;

pub(super) struct Tracer<'a, Cost> {
    ground: Ground<'a>,
    starts: Vec<Cell>,
    cost: Cost,
    plateau_allowance: usize,
}

impl<'a, Cost: Fn(Cell) -> f64> Tracer<'a, Cost> {
    /// Each finite `cost` must be that of a route from one of `starts`.
    pub(super) fn new(ground: Ground<'a>, starts: &[Cell], cost: Cost) -> Self {
        let mut starts = starts.to_vec();
        starts.sort_unstable();
        Self {
            ground,
            starts,
            cost,
            plateau_allowance: ground.shape().area() / CELLS_PER_PLATEAU_CELL,
        }
    }

    /// The cells from `cell` back to a start, by a route of at most `cost`.
    pub(super) fn back_from(mut self, mut cell: Cell, mut cost: f64) -> Attempt<Vec<Cell>> {
        let (mut cells, mut heading) = (vec![cell], OFFSETS[0]);
        while !self.is_start(cell, cost) {
            if let Some(before) = self.step_down(cell, cost, heading) {
                (heading, cost) = (Offset::between(cell, before), (self.cost)(before));
                push(&mut cells, before)?;
            } else if self.cross_plateau(cell, cost, &mut cells).is_err() {
                return Ok(Err(Unsuited));
            }
            cell = cells[cells.len() - 1];
        }
        Ok(Ok(cells))
    }

    fn is_start(&self, cell: Cell, cost: f64) -> bool {
        cost == 0.0 && self.starts.binary_search(&cell).is_ok()
    }

    /// A cheaper cell that leads to `cell` at `cost`. Of several, the one that keeps the `heading`.
    #[inline]
    fn step_down(&self, cell: Cell, cost: f64, heading: Offset) -> Option<Cell> {
        let legal = self.ground.gait.legal_steps(self.ground.layout.blocked(), cell);
        let first =
            OFFSETS.iter().position(|&step| step == heading).map_or(0, |way| legal & 1 << way);
        ways(first).chain(ways(legal ^ first)).map(|step| (step, step.from(cell))).find_map(
            |(step, before)| {
                let lower = (self.cost)(before);
                (lower < cost
                    && lower
                        + self.ground.tariff.step_cost(before, cell, self.ground.gait.length(step))
                        <= cost)
                    .then_some(before)
            },
        )
    }

    /// Where steps are free, or vanish in the total, appends the fewest that lead to a start or a way down.
    fn cross_plateau(
        &mut self,
        from: Cell,
        cost: f64,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Unsuited> {
        let Ground { gait, tariff, layout, .. } = self.ground;
        let (mut after, mut queue) = (HashMap::from([(from, from)]), VecDeque::from([from]));
        while let Some(cell) = queue.pop_front() {
            if self.is_start(cell, cost) || self.step_down(cell, cost, OFFSETS[0]).is_some() {
                let len = cells.len();
                cells.extend(
                    std::iter::successors(Some(cell), |cell| Some(after[cell]))
                        .take_while(|&cell| cell != from),
                );
                cells[len..].reverse();
                return Ok(());
            }
            self.plateau_allowance = self.plateau_allowance.checked_sub(1).ok_or(Unsuited)?;
            for step in ways(gait.legal_steps(layout.blocked(), cell)) {
                let before = step.from(cell);
                if (self.cost)(before) + tariff.step_cost(before, cell, gait.length(step)) <= cost
                    && let Entry::Vacant(entry) = after.entry(before)
                {
                    entry.insert(cell);
                    queue.push_back(before);
                }
            }
        }
        Err(Unsuited)
    }
}

/// The steps whose bits are set.
#[inline(always)]
pub(super) fn ways(mut set: u32) -> impl Iterator<Item = Offset> {
    std::iter::from_fn(move || {
        let step = OFFSETS.get(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(*step)
    })
}

/// Cuts out whatever lies between two passes through one cell.
pub(super) fn erase_loops(cells: &[Cell]) -> Vec<Cell> {
    let last_pass = HashMap::<_, _>::from_iter(cells.iter().zip(0..));
    let next = |&place: &usize| cells.get(place + 1).map(|cell| last_pass[cell]);
    std::iter::successors(cells.first().map(|cell| last_pass[cell]), next)
        .map(|place| cells[place])
        .collect()
}
