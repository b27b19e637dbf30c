//! Measures planes, given each cell's gap along the swept axis.

use std::ops::Range;

use grid_core::internal::{ones, simd};
use grid_core::{Border, Error, dispatch};

use super::axes::{Axes, Lane, widened};
use super::batch::Batch;
use super::labels::{Changes, LabelGaps};
use crate::kernel::Job;
use crate::level::{Gap, WORD};
use crate::sink::RowSink;

/// Where some planes lie among all, and where their answers go.
pub(super) struct Target<'a, 'b> {
    /// The planes, as the job's grid counts them.
    pub(super) planes: Range<usize>,
    /// How many come before the first of the job's grid.
    pub(super) skipped: usize,
    /// One for all the planes, or one for each of their lines.
    pub(super) sinks: &'b mut [RowSink<'a>],
}

pub(super) struct Planes<'a, L> {
    job: Job<'a>,
    axes: Axes,
    batch: Batch<L>,
    most_planes: usize,
    label_gaps: Option<LabelGaps<'a>>,
    /// The level from each column to the border, if that is a hazard.
    borders: Vec<L>,
}

impl<'a, L: Lane> Planes<'a, L> {
    pub(super) fn new(
        job: Job<'a>,
        axes: Axes,
        changes: Option<&'a Changes>,
        most_planes: usize,
        locates: bool,
    ) -> Result<Self, Error> {
        let batch = Batch::new(axes, most_planes, locates)?;
        let borders = (0..axes.cols.len).take_while(|_| job.border == Border::Hazard);
        Ok(Self {
            job,
            axes,
            most_planes: batch.planes,
            batch,
            label_gaps: changes.map(|changes| LabelGaps::new(changes, axes)).transpose()?,
            borders: borders.map(|col| axes.cols.to_border(col)).collect(),
        })
    }

    /// Measures the planes of `target`. `load` is to call [`set_gaps`](Self::set_gaps) for each in turn,
    /// with the two numbers that it is given.
    pub(super) fn measure(
        &mut self,
        target: Target,
        load: &mut dyn FnMut(&mut Self, usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Target { planes, skipped, sinks } = target;
        for first in planes.clone().step_by(self.most_planes) {
            let count = self.most_planes.min(planes.end - first);
            if count != self.batch.planes {
                self.batch.resize(count);
            }
            (0..count).try_for_each(|at| load(self, at, first + at))?;
            self.batch.lower_across()?;
            if let Some(gaps) = &mut self.label_gaps {
                (0..count).for_each(|at| gaps.lower_across(&mut self.batch, at, first + at));
            }
            let (axes, borders) = (self.axes, &self.borders[..]);
            self.batch.lower_along(&mut |at, line, levels, hazards| {
                let plane = first + at;
                if let Some(gaps) = &mut self.label_gaps {
                    gaps.lower_along(axes.row(plane, line), levels);
                }
                if !borders.is_empty() {
                    let across = if axes.is_flat { L::FAR } else { axes.lines.to_border(line) };
                    let outer = across.lesser(axes.swept.to_border(skipped + plane));
                    dispatch!(simd::level(), _ => clamp(levels, hazards, borders, outer));
                }
                let (sink, row) = match &mut *sinks {
                    [sink] => (sink, (plane - planes.start) * axes.lines.len + line),
                    sinks => (&mut sinks[line], plane - planes.start),
                };
                if !hazards.is_empty() {
                    return sink.put(row, hazards);
                }
                // One level of a line is infinite only if all are.
                if levels[0] >= L::FAR {
                    levels.fill(L::HIGHEST);
                }
                sink.put(row, levels)
            })?;
        }
        Ok(())
    }

    /// Sets the `gaps` of plane `at` of the batch, which is the grid's `plane`. With labels they are gaps
    /// to the last cell of one. If hazards are located, `index` gives that of a cell's from its line,
    /// column and gap.
    pub(super) fn set_gaps<G: Gap>(
        &mut self,
        at: usize,
        plane: usize,
        gaps: &[G],
        index: &dyn Fn(usize, usize, usize) -> u64,
    ) {
        let (axes, more) = (self.axes, u32::from(self.label_gaps.is_some()));
        dispatch!(simd::level(), _ => {
            for (line, gaps) in gaps.chunks(axes.cols.len).take(axes.lines.len).enumerate() {
                let (levels, hazards) = self.batch.line(at, line);
                for (level, &gap) in levels.iter_mut().zip(gaps) {
                    *level = L::of_gap(widened(gap, more), axes.swept);
                }
                for (word, levels) in levels.chunks_mut(WORD).enumerate().take_while(|_| more > 0) {
                    zero(self.job.hazards.row_word(axes.row(plane, line), word), levels);
                }
                for (col, (hazard, &gap)) in hazards.iter_mut().zip(gaps).enumerate() {
                    *hazard = if gap == G::HIGHEST { u64::MAX } else { index(line, col, gap.to_u64() as usize) };
                }
            }
        });
    }
}

#[inline(always)]
fn zero<L: Lane>(word: u64, levels: &mut [L]) {
    match levels.first_chunk_mut::<WORD>() {
        _ if word == 0 => {}
        Some(levels) => (0..WORD).for_each(|at| {
            levels[at] = if word >> at & 1 == 1 { L::default() } else { levels[at] }
        }),
        None => ones(word).for_each(|at| levels[at] = L::default()),
    }
}

/// Lowers `levels` to those of the border at either end of their line, or to its `outer` level. A cell that
/// is lowered has no nearest hazard.
#[inline(always)]
fn clamp<L: Lane>(levels: &mut [L], hazards: &mut [u64], borders: &[L], outer: L) {
    for ((hazard, level), border) in hazards.iter_mut().zip(&*levels).zip(borders) {
        *hazard = if border.lesser(outer) < *level { u64::MAX } else { *hazard };
    }
    for (level, border) in levels.iter_mut().zip(borders) {
        *level = level.lesser(border.lesser(outer));
    }
}
