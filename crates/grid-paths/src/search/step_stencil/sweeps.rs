//! Expands whole blocks by fast sweeping (Zhao, 2005): raster scans in alternating directions, until
//! no cost falls.
//!
//! A scan is serial, so each lane of a vector holds a different block. No branch depends on a cost.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::batch::{Batch, LANES, place, place_shift};
use super::block::BLOCK;
use crate::model::offset::{OFFSETS, Offset};

/// A raster scan: its step `along` a line, and its step from one line to the `next`.
#[derive(Clone, Copy)]
struct Scan {
    along: Offset,
    next: Offset,
}

/// Any three neighbouring directions go with one of these, so a route that keeps roughly to its
/// heading needs one scan. Scan `n ^ 1` is the reverse of scan `n`, and takes all the other steps.
const SCANS: [Scan; 4] = {
    let [right, left, down, up, ..] = OFFSETS;
    [
        Scan { along: right, next: down },
        Scan { along: left, next: up },
        Scan { along: up, next: right },
        Scan { along: down, next: left },
    ]
};

impl Scan {
    /// The cell at `position` of `line`, as its row and column in the block.
    #[inline(always)]
    const fn cell(self, line: usize, position: usize) -> [usize; 2] {
        let line = if self.next.rows + self.next.cols > 0 { line } else { BLOCK - 1 - line };
        let position =
            if self.along.rows + self.along.cols > 0 { position } else { BLOCK - 1 - position };
        if self.next.rows == 0 { [position, line] } else { [line, position] }
    }

    /// Of each pair of opposite ways, the one that leads to a later cell.
    const fn onward_ways(self) -> [usize; 8] {
        let (mut ways, mut pair) = ([0; 8], 0);
        while pair < 8 {
            let step = OFFSETS[2 * pair];
            let lines = step.rows * self.next.rows + step.cols * self.next.cols;
            let positions = step.rows * self.along.rows + step.cols * self.along.cols;
            ways[pair] = 2 * pair + (lines < 0 || lines == 0 && positions < 0) as usize;
            pair += 1;
        }
        ways
    }
}

impl Batch {
    /// Relaxes the first `moves` steps from every cell until no cost falls, and counts the scans.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, moves: usize) -> usize {
        match moves {
            4 => self.sweep_with::<S, 4>(simd),
            8 => self.sweep_with::<S, 8>(simd),
            _ => self.sweep_with::<S, 16>(simd),
        }
    }

    #[inline(always)]
    fn sweep_with<S: Simd, const MOVES: usize>(&mut self, simd: S) -> usize {
        let (mut scan, mut count) = (self.likeliest_scan(), 0);
        loop {
            let has_changed = match scan {
                0 => self.scan::<S, MOVES, 0>(simd),
                1 => self.scan::<S, MOVES, 1>(simd),
                2 => self.scan::<S, MOVES, 2>(simd),
                _ => self.scan::<S, MOVES, 3>(simd),
            };
            count += 1;
            // If a scan changes nothing, the steps of its reverse before it are still relaxed.
            if count % 3 != 1 && !has_changed {
                return count;
            }
            scan ^= if count % 3 == 0 { 2 } else { 1 };
        }
    }

    /// The scan that starts in the cheapest corner of the first block.
    #[inline(always)]
    fn likeliest_scan(&self) -> usize {
        let corners = SCANS.map(|scan| self.costs[place(scan.cell(0, 0))][0]);
        (1..4).fold(0, |best, scan| if corners[scan] < corners[best] { scan } else { best })
    }

    /// Whether a cell's cost differs from the one that the last scan found.
    #[inline(always)]
    fn scan<S: Simd, const MOVES: usize, const SCAN: usize>(&mut self, simd: S) -> bool {
        let ways = const { SCANS[SCAN].onward_ways() };
        let load = |lanes: &[f64; LANES]| f64x4::from_slice(simd, lanes);
        let mut change = f64x4::splat(simd, 0.0).simd_lt(f64x4::splat(simd, 0.0));
        for line in 0..BLOCK {
            for position in 0..BLOCK {
                let [row, col] = SCANS[SCAN].cell(line, position);
                let (cell, from) = (row * BLOCK + col, place([row, col]));
                let cost = load(&self.costs[from]);
                change |= cost.simd_lt(load(&self.scanned[cell]));
                cost.store_slice(&mut self.scanned[cell]);
                for &way in &ways[..MOVES / 2] {
                    let to = &mut self.costs[from.wrapping_add_signed(place_shift(OFFSETS[way]))];
                    (cost + load(&self.step_costs[way][cell])).min(load(to)).store_slice(to);
                }
            }
        }
        change.any_true()
    }
}
