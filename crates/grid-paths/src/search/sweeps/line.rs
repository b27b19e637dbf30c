//! The numbers along one line of a window, as vectors.
//!
//! Each operation is done on all four before the next, so that the CPU need not wait for a square root.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::plane::SIDE;

#[derive(Clone, Copy)]
pub(crate) struct Line<S: Simd>([f64x8<S>; 4]);

/// Some of the lanes of a [`Line`].
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>([mask64x8<S>; 4]);

/// An array of `$value` for each vector. A closure would not get the CPU's features unless it were inlined.
macro_rules! each {
    ($at:ident => $value:expr) => {
        [
            {
                let $at = 0;
                $value
            },
            {
                let $at = 1;
                $value
            },
            {
                let $at = 2;
                $value
            },
            {
                let $at = 3;
                $value
            },
        ]
    };
}

macro_rules! operators {
    ($type:ident: $($operator:ident $name:ident),*) => {$(
        impl<S: Simd> $operator for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self(each!(at => self.0[at].$name(other.0[at])))
            }
        }
    )*};
}

operators!(Line: Add add, Sub sub, Mul mul, Div div);
operators!(Lanes: BitAnd bitand, BitOr bitor);

impl<S: Simd> Mul<f64> for Line<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self(each!(at => self.0[at] * factor))
    }
}

impl<S: Simd> Line<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); 4])
    }

    #[inline(always)]
    pub(crate) fn load(simd: S, values: &[f64; SIDE]) -> Self {
        Self(each!(at => f64x8::from_slice(simd, &values[8 * at..][..8])))
    }

    #[inline(always)]
    pub(crate) fn store(self, values: &mut [f64; SIDE]) {
        each!(at => self.0[at].store_slice(&mut values[8 * at..][..8]));
    }

    /// With NaN, the result depends on the CPU.
    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self(each!(at => self.0[at].min(other.0[at])))
    }

    /// With NaN, the result depends on the CPU.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(each!(at => self.0[at].max(other.0[at])))
    }

    /// It must hold no NaN.
    #[inline(always)]
    pub(crate) fn least(self) -> f64 {
        let [a, b, c, d] = self.0;
        a.min(b).min(c.min(d)).reduce_min()
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self(each!(at => self.0[at].abs()))
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self(each!(at => self.0[at].sqrt()))
    }

    #[inline(always)]
    pub(crate) fn lt(self, other: Self) -> Lanes<S> {
        Lanes(each!(at => self.0[at].simd_lt(other.0[at])))
    }

    /// In each lane, what the lane before has. The first has infinity.
    #[inline(always)]
    pub(crate) fn before(self) -> Self {
        let [a, b, c, d] = self.0;
        let none = f64x8::splat(a.simd, f64::INFINITY);
        Self([none.slide::<7>(a), a.slide::<7>(b), b.slide::<7>(c), c.slide::<7>(d)])
    }

    /// In each lane, what the lane after has. The last has infinity.
    #[inline(always)]
    pub(crate) fn after(self) -> Self {
        let [a, b, c, d] = self.0;
        let none = f64x8::splat(a.simd, f64::INFINITY);
        Self([a.slide::<1>(b), b.slide::<1>(c), c.slide::<1>(d), d.slide::<1>(none)])
    }

    /// Itself in the lanes whose `bits` are set, and infinity in the others.
    #[inline(always)]
    pub(crate) fn only(self, bits: u32) -> Self {
        let simd = self.0[0].simd;
        let lanes = Lanes(each!(at => mask64x8::from_bitmask(simd, u64::from(bits >> (8 * at)))));
        lanes.select(self, Self::splat(simd, f64::INFINITY))
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(crate) fn select(self, chosen: Line<S>, otherwise: Line<S>) -> Line<S> {
        Line(each!(at => self.0[at].select(chosen.0[at], otherwise.0[at])))
    }

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        (a | b | c | d).any_true()
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        let [a, b, c, d] = each!(at => (self.0[at].to_bitmask() as u32) << (8 * at));
        a | b | c | d
    }
}
