//! Four or eight moves over level cells. Such steps are quicker to work out again than to keep.

use fearless_simd::Simd;
use grid_core::internal::simd;
use grid_core::{Corners, dispatch};

use super::step_costs::StepCosts;
use crate::model::cost::Shares;
use crate::model::offset::offset;
use crate::model::problem::Problem;
use crate::search::sweeps::{Advance, Line, Plane, Sweeps};
use crate::search::tiles::Relaxed;

pub(super) struct Level {
    shares: Shares,
    has_rates: bool,

    /// Off the ground, the length of a straight step along each axis, and that of a diagonal one if there are any.
    straight: [f64; 2],
    diagonal: Option<f64>,
    corners: Corners,
}

impl Level {
    /// `None` if the steps of `problem` are of another kind.
    pub(super) fn new(problem: &Problem<'_>) -> Option<Self> {
        let (model, neighbourhood) = (&problem.cost_model, &problem.neighbourhood);

        (model.slopes.is_none() && neighbourhood.is_adjacent()).then(|| Self {
            shares: model.shares,
            has_rates: model.rates.is_some(),

            straight: [offset(1, 0), offset(0, 1)].map(|step| neighbourhood.length(step)),
            diagonal: (neighbourhood.moves.count() == 8)
                .then(|| neighbourhood.length(offset(1, 1))),
            corners: neighbourhood.corners,
        })
    }

    pub(super) fn sweep<const ON_GROUND: bool>(
        &self,
        sweeps: Sweeps,
        steps: &StepCosts,
        costs: &mut [Plane; 2],
    ) -> Relaxed {
        dispatch!(simd::level(), simd => Sweeps { has_knights: false, ..sweeps }.run(
            simd,
            costs,
            #[inline(always)]
            |advance, costs| self.lower::<_, ON_GROUND>(simd, steps, advance, costs),
        ))
    }

    /// Gives the lanes whose costs fell.
    #[inline(always)]
    fn lower<S: Simd, const ON_GROUND: bool>(
        &self,
        simd: S,
        steps: &StepCosts,
        advance: Advance,
        costs: &mut Plane,
    ) -> u32 {
        let (axis, from, to) = (advance.axis % 2, advance.line(1), advance.to);
        let (left, before) = (Line::load(simd, &costs[from]), Line::load(simd, &costs[to]));

        // A step to a blocked cell is infinite or NaN.
        let mut best = before.or_lower(
            left + self.cost::<S, ON_GROUND>(simd, steps, advance, 0, self.straight[axis]),
        );
        if let Some(length) = self.diagonal {
            let (mut one, mut other) = (
                left.before() + self.cost::<S, ON_GROUND>(simd, steps, advance, 1, length),
                left.after() + self.cost::<S, ON_GROUND>(simd, steps, advance, -1, length),
            );
            let squares = steps.patch.squares[axis][advance.gap()];
            if self.corners == Corners::Avoid && squares != !0 >> 1 {
                (one, other) = (one.only(squares << 1), other.only(squares));
            }
            best = best.or_lower(one.or_lower(other));
        }
        best.store(&mut costs[to]);
        best.lt(before).bits()
    }

    /// By the lane that it ends in, the cost of the step that goes so many `lanes`, and off the ground has this `length`.
    #[inline(always)]
    fn cost<S: Simd, const ON_GROUND: bool>(
        &self,
        simd: S,
        steps: &StepCosts,
        advance: Advance,
        lanes: isize,
        length: f64,
    ) -> Line<S> {
        let rates = &steps.patch.rates[advance.axis % 2];
        let entered = Line::load(simd, &rates[advance.to]);
        let length = match ON_GROUND {
            true => steps.lengths.on_ground(simd, advance, offset(1, lanes), 0),
            false => Line::splat(simd, length),
        };
        match self.has_rates {
            true => self.shares.step_cost(
                Line::load(simd, rates.shifted(advance.line(1), -lanes)),
                entered,
                length,
            ),
            false => entered * length,
        }
    }
}
