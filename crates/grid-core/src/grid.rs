//! The owned grid.

use std::ops::{Index, IndexMut};

use crate::internal::{Buffer, reserve};
use crate::{Cell, Error, GridView, GridViewMut, Shape};

/// A rectangle or a volume of values, stored row by row.
///
/// Functions take `&Grid<T>` wherever they take a [`GridView`].
///
/// ```
/// use grid_core::{Cell, Grid};
///
/// let mut grid = Grid::from_rows(vec![vec![1, 2, 3], vec![4, 5, 6]])?;
/// grid[Cell::new(1, 0)] = 0;
/// assert_eq!(grid.as_slice(), [1, 2, 3, 0, 5, 6]);
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    shape: Shape,
    values: Buffer<T>,
}

impl<T> Grid<T> {
    /// Takes `values`, row by row, without copying.
    pub fn from_vec(shape: Shape, values: Vec<T>) -> Result<Self, Error> {
        Self::from_buffer(shape, values.into())
    }

    #[doc(hidden)]
    pub fn from_buffer(shape: Shape, values: Buffer<T>) -> Result<Self, Error> {
        if values.len() != shape.area() {
            return Err(Error::BadLength { expected: shape.area(), found: values.len() });
        }
        Ok(Self { shape, values })
    }

    /// Copies nested rows, such as a `Vec<Vec<T>>`, a reference to one, or an array of arrays.
    pub fn from_rows<R: AsRef<[T]>>(rows: impl AsRef<[R]>) -> Result<Self, Error>
    where
        T: Clone,
    {
        let rows = rows.as_ref();
        let expected = rows.first().map_or(0, |row| row.as_ref().len());
        let shape = Shape::new(rows.len(), expected)?;
        let mut values = Vec::new();
        reserve(&mut values, shape.area())?;
        for (row, cells) in rows.iter().map(R::as_ref).enumerate() {
            if cells.len() != expected {
                return Err(Error::RaggedRow { row, expected, found: cells.len() });
            }
            values.extend_from_slice(cells);
        }
        Self::from_vec(shape, values)
    }

    /// Copies a volume from its slices, each of which is as [`from_rows`](Self::from_rows) takes it.
    ///
    /// ```
    /// use grid_core::{Cell, Grid};
    ///
    /// let volume = Grid::from_slices([[[1, 2], [3, 4]], [[5, 6], [7, 8]]])?;
    /// assert_eq!(volume[Cell::in_slice(1, 0, 1)], 6);
    /// # Ok::<(), grid_core::Error>(())
    /// ```
    pub fn from_slices<S: AsRef<[R]>, R: AsRef<[T]>>(slices: impl AsRef<[S]>) -> Result<Self, Error>
    where
        T: Clone,
    {
        let (slices, mut values) = (slices.as_ref(), Vec::new());
        let first = slices.first().ok_or(Error::BadVolume { slices: 0, rows: 0, cols: 0 })?;
        let flat = Self::from_rows(first)?.shape;
        let shape = Shape::volume(slices.len(), flat.rows(), flat.cols())?;
        reserve(&mut values, shape.area())?;
        for slice in slices {
            let slice = Self::from_rows(slice)?;
            flat.check_same(slice.shape)?;
            values.extend(slice.into_vec());
        }
        Self::from_vec(shape, values)
    }

    /// Calls `value` for each cell, row by row.
    pub fn from_fn(shape: Shape, value: impl FnMut(Cell) -> T) -> Result<Self, Error> {
        let mut values = Vec::new();
        reserve(&mut values, shape.area())?;
        values.extend(shape.cells().map(value));
        Self::from_vec(shape, values)
    }

    /// The number of rows and columns.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The value at `cell`, or `None` outside.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.values.get(self.shape.checked_index(cell)?)
    }

    /// The value at `cell`, or `None` outside.
    #[inline]
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.values.get_mut(self.shape.checked_index(cell)?)
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator {
        self.values.chunks_exact(self.shape.cols())
    }

    /// All the values, row by row.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// All the values, row by row.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// All the values, row by row. Those of a large grid may have to be moved to the start of their
    /// allocation.
    pub fn into_vec(self) -> Vec<T> {
        self.values.into_vec()
    }

    /// Borrows the grid.
    #[inline]
    pub fn view(&self) -> GridView<'_, T> {
        GridView::packed(self.shape, &self.values)
    }

    /// Borrows the grid for writing.
    pub fn view_mut(&mut self) -> GridViewMut<'_, T> {
        GridViewMut::packed(self.shape, &mut self.values)
    }
}

impl<T> GridView<'_, T> {
    /// A new grid of `convert` applied to each value.
    pub fn map<U>(self, mut convert: impl FnMut(&T) -> U) -> Result<Grid<U>, Error> {
        let mut values = Vec::new();
        reserve(&mut values, self.shape().area())?;
        self.rows().for_each(|row| values.extend(row.iter().map(&mut convert)));
        Grid::from_vec(self.shape(), values)
    }
}

impl<'a, T> From<&'a Grid<T>> for GridView<'a, T> {
    fn from(grid: &'a Grid<T>) -> Self {
        grid.view()
    }
}

impl<'a, T> From<&'a mut Grid<T>> for GridViewMut<'a, T> {
    fn from(grid: &'a mut Grid<T>) -> Self {
        grid.view_mut()
    }
}

impl<T: Clone> TryFrom<Vec<Vec<T>>> for Grid<T> {
    type Error = Error;

    fn try_from(rows: Vec<Vec<T>>) -> Result<Self, Error> {
        Self::from_rows(rows)
    }
}

/// Panics outside the grid, as a slice does. [`Grid::get`] does not.
impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        self.get(cell).expect("the cell is outside the grid")
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        self.get_mut(cell).expect("the cell is outside the grid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ragged_and_empty_rows_are_errors() {
        let ragged = Grid::try_from(vec![vec![1, 2], vec![3]]);
        assert_eq!(ragged, Err(Error::RaggedRow { row: 1, expected: 2, found: 1 }));
        assert_eq!(Grid::<u8>::try_from(vec![]), Err(Error::BadShape { rows: 0, cols: 0 }));
    }

    #[test]
    fn a_column_past_the_edge_does_not_wrap_to_the_next_row() {
        let grid = Grid::from_rows([[1, 2], [3, 4]]).unwrap();
        assert_eq!(grid.get(Cell::new(0, 2)), None);
    }
}
