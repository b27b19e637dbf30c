//! Routes and surfaces on a flat map.

use grid_core::internal::{Wrap, push};
use grid_core::{Cell, Error, Grid};

use super::layout::{HALO, beside, local_index};
use super::stencil::Steps;
use super::tile::Tile;
use crate::model::offset::{OFFSETS, Offset};
use crate::model::problem::Problem;
use crate::search::backtrace::Costs;
use crate::search::delta_stepping::{Stencil, TileCache};
use crate::search::fallback::Attempt;
use crate::search::step_search::{self, StepSearch, StepTile};

/// The costs that a search left.
pub(crate) type TiledCosts = TileCache<Tile>;
pub(crate) type DeltaStepping = StepSearch<Tile>;

impl StepTile for Tile {
    fn stencil(problem: Problem<'_>) -> Result<impl Stencil<Tile = Self>, Error> {
        Steps::new(problem)
    }
}

pub(crate) fn surface(problem: &Problem<'_>) -> Attempt<Grid<f64>> {
    step_search::surface::<Tile>(problem)
}

impl Costs for TiledCosts {
    #[inline]
    fn cost(&self, cell: Cell) -> f64 {
        self.cost(cell)
    }

    #[inline]
    fn follow_chain(&self, cells: &mut Vec<Cell>, least: f64, wrap: Wrap) -> Result<(), Error> {
        let &[.., before, mut cell] = &cells[..] else { return Ok(()) };
        let Some(tile) = self.live_tile(cell) else { return Ok(()) };
        let (mut local, last_step) = (local_index(cell), Offset::between(before, cell));
        // A step across the seam is none of the tile's.
        let Some(mut way) = OFFSETS.iter().position(|&step| step == last_step) else {
            return Ok(());
        };
        while let Some(onward) = tile.only_way_on(local, way)
            && tile.costs[usize::from(local)] > least
            && !wrap.is_near(cell, HALO)
        {
            (way, local, cell) = (onward, beside(local, onward), OFFSETS[onward].from(cell));
            push(cells, cell)?;
        }
        Ok(())
    }
}
