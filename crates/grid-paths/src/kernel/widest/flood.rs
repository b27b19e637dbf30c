//! One end's flood: what it has reached, and where it was stopped.

use grid_core::Error;
use grid_core::internal::push;

use super::sheet::{Round, Sheet};
use crate::kernel::relief::{Rank, Relief};
use crate::kernel::tiles::{Place, Side, each_side, flood};

/// A tile where a kept flood was stopped, and the best rank that stopped it there.
#[derive(Clone, Copy, Debug)]
struct Rim {
    tile: u32,
    rank: Rank,
}

/// What a tile held before this round.
#[derive(Clone, Copy, Debug)]
struct Logged {
    tile: u32,
    seen: u64,
}

#[derive(PartialEq, Eq)]
pub(super) enum Visit {
    Apart,
    Touched,
}

#[derive(Debug, Default)]
pub(super) struct Flood {
    end: usize,
    target: Place,
    stack: Vec<u32>,
    log: Vec<Logged>,
    kept: Vec<u32>,
    rim: Vec<Rim>,
}

impl Flood {
    /// Wipes the last search from `sheet`.
    pub(super) fn reset(&mut self, sheet: &mut Sheet, end: usize) {
        self.end = end;
        self.undo(sheet);
        self.kept.drain(..).for_each(|tile| sheet.tiles[tile as usize].seen[end] = 0);
        self.rim.clear();
    }

    /// Starts a round, from wherever the new floor lets the flood over its rim.
    pub(super) fn resume(&mut self, round: &Round<'_>, target: Place) -> Result<(), Error> {
        self.target = target;
        self.stack.clear();
        self.rim
            .iter()
            .filter(|rim| rim.rank >= round.floor)
            .try_for_each(|rim| push(&mut self.stack, rim.tile))
    }

    #[inline(always)]
    pub(super) fn next_tile(&mut self) -> Option<usize> {
        self.stack.pop().map(|tile| tile as usize)
    }

    /// Floods one tile from its neighbours, and from `sources`.
    #[inline(always)]
    pub(super) fn visit(
        &mut self,
        sheet: &mut Sheet,
        round: &Round<'_>,
        index: usize,
        sources: u64,
    ) -> Result<Visit, Error> {
        let (end, tiling) = (self.end & 1, round.tiling);
        let place = tiling.place(index);
        if !tiling.contains(place) {
            return Ok(Visit::Apart);
        }
        sheet.refresh(round, index, place)?;
        let tile = &mut sheet.tiles[index];
        if tile.logged >> end & 1 == 0 {
            tile.logged |= 1 << end;
            push(&mut self.log, Logged { tile: index as u32, seen: tile.seen[end] })?;
        }
        let unseen = tile.open & !tile.seen[end];
        let entering =
            if unseen == 0 { 0 } else { (sheet.halo(round, end, index) | sources) & unseen };
        let fresh = match (entering, unseen) {
            (0, _) => return Ok(Visit::Apart),
            (_, u64::MAX) => unseen,
            _ if round.diagonal => flood_diagonally(entering, unseen),
            _ => flood(entering, [unseen; 4]),
        };
        let tile = &mut sheet.tiles[index];
        tile.seen[end] |= fresh;
        if fresh & tile.seen[1 - end] != 0 {
            return Ok(Visit::Touched);
        }

        let mut landed = each_side!(side => side.across(fresh));
        if round.diagonal {
            for (along, across) in [
                (Side::Down, Side::Right),
                (Side::Down, Side::Left),
                (Side::Up, Side::Right),
                (Side::Up, Side::Left),
            ] {
                self.offer(
                    sheet,
                    tiling.beside(tiling.beside(index, along), across),
                    across.across(along.across(fresh)),
                )?;
                landed[along as usize] |= across.within(along.across(fresh));
                landed[across as usize] |= along.within(across.across(fresh));
            }
        }
        for side in place.sides_toward(self.target) {
            self.offer(sheet, tiling.beside(index, side), landed[side as usize])?;
        }
        Ok(Visit::Apart)
    }

    #[inline(always)]
    fn offer(&mut self, sheet: &Sheet, tile: usize, cells: u64) -> Result<(), Error> {
        if cells & !sheet.tiles[tile].seen[self.end & 1] != 0 {
            push(&mut self.stack, tile as u32)
        } else {
            Ok(())
        }
    }

    pub(super) fn undo(&mut self, sheet: &mut Sheet) {
        for Logged { tile, seen } in self.log.drain(..) {
            let tile = &mut sheet.tiles[tile as usize];
            tile.seen[self.end] = seen;
            tile.logged &= !(1 << self.end);
        }
    }

    /// Makes an enclosed flood's round final, and gives the best rank on its rim.
    pub(super) fn keep(&mut self, sheet: &Sheet, round: &Round<'_>) -> Result<Option<Rank>, Error> {
        self.rim.retain(|rim| rim.rank < round.floor);
        for logged in &mut self.log {
            let index = logged.tile as usize;
            let seen = sheet.tiles[index].seen[self.end];
            if std::mem::replace(&mut logged.seen, seen) == 0 {
                push(&mut self.kept, logged.tile)?;
            }
            let stopped = sheet.halo(round, self.end, index) & !seen;
            if let Some(rank) = best_rank(round.relief, round.tiling.place(index), stopped) {
                push(&mut self.rim, Rim { tile: logged.tile, rank })?;
            }
        }
        Ok(self.rim.iter().map(|rim| rim.rank).max())
    }
}

/// The best rank among `cells` of the tile at `place`, other than walls.
fn best_rank(relief: &Relief<'_>, place: Place, mut cells: u64) -> Option<Rank> {
    let mut best = None;
    while cells != 0 {
        let cell = place.cell(cells.trailing_zeros());
        cells &= cells - 1;
        if relief.walls.shape().contains(cell) && !relief.walls.contains(cell) {
            best = best.max(Some(relief.rank(cell)));
        }
    }
    best
}

fn flood_diagonally(mut cells: u64, open: u64) -> u64 {
    loop {
        let wide = cells | Side::Right.within(cells) | Side::Left.within(cells);
        let grown = (wide | Side::Down.within(wide) | Side::Up.within(wide)) & open;
        if grown == cells {
            return cells;
        }
        cells = grown;
    }
}
