//! A number for each cell of a window.

use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;
use fearless_simd::f64x8;
use fearless_simd::prelude::*;

/// The lines of a window, and the lanes of a line.
pub(crate) const SIDE: usize = 32;

/// By line and lane.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub(crate) [[f64; SIDE]; SIDE]);

impl Index<usize> for Plane {
    type Output = [f64; SIDE];

    #[inline(always)]
    fn index(&self, line: usize) -> &[f64; SIDE] {
        &self.0[line % SIDE]
    }
}

impl IndexMut<usize> for Plane {
    #[inline(always)]
    fn index_mut(&mut self, line: usize) -> &mut [f64; SIDE] {
        &mut self.0[line % SIDE]
    }
}

impl Plane {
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
