//! Counts the work of searches for the benchmarks, which can thus tell on few cores what many could gain.

use std::cell::Cell;

/// A visit's copying, and its share of the planning of a round, take about as long as lowering so many lines.
const COPYING: usize = 100;
const PLANNING: usize = 6;

thread_local! {
    static DONE: Cell<Work> = const { Cell::new(Work { total: 0, chain: 0 }) };
}

/// In lines of a window that were lowered. It depends on the input alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// On all threads.
    pub total: usize,
    /// The longest chain of it, which no number of threads could shorten.
    pub chain: usize,
}

impl Work {
    /// That of the searches which this thread has asked for, since the last call.
    pub fn take() -> Self {
        DONE.take()
    }

    /// Adds to the work of a round a visit that lowered so many `lines`.
    #[inline]
    pub(super) fn visit(&mut self, lines: usize) {
        self.include(Self { total: COPYING + lines, chain: COPYING + lines });
    }

    /// Adds work that was done beside it.
    #[inline]
    pub(super) fn include(&mut self, other: Self) {
        *self = Self { total: self.total + other.total, chain: self.chain.max(other.chain) };
    }

    /// Counts it as a round of so many `visits`, which one thread has planned.
    #[inline]
    pub(super) fn count(self, visits: usize) {
        let (Self { total, chain }, planning) = (DONE.get(), PLANNING * visits);
        DONE.set(Self {
            total: total + self.total + planning,
            chain: chain + self.chain + planning,
        });
    }
}
