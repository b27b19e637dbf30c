//! Where the labels of a segmentation change (after Silversmith's `edt`).
//!
//! Along each axis, a cell's level is the lesser of the usual envelope and of the level of its gap to
//! another label. The envelope need not stop there, as every site beyond is farther than that gap.

use std::ops::Range;

use fearless_simd::mask8x64;
use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, PARALLEL_CELLS, for_each, simd};
use grid_core::{Error, GridView, Mask, Number, ValuesView, dispatch, with_view};

use super::axes::{Axes, Axis, Lane, widened};
use super::batch::Batch;
use crate::kernel::bits::{stamp, store};
use crate::kernel::row_gaps::{Flanks, RowGaps};
use crate::level::{Gap, WORD};

/// The cells whose label differs from the next one's, along each axis.
pub(super) struct Changes {
    /// For each row of the grid, its words along the swept axis, then across the lines, then along them. So
    /// the labels are read only once.
    words: Buffer<u64>,
    /// How many words a row has.
    width: usize,
}

impl Changes {
    pub(super) fn new(labels: ValuesView, axes: Axes) -> Result<Self, Error> {
        let (shape, width) = (labels.shape(), axes.cols.len.div_ceil(WORD));
        let mut words = Buffer::zeroed(3 * width * shape.stacked().rows())?;
        let band_rows = PARALLEL_CELLS.div_ceil(axes.cols.len);
        for_each(
            shape.area(),
            words.chunks_mut(3 * width * band_rows).enumerate(),
            |(band, words)| {
                for (row, words) in (band * band_rows..).zip(words.chunks_mut(3 * width)) {
                    for (axis, words) in
                        [axes.swept, axes.lines, axes.cols].into_iter().zip(words.chunks_mut(width))
                    {
                        with_view!(labels, labels => compare(labels, axis, row, words));
                    }
                }
                Ok::<_, Error>(())
            },
        )?;
        Ok(Self { words, width })
    }

    /// The words of a `row` along each axis.
    #[inline(always)]
    fn of(&self, row: usize) -> [&[u64]; 3] {
        [0, 1, 2].map(|axis| &self.words[(3 * row + axis) * self.width..][..self.width])
    }

    /// For each of `planes`, the cells that have a hazard or another label in the plane before or after.
    pub(super) fn rims(
        &self,
        hazards: &Mask,
        axes: Axes,
        planes: Range<usize>,
    ) -> Result<Mask, Error> {
        axes.mask(planes, |plane, line, word| {
            let row = |plane: usize| (plane < axes.swept.len).then(|| axes.row(plane, line));
            let changes =
                |plane| row(plane).map_or(0, |row| self.words[3 * row * self.width + word]);
            let hazards = |plane| row(plane).map_or(0, |row| hazards.row_word(row, word));
            let before = plane.wrapping_sub(1);
            changes(before) | changes(plane) | hazards(before) | hazards(plane + 1)
        })
    }
}

fn compare<T: Number>(labels: GridView<T>, axis: Axis, row: usize, words: &mut [u64]) {
    let next = match axis.stride {
        0 => &labels.row(row)[1..],
        stride if row / stride % axis.len + 1 < axis.len => labels.row(row + stride),
        _ => &[],
    };
    dispatch!(simd::level(), simd => {
        for ((word, own), next) in words.iter_mut().zip(labels.row(row).chunks(WORD)).zip(next.chunks(WORD)) {
            let mut lanes = [0i8; WORD];
            match (own.first_chunk::<WORD>(), next.first_chunk::<WORD>()) {
                (Some(own), Some(next)) => (0..WORD).for_each(|at| lanes[at] = -i8::from(own[at] != next[at])),
                _ => {
                    *word = differences(own, next);
                    continue;
                }
            }
            *word = mask8x64::from_slice(simd, &lanes).to_bitmask();
        }
    });
}

/// For less than a word. Apart from the rest, it leaves their lanes in a register.
#[inline(never)]
fn differences<T: Number>(own: &[T], next: &[T]) -> u64 {
    dispatch!(simd::level(), simd => {
        let mut lanes = [0i8; WORD];
        for ((lane, own), next) in lanes.iter_mut().zip(own).zip(next) {
            *lane = -i8::from(own != next);
        }
        mask8x64::from_slice(simd, &lanes).to_bitmask()
    })
}

/// Measures the gaps to other labels within planes.
pub(super) struct LabelGaps<'a> {
    changes: &'a Changes,
    axes: Axes,
    row_gaps: RowGaps,
    /// For each cell of a line, the gap to the last cell of its own label.
    gaps: Buffer<u32>,
}

impl<'a> LabelGaps<'a> {
    pub(super) fn new(changes: &'a Changes, axes: Axes) -> Result<Self, Error> {
        let width = axes.cols.len.next_multiple_of(WORD);
        Ok(Self { changes, axes, row_gaps: RowGaps::new(width)?, gaps: Buffer::aligned(width)? })
    }

    /// Lowers plane `at` of a batch, which is the grid's `plane`, by the gaps from line to line.
    pub(super) fn lower_across<L: Lane>(&mut self, batch: &mut Batch<L>, at: usize, plane: usize) {
        let (axes, last) = (self.axes, self.axes.lines.len - 1);
        for is_down in [true, false].into_iter().filter(|_| last > 0) {
            self.gaps.fill(u32::MAX);
            for step in 0..last {
                let (change, line) =
                    if is_down { (step, step + 1) } else { (last - 1 - step, last - 1 - step) };
                let (row, levels) = (axes.row(plane, change), batch.line(at, line).0);
                dispatch!(simd::level(), simd => self.step_across(simd, row, levels));
            }
        }
    }

    /// Moves on to a line, past the changes of `row`.
    #[inline(always)]
    fn step_across<S: Simd, L: Lane>(&mut self, simd: S, row: usize, levels: &mut [L]) {
        let zero = <u32 as Gap>::Vector::<S>::splat(simd, 0);
        let [_, across, _] = self.changes.of(row);
        for (&word, gaps) in across.iter().zip(self.gaps.as_chunks_mut::<WORD>().0) {
            gaps.iter_mut().for_each(|gap| *gap = gap.plus(1));
            stamp::<S, u32>(word, zero, gaps);
        }
        lower(levels, &self.gaps, self.axes.lines);
    }

    /// Lowers the `levels` of a `row` of the grid by the gaps along it.
    pub(super) fn lower_along<L: Lane>(&mut self, row: usize, levels: &mut [L]) {
        dispatch!(simd::level(), simd => {
            let ([.., along], mut carry) = (self.changes.of(row), 0);
            for (rim, word) in self.row_gaps.words().iter_mut().zip(along) {
                (*rim, carry) = (word | word << 1 | carry, word >> (WORD - 1));
            }
            self.step_along(simd);
            lower(levels, &self.gaps, self.axes.cols);
        });
    }

    #[inline(always)]
    fn step_along<S: Simd>(&mut self, simd: S) {
        let gaps = self.gaps.as_chunks_mut().0;
        self.row_gaps.for_each::<S, u32>(
            simd,
            Flanks::OPEN,
            #[inline(always)]
            |word, parts| store::<S, u32>(parts, &mut gaps[word]),
        );
    }
}

#[inline(always)]
fn lower<L: Lane>(levels: &mut [L], gaps: &[u32], axis: Axis) {
    for (level, &gap) in levels.iter_mut().zip(gaps) {
        *level = level.lesser(L::of_gap(widened(gap, 1), axis));
    }
}
