//! Finds the step that leads to each cell of a brick.

use grid_core::internal::simd;
use grid_core::{Grid, dispatch};

use super::brick::{Brick, LINES, Line, SIDE, StepCosts, behind, beside, widen};
use crate::model::cube;
use crate::model::problem::Problem;
use crate::search::tiles::Frame;

/// Leaves in place of each cost of a brick the way to a cheaper cell that leads to it at its cost, or infinity.
pub(crate) fn ways_down(
    problem: &Problem<'_>,
    costs: &Grid<f64>,
    frame: &Frame,
    brick: &mut Brick,
) {
    let (has_corners, steps) = (brick.load(problem, frame), StepCosts::new(problem));
    widen(costs.into(), frame, &mut brick.costs);
    let mut ways = [[f64::INFINITY; SIDE]; LINES];
    dispatch!(simd::level(), simd => {
        for to in (SIDE..LINES - SIDE).filter(|&to| brick.open[to] != 0) {
            let (cost, entered) = (Line::load(simd, &brick.costs[to]), Line::load(simd, &brick.rates[to]));
            let never = Line::splat(simd, f64::INFINITY);
            let mut found = never;
            for way in (0..cube::CELLS).rev().filter(|&way| steps.has(cube::offsets(way))) {
                let step @ [slices, rows, cols] = cube::offsets(way);
                let from = beside(to, slices, rows);
                let lower = behind(Line::load(simd, &brick.costs[from]), -cols);
                let total = lower + steps.of(simd, step, behind(Line::load(simd, &brick.rates[from]), -cols), entered);
                let is_dearer = cost.lt(total.only(brick.legal(from, to, -cols, has_corners)));
                found = lower.lt(cost).select(is_dearer.select(found, Line::splat(simd, way as f64)), found);
            }
            cost.lt(never).select(found, never).store(&mut ways[to]);
        }
    });
    brick.costs = ways;
}
