//! The options of a transform, and the answers that it gives.

use grid_core::{Border, CellSize, Error, Grid, GridViewMut, Mask, Metric, Monitor, Values};

use crate::{Field, Nearest, simple};

/// How to measure each cell's distance to the nearest hazard, from centre to centre.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Transform<'a> {
    pub(crate) metric: Metric,
    pub(crate) cell_size: CellSize,
    pub(crate) border: Border,
    pub(crate) walls: Option<&'a Mask>,
    pub(crate) squared: bool,
    pub(crate) signed: bool,
    pub(crate) monitor: Monitor,
}

impl<'a> Transform<'a> {
    /// Measures by `metric`, in cells, with an open border.
    pub fn new(metric: Metric) -> Self {
        Self { metric, ..Self::default() }
    }

    /// The size of a cell, which gives distances their unit. [`Metric::Walking`] needs it square.
    pub fn cell_size(self, cell_size: CellSize) -> Self {
        Self { cell_size, ..self }
    }

    /// Whether a ring of hazards lies just outside the grid.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// The cells that [`Metric::Walking`] goes around. The other metrics go straight through them.
    pub fn walls(self, walls: &'a Mask) -> Self {
        Self { walls: Some(walls), ..self }
    }

    /// Gives the squares of the distances. Only for [`Metric::Euclidean`].
    pub fn squared(self, squared: bool) -> Self {
        Self { squared, ..self }
    }

    /// Gives each hazard minus its distance to the nearest cell that is no hazard, in place of 0.
    /// Not for [`Metric::Walking`].
    pub fn signed(self, signed: bool) -> Self {
        Self { signed, ..self }
    }

    /// Hears of progress, and can cancel.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// The exact field, to look up and to threshold. It cannot be `squared` or `signed`.
    pub fn field(&self, hazards: &Mask) -> Result<Field, Error> {
        simple::field(self, hazards)
    }

    /// The distances as `f32`, infinite where no hazard is in reach.
    pub fn distances(&self, hazards: &Mask) -> Result<Grid<f32>, Error> {
        let mut distances = Grid::zeros(hazards.shape())?;
        self.distances_into(hazards, &mut distances)?;
        Ok(distances)
    }

    /// Writes [`distances`](Self::distances) into a buffer of the same shape, whose rows may lie
    /// apart. After an error, some of its cells may have been written.
    pub fn distances_into<'b>(
        &self,
        hazards: &Mask,
        target: impl Into<GridViewMut<'b, f32>>,
    ) -> Result<(), Error> {
        let target = target.into();
        hazards.shape().check_same(target.shape())?;
        let all = simple::distances(self, hazards)?;
        target.into_rows().flatten().zip(all.as_slice()).for_each(|(to, &d)| *to = d as f32);
        Ok(())
    }

    /// The distances as exact integers if they are all whole, or else as
    /// [`distances`](Self::distances) gives them.
    ///
    /// They are whole when cells are 1×1, none is infinite, and the metric is not Euclidean or is
    /// `squared`. The type is then the narrowest of `i16`, `i32` and `i64` that holds any distance
    /// in a grid of this shape.
    pub fn values(&self, hazards: &Mask) -> Result<Values, Error> {
        let all = simple::distances(self, hazards)?;
        let whole = self.cell_size == CellSize::UNIT
            && (self.metric != Metric::Euclidean || self.squared)
            && all.as_slice().iter().all(|d| d.is_finite());
        if whole {
            all.view().map(|&d| d as i64).map(Values::from)
        } else {
            all.view().map(|&d| d as f32).map(Values::from)
        }
    }

    /// A nearest hazard of every cell. `squared` and `signed` make no difference to it.
    pub fn nearest(&self, hazards: &Mask) -> Result<Nearest, Error> {
        Ok(Nearest { indices: simple::measure(self, hazards)?.view().map(|x| x.1)?.into() })
    }
}
