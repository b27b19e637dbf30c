//! Breadth-first search one cell at a time, for corridors, where a block's visit would gain a cell or two.

use grid_core::internal::{CELLS_PER_REPORT, push};
use grid_core::{Error, Monitor, Stage};

use super::edge_masks::Unweighted;
use super::labels::Labels;
use super::wavefront::{SEEN, Wavefront};
use crate::bitboard::{Bit, each_side};
use crate::model::ends::Ends;

impl Wavefront {
    /// Labels parents until it reaches the goal, and gives the number of steps to that.
    #[inline(never)]
    pub(super) fn scalar_bfs<const N: usize>(
        &mut self,
        Unweighted(planes): Unweighted<'_, N>,
        Ends { start, goal }: Ends,
        monitor: &Monitor,
    ) -> Result<Option<usize>, Error> {
        let tiling = planes.tiling;
        self.reset(tiling, Labels::Parents)?;
        let (blocks, labels, listed) = (&mut *self.blocks, &mut *self.labels, &mut *self.listed);
        Bit::of(start).flip_in(&mut blocks[tiling.block_of(start)][SEEN]);
        listed[tiling.block_of(start)].is_used = true;
        self.used.push_if(true, tiling.block_of(start));
        let place = |cell| (tiling.block_of(cell) as u32, Bit::of(cell));
        let (mut frontier, mut next_frontier) = (vec![place(start)], Vec::new());
        let (goal_block, goal_bit) = place(goal);
        let (mut distance, mut until_report) = (0, 0usize);
        while !goal_bit.is_in(&blocks[goal_block as usize][SEEN]) {
            if frontier.is_empty() {
                return Ok(None);
            }
            until_report = until_report.saturating_sub(frontier.len());
            if until_report == 0 {
                monitor.report(Stage::Searching, self.used.len, blocks.len())?;
                until_report = CELLS_PER_REPORT;
            }
            for &(own_block, from) in &frontier {
                let own = &planes.blocks[own_block as usize];
                each_side!(side => {
                    let (bit, has_left) = from.beside(side);
                    let block = match has_left {
                        true => tiling.beside(own_block as usize, side),
                        false => own_block as usize,
                    };
                    if bit.is_in(&planes.blocks[block][0])
                        && !bit.is_in(&blocks[block][SEEN])
                        && own.get(1 + side as usize).is_none_or(|leave| from.is_in(leave))
                    {
                        bit.flip_in(&mut blocks[block][SEEN]);
                        for plane in (0..2).filter(|plane| side as usize >> plane & 1 != 0) {
                            bit.flip_in(&mut labels[block][plane]);
                        }
                        self.used.push_if(!std::mem::replace(&mut listed[block].is_used, true), block);
                        push(&mut next_frontier, (block as u32, bit))?;
                    }
                });
            }
            std::mem::swap(&mut frontier, &mut next_frontier);
            next_frontier.clear();
            distance += 1;
        }
        Ok(Some(distance))
    }
}
