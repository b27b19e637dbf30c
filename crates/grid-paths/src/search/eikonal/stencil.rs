//! A problem in any direction, as the scheduler sees it.

use bytemuck::Zeroable;
use grid_core::internal::simd;
use grid_core::{Error, Grid, dispatch};

use super::triangles::{Lengths, Triangles};
use crate::model::offset::offset;
use crate::model::problem::{Problem, StopAt};
use crate::search::sweeps::{Patch, Plane, SIDE, sweep};
use crate::search::tiles::{self, Frame, Lowered, Memory, Relaxed, Stencil, TiledCosts};

/// The memory of searches for goals.
#[derive(Debug, Default)]
pub(crate) struct Eikonal(Memory<Window>);

impl Eikonal {
    /// The costs as far as the goals. Those up to the goals' are as in the [`surface`], and others may be higher.
    pub(crate) fn partial_costs(
        &mut self,
        problem: &Problem<'_>,
        stop_at: StopAt,
    ) -> Result<&TiledCosts, Error> {
        tiles::partial_costs(&AnyDirection::new(problem), problem, stop_at, &mut self.0)
    }
}

/// Every cell's least cost: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<Grid<f64>, Error> {
    tiles::surface(&AnyDirection::new(problem), problem)
}

/// Each pair is by rows, and then by columns.
#[derive(Clone, Copy, Zeroable)]
struct Window {
    costs: [Plane; 2],
    patch: Patch,
    lengths: [[Lengths; SIDE]; 2],
}

impl tiles::Window for Window {
    const SIDES: [usize; 3] = [1, SIDE, SIDE];

    #[inline(always)]
    fn costs(&mut self) -> &mut [f64] {
        self.costs[0].0.as_flattened_mut()
    }
}

struct AnyDirection<'a> {
    problem: &'a Problem<'a>,
    least_start: f64,
}

impl<'a> AnyDirection<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let starts = problem.sources.iter().map(|source| source.cost);
        Self { problem, least_start: starts.fold(f64::INFINITY, f64::min) }
    }

    /// Fills the `lengths` of the lines. Gives 0 if the first serves for all, and otherwise all ones.
    fn measure(&self, frame: &Frame, [by_rows, by_cols]: &mut [[Lengths; SIDE]; 2]) -> usize {
        let (problem, rows) = (self.problem, frame.extent(1));
        let length = |row, down, across| problem.step_length(row, offset(down, across));
        if problem.cost_model.geodesics.is_none() {
            let (height, width, diagonal) = (length(0, 1, 0), length(0, 0, 1), length(0, 1, 1));
            by_rows[0] = Lengths::even(height, width, diagonal);
            by_cols[0] = Lengths::even(width, height, diagonal);
            return 0;
        }
        let mut column = Lengths::even(1.0, 1.0, 1.0);
        by_rows.fill(column);
        for (at, row) in (rows.at..).zip(rows.on_map()) {
            column.ahead[at] = length(row, 0, 1);
            if row + 1 < problem.shape().rows() {
                let (height, diagonal) = (length(row, 1, 0), length(row, 1, 1));
                let width = (column.ahead[at] * length(row + 1, 0, 1)).sqrt();
                by_rows[at] = Lengths::even(height, width, diagonal);
                (column.aside[at], column.diagonal[at]) = (height, diagonal);
            }
        }
        by_cols.fill(column);
        !0
    }
}

impl Stencil for AnyDirection<'_> {
    type Window = Window;

    fn reach(&self) -> usize {
        1
    }

    fn relax(&self, frame: &Frame, lowered: Lowered, window: &mut Window) -> Relaxed {
        let Window { costs, patch, lengths } = window;
        patch.load(self.problem, frame);
        let varied = self.measure(frame, lengths);
        dispatch!(simd::level(), simd => sweep(
            simd,
            costs,
            lowered,
            #[inline(always)]
            |advance, costs| {
                let between = advance.from.min(advance.to) % SIDE;
                let triangles = Triangles {
                    rates: &patch.rates[advance.axis],
                    squares: patch.squares[advance.axis][between],
                    lengths: &lengths[advance.axis][between & varied],
                    least_start: self.least_start,
                };
                triangles.lower(simd, advance, costs)
            },
        ))
    }
}
