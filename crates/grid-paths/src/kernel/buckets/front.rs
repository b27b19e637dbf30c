//! A search from one set of ends, which advances in rounds.

use grid_core::{Cell, Error, Stage};

use super::agenda::Entry;
use super::arena::pick;
use super::crew::Crew;
use super::pace::{Pace, Window, Work};
use super::stencil::Stencil;
use super::store::{Slot, Store};
use super::tile::{Tile, cell_at, spot_of};
use super::tilt::Tilt;
use super::visit::{Visit, Visitor};
use crate::kernel::ground::Ground;

/// Less work than this many expansions is not worth sharing among threads.
pub(super) const PARALLEL_EFFORT: usize = 8000;
/// At this many expansions per cell, the generic search is quicker.
const HOPELESS_EFFORT: usize = 12;

pub(super) struct Front<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) tilt: Tilt,
    pub(super) store: &'a mut Store,
    crew: &'a mut Crew,
    stencil: Stencil,
    pace: Pace,
    /// The slots that have waiting cells, or are yet to be retired.
    listed: Vec<usize>,
    /// The slots that the last round visited or retired, in ascending order.
    handled: Vec<usize>,
    last_effort: usize,
    lowest: f64,
}

impl<'a> Front<'a> {
    pub(super) fn new(
        ground: Ground<'a>,
        tilt: Tilt,
        store: &'a mut Store,
        crew: &'a mut Crew,
        starts: &[Cell],
    ) -> Result<Self, Error> {
        store.clear();
        let (stencil, pace) = (Stencil::new(&ground), Pace::new(&ground));
        let mut front = Self {
            ground,
            tilt,
            store,
            crew,
            stencil,
            pace,
            listed: Vec::new(),
            handled: Vec::new(),
            last_effort: 0,
            lowest: 0.0,
        };
        starts.iter().try_for_each(|&start| front.offer(start, 0.0))?;
        front.find_lowest();
        Ok(front)
    }

    /// The least key that waits. Every cell whose true key is lower has its true cost, and has been
    /// expanded.
    pub(super) fn lowest(&self) -> f64 {
        self.lowest
    }

    pub(super) fn effort(&self) -> usize {
        self.pace.total().effort()
    }

    /// About how many cells are finished.
    pub(super) fn settled(&self) -> usize {
        self.pace.total().expanded.saturating_sub(self.pace.total().repeated)
    }

    pub(super) fn report(&self, settled: usize) -> Result<(), Error> {
        self.ground.monitor.report(Stage::Searching, settled, self.store.shape.area())
    }

    /// Whether the search is taking more time or memory than the generic one would.
    pub(super) fn is_hopeless(&self) -> bool {
        self.effort() / HOPELESS_EFFORT > self.store.area_touched() || self.store.is_bloated()
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &Slot> {
        self.listed.iter().map(|&slot| &self.store.slots[slot])
    }

    /// Visits every tile that has a cell due, and then passes on the cells that crossed their
    /// edges. No visit sees another of its round, so their order and their threads change nothing.
    pub(super) fn advance(&mut self, threads: usize) -> Result<(), Error> {
        let window = self.pace.next(self.lowest);
        self.choose(window)?;
        let work = self
            .visit_chosen(window, if self.last_effort < PARALLEL_EFFORT { 1 } else { threads })?;
        self.pace.record(work);
        self.last_effort = work.effort();
        self.deliver()?;
        self.find_lowest();
        Ok(())
    }

    /// Finds the slots that are due, and retires those that the search has passed.
    fn choose(&mut self, window: Window) -> Result<(), Error> {
        let Self { ground, store, listed, handled, .. } = self;
        handled.clear();
        for &index in listed.iter() {
            let slot = &mut store.slots[index];
            if slot.agenda.lowest() < window.horizon {
                handled.push(index);
                if let (false, Some(shelf)) = (slot.loaded, slot.shelf) {
                    let tile = store.tiles.get_mut(index);
                    tile.load(ground, slot.origin);
                    store.archive.restore(store.shape, shelf, slot.origin, tile);
                    slot.loaded = true;
                }
            } else if slot.agenda.lowest().is_infinite()
                && (slot.is_pinned() || slot.visited_to <= self.lowest)
            {
                slot.listed = false;
                if !slot.is_pinned() {
                    handled.push(index);
                    store.retire(index)?;
                }
            }
        }
        listed.retain(|&index| store.slots[index].listed);
        handled.sort_unstable();
        Ok(())
    }

    fn visit_chosen(&mut self, window: Window, threads: usize) -> Result<Work, Error> {
        let Self { ground, tilt, stencil, handled, crew, .. } = self;
        let Store { shape, slots, tiles, archive, .. } = self.store;
        let chosen = pick(slots.iter_mut(), handled).zip(pick(tiles.iter_mut(), handled));
        let (due, mut retired): (Vec<_>, Vec<_>) = chosen.partition(|(slot, _)| slot.listed);
        let shelve = || {
            for (slot, tile) in retired.drain(..) {
                archive.store(*shape, slot.shelf.expect("given on retiring"), slot.origin, tile);
            }
        };
        let visit = |(slot, tile): (&mut Slot, &mut Tile), visitor: &mut Visitor| {
            if !std::mem::replace(&mut slot.loaded, true) {
                tile.load(ground, slot.origin);
            }
            slot.visited_to = window.horizon;
            Visit {
                stencil,
                keys: tilt.within(slot.origin),
                window,
                tile,
                agenda: &mut slot.agenda,
            }
            .run(visitor)
        };

        crew.share(threads, shelve, due, visit)
    }

    fn deliver(&mut self) -> Result<(), Error> {
        for place in 0..self.handled.len() {
            let index = self.handled[place];
            let slot = &mut self.store.slots[index];
            let (origin, mut leaving) = (slot.origin, std::mem::take(&mut slot.agenda.leaving));
            leaving
                .drain(..)
                .try_for_each(|entry| self.offer(cell_at(origin, entry.spot), entry.cost))?;
            self.store.slots[index].agenda.leaving = leaving;
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, cell: Cell, cost: f64) -> Result<(), Error> {
        if self.store.may_lower(cell, cost) {
            let index = self.store.slot_of(cell)?;
            let slot = &mut self.store.slots[index];
            slot.agenda.add(self.tilt.within(slot.origin), Entry { cost, spot: spot_of(cell) });
            if !std::mem::replace(&mut slot.listed, true) {
                self.listed.push(index);
            }
        }
        Ok(())
    }

    fn find_lowest(&mut self) {
        self.lowest = self.listed().map(|slot| slot.agenda.lowest()).fold(f64::INFINITY, f64::min);
    }
}
