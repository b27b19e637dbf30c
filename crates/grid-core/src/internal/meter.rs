//! Progress counted from several threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Monitor, Stage};

/// Adds up the work of one stage and tells a [`Monitor`].
#[derive(Debug)]
pub struct Meter<'a> {
    monitor: &'a Monitor,
    stage: Stage,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a Monitor, stage: Stage, total: usize) -> Self {
        Self { monitor, stage, done: AtomicUsize::new(0), total }
    }

    /// Counts `units` more as done, and fails if the call must stop.
    pub fn advance(&self, units: usize) -> Result<(), Error> {
        let done = self.done.fetch_add(units, Ordering::Relaxed) + units;
        self.monitor.report(self.stage, done, self.total)
    }
}
