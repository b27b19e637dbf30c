//! Where a loaded map lies.

use grid_core::internal::push;
use grid_io::{Georeference, Point};
use grid_job::MapContext;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::buffer::{cells_of, rows_of};
use crate::error::{Error, Result};
use crate::layer::Layer;
use crate::owned::Owned;
use crate::pool;
use crate::shapes::Shapes;

/// The shape and the coordinates of the part of a map that was taken.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Frame(MapContext);

impl Frame {
    pub(crate) fn of(job: &grid_job::Job) -> Self {
        Self(job.setup.context.clone())
    }

    /// Where the map and a layer lie, if both say.
    fn places<'a>(&'a self, layer: &'a Layer) -> Option<(&'a Georeference, &'a Georeference)> {
        self.0.georeference().zip(layer.0.georeference().filter(|it| !it.is_pixels()))
    }

    fn coordinates(&self) -> Result<&Georeference> {
        if self.0.shape.is_volume() {
            return Err(Error::invalid("a volume has no x and y; give cells"));
        }
        let mend = "give cells, or place the array with `Map(array, origin=…, cell_size=…)`";
        let lacking = || Error::invalid(format!("a plain grid has no x and y; {mend}"));
        self.0.coordinates.as_ref().ok_or_else(lacking)
    }
}

/// The first and the end of some rows, and of some columns.
type Part = [(usize, usize); 2];

fn window_in(grid: &Georeference, part: Part, other: &Georeference) -> Result<Option<Part>> {
    let window = grid.window_in(part.map(|(first, end)| first as i64..end as i64), other)?;
    Ok(window.map(|ranges| ranges.map(|range| (range.start, range.end))))
}

#[pymethods]
impl Frame {
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, Vec::from_iter(self.0.shape.sides()))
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

    /// The rows and columns of `layer` that a `part` of the map needs, if any.
    fn window_in(&self, layer: &Layer, part: Part) -> Result<Option<Part>> {
        match self.places(layer) {
            Some((own, its)) => window_in(own, part, its),
            None => Ok(Some(part)),
        }
    }

    /// Whether a `part` of `layer` is sure to lie within the map.
    fn holds(&self, layer: &Layer, part: Part) -> Result<bool> {
        let is_other = |(own, its): &(&Georeference, &Georeference)| own != its;
        let Some((own, its)) = self.places(layer).filter(is_other) else { return Ok(true) };
        let (rows, cols) = (self.0.shape.rows(), self.0.shape.cols());
        let is_inside =
            |[down, across]: Part| down.0.min(across.0) > 0 && down.1 < rows && across.1 < cols;
        Ok(window_in(its, part, own)?.is_some_and(is_inside))
    }

    /// `shapes`, made quick to lay on each part of the map.
    fn prepare(&self, py: Python<'_>, shapes: &Shapes) -> Result<Shapes> {
        let Some(place) = self.0.georeference() else { return Ok(Shapes(shapes.0.clone())) };
        pool::run(py, None, || Ok(Shapes(place.prepare(&shapes.0, &pool::monitor())?)))
    }

    fn cells_at(&self, points: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let (coordinates, mut cells) = (self.coordinates()?, Vec::new());
        for point in rows_of(points, |[x, y]: [f64; 2]| Point::new(x, y))? {
            let (Point { x, y }, extent) = (point, coordinates.extent());
            let outside = || format!("the point ({x}, {y}) is outside the map, which has {extent}");
            push(&mut cells, coordinates.cell_at(point).ok_or_else(|| Error::invalid(outside()))?)?;
        }
        Owned::cells(self.0.shape, cells.into_iter().map(Some))
    }

    fn points_of(&self, cells: &Bound<'_, PyAny>) -> Result<Option<Owned>> {
        let (coordinates, cells) = (self.coordinates()?, cells_of(cells)?);
        cells.iter().try_for_each(|&cell| self.0.shape.index_of(cell).map(drop))?;
        Owned::table(
            cells.iter().map(|&cell| coordinates.rounded_centre(cell)).map(|it| [it.x, it.y]),
        )
    }
}
