//! What a step's slope does to its cost.

use std::fmt;
use std::sync::Arc;

use grid_core::Error;
use grid_core::internal::TOLERANCE;

use super::lanes::Lanes;

/// With the limits on rates and cell sizes, this keeps every total finite.
pub(crate) const MAX_FACTOR: f64 = 1e100;

/// How a step's cost depends on its slope, for [`Planner::slope_cost`](crate::Planner::slope_cost).
///
/// A step has a length *L*, a rise Δ and a rate *r*. Its *grade* is Δ / *L*, which is negative
/// downhill. Grades that are passed in or out are in percent.
///
/// Unless [corners are cut](crate::Corners::Cut), a diagonal or a knight's step is two halves, each with
/// its own rise, so that it cannot pass through a thin ridge. They meet at the mean height of the four
/// cells at the corner, or of the two crossed.
///
/// ```
/// use grid_paths::{Ends, Grid, Planner, SlopeCost, Terrain};
///
/// let heights = Grid::from_rows([[0.0, 0.5, 0.0]])?;
/// let (ends, terrain) = (Ends::corners(heights.shape()), Terrain::open(heights.shape()));
/// // Each 10% uphill adds the cost of a level step, and downhill is as level.
/// let cart = SlopeCost::from_fn(|grade| Some(1.0 + grade.max(0.0) / 10.0));
/// let planner = Planner::new(terrain.with_heights(heights)?).slope_cost(cart);
/// assert_eq!(planner.least_cost(ends)??, 7.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SlopeCost {
    kind: Kind,
    pub(crate) metres_per_unit: f64,
}

#[derive(Clone, Debug)]
enum Kind {
    Length,
    Tobler,
    Grass,
    /// In order of grade.
    Table(Arc<[Row]>),
    Function(Function),
}

#[derive(Clone, Copy, Debug)]
struct Row {
    percent: f64,
    factor: f64,
}

#[derive(Clone)]
struct Function(Arc<dyn Fn(f64) -> Option<f64> + Send + Sync>);

impl Default for SlopeCost {
    fn default() -> Self {
        Self::length()
    }
}

impl SlopeCost {
    const fn new(kind: Kind) -> Self {
        Self { kind, metres_per_unit: 1.0 }
    }

    /// The length over the surface: *r* · √(*L*² + Δ²). This is the default.
    pub const fn length() -> Self {
        Self::new(Kind::Length)
    }

    /// Seconds on foot, by Tobler's hiking function (1993): *r* · *L* · 0.6 · exp(3.5 · |grade + 0.05|).
    /// The exponential stops growing near 10¹⁰⁰, at a grade of about 6,500%.
    pub const fn tobler() -> Self {
        Self::new(Kind::Tobler)
    }

    /// Seconds on foot, as GRASS `r.walk` has them by default: 0.72 · *L* + *k* · Δ + *r* · *L*. *k* is 6
    /// uphill, 1.9998 downhill as far as −21.25%, and −1.9998 on steeper descents. The rate is the
    /// friction, and is 0 on a terrain with no rates.
    pub const fn grass() -> Self {
        Self::new(Kind::Grass)
    }

    /// *r* · *L* · factor, from `[grade, factor]` rows in any order, with straight lines between them.
    /// A grade outside the table forbids the step.
    pub fn table(rows: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, Error> {
        let mut rows =
            Vec::from_iter(rows.into_iter().map(|[percent, factor]| Row { percent, factor }));
        rows.sort_by(|one, other| one.percent.total_cmp(&other.percent));
        let is_bad =
            |row: &&Row| !row.percent.is_finite() || !(0.0..=MAX_FACTOR).contains(&row.factor);
        let problem = if let Some(Row { percent, factor }) = rows.iter().find(is_bad) {
            format!(
                "needs finite grades and factors from 0 to 1e100, and has {factor} at {percent}%"
            )
        } else if let Some(pair) = rows.windows(2).find(|pair| pair[0].percent == pair[1].percent) {
            format!("has two rows for the grade {}%", pair[0].percent)
        } else if rows.is_empty() {
            "needs at least one row".into()
        } else {
            return Ok(Self::new(Kind::Table(rows.into())));
        };
        Err(Error::bad_option("slope_cost", problem))
    }

    /// *r* · *L* · `factor(grade)`. `None` forbids the step, as does a factor that is not from 0 to 10¹⁰⁰.
    ///
    /// It is called from any thread, also for steps that are not legal, and must always give the
    /// same factor for the same grade.
    pub fn from_fn(factor: impl Fn(f64) -> Option<f64> + Send + Sync + 'static) -> Self {
        Self::new(Kind::Function(Function(Arc::new(factor))))
    }

    /// Says how many metres the map's unit is, as 0.3048 for feet, so that [`Self::tobler`] and
    /// [`Self::grass`] give seconds. The other costs do not depend on the unit.
    #[must_use]
    pub fn metres_per_unit(self, metres_per_unit: f64) -> Self {
        Self { metres_per_unit, ..self }
    }

    /// Replaces each grade, as a fraction, by its *term* for [`Self::apply`]. NaN forbids the step.
    ///
    /// Taking many at once lets the loops be vectorised.
    #[inline(always)]
    pub(crate) fn to_terms(&self, grades: &mut [f64]) {
        let grades = grades.iter_mut();
        match &self.kind {
            Kind::Length => grades.for_each(|grade| *grade = (1.0 + *grade * *grade).sqrt()),
            Kind::Tobler => {
                let fastest = self.least_rate(1.0);
                grades.for_each(|grade| *grade = fastest * exp(3.5 * (*grade + 0.05).abs()));
            }
            Kind::Grass => grades.for_each(|grade| {
                let downhill = if *grade >= -0.2125 { 1.9998 } else { -1.9998 };
                *grade = 0.72 + *grade * if *grade >= 0.0 { 6.0 } else { downhill };
            }),
            Kind::Table(rows) => {
                grades.for_each(|grade| *grade = interpolate(rows, 100.0 * *grade))
            }
            Kind::Function(Function(factor)) => {
                grades.filter(|grade| !grade.is_nan()).for_each(|grade| {
                    let valid =
                        factor(100.0 * *grade).filter(|factor| (0.0..=MAX_FACTOR).contains(factor));
                    *grade = valid.unwrap_or(f64::NAN);
                })
            }
        }
    }

    /// The cost of a step, from what it would cost on the level.
    #[inline(always)]
    pub(crate) fn apply<T: Lanes>(&self, level_cost: T, term: T, length: T) -> T {
        if self.has_friction() {
            (level_cost + term * length) * self.metres_per_unit
        } else {
            level_cost * term
        }
    }

    /// Whether the rate is added to the slope's term, and so is 0 by default.
    #[inline(always)]
    pub(crate) fn has_friction(&self) -> bool {
        matches!(self.kind, Kind::Grass)
    }

    /// Whether it may forbid a step.
    pub(crate) fn may_forbid(&self) -> bool {
        matches!(self.kind, Kind::Table(_) | Kind::Function(_))
    }

    /// No step at `rate` or more costs less for each unit of its length.
    pub(crate) fn least_rate(&self, rate: f64) -> f64 {
        match &self.kind {
            Kind::Length => rate,
            Kind::Tobler => rate * 0.6 * self.metres_per_unit,
            Kind::Grass => (rate + 0.72 - 1.9998 * 0.2125) * self.metres_per_unit,
            Kind::Table(rows) => {
                rate * rows.iter().map(|row| row.factor).fold(MAX_FACTOR, f64::min)
            }
            Kind::Function(_) => 0.0,
        }
    }
}

/// The factor at `percent`, or NaN outside the table.
#[inline]
fn interpolate(rows: &[Row], percent: f64) -> f64 {
    let after = rows.partition_point(|row| row.percent <= percent);
    match (rows.get(after.wrapping_sub(1)), rows.get(after)) {
        (Some(low), Some(high)) => {
            let share = (percent - low.percent) / (high.percent - low.percent);
            low.factor + share * (high.factor - low.factor)
        }
        (Some(end), None) | (None, Some(end))
            if (percent - end.percent).abs() <= TOLERANCE * end.percent.abs() =>
        {
            end.factor
        }
        _ => f64::NAN,
    }
}

/// eˣ to 14 digits for `x` from 0 to 230, and e²³⁰ above. Unlike the standard library's, it can be
/// vectorised, and gives the same digits on every platform.
#[inline(always)]
fn exp(x: f64) -> f64 {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;

    let x = if x > 230.0 { 230.0 } else { x };
    let doublings = x * std::f64::consts::LOG2_E + ROUNDER;
    let rest = x - (doublings - ROUNDER) * std::f64::consts::LN_2;
    // The Padé approximant of degree 5 takes half the products of a polynomial that is as close.
    let square = rest * rest;
    let even = 30240.0 + square * (3360.0 + square * 30.0);
    let odd = rest * (15120.0 + square * (420.0 + square));
    (even + odd) / (even - odd) * f64::from_bits(doublings.to_bits().wrapping_add(1023) << 52)
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_is_the_standard_one() {
        for x in (0..23_000).map(|step| f64::from(step) / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-13, "{x}");
        }
        assert!(super::exp(f64::NAN).is_nan() && super::exp(f64::INFINITY) < super::MAX_FACTOR);
    }
}
