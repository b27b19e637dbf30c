//! Any straight metric on cells of any size, and the nearest hazard, in O(cells) time.
//!
//! A cell's nearest hazard is also the nearest in its own column to the cell's row. So each row is
//! the [envelope](super::envelope) of its [column gaps](super::column_gaps), of which only those
//! within reach of the row before are tried.

use fearless_simd::{Simd, dispatch};
use grid_core::internal::{Buffer, Element, simd};
use grid_core::{Border, Cell, Error};

use super::bands::{self, Band};
use super::column_gaps::ColumnGaps;
use super::envelope::{Envelope, FILL, within};
use super::{Job, to_border};
use crate::ruler::Divider;
use crate::target::Target;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Levels,
    Indices,
}

pub(super) fn measure(job: Job, divider: impl Divider, target: Target) -> Result<(), Error> {
    run(job, divider, Answer::Levels, target)
}

pub(super) fn locate(job: Job, divider: impl Divider, target: Target) -> Result<(), Error> {
    run(job, divider, Answer::Indices, target)
}

fn run<D: Divider>(job: Job, divider: D, answer: Answer, target: Target) -> Result<(), Error> {
    let cols = job.shape().cols();
    let new = |layout| {
        Ok(Separable {
            divider,
            answer,
            columns: ColumnGaps::new(layout)?,
            envelope: Envelope::default(),
            levels: Buffer::zeroed(cols + FILL)?,
            indices: Buffer::zeroed(if answer == Answer::Indices { cols } else { 0 })?,
        })
    };
    bands::run(
        job,
        target,
        new,
        |separable, band| dispatch!(simd::level(), simd => separable.measure(simd, job, band)),
    )
}

struct Separable<D: Divider> {
    divider: D,
    answer: Answer,
    columns: ColumnGaps<u32>,
    envelope: Envelope,
    levels: Buffer<D::Level>,
    indices: Buffer<u32>,
}

impl<D: Divider> Separable<D> {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, job: Job, band: &mut Band<u32>) -> Result<(), Error> {
        let cols = job.shape().cols();
        self.columns.enter(simd, job.hazards, band);
        let mut reach = u64::MAX;
        for row in band.rows.clone() {
            let gaps = self.columns.next(row);
            let sites = gaps.as_chunks().0.iter().map(
                #[inline(always)]
                |gaps| within(simd, gaps, reach),
            );
            self.envelope.divide(self.divider, gaps, sites.enumerate(), 0..cols)?;
            self.envelope.fill(self.divider, &mut self.levels);
            if self.answer == Answer::Indices {
                self.note_indices(job, row);
                band.put(row, &self.indices)?;
            }
            let levels = &mut self.levels[..cols];
            job.fence(self.divider, row, levels);
            if self.answer == Answer::Levels {
                band.put(row, levels)?;
            }
            // Keys, unlike floats, can be compared in any order, and so in vectors.
            let highest = levels.iter().map(|level| level.to_key()).fold(0, u64::max);
            reach = self.divider.reach_below(D::Level::from_key(highest));
        }
        Ok(())
    }

    #[inline(always)]
    fn note_indices(&mut self, job: Job, row: usize) {
        let shape = job.shape();
        self.indices.fill(u32::MAX);
        for (site, cols) in self.envelope.runs() {
            let (col, gap) = (site.col as usize, site.gap as usize);
            let above =
                row.checked_sub(gap).filter(|&row| job.hazards.contains(Cell::new(row, col)));
            self.indices[cols].fill((above.unwrap_or(row + gap) * shape.cols() + col) as u32);
        }
        if job.border == Border::Hazard {
            for (col, (index, &level)) in self.indices.iter_mut().zip(&*self.levels).enumerate() {
                if to_border(self.divider, shape, row, col) < level {
                    *index = u32::MAX;
                }
            }
        }
    }
}
