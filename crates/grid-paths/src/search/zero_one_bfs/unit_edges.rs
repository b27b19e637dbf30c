//! From one level of a wavefront to the next: one paid step.

use fearless_simd::prelude::*;
use grid_core::internal::{CELLS_PER_REPORT, simd};
use grid_core::{Monitor, dispatch};

use super::edge_masks::ZeroOneGraph;
use super::labels::{Labels, first_side, label};
use super::stop::Stop;
use super::wavefront::{Interruption, SEEN, WAITING, Wavefront};
use super::zero_edges::Pause;
use crate::bitboard::{BlockCoord, any, each_side, load, union};

impl Wavefront {
    /// Goes from level to level until `stop` halts it: false if it never does.
    pub(super) fn run(
        &mut self,
        steps: impl ZeroOneGraph,
        target: BlockCoord,
        monitor: &Monitor,
        stop: &Stop<'_>,
    ) -> Result<bool, Interruption> {
        loop {
            self.review(monitor)?;
            match self.flood(steps, target, CELLS_PER_REPORT, stop) {
                Pause::Halted => return Ok(true),
                Pause::LevelDone if !self.advance(steps) => return Ok(false),
                _ => {}
            }
        }
    }

    /// Seeds the next level. False if no paid step reaches anything new.
    ///
    /// Each block of the frontier reads its neighbours, which is far cheaper than writing to them.
    #[inline(never)]
    pub(super) fn advance(&mut self, steps: impl ZeroOneGraph) -> bool {
        dispatch!(simd::level(), simd => self.advance_with(simd, steps))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, steps: impl ZeroOneGraph) -> bool {
        let (tiling, has_parents) = (steps.tiling(), self.label_kind == Labels::Parents);
        let (blocks, labels, listed) = (&mut *self.blocks, &mut *self.labels, &mut *self.listed);
        let (frontier, queue, mut kept) =
            (self.frontier.appender(), self.queue.appender().blocks, 0);
        for &number in &frontier.blocks[..frontier.len] {
            let block = number as usize;
            let (seen, legal) = (load(simd, &blocks[block][SEEN]), steps.legal(simd, block));
            let landed = each_side!(side => {
                let (way, from) = (side as usize, tiling.beside(block, side.opposite()));
                let leaving = load(simd, &blocks[from][SEEN]) & steps.legal(simd, from).leave[way];
                side.opposite().neighbours(seen & legal.leave[way], leaving) & legal.enter[way]
            });
            let fresh = union(landed) & steps.open(simd, block) & !seen;
            if has_parents {
                label(&mut labels[block], fresh, first_side(landed));
            }
            fresh.store_slice(&mut blocks[block][WAITING]);
            let is_kept = any(fresh);
            (listed[block].in_frontier, listed[block].is_queued) = (is_kept, is_kept);
            queue[kept] = number;
            kept += usize::from(is_kept);
        }
        frontier.blocks[..kept].copy_from_slice(&queue[..kept]);
        (self.frontier.len, self.queue.len, self.head) = (kept, kept, 0);
        self.in_order = (4 * kept).min(self.blocks.len());
        self.level += 1;
        kept > 0
    }
}
