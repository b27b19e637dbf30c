//! A layer of a map: an array, or a file that was read.

use grid_core::{Mask, Shape};
use grid_io::{Crs, Georeference};
use grid_job::Word;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::{Error, Result};
use crate::owned::Owned;
use crate::pool;

/// Its clones share its values.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Layer(pub(crate) grid_io::Layer);

#[pymethods]
impl Layer {
    /// Borrows an array. The `masked` cells have no data, and `transform` is in GDAL's order.
    #[new]
    fn new(
        name: &str,
        values: &Bound<'_, PyAny>,
        masked: Option<&Bound<'_, PyAny>>,
        nodata: Option<f64>,
        transform: Option<[f64; 6]>,
        wkt: Option<&str>,
        threads: Option<usize>,
    ) -> Result<Self> {
        let values = with_rows!(values, rows => rows.into_values()?);
        let mut layer = grid_io::Layer::from(values).with_name(name);
        if let Some(masked) = masked {
            let (py, rows) = (masked.py(), Rows::<u8>::of(masked)?);
            let cells = pool::run(py, threads, || Ok(Mask::nonzero(rows.view()?)?))?;
            layer = layer.with_nodata_cells(&cells)?;
        }
        if let Some(value) = nodata {
            layer = layer.with_nodata(value);
        }
        if let Some(transform) = transform {
            let coordinates = georeference(layer.shape(), transform, wkt)?;
            layer = layer.with_georeference(coordinates)?;
        }
        Ok(Self(layer))
    }

    #[getter]
    fn format(&self) -> &'static str {
        self.0.format().word()
    }

    #[getter]
    fn transform(&self) -> Option<[f64; 6]> {
        self.0
            .georeference()
            .filter(|georeference| !georeference.is_pixels())
            .map(Georeference::transform)
    }

    #[getter]
    fn wkt(&self) -> Option<&str> {
        self.0.georeference()?.crs()?.wkt()
    }

    /// Only for a layer that was read.
    fn values(&self) -> Owned {
        Owned::shared(self.0.values().clone())
    }

    fn obstacles(&self, py: Python<'_>) -> Result<Owned> {
        pool::run(py, None, || Owned::marks(&self.0.obstacles()?))
    }

    fn nodata(&self, py: Python<'_>) -> Result<Owned> {
        pool::run(py, None, || Owned::marks(&self.0.nodata()?))
    }
}

pub(crate) fn georeference(
    shape: Shape,
    transform: [f64; 6],
    wkt: Option<&str>,
) -> Result<Georeference> {
    let unread = || Error::invalid("the CRS is not well-known text; set it with `rio.write_crs`");
    let crs = wkt.map(|text| Crs::from_wkt(text).ok_or_else(unread)).transpose()?;
    Ok(Georeference::gis(shape, transform, crs)?)
}
