//! What contenders return, as numbers that can be compared.

use std::hint::black_box;

use grid_core::{Grid, Number, Values, with_view};
use grid_paths::{ArrowRoute, BottleneckRoute, Outcome, Route, SafestRoute, WalkRoute};

use crate::textbook::search::Found;

/// A contender's result. It is turned into numbers after the clock has stopped.
pub(crate) trait Answer {
    /// Infinity stands for no route, and for no hazard in reach.
    fn numbers(self) -> Vec<f64>;

    /// The time is divided among so many parts.
    fn parts(&self) -> usize {
        1
    }
}

/// Several answers, whose mean time counts.
pub(crate) struct Each<T>(pub(crate) Vec<T>);

/// A result that nothing is compared with.
pub(crate) struct Unchecked<T>(pub(crate) T);

macro_rules! scalars {
    ($($type:ty: |$answer:ident| $number:expr,)*) => {$(
        impl Answer for $type {
            fn numbers(self) -> Vec<f64> {
                let $answer = self;
                vec![$number]
            }
        }
    )*};
}
scalars! {
    f64: |number| number,
    u32: |level| if level == u32::MAX { f64::INFINITY } else { level.into() },
    u64: |count| count as f64,
    usize: |count| count as f64,
    Route: |route| route.cost,
    SafestRoute: |safest| safest.best_clearance,
    WalkRoute: |walk| walk.damage as f64,
    ArrowRoute: |route| route.edits.len() as f64,
    BottleneckRoute: |route| route.bottleneck,
}

impl<T: Answer> Answer for Found<T> {
    fn numbers(self) -> Vec<f64> {
        black_box(self.route);
        self.value.numbers()
    }
}

impl<T: Answer> Answer for Option<T> {
    fn numbers(self) -> Vec<f64> {
        self.map_or(vec![f64::INFINITY], T::numbers)
    }
}

impl<T: Answer> Answer for Outcome<T> {
    fn numbers(self) -> Vec<f64> {
        self.ok().numbers()
    }
}

impl<T: Answer> Answer for Each<T> {
    fn numbers(self) -> Vec<f64> {
        self.0.into_iter().flat_map(T::numbers).collect()
    }

    fn parts(&self) -> usize {
        self.0.len().max(1)
    }
}

impl<T> Answer for Unchecked<T> {
    fn numbers(self) -> Vec<f64> {
        Vec::new()
    }
}

impl Answer for Values {
    fn numbers(self) -> Vec<f64> {
        with_view!(self.view(), view => view.rows().flatten().map(|&value| number(value)).collect())
    }
}

impl<T: Number> Answer for Grid<T> {
    fn numbers(self) -> Vec<f64> {
        self.as_slice().iter().map(|&value| number(value)).collect()
    }
}

/// The textbook's arrays, in which the type's highest value is infinity.
impl<T: Number> Answer for Vec<T> {
    fn numbers(self) -> Vec<f64> {
        let widen = |value| if value == T::HIGHEST { f64::INFINITY } else { number(value) };
        self.into_iter().map(widen).collect()
    }
}

fn number(value: impl Number) -> f64 {
    value.to_f64()
}

/// How a peer's answer must agree with ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    /// To this relative error.
    Within(f64),
    /// The peer's numbers stop at this one.
    CappedAt(f64),
    /// The peer misses the least now and then. It must never be lower, and within 1% in all.
    Mostly,
    /// The peer answers only the first few of our questions.
    FirstFew,
    /// The peer does a similar job with another answer, which the table says.
    OtherJob,
}

impl Check {
    pub(crate) const EXACT: Self = Self::Within(1e-9);
    /// For answers that pass through an `f32`.
    pub(crate) const FLOAT: Self = Self::Within(1e-6);

    /// The first difference, in words.
    pub(super) fn difference(self, ours: &[f64], theirs: &[f64]) -> Option<String> {
        let (tolerance, cap) = match self {
            Self::Within(tolerance) => (tolerance, f64::INFINITY),
            Self::CappedAt(cap) => (0.0, cap),
            Self::Mostly | Self::FirstFew => (1e-9, f64::INFINITY),
            Self::OtherJob => return None,
        };
        if theirs.is_empty() || (self != Self::FirstFew && ours.len() != theirs.len()) {
            return Some(format!("{} numbers against {}", ours.len(), theirs.len()));
        }
        let agree = |a: f64, b: f64| a == b || (a / b - 1.0).abs() <= tolerance;
        let is_near = ours.iter().sum::<f64>() >= 0.99 * theirs.iter().sum::<f64>();
        let is_excused = |a: f64, b: f64| self == Self::Mostly && is_near && a < b;
        let capped = |number: f64| if number > cap { cap } else { number };
        let at = ours
            .iter()
            .zip(theirs)
            .position(|(&a, &b)| !agree(capped(a), capped(b)) && !is_excused(a, b))?;
        Some(format!("{} against {}, at index {at}", ours[at], theirs[at]))
    }
}

#[test]
fn differences_are_found() {
    assert_eq!(Check::EXACT.difference(&[0.0, f64::INFINITY], &[0.0, f64::INFINITY]), None);
    assert_eq!(Check::CappedAt(255.0).difference(&[300.0], &[255.0]), None);
    assert_eq!(Check::Mostly.difference(&[1.0, 2.0], &[1.0, 2.01]), None);
    assert!(Check::Mostly.difference(&[1.0, 2.0], &[2.0, 3.0]).is_some());
    assert!(Check::Mostly.difference(&[1.0, 2.0], &[1.0, 1.0]).is_some());
    for theirs in [&[1.0, 2.001][..], &[1.0, f64::INFINITY], &[1.0, f64::NAN], &[1.0], &[]] {
        assert!(Check::EXACT.difference(&[1.0, 2.0], theirs).is_some(), "{theirs:?}");
    }
}
