//! Squared Euclidean distances on square cells, in integers and in O(cells) time.
//!
//! Each row follows from its [column gaps](super::column_gaps). No cell is more than one farther
//! from a hazard than the cell above it, so the row before gives each word of 64 cells a *reach*.
//! Where that is short, the [window](super::window) is the faster way; elsewhere, and where few
//! columns have a hazard in reach, it is the [envelope](super::envelope). Both are exact.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use grid_core::Error;
use grid_core::internal::{Buffer, simd};

use super::Job;
use super::bands::{self, Band};
use super::column_gaps::ColumnGaps;
use super::envelope::{Envelope, mark_sites};
use super::window::{self, Window};
use crate::level::{Gap, LANES, Square, WORD};
use crate::ruler::{Divider, Squares};
use crate::target::Target;

/// A site costs the envelope about as much as so many steps of reach cost the window.
const SITE_COST: u64 = 4;
/// The longest reach that the window is used for.
const WINDOW_REACH: u32 = 200;
const _: () = assert!(WINDOW_REACH < window::LIMIT as u32);

pub(super) fn measure<G: Gap, L: Square>(job: Job, target: Target) -> Result<(), Error> {
    let new = |layout| Ok((ColumnGaps::<G>::new(layout)?, Row::<L>::new(job.shape().cols())?));
    bands::run(job, target, new, |(columns, row), band| measure_band(job, columns, row, band))
}

fn measure_band<G: Gap, L: Square>(
    job: Job,
    columns: &mut ColumnGaps<G>,
    current: &mut Row<L>,
    band: &mut Band<G>,
) -> Result<(), Error> {
    let cols = job.shape().cols();
    columns.enter(job.hazards, band);
    current.reaches.fill(u32::MAX);
    for row in band.rows.clone() {
        current.measure(columns.next())?;
        let (levels, padding) = current.levels.split_at_mut(cols);
        padding.fill(L::default());
        job.fence(Squares::default(), row, levels);
        band.put(row, levels)?;
        current.note_reaches();
    }
    Ok(())
}

struct Row<L> {
    cols: usize,
    levels: Buffer<L>,
    /// For each word, the most rows or columns between one of its cells and that cell's hazard.
    reaches: Buffer<u32>,
    /// For each word, the columns with a hazard in the longest reach.
    sites: Buffer<u64>,
    window: Window,
    envelope: Envelope,
}

impl<L: Square> Row<L> {
    fn new(cols: usize) -> Result<Self, Error> {
        let width = cols.next_multiple_of(WORD);
        Ok(Self {
            cols,
            levels: Buffer::zeroed(width + LANES)?,
            reaches: Buffer::zeroed(width / WORD)?,
            sites: Buffer::zeroed(width / WORD)?,
            window: Window::new(width)?,
            envelope: Envelope::default(),
        })
    }

    fn measure<G: Gap>(&mut self, gaps: &[G]) -> Result<(), Error> {
        let longest = self.reaches.iter().copied().fold(0, u32::max);
        let window_cost: u64 =
            self.reaches.iter().map(|&reach| u64::from(reach.min(WINDOW_REACH))).sum();
        let envelope_cost = SITE_COST * mark_sites(gaps, longest, &mut self.sites);
        // Words with a reach of this or more go to the envelope.
        let far = if envelope_cost < window_cost { 0 } else { WINDOW_REACH };

        let mut start = 0;
        while let Some(skipped) = self.reaches[start..].iter().position(|&reach| reach >= far) {
            start += skipped;
            let len = self.reaches[start..].iter().take_while(|&&reach| reach >= far).count();
            self.measure_far(gaps, start..start + len)?;
            start += len;
        }
        if far > 0 {
            self.window.measure(gaps, &self.reaches, far, &mut self.levels);
        }
        Ok(())
    }

    fn measure_far<G: Gap>(&mut self, gaps: &[G], words: Range<usize>) -> Result<(), Error> {
        // A hazard lies no farther out than those of the first and the last cell.
        let margin = |word: usize| self.reaches[word].div_ceil(WORD as u32) as usize;
        let first = words.start.saturating_sub(margin(words.start));
        let end = self.reaches.len().min(words.end + margin(words.end - 1));
        let cols = words.start * WORD..self.cols.min(words.end * WORD);
        self.envelope.divide(Squares::<L>::default(), gaps, &self.sites, first..end, cols)?;
        self.envelope.fill(Squares::default(), &mut self.levels);
        Ok(())
    }

    /// Sets the reaches for the next row.
    fn note_reaches(&mut self) {
        dispatch!(simd::level(), simd => {
            for (reach, levels) in self.reaches.iter_mut().zip(self.levels.as_chunks().0) {
                *reach = Squares::default().reach_below(highest::<_, L>(simd, levels));
            }
        });
    }
}

#[inline(always)]
fn highest<S: Simd, L: Square>(simd: S, levels: &[L; WORD]) -> L {
    let mut highest = L::Vector::<S>::splat(simd, L::default());
    for levels in levels.chunks_exact(highest.as_slice().len()) {
        highest = highest.max(L::Vector::<S>::from_slice(simd, levels));
    }
    highest.reduce_max()
}
