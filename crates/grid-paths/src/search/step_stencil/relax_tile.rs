//! Searches one tile up to a horizon, a block at a time in the order of their keys.

use fearless_simd::Simd;
use grid_core::dispatch;
use grid_core::internal::simd;

use super::batch::{Batch, LANES, reach};
use super::block::{Block, BlockCells};

use super::layout::{LocalIndex, beside, local_index};
use super::open_list::OpenList;
use super::potential::Keys;
use super::tile::Tile;
use super::tile_costs::TileCosts;
use crate::model::outcome::Reached;
use crate::search::delta_stepping::Work;

/// A block with no more waiting cells than this is expanded cell by cell. That suits a maze, and a
/// small correction to a block that has been swept.
const THIN: u32 = 2;

/// What a block counts as. A full visit then has 32, and a front across a tile moves on by about two.
const DUE_PER_BLOCK: usize = Work::FULL / 32;

pub(super) struct TileSearch<'a> {
    pub(super) costs: TileCosts<'a>,
    pub(super) keys: Keys,
    pub(super) horizon: f64,
    pub(super) tile: &'a mut Tile,
    pub(super) open_list: &'a mut OpenList,
}

impl TileSearch<'_> {
    #[inline]
    pub(super) fn admit(&mut self, Reached { cell, cost }: Reached) {
        let local = local_index(cell);
        if cost < self.tile.costs[usize::from(local)] {
            lower(self.tile, self.open_list, self.keys, local, cost);
        }
    }

    /// Expands the cells that are due, and all that they lead to in the tile and below the horizon.
    pub(super) fn expand(mut self, batch: &mut Batch) -> Work {
        dispatch!(simd::level(), simd => self.expand_due(simd, batch))
    }

    #[inline(always)]
    fn expand_due<S: Simd>(&mut self, simd: S, batch: &mut Batch) -> Work {
        let mut work = Work::default();
        loop {
            let (mut blocks, mut count) = ([Block::default(); LANES], 0);
            while count < LANES
                && let Some(due) = self.open_list.take_due(simd, self.horizon)
            {
                if due.cells.count_ones() <= THIN {
                    let cells = due.locals().map(|local| self.follow(local)).sum();
                    work = work + Work { visits: 0, due: cells, effort: cells };
                } else {
                    // A lane that is left over repeats the block before it.
                    blocks[count..].fill(due.block);
                    self.tile.prefetch(simd, due.block);
                    count += 1;
                }
            }
            if count == 0 {
                return work;
            }
            work.due += DUE_PER_BLOCK * count;
            batch.load(simd, self.costs, self.tile, blocks);
            batch.find_step_costs(simd, self.costs, self.tile, blocks);
            work.effort += 24 + 4 * batch.sweep(simd, self.costs.moves);
            // The blocks come first, as one may lie in another's ring.
            batch.store(simd, self.tile, blocks);
            match reach(self.costs.moves) {
                1 => batch.offer_rings::<S, 1>(simd, self.tile, self.open_list, self.keys, blocks),
                _ => batch.offer_rings::<S, 2>(simd, self.tile, self.open_list, self.keys, blocks),
            }
        }
    }

    /// Takes each step from `from`, and keeps going while there is just one way on. Counts the cells
    /// that it expands.
    fn follow(&mut self, from: LocalIndex) -> usize {
        let Self { costs, keys, horizon, ref mut tile, ref mut open_list } = *self;
        let (mut expanded, mut first_steps) = (1, tile.steps[usize::from(from)]);
        while first_steps != 0 {
            let (mut local, mut cost) = (from, tile.costs[usize::from(from)]);
            let mut way = first_steps.trailing_zeros() as usize;
            first_steps &= first_steps - 1;
            loop {
                let next = beside(local, way);
                cost += costs.step_cost(tile, local, way);
                if cost >= tile.costs[usize::from(next)] {
                    break;
                }
                match tile.only_way_on(next, way) {
                    Some(onward) if keys.of(next, cost) < horizon => {
                        (tile.costs[usize::from(next)], local, way) = (cost, next, onward);
                        expanded += 1;
                    }
                    _ => break lower(tile, open_list, keys, next, cost),
                }
            }
        }
        expanded
    }
}

#[inline(always)]
fn lower(tile: &mut Tile, open_list: &mut OpenList, keys: Keys, local: LocalIndex, cost: f64) {
    tile.costs[usize::from(local)] = cost;
    open_list.add(BlockCells::at(local), keys.of(local, cost));
}
