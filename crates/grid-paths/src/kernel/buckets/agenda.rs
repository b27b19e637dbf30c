//! The cells of one tile that wait between visits.

use super::tile::Spot;
use super::tilt::Keys;

/// A cell, and the cost of some route to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) cost: f64,
    pub(super) spot: Spot,
}

#[derive(Debug)]
pub(super) struct Agenda {
    waiting: Vec<Entry>,
    lowest: f64,
    /// Cells of the halo, which their own tiles have yet to hear of.
    pub(super) leaving: Vec<Entry>,
}

impl Default for Agenda {
    fn default() -> Self {
        Self { waiting: Vec::new(), lowest: f64::INFINITY, leaving: Vec::new() }
    }
}

impl Agenda {
    pub(super) fn waiting(&self) -> &[Entry] {
        &self.waiting
    }

    /// The least key that waits.
    pub(super) fn lowest(&self) -> f64 {
        self.lowest
    }

    #[inline(always)]
    pub(super) fn add(&mut self, keys: Keys, entry: Entry) {
        let key = keys.of(entry.spot, entry.cost);
        self.lowest = if key < self.lowest { key } else { self.lowest };
        self.waiting.push(entry);
    }

    /// Hands `take` the entries whose keys are below `horizon`.
    #[inline(always)]
    pub(super) fn take_due(&mut self, keys: Keys, horizon: f64, mut take: impl FnMut(Entry)) {
        let mut lowest = f64::INFINITY;
        self.waiting.retain(|&entry| {
            let key = keys.of(entry.spot, entry.cost);
            if key < horizon {
                take(entry);
            } else if key < lowest {
                lowest = key;
            }
            key >= horizon
        });
        self.lowest = lowest;
    }
}
