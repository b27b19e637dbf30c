//! Finds the cell before every cell of a surface.

use std::collections::VecDeque;

use bytemuck::Zeroable;
use fearless_simd::Simd;
use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter, for_each, simd};
use grid_core::{Cell, Error, Grid, Stage, dispatch};

use super::stencil::Window;
use super::step_costs::{STEPS, kinds, left};
use crate::collections::out_of_memory;
use crate::model::cube;
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;
use crate::search::brick_stencil;
use crate::search::sweeps::{Advance, Line, Plane, SIDE, widen};
use crate::search::tiles::Tiling;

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
    let (shape, tiling) = (costs.shape(), Tiling::new::<Window>(problem));
    let ([_, height, _], [_, _, across]) = (tiling.sides(), tiling.counts());
    let meter = Meter::new(problem.monitor, Stage::Searching, shape.area());
    for_each(
        shape.area(),
        parents.chunks_mut(height * shape.cols()).enumerate(),
        |(band, parents)| {
            let mut memory = Buffer::<f64>::aligned(size_of::<Window>() / size_of::<f64>())?;
            let window: &mut Window =
                bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut memory));
            let mut ways = [Plane::zeroed(); 2];
            for frame in (0..across).map(|tile| tiling.frame(band * across + tile)) {
                window.steps.load(problem, &frame);
                widen(costs.into(), &frame, &mut window.costs[0]);
                dispatch!(simd::level(), simd => find_ways(simd, problem, window, &mut ways));
                for (parents, (line, row)) in
                    parents.chunks_mut(shape.cols()).zip(frame.own(1).places())
                {
                    for (lane, col) in frame.own(2).places() {
                        let before = OFFSETS.get(ways[0][line][lane] as usize);
                        let before = before
                            .map(|&step| problem.neighbourhood.after(Cell::new(row, col), step));
                        parents[col] =
                            before.map_or(NONE, |cell| (cell.row * shape.cols() + cell.col) as u32);
                    }
                }
            }
            meter.advance(parents.len())
        },
    )
}

/// Leaves in the first of `ways`, for each cell, the way to a cheaper one that leads to it at its cost, or infinity.
#[inline(always)]
fn find_ways<S: Simd>(
    simd: S,
    problem: &Problem<'_>,
    window: &mut Window,
    [by_rows, by_cols]: &mut [Plane; 2],
) {
    let Window { costs: [rows, cols], steps, .. } = window;
    rows.transpose_to(simd, cols, !0, !0);
    by_cols.lines.fill([f64::INFINITY; SIDE]);
    for (axis, costs) in [(1, &*cols), (0, &*rows)] {
        if axis == 0 {
            by_cols.transpose_to(simd, by_rows, !0, !0);
        }
        let ways = if axis == 0 { &mut *by_rows } else { &mut *by_cols };
        for (to, sign) in (1..SIDE - 1).flat_map(|to| [(to, 1), (to, -1)]) {
            let (advance, cost) =
                (Advance { axis, sign, to, fallen: !0 }, Line::load(simd, &costs[to]));
            for &step in &STEPS[..kinds(problem)] {
                let lower = left(simd, costs, advance, step);
                if lower.lt(cost).any() {
                    let (known, way) = (
                        Line::load(simd, &ways[to]),
                        Line::splat(simd, (advance.on_map(step).way() ^ 1) as f64),
                    );
                    let is_dearer = cost.lt(lower + steps.of(simd, problem, advance, step));
                    let has_cost = lower.lt(cost) & cost.lt(Line::splat(simd, f64::INFINITY));
                    has_cost.select(is_dearer.select(known, way), known).store(&mut ways[to]);
                }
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
