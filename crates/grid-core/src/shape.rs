//! Extents.

use std::fmt;

use crate::Cell;

/// The size of a flat grid or of a volume: at least one cell, and at most [`Shape::MAX_CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// 0 on a flat grid, which is not the same as a volume of one slice.
    slices: u32,
    rows: u32,
    cols: u32,
}

impl Shape {
    /// The most cells that a grid can have, so that an index fits 32 bits.
    pub const MAX_CELLS: usize = u32::MAX as usize;

    /// `None` unless there are from 1 to [`Self::MAX_CELLS`] cells.
    pub(crate) fn checked(slices: Option<usize>, rows: usize, cols: usize) -> Option<Self> {
        let cells = rows.checked_mul(cols)?.checked_mul(slices.unwrap_or(1))?;
        let [slices, rows, cols] = [slices.unwrap_or(0), rows, cols].map(|side| side as u32);
        (1..=Self::MAX_CELLS).contains(&cells).then_some(Self { slices, rows, cols })
    }

    /// A flat shape of up to 2⁵³ cells.
    pub(crate) fn vast(rows: usize, cols: usize) -> Option<Self> {
        let (rows, cols) = (u32::try_from(rows).ok()?, u32::try_from(cols).ok()?);
        let cells = (rows as usize).checked_mul(cols as usize)? as u64;
        (1..=1 << 53).contains(&cells).then_some(Self { slices: 0, rows, cols })
    }

    /// Whether it has a third axis.
    #[inline]
    pub const fn is_volume(self) -> bool {
        self.slices != 0
    }

    /// The depth, which is 1 on a flat grid.
    #[inline]
    pub const fn slices(self) -> usize {
        if self.is_volume() { self.slices as usize } else { 1 }
    }

    /// Its slices if it is a volume, its rows and its columns, as NumPy gives an array's shape.
    pub fn sides(self) -> impl Iterator<Item = usize> + Clone {
        self.bottom_right().indices().map(|last| last + 1)
    }

    /// The height.
    #[inline]
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width.
    #[inline]
    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    /// The number of cells.
    #[inline]
    pub const fn area(self) -> usize {
        self.slices() * self.rows() * self.cols()
    }

    /// The flat shape whose rows are those of every slice in turn, as they are stored.
    #[doc(hidden)]
    #[inline]
    pub const fn stacked(self) -> Self {
        Self { slices: 0, rows: self.slices() as u32 * self.rows, cols: self.cols }
    }

    /// The flat shape of one slice.
    pub const fn flat(self) -> Self {
        Self { slices: 0, ..self }
    }

    /// Its slices, if it is a volume.
    #[doc(hidden)]
    pub fn depth(self) -> Option<usize> {
        self.is_volume().then(|| self.slices())
    }

    /// The shape with rows and columns swapped.
    pub const fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, ..self }
    }

    /// The first cell.
    pub const fn top_left(self) -> Cell {
        self.cell(0, 0, 0)
    }

    /// The last cell.
    pub const fn bottom_right(self) -> Cell {
        self.cell(self.slices() - 1, self.rows() - 1, self.cols() - 1)
    }

    #[inline]
    const fn cell(self, slice: usize, row: usize, col: usize) -> Cell {
        if self.is_volume() { Cell::in_slice(slice, row, col) } else { Cell::new(row, col) }
    }

    /// Whether `cell` is inside. A volume has only cells with a slice, and a flat grid only the others.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        let has_slice = match cell.slice() {
            Some(slice) => slice < self.slices as usize,
            None => !self.is_volume(),
        };
        has_slice && cell.row < self.rows() && cell.col < self.cols()
    }

    /// The row of `cell` in the [stacked](Self::stacked) shape.
    #[doc(hidden)]
    #[inline]
    pub fn stacked_row(self, cell: Cell) -> usize {
        cell.slice().unwrap_or(0) * self.rows() + cell.row
    }

    /// The index of a `cell` that is known to be inside.
    #[doc(hidden)]
    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        self.stacked_row(cell) * self.cols() + cell.col
    }

    #[inline]
    pub(crate) fn checked_index(self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| self.index(cell))
    }

    /// The cell of this `index`, counted row by row. It is outside if `index` is past the last.
    #[inline]
    pub const fn cell_at(self, index: usize) -> Cell {
        let (row, col) = (index / self.cols(), index % self.cols());
        if self.is_volume() {
            Cell::in_slice(row / self.rows(), row % self.rows(), col)
        } else {
            Cell::new(row, col)
        }
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.stacked().rows()).flat_map(move |line| {
            let (slice, row) = (line / self.rows(), line % self.rows());
            (0..self.cols()).map(move |col| self.cell(slice, row, col))
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_volume() {
            write!(f, "{}×", self.slices)?;
        }
        write!(f, "{}×{}", self.rows, self.cols)
    }
}
