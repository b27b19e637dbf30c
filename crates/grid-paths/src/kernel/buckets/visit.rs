//! Searches one tile up to a horizon.
//!
//! The cells of a bucket go through each stage together, so that no loop has a branch that depends
//! on a cost.

use bytemuck::Zeroable;
use fearless_simd::{Simd, dispatch};
use grid_core::internal::simd;

use super::agenda::{Agenda, Entry};
use super::pace::{Window, Work};
use super::queue::{Lists, Queue};
use super::stencil::{Offers, Stencil};
use super::tile::{Spot, Tile, in_halo};
use super::tilt::Keys;
use crate::kernel::tariff::Toll;

const BATCH: usize = 64;
const OFFERS: usize = size_of::<Offers>() / size_of::<f64>();
const SIGN: u64 = 1 << 63;

/// One thread's buffers.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Visitor {
    offers: [Offers; BATCH],
    lists: Lists,
}

pub(super) struct Visit<'a> {
    pub(super) stencil: &'a Stencil,
    pub(super) keys: Keys,
    pub(super) window: Window,
    pub(super) tile: &'a mut Tile,
    pub(super) agenda: &'a mut Agenda,
}

impl Visit<'_> {
    /// Expands the cells of the agenda that are due, and all that they lead to in the tile and the window.
    pub(super) fn run(self, visitor: &mut Visitor) -> Work {
        dispatch!(simd::level(), simd => match self.stencil.toll {
            Toll::Enter => self.run_for(simd, Toll::Enter, visitor),
            Toll::Leave => self.run_for(simd, Toll::Leave, visitor),
            Toll::Mean => self.run_for(simd, Toll::Mean, visitor),
        })
    }

    #[inline(always)]
    fn run_for<S: Simd>(mut self, simd: S, toll: Toll, visitor: &mut Visitor) -> Work {
        let mut work = Work { visits: 1, carried: self.agenda.waiting().len(), ..Work::default() };
        let mut queue = Queue::new(&mut visitor.lists, self.agenda.lowest(), self.window);
        let mut batch = [0; BATCH];
        work.repeated += self.admit(&mut queue);
        while queue.room() >= 8 * BATCH && queue.open_due() {
            let batch = self.take_batch(&mut queue, &mut batch);
            let count = self.draft_offers(simd, toll, batch, &mut queue, &mut visitor.offers);
            work.repeated += self.accept_offers(count, &mut queue, &visitor.offers);
            work.expanded += batch.len();
            work.batches += 1;
        }
        self.put_back(&mut queue);
        work
    }

    /// Queues the entries that are due and not outdone. Counts the cells that had a higher cost.
    #[inline(always)]
    fn admit(&mut self, queue: &mut Queue<'_>) -> usize {
        let (costs, keys, spots) = (&mut self.tile.costs, self.keys, queue.drafts().0);
        let (mut count, mut lowered) = (0, 0);
        self.agenda.take_due(keys, self.window.horizon, |Entry { cost, spot }| {
            let known = &mut costs[usize::from(spot)];
            if cost <= known.abs() {
                spots[count] = spot;
                count += usize::from(known.is_sign_negative() || known.is_infinite());
                lowered += usize::from(cost < -*known);
                *known = cost;
            }
        });
        queue.file(count, |spot, _| keys.of(spot, costs[usize::from(spot)]));
        lowered
    }

    /// A cell has an entry for each time that its cost fell. The first to be taken negates the cost.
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
            if self.tile.steps[usize::from(spot)] != 0 {
                let better = self.stencil.offer(simd, toll, self.tile, spot, offers);
                count += better.list(
                    simd,
                    spot,
                    (place * OFFERS) as u16,
                    &mut spots[count..],
                    &mut notes[count..],
                );
            } else if in_halo(spot) {
                self.agenda.leaving.push(Entry { cost: -self.tile.costs[usize::from(spot)], spot });
            }
        }
        count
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
            // As bits, a negated cost loses to any offer, and rightly: the offer was better than it.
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
