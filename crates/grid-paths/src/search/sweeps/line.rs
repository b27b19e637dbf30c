//! The numbers along one line of a window, as vectors.
//!
//! Each operation is done on all of them before the next, so that the CPU need not wait for a square root.
//!
//! A debug build does not force these inline. With no optimiser to share their temporaries, a stencil would take over
//! a megabyte of stack, which is all that WebAssembly and Windows give.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

/// A line of a flat window.
pub(crate) type Line<S> = Vectors<S, 4>;

/// A line with eight lanes in each of `N` vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd, const N: usize>([f64x8<S>; N]);

/// Some of the lanes of a line.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd, const N: usize>([mask64x8<S>; N]);

/// An array of `$value` for each vector. A closure would not get the CPU's features unless it were inlined.
macro_rules! each {
    ($at:ident => $value:expr) => {{
        let $at = 0;
        let mut all = [$value; N];
        for $at in 1..N {
            all[$at] = $value;
        }
        all
    }};
}

macro_rules! operators {
    ($type:ident: $($operator:ident $name:ident),*) => {$(
        impl<S: Simd, const N: usize> $operator for $type<S, N> {
            type Output = Self;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $name(self, other: Self) -> Self {
                Self(each!(at => self.0[at].$name(other.0[at])))
            }
        }
    )*};
}

operators!(Vectors: Add add, Sub sub, Mul mul, Div div);
operators!(Lanes: BitAnd bitand, BitOr bitor);

impl<S: Simd, const N: usize> Mul<f64> for Vectors<S, N> {
    type Output = Self;

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, factor: f64) -> Self {
        Self(each!(at => self.0[at] * factor))
    }
}

impl<S: Simd, const N: usize> Vectors<S, N> {
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); N])
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn load(simd: S, values: &[f64]) -> Self {
        Self(each!(at => f64x8::from_slice(simd, &values[8 * at..][..8])))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn store(self, values: &mut [f64]) {
        for at in 0..N {
            self.0[at].store_slice(&mut values[8 * at..][..8]);
        }
    }

    /// With NaN, the result depends on the CPU.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn min(self, other: Self) -> Self {
        Self(each!(at => self.0[at].min(other.0[at])))
    }

    /// The lesser in each lane, or the one that is not NaN.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn or_lower(self, other: Self) -> Self {
        Self(each!(at => self.0[at].min_precise(other.0[at])))
    }

    /// With NaN, the result depends on the CPU.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(each!(at => self.0[at].max(other.0[at])))
    }

    /// It must hold no NaN.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn least(self) -> f64 {
        let mut least = self.0[0];
        for at in 1..N {
            least = least.min(self.0[at]);
        }
        least.reduce_min()
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn abs(self) -> Self {
        Self(each!(at => self.0[at].abs()))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn sqrt(self) -> Self {
        Self(each!(at => self.0[at].sqrt()))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lt(self, other: Self) -> Lanes<S, N> {
        Lanes(each!(at => self.0[at].simd_lt(other.0[at])))
    }

    /// In each lane, what the lane before has. The first has infinity.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn before(self) -> Self {
        let none = f64x8::splat(self.0[0].simd, f64::INFINITY);
        Self(
            each!(at => self.0.get(usize::wrapping_sub(at, 1)).unwrap_or(&none).slide::<7>(self.0[at])),
        )
    }

    /// In each lane, what the lane after has. The last has infinity.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn after(self) -> Self {
        let none = f64x8::splat(self.0[0].simd, f64::INFINITY);
        Self(each!(at => self.0[at].slide::<1>(*self.0.get(at + 1).unwrap_or(&none))))
    }

    /// Itself in the lanes whose `bits` are set, and infinity in the others.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn only(self, bits: u32) -> Self {
        let simd = self.0[0].simd;
        let lanes = Lanes(each!(at => mask64x8::from_bitmask(simd, u64::from(bits >> (8 * at)))));
        lanes.select(self, Self::splat(simd, f64::INFINITY))
    }
}

impl<S: Simd, const N: usize> Lanes<S, N> {
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn select(self, chosen: Vectors<S, N>, otherwise: Vectors<S, N>) -> Vectors<S, N> {
        Vectors(each!(at => self.0[at].select(chosen.0[at], otherwise.0[at])))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn any(self) -> bool {
        let mut any = self.0[0];
        for at in 1..N {
            any |= self.0[at];
        }
        any.any_true()
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bits(self) -> u32 {
        let mut bits = 0;
        for at in 0..N {
            bits |= (self.0[at].to_bitmask() as u32) << (8 * at);
        }
        bits
    }
}
