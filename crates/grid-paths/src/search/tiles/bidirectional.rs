//! Bidirectional search: one from each end, and the rule for when they may stop.

use grid_core::{Cell, Error};

use super::costs::TiledCosts;
use super::driver::{key_offset, may_reach};
use super::rounds::{Memory, Search, State, advance};
use super::visit::Visitor;
use super::window::Lowered;
use crate::search::backtrace::Costs;

/// A cell that two searches have reached, with its cost in each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) cell: Cell,
    pub(crate) costs: [f64; 2],
}

impl Meeting {
    pub(crate) fn total(self) -> f64 {
        self.costs[0] + self.costs[1]
    }
}

/// A cell of a cheapest route if there is one within the budget, and the costs that the two searches left.
///
/// They stop once their two least keys add up to more than the key of a known route. Then take any cheapest
/// route, and its first cell that the search from the start has not passed on. That has its true cost in both.
/// If there is no such cell, the goal serves. The two potentials must add up to a constant.
pub(in crate::search) fn meet<'m>(
    [onward, back]: [&dyn Visitor; 2],
    Memory { states: [outward, inward], desks }: &'m mut Memory,
) -> Result<(Option<Meeting>, [&'m TiledCosts; 2]), Error> {
    let (outward, inward) = (State::fresh(outward, onward)?, State::fresh(inward, back)?);
    let (offset, mut bound) = (key_offset(onward), onward.problem().budget);
    advance(
        &mut [Search::new(onward, outward)?, Search::new(back, inward)?],
        desks,
        &mut |both| {
            // Any route is seen where it comes into a tile.
            for due in both.iter().flat_map(|search| &search.due) {
                let met = cheapest([both[0].costs(), both[1].costs()], due.tile, due.lowered);
                bound = met.map_or(bound, |met| bound.min(met.total()));
            }
            may_reach(both[0].lowest + both[1].lowest, offset, bound)
        },
    )?;
    let costs = [&outward.costs, &inward.costs];
    let unsettled = outward.waiting().filter_map(|(tile, lowered)| cheapest(costs, tile, lowered));
    let goals = onward.problem().goals.cells.iter();
    let all = goals
        .map(|&cell| Meeting { cell, costs: costs.map(|costs| costs.cost(cell)) })
        .chain(unsettled);
    let best = all.min_by(|a, b| a.total().total_cmp(&b.total()).then(a.cell.cmp(&b.cell)));
    Ok((best.filter(|best| best.total().is_finite()), costs))
}

/// The best meeting among the `lowered` cells of a tile.
#[inline]
fn cheapest([one, other]: [&TiledCosts; 2], tile: usize, lowered: Lowered) -> Option<Meeting> {
    (one.is_open(tile) && other.is_open(tile)).then_some(())?;
    let frame = one.tiling.frame(tile);
    let parts = [one, other].map(|costs| costs.opened(frame.own_part()));
    let mut best = ([0; 3], [f64::INFINITY; 2]);
    frame.for_cells(lowered, |place @ [slice, row, col]| {
        let costs = parts.map(|part| part.load(&part.row(slice, row)[col]));
        if costs[0] + costs[1] < best.1[0] + best.1[1] {
            best = (place, costs);
        }
    });
    Some(Meeting { cell: one.tiling.cell_at(&frame, best.0), costs: best.1 })
}
