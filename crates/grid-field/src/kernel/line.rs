//! The one-dimensional transform, in O(cells) time and with next to no working memory.
//!
//! In a single row, every metric is a function of the [gap](super::row_gaps) along it. The row is
//! cut into pieces that are measured in parallel.
//!
//! Invariant: all that a piece needs of the others is its [`Flanks`].

use fearless_simd::Simd;
use grid_core::internal::{Buffer, Element, for_each, simd};
use grid_core::{Border, Error, dispatch};

use super::bits::store;
use super::job::{Job, to_border};
use super::row_gaps::{Flanks, RowGaps, open_at_end, open_at_start};
use crate::level::{Level, WORD};
use crate::metric::Distance;
use crate::sink::RowSink;

/// The pieces that a thread takes at once.
const BAND: usize = 128;

pub(super) fn measure<D: Distance>(job: Job, distance: D, sink: RowSink) -> Result<(), Error> {
    let (len, piece_len, meter) = (job.shape().cols(), job.sizes.line_piece, job.meter());
    let flanks = flanks(job.hazards.words(), len, piece_len);
    let bands = sink.folded(piece_len).bands(BAND).zip(flanks.chunks(BAND)).enumerate();
    for_each(len, bands, |(band, (mut sink, flanks))| {
        let width = piece_len.min(len.next_multiple_of(WORD));
        let (mut row_gaps, mut gaps) = (RowGaps::new(width)?, Buffer::zeroed(width)?);
        let mut levels = Buffer::zeroed(width)?;
        for (piece, &flanks) in flanks.iter().enumerate() {
            let start = (band * BAND + piece) * piece_len;
            let levels = &mut levels[..piece_len.min(len - start)];
            dispatch!(simd::level(), simd => {
                read_gaps(simd, job, start, flanks, &mut row_gaps, &mut gaps);
                convert(job, distance, start, &gaps, levels);
            });
            sink.put(piece, levels)?;
        }
        meter.advance((BAND * piece_len).min(len - band * BAND * piece_len))
    })
}

fn flanks(words: &[u64], len: usize, piece_len: usize) -> Vec<Flanks> {
    let mut flanks = vec![Flanks::OPEN; len.div_ceil(piece_len)];
    let Flanks { mut before, mut after } = Flanks::OPEN;
    for (flanks, words) in flanks.iter_mut().zip(words.chunks(piece_len / WORD)) {
        flanks.before = before;
        before = words.iter().fold(before, |open, &word| open_at_end(word, open));
    }
    for (flanks, words) in flanks.iter_mut().zip(words.chunks(piece_len / WORD)).rev() {
        flanks.after = after;
        after = words.iter().rfold(after, |open, &word| open_at_start(word, open));
    }
    flanks
}

#[inline(always)]
fn read_gaps<S: Simd>(
    simd: S,
    job: Job,
    start: usize,
    flanks: Flanks,
    row_gaps: &mut RowGaps,
    gaps: &mut [u32],
) {
    for (position, word) in (start / WORD..).zip(row_gaps.words()) {
        *word = job.hazards.words().get(position).copied().unwrap_or(0);
    }
    let gaps = gaps.as_chunks_mut().0;
    row_gaps.for_each::<S, u32>(
        simd,
        flanks,
        #[inline(always)]
        |word, parts| store::<S, u32>(parts, &mut gaps[word]),
    );
}

/// Turns the gaps of the cells from `start` on into their levels.
#[inline(always)]
fn convert<D: Distance>(
    job: Job,
    distance: D,
    start: usize,
    gaps: &[u32],
    levels: &mut [D::Level],
) {
    for (level, &gap) in levels.iter_mut().zip(gaps) {
        *level = if gap == u32::MAX { D::Level::HIGHEST } else { distance.level(0, gap) };
    }
    if job.border == Border::Hazard {
        for (col, level) in (start..).zip(levels) {
            *level = level.lesser(to_border(distance, job.shape(), 0, col));
        }
    }
}
