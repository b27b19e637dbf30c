//! The exact mean by area of a layer's values under each cell.
//!
//! By Green's theorem, the area of a cell that is above one grid line and to the right of another is
//! a sum over its sides. The share of each of the layer's cells is a difference of four such areas.
//! Every cell of a strip takes the same steps, so the compiler makes vector code of them.

use fearless_simd::dispatch;
use grid_core::internal::{reserve, simd};

use super::tile::{Tile, index};
use super::warp::{LARGEST, Strip};
use crate::Error;
use crate::geo::affine::Offset;
use crate::geo::region::{Size, between, ceil};

/// What a tile holds outside the layer. No rate is negative.
pub(super) const OFF_THE_LAYER: f64 = -1.0;
/// Less of an overlap than this share of a cell is rounding, where two grids share an edge.
const SLIVER: f64 = 1e-5;

/// One thread's buffers, with a number for each cell of a strip.
pub(super) struct Averager {
    /// The first of the tile's cells that it may overlap.
    firsts: [usize; LARGEST],
    /// Its centre, counted from the corner of that cell.
    xs: [f64; LARGEST],
    ys: [f64; LARGEST],
    /// The area of the cells that have been added.
    areas: [f64; LARGEST],
    /// For each column of the layer, the area that is above the last row, and not left of the column.
    above: Vec<f64>,
}

/// A side of a cell, from its upper end, which is counted from the cell's centre.
#[derive(Clone, Copy)]
struct Side {
    start: Offset,
    height: f64,
    /// Columns for each row, and half the reciprocal of its size.
    slope: f64,
    half_per_slope: f64,
    /// 1 on the right of the cell, and −1 on its left.
    sign: f64,
}

impl Averager {
    pub(super) fn new() -> Self {
        let zeros = [0.0; LARGEST];
        Self { firsts: [0; LARGEST], xs: zeros, ys: zeros, areas: zeros, above: Vec::new() }
    }

    /// Fills `out` for the cells of `strip`, which is counted in `tile`. A cell has no value if any
    /// that it overlaps has none.
    pub(super) fn mean(
        &mut self,
        strip: &Strip,
        tile: &Tile,
        out: &mut [f64],
    ) -> Result<(), Error> {
        let half = strip.half_box();
        let spans = Size { rows: tile.values.len() / tile.cols, cols: tile.cols };
        let span =
            |half: f64, most: usize| (ceil(2.0 * half - SLIVER).max(1) as usize + 1).min(most);
        let spans = Size { rows: span(half.rows, spans.rows), cols: span(half.cols, spans.cols) };
        self.above.clear();
        reserve(&mut self.above, spans.cols * out.len())?;
        self.above.resize(spans.cols * out.len(), 0.0);
        dispatch!(simd::level(), _simd => self.add_up(strip, spans, tile, out));
        Ok(())
    }

    /// A cell overlaps no more rows and columns than `spans`.
    #[inline(always)]
    fn add_up(&mut self, strip: &Strip, spans: Size, tile: &Tile, out: &mut [f64]) {
        let (count, half, sides) = (out.len().min(LARGEST), strip.half_box(), sides(strip));
        let (firsts, areas) = (&mut self.firsts[..count], &mut self.areas[..count]);
        let (xs, ys, sums) = (&mut self.xs[..count], &mut self.ys[..count], &mut out[..count]);
        let [last_row, last_col] =
            [tile.values.len() / tile.cols - spans.rows, tile.cols - spans.cols]
                .map(|last| last as f64);
        for at in 0..count {
            let centre = strip.centre(at);
            let row = between(centre.rows - half.rows, 0.0, last_row).floor();
            let col = between(centre.cols - half.cols, 0.0, last_col).floor();
            firsts[at] = index(Offset::new(row, col), tile.cols);
            (xs[at], ys[at], sums[at], areas[at]) =
                (centre.cols - col, centre.rows - row, 0.0, 0.0);
        }
        let area = (strip.along.cols * strip.down.rows - strip.along.rows * strip.down.cols).abs();
        let is_upright =
            sides.iter().all(|side| side.height * side.slope.abs() < 1e-9 || side.height < 1e-9);
        let (least, mut weights, mut to_the_right) =
            (SLIVER * area.min(1.0), [0.0; LARGEST], [0.0; LARGEST]);
        let (weights, to_the_right) = (&mut weights[..count], &mut to_the_right[..count]);
        for row in 0..spans.rows {
            to_the_right.fill(0.0);
            for (col, above) in self.above.chunks_exact_mut(count).enumerate().rev() {
                let (line_y, line_x) = (row as f64 + 1.0, col as f64);
                if col == 0 && row + 1 == spans.rows {
                    weights.fill(area);
                } else if is_upright {
                    for at in 0..count {
                        weights[at] = between(line_y - ys[at] + half.rows, 0.0, 2.0 * half.rows)
                            * between(xs[at] + half.cols - line_x, 0.0, 2.0 * half.cols);
                    }
                } else {
                    for at in 0..count {
                        let part = |side: usize| sides[side].area(line_y - ys[at], line_x - xs[at]);
                        weights[at] = (part(0) + part(1)) + (part(2) + part(3));
                    }
                }
                let values = &tile.values[row * tile.cols + col..];
                for at in 0..count {
                    let in_row = weights[at] - std::mem::replace(&mut above[at], weights[at]);
                    let weight = in_row - std::mem::replace(&mut to_the_right[at], in_row);
                    let value = values[firsts[at].min(values.len() - 1)];
                    let counts = (weight > least) & (value != OFF_THE_LAYER);
                    sums[at] += if counts { weight * value } else { 0.0 };
                    areas[at] += if counts { weight } else { 0.0 };
                }
            }
        }
        for at in 0..count {
            sums[at] /= areas[at];
        }
    }
}

fn sides(strip: &Strip) -> [Side; 4] {
    let (along, down) = (strip.along * 0.5, strip.down * 0.5);
    let turn = (along.cols * down.rows - along.rows * down.cols).signum();
    let corners = [along - down, along + down, down - along, Offset::default() - along - down];
    std::array::from_fn(|at| {
        let (from, to) = (corners[at], corners[(at + 1) % 4]);
        let (start, end, sign) =
            if from.rows < to.rows { (from, to, turn) } else { (to, from, -turn) };
        let height = end.rows - start.rows;
        let slope = (end.cols - start.cols) / height.max(1e-30);
        Side { start, height, slope, half_per_slope: 0.5 / slope.abs().max(1e-30), sign }
    })
}

impl Side {
    /// The signed area between the side and the line at `x`, where it is above `y` and right of `x`.
    #[inline(always)]
    fn area(self, y: f64, x: f64) -> f64 {
        let height = between(y - self.start.rows, 0.0, self.height);
        let width = height * self.slope.abs();
        let least = self.start.cols - x + height * self.slope.min(0.0);
        let corner = between(least + width, 0.0, width);
        self.sign
            * (height * if least > 0.0 { least } else { 0.0 }
                + corner * corner * self.half_per_slope)
    }
}
