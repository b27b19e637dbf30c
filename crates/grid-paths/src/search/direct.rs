//! A route in a volume that is no longer than it would be over open cells, by depth-first search.
//!
//! Where little is in the way, most shortest routes are of that length, and a great many tie. A search in
//! order of cost would visit them all. This one takes only steps that lose nothing, the nearest to the
//! straight line first, and gives up soon.

use std::collections::HashSet;

use grid_core::Cell;
use grid_core::Stage;
use grid_core::internal::{CELLS_PER_REPORT, push};

use super::fallback::{Attempt, Fallback};
use crate::collections::out_of_memory;
use crate::model::ends::Ends;
use crate::model::problem::Problem;

/// It gives up after so many dead ends for each step that the route needs.
const DEAD_ENDS_PER_STEP: usize = 4;

pub(crate) fn route(problem: &Problem<'_>, Ends { start, goal }: Ends) -> Attempt<Vec<Cell>> {
    let (neighbourhood, size) = (&problem.neighbourhood, problem.neighbourhood.cell_size());
    let (norm, steps) = (neighbourhood.norm(), neighbourhood.fewest_steps(start, goal));
    let ahead = |cell: Cell| norm.of(cell.apart(goal).map(|cells| cells as f64));
    let (mut cells, mut dead_ends) = (vec![start], HashSet::new());
    while let Some(&cell) = cells.last().filter(|_| dead_ends.len() <= DEAD_ENDS_PER_STEP * steps) {
        if cell == goal {
            return Ok(Ok(cells));
        }
        if (cells.len() + dead_ends.len()) % (CELLS_PER_REPORT / 16) == 1 {
            problem.monitor.report(Stage::Searching, cells.len(), steps)?;
        }
        let (allowed, apart) = (ahead(cell) * (1.0 + 1e-14), cell.apart(goal));
        let is_nearer = |next: &Cell| (0..3).all(|axis| next.apart(goal)[axis] <= apart[axis]);
        let loses_nothing =
            |&next: &Cell| neighbourhood.length_between(cell, next) + ahead(next) <= allowed;
        let detour =
            |&next: &Cell| (size.distance(start, next) + size.distance(next, goal)).to_bits();
        let onward = problem.neighbours(cell).filter(is_nearer).filter(loses_nothing);
        match onward.filter(|next| !dead_ends.contains(next)).min_by_key(detour) {
            Some(next) => push(&mut cells, next)?,
            None => {
                dead_ends.try_reserve(1).map_err(out_of_memory::<Cell>(dead_ends.len()))?;
                dead_ends.extend(cells.pop());
            }
        }
    }
    Ok(Err(Fallback))
}
