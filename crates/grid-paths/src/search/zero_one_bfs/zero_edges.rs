//! One level of a wavefront: all that free steps reach.

use fearless_simd::prelude::*;
use grid_core::dispatch;
use grid_core::internal::simd;

use super::edge_masks::ZeroOneGraph;
use super::labels::{Labels, everywhere, first_side, label};
use super::stop::Stop;
use super::wavefront::{SEEN, WAITING, Wavefront};
use crate::bitboard::{BlockCoord, Board, any, each_side, flood, load, union};

/// Why [`Wavefront::flood`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    LevelDone,
    OutOfVisits,
    Halted,
}

impl Wavefront {
    /// Follows free steps for up to `visits` blocks.
    #[inline(never)]
    pub(super) fn flood(
        &mut self,
        steps: impl ZeroOneGraph,
        target: BlockCoord,
        visits: usize,
        stop: &Stop<'_>,
    ) -> Pause {
        dispatch!(simd::level(), simd => self.flood_with(simd, steps, target, visits, stop))
    }

    #[inline(always)]
    fn flood_with<S: Simd>(
        &mut self,
        simd: S,
        steps: impl ZeroOneGraph,
        target: BlockCoord,
        visits: usize,
        stop: &Stop<'_>,
    ) -> Pause {
        let (tiling, in_order, kind) = (steps.tiling(), self.in_order, self.label_kind);
        let (blocks, labels, listed) = (&mut *self.blocks, &mut *self.labels, &mut *self.listed);
        let (mut queue, mut frontier) = (self.queue.appender(), self.frontier.appender());
        let (mut head, mut remaining, level) = (self.head, visits, everywhere(simd, self.level));
        let pause = loop {
            if head == queue.len {
                break Pause::LevelDone;
            }
            if remaining == 0 {
                break Pause::OutOfVisits;
            }
            remaining -= 1;
            let block = if head < in_order {
                head += 1;
                queue.blocks[head - 1]
            } else {
                queue.len -= 1;
                queue.blocks[queue.len]
            } as usize;

            let (state, free) = (&mut blocks[block], steps.free(simd, block));
            let (seen, waiting) = (load(simd, &state[SEEN]), load(simd, &state[WAITING]));
            let unseen = steps.open(simd, block) & !seen;
            let enterable = each_side!(side => free.entered_within(side) & unseen);
            let reached = flood(waiting, enterable);
            *state = [(seen | reached).to_array(), Board::default()];
            match kind {
                Labels::Nothing => {}
                Labels::Levels => label(&mut labels[block], reached, level),
                Labels::Parents => {
                    let landed =
                        each_side!(side => side.within(reached) & enterable[side as usize]);
                    label(&mut labels[block], reached & !waiting, first_side(landed));
                }
            }
            let own = &mut listed[block];
            frontier.push_if(!std::mem::replace(&mut own.in_frontier, true), block);
            let is_new = !std::mem::replace(&mut own.is_used, true);
            own.is_queued = false;

            let landed = each_side!(side => {
                let next = tiling.beside(block, side);
                let [seen, waiting] = &blocks[next];
                let unreached = steps.open(simd, next) & !(load(simd, seen) | load(simd, waiting));
                // A paid step may enter the next block.
                let is_wanted = any(side.across(reached) & unreached);
                frontier.push_if(is_wanted & !listed[next].in_frontier, next);
                listed[next].in_frontier |= is_wanted;
                let entered = steps.free(simd, next).enter[side as usize] & unreached;
                side.across(reached & free.leave[side as usize]) & entered
            });
            if any(union(landed)) {
                let woken = each_side!(side => {
                    let (next, landed) = (tiling.beside(block, side), landed[side as usize]);
                    if kind == Labels::Parents {
                        label(&mut labels[next], landed, everywhere(simd, side as usize));
                    }
                    let waiting = &mut blocks[next][WAITING];
                    (load(simd, waiting) | landed).store_slice(waiting);
                    let is_woken = any(landed) & !listed[next].is_queued;
                    listed[next].is_queued |= is_woken;
                    is_woken
                });
                if head < in_order {
                    each_side!(side => queue.push_if(woken[side as usize], tiling.beside(block, side)));
                } else {
                    for side in tiling.coord(block).sides_toward(target) {
                        queue.push_if(woken[side as usize], tiling.beside(block, side));
                    }
                }
            }
            if is_new {
                self.used.push_if(true, block);
            }
            if is_new && stop.halts_in(tiling, block) || stop.halts_at(block, reached) {
                break Pause::Halted;
            }
        };
        (self.queue.len, self.frontier.len, self.head) = (queue.len, frontier.len, head);
        self.visits += visits - remaining;
        pause
    }
}
