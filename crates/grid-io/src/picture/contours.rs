//! Lines of equal value over the shade, at round numbers.

use grid_core::internal::Buffer;
use grid_core::{Cell, Error};

use super::canvas::Spot;
use super::frame::{Frame, Span};

/// Half of a line's width, and of a pixel's.
const REACH: f64 = 1.1;
/// A label keeps so many pixels from the frame's sides.
const MARGIN: usize = 36;
/// It would like so many between its middle and anything else.
const ROOM: usize = 22;

pub(super) struct Contours {
    /// By pixel, how much of it a line covers.
    pub(super) cover: Buffer<f32>,
    /// Each level that is shown, and where to write it.
    pub(super) labels: Vec<(String, Spot)>,
}

impl Contours {
    /// `levels` rise, and have their labels. No line is drawn in a pixel that `is_hidden`, or next to one, as the
    /// values on the two sides of a wall have nothing to do with each other.
    pub(super) fn new(
        frame: &Frame,
        value: impl Fn(Cell) -> f64,
        levels: Vec<(f64, String)>,
        is_hidden: impl Fn(usize) -> bool,
    ) -> Result<Self, Error> {
        let (width, mut values) = (frame.across.pixels, interpolated(frame, value)?);
        (0..values.len()).filter(|&at| is_hidden(at)).for_each(|at| values[at] = f64::NAN);
        let spot =
            |at: usize| frame.corner.moved((at % width) as f32 + 0.5, (at / width) as f32 + 0.5);

        // The labels line up from the lowest value to the highest, as on a printed map.
        let by_value = |one: &usize, other: &usize| values[*one].total_cmp(&values[*other]);
        let is_roomy = |at: usize| {
            let is_inside = |at: usize, end: usize| at >= MARGIN && at + MARGIN < end;
            is_inside(at % width, width) && is_inside(at / width, frame.down.pixels)
        };
        let shown = (0..values.len()).filter(|&at| values[at].is_finite());
        let [low, high] = [shown.clone().min_by(by_value), shown.max_by(by_value)]
            .map(|at| spot(at.unwrap_or(0)));
        let mut best = vec![None::<((usize, f32), Spot)>; levels.len()];

        let mut cover = Buffer::zeroed(values.len())?;
        for at in (0..values.len().saturating_sub(width)).filter(|at| at % width + 1 < width) {
            let [here, right, below] = [at, at + 1, at + width].map(|at| values[at]);
            let above = levels.partition_point(|level| level.0 < here);
            let gap = |level: &usize| (levels[*level].0 - here).abs();
            let around = above.saturating_sub(1)..levels.len().min(above + 1);
            let Some(level) = around.min_by(|one, other| gap(one).total_cmp(&gap(other))) else {
                break;
            };
            let pixels = gap(&level) / libm::hypot(right - here, below - here);
            if pixels < REACH {
                cover[at] = (REACH - pixels).min(1.0) as f32;
                if is_roomy(at) {
                    // Where a wall or another contour is near, it is not clear which a label is of.
                    let is_beside = |near: &usize| {
                        let below = levels.partition_point(|level| level.0 < values[*near]);
                        values[*near].is_finite() && below.wrapping_sub(level) < 2
                    };
                    let around = [at - ROOM, at + ROOM, at - ROOM * width, at + ROOM * width];
                    let crowding = around.iter().filter(|near| !is_beside(near)).count();
                    let rank = (crowding, distance(low, spot(at)) + distance(spot(at), high));
                    best[level] =
                        best[level].filter(|best| best.0 <= rank).or(Some((rank, spot(at))));
                }
            }
        }
        let labels =
            levels.into_iter().zip(best).filter_map(|((_, label), best)| Some((label, best?.1)));
        Ok(Self { cover, labels: labels.collect() })
    }
}

fn distance(one: Spot, other: Spot) -> f32 {
    libm::hypotf(one.x - other.x, one.y - other.y)
}

/// By pixel, the value between the four centres around its middle. It is NaN unless they are all finite.
fn interpolated(frame: &Frame, value: impl Fn(Cell) -> f64) -> Result<Buffer<f64>, Error> {
    let between = |span: &Span, pixel: usize| {
        let position = ((pixel as f64 + 0.5) / span.per_cell() - 0.5).max(0.0);
        let first = span.cells.start + position as usize;
        ([first, first + 1].map(|cell| cell.min(span.cells.end - 1)), position.fract())
    };
    let mix = |[one, other]: [f64; 2], share: f64| one + share * (other - one);
    let mut values = Buffer::zeroed(frame.across.pixels * frame.down.pixels)?;
    let columns = Vec::from_iter((0..frame.across.pixels).map(|x| between(&frame.across, x)));
    for (y, line) in values.chunks_mut(columns.len()).enumerate() {
        let (rows, down) = between(&frame.down, y);
        for (pixel, &(cols, across)) in line.iter_mut().zip(&columns) {
            let mixed =
                mix(rows.map(|row| mix(cols.map(|col| value(Cell::new(row, col))), across)), down);
            *pixel = if mixed.is_finite() { mixed } else { f64::NAN };
        }
    }
    Ok(values)
}
