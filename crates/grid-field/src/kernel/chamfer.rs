//! The chamfer distance transform (Rosenfeld and Pfaltz, "Sequential operations in digital picture
//! processing", 1966): Manhattan and chessboard distances on square cells, in O(cells) time.
//!
//! The original's two sweeps also look along the row, so each cell waits for the one before. Ours
//! start each row from its [gaps](super::row_gaps), and then look only at the row before: at the
//! cell straight across for Manhattan, and at the least of three for chessboard. So a sweep has no
//! branch and no dependence within a row, and each band starts from the two rows just outside it.
//!
//! Invariant: after the sweep down, a cell holds its distance to the hazards in its own row and
//! above, as some shortest path from a hazard runs along its row first and then changes row with
//! every step. The sweep up adds the hazards below.

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, simd};
use grid_core::{Border, Error, dispatch};

use super::Job;
use super::bands::{self, Band, BandShape};
use super::bits::{Parts, load, read_row, store};
use super::row_gaps::{Flanks, RowGaps};
use crate::level::{Gap, LANES, WORD};
use crate::memory::scratch;
use crate::metric::{Norm, Steps};
use crate::sink::RowSink;

/// The infinite cells on each side of a row, which spare the first and last columns a special case.
const MARGIN: usize = 2 * LANES;

pub(super) fn measure<G: Gap>(job: Job, sink: RowSink) -> Result<(), Error> {
    bands::run(job, sink, Chamfer::<G>::new, |chamfer, band| chamfer.measure(job, band))
}

struct Chamfer<G> {
    width: usize,
    /// Two rows to work in, and then the rows of a band, each with its margins.
    rows: Buffer<G>,
    row_gaps: RowGaps,
}

impl<G: Gap> Chamfer<G> {
    fn new(BandShape { rows, width }: BandShape) -> Result<Self, Error> {
        let rows = scratch((rows + 2) * (width + 2 * MARGIN))?;
        Ok(Self { width, rows, row_gaps: RowGaps::new(width)? })
    }

    fn measure(&mut self, job: Job, band: &mut Band<G, RowSink>) -> Result<(), Error> {
        let (shape, stride) = (job.shape(), self.width + 2 * MARGIN);
        let (mut outer, rest) = self.rows.split_at_mut(stride);
        let (mut current, rest) = rest.split_at_mut(stride);
        let rows = &mut rest[..band.rows.len() * stride];

        start_sweep(job.norm, band.above, band.rows.start > 0, outer)?;
        let mut before = &*outer;
        for (row, levels) in band.rows.clone().zip(rows.chunks_exact_mut(stride)) {
            dispatch!(simd::level(), simd => {
                read_row(job.hazards, row, self.row_gaps.words());
                step_down(simd, job.norm, before, &mut self.row_gaps, levels);
            });
            before = levels;
        }

        start_sweep(job.norm, band.below, band.rows.end < shape.rows(), outer)?;
        for (row, levels) in band.rows.clone().rev().zip(rows.rchunks_exact(stride)) {
            let answer = band.lend(row, shape.cols()).filter(|_| job.border == Border::Open);
            let is_lent = answer.is_some();
            let answer = answer.unwrap_or_default();
            dispatch!(simd::level(), simd => step_up(simd, job.norm, outer, levels, current, answer));
            if is_lent {
                band.count(shape.cols())?;
            } else {
                let cells = &mut current[MARGIN..MARGIN + shape.cols()];
                job.clamp_to_border(Steps::default(), row, cells);
                band.put(row, cells)?;
            }
            std::mem::swap(&mut outer, &mut current);
        }
        Ok(())
    }
}

/// Sets the margins of `row`, and returns what lies between them.
#[inline(always)]
fn inside_margins<G: Gap>(row: &mut [G]) -> &mut [G] {
    let end = row.len() - MARGIN;
    (row[MARGIN - 1], row[end]) = (G::HIGHEST, G::HIGHEST);
    &mut row[MARGIN..end]
}

/// Fills `row` from the row `before` it and its own hazards.
#[inline(always)]
fn step_down<S: Simd, G: Gap>(
    simd: S,
    norm: Norm,
    before: &[G],
    row_gaps: &mut RowGaps,
    row: &mut [G],
) {
    let words = inside_margins(row).as_chunks_mut().0;
    if row_gaps.is_open() {
        let far = [G::Vector::<S>::splat(simd, G::HIGHEST); _];
        for (word, levels) in words.iter_mut().enumerate() {
            store::<S, G>(relax(simd, norm, before, word, far), levels);
        }
    } else {
        row_gaps.for_each::<S, G>(
            simd,
            Flanks::OPEN,
            #[inline(always)]
            |word, gaps| {
                store::<S, G>(relax(simd, norm, before, word, gaps), &mut words[word]);
            },
        );
    }
}

/// Fills `row` from the row `before` it and its `own` levels, and copies what fits to `answer`.
#[inline(always)]
fn step_up<S: Simd, G: Gap>(
    simd: S,
    norm: Norm,
    before: &[G],
    own: &[G],
    row: &mut [G],
    answer: &mut [G],
) {
    let (row, (answer, tail)) = (inside_margins(row), answer.as_chunks_mut());
    let words = row.as_chunks_mut().0.iter_mut().zip(own[MARGIN..].as_chunks::<WORD>().0);
    for (word, (levels, own)) in words.enumerate() {
        let parts = relax(simd, norm, before, word, load(simd, own));
        store::<S, G>(parts, levels);
        if let Some(answer) = answer.get_mut(word) {
            store::<S, G>(parts, answer);
        }
    }
    tail.copy_from_slice(&row[answer.len() * WORD..][..tail.len()]);
}

/// The lesser of a word's `own` levels and one more than its neighbours' in the row `before`.
#[inline(always)]
fn relax<S: Simd, G: Gap>(
    simd: S,
    norm: Norm,
    before: &[G],
    word: usize,
    mut own: Parts<S, G>,
) -> Parts<S, G> {
    let before = &before[MARGIN - 1 + word * WORD..][..WORD + 2];
    let mut nearest = load(simd, &before[1..]);
    if norm == Norm::Chessboard {
        let (left, right) = (load(simd, before), load(simd, &before[2..]));
        for (part, nearest) in nearest.iter_mut().enumerate() {
            *nearest = nearest.min(left[part]).min(right[part]);
        }
    }
    for (own, nearest) in own.iter_mut().zip(nearest) {
        *own = nearest.saturating_add(G::from(1)).min(*own);
    }
    own
}

/// Fills `row` with the distances to the hazards that lie `gaps` beyond it, if it is in the grid.
fn start_sweep<G: Gap>(norm: Norm, gaps: &[G], in_grid: bool, row: &mut [G]) -> Result<(), Error> {
    let levels = inside_margins(row);
    levels.copy_from_slice(gaps);
    if in_grid && norm == Norm::Chessboard {
        let least_gap = gaps.iter().copied().fold(G::HIGHEST, G::min).to_u64();
        spread_chessboard(gaps.iter().zip(levels.iter_mut()), least_gap)?;
        spread_chessboard(gaps.iter().zip(levels.iter_mut()).rev(), least_gap)?;
    } else if in_grid {
        spread_manhattan(levels.iter_mut());
        spread_manhattan(levels.iter_mut().rev());
    }
    Ok(())
}

/// Lowers each level to the Manhattan distance of any column before it.
fn spread_manhattan<'a, G: Gap>(levels: impl Iterator<Item = &'a mut G>) {
    let mut nearest = G::HIGHEST.to_u64();
    for level in levels {
        nearest = level.to_u64().min(nearest + 1);
        *level = G::from_u64(nearest);
    }
}

/// Lowers each level to the chessboard distance of any column before it.
///
/// From one column to the next, a distance of `d` stays `d` only if a column with a gap of exactly
/// `d` is at most `d` back.
fn spread_chessboard<'a, G: Gap>(
    columns: impl ExactSizeIterator<Item = (&'a G, &'a mut G)>,
    least_gap: u64,
) -> Result<(), Error> {
    // By gap, from the least: the first column that it no longer holds for. A gap that exceeds the
    // least by the row's length is never the nearest.
    let mut ends = Buffer::<u64>::zeroed(columns.len())?;
    let mut nearest = G::HIGHEST.to_u64();
    for (col, (gap, level)) in (0..).zip(columns) {
        let gap = gap.to_u64();
        let holds = ends.get((nearest - least_gap) as usize).is_some_and(|&end| col < end);
        nearest = gap.min(nearest + u64::from(!holds));
        *level = G::from_u64(nearest).min(*level);
        if let Some(end) = ends.get_mut((gap - least_gap) as usize) {
            *end = col + gap + 1;
        }
    }
    Ok(())
}
