//! Tries all the steps from a cell at once, with no branch.

use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u16x8};

use super::prefetch::prefetch;
use super::tile::{STEPS, STRIDE, Spot, Tile};
use crate::gait::Offset;
use crate::kernel::ground::Ground;
use crate::kernel::tariff::Toll;

/// From the cell above and left of a centre, to the end of the vector below it.
const SPAN: usize = 2 * STRIDE + 4;
/// Three rows and a cache line away.
const AHEAD: usize = 3 * STRIDE + 8;

/// The costs of the 3×3 cells around a centre by way of it, in rows that are padded to a vector.
pub(super) type Offers = [f64; 16];

/// A set of the 3×3 cells around a centre, row by row.
#[derive(Clone, Copy)]
pub(super) struct Neighbours(usize);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Members {
    /// What to add to the centre's spot.
    spots: [Spot; 8],
    /// Places in [`Offers`].
    offers: [u16; 8],
}

static MEMBERS: [Members; 512] = {
    let mut table = [Members { spots: [0; 8], offers: [0; 8] }; 512];
    let mut set = 0;
    while set < 512 {
        let (mut bit, mut count) = (0, 0);
        while bit < 9 {
            if set >> bit & 1 != 0 && bit != 4 {
                table[set].spots[count] =
                    ((bit / 3 * STRIDE + bit % 3) as Spot).wrapping_sub(STRIDE as Spot + 1);
                table[set].offers[count] = (bit / 3 * 4 + bit % 3) as u16;
                count += 1;
            }
            bit += 1;
        }
        set += 1;
    }
    table
};

impl Neighbours {
    /// Writes the members' spots, and their places among offers that begin at `first_offer`, and
    /// counts them. Each slice needs room for eight.
    #[inline(always)]
    pub(super) fn list<S: Simd>(
        self,
        simd: S,
        centre: Spot,
        first_offer: u16,
        spots: &mut [Spot],
        offers: &mut [u16],
    ) -> usize {
        let members = &MEMBERS[self.0 % 512];
        (u16x8::from_slice(simd, &members.spots) + centre).store_slice(&mut spots[..8]);
        (u16x8::from_slice(simd, &members.offers) + first_offer).store_slice(&mut offers[..8]);
        self.0.count_ones() as usize
    }
}

#[repr(align(32))]
pub(super) struct Stencil {
    /// What rates are multiplied by, for each row around a cell and each set of legal steps into
    /// it. An illegal step has NaN, which is never less than a cost.
    lengths: [[[f64; 4]; 8]; 3],
    /// The same, for each of [`STEPS`].
    by_way: [f64; 8],
    pub(super) toll: Toll,
}

impl Stencil {
    pub(super) fn new(ground: &Ground<'_>) -> Self {
        let mut lengths = [[[f64::NAN; 4]; 8]; 3];
        for (bit, step) in STEPS.into_iter().enumerate() {
            let (row, lane) = ((step.0 + 1) as usize, (step.1 + 1) as usize);
            for set in (0..8).filter(|set| set >> (bit - [0, 3, 5][row]) & 1 != 0) {
                lengths[row][set][lane] = charged_length(ground, step);
            }
        }
        Self {
            lengths,
            by_way: STEPS.map(|step| charged_length(ground, step)),
            toll: ground.tariff.effective_toll(),
        }
    }

    #[inline(always)]
    pub(super) fn step_cost(&self, toll: Toll, left: f64, entered: f64, way: usize) -> f64 {
        charged(toll, left, entered) * self.by_way[way]
    }

    /// Works out the offers of the cell at `spot`, whose cost is negated, and says which are better
    /// than what is known.
    ///
    /// It writes no cost: the next cell is often a neighbour, whose loads would stall on the store.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(
        &self,
        simd: S,
        toll: Toll,
        tile: &Tile,
        spot: Spot,
        offers: &mut Offers,
    ) -> Neighbours {
        let first = usize::from(spot.wrapping_sub(STRIDE as Spot + 1));
        let (costs, rates) = (&tile.costs[first..first + SPAN], &tile.rates[first..first + SPAN]);
        let steps = usize::from(tile.steps[usize::from(spot)]);
        let (negated, rate) =
            (f64x4::splat(simd, costs[STRIDE + 1]), f64x4::splat(simd, rates[STRIDE + 1]));
        // Whichever way the front moves, one of these is ahead of it.
        for ahead in [usize::from(spot) + AHEAD, usize::from(spot).wrapping_sub(AHEAD)] {
            prefetch(simd, &tile.costs, ahead);
            prefetch(simd, &tile.rates, ahead);
            prefetch(simd, &tile.steps, ahead);
        }
        let mut better = 0;
        for (row, set) in [steps & 7, steps >> 3 & 3, steps >> 5].into_iter().enumerate() {
            let entered = f64x4::from_slice(simd, &rates[row * STRIDE..][..4]);

            let offered = charged(toll, rate, entered)
                * f64x4::from_slice(simd, &self.lengths[row][set])
                - negated;
            let known = f64x4::from_slice(simd, &costs[row * STRIDE..][..4]).abs();
            offered.store_slice(&mut offers[4 * row..][..4]);
            better |= (offered.simd_lt(known).to_bitmask() as usize) << (3 * row);
        }
        Neighbours(better)
    }
}

#[inline(always)]
fn charged<T: Add<Output = T>>(toll: Toll, left: T, entered: T) -> T {
    match toll {
        Toll::Enter => entered,
        Toll::Leave => left,
        Toll::Mean => left + entered,
    }
}

/// What the rates of one of [`STEPS`] are multiplied by.
pub(super) fn charged_length(ground: &Ground<'_>, (rows, cols): (isize, isize)) -> f64 {
    ground.tariff.charged(ground.gait.length(Offset { rows, cols }))
}
