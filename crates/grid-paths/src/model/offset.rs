//! Steps as rows and columns, and the cells that each one covers.

use grid_core::Cell;
use grid_core::internal::Wrap;

/// Rows and columns from a cell to a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset {
    pub(crate) rows: isize,
    pub(crate) cols: isize,
}

pub(crate) const fn offset(rows: isize, cols: isize) -> Offset {
    Offset { rows, cols }
}

/// The sides, the diagonals, then the knight's steps. A step's index here is its *way*, and
/// `way ^ 1` is the opposite step.
#[rustfmt::skip]
pub(crate) const OFFSETS: [Offset; 16] = [
    offset(0, 1), offset(0, -1), offset(1, 0), offset(-1, 0),
    offset(1, 1), offset(-1, -1), offset(1, -1), offset(-1, 1),
    offset(1, 2), offset(-1, -2), offset(1, -2), offset(-1, 2),
    offset(2, 1), offset(-2, -1), offset(2, -1), offset(-2, 1),
];

/// The footprint of each of [`OFFSETS`] in a window, without and with cut corners.
pub(super) const FOOTPRINTS: [[u32; 16]; 2] = {
    let mut footprints = [[0; 16]; 2];
    let mut way = 0;
    while way < 16 {
        footprints[0][way] = OFFSETS[way].bounding_box();
        footprints[1][way] = OFFSETS[way].crossed();
        way += 1;
    }
    footprints
};

/// Without and with cut corners, and by the open cells of the 3×3 around another: which of the first eight of
/// [`OFFSETS`] are legal.
pub(super) static LEGAL: [[u8; 512]; 2] = {
    let (mut legal, mut entry) = ([[0; 512]; 2], 0);
    while entry < 2 * 512 * 8 {
        let (corners, open, way) = (entry / 4096, entry / 8 % 512, entry % 8);
        let window = ((open & 0o7) << 6 | (open & 0o70) << 8 | (open & 0o700) << 10) as u32;
        legal[corners][open] |= ((FOOTPRINTS[corners][way] & !window == 0) as u8) << way;
        entry += 1;
    }
    legal
};

/// A cell's bit in a *window*: the 5×5 cells around another, row by row.
pub(super) const fn window_bit(rows: isize, cols: isize) -> u32 {
    1 << ((rows + 2) * 5 + cols + 2)
}

impl Offset {
    pub(crate) fn between(from: Cell, to: Cell) -> Self {
        offset(to.row.wrapping_sub(from.row) as isize, to.col.wrapping_sub(from.col) as isize)
    }

    /// As [`Self::between`], the shorter way round a map whose edges may be joined.
    #[inline(always)]
    pub(crate) fn within(wrap: Wrap, from: Cell, to: Cell) -> Self {
        if !wrap.is_joined() {
            return Self::between(from, to);
        }
        let [rows, cols] = wrap.between(from, to);
        offset(rows, cols)
    }

    /// As [`Self::from`], on such a map.
    #[inline(always)]
    pub(crate) fn around(self, wrap: Wrap, cell: Cell) -> Cell {
        if wrap.is_joined() { wrap.moved(cell, self.rows, self.cols) } else { self.from(cell) }
    }

    /// Past the top or the left, this wraps to a cell that is outside any grid.
    #[inline(always)]
    pub(crate) fn from(self, cell: Cell) -> Cell {
        Cell::new(cell.row.wrapping_add_signed(self.rows), cell.col.wrapping_add_signed(self.cols))
    }

    #[inline(always)]
    pub(crate) const fn is_diagonal(self) -> bool {
        self.rows.abs() == self.cols.abs()
    }

    /// The two cells that a knight's step passes through. Other steps have none.
    #[inline(always)]
    pub(crate) const fn knight_crossing(self) -> Option<[Self; 2]> {
        match (self.rows.abs(), self.cols.abs()) {
            (2, _) => Some([offset(self.rows / 2, 0), offset(self.rows / 2, self.cols)]),
            (_, 2) => Some([offset(0, self.cols / 2), offset(self.rows, self.cols / 2)]),
            _ => None,
        }
    }

    const fn crossed(self) -> u32 {
        let ends = window_bit(0, 0) | window_bit(self.rows, self.cols);
        match self.knight_crossing() {
            Some([a, b]) => ends | window_bit(a.rows, a.cols) | window_bit(b.rows, b.cols),
            None => ends,
        }
    }

    const fn bounding_box(self) -> u32 {
        self.crossed() | window_bit(self.rows, 0) | window_bit(0, self.cols)
    }

    /// Its index in [`OFFSETS`].
    #[inline(always)]
    pub(crate) fn way(self) -> usize {
        const WAYS: [u8; 32] = {
            let (mut ways, mut way) = ([0; 32], 0);
            while way < OFFSETS.len() {
                ways[window_bit(OFFSETS[way].rows, OFFSETS[way].cols).ilog2() as usize] = way as u8;
                way += 1;
            }
            ways
        };
        WAYS[window_bit(self.rows, self.cols).trailing_zeros() as usize % 32].into()
    }

    /// An index for the five lengths that a step can have.
    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        (3 * self.rows.unsigned_abs() + self.cols.unsigned_abs()) % 8
    }
}
