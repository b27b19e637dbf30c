//! Which axis is swept, and what a gap along each adds to a level.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdElement, f64x8, u32x16};
use grid_core::{CellSize, Error, Mask, Shape};

use crate::level::{Gap, Level, WORD};
use crate::metric::{Lengths, Norm};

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
        if axis.norm == Norm::Euclidean { cells.min(u16::MAX.into()).pow(2) } else { cells }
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
    /// The size of a cell along it. Cubes are counted, whatever their size.
    pub(super) step: f64,
    pub(super) norm: Norm,
    /// The rows of the [stacked](Shape::stacked) grid from one position to the next.
    pub(super) stride: usize,
}

impl Axis {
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
            swept: Axis { len: shape.slices(), step: size.depth(), norm, stride: shape.rows() },
            lines: Axis { len: shape.rows(), step: size.height(), norm, stride: 1 },
            cols: Axis { len: shape.cols(), step: size.width(), norm, stride: 0 },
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

    /// Whether every level fits a `u32`.
    pub(super) fn is_counted(self) -> bool {
        let all = [self.swept, self.lines, self.cols];
        let longest = all.iter().map(|&axis| f64::of_gap(axis.len as u32, axis)).sum::<f64>();
        all.iter().all(|axis| axis.step == 1.0) && longest < u32::FAR.into()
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
