//! Finds the cell before every cell of a surface.

use std::collections::VecDeque;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter, for_each};
use grid_core::{Cell, Error, Grid, Stage};

use crate::collections::out_of_memory;
use crate::model::cube;
use crate::model::problem::Problem;
use crate::search::tiles::{Frame, Tiling, Window, WindowMemory};
use crate::search::{brick_stencil, step_stencil};

/// No index is this high.
const NONE: u32 = u32::MAX;

/// By index, the cell before each that has a finite cost from the sources. A source whose starting
/// cost stands is its own.
pub(crate) fn parents(problem: &Problem<'_>, costs: &Grid<f64>) -> Result<Buffer<u32>, Error> {
    let shape = costs.shape();
    let mut parents = Buffer::zeroed(shape.area())?;
    if shape.is_volume() {
        steps_down(problem, costs, &mut parents, brick_stencil::ways_down)?;
    } else {
        steps_down(problem, costs, &mut parents, step_stencil::ways_down)?;
    }
    for source in problem.sources.iter().filter(|source| source.cost == costs[source.cell]) {
        let index = shape.index_of(source.cell)?;
        parents[index] = index as u32;
    }
    cross_plateaus(problem, costs, &mut parents)?;
    Ok(parents)
}

/// Gives each cell the index of a cheaper one that leads to it at its cost, or else [`NONE`].
fn steps_down<W: Window>(
    problem: &Problem<'_>,
    costs: &Grid<f64>,
    parents: &mut [u32],
    ways_down: fn(&Problem<'_>, &Grid<f64>, &Frame, &mut W),
) -> Result<(), Error> {
    let (shape, tiling) = (costs.shape(), Tiling::new::<W>(problem));
    // A band of tiles has cells that follow one another.
    let axis = usize::from(!shape.is_volume());
    let tiles = tiling.len() / tiling.counts()[axis];
    let cells = tiling.sides()[axis] * [shape.rows(), 1][axis] * shape.cols();
    let meter = Meter::new(problem.monitor, Stage::Searching, shape.area());
    for_each(shape.area(), parents.chunks_mut(cells).enumerate(), |(band, parents)| {
        let mut memory = WindowMemory::new(size_of::<W>())?;
        let window: &mut W = memory.get();
        for frame in (0..tiles).map(|tile| tiling.frame(band * tiles + tile)) {
            ways_down(problem, costs, &frame, window);
            for (deep, slice) in frame.own(0).places() {
                for (down, row) in frame.own(1).places() {
                    let ways = &window.costs()[(deep * W::SIDES[1] + down) * W::SIDES[2]..];
                    for (lane, col) in frame.own(2).places() {
                        let cell = shape.top_left().with_axes([slice, row, col]);
                        parents[shape.index(cell) - band * cells] = match ways[lane] {
                            f64::INFINITY => NONE,
                            way => {
                                shape.index(problem.neighbourhood.take(way as usize, cell).0) as u32
                            }
                        };
                    }
                }
            }
            meter.advance((0..3).map(|axis| frame.own(axis).len).product())?;
        }
        Ok(())
    })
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
