//! Two waves on two threads. With a fence between them they cannot touch, so neither need look at
//! the other, and where each stops does not depend on the other's speed.

use std::sync::atomic::{AtomicBool, Ordering};

use grid_core::Monitor;

use super::flood::Watch;
use super::notes::Notes;
use super::steps::Reversed;
use super::{Steps, Stop, Wave, Waves};
use crate::Ends;
use crate::kernel::tiles::{Place, Tiling};

/// A wave halts up to a tile past its line, and has by then reached into the next.
const MARGIN_TILES: i64 = 3;
/// A narrower gap between the waves is not worth a second thread.
const LEAST_GAP_TILES: i64 = 24;

/// A direction among tiles.
#[derive(Clone, Copy)]
struct Heading {
    rows: i64,
    cols: i64,
}

impl Heading {
    #[inline(always)]
    fn progress(self, place: Place) -> i64 {
        self.rows * place.row as i64 + self.cols * place.col as i64
    }

    fn reversed(self) -> Self {
        Self { rows: -self.rows, cols: -self.cols }
    }

    /// The most progress that one tile can make.
    fn stride(self) -> i64 {
        self.rows.abs().max(self.cols.abs())
    }

    /// No cell of `wave` has made more.
    fn lead(self, wave: &Wave, tiling: Tiling) -> i64 {
        let tiles = wave.used.as_slice().iter().chain(wave.queued());
        tiles.map(|&tile| self.progress(tiling.place(tile as usize))).max().unwrap_or(0)
    }
}

/// Where one wave must stop.
#[derive(Clone, Copy)]
struct Fence<'a> {
    tiling: Tiling,
    heading: Heading,
    limit: i64,
    target: Place,
    enclosed: &'a AtomicBool,
}

impl Waves {
    /// Moves both waves until each is at the fence: false if one is shut in. The first fence lies
    /// across the line between the ends. A winding route may still leave room for a level or an
    /// upright one.
    pub(super) fn close_in<N: Notes>(
        &mut self,
        steps: impl Steps + Send,
        ends: Ends,
        monitor: &Monitor,
    ) -> Result<bool, Stop> {
        let (tiling, start, goal) = (steps.tiling(), Place::of(ends.start), Place::of(ends.goal));
        let direct = Heading {
            rows: goal.row as i64 - start.row as i64,
            cols: goal.col as i64 - start.col as i64,
        };
        let (Self { forward, backward }, enclosed) = (self, &AtomicBool::new(false));
        for heading in [direct, Heading { cols: 0, ..direct }, Heading { rows: 0, ..direct }] {
            let (ahead, behind) =
                (heading.lead(forward, tiling), heading.reversed().lead(backward, tiling));
            let gap = -behind - ahead;
            if gap <= LEAST_GAP_TILES * heading.stride() {
                continue;
            }
            let room = gap / 2 - MARGIN_TILES * heading.stride();
            let first = Fence { tiling, heading, limit: ahead + room, target: goal, enclosed };
            let second = Fence {
                tiling,
                heading: heading.reversed(),
                limit: behind + room,
                target: start,
                enclosed,
            };
            let (forward, backward) = (&mut *forward, &mut *backward);
            let (first, second) = rayon::join(
                move || first.hold::<N>(forward, steps, monitor),
                move || second.hold::<N>(backward, Reversed(steps), monitor),
            );
            // A failure must not hide behind the other wave's being thin.
            (if matches!(second, Err(Stop::Failed(_))) { second } else { first.and(second) })?;
            if enclosed.load(Ordering::Relaxed) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Fence<'_> {
    fn hold<N: Notes>(
        self,
        wave: &mut Wave,
        steps: impl Steps,
        monitor: &Monitor,
    ) -> Result<(), Stop> {
        if !wave.run::<N>(steps, self.target, monitor, self)? {
            self.enclosed.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

impl Watch for Fence<'_> {
    #[inline(always)]
    fn halts_in(self, tile: usize) -> bool {
        self.heading.progress(self.tiling.place(tile)) >= self.limit
            || self.enclosed.load(Ordering::Relaxed)
    }
}
