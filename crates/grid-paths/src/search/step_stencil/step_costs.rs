//! The cost model, for all the steps of one kind into a line of a window.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use grid_core::internal::simd;
use grid_core::{Corners, dispatch};

use crate::model::cost::CostModel;
use crate::model::offset::{Offset, offset};
use crate::model::problem::Problem;
use crate::model::slopes::{Slopes, joined, middle_height};
use crate::search::sweeps::{Advance, Lengths, Line, Patch, Plane, SIDE, widen};
use crate::search::tiles::Frame;

/// The steps of an advance, in lines along it and in lanes: straight, diagonal, and a knight's. Between them, the
/// four headings have every step.
pub(super) const STEPS: [Offset; 5] =
    [offset(1, 0), offset(1, 1), offset(1, -1), offset(2, 1), offset(2, -1)];

/// How many of [`STEPS`] the `problem` has.
#[inline(always)]
pub(super) fn kinds(problem: &Problem<'_>) -> usize {
    match problem.neighbourhood.moves.count() {
        4 => 1,
        8 => 3,
        _ => STEPS.len(),
    }
}

/// All that the steps in a window depend on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StepCosts {
    pub(super) patch: Patch,
    /// By rows and by columns, if the problem has slopes.
    heights: [Plane; 2],
    pub(super) lengths: Lengths,
}

impl StepCosts {
    pub(super) fn load(&mut self, problem: &Problem<'_>, frame: &Frame) {
        self.patch.load(problem, frame);
        self.lengths.load(problem, frame);
        if let Some(slopes) = problem.cost_model.slopes {
            let [by_rows, by_cols] = &mut self.heights;
            widen(slopes.heights, frame, by_rows);
            dispatch!(simd::level(), simd => by_rows.transpose_to(simd, by_cols, !0, !0));
        }
    }

    /// By the lane that it ends in, the cost of one of [`STEPS`]. It is infinite unless that may be taken.
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        &self,
        simd: S,
        problem: &Problem<'_>,
        advance: Advance,
        step: Offset,
    ) -> Line<S> {
        // A new field of the model must be heeded here and in `Level`, or when the window is loaded.
        let CostModel { shares, ref slopes, rates: _, range: _, geodesics: _, cracks: _ } =
            problem.cost_model;
        let (rates, length) =
            (&self.patch.rates[advance.axis], self.lengths.of(simd, problem, advance, step, 0));
        let (left, entered) =
            (at(simd, rates, advance, step, offset(0, 0)), at(simd, rates, advance, step, step));
        let mut cost = match step.knight_crossing() {
            Some([one, other]) => {
                let crossed =
                    [at(simd, rates, advance, step, one), at(simd, rates, advance, step, other)];
                shares.knight_cost(left, entered, crossed, length)
            }
            None => shares.step_cost(left, entered, length),
        };
        if let Some(slopes) = slopes {
            let (mut lengths, mut terms) = ([0.0; SIDE], [0.0; SIDE]);
            length.store(&mut lengths);
            self.find_terms(simd, slopes, advance, step, &lengths, &mut terms);
            // A slope that forbids a step makes its cost NaN.
            let (sloped, never) = (
                slopes.cost.apply(cost, Line::load(simd, &terms), length),
                Line::splat(simd, f64::INFINITY),
            );
            cost = sloped.lt(never).select(sloped, never);
        }
        cost.only(self.legal(problem.neighbourhood.corners, advance, step))
    }

    /// The lanes that `step` may end in.
    #[inline(always)]
    fn legal(&self, corners: Corners, advance: Advance, step: Offset) -> u32 {
        let open = |cell: Offset| {
            let line = self.patch.open[advance.axis].get(advance.line(step.rows - cell.rows));
            (u64::from(*line.unwrap_or(&0)) << (1 + step.cols - cell.cols) >> 1) as u32
        };
        let ends = open(offset(0, 0)) & open(step);
        match (step.knight_crossing(), corners == Corners::Cut) {
            (Some([one, other]), true) => ends & open(one) & open(other),
            (Some([one, other]), false) => {
                ends & open(one)
                    & open(other)
                    & open(offset(0, step.cols))
                    & open(offset(step.rows, 0))
            }
            (None, false) if step.is_diagonal() => {
                self.patch.squares[advance.axis][advance.gap()] << step.cols.max(0)
            }
            (None, _) => ends,
        }
    }

    /// Finds what the slope of `step` does to its cost.
    #[inline(never)]
    fn find_terms<S: Simd>(
        &self,
        simd: S,
        slopes: &Slopes<'_>,
        advance: Advance,
        step: Offset,
        lengths: &[f64; SIDE],
        terms: &mut [f64; SIDE],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (heights, lengths) = (&self.heights[advance.axis], Line::load(simd, lengths));
                let (low, high) = (
                    at(simd, heights, advance, step, offset(0, 0)),
                    at(simd, heights, advance, step, step),
                );
                let middle_cells = slopes.middle_cells(step);
                let parts = if middle_cells.is_some() { 2 } else { 1 };
                let factor = Line::splat(simd, slopes.grade_per_height(parts, 1.0)) / lengths;
                let Some([a, b, c, d]) = middle_cells else {
                    ((high - low) * factor).store(terms);
                    return slopes.to_terms(terms);
                };
                let middle = middle_height([
                    at(simd, heights, advance, step, a),
                    at(simd, heights, advance, step, b),
                    at(simd, heights, advance, step, c),
                    at(simd, heights, advance, step, d),
                ]);
                let mut halves = [[0.0; SIDE]; 2];
                ((middle - low) * factor).store(&mut halves[0]);
                ((high - middle) * factor).store(&mut halves[1]);
                slopes.to_terms(halves.as_flattened_mut());
                joined(Line::load(simd, &halves[0]), Line::load(simd, &halves[1])).store(terms);
            },
        );
    }
}

/// By the lane that `step` ends in, what `plane` has in the `cell` that lies so far from where it begins.
#[inline(always)]
fn at<S: Simd>(simd: S, plane: &Plane, advance: Advance, step: Offset, cell: Offset) -> Line<S> {
    Line::load(simd, plane.shifted(advance.line(step.rows - cell.rows), cell.cols - step.cols))
}

/// By the lane that `step` ends in, the cost of the cell that it leaves. Outside the window that is anything, and
/// the step is illegal.
#[inline(always)]
pub(super) fn left<S: Simd>(simd: S, costs: &Plane, advance: Advance, step: Offset) -> Line<S> {
    let line = Line::load(simd, &costs[advance.line(step.rows)]);
    match step.cols {
        0 => line,
        1 => line.before(),
        _ => line.after(),
    }
}
