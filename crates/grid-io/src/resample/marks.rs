//! Marks each cell of a map that a marked cell of a layer overlaps.
//!
//! A run of marks is a rectangle, and a cell is a parallelogram. They overlap unless one of their
//! four axes separates them, and each axis leaves an interval of a strip's cells.

use std::ops::Range;

use grid_core::internal::{Meter, for_each};
use grid_core::{Mask, Monitor, Position, Stage};

use super::warp::{BAND_ROWS, Piece, Slope, Strip};
use crate::Error;
use crate::geo::affine::Offset;
use crate::geo::region::{ceil, floor, within};
use crate::raster::runs::{runs_of_row, set_run};

/// Less of an overlap than this share of a cell is rounding, where two grids share an edge.
const SLIVER: f64 = 1e-5;

/// Adds to `marked` what the `marks` of a piece overlap, and to `covered` the cells whose centres
/// are on the layer. The marks start at the layer's cell `origin`.
pub(crate) fn lay_marks(
    piece: &Piece<'_>,
    marks: &Mask,
    origin: Position,
    [marked, covered]: [&mut Mask; 2],
    monitor: &Monitor,
) -> Result<(), Error> {
    let shape = marked.shape();
    let (band_words, bands) = (shape.cols() * BAND_ROWS / 64, piece.bands(shape.rows())?);
    let outputs =
        marked.words_mut()?.chunks_mut(band_words).zip(covered.words_mut()?.chunks_mut(band_words));
    let (meter, layer) =
        (Meter::new(monitor, Stage::Reading, bands.len()), piece.layer.counted_from(origin));
    for_each(
        shape.area(),
        outputs.zip(bands).enumerate(),
        |(band, ((marked, covered), patches))| {
            let top = band * BAND_ROWS;
            for strip in patches.iter().flat_map(|patch| patch.strips(top..top + BAND_ROWS, origin))
            {
                let first = (strip.row - top) * shape.cols();
                if let Some(Strip { cols, .. }) = strip.centred_in(layer) {
                    set_run(covered, first + cols.start..first + cols.end);
                }
                let first = first + strip.cols.start;
                overlapped(&strip, marks, |run| {
                    set_run(marked, first + run.start..first + run.end)
                });
            }
            Ok(meter.advance(1)?)
        },
    )
}

/// Hands `mark` the runs of the cells of `strip` that `marks` overlap, counted from its first.
#[inline]
fn overlapped(strip: &Strip, marks: &Mask, mut mark: impl FnMut(Range<usize>)) {
    let Strip { first, along, down, .. } = *strip;
    let (count, last) = (strip.cols.len(), strip.centre(strip.cols.len() - 1));
    let half = strip.half_box();
    let half = half - Offset::new(half.rows.min(1.0), half.cols.min(1.0)) * SLIVER;
    let cells = |one: f64, other: f64, half: f64, count| {
        within((floor(one.min(other) - half), ceil(one.max(other) + half)), 0..count)
    };
    let rows = cells(first.rows, last.rows, half.rows, marks.shape().rows());
    let cols = cells(first.cols, last.cols, half.cols, marks.shape().cols());

    // How a place on the layer counts along the strip and across it, times a cell's area.
    let area = along.cols * down.rows - along.rows * down.cols;
    let (lengthwise, across) =
        (Offset::new(-down.cols, down.rows), Offset::new(along.cols, -along.rows));
    let (per_area, per_across) = (Slope::of(area), Slope::of(across.cols));
    let (per_row, per_col) = (Slope::of(along.rows), Slope::of(along.cols));
    let half_cell = area.abs() * (0.5 - SLIVER);
    for row in rows {
        let middle = row as f64 + 0.5 - first.rows;
        let (reach, level) = (half_cell + 0.5 * across.rows.abs(), middle * across.rows);
        let [left, right] = per_across.solve(-reach - level, reach - level);
        let cols = within((floor(left + first.cols), ceil(right + first.cols)), cols.clone());
        let by_row = per_row.solve(middle - 0.5 - half.rows, middle + 0.5 + half.rows);
        let (reach, level) = (half_cell + 0.5 * lengthwise.rows.abs(), middle * lengthwise.rows);
        for run in runs_of_row(marks, row, cols) {
            let [left, right] = [run.start, run.end].map(|edge| edge as i64 as f64 - first.cols);
            let by_col = per_col.solve(left - half.cols, right + half.cols);
            let (one, other) = (left * lengthwise.cols + level, right * lengthwise.cols + level);
            let by_side = per_area.solve(one.min(other) - reach, one.max(other) + reach);
            let low = by_row[0].max(by_col[0]).max(by_side[0]);
            let high = by_row[1].min(by_col[1]).min(by_side[1]);
            let run = within((floor(low) + 1, ceil(high)), 0..count);
            if !run.is_empty() {
                mark(run);
            }
        }
    }
}
