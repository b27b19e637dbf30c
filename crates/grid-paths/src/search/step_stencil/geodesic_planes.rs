//! The length of every step of a tile, where the ground makes them differ from cell to cell.

use grid_core::internal::{Arcs, Centres, Geocentric, simd};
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
            let (from, to) = (&points[above % 3], &points[row % 3]);
            let first =
                (above + HALO - origin.row) * STRIDE + cols.start + HALO - origin.col + skipped;
            let (from, to) = (
                Points::of(from, skipped, count),
                Points::of(to, step.cols.max(0) as usize, count),
            );
            let lengths = &mut plane[first..][..count];
            if dispatch!(simd::level(), _ => measure_arcs(arcs, from, to, lengths)) {
                for (at, length) in lengths.iter_mut().enumerate() {
                    *length = at_least_shortest(ellipsoid.geodesic(from.get(at), to.get(at)));
                }
            }
        }
    }
}

/// Some points, as their x, y and z.
#[derive(Clone, Copy)]
struct Points<'a>([&'a [f64]; 3]);

impl<'a> Points<'a> {
    #[inline(always)]
    fn of([xs, ys, zs]: &'a [impl AsRef<[f64]>; 3], first: usize, count: usize) -> Self {
        let part = |axis: &'a [f64]| &axis[first..][..count];
        Self([part(xs.as_ref()), part(ys.as_ref()), part(zs.as_ref())])
    }

    #[inline(always)]
    fn get(self, at: usize) -> Geocentric {
        [self.0[0][at], self.0[1][at], self.0[2][at]]
    }
}

/// Writes the arc from each point to its partner, and says whether one is too long to be right.
#[inline(always)]
fn measure_arcs(arcs: Arcs, from: Points<'_>, to: Points<'_>, lengths: &mut [f64]) -> bool {
    // Slices of one length need no checks, which would keep the loop from vectorising.
    let (from, to) = (Points::of(&from.0, 0, lengths.len()), Points::of(&to.0, 0, lengths.len()));
    let mut has_long = false;
    for (at, length) in lengths.iter_mut().enumerate() {
        *length = at_least_shortest(arcs.between(from.get(at), to.get(at)));
        has_long |= *length > arcs.longest;
    }
    has_long
}
