//! Bilinear interpolation at the centres of cells.

use super::tile::Tile;
use super::warp::Strip;
use crate::geo::affine::Offset;

/// A centre this near to one of the layer's is on it, but for rounding.
const NOISE: f64 = 1e-7;

/// Fills `out` for the cells of `strip`, which is counted in `tile`.
///
/// A cell has no value if the layer's cell at its centre has none. Other missing neighbours are
/// left out of the mean.
pub(super) fn bilinear(strip: &Strip, tile: &Tile, out: &mut [f64]) {
    let around = |position: usize| {
        let Offset { rows, cols } = strip.centre(position) - Offset::new(0.5, 0.5);
        let (row, col) = (rows as i32, cols as i32);
        let index = row as usize * tile.cols + col as usize;
        let four = &tile.values[index..][..tile.cols + 2];
        let values = [four[0], four[1], four[tile.cols], four[tile.cols + 1]];
        (values, rows - f64::from(row), cols - f64::from(col))
    };
    for (position, value) in out.iter_mut().enumerate() {
        let ([a, b, c, d], down, across) = around(position);
        let (above, below) = (a + (b - a) * across, c + (d - c) * across);
        *value = above + (below - above) * down;
        if value.is_nan() {
            *value = beside_a_gap([a, b, c, d], down, across);
        }
    }
}

#[cold]
fn beside_a_gap(values: [f64; 4], down: f64, across: f64) -> f64 {
    let nearest = values[2 * usize::from(down >= 0.5 - NOISE) + usize::from(across >= 0.5 - NOISE)];
    let weights = [1.0 - down, down].map(|row| [row * (1.0 - across), row * across]);
    let known = || values.iter().zip(weights.as_flattened()).filter(|(value, _)| !value.is_nan());
    let total: f64 = known().map(|(_, weight)| weight).sum();
    nearest + known().map(|(value, weight)| (value - nearest) * weight).sum::<f64>() / total
}
