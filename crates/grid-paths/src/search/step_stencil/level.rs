//! Four or eight moves over level cells of one size. Such steps are quicker to work out again than to keep.

use fearless_simd::Simd;
use grid_core::Corners;

use crate::model::cost::Shares;
use crate::model::offset::offset;
use crate::model::problem::Problem;
use crate::search::sweeps::{Advance, Line, Patch, Plane};

pub(super) struct Level {
    shares: Shares,
    has_rates: bool,
    /// The length of a straight step along each axis, and that of a diagonal one if there are any.
    straight: [f64; 2],
    diagonal: Option<f64>,
    corners: Corners,
}

impl Level {
    /// `None` if the steps of `problem` are of another kind.
    pub(super) fn new(problem: &Problem<'_>) -> Option<Self> {
        let (model, neighbourhood) = (&problem.cost_model, &problem.neighbourhood);
        let moves = neighbourhood.moves.count();
        (model.is_level() && moves <= 8).then(|| Self {
            shares: model.shares,
            has_rates: model.rates.is_some(),
            straight: [offset(1, 0), offset(0, 1)].map(|step| neighbourhood.length(step)),
            diagonal: (moves == 8).then(|| neighbourhood.length(offset(1, 1))),
            corners: neighbourhood.corners,
        })
    }

    /// Gives the lanes whose costs fell.
    #[inline(always)]
    pub(super) fn lower<S: Simd>(
        &self,
        simd: S,
        patch: &Patch,
        advance: Advance,
        costs: &mut Plane,
    ) -> u32 {
        let (axis, from, to) = (advance.axis % 2, advance.line(1), advance.to);
        let (rates, left, before) =
            (&patch.rates[axis], Line::load(simd, &costs[from]), Line::load(simd, &costs[to]));
        let (entered, length) =
            (Line::load(simd, &rates[to]), Line::splat(simd, self.straight[axis]));
        // A step to a blocked cell is infinite or NaN.
        let straight = match self.has_rates {
            true => self.shares.step_cost(Line::load(simd, &rates[from]), entered, length),
            false => entered * length,
        };
        let mut best = before.or_lower(left + straight);
        if let Some(length) = self.diagonal {
            let length = Line::splat(simd, length);
            let [one, other] = match self.has_rates {
                true => [
                    self.shares.step_cost(
                        Line::load(simd, rates.shifted(from, -1)),
                        entered,
                        length,
                    ),
                    self.shares.step_cost(
                        Line::load(simd, rates.shifted(from, 1)),
                        entered,
                        length,
                    ),
                ],
                false => [entered * length; 2],
            };
            let (mut one, mut other) = (left.before() + one, left.after() + other);
            let squares = patch.squares[axis][advance.gap()];
            if self.corners == Corners::Avoid && squares != !0 >> 1 {
                (one, other) = (one.only(squares << 1), other.only(squares));
            }
            best = best.or_lower(one.or_lower(other));
        }
        best.store(&mut costs[to]);
        best.lt(before).bits()
    }
}
