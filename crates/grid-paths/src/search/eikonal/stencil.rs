//! A problem in any direction, as the scheduler sees it.

use bytemuck::{Pod, Zeroable};
use grid_core::internal::simd;
use grid_core::{Error, Grid, dispatch};

use super::triangles::Triangles;
use crate::model::problem::{Problem, StopAt};
use crate::search::sweeps::{Lengths, Patch, Plane, SIDE, Sweeps};
use crate::search::tiles::{self, Frame, Keys, Lowered, Memory, Relaxed, Stencil, TiledCosts};

/// The costs as far as the goals. Those up to the goals' are as in the [`surface`], and others may be higher.
pub(crate) fn partial_costs<'m>(
    problem: &Problem<'_>,
    stop_at: StopAt,
    memory: &'m mut Memory,
) -> Result<&'m TiledCosts, Error> {
    tiles::partial_costs(&AnyDirection::new(problem), stop_at, memory)
}

/// Every cell's least cost: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<Grid<f64>, Error> {
    tiles::surface(&AnyDirection::new(problem))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Window {
    /// By rows, and by columns.
    costs: [Plane; 2],
    patch: Patch,
    lengths: Lengths,
}

impl tiles::Window for Window {
    const SIDES: [usize; 3] = [1, SIDE, SIDE];

    #[inline(always)]
    fn costs(&mut self) -> &mut [f64] {
        self.costs[0].lines.as_flattened_mut()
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
}

impl Keys for AnyDirection<'_> {
    fn problem(&self) -> &Problem<'_> {
        self.problem
    }
}

impl Stencil for AnyDirection<'_> {
    type Window = Window;

    fn relax(&self, frame: &Frame, lowered: Lowered, limit: f64, window: &mut Window) -> Relaxed {
        let (Window { costs, patch, lengths }, &Self { problem, least_start }) = (window, self);
        patch.load(problem, frame);
        lengths.load(problem, frame);
        let triangles = Triangles { problem, patch, lengths, least_start };
        dispatch!(simd::level(), simd => Sweeps { lowered, limit, has_knights: false }.run(
            simd,
            costs,
            #[inline(always)]
            |advance, costs| triangles.lower(simd, advance, costs),
        ))
    }
}
