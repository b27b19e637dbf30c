//! Where a loaded map lies.

use grid_core::internal::push;
use grid_io::{Georeference, Point};
use grid_job::MapContext;
use pyo3::prelude::*;

use crate::buffer::{cells_of, rows_of};
use crate::error::{Error, Result};
use crate::owned::Owned;

/// The shape and the coordinates of the part of a map that was taken.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Frame(MapContext);

impl Frame {
    pub(crate) fn of(job: &grid_job::Job) -> Self {
        Self(job.setup.context.clone())
    }

    fn coordinates(&self) -> Result<&Georeference> {
        let mend = "give cells, or place the array with `Map(array, origin=…, cell_size=…)`";
        let lacking = || Error::invalid(format!("a plain grid has no x and y; {mend}"));
        self.0.coordinates.as_ref().ok_or_else(lacking)
    }
}

#[pymethods]
impl Frame {
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.shape.rows(), self.0.shape.cols())
    }

    /// In GDAL's order, unless the coordinates only count pixels.
    #[getter]
    fn transform(&self) -> Option<[f64; 6]> {
        self.0.georeference().map(Georeference::transform)
    }

    /// In GDAL's order. It is an error if there are no coordinates.
    fn xy_transform(&self) -> Result<[f64; 6]> {
        self.coordinates().map(Georeference::transform)
    }

    #[getter]
    fn wkt(&self) -> Option<&str> {
        self.0.georeference()?.crs()?.wkt()
    }

    fn cells_at(&self, points: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let (coordinates, mut cells) = (self.coordinates()?, Vec::new());
        for point in rows_of(points, |[x, y]: [f64; 2]| Point::new(x, y))? {
            let (Point { x, y }, extent) = (point, coordinates.extent());
            let outside = || format!("the point ({x}, {y}) is outside the map, which has {extent}");
            push(&mut cells, coordinates.cell_at(point).ok_or_else(|| Error::invalid(outside()))?)?;
        }
        Owned::cells(cells.into_iter())
    }

    fn points_of(&self, cells: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let (coordinates, cells) = (self.coordinates()?, cells_of(cells)?);
        cells.iter().try_for_each(|&cell| self.0.shape.index_of(cell).map(drop))?;
        Owned::table(
            cells.iter().map(|&cell| coordinates.rounded_centre(cell)).map(|it| [it.x, it.y]),
        )
    }
}
