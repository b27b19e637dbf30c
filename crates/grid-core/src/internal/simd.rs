//! The SIMD level that every kernel dispatches on.

use fearless_simd::Level;

#[cfg(any(test, feature = "testing"))]
thread_local! {
    pub(super) static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// The best level that this CPU has, unless a test has chosen another for this thread.
#[inline]
pub fn level() -> Level {
    #[cfg(any(test, feature = "testing"))]
    if let Some(level) = FORCED.get() {
        return level;
    }
    Level::new()
}

/// As `fearless_simd::dispatch`, but x86-64 has no copy for SSE4.2. That would lengthen every build, for
/// the few CPUs that lack AVX2, and the library can leave it out only by a flag that users would have to set.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (@with $token:expr, $simd:pat => $op:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(
            token,
            #[inline(always)]
            || $op,
        )
    }};
    ($level:expr, $simd:pat => $op:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(avx512) => $crate::dispatch!(@with avx512, $simd => $op),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(avx2) => $crate::dispatch!(@with avx2, $simd => $op),
            #[cfg(target_arch = "x86_64")]
            level => $crate::dispatch!(@with level.as_sse2().expect("x86-64 has it"), $simd => $op),
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $op),
        }
    };
}
