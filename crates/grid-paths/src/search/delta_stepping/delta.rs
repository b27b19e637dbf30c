//! Chooses Δ, the range of keys that one round expands.
//!
//! Any Δ gives the same costs. Within a tile the order does not depend on it, but what crosses into
//! another tile comes a round late. So with a large Δ cells are expanded too early and then again,
//! and with a small one a visit has too little to fill its vectors.

use std::ops::RangeInclusive;

use super::stencil::Work;

/// If cells that came late are more than this many windows behind, the rest wait for them.
const MOST_LAG: f64 = 2.0;
#[derive(Debug)]
pub(super) struct DeltaController {
    horizon: f64,
    delta: f64,
    narrowest: f64,
    widest: f64,
    /// The lowest key when Δ was last adjusted, and the work and the rounds since.
    adjusted_at: f64,
    recent: Work,
    rounds: usize,
    total: Work,
}

impl DeltaController {
    pub(super) fn new(deltas: RangeInclusive<f64>) -> Self {
        let (narrowest, widest) = deltas.into_inner();
        Self {
            horizon: 0.0,
            delta: narrowest,
            narrowest,
            widest,
            adjusted_at: 0.0,
            recent: Work::default(),
            rounds: 0,
            total: Work::default(),
        }
    }

    pub(super) fn record(&mut self, work: Work) {
        (self.recent, self.total) = (self.recent + work, self.total + work);
    }

    pub(super) fn total(&self) -> Work {
        self.total
    }

    /// The next horizon, when no cell waits with a key below `lowest`.
    pub(super) fn next(&mut self, lowest: f64) -> f64 {
        self.rounds += 1;
        if self.total.visits > 0 && lowest < self.horizon - MOST_LAG * self.delta {
            return self.horizon;
        }
        let Work { visits, due, .. } = self.recent;
        let shortfall = (Work::FULL * (visits + 1)) as f64 / (due + Work::FULL / 32) as f64;
        // In a maze it is the edges of tiles that end a round, and a larger Δ would not help.
        let keeps_up = lowest - self.adjusted_at >= self.delta / 4.0 && self.rounds <= 8;
        let growth = shortfall.sqrt().min(if keeps_up { 2.0 } else { 1.0 });
        (self.recent, self.rounds, self.adjusted_at) = (Work::default(), 0, lowest);
        let from = self.horizon.max(lowest);
        // Δ must not vanish in a large key.
        self.delta = (self.delta * growth).min(self.widest).max(self.narrowest).max(from * 1e-12);
        self.horizon = from + self.delta;
        self.horizon
    }
}
