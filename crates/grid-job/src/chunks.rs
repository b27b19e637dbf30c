//! The searches of a job, for a front that runs them a chunk at a time.

use grid_core::Cell;
use grid_paths::{Arrows, Bottleneck, Walk};

use crate::Job;
use crate::job::Prepared;
use crate::questions::{bottleneck, planned, walk};

#[allow(missing_docs)]
impl Job {
    pub fn walk(&self) -> Option<Walk<'_>> {
        if let Prepared::Walk(map) = &self.prepared {
            Some(walk::question(&self.setup, map))
        } else {
            None
        }
    }

    pub fn arrows(&self) -> Option<Arrows<'_>> {
        if let Prepared::Arrows(map) = &self.prepared {
            Some(map.question(&self.setup))
        } else {
            None
        }
    }

    pub fn bottleneck(&self) -> Option<Bottleneck<'_>> {
        if let Prepared::Bottleneck(map) = &self.prepared {
            Some(bottleneck::question(&self.setup, map))
        } else {
            None
        }
    }

    pub fn step_length(&self, from: Cell, to: Cell) -> f64 {
        planned::step_length(self.terrain(), from, to)
    }
}
