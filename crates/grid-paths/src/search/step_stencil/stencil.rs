//! A problem, as the scheduler sees it.

use std::ops::RangeInclusive;

use grid_core::internal::push;
use grid_core::{Cell, Error};

use super::batch::Batch;
use super::layout::{HALO, SIDE, STRIDE, cell_at, extent, local_index};
use super::open_list::OpenList;
use super::potential::Potential;
use super::relax_tile::TileSearch;
use super::seam::Crossings;
use super::tile::{Extras, Tile};
use super::tile_costs::StepLengths;
use crate::model::cost::CostModel;
use crate::model::outcome::Reached;
use crate::model::problem::Problem;
use crate::model::slope_cost::MAX_FACTOR;
use crate::search::delta_stepping::{self, Relaxed, Stencil, Visit, Work};

pub(super) struct Steps<'a> {
    pub(super) problem: Problem<'a>,
    potential: Potential,
    lengths: StepLengths,
}

#[derive(Default)]
pub(crate) struct State {
    extras: Extras,
    crossings: Crossings,
    open_list: OpenList,
}

/// A [`Reached`] in half the memory.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    cost: f64,
    row: u32,
    col: u32,
}

impl From<Reached> for Offer {
    #[inline(always)]
    fn from(Reached { cell, cost }: Reached) -> Self {
        Self { cost, row: cell.row as u32, col: cell.col as u32 }
    }
}

impl From<Offer> for Reached {
    #[inline(always)]
    fn from(Offer { cost, row, col }: Offer) -> Self {
        Self { cell: Cell::new(row as usize, col as usize), cost }
    }
}

impl delta_stepping::Tile for Tile {
    const SLICES: usize = 1;
    const ROWS: usize = SIDE;
    const COLS: usize = SIDE;
    type State = State;
    type Scratch = Batch;
    type Offer = Offer;

    #[inline(always)]
    fn row(&self, _: usize, row: usize) -> &[f64] {
        &self.costs[(row + HALO) * STRIDE + HALO..][..SIDE]
    }

    #[inline(always)]
    fn row_mut(&mut self, _: usize, row: usize) -> &mut [f64] {
        &mut self.costs[(row + HALO) * STRIDE + HALO..][..SIDE]
    }

    fn waiting(&self, state: &State, origin: Cell) -> impl Iterator<Item = Reached> {
        let reached = move |local| Reached {
            cell: cell_at(origin, local),
            cost: self.costs[usize::from(local)],
        };
        state.open_list.waiting().map(reached)
    }
}

impl<'a> Steps<'a> {
    pub(super) fn new(problem: Problem<'a>) -> Result<Self, Error> {
        Ok(Self {
            problem,
            potential: Potential::towards_goal(&problem),
            lengths: StepLengths::new(&problem)?,
        })
    }
}

impl Stencil for Steps<'_> {
    type Tile = Tile;

    fn deltas(&self) -> RangeInclusive<f64> {
        let Problem { cost_model, neighbourhood, .. } = &self.problem;
        let CostModel { range, slopes, .. } = cost_model;
        let least_rates = [cost_model.least_rate(), range.lowest, range.highest * 1e-9];
        let least_rate = least_rates.into_iter().find(|&rate| rate > 0.0).unwrap_or(0.0);
        let highest_rate =
            if slopes.is_some() { (range.highest + 1.0) * MAX_FACTOR } else { range.highest };
        (least_rate * neighbourhood.shortest_step()).max(1e-290)
            ..=1e5 * highest_rate * neighbourhood.longest_step()
    }

    #[inline(always)]
    fn potential(&self, cell: Cell) -> f64 {
        self.potential.at(cell)
    }

    fn load(&self, origin: Cell, tile: &mut Tile, state: &mut State) -> Result<(), Error> {
        state.crossings.clear();
        tile.load(&self.problem, origin);
        state.extras.load(&self.problem, origin)
    }

    fn relax(&self, visit: Visit<'_, Tile>) -> Result<Relaxed, Error> {
        let Visit {
            origin,
            horizon,
            tile,
            state: State { extras, crossings, open_list },
            scratch,
            inbox,
            outbox,
        } = visit;
        let (costs, keys) =
            (self.lengths.within(&self.problem, origin, extras), self.potential.within(origin));
        let mut search = TileSearch { costs, keys, horizon, tile, open_list };
        inbox.iter().for_each(|&offer| search.admit(offer.into()));
        let work =
            search.expand(scratch) + Work { visits: 1, due: 0, effort: 10 + inbox.len() / 4 };
        open_list.take_halo().try_for_each(|local| {
            push(
                outbox,
                Reached { cell: cell_at(origin, local), cost: tile.costs[usize::from(local)] }
                    .into(),
            )
        })?;
        crossings.take(&self.problem, origin, tile, |offer| push(outbox, offer.into()))?;
        Ok(Relaxed { work, lowest: open_list.lowest() })
    }

    /// The highest finite key along the tile's edge.
    fn final_key(&self, origin: Cell, tile: &Tile) -> f64 {
        let ((rows, cols), keys) =
            (extent(self.problem.shape(), origin), self.potential.within(origin));
        let ends = (0..cols).flat_map(|col| [(0, col), (rows - 1, col)]);
        let edge = ends.chain((0..rows).flat_map(|row| [(row, 0), (row, cols - 1)]));
        let locals = edge.map(|(row, col)| local_index(Cell::new(row, col)));
        let keys = locals.map(|local| keys.of(local, tile.costs[usize::from(local)]));
        keys.fold(
            0.0,
            |highest, key| if key > highest && key < f64::INFINITY { key } else { highest },
        )
    }
}
