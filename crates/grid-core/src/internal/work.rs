//! Counts the work of parallel engines for the benchmarks, which can thus tell on few cores what many could gain.

use std::cell::Cell;

thread_local! {
    static DONE: Cell<Work> = const { Cell::new(Work { total: 0, chain: 0 }) };
}

/// In an engine's own unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// On all threads.
    pub total: usize,
    /// The longest chain of it, which no number of threads could shorten.
    pub chain: usize,
}

impl Work {
    /// What this thread has asked for since the last call.
    pub fn take() -> Self {
        DONE.take()
    }

    /// An `amount` that one thread must do.
    #[inline]
    pub fn serial(amount: usize) -> Self {
        Self { total: amount, chain: amount }
    }

    /// Adds work that was done beside it.
    #[inline]
    pub fn include(&mut self, other: Self) {
        *self = Self { total: self.total + other.total, chain: self.chain.max(other.chain) };
    }

    /// Counts it as done after all the work so far.
    #[inline]
    pub fn record(self) {
        let Self { total, chain } = DONE.get();
        DONE.set(Self {
            total: total.wrapping_add(self.total),
            chain: chain.wrapping_add(self.chain),
        });
    }
}
