//! Where a job's grid lies in a volume that is measured in parts.

use std::ops::Range;

/// Some whole planes of a volume, across one of its first two axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slab {
    /// 0 if the volume is cut between its slices, and 1 if between its rows.
    pub axis: usize,
    /// How many planes the volume has.
    pub whole: usize,
    /// Those that are measured.
    pub own: Range<usize>,
    /// Those that the grid holds. With labels, that takes one more on each side.
    pub held: Range<usize>,
}

impl Slab {
    /// Its own planes, as the grid counts them.
    pub(super) fn own_in_grid(&self) -> Range<usize> {
        self.own.start - self.held.start..self.own.end - self.held.start
    }
}
