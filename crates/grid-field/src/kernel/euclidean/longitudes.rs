//! Gaps in longitude, which may run either way round the globe.
//!
//! The raster is transposed, so its rows are meridians. A full turn need not be a whole number of
//! them. So gaps count in halves: `2n` is `n` rows within the raster, and `2n + 1` is `n` rows and
//! a fraction the other way round. They then sort as their angles do.

use std::f64::consts::TAU;

use grid_core::internal::{Buffer, simd};
use grid_core::{Error, Mask, dispatch};

use crate::kernel::bits::ends_of_row;
use crate::level::WORD;
use crate::memory::filled;

/// With more rows, a gap in halves could overflow.
const MOST_ROWS: usize = 1 << 28;

pub(super) struct Longitudes {
    rows: usize,
    /// The whole rows in a full turn.
    turn: usize,
    /// For each column, the gap from row 0 eastward round to its first hazard, and westward round
    /// to its last. Infinite if the other way is always shorter.
    eastward: Buffer<u32>,
    westward: Buffer<u32>,
}

impl Longitudes {
    /// Whether so many meridians, each `step` radians from the next, make a full turn at most.
    pub(super) fn can_count(step: f64, count: usize) -> bool {
        // The first and last meridian may be the same one, to a file's rounding.
        (count - 1) as f64 <= TAU / step + 0.01 && count <= MOST_ROWS
    }

    /// From the `hazards` of the raster as it is, not transposed.
    pub(super) fn new(step: f64, hazards: &Mask) -> Result<Self, Error> {
        let (rows, cols) = (hazards.shape().cols(), hazards.shape().rows());
        let turn = ((TAU / step + 1e-6) as usize).clamp(rows - 1, 2 * rows);
        let infinite = || filled(cols.next_multiple_of(WORD), u32::MAX);
        let (mut eastward, mut westward) = (infinite()?, infinite()?);
        for col in (0..cols).filter(|_| turn < 2 * rows) {
            if let Some([first, last]) = ends_of_row(hazards, col) {
                eastward[col] = 2 * (turn + first) as u32 + 1;
                westward[col] = 2 * (turn - last) as u32 + 1;
            }
        }
        Ok(Self { rows, turn, eastward, westward })
    }

    /// Every gap to a hazard is less than this.
    pub(super) fn gap_count(&self) -> usize {
        2 * self.rows
    }

    /// The rows between a cell and its hazard, counted within the raster.
    #[inline(always)]
    pub(super) fn rows_apart(&self, gap: u32) -> usize {
        let whole = gap as usize / 2;
        if gap.is_multiple_of(2) { whole } else { self.turn - whole }
    }

    /// Turns the gaps of `row` that stay `within` the raster into the shortest either way round.
    pub(super) fn shortest(&self, row: usize, within: &[u32], gaps: &mut [u32]) {
        let (halves, around) = (2 * row as u32, self.eastward.iter().zip(&*self.westward));
        dispatch!(simd::level(), _ => {
            for ((gap, &within), (&east, &west)) in gaps.iter_mut().zip(within).zip(around) {
                *gap = within.saturating_add(within).min(east - halves).min(west.saturating_add(halves));
            }
        });
    }
}
