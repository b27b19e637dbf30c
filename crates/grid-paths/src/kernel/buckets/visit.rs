//! Searches one tile up to a horizon.
//!
//! The cells of a bucket go through each stage together, so that no loop has a branch that depends
//! on a cost.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use grid_core::Error;
use grid_core::internal::simd;

use super::agenda::{Agenda, Entry};
use super::corridor::follow;
use super::pace::{Window, Work};
use super::queue::{Lists, Queue};
use super::stencil::{Offers, Stencil};
use super::tile::{Spot, Tile, in_halo};
use super::tilt::Keys;
use crate::kernel::tariff::Toll;

const BATCH: usize = 64;
/// Up to this many cells are quicker one by one.
const THIN: usize = 3;
const OFFERS: usize = size_of::<Offers>() / size_of::<f64>();
const SIGN: u64 = 1 << 63;

/// One thread's buffers.
#[repr(C, align(64))]
pub(super) struct Visitor {
    offers: [Offers; BATCH],
    lists: Box<Lists>,
}

impl Visitor {
    pub(super) fn new() -> Result<Self, Error> {
        let lists = bytemuck::try_zeroed_box()
            .map_err(|()| Error::OutOfMemory { bytes: size_of::<Lists>() })?;
        Ok(Self { offers: [Offers::default(); BATCH], lists })
    }
}

pub(super) struct Visit<'a> {
    pub(super) stencil: &'a Stencil,
    pub(super) keys: Keys,
    pub(super) window: Window,
    pub(super) tile: &'a mut Tile,
    pub(super) agenda: &'a mut Agenda,
}

impl Visit<'_> {
    /// Expands the cells of the agenda that are due, and all that they lead to in the tile and the
    /// window.
    pub(super) fn run(self, visitor: &mut Visitor) -> Work {
        dispatch!(simd::level(), simd => match self.stencil.toll {
            Toll::Enter => self.run_for(simd, Toll::Enter, visitor),
            Toll::Leave => self.run_for(simd, Toll::Leave, visitor),
            Toll::Mean => self.run_for(simd, Toll::Mean, visitor),
        })
    }

    #[inline(always)]
    fn run_for<S: Simd>(mut self, simd: S, toll: Toll, visitor: &mut Visitor) -> Work {
        let mut queue = Queue::new(&mut visitor.lists, self.agenda.lowest(), self.window);
        let (mut work, mut batch) = (self.admit(&mut queue), [0; BATCH]);

        while queue.room() >= 8 * BATCH && queue.open_due() {
            let batch = self.take_batch(&mut queue, &mut batch);
            if batch.len() <= THIN {
                for &spot in batch {
                    if !self.passes_on(spot) {
                        work = work
                            + follow(
                                self.stencil,
                                toll,
                                self.tile,
                                spot,
                                &mut queue,
                                self.keys,
                                self.window.horizon,
                            );
                    }
                }
            } else {
                let count = self.draft_offers(simd, toll, batch, &mut queue, &mut visitor.offers);
                work.repeated += self.accept_offers(count, &mut queue, &visitor.offers);
            }
            work.expanded += batch.len();
            work.batches += 1;
        }
        self.put_back(&mut queue);
        work
    }

    /// Queues the entries that are due and not outdone.
    #[inline(always)]
    fn admit(&mut self, queue: &mut Queue<'_>) -> Work {
        let (costs, keys, spots) = (&mut self.tile.costs, self.keys, queue.drafts().0);
        let (mut count, mut repeated) = (0, 0);
        let carried = self.agenda.take_due(keys, self.window, |entries| {
            for &Entry { cost, spot } in entries {
                let known = costs[usize::from(spot)];
                let stands = cost <= known.abs();
                let bits = select_unpredictable(stands, cost.to_bits(), known.to_bits());
                (costs[usize::from(spot)], spots[count]) = (f64::from_bits(bits), spot);
                // As bits, these are the cells that are not queued.
                count += usize::from(stands & (known.to_bits() >= f64::INFINITY.to_bits()));
                repeated += usize::from(cost < -known);
            }
        });
        queue.file(count, |spot, _| keys.of(spot, costs[usize::from(spot)]));
        Work { visits: 1, carried, repeated, ..Work::default() }
    }

    /// A cell has an entry for each time that its cost fell. The first to be taken negates the
    /// cost.
    #[inline(always)]
    fn take_batch<'b>(
        &mut self,
        queue: &mut Queue<'_>,
        batch: &'b mut [Spot; BATCH],
    ) -> &'b [Spot] {
        let mut count = 0;
        while count < BATCH
            && let Some(spot) = queue.pop()
        {
            let cost = &mut self.tile.costs[usize::from(spot)];
            batch[count] = spot;
            count += usize::from(cost.is_sign_positive());
            *cost = f64::from_bits(cost.to_bits() | SIGN);
        }
        &batch[..count]
    }

    #[inline(always)]
    fn draft_offers<S: Simd>(
        &mut self,
        simd: S,
        toll: Toll,
        batch: &[Spot],
        queue: &mut Queue<'_>,
        offers: &mut [Offers; BATCH],
    ) -> usize {
        let ((spots, notes), mut count) = (queue.drafts(), 0);
        for (place, (&spot, offers)) in batch.iter().zip(offers).enumerate() {
            if !self.passes_on(spot) {
                let better = self.stencil.offer(simd, toll, self.tile, spot, offers);
                count += better.list(
                    simd,
                    spot,
                    (place * OFFERS) as u16,
                    &mut spots[count..],
                    &mut notes[count..],
                );
            }
        }
        count
    }

    /// Whether no step leads from `spot`. If it is another tile's, that will hear of it.
    #[inline(always)]
    fn passes_on(&mut self, spot: Spot) -> bool {
        let is_end = self.tile.steps[usize::from(spot)] == 0;
        if is_end && in_halo(spot) {
            self.agenda
                .leaving
                .push(Entry { cost: self.tile.costs[usize::from(spot)].abs(), spot });
        }
        is_end
    }

    /// Counts the cells that had left the queue.
    #[inline(always)]
    fn accept_offers(
        &mut self,
        count: usize,
        queue: &mut Queue<'_>,
        offers: &[Offers; BATCH],
    ) -> usize {
        let (costs, keys, offers, mut requeued) =
            (&mut self.tile.costs, self.keys, offers.as_flattened(), 0);
        queue.file(count, |spot, place| {
            let (offered, known) =
                (offers[usize::from(place) % offers.len()], &mut costs[usize::from(spot)]);
            requeued += usize::from(known.is_sign_negative());
            // As bits, a negated cost loses to any offer, and rightly: the offer was better than
            // it.
            *known = f64::from_bits(known.to_bits().min(offered.to_bits()));
            keys.of(spot, offered)
        });
        requeued
    }

    #[inline(always)]
    fn put_back(&mut self, queue: &mut Queue<'_>) {
        let mut batch = [0; BATCH];
        while queue.open_any() {
            for &spot in self.take_batch(queue, &mut batch) {
                let entry = Entry { cost: -self.tile.costs[usize::from(spot)], spot };
                if in_halo(spot) {
                    self.agenda.leaving.push(entry)
                } else {
                    self.agenda.add(self.keys, entry)
                }
            }
        }
    }
}
