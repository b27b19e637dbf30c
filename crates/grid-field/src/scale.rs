//! What a level means as a length.

use std::f64::consts::PI;

/// Turns a [level](crate::level) into the number that the caller asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    /// A level is a distance, in units of this length.
    Linear(f64),
    /// A level is the square of a distance, in units of this length.
    Root(f64),
    /// As `Root`, where the square itself is wanted.
    Square(f64),
    /// A level is the square of a chord, whose arc is wanted, on a sphere of this radius.
    Arc(f64),
}

impl Scale {
    /// Never falls as `level` rises.
    #[inline(always)]
    pub(crate) fn apply(self, level: f64) -> f64 {
        match self {
            Self::Linear(unit) => unit * level,
            Self::Root(unit) => unit * level.sqrt(),
            Self::Square(unit) => unit * unit * level,
            Self::Arc(radius) => arc(radius, level),
        }
    }

    /// For levels that count a length so many times as long.
    pub(crate) fn times(self, factor: f64) -> Self {
        match self {
            Self::Linear(unit) => Self::Linear(unit * factor),
            Self::Root(unit) => Self::Root(unit * factor),
            Self::Square(unit) => Self::Square(unit * factor),
            Self::Arc(_) => unreachable!("chords are not counted"),
        }
    }

    /// Whether the answer is the level itself.
    pub(crate) fn is_identity(self) -> bool {
        matches!(self, Self::Linear(1.0) | Self::Square(1.0))
    }

    /// As [`apply`](Self::apply) on each of `levels`, but rounding once where that rounds twice.
    #[inline(always)]
    pub(crate) fn apply_precisely(self, levels: &mut [f64]) {
        // A fused multiply-add gives exactly what a product lost, and the same on every CPU.
        match self {
            Self::Root(1.0) => levels.iter_mut().for_each(|level| *level = level.sqrt()),
            Self::Root(unit) => {
                for level in levels {
                    let root = level.sqrt();
                    let lost = root.mul_add(-root, *level) / (2.0 * root);
                    *level = unit.mul_add(root, if lost.is_nan() { 0.0 } else { unit * lost });
                }
            }
            Self::Square(unit) => {
                let lost = unit.mul_add(unit, -(unit * unit));
                for level in levels {
                    let rest = if level.is_finite() { lost * *level } else { 0.0 };
                    *level = level.mul_add(unit * unit, rest);
                }
            }
            Self::Linear(unit) => levels.iter_mut().for_each(|level| *level *= unit),
            // In vectors, `arc` works out both of its branches.
            Self::Arc(radius)
                if levels.iter().fold(true, |all, &level| all & is_short(radius, level)) =>
            {
                levels.iter_mut().for_each(|level| *level = short_arc(radius, *level));
            }
            Self::Arc(radius) => levels.iter_mut().for_each(|level| *level = arc(radius, *level)),
        }
    }
}

/// Whether a chord whose square is `level` spans at most 60°.
#[inline(always)]
fn is_short(radius: f64, level: f64) -> bool {
    level <= radius * radius
}

/// The arc over a chord whose square is `level`, to 10⁻⁷.
#[inline(always)]
fn arc(radius: f64, level: f64) -> f64 {
    if is_short(radius, level) {
        return short_arc(radius, level);
    }
    // What is left of a half circle is twice an arc that is short. A chord of an ellipsoid may be a
    // little longer than the sphere's diameter.
    let rest = (radius * (2.0 * radius - level.sqrt())).max(0.0);
    if level.is_finite() { PI * radius - 2.0 * short_arc(radius, rest) } else { level }
}

/// By the arcsine's series. Unlike a maths library's, it vectorises, and it never falls.
#[inline(always)]
fn short_arc(radius: f64, level: f64) -> f64 {
    const SERIES: [f64; 9] = {
        let (mut series, mut at) = ([1.0; 9], 1);
        while at < series.len() {
            let odd = (2 * at - 1) as f64;
            series[at] = series[at - 1] * odd * odd / ((odd + 1.0) * (odd + 2.0));
            at += 1;
        }
        series
    };
    let squared_sine = level * (0.25 / (radius * radius));
    level.sqrt() * SERIES.iter().rfold(0.0, |sum, term| sum * squared_sine + term)
}
