//! Row minima of a monotone matrix, by divide and conquer (as in Aggarwal, Klawe, Moran, Shor and
//! Wilber, "Geometric applications of a matrix-searching algorithm", 1987). It serves any distance.
//!
//! First the *sites* are listed: the columns whose hazard is in reach and does not lose to one of
//! its two neighbours everywhere. A site *wins* the cells that it is nearest to. The winner of the
//! middle cell splits the list between the two halves of the row, and a part with few sites tries
//! them all. Ours vectorises both steps, which repays the O(log cols) rounds.
//!
//! Invariant: a part's sites include a winner of each of its cells, because the winner never moves
//! left as the cell moves right.

use std::ops::Range;

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, Element, ones, simd};
use grid_core::{Error, dispatch};

use super::geometry::{Geometry, Point, Vector};
use crate::kernel::column_gaps::Gaps;
use crate::level::{Gap, LANES, Level, Square, WORD};

/// The vectors in a block, which is the smallest part of a row.
const BLOCK: usize = 4;
/// Trying so many spare sites on a block costs as much as splitting a part.
const SPLIT_COST: usize = 16;

/// Some blocks of a row, and the sites that can win them.
struct Part {
    blocks: Range<usize>,
    sites: Range<usize>,
}

pub(super) struct Bisection<'a, M: Geometry> {
    geometry: &'a M,
    /// The point of each site, and after the last a vector of copies of it.
    points: Point<Buffer<M::Level>>,
    weights: Buffer<M::Level>,
    count: usize,
    parts: Vec<Part>,
}

/// Some of the sites, a slice for each of their parts.
struct Sites<'a, M: Geometry> {
    geometry: &'a M,
    along: &'a [M::Level],
    radius: &'a [M::Level],
    weights: &'a [M::Level],
}

impl<'a, M: Geometry> Bisection<'a, M> {
    pub(super) fn new(geometry: &'a M, width: usize) -> Result<Self, Error> {
        let (along, weights) = (Buffer::zeroed(width + LANES)?, Buffer::zeroed(width + LANES)?);
        let radius = Buffer::zeroed(if M::IS_CURVED { width + LANES } else { 0 })?;
        Ok(Self { geometry, points: Point { along, radius }, weights, count: 0, parts: Vec::new() })
    }

    /// Lists the sites in `words` that may lie within `reach` of a cell, and counts them.
    pub(super) fn list(&mut self, gaps: Gaps<M::Gap>, words: Range<usize>, reach: f64) -> usize {
        let geometry = self.geometry;
        let (along, radius) = (&mut *self.points.along, &mut *self.points.radius);
        let (weights, aspect) = (&mut *self.weights, M::Gap::saturate(geometry.squared_aspect()));
        let count = dispatch!(simd::level(), simd => {
            let mut count = 0;
            for word in words {
                let gaps = gaps.word_and_neighbours(word);
                let beyond = M::Gap::saturate(u64::from(geometry.longest_gap(word, reach)) + 1);
                for lane in ones(contenders(simd, gaps, beyond, aspect)) {
                    let (col, gap) = (word * WORD + lane, gaps[1 + lane % WORD]);
                    let point = geometry.point(col);
                    (along[count], weights[count]) = (point.along, geometry.weight(col, gap));
                    if M::IS_CURVED {
                        radius[count] = point.radius;
                    }
                    count += 1;
                }
            }
            count
        });
        for part in
            [along, radius, weights].into_iter().filter(|part| !part.is_empty() && count > 0)
        {
            let last = part[count - 1];
            part[count..count + LANES].fill(last);
        }
        self.count = count;
        count
    }

    /// Writes the levels of `words`, given that their hazards are among the sites.
    pub(super) fn measure(&mut self, words: Range<usize>, cols: usize, levels: &mut [M::Level]) {
        let span = words.start * WORD..cols.min(words.end * WORD);
        if self.count == 0 {
            return levels[span].fill(M::Level::HIGHEST);
        }
        dispatch!(simd::level(), simd => self.bisect(simd, span, levels));
    }

    #[inline(always)]
    fn bisect<S: Simd>(&mut self, simd: S, span: Range<usize>, levels: &mut [M::Level]) {
        let lanes = Vector::<S, M>::LEN;
        let (geometry, along, weights) = (self.geometry, &*self.points.along, &*self.weights);
        let radius = if M::IS_CURVED { &*self.points.radius } else { along };
        let (all, block_cells) = (Sites { geometry, along, radius, weights }, BLOCK * lanes);
        let blocks = span.start / block_cells..span.end.div_ceil(block_cells);
        self.parts.push(Part { blocks, sites: 0..self.count });
        while let Some(Part { mut blocks, mut sites }) = self.parts.pop() {
            while blocks.len() > 1 && blocks.len() * (sites.len() - 1) > SPLIT_COST {
                let middle = blocks.start.midpoint(blocks.end);
                // A site past the last of the part can only win by a tie with that.
                let whole =
                    all.slice(sites.start..sites.start + sites.len().next_multiple_of(lanes));
                let winner =
                    (sites.start + whole.winner(simd, middle * block_cells)).min(sites.end - 1);
                self.parts.push(Part { blocks: middle..blocks.end, sites: winner..sites.end });
                (blocks.end, sites.end) = (middle, winner + 1);
            }
            let sites = all.slice(sites);
            for start in blocks.map(|block| block * block_cells) {
                sites.try_all(simd, start, &mut levels[start..start + block_cells]);
            }
        }
    }
}

/// A bit for each column of a word whose gap is under `beyond`, unless it is sure never to win.
#[inline(always)]
fn contenders<S: Simd, G: Gap>(simd: S, gaps: &[G; WORD + 2], beyond: G, aspect: G) -> u64 {
    let mut lanes = 0;
    for start in [0, LANES, 2 * LANES, 3 * LANES] {
        let left = G::Vector::<S>::from_slice(simd, &gaps[start..][..LANES]);
        let own = G::Vector::<S>::from_slice(simd, &gaps[start + 1..][..LANES]);
        let right = G::Vector::<S>::from_slice(simd, &gaps[start + 2..][..LANES]);
        // A parabola dips under both of its neighbours only if 2·own² ≤ left² + right² + 2·aspect.
        // Say that `own` is `behind` the shorter gap and has a `lead` on the longer. The test then
        // always holds if behind ≤ lead, and otherwise needs own ≤ behind² + aspect.
        let behind = own.saturating_sub(left.min(right)).min(G::from(u8::MAX));
        let lead = left.max(right).saturating_sub(own);
        let steep = own
            .min(G::from(u8::MAX) * G::from(u8::MAX))
            .simd_le((behind * behind).saturating_add(aspect));
        lanes |= ((behind.simd_le(lead) | steep) & own.simd_lt(beyond)).to_bitmask() << start;
    }
    lanes
}

impl<M: Geometry> Sites<'_, M> {
    #[inline(always)]
    fn slice(&self, range: Range<usize>) -> Self {
        let (along, radius) = (&self.along[range.clone()], &self.radius[range.clone()]);
        Self { geometry: self.geometry, along, radius, weights: &self.weights[range] }
    }

    /// The position of a site that is nearest to `col`. The sites must fill whole vectors.
    #[inline(always)]
    fn winner<S: Simd>(&self, simd: S, col: usize) -> usize {
        let (lanes, cell) = (Vector::<S, M>::LEN, splat::<S, M>(simd, self.geometry.point(col)));
        let mut least = Vector::<S, M>::splat(simd, M::Level::HIGHEST);
        let mut indices = M::Level::ramp(simd, 0);
        let mut winners = indices;
        let points = self.along.chunks_exact(lanes).zip(self.radius.chunks_exact(lanes));
        for ((along, radius), weights) in points.zip(self.weights.chunks_exact(lanes)) {
            let along = Vector::<S, M>::from_slice(simd, along);
            let sites = Point { along, radius: Vector::<S, M>::from_slice(simd, radius) };
            let levels =
                self.geometry.levels::<S>(cell, sites, Vector::<S, M>::from_slice(simd, weights));
            least = least.min(levels);
            winners = least.simd_eq(levels).select(indices, winners);
            indices += M::Level::from_u64(lanes as u64);
        }
        let lane = least.simd_eq(least.reduce_min()).to_bitmask().trailing_zeros() as usize;
        winners[lane % lanes].to_u64() as usize
    }

    /// Writes the levels of the block from column `start` on.
    #[inline(always)]
    fn try_all<S: Simd>(&self, simd: S, start: usize, levels: &mut [M::Level]) {
        let lanes = Vector::<S, M>::LEN;
        let mut cells = [self.geometry.points(simd, start, 0); BLOCK];
        for (at, cells) in cells.iter_mut().enumerate() {
            *cells = self.geometry.points(simd, start, at * lanes);
        }
        let mut least = [Vector::<S, M>::splat(simd, M::Level::HIGHEST); BLOCK];
        for ((&along, &radius), &weight) in self.along.iter().zip(self.radius).zip(self.weights) {
            let site = splat::<S, M>(simd, Point { along, radius });
            let weight = Vector::<S, M>::splat(simd, weight);
            for (least, &cells) in least.iter_mut().zip(&cells) {
                *least = least.min(self.geometry.levels::<S>(cells, site, weight));
            }
        }
        for (least, levels) in least.iter().zip(levels.chunks_exact_mut(lanes)) {
            least.store_slice(levels);
        }
    }
}

#[inline(always)]
fn splat<S: Simd, M: Geometry>(simd: S, point: Point<M::Level>) -> Point<Vector<S, M>> {
    let along = Vector::<S, M>::splat(simd, point.along);
    Point { along, radius: Vector::<S, M>::splat(simd, point.radius) }
}
