//! A first guess at walking distances, by the two sweeps of a chamfer transform.
//!
//! A sweep down and a sweep up find every walk that never turns from going up to going down. Where
//! walls have few edges, that leaves the search little to correct. A row that is stepped to from
//! the one before can be lowered from the side only near a hazard or a wall, so ours looks for such
//! places in vectors, and scans from those alone.
//!
//! Invariant: no step along a row that has been swept could lower a label.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use grid_core::internal::{CELLS_PER_REPORT, Meter, ones, simd};
use grid_core::{Error, Shape, dispatch};

use crate::level::{LANES, WORD};

/// What a step from a cell of this `label` offers. Walls and hazards are 0, and offer nothing.
#[inline(always)]
pub(super) fn onward(label: u32) -> u32 {
    label.wrapping_sub(1).min(u32::MAX - 2) + 2
}

#[inline(always)]
fn onward_lanes<S: Simd>(simd: S, labels: &[u32]) -> u32x16<S> {
    (u32x16::from_slice(simd, labels) - 1).min(u32::MAX - 2) + 2
}

/// A bit for each of up to 64 labels `to`, set if a step from its label in `from` would lower it.
#[inline(always)]
pub(super) fn lowered<S: Simd>(simd: S, from: &[u32], to: &[u32]) -> u64 {
    let (Some(from), Some(to)) = (from.first_chunk::<WORD>(), to.first_chunk::<WORD>()) else {
        return from
            .iter()
            .zip(to)
            .rfold(0, |bits, (&from, &to)| bits << 1 | u64::from(onward(from) < to));
    };
    let mut bits = 0;
    for start in [0, LANES, 2 * LANES, 3 * LANES] {
        let to = u32x16::from_slice(simd, &to[start..][..LANES]);
        bits |= onward_lanes(simd, &from[start..][..LANES]).simd_lt(to).to_bitmask() << start;
    }
    bits
}

/// Sweeps `labels` of this `shape`, whose rows start `stride` apart.
pub(super) fn sweep(
    labels: &mut [u32],
    shape: Shape,
    stride: usize,
    meter: &Meter,
) -> Result<(), Error> {
    let period = CELLS_PER_REPORT.div_ceil(shape.cols());
    let rows = &mut |rows: &mut dyn Iterator<Item = &mut [u32]>| {
        let mut before: &[u32] = &[];
        for (count, row) in (1..).zip(rows) {
            let row = &mut row[..shape.cols()];
            dispatch!(simd::level(), simd => {
                step_from(simd, before, row);
                scan(simd, row);
            });
            before = row;
            if count % period == 0 {
                // The two sweeps count as half of the work.
                meter.advance(period * shape.cols() / 4)?;
            }
        }
        Ok(())
    };
    rows(&mut labels.chunks_mut(stride))?;
    rows(&mut labels.chunks_mut(stride).rev())
}

/// Lowers `row` by a step from the row `before` it, which may be empty.
#[inline(always)]
fn step_from<S: Simd>(simd: S, before: &[u32], row: &mut [u32]) {
    let ((before, last_before), (row, last)) =
        (before.as_chunks::<LANES>(), row.as_chunks_mut::<LANES>());
    for (from, to) in before.iter().zip(row) {
        onward_lanes(simd, from).min(u32x16::from_slice(simd, to)).store_slice(to);
    }
    last_before.iter().zip(last).for_each(|(&from, to)| *to = onward(from).min(*to));
}

/// Lowers `row` by steps to the right, and then by steps to the left.
#[inline(always)]
fn scan<S: Simd>(simd: S, row: &mut [u32]) {
    let starts = (0..row.len() - 1).step_by(WORD);
    for start in starts.clone() {
        for lane in ones(lowered(simd, &row[start..row.len() - 1], &row[start + 1..])) {
            run(row[start + lane..].iter_mut());
        }
    }
    for start in starts.rev() {
        let bits = lowered(simd, &row[start + 1..], &row[start..row.len() - 1]);
        for lane in ones(bits.reverse_bits()) {
            run(row[..=start + WORD - lane].iter_mut().rev());
        }
    }
}

/// Steps on from the first of `labels` for as long as that lowers them.
#[inline(always)]
fn run<'a>(mut labels: impl Iterator<Item = &'a mut u32>) {
    let mut offer = labels.next().map_or(u32::MAX, |first| onward(*first));
    for label in labels {
        if *label <= offer {
            return;
        }
        (*label, offer) = (offer, offer + 1);
    }
}
