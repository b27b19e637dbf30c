//! Positions.

use std::fmt;

/// A position in a grid. Row 0 is at the top and column 0 at the left. In a volume it has a slice too.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// 0 on a flat grid, and otherwise one more than the slice. A cell knows whether it is of a volume, so
    /// that it is shown and stored as it was given.
    layer: usize,
    /// Counted from the top.
    pub row: usize,
    /// Counted from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row` and `col` of a flat grid.
    #[inline]
    pub const fn new(row: usize, col: usize) -> Self {
        Self { layer: 0, row, col }
    }

    /// The cell at `row` and `col` of one `slice` of a volume.
    #[inline]
    pub const fn in_slice(slice: usize, row: usize, col: usize) -> Self {
        Self { layer: slice.saturating_add(1), row, col }
    }

    /// The cell of two or three [`indices`](Self::indices).
    #[inline]
    pub fn from_indices(indices: &[usize]) -> Option<Self> {
        match *indices {
            [row, col] => Some(Self::new(row, col)),
            [slice, row, col] => Some(Self::in_slice(slice, row, col)),
            _ => None,
        }
    }

    /// Its slice, if it is a cell of a volume.
    #[inline]
    pub const fn slice(self) -> Option<usize> {
        self.layer.checked_sub(1)
    }

    /// Its slice, which is 0 on a flat grid, its row and its column.
    #[doc(hidden)]
    #[inline]
    pub const fn axes(self) -> [usize; 3] {
        [self.layer.saturating_sub(1), self.row, self.col]
    }

    /// The cell of these [`axes`](Self::axes), in the same kind of grid as this one.
    #[doc(hidden)]
    #[inline]
    pub const fn with_axes(self, [slice, row, col]: [usize; 3]) -> Self {
        if self.layer == 0 { Self::new(row, col) } else { Self::in_slice(slice, row, col) }
    }

    /// The slices, the rows and the columns between it and `other`.
    #[doc(hidden)]
    #[inline]
    pub const fn apart(self, other: Self) -> [usize; 3] {
        [
            self.layer.abs_diff(other.layer),
            self.row.abs_diff(other.row),
            self.col.abs_diff(other.col),
        ]
    }

    /// Its slice if it has one, its row and its column.
    pub fn indices(self) -> impl Iterator<Item = usize> + Clone {
        self.slice().into_iter().chain([self.row, self.col])
    }
}

/// From `(row, col)`, which is `(y, x)`.
impl From<(usize, usize)> for Cell {
    #[inline]
    fn from((row, col): (usize, usize)) -> Self {
        Self::new(row, col)
    }
}

/// From `(slice, row, col)`, which is `(z, y, x)`.
impl From<(usize, usize, usize)> for Cell {
    #[inline]
    fn from((slice, row, col): (usize, usize, usize)) -> Self {
        Self::in_slice(slice, row, col)
    }
}

/// To `(row, col)`.
impl From<Cell> for (usize, usize) {
    #[inline]
    fn from(cell: Cell) -> Self {
        (cell.row, cell.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.slice() {
            Some(slice) => write!(f, "({slice}, {}, {})", self.row, self.col),
            None => write!(f, "({}, {})", self.row, self.col),
        }
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Cell");
        if let Some(slice) = &self.slice() {
            fields.field("slice", slice);
        }
        fields.field("row", &self.row).field("col", &self.col).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tuple_is_in_the_order_of_an_array() {
        let [flat, deep] = [Cell::from((1, 2)), Cell::from((0, 1, 2))];
        assert_eq!((flat.slice(), flat.row, flat.col), (None, 1, 2));
        assert_eq!((deep.slice(), deep.row, deep.col), (Some(0), 1, 2));
        assert_eq!(<(usize, usize)>::from(flat), (1, 2));
        assert_eq!([flat.to_string(), deep.to_string()], ["(1, 2)", "(0, 1, 2)"]);
    }
}
