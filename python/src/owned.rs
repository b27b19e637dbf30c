//! Our memory as NumPy's arrays, with no copy.

use grid_core::internal::reserve;
use grid_core::{Cell, Grid, GridView, Mask, Number, Shape, Values, with_view};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error::Result;

/// Values that `numpy.asarray` takes as they lie, keeping this as the array's base.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Owned {
    values: Values,
    address: usize,
    is_read_only: bool,
}

/// Version 3 of NumPy's array interface.
#[derive(IntoPyObject)]
struct Interface<'py> {
    version: u8,
    shape: Bound<'py, PyTuple>,
    typestr: String,
    data: (usize, bool),
}

impl Owned {
    /// Gives the values up, so that the array may be written to.
    pub(crate) fn new(values: impl Into<Values>) -> Result<Self> {
        let mut values = values.into();
        let address = grid_core::match_typed!(TypedGrid, values.typed_mut()?, grid => {
            grid.as_mut_slice().as_mut_ptr().expose_provenance()
        });
        Ok(Self { values, address, is_read_only: false })
    }

    /// Shows values that have no gaps between rows, and that their clones share.
    pub(crate) fn shared(values: Values) -> Self {
        let address = with_view!(values.view(), view => view.row(0).as_ptr().expose_provenance());
        Self { values, address, is_read_only: true }
    }

    /// A byte for each cell: 1 in the mask, and otherwise 0.
    pub(crate) fn marks(mask: &Mask) -> Result<Self> {
        let mut marks = Grid::<u8>::zeros(mask.shape())?;
        mask.cells().for_each(|cell| marks[cell] = 1);
        Self::new(marks)
    }

    /// A row for each item. `None` if there are none, as a grid cannot be empty.
    pub(crate) fn table<T: Number, const N: usize>(
        rows: impl ExactSizeIterator<Item = [T; N]>,
    ) -> Result<Option<Self>> {
        let Ok(shape) = Shape::new(rows.len(), N) else { return Ok(None) };
        let mut values = Vec::new();
        reserve(&mut values, shape.area())?;
        values.extend(rows.flatten());
        Self::new(Grid::from_vec(shape, values)?).map(Some)
    }

    /// A row for each cell of a grid of this `shape`, which is all −1 for none.
    pub(crate) fn cells(
        shape: Shape,
        cells: impl ExactSizeIterator<Item = Option<Cell>>,
    ) -> Result<Option<Self>> {
        let rows = cells.map(|cell| cell.map_or([-1; 3], |it| it.axes().map(|index| index as i64)));
        if shape.is_volume() {
            Self::table(rows)
        } else {
            Self::table(rows.map(|[_, row, col]| [row, col]))
        }
    }
}

#[pymethods]
impl Owned {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Interface<'py>> {
        fn typestr<T: Number>(_: GridView<'_, T>) -> String {
            format!("={}{}", &T::NAME[..1], size_of::<T>())
        }
        Ok(Interface {
            version: 3,
            shape: PyTuple::new(py, Vec::from_iter(self.values.shape().sides()))?,
            typestr: with_view!(self.values.view(), view => typestr(view)),
            data: (self.address, self.is_read_only),
        })
    }
}
