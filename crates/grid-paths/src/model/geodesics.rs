//! The lengths of steps on the ground.

use std::sync::{Arc, OnceLock};

use grid_core::internal::{Centres, reserve};
use grid_core::{Cell, Error};

use super::neighbourhood::Neighbourhood;
use super::offset::{Offset, offset};

/// Along a row that lies on a pole, a step is this long and not 0, so that it has a grade.
const SHORTEST: f64 = 1e-9;

/// Each step's geodesic. The way back is as long, to the last bit.
#[derive(Debug)]
pub(crate) struct Geodesics {
    pub(crate) centres: Arc<Centres>,
    /// If the rows are parallels: by the upper of a step's two rows, and by [`Offset::kind`].
    by_row: Option<Vec<[f64; 8]>>,
    /// No step is shorter than this share of its length on the flat cells of the neighbourhood.
    pub(crate) least_share: f64,
    is_skewed: OnceLock<bool>,
}

impl Geodesics {
    pub(crate) fn new(centres: &Arc<Centres>, flat: &Neighbourhood) -> Result<Self, Error> {
        let mut this = Self {
            centres: centres.clone(),
            by_row: None,
            least_share: 1.0,
            is_skewed: OnceLock::new(),
        };
        if let Some(parallels) = centres.parallels() {
            let mut by_row = Vec::new();
            reserve(&mut by_row, parallels.len())?;
            by_row.extend((0..parallels.len()).map(|row| {
                let (from, mut lengths) = (Cell::new(row, 0), [f64::NAN; 8]);
                for step in flat.offsets().iter().filter(|step| step.rows >= 0 && step.cols >= 0) {
                    lengths[step.kind()] = this.measure(from, step.from(from));
                }
                lengths
            }));
            this.by_row = Some(by_row);
        }
        // Every other step is the way back of the one before.
        let steps = flat.offsets().iter().step_by(2);
        let shrinkage = centres.greatest(&|cell| {
            steps
                .clone()
                .map(|&step| flat.length(step) / this.length(cell, step))
                .fold(0.0, f64::max)
        });
        Ok(Self { least_share: (shrinkage * centres.variation()).recip().min(1.0), ..this })
    }

    /// Whether rows and columns meet anywhere at an angle that is too far from a right one for a line in any direction.
    pub(crate) fn is_skewed(&self) -> bool {
        /// The cosine of 88°. Costs are then up to 0.06% too high.
        const MOST: f64 = 0.035;
        *self.is_skewed.get_or_init(|| {
            let cosine = |cell| {
                let beside = offset(0, 1).around(self.centres.wrap(), cell);
                let [height, width, diagonal] =
                    [offset(1, 0), offset(0, 1), offset(1, 1)].map(|step| self.length(cell, step));
                let difference = diagonal.powi(2) - self.length(beside, offset(1, -1)).powi(2);
                difference.abs() / (4.0 * height.max(1e-3 * diagonal) * width.max(1e-3 * diagonal))
            };
            self.centres.greatest(&cosine) > MOST
        })
    }

    /// Whether a step's length depends on its row alone, unless it crosses the seam.
    #[inline]
    pub(crate) fn vary_by_row_alone(&self) -> bool {
        self.by_row.is_some()
    }

    /// The length of `step` from `cell`. It may be NaN if the step leaves the map.
    #[inline]
    pub(crate) fn length(&self, cell: Cell, step: Offset) -> f64 {
        let to = step.around(self.centres.wrap(), cell);
        match self.in_row(cell.row, step).filter(|_| to == step.from(cell)) {
            Some(length) => length,
            None => self.measure(cell, to),
        }
    }

    /// That of `step` from any cell of `row`, if lengths [vary by row alone](Self::vary_by_row_alone).
    #[inline]
    pub(crate) fn in_row(&self, row: usize, step: Offset) -> Option<f64> {
        let upper = self.by_row.as_ref()?.get(row.wrapping_add_signed(step.rows.min(0)));
        Some(upper.map_or(f64::NAN, |lengths| lengths[step.kind()]))
    }

    #[inline(never)]
    fn measure(&self, from: Cell, to: Cell) -> f64 {
        at_least_shortest(self.centres.distance(from, to))
    }

    /// The sum of the lengths of a route's steps.
    pub(crate) fn route_length(&self, cells: &[Cell]) -> f64 {
        cells.windows(2).fold(0.0, |total, step| {
            total + self.length(step[0], Offset::within(self.centres.wrap(), step[0], step[1]))
        })
    }
}

/// It leaves NaN as it is.
#[inline(always)]
pub(crate) fn at_least_shortest(length: f64) -> f64 {
    if length < SHORTEST { SHORTEST } else { length }
}
