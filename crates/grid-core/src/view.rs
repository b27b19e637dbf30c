//! Borrowed grids, whose rows may lie apart.

use std::ops::Index;

use crate::{Cell, Error, Shape};

/// A borrowed grid. Each row is contiguous, and starts `stride` values after the one above.
///
/// ```
/// use grid_core::{Cell, GridView, Shape};
///
/// let pixels = [1, 2, 3, 4, 5, 6, 7, 8, 9];
/// let whole = GridView::new(Shape::new(3, 3)?, &pixels)?;
/// let corner = whole.crop(Cell::new(1, 1), Shape::new(2, 2)?)?;
/// assert!(corner.rows().eq([[5, 6], [8, 9]]));
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Debug)]
pub struct GridView<'a, T> {
    shape: Shape,
    stride: usize,
    values: &'a [T],
}

/// A grid borrowed for writing, laid out as a [`GridView`] is.
#[derive(Debug)]
pub struct GridViewMut<'a, T> {
    shape: Shape,
    stride: usize,
    values: &'a mut [T],
}

/// The number of values from the first cell to the last, if a buffer of `found` holds them.
fn span(shape: Shape, stride: usize, found: usize) -> Result<usize, Error> {
    if stride < shape.cols() {
        let problem = format!("must be at least the width, {}, and is {stride}", shape.cols());
        return Err(Error::bad_option("stride", problem));
    }
    let expected = stride.saturating_mul(shape.stacked().rows() - 1).saturating_add(shape.cols());
    if found < expected { Err(Error::BadLength { expected, found }) } else { Ok(expected) }
}

fn check_packed(shape: Shape, found: usize) -> Result<(), Error> {
    if found == shape.area() {
        Ok(())
    } else {
        Err(Error::BadLength { expected: shape.area(), found })
    }
}

impl<'a, T> GridView<'a, T> {
    /// Borrows exactly `shape.area()` values, row by row.
    pub fn new(shape: Shape, values: &'a [T]) -> Result<Self, Error> {
        check_packed(shape, values.len()).map(|()| Self::packed(shape, values))
    }

    /// Borrows rows that start `stride` values apart. The last row needs no padding.
    pub fn with_stride(shape: Shape, stride: usize, values: &'a [T]) -> Result<Self, Error> {
        Ok(Self { shape, stride, values: &values[..span(shape, stride, values.len())?] })
    }

    #[inline]
    pub(crate) fn packed(shape: Shape, values: &'a [T]) -> Self {
        Self { shape, stride: shape.cols(), values }
    }

    /// The part of `shape` that starts at `top_left`. Nothing is copied. The part is flat, so that of a
    /// volume lies within one slice.
    pub fn crop(self, top_left: Cell, shape: Shape) -> Result<Self, Error> {
        shape.require_flat("crop")?;
        let mut last = top_left;
        last.row = top_left.row.saturating_add(shape.rows() - 1);
        last.col = top_left.col.saturating_add(shape.cols() - 1);
        self.shape.index_of(last)?;
        let first = self.shape.stacked_row(top_left) * self.stride + top_left.col;
        Self::with_stride(shape, self.stride, &self.values[first..])
    }

    /// The number of rows and columns.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The value at `cell`, or `None` outside.
    #[inline]
    pub fn get(self, cell: Cell) -> Option<&'a T> {
        self.shape.contains(cell).then(|| &self.row(self.shape.stacked_row(cell))[cell.col])
    }

    /// One row. Those of a volume are counted on through its slices.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [T] {
        &self.values[row * self.stride..][..self.shape.cols()]
    }

    /// The rows, from the top.
    pub fn rows(self) -> impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator {
        (0..self.shape.stacked().rows()).map(move |row| self.row(row))
    }

    /// All the values, if there are no gaps between the rows.
    #[inline]
    pub fn as_slice(self) -> Option<&'a [T]> {
        (self.values.len() == self.shape.area()).then_some(self.values)
    }
}

impl<'a, T> GridViewMut<'a, T> {
    /// Borrows exactly `shape.area()` values, row by row.
    pub fn new(shape: Shape, values: &'a mut [T]) -> Result<Self, Error> {
        check_packed(shape, values.len()).map(|()| Self::packed(shape, values))
    }

    /// Borrows rows that start `stride` values apart. What lies between them is never written.
    pub fn with_stride(shape: Shape, stride: usize, values: &'a mut [T]) -> Result<Self, Error> {
        let span = span(shape, stride, values.len())?;
        Ok(Self { shape, stride, values: &mut values[..span] })
    }

    pub(crate) fn packed(shape: Shape, values: &'a mut [T]) -> Self {
        Self { shape, stride: shape.cols(), values }
    }

    /// The number of rows and columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The rows, from the top.
    pub fn into_rows(self) -> impl DoubleEndedIterator<Item = &'a mut [T]> + ExactSizeIterator {
        self.values.chunks_mut(self.stride).map(move |row| &mut row[..self.shape.cols()])
    }

    /// The values from the first cell to the last, and the stride.
    #[doc(hidden)]
    pub fn into_parts(self) -> (&'a mut [T], usize) {
        (self.values, self.stride)
    }
}

impl<T> Clone for GridView<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for GridView<'_, T> {}

/// Panics outside the grid, as a slice does. [`GridView::get`] does not.
impl<T> Index<Cell> for GridView<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        self.get(cell).expect("the cell is outside the grid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;

    #[test]
    fn a_view_must_fit_its_buffer() {
        let (shape, values) = (Shape::new(2, 3).unwrap(), [0; 7]);
        assert!(GridView::new(shape, &values).is_err());
        assert!(GridView::with_stride(shape, 4, &values).is_ok());
        for stride in [2, 5, usize::MAX] {
            assert!(GridView::with_stride(shape, stride, &values).is_err());
        }
    }

    #[test]
    fn a_crop_must_lie_inside() {
        let grid = Grid::from_rows([[1, 2], [3, 4]]).unwrap();
        for corner in [Cell::new(0, 1), Cell::new(usize::MAX, 0)] {
            assert!(grid.view().crop(corner, grid.shape()).is_err());
        }
    }

    #[test]
    fn writing_leaves_the_gaps_alone() {
        let mut values = [0; 6];
        let view = GridViewMut::with_stride(Shape::new(2, 2).unwrap(), 3, &mut values).unwrap();
        view.into_rows().for_each(|row| row.fill(1));
        assert_eq!(values, [1, 1, 0, 1, 1, 0]);
    }
}
