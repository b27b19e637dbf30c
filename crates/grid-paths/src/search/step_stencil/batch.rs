//! Blocks of a tile, copied side by side into the lanes of vectors.

use bytemuck::Zeroable;
use fearless_simd::f64x2;
use fearless_simd::prelude::*;

use super::block::{BLOCK, Block};
use super::layout::{HALO, LEN, LocalIndex, STRIDE};
use super::tile::Tile;
use super::tile_costs::TileCosts;
use crate::model::offset::{OFFSETS, Offset};

/// The blocks in a batch. It is the same on every CPU, so that the order of the work is too.
pub(super) const LANES: usize = 4;
pub(super) const CELLS: usize = BLOCK * BLOCK;
/// The side of a block with its *ring*: the cells outside it that its steps can reach.
pub(super) const SPAN: usize = BLOCK + 2 * HALO;

pub(super) type Plane = [[f64; LANES]; SPAN * SPAN];

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Batch {
    /// By [`place`]. The ring has only what the block offers it.
    pub(super) costs: Plane,
    /// What each cell cost in the last scan.
    pub(super) scanned: [[f64; LANES]; CELLS],
    /// By way and cell. A step that cannot be taken has an infinite cost.
    pub(super) step_costs: [[[f64; LANES]; CELLS]; OFFSETS.len()],
    /// While one way's costs are worked out, the terms of its second halves.
    pub(super) second_halves: [[f64; LANES]; CELLS],
    pub(super) rates: Plane,
    pub(super) heights: Plane,
    /// While one way's costs are worked out, its lengths, and the grade that a unit of height makes.
    pub(super) lengths: Plane,
    pub(super) factors: Plane,
}

/// Where a plane has the cell at a row and a column of the block.
#[inline(always)]
pub(super) const fn place([row, col]: [usize; 2]) -> usize {
    (row + HALO) * SPAN + col + HALO
}

/// What `step` adds to a place.
#[inline(always)]
pub(super) const fn place_shift(step: Offset) -> isize {
    step.rows * SPAN as isize + step.cols
}

/// From the first cell of a block's ring to its last, in a tile.
const EXTENT: usize = (SPAN - 1) * STRIDE + SPAN;

/// A block with its ring, in a plane of a tile. `first` is its top left cell.
#[inline(always)]
pub(super) fn around<T>(plane: &[T; LEN], first: LocalIndex) -> &[T; EXTENT] {
    plane[usize::from(first) - HALO * STRIDE - HALO..].first_chunk().expect("the halo surrounds it")
}

/// How far the first `moves` steps reach.
pub(super) const fn reach(moves: usize) -> usize {
    if moves > 8 { 2 } else { 1 }
}

impl Batch {
    /// Copies the costs, the rates and any heights of the `blocks`.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &mut self,
        simd: S,
        costs: TileCosts<'_>,
        tile: &Tile,
        blocks: [Block; LANES],
    ) {
        let firsts = blocks.map(|block| block.local(0));
        self.costs.fill([f64::INFINITY; LANES]);
        gather_block(simd, &tile.costs, firsts, &mut self.costs);
        let heights = costs.slopes.map(|(_, heights)| (heights, &mut self.heights));
        for (source, plane) in [(&tile.rates, &mut self.rates)].into_iter().chain(heights) {
            match reach(costs.moves) {
                1 => gather::<S, 1>(simd, source, firsts, plane),
                _ => gather::<S, HALO>(simd, source, firsts, plane),
            }
        }
    }

    /// Copies the costs of the blocks back to the tile.
    #[inline(always)]
    pub(super) fn store<S: Simd>(&self, simd: S, tile: &mut Tile, blocks: [Block; LANES]) {
        let firsts = blocks.map(|block| block.local(0));
        for row in 0..BLOCK {
            for col in (0..BLOCK / 2).map(|pair| 2 * pair) {
                let [left, right] = [col, col + 1].map(|col| &self.costs[place([row, col])]);
                for lane in [0, 2] {
                    let [left, right] = [left, right].map(
                        #[inline(always)]
                        |lanes| f64x2::from_slice(simd, &lanes[lane..][..2]),
                    );
                    for (lane, pair) in
                        [(lane, left.zip_low(right)), (lane + 1, left.zip_high(right))]
                    {
                        let block = &mut tile.costs[usize::from(firsts[lane])..]
                            [..(BLOCK - 1) * STRIDE + BLOCK];
                        pair.store_slice(&mut block[row * STRIDE + col..][..2]);
                    }
                }
            }
        }
    }
}

/// Copies into each lane the 8×8 cells from one of `firsts` on, which may lie in the halo.
#[inline(always)]
pub(super) fn gather_block<S: Simd>(
    simd: S,
    source: &[f64; LEN],
    firsts: [LocalIndex; LANES],
    plane: &mut Plane,
) {
    let blocks = firsts.map(|first| &source[usize::from(first)..][..(BLOCK - 1) * STRIDE + BLOCK]);
    for row in 0..BLOCK {
        for col in (0..BLOCK / 2).map(|pair| 2 * pair) {
            transpose_pairs(simd, blocks, row * STRIDE + col, &mut plane[place([row, col])..]);
        }
    }
}

/// Copies two cells of each block, from `at` on, into the lanes of two `cells`.
#[inline(always)]
fn transpose_pairs<S: Simd>(
    simd: S,
    blocks: [&[f64]; LANES],
    at: usize,
    cells: &mut [[f64; LANES]],
) {
    // `map` is not always inlined here.
    let a = f64x2::from_slice(simd, &blocks[0][at..][..2]);
    let b = f64x2::from_slice(simd, &blocks[1][at..][..2]);
    let c = f64x2::from_slice(simd, &blocks[2][at..][..2]);
    let d = f64x2::from_slice(simd, &blocks[3][at..][..2]);
    a.zip_low(b).combine(c.zip_low(d)).store_slice(&mut cells[0]);
    a.zip_high(b).combine(c.zip_high(d)).store_slice(&mut cells[1]);
}

/// Copies each block into its lane, with `MARGIN` cells of its ring.
#[inline(always)]
fn gather<S: Simd, const MARGIN: usize>(
    simd: S,
    source: &[f64; LEN],
    firsts: [LocalIndex; LANES],
    plane: &mut Plane,
) {
    let blocks = firsts.map(|first| &around(source, first)[..]);
    for row in HALO - MARGIN..HALO + BLOCK + MARGIN {
        for col in (0..BLOCK / 2 + MARGIN).map(|pair| HALO - MARGIN + 2 * pair) {
            transpose_pairs(simd, blocks, row * STRIDE + col, &mut plane[row * SPAN + col..]);
        }
    }
}
