//! The transforms of `gridpaths.compat`, which measure to the zeros and need no map.

use grid_core::internal::PARALLEL_CELLS;
use grid_core::{CellSize, Mask};
use grid_field::Transform;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::{pool, request};

/// Fills `distances` and `nearest`, and says whether there is a zero. With none, neither is written.
#[pyfunction]
pub(crate) fn zero_transform(
    image: &Bound<'_, PyAny>,
    metric: &str,
    cell_size: (f64, f64),
    distances: Option<&Bound<'_, PyAny>>,
    nearest: Option<&Bound<'_, PyAny>>,
) -> Result<bool> {
    let (py, values) = (image.py(), with_rows!(image, rows => rows.into_values()?));
    let cells = values.shape().area();
    let zeros = run(py, cells, || Ok(values.view().nonzero().and_then(Mask::complement)?))?;
    if zeros.is_empty() {
        return Ok(false);
    }
    let transform = Transform::new(request::word(metric)?)
        .cell_size(CellSize::new(cell_size.0, cell_size.1)?)
        .monitor(pool::monitor());
    if let Some(distances) = distances {
        with_rows!(distances, mut rows => {
            let target = rows.view_mut()?;
            run(py, cells, || Ok(transform.distances_into(&zeros, target)?))?;
        });
    }
    if let Some(nearest) = nearest {
        let mut rows = Rows::<i64>::of(nearest)?;
        let target = rows.view_mut()?;
        run(py, cells, || Ok(transform.nearest_into(&zeros, target)?))?;
    }
    Ok(true)
}

/// A small image takes less time than waking another thread would, and its kernels use no pool.
fn run<T: Send>(
    py: Python<'_>,
    cells: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    if cells < PARALLEL_CELLS { py.detach(work) } else { pool::run(py, None, work) }
}
