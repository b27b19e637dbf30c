//! A route as a few straight segments, by string pulling: each reaches as far as line of sight allows.

use grid_core::internal::{MetricKind, TOLERANCE, push, reserve};
use grid_core::{Cell, Corners, Error, Stage};

use super::clearance::{Clearance, reaches};
use super::state::Planner;
use crate::model::line_of_sight::{Crossing, Segment};

impl Planner {
    /// O(cells · log cells) in the length of the route.
    pub(super) fn straighten(
        &self,
        cells: &[Cell],
        clearance: &Clearance<'_>,
        floor: f64,
    ) -> Result<Vec<Cell>, Error> {
        // A shortcut could cost more over rates, slopes or the ground, or pass where a cut corner was the only way.
        let takes_shortcuts = self.terrain.rates().or(self.terrain.heights()).is_none()
            && self.terrain.ground().is_none()
            && self.options.neighbourhood.corners == Corners::Avoid;
        let mut distances = Vec::new();
        reserve(&mut distances, cells.len())?;
        distances.extend(cells.iter().map(|&cell| clearance.field.get(cell).unwrap_or(0.0)));
        let string_puller =
            StringPuller { planner: self, cells, distances: &distances, clearance, floor };
        let is_clear = |first, last| takes_shortcuts && string_puller.is_clear(first, last);
        let mut kept = vec![0];
        while let Some(&first) = kept.last().filter(|&&first| first + 1 < cells.len()) {
            if kept.len().is_multiple_of(64) {
                self.options.monitor.report(Stage::Searching, first, cells.len())?;
            }
            let straight = cells[first..]
                .windows(2)
                .take_while(|step| heading(step) == heading(&cells[first..]))
                // A segment is drawn the shorter way round the Earth.
                .take_while(|step| {
                    step[0] == cells[first] || !self.terrain.wrap().parts(cells[first], step[1])
                })
                .count();
            let last = farthest(first + straight, cells.len() - 1, |last| is_clear(first, last));
            while kept.len() > 1 && is_clear(kept[kept.len() - 2], last) {
                kept.pop();
            }
            push(&mut kept, last)?;
        }
        Ok(kept.into_iter().map(|position| cells[position]).collect())
    }
}

/// The slices, rows and columns of the first step of some `cells`.
fn heading(cells: &[Cell]) -> [usize; 3] {
    [0, 1, 2].map(|axis| cells[1].axes()[axis].wrapping_sub(cells[0].axes()[axis]))
}

/// A far position up to `most` that `passes`, given that `known` does: gallops, and then bisects.
fn farthest(mut known: usize, most: usize, passes: impl Fn(usize) -> bool) -> usize {
    let mut stride = 1;
    while known < most && passes(most.min(known + stride)) {
        (known, stride) = (most.min(known + stride), 2 * stride);
    }
    let mut failed = most.min(known + stride);
    while failed - known > 1 {
        let middle = known.midpoint(failed);
        if passes(middle) { known = middle } else { failed = middle }
    }
    known
}

struct StringPuller<'a> {
    planner: &'a Planner,
    cells: &'a [Cell],
    /// The true clearance of each of `cells`.
    distances: &'a [f64],
    clearance: &'a Clearance<'a>,
    floor: f64,
}

impl StringPuller<'_> {
    /// Whether one segment may replace the route between these positions.
    fn is_clear(&self, first: usize, last: usize) -> bool {
        let (segment, size) =
            (Segment::new(self.cells[first], self.cells[last]), self.planner.terrain.cell_size());
        // Floats that are not negative are in the order of their bits, and those are quicker to compare.
        let replaced = self.distances[first..=last]
            .iter()
            .fold(u64::MAX, |least, distance| least.min(distance.to_bits()));
        let needed =
            (f64::from_bits(replaced) - size.width().max(size.height()).max(size.depth())).max(0.0);
        let is_open = |cell| !self.planner.is_blocked(cell);
        match self.planner.options.metric().kind() {
            MetricKind::Euclidean => {
                (needed.is_infinite() || self.keeps_at_every_point(segment, needed))
                    && segment.all_touched(is_open)
            }
            MetricKind::Manhattan | MetricKind::Chessboard | MetricKind::Walking => segment
                .all_touched(|cell| {
                    let distance = self.distance(cell);
                    is_open(cell)
                        && reaches(distance, needed)
                        && (reaches(distance, self.floor) || self.clearance.keeps(cell, self.floor))
                }),
        }
    }

    /// The field has distances only at the centres of cells. But a squared distance less the square
    /// of the position is concave, which bounds it from below between any two known points, and
    /// exactly where they share their nearest hazard.
    ///
    /// Where there is clearance to spare, that much of the segment is skipped, as in sphere tracing.
    fn keeps_at_every_point(&self, segment: Segment, needed: f64) -> bool {
        let size = self.planner.terrain.cell_size();
        let squared_span = |from: [f64; 3], to: [f64; 3]| {
            let sides = [size.depth(), size.height(), size.width()];
            (0..3).map(|axis| ((to[axis] - from[axis]) * sides[axis]).powi(2)).sum::<f64>()
        };
        let centre = |cell: Cell| cell.axes().map(|at| at as f64);
        let span_of = |one: Cell, other: Cell| squared_span(centre(one), centre(other));
        let bound_at = |along: usize| {
            let Crossing { among: [near, far], shares, point } = segment.crossing(along);
            let bound = |[one, other]: [Cell; 2]| {
                let squares = [one, other].map(|cell| self.distance(cell).powi(2));
                bound_between(squares[0], squares[1], span_of(one, other), shares[0])
            };
            match shares[1] {
                0.0 => (point, bound(near)),
                share => {
                    (point, bound_between(bound(near), bound(far), span_of(near[0], far[0]), share))
                }
            }
        };
        let (mut along, (mut from, mut one)) = (0, bound_at(0));
        let span = squared_span(from, segment.crossing(1).point);
        let (strictest, per_length) = (needed.max(self.floor), span.sqrt().recip());
        while along < segment.long() {
            let skipped = ((one.sqrt() - strictest) * per_length) as usize;
            along = segment.long().min(along.saturating_add(skipped.max(1)));
            let (to, other) = bound_at(along);
            if skipped == 0 {
                let lowest = bound_between(
                    one,
                    other,
                    span,
                    (0.5 + (one - other) / (2.0 * span)).clamp(0.0, 1.0),
                );
                let grace = self.clearance.capacities.grace;
                let graced = grace.map_or(f64::INFINITY, |grace| grace.least_between([from, to]));
                if lowest < needed.max(self.floor.min(graced)).powi(2) * (1.0 - TOLERANCE) {
                    return false;
                }
            }
            (from, one) = (to, other);
        }
        true
    }

    /// True clearance, with no grace.
    fn distance(&self, cell: Cell) -> f64 {
        self.clearance.field.get(cell).unwrap_or(0.0)
    }
}

/// The least that a squared distance can be at `share` of the way between two points.
fn bound_between(one: f64, other: f64, squared_span: f64, share: f64) -> f64 {
    one + share * (other - one) - share * (1.0 - share) * squared_span
}
