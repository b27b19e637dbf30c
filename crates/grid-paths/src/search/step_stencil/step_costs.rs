//! Works out the cost of every step in a batch, so that its scans need not know the cost model.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u64x4};

use grid_core::internal::ones;

use super::batch::{Batch, CELLS, LANES, Plane, SPAN, around, gather_block, place, place_shift};
use super::block::{BLOCK, Block};
use super::layout::{HALO, LocalIndex, STRIDE, shift};
use super::tile::{Tile, every_step};
use super::tile_costs::TileCosts;
use crate::model::offset::{OFFSETS, Offset};
use crate::model::slopes::{joined, middle_height};

/// With no more cells that have an illegal step, those are forbidden one by one.
const FEW_HINDERED: u32 = 32;

/// Which cells of a block have a length of their own. It is a mask of their columns.
#[derive(Clone, Copy)]
struct Spread(usize);

impl Spread {
    /// The first of each row, which the others share.
    const ROWS: Self = Self(0);
    const CELLS: Self = Self(BLOCK - 1);

    #[inline(always)]
    fn place(self, row: usize, col: usize) -> usize {
        place([row, col & self.0])
    }
}

impl Batch {
    /// The `blocks` have been loaded.
    #[inline(always)]
    pub(super) fn find_step_costs<S: Simd>(
        &mut self,
        simd: S,
        costs: TileCosts<'_>,
        tile: &Tile,
        blocks: [Block; LANES],
    ) {
        let firsts = blocks.map(|block| block.local(0));
        for way in 0..costs.moves {
            let spread = match costs.planes {
                [] => {
                    for (row, lengths) in costs.lengths_below(firsts, way).into_iter().enumerate() {
                        self.lengths[place([row, 0])] = lengths;
                    }
                    Spread::ROWS
                }
                planes => {
                    // A step back is as long as the one that leads here.
                    let back = if way % 2 == 1 { shift(OFFSETS[way]) } else { 0 };
                    let firsts = firsts.map(|first| first.wrapping_add_signed(back as i16));
                    gather_block(simd, &planes[way / 2], firsts, &mut self.lengths);
                    Spread::CELLS
                }
            };
            self.find_costs_of_way(simd, costs, way, spread);
        }
        let hindered = blocks.map(|block| tile.hindered[block.0]);
        if hindered.iter().map(|cells| cells.count_ones()).sum::<u32>() > FEW_HINDERED {
            return self.forbid_illegal_steps(simd, costs.moves, tile, firsts);
        }

        for (lane, (block, cells)) in blocks.into_iter().zip(hindered).enumerate() {
            for cell in ones(cells) {
                let legal = tile.steps[usize::from(block.local(cell as u32))];
                for way in ones((every_step(costs.moves) & !legal).into()) {
                    self.step_costs[way][cell][lane] = f64::INFINITY;
                }
            }
        }
    }

    /// The step's lengths have been loaded.
    #[inline(always)]
    fn find_costs_of_way<S: Simd>(
        &mut self,
        simd: S,
        costs: TileCosts<'_>,
        way: usize,
        spread: Spread,
    ) {
        let Self { step_costs, second_halves, rates, heights, lengths, factors, .. } = self;
        let lengths = (&*lengths, spread);
        let (step, step_costs, shares) = (OFFSETS[way], &mut step_costs[way], costs.shares);
        let load = |lanes: &[f64; LANES]| f64x4::from_slice(simd, lanes);
        let (left, entered) = (moved(rates, Offset { rows: 0, cols: 0 }), moved(rates, step));
        let crossed = step.knight_crossing().map(|crossed| crossed.map(|step| moved(rates, step)));
        let Some((slopes, _)) = costs.slopes else {
            return match crossed {
                None => update(
                    simd,
                    step_costs,
                    lengths,
                    #[inline(always)]
                    |_, at, length| shares.step_cost(load(&left[at]), load(&entered[at]), length),
                ),
                Some([one, other]) => update(
                    simd,
                    step_costs,
                    lengths,
                    #[inline(always)]
                    |_, at, length| {
                        let crossed = [load(&one[at]), load(&other[at])];
                        shares.knight_cost(load(&left[at]), load(&entered[at]), crossed, length)
                    },
                ),
            };
        };
        let (low, high) = (moved(heights, Offset { rows: 0, cols: 0 }), moved(heights, step));
        let middle_cells = slopes.middle_cells(step);
        let parts = if middle_cells.is_some() { 2 } else { 1 };
        for at in (0..BLOCK).flat_map(|row| (0..=spread.0).map(move |col| place([row, col]))) {
            factors[at] = lengths.0[at].map(|length| slopes.grade_per_height(parts, length));
        }
        if let Some(cells) = middle_cells {
            let around = cells.map(|step| moved(heights, step));
            for row in 0..BLOCK {
                for col in 0..BLOCK {
                    let factor = &factors[spread.place(row, col)];
                    let (cell, at) = (row * BLOCK + col, row * SPAN + col);
                    let middle = middle_height(around.map(
                        #[inline(always)]
                        |heights| load(&heights[at]),
                    ));
                    ((middle - load(&low[at])) * load(factor)).store_slice(&mut step_costs[cell]);
                    ((load(&high[at]) - middle) * load(factor))
                        .store_slice(&mut second_halves[cell]);
                }
            }
        } else {
            update(
                simd,
                step_costs,
                (factors, spread),
                #[inline(always)]
                |_, at, factor| (load(&high[at]) - load(&low[at])) * factor,
            );
        }
        for terms in [&mut *step_costs, second_halves].into_iter().take(parts) {
            slopes.to_terms(terms.as_flattened_mut());
        }
        if parts == 2 {
            for (first, second) in step_costs.iter_mut().zip(&*second_halves) {
                joined(load(first), load(second)).store_slice(first);
            }
        }
        let never = f64x4::splat(simd, f64::INFINITY);
        update(
            simd,
            step_costs,
            lengths,
            #[inline(always)]
            |term, at, length| {
                let (left, entered) = (load(&left[at]), load(&entered[at]));
                let level_cost = match crossed {
                    None => shares.step_cost(left, entered, length),
                    Some([one, other]) => shares.knight_cost(
                        left,
                        entered,
                        [load(&one[at]), load(&other[at])],
                        length,
                    ),
                };
                // A slope that forbids a step makes its cost NaN.
                let cost = slopes.cost.apply(level_cost, term, length);
                cost.simd_lt(never).select(cost, never)
            },
        );
    }

    #[inline(always)]
    fn forbid_illegal_steps<S: Simd>(
        &mut self,
        simd: S,
        moves: usize,
        tile: &Tile,
        firsts: [LocalIndex; LANES],
    ) {
        let (blocks, never) =
            (firsts.map(|first| around(&tile.steps, first)), f64x4::splat(simd, f64::INFINITY));
        for row in 0..BLOCK {
            let rows = blocks.map(|steps| &steps[(row + HALO) * STRIDE + HALO..][..BLOCK]);
            for col in 0..BLOCK {
                let steps = u64x4::from_fn(simd, |lane| rows[lane][col].into());
                for (way, step_costs) in self.step_costs[..moves].iter_mut().enumerate() {
                    let (cost, bit) = (&mut step_costs[row * BLOCK + col], 1 << way);
                    let is_legal = (steps & bit).simd_eq(u64x4::splat(simd, bit));
                    is_legal.select(f64x4::from_slice(simd, cost), never).store_slice(cost);
                }
            }
        }
    }
}

/// The cells that lie one `step` from those of the block, in rows of [`SPAN`].
#[inline(always)]
fn moved(plane: &Plane, step: Offset) -> &[[f64; LANES]; (BLOCK - 1) * SPAN + BLOCK] {
    plane[place([0, 0]).wrapping_add_signed(place_shift(step))..]
        .first_chunk()
        .expect("in the ring")
}

/// Replaces each cell's value by a `formula` of it, the cell's index in [`moved`], and its length.
#[inline(always)]
fn update<S: Simd>(
    simd: S,
    values: &mut [[f64; LANES]; CELLS],
    (lengths, spread): (&Plane, Spread),
    formula: impl Fn(f64x4<S>, usize, f64x4<S>) -> f64x4<S>,
) {
    for row in 0..BLOCK {
        for col in 0..BLOCK {
            let length = f64x4::from_slice(simd, &lengths[spread.place(row, col)]);
            let value = &mut values[row * BLOCK + col];
            formula(f64x4::from_slice(simd, value), row * SPAN + col, length).store_slice(value);
        }
    }
}
