//! The calls of a shape that can fail. They lie apart because an error holds shapes.

use crate::error::require;
use crate::{Cell, Error, Shape};

impl Shape {
    /// A flat shape of `rows` by `cols`, or [`Error::BadShape`].
    pub fn new(rows: usize, cols: usize) -> Result<Self, Error> {
        Self::checked(None, rows, cols).ok_or(Error::BadShape { rows, cols })
    }

    /// As [`new`](Self::new), with up to 2⁵³ cells. It describes a raster in chunks, and no grid may be
    /// made of it.
    #[doc(hidden)]
    pub fn outline(rows: usize, cols: usize) -> Result<Self, Error> {
        Self::vast(rows, cols).ok_or(Error::BadShape { rows, cols })
    }

    /// A volume of `slices` that are each `rows` by `cols`, or [`Error::BadVolume`].
    pub fn volume(slices: usize, rows: usize, cols: usize) -> Result<Self, Error> {
        Self::checked(Some(slices), rows, cols).ok_or(Error::BadVolume { slices, rows, cols })
    }

    /// A volume if there are `slices`, and otherwise a flat shape.
    #[doc(hidden)]
    pub fn of(slices: Option<usize>, rows: usize, cols: usize) -> Result<Self, Error> {
        slices.map_or_else(|| Self::new(rows, cols), |slices| Self::volume(slices, rows, cols))
    }

    /// Refuses an `option` that has no meaning in a volume.
    #[doc(hidden)]
    pub fn require_flat(self, option: &'static str) -> Result<(), Error> {
        require(!self.is_volume(), option, "needs a flat map, and this one is a volume")
    }

    /// `row * cols + col`, after the cells of any earlier slices, or [`Error::Outside`].
    #[inline]
    pub fn index_of(self, cell: Cell) -> Result<usize, Error> {
        match self.checked_index(cell) {
            Some(index) => Ok(index),
            None => Err(Error::Outside { cell, shape: self }),
        }
    }

    /// [`Error::ShapeMismatch`] unless `layer` is this shape.
    pub fn check_same(self, layer: Shape) -> Result<(), Error> {
        if self == layer {
            Ok(())
        } else {
            Err(Error::ShapeMismatch { expected: self, found: layer })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_has_between_one_and_the_most_cells() {
        assert!(Shape::new(1, Shape::MAX_CELLS).is_ok());
        for (rows, cols) in [(0, 5), (5, 0), (1 << 16, 1 << 16), (usize::MAX, 2)] {
            assert_eq!(Shape::new(rows, cols), Err(Error::BadShape { rows, cols }));
        }
        assert!([0, 1 << 12].into_iter().all(|slices| Shape::volume(slices, 1024, 1024).is_err()));
    }

    #[test]
    fn indices_count_row_by_row() {
        for shape in [Shape::new(3, 4), Shape::volume(1, 3, 4), Shape::volume(2, 3, 4)] {
            let shape = shape.unwrap();
            assert_eq!(shape.cells().last(), Some(shape.bottom_right()));
            for (index, cell) in shape.cells().enumerate() {
                assert_eq!((shape.index_of(cell), shape.cell_at(index)), (Ok(index), cell));
            }
            assert!(!shape.contains(shape.cell_at(shape.area())));
            assert_eq!(shape.contains(Cell::in_slice(0, 0, 0)), shape.is_volume());
            assert_eq!(shape.contains(Cell::new(0, 0)), !shape.is_volume());
        }
    }
}
