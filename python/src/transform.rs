//! The transforms of `gridpaths.compat`, which measure to the zeros and need no map.

use grid_core::internal::PARALLEL_CELLS;
use grid_core::{Border, CellSize, Mask};
use grid_field::Transform;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::{pool, request};

/// The package's `_Measure`.
#[derive(FromPyObject)]
pub(crate) struct Measure {
    metric: String,
    /// The depth, the height and the width of a cell.
    sides: [f64; 3],
    has_labels: bool,
    has_border: bool,
    is_squared: bool,
}

/// Fills `distances` and `nearest`, unless there is sure to be nothing to measure to. Says which.
#[pyfunction]
pub(crate) fn zero_transform(
    image: &Bound<'_, PyAny>,
    measure: Measure,
    distances: Option<&Bound<'_, PyAny>>,
    nearest: Option<&Bound<'_, PyAny>>,
) -> Result<bool> {
    let (py, values) = (image.py(), with_rows!(image, rows => rows.into_values()?));
    let cells = values.shape().area();
    let zeros = run(py, cells, || Ok(values.view().nonzero().and_then(Mask::complement)?))?;
    let Measure { metric, sides: [depth, height, width], has_labels, has_border, is_squared } =
        measure;
    if zeros.is_empty() && !has_labels && !has_border {
        return Ok(false);
    }
    let transform = Transform::new(request::word(&metric)?)
        .cell_size(CellSize::cuboid(width, height, depth)?)
        .border(if has_border { Border::Hazard } else { Border::Open })
        .squared(is_squared)
        .monitor(pool::monitor());
    let transform = if has_labels { transform.labels(&values) } else { transform };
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
