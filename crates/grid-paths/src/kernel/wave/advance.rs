//! From one level of a wave to the next: one paid step.

use super::notes::{Notes, note_parents};
use super::{Steps, Wave};
use crate::kernel::tiles::each_side;

impl Wave {
    /// Seeds the next level. False if no paid step reaches anything new.
    ///
    /// Each tile of the front reads its neighbours, which is far cheaper than writing to them.
    #[inline(never)]
    pub(super) fn advance<N: Notes>(&mut self, steps: impl Steps) -> bool {
        let (tiling, tiles, notes) = (steps.tiling(), &mut *self.tiles, &mut *self.notes);
        let (front, queue, mut kept) = (self.front.appender(), self.queue.appender().tiles, 0);
        for &tile in &front.tiles[..front.len] {
            let index = tile as usize;
            let (seen, any) = (tiles[index].seen, steps.any(index));
            let landed = each_side!(side => {
                let (way, from) = (side as usize, tiling.beside(index, side.opposite()));
                (side.within(seen & any.leave[way]) | side.across(tiles[from].seen & steps.any(from).leave[way])) & any.enter[way]
            });
            let unseen = steps.open(index) & !seen;
            let fresh = (landed[0] | landed[1] | landed[2] | landed[3]) & unseen;
            if N::PARENTS {
                note_parents(&mut notes[index], fresh, landed);
            }
            let tile_state = &mut tiles[index];
            (tile_state.waiting, tile_state.quiet) =
                (fresh, if fresh == 0 { 0 } else { tile_state.quiet });
            queue[kept] = tile;
            kept += usize::from(fresh != 0);
            if (fresh == 0) & (unseen != 0) {
                // It leaves the front with cells still to reach, so its neighbours must wake it again.
                each_side!(side => tiles[tiling.beside(index, side)].quiet &= !side.opposite().edge());
            }
        }
        front.tiles[..kept].copy_from_slice(&queue[..kept]);
        (self.front.len, self.queue.len, self.head) = (kept, kept, 0);
        self.in_order = (4 * kept).min(self.tiles.len());
        self.level += 1;
        kept > 0
    }
}
