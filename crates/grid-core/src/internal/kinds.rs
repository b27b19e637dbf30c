//! Copies of the `#[non_exhaustive]` options, which another crate can match with no wildcard arm.
//!
//! Match on `metric.kind()` and not on `metric`, so that a new variant fails to compile until it is
//! handled.

macro_rules! kinds {
    ($($option:ident as $kind:ident { $($variant:ident $(| $alike:ident)*),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind {
            $($variant),*
        }

        impl crate::$option {
            #[doc(hidden)]
            #[inline(always)]
            pub const fn kind(self) -> $kind {
                match self {
                    $(Self::$variant $(| Self::$alike)* => $kind::$variant),*
                }
            }
        }
    )*};
}

kinds! {
    Metric as MetricKind { Manhattan, Chessboard, Euclidean, Walking }
    Moves as MovesKind { Four, Eight | Any, Sixteen, Six, Eighteen, TwentySix }
    Charge as ChargeKind { Enter, Mean }
}
