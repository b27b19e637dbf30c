//! Which axis is swept, and what a gap along each adds to a level.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdElement, f64x8, u32x16};
use grid_core::{CellSize, Error, Mask, Shape};

use crate::level::{Gap, Level, WORD};
use crate::metric::{Lengths, Norm};

/// A cell's shortest side is cut into at most so many parts, to find a measure of all three.
const MOST_PARTS: u32 = 100;
/// With longer steps, an infinite gap could be rounded down to a finite level.
const LONGEST_STEP: f64 = 16_384.0;

/// A level, as the lanes of a vector hold it.
pub(super) trait Lane: Level + SimdElement {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    const LANES: usize;
    /// Infinity. Two levels can be added with no overflow.
    const FAR: Self;

    /// The level of so many `cells` along `axis`. The most that there can be are infinitely many.
    fn of_gap(cells: u32, axis: Axis) -> Self;
}

impl Lane for u32 {
    type Vector<S: Simd> = u32x16<S>;
    const LANES: usize = 16;
    const FAR: Self = u32::MAX / 2;

    #[inline(always)]
    fn of_gap(cells: u32, axis: Axis) -> Self {
        let length = cells.min(axis.reach).wrapping_mul(axis.count);
        if axis.norm == Norm::Euclidean { length.wrapping_mul(length) } else { length }
            .min(Self::FAR)
    }
}

impl Lane for f64 {
    type Vector<S: Simd> = f64x8<S>;
    const LANES: usize = 8;
    const FAR: Self = f64::INFINITY;

    #[inline(always)]
    fn of_gap(cells: u32, axis: Axis) -> Self {
        let length = if cells == u32::MAX { Self::FAR } else { cells.into() } * axis.step;
        if axis.norm == Norm::Euclidean { length * length } else { length }
    }
}

/// A gap and so many `more` cells, in 32 bits.
#[inline(always)]
pub(super) fn widened<G: Gap>(gap: G, more: u32) -> u32 {
    if gap == G::HIGHEST { u32::MAX } else { gap.into().wrapping_add(more) }
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) len: usize,
    /// The size of a cell along it, which is whole if levels are. A cube's is 1, whatever its size.
    pub(super) step: f64,
    /// The same as an integer, and the most cells whose level cannot overflow.
    count: u32,
    reach: u32,
    pub(super) norm: Norm,
    /// The rows of the [stacked](Shape::stacked) grid from one position to the next.
    pub(super) stride: usize,
}

impl Axis {
    fn new(len: usize, step: f64, norm: Norm, stride: usize) -> Self {
        let longest = if norm == Norm::Euclidean { u16::MAX.into() } else { u32::MAX };
        let count = (step as u32).max(1);
        Self { len, step, count, reach: longest / count, norm, stride }
    }

    /// The level from position `at` to the nearer of the two positions just outside.
    pub(super) fn to_border<L: Lane>(self, at: usize) -> L {
        L::of_gap((at + 1).min(self.len - at) as u32, self)
    }
}

/// A *plane* is the cells at one position along the swept axis. Its lines are rows of the grid.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub(super) swept: Axis,
    /// From one line of a plane to the next.
    pub(super) lines: Axis,
    pub(super) cols: Axis,
    /// A flat grid has no border before or behind its one slice.
    pub(super) is_flat: bool,
}

impl Axes {
    /// Sweeps through the slices.
    pub(super) fn by_slices(shape: Shape, norm: Norm, cell_size: CellSize) -> Self {
        let size = Lengths::of_levels(norm, cell_size).cell_size;
        Self {
            swept: Axis::new(shape.slices(), size.depth(), norm, shape.rows()),
            lines: Axis::new(shape.rows(), size.height(), norm, 1),
            cols: Axis::new(shape.cols(), size.width(), norm, 0),
            is_flat: !shape.is_volume(),
        }
    }

    /// Sweeps down the rows if that makes the planes smaller.
    pub(super) fn with_small_planes(self) -> Self {
        self.sweeping(usize::from(self.swept.len < self.lines.len || self.is_flat))
    }

    /// Sweeps the slices if `axis` is 0, and otherwise the rows.
    pub(super) fn sweeping(self, axis: usize) -> Self {
        if axis == 0 { self } else { Self { swept: self.lines, lines: self.swept, ..self } }
    }

    /// The same, with so many `planes`.
    pub(super) fn with_planes(self, planes: usize) -> Self {
        Self { swept: Axis { len: planes, ..self.swept }, ..self }
    }

    /// The row of the stacked grid that is this `line` of this `plane`.
    #[inline(always)]
    pub(super) fn row(self, plane: usize, line: usize) -> usize {
        plane * self.swept.stride + line * self.lines.stride
    }

    /// The same axes counted in a common measure of their steps, and its length, if every level then fits
    /// a `u32`. Each step may be out by so much `rounding`.
    pub(super) fn counted(self, rounding: f64) -> Option<(Self, f64)> {
        let all = [self.swept, self.lines, self.cols];
        let shortest = all.iter().map(|axis| axis.step).fold(f64::INFINITY, f64::min);
        let count = |axis: Axis, unit: f64| {
            Axis::new(axis.len, (axis.step / unit).round(), axis.norm, axis.stride)
        };
        let divides = |&unit: &f64| {
            all.iter().all(|&axis| {
                (count(axis, unit).step * unit - axis.step).abs() <= rounding * axis.step
            })
        };
        let unit = (1..=MOST_PARTS).map(|parts| shortest / f64::from(parts)).find(divides)?;
        let all @ [swept, lines, cols] = all.map(|axis| count(axis, unit));

        let longest = all.iter().map(|&axis| f64::of_gap(axis.len as u32, axis)).sum::<f64>();
        let fits = longest < u32::FAR.into() && all.iter().all(|axis| axis.step <= LONGEST_STEP);
        fits.then_some((Self { swept, lines, cols, ..self }, unit))
    }

    /// A flat mask with a row for each of `planes`. `bits` gives a word of a line of a plane.
    pub(super) fn mask(
        self,
        planes: Range<usize>,
        bits: impl Fn(usize, usize, usize) -> u64 + Sync,
    ) -> Result<Mask, Error> {
        let cols = self.cols.len;
        Mask::from_row_words(Shape::new(planes.len(), self.lines.len * cols)?, |plane, words| {
            words.fill(0);
            for line in 0..self.lines.len {
                let (first, shift) = (line * cols / WORD, line * cols % WORD);
                for word in 0..cols.div_ceil(WORD) {
                    let spread = u128::from(bits(planes.start + plane, line, word)) << shift;
                    words[first + word] |= spread as u64;
                    if let Some(next) = words.get_mut(first + word + 1) {
                        *next |= (spread >> WORD) as u64;
                    }
                }
            }
        })
    }
}
