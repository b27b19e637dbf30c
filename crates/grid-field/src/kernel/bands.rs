//! Splits a grid into bands of rows, each of which one thread finishes while it is in the cache.
//!
//! All that a band needs of the rest of the grid is the gap to the nearest hazard above it and below
//! it in each column. A first pass over the bits finds these: each band notes its first and last
//! hazard in every column, and the notes are then passed down and up from band to band.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter, Work, for_each, ones, simd};
use grid_core::{Error, Mask, Shape, dispatch};

use super::Job;
use super::bits::{nonzero, read_row, stamp};
use crate::level::{Gap, Level, WORD};
use crate::memory::{HUGE_PAGE, filled};
use crate::sink::RowSink;

/// How a grid is cut. It depends on the shape alone.
#[derive(Clone, Copy)]
pub(super) struct BandShape {
    /// The rows in each band but the last.
    pub(super) rows: usize,
    /// The length of a row, padded to whole words.
    pub(super) width: usize,
}

impl BandShape {
    fn new<G>(job: Job) -> Self {
        let shape = job.shape();
        let width = shape.cols().next_multiple_of(WORD);
        // A band's working memory fits one huge page.
        let most = (HUGE_PAGE / size_of::<G>() / (width + WORD)).saturating_sub(2).max(1);
        // A power of two is shared evenly among the usual numbers of cores.
        let count = shape.rows().div_ceil(most).next_power_of_two().max(4);
        let fewest = job.sizes.band_rows.max(job.sizes.band_cells / width);
        let count = count.min(shape.rows() / fewest).max(1);
        Self { rows: shape.rows().div_ceil(count), width }
    }
}

/// Some rows of a job, and where their levels go.
pub(super) struct Band<'a, G, T> {
    pub(super) rows: Range<usize>,
    /// For each column, the gap from the row before the band up to a hazard.
    pub(super) above: &'a [G],
    /// For each column, the gap from the row after the band down to a hazard.
    pub(super) below: &'a [G],
    pub(super) sink: T,
    meter: &'a Meter<'a>,
    unreported: usize,
}

impl<G> Band<'_, G, RowSink<'_>> {
    /// Writes a finished row, and fails if the call must stop.
    #[inline(always)]
    pub(super) fn put<L: Level>(&mut self, row: usize, levels: &[L]) -> Result<(), Error> {
        self.sink.put(row - self.rows.start, levels)?;
        self.count(levels.len())
    }

    /// The first `cols` cells of `row` to write in place, if the answer holds `L` unchanged.
    #[inline(always)]
    pub(super) fn lend<L: Level>(&mut self, row: usize, cols: usize) -> Option<&mut [L]> {
        self.sink.lend(row - self.rows.start, cols)
    }
}

impl<G, T> Band<'_, G, T> {
    /// Counts so many cells as finished, and fails if the call must stop.
    #[inline(always)]
    pub(super) fn count(&mut self, cells: usize) -> Result<(), Error> {
        self.unreported += cells;
        if self.unreported < CELLS_PER_REPORT {
            return Ok(());
        }
        self.meter.advance(std::mem::take(&mut self.unreported))
    }
}

/// Runs `work` on every band, with working memory that is made about once for each thread.
pub(super) fn run<'s, G: Gap, W: Send>(
    job: Job,
    sink: RowSink<'s>,
    new_worker: impl Fn(BandShape) -> Result<W, Error> + Sync,
    work: impl Fn(&mut W, &mut Band<G, RowSink<'s>>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    run_into(job, |rows| Ok(sink.bands(rows)), new_worker, work)
}

/// As [`run`], where `sinks` gives a sink of any kind for each band of so many rows.
pub(super) fn run_into<G: Gap, W: Send, T: Send, I: IntoIterator<Item = T>>(
    job: Job,
    sinks: impl FnOnce(usize) -> Result<I, Error>,
    new_worker: impl Fn(BandShape) -> Result<W, Error> + Sync,
    work: impl Fn(&mut W, &mut Band<G, T>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (shape, meter) = (job.shape(), job.meter());
    let band_shape = BandShape::new::<G>(job);
    let edges = edges::<G>(job.hazards, band_shape)?;
    let bands =
        sinks(band_shape.rows)?.into_iter().zip(edges.chunks(2 * band_shape.width)).enumerate();
    let bands = bands.map(|(index, (sink, edges))| {
        let (above, below) = edges.split_at(band_shape.width);
        let rows = rows_of(index, band_shape, shape);
        Band { rows, above, below, sink, meter: &meter, unreported: 0 }
    });
    // In cells. One thread passes the edges on from band to band.
    Work::serial(edges.len()).record();
    Work { total: shape.area(), chain: band_shape.rows * shape.cols() }.record();
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    for_each(shape.area(), bands, |mut band| {
        let worker = idle().pop();
        let mut worker = worker.map_or_else(|| new_worker(band_shape), Ok)?;
        work(&mut worker, &mut band)?;
        if band_shape.rows < shape.rows() {
            idle().push(worker);
        }
        meter.advance(band.unreported)
    })
}

fn rows_of(band: usize, band_shape: BandShape, shape: Shape) -> Range<usize> {
    band * band_shape.rows..shape.rows().min((band + 1) * band_shape.rows)
}

/// For each band, a row for [`Band::above`] and then one for [`Band::below`].
fn edges<G: Gap>(hazards: &Mask, band_shape: BandShape) -> Result<Buffer<G>, Error> {
    let (shape, width) = (hazards.shape(), band_shape.width);
    let count = shape.rows().div_ceil(band_shape.rows);
    let mut edges = filled(2 * count * width, G::HIGHEST)?;
    // The two rows at a seam: `below` of the band before it, and `above` of the band after it.
    let seams = &mut edges[width..(2 * count - 1) * width];
    for_each(shape.area(), seams.chunks_mut(2 * width).enumerate(), |(seam, gaps)| {
        let (below, above) = gaps.split_at_mut(width);
        first_hazards(hazards, &mut rows_of(seam + 1, band_shape, shape), below)?;
        first_hazards(hazards, &mut rows_of(seam, band_shape, shape).rev(), above)
    })?;
    let height = G::saturate(band_shape.rows as u64);
    pass_on(seams.chunks_mut(width).skip(1).step_by(2), height);
    pass_on(seams.chunks_mut(width).step_by(2).rev(), height);
    Ok(edges)
}

/// For each column, how many of `rows` come before its first hazard, or infinity.
pub(crate) fn gaps_from_edge(
    hazards: &Mask,
    mut rows: impl Iterator<Item = usize>,
) -> Result<Buffer<u32>, Error> {
    let mut gaps = filled(hazards.shape().cols().next_multiple_of(WORD), u32::MAX)?;
    first_hazards(hazards, &mut rows, &mut gaps).map(|()| gaps)
}

/// For each column with a hazard in `rows`, notes how many of them come before the first.
fn first_hazards<G: Gap>(
    hazards: &Mask,
    rows: &mut dyn Iterator<Item = usize>,
    gaps: &mut [G],
) -> Result<(), Error> {
    let mut buffer = filled(2 * gaps.len() / WORD, u64::MAX)?;
    let (words, unseen) = buffer.split_at_mut(gaps.len() / WORD);
    dispatch!(simd::level(), simd => note_hazards(simd, hazards, rows, words, unseen, gaps));
    Ok(())
}

#[inline(always)]
fn note_hazards<S: Simd, G: Gap>(
    simd: S,
    hazards: &Mask,
    rows: &mut dyn Iterator<Item = usize>,
    words: &mut [u64],
    unseen: &mut [u64],
    gaps: &mut [G],
) {
    let (gaps, mut missing) = (gaps.as_chunks_mut().0, hazards.shape().cols());
    for (gap, row) in (0..).zip(rows) {
        read_row(hazards, row, words);
        let mut any = 0;
        for (word, unseen) in words.iter_mut().zip(&mut *unseen) {
            (*word, *unseen) = (*word & *unseen, *unseen & !*word);
            any |= *word;
        }
        if any == 0 {
            continue;
        }
        let gap = G::Vector::<S>::splat(simd, G::from_u64(gap));
        for (words, gaps) in words.chunks(WORD).zip(gaps.chunks_mut(WORD)) {
            for word in ones(nonzero(simd, words)) {
                stamp::<S, G>(words[word], gap, &mut gaps[word]);
                missing -= words[word].count_ones() as usize;
            }
        }
        if missing == 0 {
            return;
        }
    }
}

/// Carries each gap on to the next edge, `height` rows away, in the columns where the band between
/// them has no hazard.
fn pass_on<'a, G: Gap>(edges: impl Iterator<Item = &'a mut [G]>, height: G) {
    edges.reduce(|farther, edge| {
        edge.iter_mut().zip(farther).for_each(|(gap, far)| *gap = far.plus(height).min(*gap));
        edge
    });
}
