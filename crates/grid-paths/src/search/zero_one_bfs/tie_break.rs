//! The shortest of the cheapest routes: a second search, over optimal steps only.
//!
//! Two wavefronts that have met give every cell a *potential*: its cost from the start inside the
//! forward wavefront, the total less its cost to the goal inside the backward one, and the forward
//! level anywhere else. No step costs less than the potential rises, so a route is cheapest exactly
//! when each step is *tight*: it costs just that rise. Neighbours differ by at most 1, so two bits
//! of potential are enough.

use fearless_simd::prelude::*;
use grid_core::internal::{CELLS_PER_REPORT, simd};
use grid_core::{Cell, Error, Monitor, dispatch};

use super::edge_masks::{Reversed, Unweighted, ZeroOneGraph};
use super::hadlock::one_way_route;
use super::labels::{Labels, everywhere};
use super::stop::Stop;
use super::wavefront::{SEEN, Wavefronts, unless_sparse};
use super::zero_edges::Pause;
use crate::bitboard::{Bits, BlockCoord, Board, Boards, Planes, Tiling, each_side, load};
use crate::model::ends::Ends;

/// The open cells of a block, and then by side those that a tight step leaves.
type Tight = [Board; 5];

/// Of the routes with the fewest paid steps, one with the fewest steps. Every step between open cells
/// must be legal.
pub(crate) fn least_cost_route(
    steps: impl ZeroOneGraph,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let (mut waves, tiling) = (Wavefronts::default(), steps.tiling());
    if unless_sparse(waves.meet(steps, ends, Labels::Levels, monitor))? != Some(true) {
        return Ok(None);
    }
    // A level that outlasts all the work so far spans open cells, where pruning would gain nothing.
    let (visits, goal) = (waves.forward.visits, BlockCoord::of(ends.goal));
    let is_level_done = waves.forward.flood(steps, goal, visits, &Stop::Never) == Pause::LevelDone;

    let mut tight = Boards::empty(tiling.len())?;
    tiling.for_each_row(&mut tight, |row, blocks| {
        let first = tiling.block_at(BlockCoord { row, col: 0 });
        dispatch!(simd::level(), simd => for (tight, block) in blocks.iter_mut().zip(first..) {
            *tight = waves.tight_steps(simd, steps, block);
        })
    })?;
    if is_level_done {
        waves.prune(tiling, &mut tight, ends, monitor)?;
    }
    one_way_route(&mut waves.forward, Unweighted(Planes { tiling, blocks: &tight }), ends, monitor)
}

impl Wavefronts {
    /// All of the forward wavefront is tight from the start, but mostly only a thin band of it leads on
    /// to the goal. The backward one goes on along that band, and the cells outside it are then closed.
    fn prune(
        &mut self,
        tiling: Tiling,
        tight: &mut [Tight],
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        for position in 0..self.forward.frontier.len {
            let block = self.forward.frontier.as_slice()[position] as usize;
            self.backward.seed(block, self.shared(block));
        }
        let (band, start) = (&mut self.backward, BlockCoord::of(ends.start));
        (band.label_kind, band.in_order) = (Labels::Nothing, band.blocks.len());
        let steps = Reversed(Unweighted(Planes { tiling, blocks: tight }));
        while band.flood(steps, start, CELLS_PER_REPORT, &Stop::Never) != Pause::LevelDone {
            band.report(monitor)?;
        }
        tight.iter_mut().zip(&*band.blocks).for_each(|([open, ..], band)| *open = band[SEEN]);
        Ok(())
    }

    /// The low and the high bit of each cell's potential.
    #[inline(always)]
    fn potential<S: Simd>(&self, simd: S, block: usize) -> [Bits<S>; 2] {
        let Self { forward, backward } = self;
        let ahead = load(simd, &forward.blocks[block][SEEN]);
        let behind = load(simd, &backward.blocks[block][SEEN]) & !ahead;
        let (total, between) = (everywhere(simd, self.cost()), everywhere(simd, forward.level));
        let ([low, high], [low_to_goal, high_to_goal]) =
            (&forward.labels[block], &backward.labels[block]);
        let (low_to_goal, high_to_goal) = (load(simd, low_to_goal), load(simd, high_to_goal));
        let borrow = !total[0] & low_to_goal;
        let neither = !(ahead | behind);
        [
            load(simd, low) | behind & (total[0] ^ low_to_goal) | neither & between[0],
            load(simd, high) | behind & (total[1] ^ high_to_goal ^ borrow) | neither & between[1],
        ]
    }

    #[inline(always)]
    fn tight_steps<S: Simd>(&self, simd: S, steps: impl ZeroOneGraph, block: usize) -> Tight {
        let ([low, high], free) = (self.potential(simd, block), steps.free(simd, block));
        let [right, left, down, up] = each_side!(side => {
            let (next, way) = (steps.tiling().beside(block, side), side as usize);
            let is_free = free.leave[way] & side.neighbours(free.enter[way], steps.free(simd, next).enter[way]);
            let [next_low, next_high] = self.potential(simd, next);
            let low_differs = low ^ side.neighbours(low, next_low);
            let high_differs = high ^ side.neighbours(high, next_high);
            let (is_level, rises) = (!(low_differs | high_differs), low_differs & !(high_differs ^ low));
            (is_free & is_level | !is_free & rises).to_array()
        });
        [steps.open(simd, block).to_array(), right, left, down, up]
    }
}
