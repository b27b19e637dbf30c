//! The exact separable Euclidean transform (Saito and Toriwaki, 1994), as squared distances.
//!
//! A cell's level is the least of `across² + gap²` over the [gaps](crate::kernel::column_gaps) of
//! all columns. The usual stack of parabolas finds it a column at a time, with a branch for each.
//! Ours tries more columns, but in vectors. Each word of 64 cells has a *reach*, which chooses the
//! fastest of three exact ways: the [window] for the shortest, [brackets] up to what 16 bits hold,
//! and [bisection] beyond. Bisection also takes whole rows that have few hazards in reach.
//!
//! The first two take O(cells) time. Bisection takes O(cells · log cols) at worst.
//!
//! A [`Geometry`] gives the arithmetic: of [square cells](square_cells), which alone have brackets,
//! of [oblong ones](oblong_cells), or of the [ground].
//!
//! Invariant: no cell of a word is farther from its hazard than the word's reach. The reach comes
//! from the row before, as no cell is more than a step farther than the one above it.

mod bisection;
mod brackets;
mod geometry;
pub(super) mod ground;
mod longitudes;
mod meridians;
mod oblong_cells;

mod square_cells;
mod squares;
mod window;

use std::ops::Range;

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, reserve, simd};
use grid_core::{Error, dispatch};

use self::bisection::Bisection;
use self::geometry::{Geometry, Reach};
use self::oblong_cells::OblongCells;
use self::square_cells::SquareCells;
use super::column_gaps::{ColumnGaps, Gaps};
use super::{Job, bands};
use crate::level::{Gap, Level, Square, WORD};
use crate::metric::{Distance, Lengths, Squares};
use crate::sink::RowSink;

/// With no more sites for each word than this, bisection is faster than brackets.
const FEW_SITES: usize = 3;
/// While there are more, they are counted again after so many rows.
const RECOUNT_ROWS: usize = 64;

pub(super) fn on_square_cells<G: Gap, L: Square>(job: Job, sink: RowSink) -> Result<(), Error> {
    measure(job, &SquareCells::<G, L>::new(job.shape().cols()), Squares::default(), sink)
}

pub(super) fn on_oblong_cells<G: Gap>(
    job: Job,
    lengths: Lengths,
    sink: RowSink,
) -> Result<(), Error> {
    measure(job, &OblongCells::<G>::new(job.cell_size), lengths, sink)
}

fn measure<M: Geometry>(
    job: Job,
    geometry: &M,
    distance: impl Distance<Level = M::Level>,
    sink: RowSink,
) -> Result<(), Error> {
    let new =
        |band_shape| Ok((ColumnGaps::new(band_shape)?, Row::new(geometry, job.shape().cols())?));
    bands::run(job, sink, new, |(columns, current), band| {
        columns.enter(job.hazards, band);
        current.start_band();
        for row in band.rows.clone() {
            let levels = current.next(columns.next());
            job.clamp_to_border(distance, row, levels);
            band.put(row, levels)?;
        }
        Ok(())
    })
}

/// Measures the rows of a band, one after another.
struct Row<'a, M: Geometry> {
    geometry: &'a M,
    cols: usize,
    /// The rows of the band that are done.
    done: usize,
    /// Whether the row before had few sites.
    few_sites: bool,
    levels: Buffer<M::Level>,
    /// For each word.
    reaches: Vec<Reach>,
    weights: M::Weights,
    bisection: Bisection<'a, M>,
}

impl<'a, M: Geometry> Row<'a, M> {
    fn new(geometry: &'a M, cols: usize) -> Result<Self, Error> {
        let (width, mut reaches) = (cols.next_multiple_of(WORD), Vec::new());
        reserve(&mut reaches, width / WORD)?;
        reaches.resize(width / WORD, Reach::UNKNOWN);
        Ok(Self {
            geometry,
            cols,
            done: 0,
            few_sites: false,
            levels: Buffer::aligned(width)?,
            reaches,
            weights: geometry.new_weights(width)?,
            bisection: Bisection::new(geometry, width)?,
        })
    }

    fn start_band(&mut self) {
        self.reaches.fill(Reach::UNKNOWN);
        (self.done, self.few_sites) = (0, false);
    }

    /// The levels of the next row, which has these `gaps`.
    fn next(&mut self, gaps: Gaps<M::Gap>) -> &mut [M::Level] {
        let may_be_few = self.few_sites || self.done % RECOUNT_ROWS == 1;
        self.few_sites = may_be_few && self.measure_few(gaps);
        if !self.few_sites {
            self.measure(gaps);
        }
        self.done += 1;
        &mut self.levels[..self.cols]
    }

    /// Measures the row if it has few sites and the window would not serve it, and says whether.
    fn measure_few(&mut self, gaps: Gaps<M::Gap>) -> bool {
        let words = 0..self.reaches.len();
        let few = self.reaches.iter().any(|reach| reach.cols > M::WINDOW)
            && self.bisection.list(gaps, words.clone(), self.longest_reach(words.clone()))
                <= FEW_SITES * words.len();
        if few {
            self.bisection.measure(words.clone(), self.cols, &mut self.levels);
            self.note_reaches(words);
        }
        few
    }

    fn measure(&mut self, gaps: Gaps<M::Gap>) {
        let (count, mut start) = (self.reaches.len(), 0);
        let is_far = |reach: &Reach| reach.cols > M::NEAR;
        // Brackets look two columns past the reach.
        let (margin, mut weighed) = ((M::NEAR as usize + 2).div_ceil(WORD), 0);
        while start < count {
            let far = is_far(&self.reaches[start]);
            let len = self.reaches[start..].iter().take_while(|reach| is_far(reach) == far).count();
            if far {
                self.measure_far(gaps, start..start + len);
            } else {
                let first = start.saturating_sub(margin).max(weighed) * WORD;
                weighed = count.min(start + len + margin);
                self.geometry.set_weights(
                    first,
                    &gaps.row()[first..weighed * WORD],
                    &mut self.weights,
                );
                self.measure_near(start..start + len);
            }
            start += len;
        }
    }

    fn measure_near(&mut self, words: Range<usize>) {
        let (geometry, weights) = (self.geometry, &mut self.weights);
        let levels = &mut self.levels.as_chunks_mut().0[words.clone()];
        let reaches = &mut self.reaches[words.clone()];
        dispatch!(simd::level(), simd => {
            for ((word, reach), levels) in (words.start..).zip(reaches).zip(levels) {
                *reach = geometry.measure_near(simd, weights, word, reach.cols as usize, levels);
            }
        });
        // The cells past the end of the row must not lengthen the last reach.
        if words.end * WORD > self.cols {
            self.note_reaches(words.end - 1..words.end);
        }
    }

    fn measure_far(&mut self, gaps: Gaps<M::Gap>, words: Range<usize>) {
        // No hazard lies farther out than those of the first and the last cell.
        let margin = |word: usize| self.reaches[word].cols.div_ceil(WORD as u32) as usize;
        let first = words.start.saturating_sub(margin(words.start));
        let end = self.reaches.len().min(words.end + margin(words.end - 1));
        self.bisection.list(gaps, first..end, self.longest_reach(words.clone()));
        self.bisection.measure(words.clone(), self.cols, &mut self.levels);
        self.note_reaches(words);
    }

    fn longest_reach(&self, words: Range<usize>) -> f64 {
        self.reaches[words].iter().map(|reach| reach.length).fold(0.0, Level::greater)
    }

    /// Sets the reaches of `words` for the next row.
    fn note_reaches(&mut self, words: Range<usize>) {
        self.levels[self.cols..].fill(M::Level::default());
        let levels = &self.levels.as_chunks().0[words.clone()];
        let (geometry, reaches) = (self.geometry, &mut self.reaches[words.clone()]);
        dispatch!(simd::level(), simd => {
            for ((word, reach), levels) in (words.start..).zip(reaches).zip(levels) {
                *reach = geometry.reach_below(word, highest(simd, levels));
            }
        });
    }
}

#[inline(always)]
fn highest<S: Simd, L: Square>(simd: S, levels: &[L; WORD]) -> L {
    let mut highest = L::Vector::<S>::splat(simd, L::default());
    for levels in levels.chunks_exact(L::Vector::<S>::LEN) {
        highest = highest.max(L::Vector::<S>::from_slice(simd, levels));
    }
    highest.reduce_max()
}
