//! The steps across the seam of a map that goes round the Earth. They are few, so a tile leaves them
//! out, and they are taken one by one after each visit.

use grid_core::internal::push;
use grid_core::{Cell, Error};

use super::batch::reach;
use super::layout::{extent, local_index};
use super::tile::Tile;
use crate::model::outcome::Reached;
use crate::model::problem::Problem;

/// What each of a tile's cells near the seam cost when its steps across were last taken.
#[derive(Default)]
pub(super) struct Crossings(Vec<f64>);

impl Crossings {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Gives `offer` the steps across the seam from each cell whose cost has fallen.
    pub(super) fn take(
        &mut self,
        problem: &Problem<'_>,
        origin: Cell,
        tile: &Tile,
        mut offer: impl FnMut(Reached) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (wrap, size) = (problem.neighbourhood.wrap, extent(problem.shape(), origin));
        let cells =
            wrap.near_cells(origin, size.into(), reach(problem.neighbourhood.moves.count()));
        for (at, from) in cells.enumerate() {
            if at == self.0.len() {
                push(&mut self.0, f64::INFINITY)?;
            }
            let cost = tile.costs[usize::from(local_index(from))];
            if cost < std::mem::replace(&mut self.0[at], cost) {
                let across = problem.neighbours(from).filter(|&cell| wrap.parts(from, cell));
                across
                    .map(|cell| Reached { cell, cost: cost + problem.step_cost(from, cell) })
                    .filter(|reached| reached.cost.is_finite())
                    .try_for_each(&mut offer)?;
            }
        }
        Ok(())
    }
}
