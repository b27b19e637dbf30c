//! Breadth-first search one cell at a time, for corridors, where a tile's visit would gain a cell or two.

use grid_core::internal::push;
use grid_core::{Error, Monitor, Stage};

use super::notes::{Parents, note};
use super::{Steps, Wave};
use crate::Ends;
use crate::kernel::tiles::{bit_of, each_side};

const CELLS_PER_REPORT: usize = 1 << 17;

/// A cell, as its tile and its bit there.
#[derive(Clone, Copy, PartialEq)]
struct Spot {
    tile: usize,
    bit: u64,
}

impl Wave {
    /// Notes parents until it reaches the goal, and gives the number of steps to that.
    #[inline(never)]
    pub(super) fn crawl(
        &mut self,
        steps: impl Steps,
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<Option<usize>, Error> {
        let tiling = steps.tiling();
        self.reset::<Parents>(tiling)?;
        let [start, goal] =
            [ends.start, ends.goal].map(|end| Spot { tile: tiling.tile_of(end), bit: bit_of(end) });
        let (tiles, notes) = (&mut *self.tiles, &mut *self.notes);
        tiles[start.tile].seen = start.bit;
        self.used.push_if(true, start.tile);
        let (mut front, mut next_front, mut distance, mut until_report) =
            (vec![start], Vec::new(), 0, 0usize);
        while tiles[goal.tile].seen & goal.bit == 0 {
            if front.is_empty() {
                return Ok(None);
            }
            until_report = until_report.saturating_sub(front.len());
            if until_report == 0 {
                monitor.report(Stage::Searching, self.used.len, tiles.len())?;
                until_report = CELLS_PER_REPORT;
            }
            for &from in &front {
                let leave = steps.any(from.tile).leave;
                each_side!(side => {
                    let (within, across) = (side.within(from.bit & leave[side as usize]), side.across(from.bit & leave[side as usize]));
                    let tile = if across == 0 { from.tile } else { tiling.beside(from.tile, side) };
                    let seen = tiles[tile].seen;
                    let bit = (within | across) & !seen;
                    if bit != 0 && bit & steps.open(tile) & steps.any(tile).enter[side as usize] != 0 {
                        tiles[tile].seen = seen | bit;
                        note(&mut notes[tile], bit, side as usize);
                        self.used.push_if(seen == 0, tile);
                        push(&mut next_front, Spot { tile, bit })?;
                    }
                });
            }
            std::mem::swap(&mut front, &mut next_front);
            next_front.clear();
            distance += 1;
        }
        Ok(Some(distance))
    }
}
