//! The arithmetic of each metric: the functions *f* and *Sep* of Meijster, Roerdink and Hesselink,
//! "A general algorithm for computing distance transforms in linear time" (2000).

use std::marker::PhantomData;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::MetricKind;
use grid_core::{CellSize, Error, Metric};

use crate::level::{LANES, Level, Square};

/// A metric that goes straight through walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Norm {
    Manhattan,
    Chessboard,
    Euclidean,
}

impl Norm {
    /// What `metric` is where there are no walls.
    pub(crate) fn of(metric: Metric) -> Self {
        match metric.kind() {
            MetricKind::Manhattan | MetricKind::Walking => Self::Manhattan,
            MetricKind::Chessboard => Self::Chessboard,
            MetricKind::Euclidean => Self::Euclidean,
        }
    }
}

/// Meijster's *f*: the level of a cell that is so many rows and columns from a hazard.
pub(crate) trait Distance: Copy + Send + Sync {
    type Level: Level;

    fn level(self, rows: u32, cols: u32) -> Self::Level;
}

/// A column's nearest hazard, as one row sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site {
    pub(crate) col: u32,
    /// The rows to the hazard.
    pub(crate) gap: u32,
}

/// Meijster's *Sep*: where along a row one site takes over from another.
pub(crate) trait Separator: Distance {
    /// The last column that is at least as near to `left` as to `right`, given that one is.
    fn last_col(self, left: Site, right: Site) -> u64;

    /// Writes the levels that `site` gives to the columns that begin at `start`.
    fn fill<S: Simd>(self, simd: S, site: Site, start: usize, levels: &mut [[Self::Level; LANES]]);

    /// The most rows that lie between a cell and its hazard, if the cell above it has `level`.
    fn reach_below(self, level: Self::Level) -> u32;
}

/// Counts cells. Along one axis, this serves the Manhattan and chessboard metrics alike.
#[derive(Clone, Copy, Default)]
pub(crate) struct Steps<L>(PhantomData<L>);

impl<L: Level> Distance for Steps<L> {
    type Level = L;

    #[inline(always)]
    fn level(self, rows: u32, cols: u32) -> L {
        L::from_u64(u64::from(rows) + u64::from(cols))
    }
}

/// The squared Euclidean distance in cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Squares<L>(PhantomData<L>);

#[inline(always)]
fn sum_of_squares(rows: u32, cols: u32) -> u64 {
    u64::from(rows).pow(2) + u64::from(cols).pow(2)
}

impl<L: Level> Distance for Squares<L> {
    type Level = L;

    #[inline(always)]
    fn level(self, rows: u32, cols: u32) -> L {
        L::from_u64(sum_of_squares(rows, cols))
    }
}

impl<L: Square> Separator for Squares<L> {
    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, site: Site, start: usize, levels: &mut [[L; LANES]]) {
        // Negative offsets wrap, and still have the right square.
        let lanes = <L::Vector<S> as SimdBase<S>>::LEN;
        let mut across = L::Vector::<S>::from_fn(simd, |lane| L::from_u64(lane as u64))
            + L::from_u64((start as u64).wrapping_sub(site.col.into()));
        let down = self.level(site.gap, 0);
        for levels in levels {
            for levels in levels.chunks_exact_mut(lanes) {
                (across * across + down).store_slice(levels);
                across += L::from_u64(lanes as u64);
            }
        }
    }

    #[inline(always)]
    fn last_col(self, left: Site, right: Site) -> u64 {
        let lead = sum_of_squares(right.gap, right.col) - sum_of_squares(left.gap, left.col);
        lead / (2 * u64::from(right.col - left.col))
    }

    #[inline(always)]
    fn reach_below(self, level: L) -> u32 {
        reach_below_square(level)
    }
}

/// [`Separator::reach_below`] for a squared distance in cells.
#[inline(always)]
pub(crate) fn reach_below_square(level: impl Level) -> u32 {
    // An `f32` holds the root of a whole square exactly, as long as it holds every integer.
    let root = level.to_f32().sqrt() as i32 as u32;
    if root < 1 << f32::MANTISSA_DIGITS { root + 1 } else { u32::MAX }
}

/// Any straight metric on cells of any size, in the map's unit. Euclidean levels are squared.
#[derive(Clone, Copy)]
pub(crate) struct Lengths {
    pub(crate) norm: Norm,
    pub(crate) cell_size: CellSize,
}

impl Lengths {
    /// As the kernels measure: square cells are counted, whatever their size.
    pub(crate) fn of_levels(norm: Norm, cell_size: CellSize) -> Self {
        Self { norm, cell_size: if cell_size.is_square() { CellSize::UNIT } else { cell_size } }
    }

    pub(crate) fn transposed(self) -> Result<Self, Error> {
        Ok(Self {
            cell_size: CellSize::new(self.cell_size.height(), self.cell_size.width())?,
            ..self
        })
    }

    /// [`Distance::level`] for numbers of rows and columns that need not be whole, or small.
    #[inline(always)]
    pub(crate) fn between(self, rows: f64, cols: f64) -> f64 {
        let (down, across) = (rows * self.cell_size.height(), cols * self.cell_size.width());
        match self.norm {
            Norm::Euclidean => down * down + across * across,
            Norm::Chessboard => down.greater(across),
            Norm::Manhattan => down + across,
        }
    }

    /// [`Separator::last_col`] on the real line. Each site is its column and its gap.
    #[inline(always)]
    pub(crate) fn crossing(
        self,
        [left_col, left_gap]: [f64; 2],
        [right_col, right_gap]: [f64; 2],
    ) -> f64 {
        let (middle, apart) = ((left_col + right_col) / 2.0, right_col - left_col);
        // The two gaps, in widths of a cell.
        let aspect = self.cell_size.height() / self.cell_size.width();
        let (left_gap, right_gap) = (left_gap * aspect, right_gap * aspect);
        let lead = right_gap - left_gap;
        match self.norm {
            Norm::Euclidean => middle + lead * (left_gap + right_gap) / (2.0 * apart),
            Norm::Chessboard if lead >= 0.0 => middle.greater(left_col + right_gap),
            Norm::Chessboard => middle.lesser(right_col - left_gap),
            Norm::Manhattan if lead >= apart => f64::INFINITY,
            Norm::Manhattan => middle + lead / 2.0,
        }
    }
}

impl Distance for Lengths {
    type Level = f64;

    #[inline(always)]
    fn level(self, rows: u32, cols: u32) -> f64 {
        self.between(rows.into(), cols.into())
    }
}

impl Separator for Lengths {
    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, site: Site, start: usize, levels: &mut [[f64; LANES]]) {
        let down = f64x4::splat(simd, f64::from(site.gap) * self.cell_size.height());
        let mut cols =
            f64x4::from_fn(simd, |lane| lane as f64) + (start as f64 - f64::from(site.col));
        for levels in levels.as_flattened_mut().as_chunks_mut().0 {
            let across = cols.abs() * self.cell_size.width();
            let level = match self.norm {
                Norm::Euclidean => down * down + across * across,
                Norm::Chessboard => down.max(across),
                Norm::Manhattan => down + across,
            };
            (*levels, cols) = (level.to_array(), cols + 4.0);
        }
    }

    #[inline(always)]
    fn last_col(self, left: Site, right: Site) -> u64 {
        let site = |site: Site| [site.col.into(), site.gap.into()];
        self.crossing(site(left), site(right)) as u64
    }

    #[inline(always)]
    fn reach_below(self, level: f64) -> u32 {
        let length = if self.norm == Norm::Euclidean { level.sqrt() } else { level };
        // One row for the step down, and one for rounding.
        (length / self.cell_size.height() + 2.0) as u32
    }
}
