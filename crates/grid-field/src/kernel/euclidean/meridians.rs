//! The geometry of an ellipsoid, whose levels are squared chords in `f64`.
//!
//! The raster is transposed, so a row here is a meridian and a column is a parallel. Between two
//! points, with heights `z` over the equator and distances `p` from the axis,
//!
//! ```text
//! chord² = (z₁ − z₂)² + (p₁ − p₂)² + p₁ · p₂ · 4 sin²(Δλ / 2)
//! ```
//!
//! So a parallel's nearest hazard is its nearest in longitude, and weighs `p₂ · 4 sin²(Δλ / 2)`. The
//! plane midway between two sites cuts the axis inside the ellipsoid, and so a meridian only once.

use std::ops::{Add, Mul, Sub};

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, Parallel, push};
use grid_core::{Ellipsoid, Error};

use super::geometry::{Geometry, Point, Reach};
use super::longitudes::Longitudes;
use super::window::{self, FLOAT_MARGIN};
use crate::level::WORD;
use crate::memory::filled;

/// The vectors that the window measures together, in registers.
const SPAN: usize = 4;

pub(super) struct Meridians {
    /// Of each parallel. This and the next have margins, which repeat the ends.
    heights: Buffer<f64>,
    radii: Buffer<f64>,
    /// `4 sin²(Δλ / 2)` for each of the gaps that [`Longitudes`] gives.
    spreads: Buffer<f64>,
    words: Vec<Bounds>,
    /// The least spacing of any two parallels.
    spacing: f64,
    /// The least radius of curvature of a meridian.
    curvature: f64,
    /// The longitude from one row to the next.
    step: f64,
}

/// Of the parallels of a word.
struct Bounds {
    least_radius: f64,
    greatest_radius: f64,
    /// The least spacing in this word and its two neighbours.
    spacing: f64,
}

#[inline(always)]
fn squared_chord<T>(cell: Point<T>, site: Point<T>, weight: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let (upward, outward) = (cell.along - site.along, cell.radius - site.radius);
    upward * upward + outward * outward + cell.radius * weight
}

#[inline(always)]
fn spread(spreads: &[f64], gap: u32) -> f64 {
    spreads.get(gap as usize).copied().unwrap_or(f64::INFINITY)
}

/// No less than the arcsine, and infinite where there is none.
#[inline(always)]
fn arcsine_bound(sine: f64) -> f64 {
    if sine < 1.0 { sine * (1.0 + 0.6 * sine * sine) * Reach::SAFETY } else { f64::INFINITY }
}

impl Meridians {
    pub(super) fn new(
        ellipsoid: Ellipsoid,
        parallels: &[Parallel],
        step: f64,
        longitudes: &Longitudes,
    ) -> Result<Self, Error> {
        let count = parallels.len();
        let padded = count.next_multiple_of(WORD) + 2 * FLOAT_MARGIN;
        let (mut heights, mut radii) = (Buffer::aligned(padded)?, Buffer::aligned(padded)?);
        for (at, (height, radius)) in heights.iter_mut().zip(&mut *radii).enumerate() {
            let parallel = parallels[at.saturating_sub(FLOAT_MARGIN).min(count - 1)];
            (*height, *radius) = (parallel.height, parallel.radius);
        }
        let mut spreads = Buffer::zeroed(longitudes.gap_count())?;
        for (gap, spread) in (0..).zip(&mut *spreads) {
            let angle = longitudes.rows_apart(gap) as f64 * step;
            *spread = (2.0 * libm::sin(angle / 2.0)).powi(2);
        }

        let mut meridians = Self {
            heights,
            radii,
            spreads,
            words: Vec::new(),
            spacing: f64::INFINITY,
            curvature: ellipsoid.semi_major_axis() * (1.0 - ellipsoid.flattening()).powi(2),
            step,
        };
        for start in (0..count).step_by(WORD) {
            let bounds = meridians.bounds(start, count);
            meridians.spacing = meridians.spacing.min(bounds.spacing);
            push(&mut meridians.words, bounds)?;
        }
        Ok(meridians)
    }

    fn bounds(&self, start: usize, count: usize) -> Bounds {
        let radii = self.radii[FLOAT_MARGIN + start..][..WORD].iter().copied();
        let around = start.saturating_sub(WORD)..(start + 2 * WORD).min(count - 1);
        let squares = around.map(|col| squared_chord(self.point(col), self.point(col + 1), 0.0));
        Bounds {
            least_radius: radii.clone().fold(f64::INFINITY, f64::min),
            greatest_radius: radii.fold(0.0, f64::max),
            spacing: squares.fold(f64::INFINITY, f64::min).sqrt(),
        }
    }

    /// The level that the site in column `site` gives to the cell in column `cell`.
    #[inline(always)]
    pub(super) fn level(&self, cell: usize, site: usize, gap: u32) -> f64 {
        squared_chord(self.point(cell), self.point(site), self.weight(site, gap))
    }
}

impl Geometry for Meridians {
    type Gap = u32;
    type Level = f64;
    type Weights = Buffer<f64>;

    const IS_CURVED: bool = true;
    const WINDOW: u32 = 16;

    #[inline(always)]
    fn point(&self, col: usize) -> Point<f64> {
        Point { along: self.heights[FLOAT_MARGIN + col], radius: self.radii[FLOAT_MARGIN + col] }
    }

    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, start: usize, offset: usize) -> Point<f64x4<S>> {
        let along = f64x4::from_slice(simd, &self.heights[FLOAT_MARGIN + start + offset..][..4]);
        Point {
            along,
            radius: f64x4::from_slice(simd, &self.radii[FLOAT_MARGIN + start + offset..][..4]),
        }
    }

    #[inline(always)]
    fn weight(&self, col: usize, gap: u32) -> f64 {
        self.radii[FLOAT_MARGIN + col] * spread(&self.spreads, gap)
    }

    #[inline(always)]
    fn levels<S: Simd>(
        &self,
        cells: Point<f64x4<S>>,
        sites: Point<f64x4<S>>,
        weights: f64x4<S>,
    ) -> f64x4<S> {
        squared_chord(cells, sites, weights)
    }

    #[inline(always)]
    fn reach_below(&self, word: usize, highest: f64) -> Reach {
        let bounds = &self.words[word];
        let length = (highest.sqrt() + bounds.greatest_radius * self.step) * Reach::SAFETY;
        let arc = 2.0 * self.curvature * arcsine_bound(length / (2.0 * self.curvature));
        let is_local = arc < bounds.spacing * WORD as f64;
        Reach { length, cols: (arc / if is_local { bounds.spacing } else { self.spacing }) as u32 }
    }

    #[inline(always)]
    fn longest_gap(&self, word: usize, length: f64) -> u32 {
        // A site lies `radius · sin Δλ` from the plane of the meridian.
        let rows = arcsine_bound(length / self.words[word].least_radius) / self.step;
        ((2.0 * rows + 2.0) as u32).min(self.spreads.len() as u32 - 1)
    }

    /// Sites are not parabolas here, so none is known to be hidden.
    #[inline(always)]
    fn squared_aspect(&self) -> u64 {
        u64::MAX
    }

    fn new_weights(&self, width: usize) -> Result<Buffer<f64>, Error> {
        filled(width + 2 * FLOAT_MARGIN, f64::INFINITY)
    }

    fn set_weights(&self, first: usize, gaps: &[u32], weights: &mut Buffer<f64>) {
        let (weights, radii) =
            (&mut weights[FLOAT_MARGIN + first..], &self.radii[FLOAT_MARGIN + first..]);
        let spreads = &*self.spreads;
        for ((weight, radius), &gap) in weights.iter_mut().zip(radii).zip(gaps) {
            *weight = radius * spread(spreads, gap);
        }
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
        let (heights, radii, weights) = (&*self.heights, &*self.radii, &**weights);
        let highest = window::measure_floats(
            simd,
            word,
            levels,
            #[inline(always)]
            |start| {
                let (along, radius) = (
                    window::load::<S, SPAN>(simd, heights, start),
                    window::load::<S, SPAN>(simd, radii, start),
                );
                let mut least = [f64x4::splat(simd, f64::INFINITY); SPAN];
                for first in start - reach..start + reach + 1 {
                    let heights = window::load::<S, SPAN>(simd, heights, first);
                    let radii = window::load::<S, SPAN>(simd, radii, first);
                    let weights = window::load::<S, SPAN>(simd, weights, first);
                    for at in 0..SPAN {
                        let cells = Point { along: along[at], radius: radius[at] };
                        let sites = Point { along: heights[at], radius: radii[at] };
                        least[at] = least[at].min(squared_chord(cells, sites, weights[at]));
                    }
                }
                least
            },
        );
        self.reach_below(word, highest)
    }
}
