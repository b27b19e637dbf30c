//! A number for each cell of a window.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::f64x8;
use fearless_simd::prelude::*;

/// The lines of a window, and the lanes of a line.
pub(crate) const SIDE: usize = 32;
/// Room to read a line from a little before its start, or after.
const MARGIN: usize = 8;

/// It is a whole number of cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Plane {
    before: [f64; MARGIN],
    pub(crate) lines: [[f64; SIDE]; SIDE],
    after: [f64; MARGIN],
}

impl Index<usize> for Plane {
    type Output = [f64; SIDE];

    #[inline(always)]
    fn index(&self, line: usize) -> &[f64; SIDE] {
        &self.lines[line % SIDE]
    }
}

impl IndexMut<usize> for Plane {
    #[inline(always)]
    fn index_mut(&mut self, line: usize) -> &mut [f64; SIDE] {
        &mut self.lines[line % SIDE]
    }
}

impl Plane {
    /// In each lane of a line, what lies so many `lanes` after it. Past the line's ends that is anything.
    #[inline(always)]
    pub(crate) fn shifted(&self, line: usize, lanes: isize) -> &[f64; SIDE] {
        let all: &[f64; SIDE * SIDE + 2 * MARGIN] = bytemuck::cast_ref(self);
        all[(MARGIN + line % SIDE * SIDE).wrapping_add_signed(lanes)..]
            .first_chunk()
            .expect("within the margin")
    }

    /// Copies to `other`, with lines and lanes swapped, at least the cells in these `lines` and `lanes`.
    #[inline(always)]
    pub(crate) fn transpose_to<S: Simd>(&self, simd: S, other: &mut Self, lines: u32, lanes: u32) {
        let blocks =
            |bits: u32| (0..SIDE).step_by(8).filter(move |first| bits >> first & 0xFF != 0);
        for line in blocks(lines) {
            for lane in blocks(lanes) {
                let mut block = [f64x8::splat(simd, 0.0); 8];
                for (at, vector) in block.iter_mut().enumerate() {
                    *vector = f64x8::from_slice(simd, &self[line + at][lane..][..8]);
                }
                for (at, vector) in shuffled(shuffled(shuffled(block))).into_iter().enumerate() {
                    vector.store_slice(&mut other[lane + at][line..][..8]);
                }
            }
        }
    }
}

/// A perfect shuffle of 64 numbers. Three of them make a transposition.
#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [f64x8<S>; 8]) -> [f64x8<S>; 8] {
    let [(a, b), (c, d), (e, f), (g, h)] =
        [a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h)];
    [a, b, c, d, e, f, g, h]
}
