//! A mask's bits, taken as runs of cells side by side.

use std::ops::Range;

use grid_core::internal::low_bits;
use grid_core::{Mask, Shape};

use crate::Error;
use crate::geo::region::Region;

/// Sets the bits of `run`, which is not empty.
#[inline]
pub(crate) fn set_run(words: &mut [u64], run: Range<usize>) {
    let (first, last) = (run.start / 64, (run.end - 1) / 64);
    let (head, tail) = (!0 << (run.start % 64), !0 >> (63 - (run.end - 1) % 64));
    if first == last {
        words[first] |= head & tail;
    } else {
        words[first] |= head;
        words[first + 1..last].fill(!0);
        words[last] |= tail;
    }
}

/// The runs of set bits `within` a range, in order. Those past the last word are not set.
#[inline]
pub(crate) fn runs_in(
    words: &[u64],
    mut within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    within.end = within.end.min(64 * words.len());
    let next = move |mut at: usize, flip: u64| {
        while at < within.end {
            match (words[at / 64] ^ flip) >> (at % 64) {
                0 => at = (at | 63) + 1,
                bits => return within.end.min(at + bits.trailing_zeros() as usize),
            }
        }
        within.end
    };
    std::iter::from_fn(move || {
        let start = next(within.start, 0);
        within.start = next(start, !0);
        (start < within.end).then_some(start..within.start)
    })
}

/// The runs of the cells of `mask` in one `row`, as columns.
#[inline]
pub(crate) fn runs_of_row(
    mask: &Mask,
    row: usize,
    cols: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let first = row * mask.shape().cols();
    runs_in(mask.words(), first + cols.start..first + cols.end)
        .map(move |run| run.start - first..run.end - first)
}

/// The cells of `mask` that are in `region`, as a mask of the region's shape.
pub(crate) fn cut_mask(mask: &Mask, region: Region) -> Result<Mask, Error> {
    let mut cut = Mask::empty(region.shape()?);
    let Some(shared) =
        region.overlap(Region::of(mask.shape())).filter(|_| !mask.words().is_empty())
    else {
        return Ok(cut);
    };
    let (words, inner) = (cut.words_mut()?, shared.counted_from(region.top_left()));
    for (from, to) in shared.rows().zip(inner.rows()) {
        let mut from = from * mask.shape().cols() + shared.cols().start;
        let mut to = to * region.size().cols + inner.cols().start;
        let end = to + shared.size().cols;
        while to < end {
            let count = (64 - to % 64).min(end - to);
            words[to / 64] |= (mask.bits(from) & low_bits(count)) << (to % 64);
            (from, to) = (from + count, to + count);
        }
    }
    Ok(cut)
}

/// The cells of a grid of `shape` that are in `region`.
pub(crate) fn mask_of(region: Region, shape: Shape) -> Result<Mask, Error> {
    let mut mask = Mask::empty(shape);
    if let Some(shared) = region.overlap(Region::of(shape)) {
        let (words, cols) = (mask.words_mut()?, shared.cols());
        for first in shared.rows().map(|row| row * shape.cols()) {
            set_run(words, first + cols.start..first + cols.end);
        }
    }
    Ok(mask)
}
