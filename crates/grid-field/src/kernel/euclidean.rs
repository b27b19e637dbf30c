//! Squared Euclidean distances on square cells, in integers and in O(cells) time.
//!
//! Each row follows from its [column gaps](super::column_gaps). No cell is more than one farther
//! from a hazard than the cell above it, so the row before gives each word of 64 cells a *reach*.
//! Where that is short, the [window](super::window) is the faster way; elsewhere, and where few
//! columns have a hazard in reach, it is the [envelope](super::envelope). Both are exact.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use grid_core::Error;
use grid_core::internal::{Buffer, simd};

use super::Job;
use super::bands::{self, Band};
use super::column_gaps::ColumnGaps;
use super::envelope::{Envelope, FILL, within};
use super::window::{self, Window};
use crate::level::{Gap, Level, WORD};
use crate::ruler::{Divider, Squares};
use crate::target::Target;

/// A site costs the envelope about as much as so many steps of reach cost the window.
const SITE_COST: u64 = 4;
/// The longest reach that the window is used for.
const WINDOW_REACH: u64 = 200;
const _: () = assert!(WINDOW_REACH < window::LIMIT as u64);

pub(super) fn measure<G: Gap, L: Level>(job: Job, target: Target) -> Result<(), Error> {
    let new = |layout| Ok((ColumnGaps::<G>::new(layout)?, Row::<L>::new(job.shape().cols())?));
    bands::run(
        job,
        target,
        new,
        |(columns, row), band| dispatch!(simd::level(), simd => measure_band(simd, job, columns, row, band)),
    )
}

#[inline(always)]
fn measure_band<S: Simd, G: Gap, L: Level>(
    simd: S,
    job: Job,
    columns: &mut ColumnGaps<G>,
    current: &mut Row<L>,
    band: &mut Band<G>,
) -> Result<(), Error> {
    let cols = job.shape().cols();
    columns.enter(simd, job.hazards, band);
    current.reaches.fill(u64::MAX);
    for row in band.rows.clone() {
        current.measure(simd, columns.next(row))?;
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
    reaches: Buffer<u64>,
    /// For each word, the columns with a hazard in the longest reach.
    sites: Buffer<u64>,
    window: Window,
    envelope: Envelope,
}

impl<L: Level> Row<L> {
    fn new(cols: usize) -> Result<Self, Error> {
        let width = cols.next_multiple_of(WORD);
        Ok(Self {
            cols,
            levels: Buffer::zeroed(width + FILL)?,
            reaches: Buffer::zeroed(width / WORD)?,
            sites: Buffer::zeroed(width / WORD)?,
            window: Window::new(width)?,
            envelope: Envelope::default(),
        })
    }

    #[inline(always)]
    fn measure<S: Simd, G: Gap>(&mut self, simd: S, gaps: &[G]) -> Result<(), Error> {
        let words = self.reaches.len();
        let longest = self.reaches.iter().copied().fold(0, u64::max);
        let window_cost: u64 = self.reaches.iter().map(|&reach| reach.min(WINDOW_REACH)).sum();
        let mut envelope_cost = 0;
        for (sites, gaps) in self.sites.iter_mut().zip(gaps.as_chunks().0) {
            *sites = within(simd, gaps, longest);
            envelope_cost += SITE_COST * u64::from(sites.count_ones());
        }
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
            self.window.load(gaps);
            for (word, levels) in (0..words).zip(self.levels.as_chunks_mut().0) {
                if self.reaches[word] < far {
                    self.window.measure(simd, word, self.reaches[word] as usize, levels);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn measure_far<G: Gap>(&mut self, gaps: &[G], words: Range<usize>) -> Result<(), Error> {
        // A hazard lies no farther out than those of the first and the last cell.
        let margin = |word: usize| self.reaches[word].div_ceil(WORD as u64).min(1 << 30) as usize;
        let first = words.start.saturating_sub(margin(words.start));
        let end = self.reaches.len().min(words.end + margin(words.end - 1));
        let sites = (first..end).zip(self.sites[first..end].iter().copied());
        let cols = words.start * WORD..self.cols.min(words.end * WORD);
        self.envelope.divide(Squares::<L>::default(), gaps, sites, cols)?;
        self.envelope.fill(Squares::default(), &mut self.levels);
        Ok(())
    }

    /// Sets the reaches for the next row.
    #[inline(always)]
    fn note_reaches(&mut self) {
        for (reach, levels) in self.reaches.iter_mut().zip(self.levels.as_chunks::<WORD>().0) {
            let highest = levels.iter().copied().fold(L::default(), L::greater);
            *reach = Squares::default().reach_below(highest);
        }
    }
}
