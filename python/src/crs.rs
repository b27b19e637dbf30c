//! Coordinate reference systems as text.

use grid_io::Crs;
use pyo3::prelude::*;

use crate::error::Result;

#[pyfunction]
pub(crate) fn wkt_of(crs: &Bound<'_, PyAny>) -> Result<Option<String>> {
    Ok(crs.to_string().parse::<Crs>()?.wkt().map(String::from))
}

/// That of its axes, if they are lengths.
#[pyfunction]
pub(crate) fn metres_per_unit(wkt: &str) -> Result<Option<f64>> {
    Ok(wkt.parse::<Crs>()?.metres_per_unit())
}
