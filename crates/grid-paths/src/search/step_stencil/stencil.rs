//! A problem, as the scheduler sees it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use grid_core::dispatch;
use grid_core::internal::simd;

use super::level::Level;
use super::potential::Potential;
use super::step_costs::{STEPS, StepCosts, kinds, left};
use crate::model::problem::Problem;
use crate::search::sweeps::{Advance, Line, Plane, SIDE, Sweeps};
use crate::search::tiles::{self, Frame, Keys, Lowered, Relaxed, Stencil};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window {
    /// By rows, and by columns.
    pub(super) costs: [Plane; 2],
    /// By the kind of step and the heading, the costs of the steps into each line.
    kept: [[Plane; 4]; STEPS.len()],
    pub(super) steps: StepCosts,
}

impl tiles::Window for Window {
    const SIDES: [usize; 3] = [1, SIDE, SIDE];

    #[inline(always)]
    fn costs(&mut self) -> &mut [f64] {
        self.costs[0].lines.as_flattened_mut()
    }
}

pub(crate) struct Steps<'a> {
    problem: Problem<'a>,
    potential: Potential,
    level: Option<Level>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(problem: Problem<'a>) -> Self {
        Self { problem, potential: Potential::towards_goal(&problem), level: Level::new(&problem) }
    }
}

impl Keys for Steps<'_> {
    fn problem(&self) -> &Problem<'_> {
        &self.problem
    }

    #[inline(always)]
    fn potential(&self, [_, row, col]: [usize; 3]) -> f64 {
        self.potential.at(row, col)
    }
}

impl Stencil for Steps<'_> {
    type Window = Window;

    fn relax(&self, frame: &Frame, lowered: Lowered, limit: f64, window: &mut Window) -> Relaxed {
        let (Window { costs, kept, steps }, problem) = (window, &self.problem);

        steps.load(problem, frame);
        let (kinds, potential) = (kinds(problem), self.potential.least_in(frame));
        let mut advances = Advances { problem, steps, kinds, kept, known: Default::default() };
        let sweeps =
            Sweeps { lowered, limit: limit - potential, has_knights: kinds == STEPS.len() };
        let relaxed = match &self.level {
            Some(level) if problem.cost_model.is_flat() => {
                level.sweep::<false>(sweeps, steps, costs)
            }
            Some(level) => level.sweep::<true>(sweeps, steps, costs),
            None => dispatch!(simd::level(), simd => sweeps.run(
                simd,
                costs,
                #[inline(always)]
                |advance, costs| advances.lower(simd, advance, costs),
            )),
        };
        Relaxed { least_deferred: relaxed.least_deferred + potential, ..relaxed }
    }
}

/// The advances of one visit.
struct Advances<'a> {
    problem: &'a Problem<'a>,
    steps: &'a StepCosts,
    kinds: usize,
    kept: &'a mut [[Plane; 4]; STEPS.len()],
    /// For each of those planes, the lines that are of this visit.
    known: [[u32; 4]; STEPS.len()],
}

impl Advances<'_> {
    /// Gives the lanes whose costs fell.
    #[inline(always)]
    fn lower<S: Simd>(&mut self, simd: S, advance: Advance, costs: &mut Plane) -> u32 {
        let before = Line::load(simd, &costs[advance.to]);
        let mut best = self.by_step::<S, 0>(simd, advance, costs, before);
        if self.kinds > 1 {
            best = self.by_step::<S, 1>(simd, advance, costs, best);
            best = self.by_step::<S, 2>(simd, advance, costs, best);
        }
        if self.kinds > 3 {
            best = self.by_step::<S, 3>(simd, advance, costs, best);
            best = self.by_step::<S, 4>(simd, advance, costs, best);
        }
        best.store(&mut costs[advance.to]);
        best.lt(before).bits()
    }

    /// The lesser of `best`, and the costs by one kind of step.
    #[inline(always)]
    fn by_step<S: Simd, const KIND: usize>(
        &mut self,
        simd: S,
        advance: Advance,
        costs: &Plane,
        best: Line<S>,
    ) -> Line<S> {
        let (left, heading) = (
            left(simd, costs, advance, STEPS[KIND]),
            (2 * advance.axis + usize::from(advance.sign < 0)) % 4,
        );
        let (kept, known) =
            (&mut self.kept[KIND][heading][advance.to], &mut self.known[KIND][heading]);
        if *known >> advance.to & 1 != 0 {
            return best.min(left + Line::load(simd, kept));
        }
        if !left.lt(best).any() {
            return best;
        }
        let steps = self.steps.of(simd, self.problem, advance, STEPS[KIND]);
        steps.store(kept);
        *known |= 1 << advance.to;
        best.min(left + steps)
    }
}
