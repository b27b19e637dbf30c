//! Finds the cell before every cell of a surface.

use std::collections::VecDeque;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter, for_each, simd};
use grid_core::{Cell, Error, Grid, Stage, dispatch};

use super::geodesic_planes::lengths_from;
use super::layout::{HALO, SIDE, STRIDE, extent, shift};
use super::tile::{Extras, Tile, widen};
use crate::collections::out_of_memory;
use crate::model::cost::CostModel;
use crate::model::cube;
use crate::model::problem::Problem;
use crate::model::slopes::{joined, middle_height};
use crate::search::brick_stencil;

/// No index is this high.
const NONE: u32 = u32::MAX;

/// By index, the cell before each that has a finite cost from the sources. A source whose starting
/// cost stands is its own.
pub(crate) fn parents(problem: &Problem<'_>, costs: &Grid<f64>) -> Result<Buffer<u32>, Error> {
    let shape = costs.shape();
    let mut parents = Buffer::zeroed(shape.area())?;
    if shape.is_volume() {
        brick_stencil::steps_down(problem, costs, &mut parents)?;
    } else {
        steps_down(problem, costs, &mut parents)?;
    }
    for source in problem.sources.iter().filter(|source| source.cost == costs[source.cell]) {
        let index = shape.index_of(source.cell)?;
        parents[index] = index as u32;
    }
    cross_plateaus(problem, costs, &mut parents)?;
    Ok(parents)
}

fn steps_down(problem: &Problem<'_>, costs: &Grid<f64>, parents: &mut [u32]) -> Result<(), Error> {
    let shape = costs.shape();
    let meter = Meter::new(problem.monitor, Stage::Searching, shape.area());
    for_each(
        shape.area(),
        parents.chunks_mut(SIDE * shape.cols()).enumerate(),
        |(band, parents)| {
            let (mut tile, mut extras) = (Buffer::<Tile>::zeroed(1)?, Extras::default());
            for origin in (0..shape.cols()).step_by(SIDE).map(|col| Cell::new(band * SIDE, col)) {
                tile[0].load(problem, origin);
                extras.load(problem, origin)?;
                widen(costs.into(), origin, &mut tile[0].costs);
                dispatch!(simd::level(), _ => step_down(problem, &tile[0], &extras, origin, parents));
            }
            meter.advance(parents.len())
        },
    )
}

/// Gives each cell of a tile a cheaper cell that leads to it at its cost, or [`NONE`].
#[inline(always)]
fn step_down(problem: &Problem<'_>, tile: &Tile, extras: &Extras, origin: Cell, band: &mut [u32]) {
    let (shape, CostModel { shares, slopes, rates: _, range: _, geodesics: _, cracks: _ }) =
        (problem.shape(), problem.cost_model);
    let [mut step_costs, mut terms, mut second_terms, mut in_row] = [[0.0; SIDE]; 4];
    let (rows, cols) = extent(shape, origin);
    for row in 0..rows {
        let (local, index) =
            ((row + HALO) * STRIDE + HALO, (origin.row + row) * shape.cols() + origin.col);
        let (costs, rates, steps) = (
            &tile.costs[local..][..cols],
            &tile.rates[local..][..cols],
            &tile.steps[local..][..cols],
        );
        let parents = &mut band[row * shape.cols() + origin.col..][..cols];
        parents.fill(NONE);
        for (bit, &step) in problem.neighbourhood.offsets().iter().enumerate() {
            let beside = local.wrapping_add_signed(shift(step));
            let first_parent =
                index.wrapping_add_signed(step.rows * shape.cols() as isize + step.cols) as u32;
            let (lower, left) = (&tile.costs[beside..][..cols], &tile.rates[beside..][..cols]);
            let lengths = if extras.lengths.is_empty() {
                in_row.fill(problem.step_length(origin.row + row, step));
                &in_row[..cols]
            } else {
                &lengths_from(&extras.lengths, local, bit)[..cols]
            };
            let (step_costs, terms) = (&mut step_costs[..cols], &mut terms[..cols]);
            if let Some(crossed) = step.knight_crossing() {
                let [one, other] = crossed
                    .map(|step| &tile.rates[local.wrapping_add_signed(shift(step))..][..cols]);
                (0..cols).for_each(|col| {
                    step_costs[col] = shares.knight_cost(
                        left[col],
                        rates[col],
                        [one[col], other[col]],
                        lengths[col],
                    )
                });
            } else {
                (0..cols).for_each(|col| {
                    step_costs[col] = shares.step_cost(left[col], rates[col], lengths[col])
                });
            }
            if let Some((slopes, heights)) = slopes.zip(extras.heights.first()) {
                let row_at = |step| &heights[local.wrapping_add_signed(shift(step))..][..cols];
                let (left, entered) = (row_at(step), &heights[local..][..cols]);
                if let Some(cells) = slopes.middle_cells(step) {
                    let around = cells.map(row_at);
                    let second_terms = &mut second_terms[..cols];
                    for col in 0..cols {
                        let factor = slopes.grade_per_height(2, lengths[col]);
                        let middle = middle_height(around.map(|heights| heights[col]));
                        terms[col] = (middle - left[col]) * factor;
                        second_terms[col] = (entered[col] - middle) * factor;
                    }
                    slopes.to_terms(terms);
                    slopes.to_terms(second_terms);
                    (0..cols).for_each(|col| terms[col] = joined(terms[col], second_terms[col]));
                } else {
                    let factor = |col: usize| slopes.grade_per_height(1, lengths[col]);
                    (0..cols).for_each(|col| terms[col] = (entered[col] - left[col]) * factor(col));
                    slopes.to_terms(terms);
                }
                (0..cols).for_each(|col| {
                    step_costs[col] = slopes.cost.apply(step_costs[col], terms[col], lengths[col])
                });
            }
            for col in 0..cols {
                let candidate = lower[col] + step_costs[col];
                let leads = (steps[col] & 1 << bit != 0)
                    & (lower[col] < costs[col])
                    & (candidate <= costs[col]);
                parents[col] =
                    if leads { first_parent.wrapping_add(col as u32) } else { parents[col] };
            }
        }
    }
}

/// Where steps are free, vanish in the total or cross the seam, spreads breadth first from the cells that have a
/// parent.
fn cross_plateaus(
    problem: &Problem<'_>,
    costs: &Grid<f64>,
    parents: &mut [u32],
) -> Result<(), Error> {
    let shape = costs.shape();
    let is_orphan = |parents: &[u32], index: usize| {
        parents[index] == NONE && costs.as_slice()[index].is_finite()
    };
    let index_of = |cell: Cell| shape.index(cell);
    let leads = |from: Cell, to: Cell| costs[from] + problem.step_cost(from, to) <= costs[to];
    let mut queue = VecDeque::new();
    for cell in (0..shape.area())
        .filter(|&index| is_orphan(parents, index))
        .map(|index| shape.cell_at(index))
    {
        queue.try_reserve(1).map_err(out_of_memory::<Cell>(queue.len()))?;
        queue.extend(
            problem
                .neighbours(cell)
                .find(|&before| parents[index_of(before)] != NONE && leads(before, cell)),
        );
    }
    for count in 0usize.. {
        let Some(cell) = queue.pop_front() else { break };
        if count % CELLS_PER_REPORT == 0 {
            problem.monitor.report(Stage::Searching, count, shape.area())?;
        }
        queue.try_reserve(cube::CELLS).map_err(out_of_memory::<Cell>(queue.len()))?;
        for next in problem.neighbours(cell) {
            if is_orphan(parents, index_of(next)) && leads(cell, next) {
                parents[index_of(next)] = index_of(cell) as u32;
                queue.push_back(next);
            }
        }
    }
    Ok(())
}
