//! The geometry of cells that are not square, whose levels are squared lengths in `f64`.

use std::marker::PhantomData;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, simd};
use grid_core::{CellSize, Error, dispatch};

use super::geometry::{Geometry, Point, Reach};
use super::window::{self, FLOAT_MARGIN};
use crate::level::{Gap, Square, WORD};
use crate::memory::filled;

/// The vectors that the window measures together, in registers.
const SPAN: usize = 8;

pub(super) struct OblongCells<G> {
    width: f64,
    height: f64,
    /// The columns in a unit of length.
    per_length: f64,
    gap: PhantomData<G>,
}

impl<G> OblongCells<G> {
    pub(super) fn new(cell_size: CellSize) -> Self {
        let (width, height) = (cell_size.width(), cell_size.height());
        Self { width, height, per_length: 1.0 / width, gap: PhantomData }
    }
}

impl<G: Gap> Geometry for OblongCells<G> {
    type Gap = G;
    type Level = f64;
    type Weights = Buffer<f64>;

    const WINDOW: u32 = 30;

    #[inline(always)]
    fn point(&self, col: usize) -> Point<f64> {
        Point { along: f64::from(col as u32), radius: 0.0 }
    }

    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, start: usize, offset: usize) -> Point<f64x4<S>> {
        let along = f64::ramp(simd, start) + offset as f64;
        Point { along, radius: along }
    }

    #[inline(always)]
    fn weight(&self, _: usize, gap: G) -> f64 {
        let down = if gap == G::HIGHEST { f64::INFINITY } else { gap.to_f64() } * self.height;
        down * down
    }

    #[inline(always)]
    fn levels<S: Simd>(
        &self,
        cells: Point<f64x4<S>>,
        sites: Point<f64x4<S>>,
        weights: f64x4<S>,
    ) -> f64x4<S> {
        // Columns are subtracted first, so that a level does not depend on where the grid starts.
        let across = (cells.along - sites.along) * self.width;
        across * across + weights
    }

    #[inline(always)]
    fn reach_below(&self, _: usize, highest: f64) -> Reach {
        let length = (highest.sqrt() + self.height) * Reach::SAFETY;
        Reach { length, cols: (length * self.per_length) as u32 }
    }

    #[inline(always)]
    fn longest_gap(&self, _: usize, length: f64) -> u32 {
        (length / self.height) as u32
    }

    #[inline(always)]
    fn squared_aspect(&self) -> u64 {
        let aspect = self.width / self.height;
        (aspect * aspect + 1.0) as u64
    }

    fn new_weights(&self, width: usize) -> Result<Buffer<f64>, Error> {
        filled(width + 2 * FLOAT_MARGIN, f64::INFINITY)
    }

    fn set_weights(&self, first: usize, gaps: &[G], weights: &mut Buffer<f64>) {
        dispatch!(simd::level(), _ => {
            for (weight, &gap) in weights[FLOAT_MARGIN + first..].iter_mut().zip(gaps) {
                *weight = self.weight(0, gap);
            }
        });
    }

    #[inline(always)]
    fn measure_near<S: Simd>(
        &self,
        simd: S,
        weights: &mut Buffer<f64>,
        word: usize,
        reach: usize,
        levels: &mut [f64; WORD],
    ) -> Reach {
        let weights: &[f64] = weights;
        let highest = window::measure_floats(
            simd,
            word,
            levels,
            #[inline(always)]
            |start| {
                let mut least = window::load::<S, SPAN>(simd, weights, start);
                let mut cols = 0.0;
                for offset in 1..reach + 1 {
                    cols += 1.0;
                    let across = cols * self.width;
                    let left = window::load::<S, SPAN>(simd, weights, start - offset);
                    let right = window::load::<S, SPAN>(simd, weights, start + offset);
                    for at in 0..SPAN {
                        least[at] = least[at].min(left[at].min(right[at]) + across * across);
                    }
                }
                least
            },
        );
        self.reach_below(word, highest)
    }
}
