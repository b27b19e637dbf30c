//! The numbers along a map's edges, by which its cells can be named.

use super::canvas::{Anchor, Canvas};
use super::colour::FAINT_INK;
use super::frame::{Frame, Span};
use super::ticks::{multiples, round_step};
use crate::Georeference;

const SIZE: f32 = 14.0;
const TICK: f32 = 5.0;
/// The room that the lower axis takes.
pub(super) const HEIGHT: f32 = 34.0;

/// A direction's coordinate is `origin + step * position`, with positions counted in cells.
struct Axis {
    name: &'static str,
    origin: f64,
    step: f64,
    least_gap: f64,
}

impl Axis {
    fn counting(name: &'static str) -> Self {
        Self { name, origin: -0.5, step: 1.0, least_gap: 1.0 }
    }

    /// Each label and its offset, at least `pixels` apart.
    fn ticks(&self, span: &Span, pixels: f64) -> Vec<(f32, String)> {
        let [a, b] =
            [span.cells.start, span.cells.end].map(|at| self.origin + self.step * at as f64);
        let gap = round_step((pixels * self.step.abs() / span.per_cell()).max(self.least_gap));
        let ticks = multiples(a.min(b), a.max(b), gap).into_iter();
        ticks
            .map(|(value, label)| (span.offset((value - self.origin) / self.step), label))
            .collect()
    }
}

/// The map's own x and y if they run along its edges, and otherwise rows and columns.
pub(super) struct Axes {
    across: Axis,
    down: Axis,
}

impl Axes {
    pub(super) fn new(georeference: Option<&Georeference>) -> Self {
        let is_in_degrees = georeference.and_then(Georeference::scale_error).is_some();
        let [x_name, y_name] = if is_in_degrees { ["lon", "lat"] } else { ["x", "y"] };
        match georeference.filter(|place| !place.is_pixels()).map(Georeference::transform) {
            Some([x, width, 0.0, y, 0.0, height]) => Self {
                across: Axis { name: x_name, origin: x, step: width, least_gap: 0.0 },
                down: Axis { name: y_name, origin: y, step: height, least_gap: 0.0 },
            },
            _ => Self::counting("row", "col"),
        }
    }

    pub(super) fn counting(down: &'static str, across: &'static str) -> Self {
        Self { across: Axis::counting(across), down: Axis::counting(down) }
    }

    /// The room that the left axis takes.
    pub(super) fn width(&self, frame: &Frame) -> f32 {
        let longest = self.left(frame).iter().map(|(_, label)| label.chars().count()).max();
        (0.64 * SIZE * longest.unwrap_or(0).max(3) as f32 + 2.0 * TICK).ceil()
    }

    fn left(&self, frame: &Frame) -> Vec<(f32, String)> {
        self.down.ticks(&frame.down, 64.0)
    }

    pub(super) fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        let (top, bottom) = (frame.corner, frame.corner.moved(0.0, frame.height()));
        canvas.outline(top, frame.width(), frame.height(), FAINT_INK);
        for (down, label) in self.left(frame) {
            canvas.rectangle(top.moved(-TICK, down), TICK, 1.0, FAINT_INK);
            canvas.text(&label, top.moved(-2.0 * TICK, down), Anchor::Right, SIZE, FAINT_INK);
        }
        for (right, label) in self.across.ticks(&frame.across, 96.0) {
            canvas.rectangle(bottom.moved(right, 0.0), 1.0, TICK, FAINT_INK);
            canvas.text(&label, bottom.moved(right, 17.0), Anchor::Middle, SIZE, FAINT_INK);
        }
        canvas.text(self.down.name, top.moved(-2.0 * TICK, -22.0), Anchor::Right, SIZE, FAINT_INK);
        let end = bottom.moved(frame.width() + 18.0, 0.0);
        canvas.text(self.across.name, end, Anchor::Left, SIZE, FAINT_INK);
    }
}
