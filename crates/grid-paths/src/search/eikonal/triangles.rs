//! Lowers one line of a window from the line before it.
//!
//! A cell's *near* neighbour in that line is straight behind it, and its *far* one is the cheaper of the two
//! diagonally behind. A route comes over the edge between them, at a `share` of the way from near to far.
//!
//! If costs were linear along that edge, as under a straight front, they would be too high where the front is
//! curved. So it is taken as a circle, which is exact for one start and one rate. Its radius is the cost so far
//! over the rate. That could undercharge, so the circle may bend no more than the costs in the line do, and not
//! at all where the rates differ much.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::search::sweeps::{Advance, Line, Plane, SIDE};

/// The front is straight where a triangle's rates differ by more than this share.
const SMOOTH: f64 = 0.25;
/// No line over an edge saves more than this share of a diagonal step, against the better of the two steps.
const MOST_SAVING: f64 = 0.12;
/// A line over an edge must save this share of its own cost, or ever smaller savings would be passed on.
const LEAST_SAVING: f64 = 1e-4;

/// By lane, the lengths between two lines.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lengths {
    /// From one line to the other.
    pub(super) ahead: [f64; SIDE],
    /// These two are of the square up to the next lane.
    pub(super) aside: [f64; SIDE],
    pub(super) diagonal: [f64; SIDE],
}

impl Lengths {
    pub(super) fn even(ahead: f64, aside: f64, diagonal: f64) -> Self {
        Self { ahead: [ahead; SIDE], aside: [aside; SIDE], diagonal: [diagonal; SIDE] }
    }
}

/// What lies between two lines.
pub(super) struct Triangles<'a> {
    pub(super) rates: &'a Plane,
    pub(super) squares: u32,
    pub(super) lengths: &'a Lengths,
    /// The cost at which a front has no radius.
    pub(super) least_start: f64,
}

impl Triangles<'_> {
    /// Gives the lanes whose costs fell.
    #[inline(always)]
    pub(super) fn lower<S: Simd>(&self, simd: S, advance: Advance, costs: &mut Plane) -> u32 {
        let Advance { from, to, fallen, .. } = advance;
        let (zero, one) = (Line::splat(simd, 0.0), Line::splat(simd, 1.0));
        let (near, known) = (Line::load(simd, &costs[from]), Line::load(simd, &costs[to]));
        if near.before().min(near.after()).min(near).lt(known).bits() == 0 {
            return 0;
        }

        // The three steps.
        let (near_rate, rate) =
            (Line::load(simd, &self.rates[from]), Line::load(simd, &self.rates[to]));
        let ahead = Line::load(simd, &self.lengths.ahead);
        let diagonal = Line::load(simd, &self.lengths.diagonal);
        let (before, after) =
            (near.before().only(self.squares << 1), near.after().only(self.squares));
        let straight_rate = near_rate * 0.5 + rate * 0.5;
        let by_before = before + (near_rate.before() * 0.5 + rate * 0.5) * diagonal.before();
        let by_after = after + (near_rate.after() * 0.5 + rate * 0.5) * diagonal;
        let is_before = by_before.lt(by_after);
        let by_step = (near + straight_rate * ahead).min(is_before.select(by_before, by_after));
        let is_stepped = by_step.lt(known);
        let lowered = is_stepped.select(by_step, known);

        // A line over the edge is cheaper only if the cost falls from both of its ends inwards.
        let far = is_before.select(before, after);
        let rate_rise = (is_before.select(near_rate.before(), near_rate.after()) - near_rate) * 0.5;
        let (aside, fall) = (Line::load(simd, &self.lengths.aside), near - far);
        let aside = is_before.select(aside.before(), aside);
        let diagonal = is_before.select(diagonal.before(), diagonal);
        let mean_rate = straight_rate + rate_rise * 0.5;
        let may_gain = (rate_rise * ahead).lt(fall)
            & ((fall - rate_rise * diagonal) * diagonal)
                .lt((straight_rate + rate_rise) * aside * aside)
            & (by_step - mean_rate * diagonal * MOST_SAVING).lt(known)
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
