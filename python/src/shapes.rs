//! A vector layer in memory.

use std::path::PathBuf;

use grid_io::{Features, Reader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::Result;
use crate::pool;

/// Its clones share its shapes.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Shapes(pub(crate) Features);

#[pymethods]
impl Shapes {
    /// `geometries` are well-known binary, and each of the `fields` has a name and a text for each.
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        geometries: Vec<Option<PyBackedBytes>>,
        crs: Option<&str>,
        fields: Vec<(String, Vec<String>)>,
    ) -> Result<Self> {
        py.detach(|| {
            let mut features = Features::new(name);
            for geometry in &geometries {
                features.push_wkb(geometry.as_deref().unwrap_or_default())?;
            }
            for (name, texts) in &fields {
                features = features.with_field(name, texts)?;
            }
            Ok(Self(match crs {
                Some(crs) => features.with_crs(crs.parse()?),
                None => features,
            }))
        })
    }

    /// `None` if it is no vector file.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> Result<Option<Self>> {
        pool::run(py, None, || {
            Ok(Reader::new().monitor(pool::monitor()).read_features(path)?.map(Self))
        })
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        py.detach(|| Ok(Self(Features::from_bytes(bytes)?)))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((this.get_type().getattr("from_bytes")?, (this.get().0.to_bytes()?,)))
    }
}
