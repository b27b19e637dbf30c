//! Bilinear interpolation at the centres of cells.

use fearless_simd::dispatch;
use grid_core::internal::simd;

use super::tile::{Tile, index};
use super::warp::Strip;
use crate::geo::affine::Offset;

/// A centre this near to one of the layer's is on it, but for rounding.
const NOISE: f64 = 1e-7;

/// Fills `out` for the cells of `strip`, which is counted in `tile`.
///
/// A cell has no value if the layer's cell at its centre has none. Other missing neighbours are
/// left out of the mean.
pub(super) fn bilinear(strip: &Strip, tile: &Tile, out: &mut [f64]) {
    dispatch!(simd::level(), _simd => interpolate(strip, tile, out));
    if out.iter().fold(false, |found, value| found | value.is_nan()) {
        for (position, value) in out.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            *value = beside_a_gap(around(strip, position, tile));
        }
    }
}

#[inline(always)]
fn interpolate(strip: &Strip, tile: &Tile, out: &mut [f64]) {
    for (position, value) in out.iter_mut().enumerate() {
        let ([a, b, c, d], share) = around(strip, position, tile);
        let (above, below) = (a + (b - a) * share.cols, c + (d - c) * share.cols);
        *value = above + (below - above) * share.rows;
    }
}

/// The four values round the centre of a cell, and how far it is from the first.
#[inline(always)]
fn around(strip: &Strip, position: usize, tile: &Tile) -> ([f64; 4], Offset) {
    let centre = strip.centre(position) - Offset::new(0.5, 0.5);
    let corner = Offset::new(centre.rows.floor(), centre.cols.floor());
    let (first, last) = (index(corner, tile.cols), tile.values.len() - 1);
    let at = |step: usize| tile.values[(first + step).min(last)];
    ([at(0), at(1), at(tile.cols), at(tile.cols + 1)], centre - corner)
}

#[cold]
fn beside_a_gap((values, Offset { rows: down, cols: across }): ([f64; 4], Offset)) -> f64 {
    let nearest = values[2 * usize::from(down >= 0.5 - NOISE) + usize::from(across >= 0.5 - NOISE)];
    let weights = [1.0 - down, down].map(|row| [row * (1.0 - across), row * across]);
    let known = || values.iter().zip(weights.as_flattened()).filter(|(value, _)| !value.is_nan());
    let total: f64 = known().map(|(_, weight)| weight).sum();
    nearest + known().map(|(value, weight)| (value - nearest) * weight).sum::<f64>() / total
}
