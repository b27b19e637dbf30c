//! The length of every step of a tile, where the ground makes them differ from cell to cell.

use grid_core::internal::{Centres, simd};
use grid_core::{Cell, dispatch};

use super::layout::{HALO, LEN, SIDE, STRIDE, shift};
use crate::model::geodesics::at_least_shortest;
use crate::model::offset::OFFSETS;

/// By cell, the length of one step. There is a plane for each even way, which leads to a later cell.
pub(super) type LengthPlane = [f64; LEN];

/// The lengths of step `way`, from the cell `local` on.
#[inline(always)]
pub(super) fn lengths_from(planes: &[LengthPlane], local: usize, way: usize) -> &[f64] {
    let back = if way % 2 == 1 { shift(OFFSETS[way]) } else { 0 };
    &planes[way / 2][local.wrapping_add_signed(back)..]
}

/// Measures the steps that stay within the tile at `origin`, its halo and the map.
pub(super) fn measure(centres: &Centres, origin: Cell, planes: &mut [LengthPlane]) {
    let (shape, ellipsoid) = (centres.shape(), centres.ground().ellipsoid());
    let around =
        |first: usize, len: usize| first.saturating_sub(HALO)..len.min(first + SIDE + HALO);
    let (rows, cols, arcs) =
        (around(origin.row, shape.rows()), around(origin.col, shape.cols()), ellipsoid.arcs());
    // The x, y and z of the last three rows.
    let mut points = [[[0.0; STRIDE]; 3]; 3];
    for row in rows.clone() {
        let axes = points[row % 3].each_mut().map(|axis| &mut axis[..cols.len()]);
        centres.fill_row(Cell::new(row, cols.start), axes);
        for (plane, step) in planes.iter_mut().zip(OFFSETS.into_iter().step_by(2)) {
            let Some(above) = row.checked_sub(step.rows as usize).filter(|row| rows.contains(row))
            else {
                continue;
            };
            let (skipped, count) = (
                step.cols.min(0).unsigned_abs(),
                cols.len().saturating_sub(step.cols.unsigned_abs()),
            );
            let from = points[above % 3].each_ref().map(|axis| &axis[skipped..][..count]);
            let to =
                points[row % 3].each_ref().map(|axis| &axis[step.cols.max(0) as usize..][..count]);
            let first =
                (above + HALO - origin.row) * STRIDE + cols.start + HALO - origin.col + skipped;
            let lengths = &mut plane[first..][..count];
            let has_long = dispatch!(simd::level(), _ => {
                let (from, to, lengths) = (from.map(|it| &it[..count]), to.map(|it| &it[..count]), &mut lengths[..count]);
                let mut has_long = false;
                for at in 0..count {
                    let [one, other] = [from, to].map(|[xs, ys, zs]| [xs[at], ys[at], zs[at]]);
                    lengths[at] = at_least_shortest(arcs.between(one, other));
                    has_long |= lengths[at] > arcs.longest;
                }
                has_long
            });
            for (at, length) in
                lengths.iter_mut().enumerate().take(if has_long { count } else { 0 })
            {
                let [one, other] = [from, to].map(|axes| axes.map(|axis| axis[at]));
                *length = at_least_shortest(ellipsoid.geodesic(one, other));
            }
        }
    }
}
