//! One contender's work, with a clock around it.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

use super::Answer;

/// One run. It has numbers only if they were asked for.
pub(crate) struct Lap {
    pub(crate) seconds: f64,
    pub(crate) numbers: Vec<f64>,
}

/// Whether a run's answer is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    Time,
    Answer,
}

/// Work that can be timed again and again.
pub struct Runner<'a>(Box<dyn Fn(Keep) -> Result<Lap> + Sync + 'a>);

impl<'a> Runner<'a> {
    /// Times `work`, but not the freeing of its answer.
    pub(crate) fn new<A: Answer>(work: impl Fn() -> Result<A> + Sync + 'a) -> Self {
        Self::after(|| Ok(()), move |()| work())
    }

    /// For work that uses up an input: `prepare` makes one, off the clock.
    pub(crate) fn after<I, A: Answer>(
        prepare: impl Fn() -> Result<I> + Sync + 'a,
        work: impl Fn(I) -> Result<A> + Sync + 'a,
    ) -> Self {
        Self::self_timed(move |keep| {
            let input = prepare()?;
            let start = Instant::now();
            let answer = black_box(work(black_box(input))?);
            let seconds = start.elapsed().as_secs_f64() / answer.parts() as f64;
            let numbers = if keep == Keep::Answer { answer.numbers() } else { Vec::new() };
            Ok(Lap { seconds, numbers })
        })
    }

    pub(crate) fn self_timed(lap: impl Fn(Keep) -> Result<Lap> + Sync + 'a) -> Self {
        Self(Box::new(lap))
    }

    pub(crate) fn lap(&self, keep: Keep) -> Result<Lap> {
        (self.0)(keep)
    }

    /// Runs it once.
    pub fn seconds(&self) -> Result<f64> {
        Ok(self.lap(Keep::Time)?.seconds)
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Runner")
    }
}
