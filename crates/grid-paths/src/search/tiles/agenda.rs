//! The tiles that wait for a visit, and which of them are due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::Zeroable;
use grid_core::Error;
use grid_core::internal::{Buffer, Element, push};

use super::tiling::Tiling;
use super::window::Lowered;
use crate::collections::out_of_memory;

/// The horizon lies as far ahead of the lowest key as that has risen in so many rounds. So it follows the
/// quickest part of the front, whatever the scale of the costs.
const LOOK_AHEAD: usize = 16;
/// A key that is so many times as far ahead will probably fall again, as in a dear wall beside a winding way. So it
/// is not passed on yet.
const LIMIT: f64 = 16.0;

/// Cells of one tile whose costs have fallen.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Call {
    pub(super) tile: usize,
    /// The least of their keys.
    pub(super) key: f64,
    pub(super) lowered: Lowered,
}

/// A tile to visit.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Due {
    pub(super) tile: usize,
    pub(super) lowered: Lowered,
    /// Higher keys may wait.
    pub(super) limit: f64,
}

#[derive(Clone, Copy, Default, Zeroable)]
struct Entry {
    key: f64,
    lowered: Lowered,
    /// The cells of the calls that were past the limit, and their least key.
    later: Lowered,
    later_key: f64,
    is_waiting: bool,
    /// The round in which it began to wait.
    since: u32,
    /// The neighbour that last came before it, which probably still does.
    after: u32,
    is_near: bool,
    /// It is set only while a round is planned.
    is_ready: bool,
}

pub(super) struct Agenda {
    entries: Buffer<Entry>,
    /// The waiting tiles that the horizon has reached. Each round looks at all of them.
    near: Vec<u32>,
    /// The others by their keys, among entries that are out of date.
    far: BinaryHeap<Reverse<(u64, u32)>>,
    horizon: f64,
    limit: f64,
    /// The lowest keys of the last rounds.
    history: [f64; LOOK_AHEAD],
    rounds: usize,
}

impl Agenda {
    pub(super) fn new(tiling: &Tiling) -> Result<Self, Error> {
        Ok(Self {
            entries: Buffer::sparse(tiling.len())?,
            near: Vec::new(),
            far: BinaryHeap::new(),
            horizon: f64::NEG_INFINITY,
            limit: f64::INFINITY,
            history: [0.0; _],
            rounds: 0,
        })
    }

    pub(super) fn clear(&mut self) {
        let waiting = self.near.drain(..).chain(self.far.drain().map(|Reverse((_, tile))| tile));
        waiting.for_each(|tile| self.entries[tile as usize] = Entry::default());
        (self.horizon, self.limit, self.rounds) = (f64::NEG_INFINITY, f64::INFINITY, 0);
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = (usize, Lowered)> {
        let far = self.far.iter().filter(|&&Reverse(entry)| self.is_current(entry));
        self.near.iter().chain(far.map(|Reverse((_, tile))| tile)).map(|&tile| {
            let Entry { mut lowered, later, .. } = self.entries[tile as usize];
            lowered |= later;
            (tile as usize, lowered)
        })
    }

    /// The order of a round's calls changes nothing.
    #[inline]
    pub(super) fn add(&mut self, Call { tile, key, lowered }: Call) -> Result<(), Error> {
        let (entry, tile) = (&mut self.entries[tile], tile as u32);
        if !std::mem::replace(&mut entry.is_waiting, true) {
            (entry.key, entry.later_key) = (f64::INFINITY, f64::INFINITY);
            (entry.since, entry.after) = (self.rounds as u32, tile);
        }
        if key > self.limit {
            entry.later |= lowered;
            entry.later_key = entry.later_key.min(key);
        } else {
            entry.lowered |= lowered;
        }
        if key >= entry.key {
            return Ok(());
        }
        entry.key = key;
        if entry.is_near {
            Ok(())
        } else if key <= self.horizon {
            entry.is_near = true;
            push(&mut self.near, tile)
        } else {
            self.far.try_reserve(1).map_err(out_of_memory::<(u64, u32)>(self.far.len()))?;
            self.far.push(Reverse((key.to_key(), tile)));
            Ok(())
        }
    }

    /// The least key that waits: infinite if none does.
    pub(super) fn lowest(&mut self) -> f64 {
        let far = self.nearest_far().map_or(f64::INFINITY, |tile| self.entries[tile].key);
        let keys = self.near.iter().map(|&tile| self.entries[tile as usize].key);
        keys.fold(far, |least, key| if key < least { key } else { least })
    }

    /// Begins a round, and gives `take` each tile that is due. The one with the `lowest` key is among them.
    pub(super) fn take_due(
        &mut self,
        tiling: &Tiling,
        lowest: f64,
        mut take: impl FnMut(Due) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.move_horizon(lowest)?;
        let ready = self.sift(0, |agenda, tile| agenda.make_ready(tiling, tile));
        let kept = self.sift(ready, |agenda, tile| {
            let is_rival =
                |other: usize| agenda.entries[other].is_ready && agenda.comes_before(other, tile);
            tiling.find_around(tile, is_rival).is_none()
        });
        self.near[ready..kept]
            .iter()
            .for_each(|&tile| self.entries[tile as usize].is_ready = false);
        while self.near.len() > kept {
            let (tile, limit) = (self.near.swap_remove(self.near.len() - 1) as usize, self.limit);
            let Entry { mut lowered, later, later_key, .. } =
                std::mem::take(&mut self.entries[tile]);
            if later_key <= limit {
                lowered |= later;
            } else if !later.is_empty() {
                self.add(Call { tile, key: later_key, lowered: later })?;
            }
            take(Due { tile, lowered, limit })?;
        }
        Ok(())
    }

    /// Of the near tiles from `first` on, moves those that pass `test` to the end. Gives where they begin.
    #[inline]
    fn sift(&mut self, first: usize, test: impl Fn(&mut Self, usize) -> bool) -> usize {
        let mut kept = self.near.len();
        for position in (first..kept).rev() {
            if test(self, self.near[position] as usize) {
                kept -= 1;
                self.near.swap(position, kept);
            }
        }
        kept
    }

    fn move_horizon(&mut self, lowest: f64) -> Result<(), Error> {
        if self.rounds == 0 {
            self.history.fill(lowest);
        }
        let before = std::mem::replace(&mut self.history[self.rounds % LOOK_AHEAD], lowest);
        let ahead = (lowest - before).max(0.0);
        (self.horizon, self.rounds) = (lowest + ahead, self.rounds + 1);
        self.limit = if ahead > 0.0 { lowest + LIMIT * ahead } else { f64::INFINITY };
        while let Some(tile) = self.nearest_far()
            && self.entries[tile].key <= self.horizon
        {
            push(&mut self.near, tile as u32)?;
            self.entries[tile].is_near = true;
        }
        Ok(())
    }

    fn nearest_far(&mut self) -> Option<usize> {
        loop {
            let Reverse(entry) = *self.far.peek()?;
            if self.is_current(entry) {
                return Some(entry.1 as usize);
            }
            self.far.pop();
        }
    }

    #[inline]
    fn is_current(&self, (key, tile): (u64, u32)) -> bool {
        let entry = &self.entries[tile as usize];
        entry.is_waiting && !entry.is_near && entry.key.to_key() == key
    }

    #[inline]
    fn make_ready(&mut self, tiling: &Tiling, tile: usize) -> bool {
        let Entry { key, after, .. } = self.entries[tile];
        if key > self.horizon || self.comes_before(after as usize, tile) {
            return false;
        }
        let earlier = tiling.find_beside(tile, |other| self.comes_before(other, tile));
        let entry = &mut self.entries[tile];
        (entry.after, entry.is_ready) = (earlier.unwrap_or(tile) as u32, earlier.is_none());
        entry.is_ready
    }

    /// Of equal keys, the older comes first, so that a plateau is crossed evenly. Then the order is
    /// scrambled, or each tile would wait for the one before it.
    #[inline(always)]
    fn comes_before(&self, one: usize, other: usize) -> bool {
        let rank = |tile: usize| {
            let Entry { key, since, .. } = self.entries[tile];
            (key, since, (tile as u32).wrapping_mul(0x9E37_79B9))
        };
        self.entries[one].is_waiting && rank(one) < rank(other)
    }
}
