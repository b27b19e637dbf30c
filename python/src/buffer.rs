//! NumPy's memory as grids. A copy would take longer than a whole distance transform.
//!
//! As with NumPy's own functions that release the GIL, no other thread may write to an array while
//! a call uses it.
#![allow(unsafe_code)]

use grid_core::internal::push;
use grid_core::{Cell, GridView, GridViewMut, Number, Position, Shape, Values};
use pyo3::buffer::{Element, PyBuffer, PyUntypedBuffer};
use pyo3::prelude::*;

use crate::error::{Error, Result};

/// A flat array whose rows are contiguous, or a contiguous volume.
/// It keeps the array alive and in place.
pub(crate) struct Rows<T> {
    buffer: PyBuffer<T>,
    shape: Shape,
    /// In values, and at least the width.
    stride: usize,
}

/// Evaluates `$body` with `$rows` bound to an array as [`Rows`] of its own type.
macro_rules! with_rows {
    ($array:expr, $rows:pat => $body:expr) => {
        $crate::buffer::with_rows!(@ $array, $rows => $body; u8 i8 u16 i16 u32 i32 u64 i64 f32 f64)
    };
    (@ $array:expr, $rows:pat => $body:expr; $($type:ty)*) => {{
        let buffer = pyo3::buffer::PyUntypedBuffer::get($array)?;
        $(if buffer.as_typed::<$type>().is_ok() {
            let $rows = $crate::buffer::Rows::<$type>::new(buffer)?;
            $body
        } else)* {
            return Err($crate::error::Error::invalid("the array must hold aligned numbers"));
        }
    }};
}

pub(crate) use with_rows;

impl<T: Number + Element> Rows<T> {
    pub(crate) fn of(array: &Bound<'_, PyAny>) -> Result<Self> {
        Self::new(PyUntypedBuffer::get(array)?)
    }

    pub(crate) fn new(buffer: PyUntypedBuffer) -> Result<Self> {
        let buffer = buffer.into_typed::<T>()?;
        if let (&[slices, rows, cols], true) = (buffer.shape(), buffer.is_c_contiguous()) {
            return Ok(Self { shape: Shape::volume(slices, rows, cols)?, stride: cols, buffer });
        }
        let scattered = || Error::invalid("the array must have two dimensions and contiguous rows");
        let (&[rows, cols], &[down, across], None) =
            (buffer.shape(), buffer.strides(), buffer.suboffsets())
        else {
            return Err(scattered());
        };
        let (shape, size) = (Shape::new(rows, cols)?, size_of::<T>() as isize);
        // The stride of an axis of length 1 may be anything.
        let down = if rows == 1 { cols as isize * size } else { down };
        if (cols > 1 && across != size) || down % size != 0 || down / size < cols as isize {
            return Err(scattered());
        }
        Ok(Self { buffer, shape, stride: (down / size) as usize })
    }

    /// The number of values from the first cell to the last.
    fn span(&self) -> usize {
        self.stride * (self.shape.stacked().rows() - 1) + self.shape.cols()
    }

    pub(crate) fn view(&self) -> Result<GridView<'_, T>> {
        Ok(GridView::with_stride(self.shape, self.stride, self.as_ref())?)
    }

    /// Nothing else may view the array while the result lives.
    pub(crate) fn view_mut(&mut self) -> Result<GridViewMut<'_, T>> {
        if self.buffer.readonly() {
            return Err(Error::invalid("the array is read-only"));
        }
        // A slice over gaps between rows would claim memory that the caller may be using.
        if self.span() != self.shape.area() {
            return Err(Error::invalid("the array must be contiguous"));
        }
        // SAFETY: as in `as_ref`, and the exporter allows writing. The slice holds the array's own
        // cells and no others. Every caller has packed its input into a mask before this, so no
        // other view is in use even if the arrays overlap. The package keeps labels apart from it.
        let values =
            unsafe { std::slice::from_raw_parts_mut(self.buffer.buf_ptr().cast(), self.span()) };
        Ok(GridViewMut::new(self.shape, values)?)
    }

    pub(crate) fn into_values(self) -> Result<Values> {
        Ok(Values::from_strided_owner(self.shape, self.stride, self)?)
    }
}

/// The rows of a contiguous array of n×N, which may have none.
pub(crate) fn rows_of<T: Number + Element, U, const N: usize>(
    array: &Bound<'_, PyAny>,
    convert: impl Fn([T; N]) -> U,
) -> Result<Vec<U>> {
    let mut list = Vec::new();
    if array.len()? > 0 {
        for &row in Rows::<T>::of(array)?.as_ref().as_chunks().0 {
            push(&mut list, convert(row))?;
        }
    }
    Ok(list)
}

/// The package has checked that no row or column is negative.
pub(crate) fn cells_of(array: &Bound<'_, PyAny>) -> Result<Vec<Cell>> {
    if PyUntypedBuffer::get(array)?.shape().last() == Some(&3) {
        let cell = |[slice, row, col]: [usize; 3]| Cell::in_slice(slice, row, col);
        return rows_of(array, |indices: [i64; 3]| cell(indices.map(|index| index as usize)));
    }
    rows_of(array, |[row, col]: [i64; 2]| Cell::new(row as usize, col as usize))
}

pub(crate) fn positions_of(array: &Bound<'_, PyAny>) -> Result<Vec<Position>> {
    rows_of(array, |[row, col]: [i64; 2]| Position::new(row, col))
}

pub(crate) fn numbers_of(column: &Bound<'_, PyAny>) -> Result<Vec<f64>> {
    rows_of(column, |[number]: [f64; 1]| number)
}

impl<T: Number + Element> AsRef<[T]> for Rows<T> {
    fn as_ref(&self) -> &[T] {
        // SAFETY: `new` checked the type, the alignment and that addresses rise from the first cell
        // to the last, which lie in one allocation. The exporter keeps it until `buffer` is
        // dropped, and any bits are a valid number.
        unsafe { std::slice::from_raw_parts(self.buffer.buf_ptr().cast(), self.span()) }
    }
}
