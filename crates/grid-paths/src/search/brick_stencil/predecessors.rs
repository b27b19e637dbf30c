//! Finds the cell before every cell of a volume's surface.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, Meter, for_each, simd};
use grid_core::{Cell, Error, Grid, Stage, dispatch};

use super::brick::{self, Brick, SIDE, for_rows, local_of, rows_around, widen};
use crate::model::cube;
use crate::model::problem::Problem;

/// Gives each cell the index of a cheaper one that leads to it at its cost, or else the highest `u32`.
pub(crate) fn steps_down(
    problem: &Problem<'_>,
    costs: &Grid<f64>,
    parents: &mut [u32],
) -> Result<(), Error> {
    let (shape, lengths) = (costs.shape(), brick::lengths(problem));
    let meter = Meter::new(problem.monitor, Stage::Searching, shape.area());
    let slab = SIDE.min(shape.slices()) * shape.rows() * shape.cols();
    for_each(shape.area(), parents.chunks_mut(slab).enumerate(), |(position, parents)| {
        let (mut bricks, first) = (Buffer::<Brick>::zeroed(1)?, position * SIDE);
        let (brick, slices) = (&mut bricks[0], first..shape.slices().min(first + SIDE));
        for row in (0..shape.rows()).step_by(SIDE) {
            let rows = row..shape.rows().min(row + SIDE);
            for col in (0..shape.cols()).step_by(SIDE) {
                let origin = Cell::in_slice(first, row, col);
                brick.load(problem, origin);
                for_rows(problem, origin, |local, first, len| {
                    widen(costs.view(), first, &mut brick.costs[local..local + len]);
                });
                dispatch!(simd::level(), simd => {
                    for (slice, row) in slices.clone().flat_map(|slice| rows.clone().map(move |row| (slice, row))) {
                        for cell in (col..shape.cols().min(col + SIDE)).map(|col| Cell::in_slice(slice, row, col)) {
                            let way = step_down(simd, problem, &lengths, brick, local_of(cell));
                            let parent = way.map_or(u32::MAX, |way| shape.index(cube::moved(cell, way)) as u32);
                            parents[shape.index(cell) - position * slab] = parent;
                        }
                    }
                });
            }
            meter.advance(slices.len() * rows.len() * shape.cols())?;
        }
        Ok(())
    })
}

#[inline(always)]
fn step_down<S: Simd>(
    simd: S,
    problem: &Problem<'_>,
    lengths: &[[f64; 4]; 9],
    brick: &Brick,
    local: usize,
) -> Option<usize> {
    let (cost, entered) = (brick.costs[local], f64x4::splat(simd, brick.rates[local]));
    let (costs, rates) =
        (rows_around(simd, &brick.costs, local), rows_around(simd, &brick.rates, local));
    let mut ways = 0;
    for (row, &lengths) in lengths.iter().enumerate() {
        let step = problem.cost_model.shares.step_cost(
            rates(row),
            entered,
            f64x4::simd_from(simd, lengths),
        );
        ways |= (costs(row).simd_lt(cost) & (costs(row) + step).simd_le(cost)).to_bitmask()
            << (3 * row);
    }
    let ways = brick.legal(local, ways as u32);
    (ways != 0 && cost.is_finite()).then(|| ways.trailing_zeros() as usize)
}
