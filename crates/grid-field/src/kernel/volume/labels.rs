//! Where the labels of a segmentation change (after Silversmith's `edt`).
//!
//! Along each axis, a cell's level is the lesser of the usual envelope and of the level of its gap to
//! another label. The envelope need not stop there, as every site beyond is farther than that gap.

use std::ops::Range;

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, pack_word, simd};
use grid_core::{Error, GridView, Mask, Number, ValuesView, dispatch, with_view};

use super::axes::{Axes, Axis, Lane, widened};
use super::batch::Batch;
use crate::kernel::bits::{read_row, stamp, store};
use crate::kernel::row_gaps::{Flanks, RowGaps};
use crate::level::{Gap, WORD};

/// The cells whose label differs from the next one's along `axis`.
pub(super) fn changes(labels: ValuesView, axis: Axis) -> Result<Mask, Error> {
    if axis.len == 1 {
        return Ok(Mask::empty(labels.shape()));
    }
    Mask::from_row_words(labels.shape(), |row, words| {
        with_view!(labels, labels => compare(labels, axis, row, words));
    })
}

fn compare<T: Number>(labels: GridView<T>, axis: Axis, row: usize, words: &mut [u64]) {
    let next = match axis.stride {
        0 => &labels.row(row)[1..],
        stride if row / stride % axis.len + 1 < axis.len => labels.row(row + stride),
        _ => &[],
    };
    words[next.len() / WORD..].fill(0);
    dispatch!(simd::level(), simd => {
        for ((word, own), next) in words.iter_mut().zip(labels.row(row).chunks(WORD)).zip(next.chunks(WORD)) {
            let mut differ = [false; WORD];
            match (own.first_chunk::<WORD>(), next.first_chunk::<WORD>()) {
                (Some(own), Some(next)) => (0..WORD).for_each(|at| differ[at] = own[at] != next[at]),
                _ => (0..next.len()).for_each(|at| differ[at] = own[at] != next[at]),
            }
            *word = pack_word(simd, &differ, |&differs| differs);
        }
    });
}

/// For each of `planes`, the cells that have a hazard or another label in the plane before or after.
pub(super) fn rims(
    labels: ValuesView,
    hazards: &Mask,
    axes: Axes,
    planes: Range<usize>,
) -> Result<Mask, Error> {
    let changes = changes(labels, axes.swept)?;
    axes.mask(planes, |plane, line, word| {
        let bits = |mask: &Mask, plane: usize| {
            if plane < axes.swept.len { mask.row_word(axes.row(plane, line), word) } else { 0 }
        };
        let before = plane.wrapping_sub(1);
        bits(&changes, before)
            | bits(&changes, plane)
            | bits(hazards, before)
            | bits(hazards, plane + 1)
    })
}

/// The [`changes`] along the two axes of a plane.
pub(super) struct Changes {
    across: Mask,
    along: Mask,
}

impl Changes {
    pub(super) fn new(labels: ValuesView, axes: Axes) -> Result<Self, Error> {
        Ok(Self { across: changes(labels, axes.lines)?, along: changes(labels, axes.cols)? })
    }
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
        for (word, gaps) in self.gaps.as_chunks_mut::<WORD>().0.iter_mut().enumerate() {
            gaps.iter_mut().for_each(|gap| *gap = gap.plus(1));
            stamp::<S, u32>(self.changes.across.row_word(row, word), zero, gaps);
        }
        lower(levels, &self.gaps, self.axes.lines);
    }

    /// Lowers the `levels` of a `row` of the grid by the gaps along it.
    pub(super) fn lower_along<L: Lane>(&mut self, row: usize, levels: &mut [L]) {
        dispatch!(simd::level(), simd => {
            read_row(&self.changes.along, row, self.row_gaps.words());
            let mut carry = 0;
            for word in self.row_gaps.words() {
                (*word, carry) = (*word | *word << 1 | carry, *word >> (WORD - 1));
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
