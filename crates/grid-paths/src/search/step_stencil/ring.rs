//! Passes on what the sweeps of a batch offer the cells around its blocks.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u64x4};

use super::batch::{Batch, LANES, place, place_shift};
use super::block::{BLOCK, Block, BlockCells};
use super::layout::shift;
use super::open_list::OpenList;
use super::potential::Keys;
use super::tile::Tile;
use crate::model::offset::{OFFSETS, Offset};

impl Batch {
    /// Lowers each cell of the rings that is offered less than its cost, and makes it wait.
    #[inline(always)]
    pub(super) fn offer_rings<S: Simd, const REACH: isize>(
        &self,
        simd: S,
        tile: &mut Tile,
        open_list: &mut OpenList,
        keys: Keys,
        blocks: [Block; LANES],
    ) {
        let firsts = blocks.map(|block| block.local(0));
        let potentials = f64x4::from_slice(simd, &firsts.map(|first| keys.of(first, 0.0)));
        let (never, none) = (f64x4::splat(simd, f64::INFINITY), u64x4::splat(simd, 0));
        for &side in &OFFSETS[..8] {
            let (mut lowered, mut least) = (none, never);
            for rows in within_reach(side.rows, REACH) {
                for cols in within_reach(side.cols, REACH) {
                    let step = Offset { rows, cols };
                    let locals = firsts
                        .map(|first| usize::from(first.wrapping_add_signed(shift(step) as i16)));
                    let known = f64x4::from_slice(simd, &locals.map(|local| tile.costs[local]));
                    let offer = &self.costs[place([0, 0]).wrapping_add_signed(place_shift(step))];
                    let offer = f64x4::from_slice(simd, offer);
                    for (local, &cost) in locals.into_iter().zip(offer.min(known).as_slice()) {
                        tile.costs[local] = cost;
                    }
                    let (is_lower, bit) =
                        (offer.simd_lt(known), 1 << ((rows & 7) * 8 + (cols & 7)));
                    lowered |= is_lower.select(u64x4::splat(simd, bit), none);
                    least = least.min(is_lower.select(offer + keys.rise(step), never));
                }
            }
            let least = least + potentials;
            for (lane, block) in blocks.into_iter().enumerate() {
                open_list.add(
                    BlockCells { block: block.beside(side), cells: lowered[lane] },
                    least[lane],
                );
            }
        }
    }
}

/// The rows of the block above (−1), beside (0) or below (1) that steps can reach, counted from this
/// block's first. The same holds for columns.
#[inline(always)]
fn within_reach(side: isize, reach: isize) -> Range<isize> {
    let block = BLOCK as isize;
    match side {
        ..0 => -reach..0,
        0 => 0..block,
        1.. => block..block + reach,
    }
}
