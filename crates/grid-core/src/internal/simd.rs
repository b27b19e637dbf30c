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
