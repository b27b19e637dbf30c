//! One level of a wave: all that free steps reach.

use super::list::TileList;
use super::notes::{Notes, note, note_parents};
use super::{Steps, Tile, Wave};
use crate::kernel::tiles::{Place, each_side, flood};

/// Why [`Wave::flood`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    LevelDone,
    OutOfVisits,
    Halted,
}

/// When a flood must halt.
pub(super) trait Watch: Copy {
    /// Asked of every tile when it is first reached, and now and then after that.
    #[inline(always)]
    fn halts_in(self, _tile: usize) -> bool {
        false
    }

    /// Asked of all the cells that are reached.
    #[inline(always)]
    fn halts_at(self, _tile: usize, _cells: u64) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub(super) struct Unwatched;

impl Watch for Unwatched {}

impl Wave {
    /// Follows free steps for up to `visits` tiles.
    #[inline(never)]
    pub(super) fn flood<N: Notes>(
        &mut self,
        steps: impl Steps,
        target: Place,
        visits: usize,
        watch: impl Watch,
    ) -> Pause {
        let (tiling, level, in_order) = (steps.tiling(), self.level, self.in_order);
        let (tiles, notes, mut queue) = (&mut *self.tiles, &mut *self.notes, self.queue.appender());
        let (mut head, mut remaining) = (self.head, visits);
        let pause = loop {
            if head == queue.len {
                break Pause::LevelDone;
            }
            if remaining == 0 {
                break Pause::OutOfVisits;
            }
            remaining -= 1;
            let tile = if head < in_order {
                head += 1;
                queue.tiles[head - 1]
            } else {
                queue.len -= 1;
                queue.tiles[queue.len]
            } as usize;

            let (Tile { seen, waiting, quiet }, free) = (tiles[tile], steps.free(tile));
            let unseen = steps.open(tile) & !seen;
            let enterable = each_side!(side => free.entered_within(side) & unseen);
            let reached = flood(waiting, enterable);
            (tiles[tile].seen, tiles[tile].waiting) = (seen | reached, 0);
            if N::LEVELS {
                note(&mut notes[tile], reached, level);
            }
            if N::PARENTS {
                note_parents(
                    &mut notes[tile],
                    reached & !waiting,
                    each_side!(side => side.within(reached) & enterable[side as usize]),
                );
            }

            let landed = each_side!(side => {
                let next = tiling.beside(tile, side);
                let stepped = side.across(reached & free.leave[side as usize]) & steps.free(next).enter[side as usize];
                stepped & steps.open(next) & !tiles[next].reached()
            });
            if landed[0] | landed[1] | landed[2] | landed[3] != 0 {
                let woken = each_side!(side => {
                    let (next, landed) = (tiling.beside(tile, side), landed[side as usize]);
                    if N::PARENTS {
                        note(&mut notes[next], landed, side as usize);
                    }
                    let waiting = tiles[next].waiting;
                    tiles[next].waiting = waiting | landed;
                    (waiting == 0) & (landed != 0)
                });
                if head < in_order {
                    each_side!(side => queue.push_if(woken[side as usize], tiling.beside(tile, side)));
                } else {
                    for side in tiling.place(tile).sides_toward(target) {
                        queue.push_if(woken[side as usize], tiling.beside(tile, side));
                    }
                }
            }
            if reached & !quiet != 0 {
                self.used.push_if(seen == 0, tile);
                enlist(tiles, &mut self.front, steps, tile, reached);
                if watch.halts_in(tile) {
                    break Pause::Halted;
                }
            }
            if watch.halts_at(tile, reached) {
                break Pause::Halted;
            }
        };
        (self.queue.len, self.head) = (queue.len, head);
        self.visits += visits - remaining;
        pause
    }
}

/// Adds `tile` to the `front`, with each neighbour that a step from the `reached` cells may enter.
#[inline(always)]
fn enlist(tiles: &mut [Tile], front: &mut TileList, steps: impl Steps, tile: usize, reached: u64) {
    let (quiet, mut list) = (tiles[tile].quiet, front.appender());
    list.push_if(quiet & Tile::INTERIOR == 0, tile);
    let loud = each_side!(side => {
        let (next, touched) = (steps.tiling().beside(tile, side), reached & side.edge() != 0);
        let wanted = touched & (steps.open(next) & !tiles[next].seen & side.opposite().edge() != 0);
        list.push_if(wanted & (tiles[next].quiet & Tile::INTERIOR == 0), next);
        tiles[next].quiet |= Tile::INTERIOR & u64::from(wanted).wrapping_neg();
        side.edge() & u64::from(!touched & (quiet & side.edge() == 0)).wrapping_neg()
    });
    tiles[tile].quiet = !(loud[0] | loud[1] | loud[2] | loud[3]);
    front.len = list.len;
}
