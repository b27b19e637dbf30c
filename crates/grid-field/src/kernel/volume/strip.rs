//! The lower envelopes of a *strip* of neighbouring lines, one in each lane of a vector.
//!
//! A *site* is a position at which some lane has a level. As in the flat kernel's
//! [bisection](crate::kernel::euclidean), the winners of the middle position split the sites between
//! the two halves. Here each lane has its own winner, so the halves share the sites between those.
//! Neighbouring lines have nearly the same winners, which keeps them few.
//!
//! Invariant: a part's sites include a winner of each of its cells, in every lane.

use std::ops::Range;

use fearless_simd::prelude::*;
use grid_core::Error;
use grid_core::internal::Buffer;

use super::axes::{Axis, Lane};
use crate::memory::filled;
use crate::metric::Norm;

/// The positions that are measured together, in registers.
const BLOCK: usize = 8;
/// Trying so many spare sites on a block costs as much as splitting a part.
const SPLIT_COST: usize = 16;
/// With more sites for each block than this, it is quicker to take the lines one by one.
const MOST_SITES: usize = 400;

/// Some blocks of a strip, and the sites that can win them.
struct Part {
    blocks: Range<usize>,
    sites: Range<usize>,
}

pub(super) struct Strip<L> {
    axis: Axis,
    /// A vector for each position, and for some more after the last.
    pub(super) levels: Buffer<L>,
    /// The level of each offset, from minus the axis's length up.
    offsets: Buffer<L>,
    /// A vector for each site.
    weights: Buffer<L>,
    /// For each site, where position 0 is in `offsets`.
    origins: Buffer<u32>,
    parts: Vec<Part>,
}

/// The levels from a site's `weights` and an `offset` from it.
#[inline(always)]
fn joined<S: Simd, L: Lane, const IS_GREATER: bool>(
    weights: L::Vector<S>,
    offset: L,
) -> L::Vector<S> {
    if IS_GREATER { weights.max(offset) } else { weights + offset }
}

impl<L: Lane> Strip<L> {
    pub(super) fn new(axis: Axis) -> Result<Self, Error> {
        let len = axis.len.next_multiple_of(L::LANES);
        let mut offsets = Buffer::zeroed(axis.len + len)?;
        for (at, offset) in offsets.iter_mut().enumerate() {
            *offset = L::of_gap(at.abs_diff(axis.len) as u32, axis);
        }
        Ok(Self {
            axis,
            levels: filled(len * L::LANES, L::FAR)?,
            offsets,
            weights: Buffer::aligned(len * L::LANES)?,
            origins: Buffer::zeroed(len)?,
            parts: Vec::new(),
        })
    }

    /// Lowers each level by the others in its lane. It gives up, and spoils them, if the lanes have too
    /// little in common.
    #[inline(always)]
    pub(super) fn lower<S: Simd>(&mut self, simd: S) -> bool {
        match self.axis.norm {
            Norm::Euclidean => self.bisect::<S, false>(simd),
            Norm::Chessboard => self.bisect::<S, true>(simd),
            Norm::Manhattan => {
                let (step, len) = (L::of_gap(1, self.axis), self.axis.len * L::LANES);
                scan(simd, step, self.levels[..len].chunks_exact_mut(L::LANES));
                scan(simd, step, self.levels[..len].chunks_exact_mut(L::LANES).rev());
                true
            }
        }
    }

    /// Lists the sites, and counts them.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S) -> usize {
        let (weights, origins, mut count) = (&mut *self.weights, &mut *self.origins, 0);
        for (origin, levels) in (1..=self.axis.len).rev().zip(self.levels.chunks_exact(L::LANES)) {
            let levels = L::Vector::<S>::from_slice(simd, levels);
            levels.store_slice(&mut weights[count * L::LANES..][..L::LANES]);
            origins[count] = origin as u32;
            count += usize::from(levels.simd_lt(L::FAR).any_true());
        }
        count
    }

    #[inline(always)]
    fn bisect<S: Simd, const IS_GREATER: bool>(&mut self, simd: S) -> bool {
        let (count, blocks) = (self.list(simd), self.axis.len.div_ceil(BLOCK));
        let mut tried = 0;
        self.parts.clear();
        self.parts.extend((count > 0).then_some(Part { blocks: 0..blocks, sites: 0..count }));
        while let Some(Part { blocks: mut own, mut sites }) = self.parts.pop() {
            while own.len() > 1 && own.len() * (sites.len() - 1) > SPLIT_COST {
                let middle = own.start.midpoint(own.end);
                let winners = self.winners::<S, IS_GREATER>(simd, &sites, middle * BLOCK);
                self.parts.push(Part { blocks: middle..own.end, sites: winners.start..sites.end });
                (own.end, sites.end) = (middle, winners.end);
            }
            tried += own.len() * sites.len();
            if tried > MOST_SITES * blocks {
                return false;
            }
            for block in own {
                self.try_all::<S, IS_GREATER>(simd, &sites, block * BLOCK);
            }
        }
        true
    }

    /// From the first to the last of the `sites` that is some lane's first winner of `position`.
    #[inline(always)]
    fn winners<S: Simd, const IS_GREATER: bool>(
        &self,
        simd: S,
        sites: &Range<usize>,
        position: usize,
    ) -> Range<usize> {
        let [mut least, mut site] =
            [L::FAR, L::default()].map(|it| L::Vector::<S>::splat(simd, it));
        let (mut winners, offsets) = (site, &self.offsets[position..]);
        let weights = self.weights[sites.start * L::LANES..].chunks_exact(L::LANES);
        for (weights, &origin) in weights.zip(&self.origins[sites.clone()]) {
            let weights = L::Vector::<S>::from_slice(simd, weights);
            let levels = joined::<S, L, IS_GREATER>(weights, offsets[origin as usize]);
            winners = levels.simd_lt(least).select(site, winners);
            (least, site) = (least.min(levels), site + L::from_u64(1));
        }
        // A lane with no site has no winner.
        let last = winners.reduce_max();
        let first = least.simd_lt(L::FAR).select(winners, L::Vector::<S>::splat(simd, last));
        sites.start + first.reduce_min().to_u64() as usize..sites.start + last.to_u64() as usize + 1
    }

    /// Writes the levels of the block from position `start` on.
    #[inline(always)]
    fn try_all<S: Simd, const IS_GREATER: bool>(
        &mut self,
        simd: S,
        sites: &Range<usize>,
        start: usize,
    ) {
        let mut least = [L::Vector::<S>::splat(simd, L::FAR); BLOCK];
        let offsets = &self.offsets[start..];
        let weights = self.weights[sites.start * L::LANES..].chunks_exact(L::LANES);
        for (weights, &origin) in weights.zip(&self.origins[sites.clone()]) {
            let weights = L::Vector::<S>::from_slice(simd, weights);
            let offsets = &offsets[origin as usize..origin as usize + BLOCK];
            for at in 0..BLOCK {
                least[at] = least[at].min(joined::<S, L, IS_GREATER>(weights, offsets[at]));
            }
        }
        let levels = &mut self.levels[start * L::LANES..][..BLOCK * L::LANES];
        for (least, levels) in least.iter().zip(levels.chunks_exact_mut(L::LANES)) {
            least.store_slice(levels);
        }
    }
}

/// Lowers each vector of levels to a `step` more than the one before.
#[inline(always)]
fn scan<'a, S: Simd, L: Lane>(simd: S, step: L, vectors: impl Iterator<Item = &'a mut [L]>) {
    let mut least = L::Vector::<S>::splat(simd, L::FAR);
    for levels in vectors {
        least = (least + step).min(L::Vector::<S>::from_slice(simd, levels));
        least.store_slice(levels);
    }
}

/// Copies a square of as many lines as a vector has lanes, with rows for columns. Each side has its own
/// stride.
#[inline(always)]
pub(super) fn transpose<S: Simd, L: Lane>(
    simd: S,
    (from, from_stride): (&[L], usize),
    (to, to_stride): (&mut [L], usize),
) {
    let mut rows = [L::Vector::<S>::splat(simd, L::FAR); 16];
    for (at, row) in rows.iter_mut().enumerate().take(L::LANES) {
        *row = L::Vector::<S>::from_slice(simd, &from[at * from_stride..][..L::LANES]);
    }
    // Each perfect shuffle moves one bit of the row's number to the column's.
    for _ in 0..L::LANES.ilog2() {
        let before = rows;
        for at in 0..L::LANES / 2 {
            (rows[2 * at], rows[2 * at + 1]) = before[at].interleave(before[at + L::LANES / 2]);
        }
    }
    for (at, row) in rows.iter().enumerate().take(L::LANES) {
        row.store_slice(&mut to[at * to_stride..][..L::LANES]);
    }
}
