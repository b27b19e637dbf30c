//! Finds the step that leads to each cell of a window.

use bytemuck::Zeroable;
use fearless_simd::Simd;
use grid_core::internal::simd;
use grid_core::{Grid, dispatch};

use super::stencil::Window;
use super::step_costs::{STEPS, kinds, left};
use crate::model::problem::Problem;
use crate::search::sweeps::{Advance, Line, Plane, SIDE, widen};
use crate::search::tiles::Frame;

/// Leaves in place of each cost of a window the way to a cheaper cell that leads to it at its cost, or infinity.
pub(crate) fn ways_down(
    problem: &Problem<'_>,
    costs: &Grid<f64>,
    frame: &Frame,
    window: &mut Window,
) {
    let mut ways = [Plane::zeroed(); 2];
    window.steps.load(problem, frame);
    widen(costs.into(), frame, &mut window.costs[0]);
    dispatch!(simd::level(), simd => find_ways(simd, problem, window, &mut ways));
    window.costs[0] = ways[0];
}

/// The first of the planes gets the answer.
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
