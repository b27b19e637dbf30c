//! One search from the sources, which advances in rounds.

use grid_core::internal::push;
use grid_core::{Cell, Error, Monitor, Shape, Stage};

use super::archive::Archive;
use super::arena::pick;
use super::delta::DeltaController;
use super::stencil::{Relaxed, Stencil, Tile, Visit, Work};
use super::tile_cache::{Slot, TileCache};
use super::workers::Workers;
use crate::model::outcome::Reached;
use crate::model::sources::{Source, Sources};

/// A search goes this much past what it needs, to allow for the rounding of keys.
pub(super) const MARGIN: f64 = 1.0 + 1e-12;

/// Less work than this many expansions is not worth sharing among threads.
pub(super) const PARALLEL_EFFORT: usize = 3000;

/// At this many expansions per cell, A* is quicker.
const WORK_LIMIT: usize = 8;

/// The memory of one search, which the next on a map of that shape can use again.
pub(crate) struct Memory<T: Tile> {
    pub(crate) cache: TileCache<T>,
    workers: Workers<T::Scratch>,
}

impl<T: Tile> Memory<T> {
    pub(super) fn new(shape: Shape, archive: Archive) -> Result<Self, Error> {
        Ok(Self { cache: TileCache::new(shape, archive)?, workers: Workers::new() })
    }

    /// What is `kept` if it suits `shape`, and otherwise new memory, which is then kept.
    pub(crate) fn sized(kept: &mut Option<Self>, shape: Shape) -> Result<&mut Self, Error> {
        let old = kept.take().filter(|memory| memory.cache.tiling.shape == shape);
        Ok(kept.insert(old.map_or_else(|| Self::new(shape, Archive::sparing::<T>(shape)?), Ok)?))
    }
}

impl<T: Tile> std::fmt::Debug for Memory<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.cache.fmt(f)
    }
}

pub(crate) struct Search<'a, S: Stencil> {
    stencil: &'a S,
    monitor: &'a Monitor,
    pub(super) cache: &'a mut TileCache<S::Tile>,
    workers: &'a mut Workers<<S::Tile as Tile>::Scratch>,
    delta: DeltaController,
    /// The slots that have waiting cells, or are yet to be evicted.
    listed: Vec<usize>,
    /// The slots that the last round visited or evicted, in ascending order.
    handled: Vec<usize>,
    last_effort: usize,
    lowest: f64,
}

impl<'a, S: Stencil> Search<'a, S> {
    /// No source may have a negative cost.
    pub(crate) fn new(
        stencil: &'a S,
        sources: Sources<'_>,
        monitor: &'a Monitor,
        Memory { cache, workers }: &'a mut Memory<S::Tile>,
    ) -> Result<Self, Error> {
        cache.clear();
        let (delta, listed, handled) =
            (DeltaController::new(stencil.deltas()), Vec::new(), Vec::new());
        let mut search = Self {
            stencil,
            monitor,
            cache,
            workers,
            delta,
            listed,
            handled,
            last_effort: 0,
            lowest: 0.0,
        };
        for Source { cell, cost, .. } in sources.iter() {
            search.offer(Reached { cell, cost }.into())?;
        }
        search.find_lowest();
        Ok(search)
    }

    /// The least key that waits. Every cell whose true key is lower has its true cost, and has been
    /// expanded.
    pub(super) fn lowest(&self) -> f64 {
        self.lowest
    }

    /// A goal's cost less its key. With several `goals`, they must have one potential.
    pub(super) fn key_offset(&self, goals: Sources<'_>) -> f64 {
        goals.cells.first().map_or(0.0, |&goal| -self.stencil.potential(goal))
    }

    pub(super) fn effort(&self) -> usize {
        self.delta.total().effort
    }

    pub(super) fn report(&self, cells: usize) -> Result<(), Error> {
        self.monitor.report(Stage::Searching, cells, self.cache.tiling.shape.area())
    }

    /// Whether the search is taking more time or memory than A* would.
    pub(super) fn is_over_work_limit(&self) -> bool {
        self.effort() / WORK_LIMIT > self.cache.area_touched() || self.cache.is_bloated()
    }

    /// The cells that wait in the tiles that `has_tile`, and what is offered to those tiles.
    pub(super) fn waiting(&self, has_tile: impl Fn(Cell) -> bool) -> impl Iterator<Item = Reached> {
        let slots = self
            .listed
            .iter()
            .map(|&index| (&self.cache.slots[index], &self.cache.tiles.get(index)[0]));
        slots.filter(move |(slot, _)| has_tile(slot.origin)).flat_map(|(slot, tile)| {
            tile.waiting(&slot.state, slot.origin)
                .chain(slot.inbox.iter().map(|&offer| offer.into()))
        })
    }

    /// Visits every tile that has a cell due, and then passes on their offers. No visit sees another of
    /// its round, so their order and their threads change nothing.
    pub(super) fn advance(&mut self, threads: usize) -> Result<(), Error> {
        let horizon = self.delta.next(self.lowest);
        self.choose(horizon)?;
        let work = self
            .visit_chosen(horizon, if self.last_effort < PARALLEL_EFFORT { 1 } else { threads })?;
        self.delta.record(work);
        self.last_effort = work.effort;
        self.deliver()?;
        self.find_lowest();
        Ok(())
    }

    /// Finds the slots that are due, and evicts those that the search has passed.
    fn choose(&mut self, horizon: f64) -> Result<(), Error> {
        let Self { stencil, cache, listed, handled, .. } = self;
        handled.clear();
        for &index in listed.iter() {
            let slot = &mut cache.slots[index];
            if slot.lowest < horizon {
                push(handled, index)?;
                if let (false, Some(page)) = (slot.loaded, slot.page) {
                    let tile = &mut cache.tiles.get_mut(index)[0];
                    stencil.load(slot.origin, tile, &mut slot.state)?;
                    cache.archive.restore(&cache.tiling, page, slot.origin, tile);
                    slot.loaded = true;
                }
            } else if slot.lowest.is_infinite()
                && (slot.is_pinned() || slot.final_at <= self.lowest)
            {
                slot.listed = false;
                if !slot.is_pinned() {
                    push(handled, index)?;
                    cache.evict(index)?;
                }
            }
        }
        listed.retain(|&index| cache.slots[index].listed);
        handled.sort_unstable();
        Ok(())
    }

    fn visit_chosen(&mut self, horizon: f64, threads: usize) -> Result<Work, Error> {
        let Self { stencil, handled, workers, .. } = self;
        let TileCache { tiling, slots, tiles, archive, .. } = self.cache;
        let chosen = pick(slots.iter_mut(), handled).zip(pick(tiles.iter_mut(), handled));
        let (due, mut evicted): (Vec<_>, Vec<_>) = chosen.partition(|(slot, _)| slot.listed);
        let archive_evicted = || {
            for (slot, tile) in evicted.drain(..) {
                archive.store(tiling, slot.page.expect("given on eviction"), slot.origin, tile);
            }
        };
        workers.share(threads, archive_evicted, due, |(slot, tile): (&mut Slot<_>, _), scratch| {
            let Slot { origin, ref mut state, ref mut inbox, ref mut outbox, .. } = *slot;
            if !std::mem::replace(&mut slot.loaded, true) {
                stencil.load(origin, tile, state)?;
            }
            let Relaxed { work, lowest } =
                stencil.relax(Visit { origin, horizon, tile, state, scratch, inbox, outbox })?;
            inbox.clear();
            slot.lowest = lowest;
            if lowest.is_infinite() && !slot.is_pinned() {
                slot.final_at = stencil.final_key(origin, tile);
            }
            Ok(work)
        })
    }

    fn deliver(&mut self) -> Result<(), Error> {
        for position in 0..self.handled.len() {
            let index = self.handled[position];
            let mut outbox = std::mem::take(&mut self.cache.slots[index].outbox);
            outbox.drain(..).try_for_each(|offer| self.offer(offer))?;
            self.cache.slots[index].outbox = outbox;
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, offer: <S::Tile as Tile>::Offer) -> Result<(), Error> {
        let Reached { cell, cost } = offer.into();
        let Some(index) = self.cache.slot_to_offer(cell, cost)? else { return Ok(()) };
        let slot = &mut self.cache.slots[index];
        slot.lowest = slot.lowest.min(cost + self.stencil.potential(cell));
        if !std::mem::replace(&mut slot.listed, true) {
            push(&mut self.listed, index)?;
        }
        push(&mut slot.inbox, offer)
    }

    fn find_lowest(&mut self) {
        let keys = self.listed.iter().map(|&index| self.cache.slots[index].lowest);
        self.lowest = keys.fold(f64::INFINITY, f64::min);
    }
}
