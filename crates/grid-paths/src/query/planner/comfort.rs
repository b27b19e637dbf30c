//! Rates that rise near hazards.

use grid_core::internal::{Element, Meter, PARALLEL_CELLS, RateRange, for_each};
use grid_core::{Cell, Error, Grid, Stage, with_view};
use grid_field::Field;

use super::staleness::Dependence;
use super::state::Planner;
use crate::index::journal::{Layer, Revision};
use crate::model::cost::CostModel;

const DEFAULT_WEIGHT: f64 = 10.0;

#[derive(Clone, Copy)]
struct Comfort {
    distance: f64,
    weight: f64,
}

impl Comfort {
    #[inline(always)]
    fn factor(self, clearance: f64) -> f64 {
        let crowding = (1.0 - clearance / self.distance).max(0.0);
        1.0 + self.weight * crowding * crowding
    }
}

impl Planner {
    /// Keeps about `length` from hazards wherever there is room: each rate is multiplied by
    /// `1 + weight · max(0, 1 − clearance / length)²`. This takes 8 more bytes per cell.
    #[must_use]
    pub fn comfort(self, length: f64) -> Self {
        self.with(|options| options.comfort = Some(length))
    }

    /// Sets the weight of [`Self::comfort`]. The default is 10.
    #[must_use]
    pub fn comfort_weight(self, weight: f64) -> Self {
        self.with(|options| options.comfort_weight = Some(weight))
    }

    /// What steps would cost on a flat, level map, comfort included.
    pub(super) fn level_cost_model(&self) -> Result<CostModel<'_>, Error> {
        let Some(comfort) = self.effective_comfort() else {
            return Ok(CostModel::of(&self.terrain, self.options.charge()));
        };
        let rates = self.caches.comfort.get_or_update(
            |rates, then| self.repair_comfort(comfort, rates, then),
            || self.comfort_rates(comfort),
        )?;
        let plain = self.terrain.rate_range();
        let range = RateRange { highest: plain.highest * (1.0 + comfort.weight), ..plain };
        Ok(CostModel::new(Some(rates.into()), range, self.options.charge()))
    }

    fn effective_comfort(&self) -> Option<Comfort> {
        let comfort = Comfort {
            distance: self.options.comfort?,
            weight: self.options.comfort_weight.unwrap_or(DEFAULT_WEIGHT),
        };
        (comfort.distance > 0.0 && comfort.weight > 0.0).then_some(comfort)
    }

    fn comfort_rates(&self, comfort: Comfort) -> Result<Grid<f64>, Error> {
        let (field, shape) = (self.field()?, self.terrain.shape());
        let (mut rates, meter) = (
            Grid::zeros(shape)?,
            Meter::new(&self.options.monitor, Stage::Measuring, shape.stacked().rows()),
        );
        let band_rows = PARALLEL_CELLS.div_ceil(shape.cols());
        for_each(
            shape.area(),
            rates.as_mut_slice().chunks_mut(band_rows * shape.cols()).enumerate(),
            |(band, rates)| {
                for (row, rates) in (band * band_rows..).zip(rates.chunks_mut(shape.cols())) {
                    self.fill_comfort(comfort, field, Cell::new(row, 0), rates);
                }
                meter.advance(rates.len() / shape.cols())
            },
        )?;
        Ok(rates)
    }

    /// Brings up to date `rates` that were true `then`, unless new ones would be quicker.
    fn repair_comfort(
        &self,
        comfort: Comfort,
        rates: &mut Grid<f64>,
        then: Revision,
    ) -> Result<bool, Error> {
        let (field, shape) = (self.field()?, self.terrain.shape());
        let dependence =
            Dependence { layers: &[Layer::Rate], clearance: comfort.distance, margin: 0 };
        // New rates are made on every thread.
        let Some(region) = self.stale_region(then, dependence, shape.area() / 4)? else {
            return Ok(false);
        };
        for run in region.runs() {
            let rates = &mut rates.as_mut_slice()[run.row * shape.cols()..][run.cols.clone()];
            self.fill_comfort(comfort, field, Cell::new(run.row, run.cols.start), rates);
        }
        Ok(true)
    }

    /// Works out the `rates` of the cells along a row from `first` on.
    #[inline]
    fn fill_comfort(&self, comfort: Comfort, field: &Field, first: Cell, rates: &mut [f64]) {
        with_view!(field.levels(), levels => {
            for (rate, level) in rates.iter_mut().zip(&levels.row(first.row)[first.col..]) {
                *rate = comfort.factor(field.length_of(level.to_f64()));
            }
        });
        if let Some(plain) = self.terrain.rates() {
            with_view!(plain.view(), plain => {
                for (rate, plain) in rates.iter_mut().zip(&plain.row(first.row)[first.col..]) {
                    *rate *= plain.to_f64();
                }
            });
        }
    }
}
