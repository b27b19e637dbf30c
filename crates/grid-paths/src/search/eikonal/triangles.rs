//! Lowers one line of a window from the line before it.
//!
//! A cell's *near* neighbour in that line is straight behind it, and its *far* one is the cheaper of the two
//! diagonally behind. A route comes over the edge between them, at a `share` of the way from near to far.
//!
//! If costs were linear along that edge, as under a straight front, they would be too high where the front is
//! curved. So it is taken as a circle, which is exact for one start and one rate. Its radius is the cost so far
//! over the rate. That could undercharge, so the circle may bend no more than the costs in the line do, and not
//! at all where the rates differ much.

use fearless_simd::Simd;

use crate::model::offset::offset;
use crate::model::problem::Problem;
use crate::search::sweeps::{Advance, Lengths, Line, Patch, Plane};

/// The front is straight where a triangle's rates differ by more than this share.
const SMOOTH: f64 = 0.25;
/// No line over an edge saves more than this share of a diagonal step, against the better of the two steps.
const MOST_SAVING: f64 = 0.12;
/// A line over an edge must save this share of its own cost, or ever smaller savings would be passed on.
const LEAST_SAVING: f64 = 1e-4;

pub(super) struct Triangles<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) patch: &'a Patch,
    pub(super) lengths: &'a Lengths,
    /// The cost at which a front has no radius.
    pub(super) least_start: f64,
}

impl Triangles<'_> {
    /// Gives the lanes whose costs fell.
    #[inline(always)]
    pub(super) fn lower<S: Simd>(&self, simd: S, advance: Advance, costs: &mut Plane) -> u32 {
        let (Advance { axis, to, fallen, .. }, from) = (advance, advance.line(1));
        let (zero, one) = (Line::splat(simd, 0.0), Line::splat(simd, 1.0));
        let (near, known) = (Line::load(simd, &costs[from]), Line::load(simd, &costs[to]));
        if !near.before().min(near.after()).min(near).lt(known).any() {
            return 0;
        }

        // The three steps. One that may not be taken can come to NaN, which is never the lesser.
        let (rates, squares) = (&self.patch.rates[axis], self.patch.squares[axis][advance.gap()]);
        let (near_rate, rate) = (Line::load(simd, &rates[from]), Line::load(simd, &rates[to]));
        let (rate_before, rate_after) =
            (Line::load(simd, rates.shifted(from, -1)), Line::load(simd, rates.shifted(from, 1)));
        let ahead = self.lengths.of(simd, self.problem, advance, offset(1, 0), 0);
        let from_before = self.lengths.of(simd, self.problem, advance, offset(1, 1), 0);
        let from_after = self.lengths.of(simd, self.problem, advance, offset(1, -1), 0);
        let (before, after, straight_rate) =
            (near.before(), near.after(), near_rate * 0.5 + rate * 0.5);
        let by_near = near + straight_rate * ahead;
        let by_before =
            (before + (rate_before * 0.5 + rate * 0.5) * from_before).only(squares << 1);
        let by_after = (after + (rate_after * 0.5 + rate * 0.5) * from_after).only(squares);
        let is_before = by_before.lt(by_after);
        let by_far = is_before.select(by_before, by_after);
        let by_step = by_near.lt(by_far).select(by_near, by_far);
        let is_stepped = by_step.lt(known);
        let lowered = is_stepped.select(by_step, known);

        // A line over the edge is cheaper only if the cost falls from both of its ends inwards.
        let (far, diagonal) =
            (is_before.select(before, after), is_before.select(from_before, from_after));
        let (fall, rate_rise) =
            (near - far, (is_before.select(rate_before, rate_after) - near_rate) * 0.5);
        let aside = is_before.select(
            self.lengths.of(simd, self.problem, advance, offset(0, 1), 1),
            self.lengths.of(simd, self.problem, advance, offset(0, -1), 1),
        );
        let mean_rate = straight_rate + rate_rise * 0.5;
        let may_gain = (rate_rise * ahead).lt(fall)
            & ((fall - rate_rise * diagonal) * diagonal)
                .lt((straight_rate + rate_rise) * aside * aside)
            & (by_step - mean_rate * diagonal * MOST_SAVING).lt(known)
            & by_far.lt(Line::splat(simd, f64::INFINITY))
            & near.lt(known);
        let is_new = fallen | fallen << 1 & is_before.bits() | fallen >> 1 & !is_before.bits();
        if may_gain.bits() & is_new == 0 {
            lowered.store(&mut costs[to]);
            return is_stepped.bits();
        }

        // From here on, costs are in units of walking the edge, and the curvature is per its length.
        let unit = mean_rate * aside;
        let (per_unit, curvature) =
            (one / unit, unit / (near - Line::splat(simd, self.least_start)));
        let spread = (rate_rise.abs() * 2.0).max((near_rate - rate).abs());
        let is_curved = spread.lt(mean_rate * SMOOTH) & curvature.lt(one * 1.001);
        let curvature = is_curved.select(curvature, zero);
        let slope = (fall - rate_rise * (ahead + diagonal) * 0.5) * per_unit;
        let beyond = is_before.select(before.before(), after.after());
        let bend =
            (curvature * (one - slope * slope)).min(((beyond - far + fall) * per_unit).max(zero));

        // The line runs straight from the circle's centre. The sine is of its radius through the near cell.
        let sine = slope + bend * 0.5;
        let share = sine * ahead / ((one - sine * sine).sqrt() * aside + curvature * ahead);
        let skew = diagonal * diagonal - ahead * ahead - aside * aside;
        let length = (ahead * ahead + share * (share * aside * aside + skew)).sqrt();
        let crossing = (straight_rate + rate_rise * share) * length;

        // How far the circle's cost lies below the linear one, with a Padé approximant for its square root.
        let (bow, twice) = (share * (one - share) * bend, (one - share * slope * curvature) * 2.0);
        let sag = bow * twice / (twice * twice - curvature * bow);
        let by_edge = near - share * fall - sag * unit + crossing;

        let is_inside = may_gain & zero.lt(share) & share.lt(one) & near.max(far).lt(by_edge);
        let is_better =
            by_edge.lt(by_step) & (is_stepped | (by_edge + crossing * LEAST_SAVING).lt(known));
        (is_inside & is_better).select(by_edge, lowered).store(&mut costs[to]);
        (is_inside & is_better | is_stepped).bits()
    }
}
