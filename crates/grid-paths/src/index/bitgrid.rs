//! The open cells as bits, by rows and by columns, so that one load looks far along either.

use grid_core::internal::{Buffer, low_bits, transpose_block};
use grid_core::{Cell, Corners, Error, Shape};

use crate::model::offset::Offset;

/// The cells ahead that one load is sure to show, wherever in a byte it starts.
const SIGHT: usize = 56;

/// Bytes before and after the lines, so that no load needs to stop short.
const MARGIN: usize = 8;

/// Parallel lines of cells. Each starts on a byte, and closed cells surround them all.
#[derive(Debug)]
struct Lines {
    bytes: Buffer<u8>,
    stride: usize,
}

impl Lines {
    fn closed(lines: usize, length: usize) -> Result<Self, Error> {
        let stride = length / 8 + 1;
        Ok(Self { bytes: Buffer::zeroed((lines + 2) * stride + 2 * MARGIN)?, stride })
    }

    /// `line` and `at` may each be one outside the grid, by wrapping.
    #[inline(always)]
    fn byte_of(&self, line: usize, at: usize) -> usize {
        MARGIN - 1 + line.wrapping_add(1) * self.stride + at.wrapping_add(8) / 8
    }

    #[inline(always)]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("eight bytes"))
    }

    /// Flips the cells from `at`, a multiple of 8, on.
    #[inline(always)]
    fn flip(&mut self, line: usize, at: usize, cells: u64) {
        let byte = self.byte_of(line, at);
        let flipped = self.load(byte) ^ cells;
        self.bytes[byte..byte + 8].copy_from_slice(&flipped.to_le_bytes());
    }

    #[inline(always)]
    fn scan(&self, line: usize, at: usize, forward: bool, until: Until, limit: usize) -> Stop {
        // A route that cuts corners turns one cell sooner, so it looks one further along the sides.
        let lead = usize::from(matches!(until, Until::Turn(Corners::Cut)));
        let side_at = if forward { at + lead } else { at.wrapping_sub(lead) };
        let [mut byte, mut side_byte] =
            [at, side_at].map(|at| self.byte_of(line, at) - if forward { 0 } else { 7 });
        let ahead = |cells: u64, at: usize| {
            if forward { cells >> (at % 8 + 1) } else { cells << (8 - at % 8) }
        };
        let openings = |side: u64| side & !if forward { side << 1 } else { side >> 1 };
        let mut passed = 0;
        loop {
            let closed = ahead(!self.load(byte), at);
            let turns = match until {
                Until::Closed => 0,
                Until::Turn(_) => {
                    openings(self.load(side_byte - self.stride))
                        | openings(self.load(side_byte + self.stride))
                }
            };
            // The sides may show more cells than the line itself, where a wall could hide.
            let in_sight =
                if forward { u64::MAX >> (64 - SIGHT) } else { u64::MAX << (64 - SIGHT) };
            let stops = (closed | ahead(turns, side_at)) & in_sight;
            if stops != 0 {
                let clear = if forward { stops.trailing_zeros() } else { stops.leading_zeros() };
                let bit = if forward { clear } else { 63 - clear };
                let steps = passed + clear as usize + 1;
                let is_open = steps > limit || closed >> bit & 1 == 0;
                return Stop { steps: steps.min(limit), is_open };
            }
            passed += SIGHT;
            if passed >= limit {
                return Stop { steps: limit, is_open: true };
            }
            [byte, side_byte] = [byte, side_byte]
                .map(|byte| if forward { byte + SIGHT / 8 } else { byte - SIGHT / 8 });
        }
    }
}

/// What ends a scan.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Until {
    Closed,
    /// A closed cell, or the end of a wall on either hand: the first cell past it, or the last one
    /// beside it if corners are cut.
    Turn(Corners),
}

/// The cell at which a scan ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub(crate) steps: usize,
    pub(crate) is_open: bool,
}

/// A set of open cells that can be scanned along rows and columns.
#[derive(Debug)]
pub(crate) struct BitGrid {
    rows: Lines,
    cols: Lines,
}

impl BitGrid {
    /// `open(row, word)` gives the columns from `64 * word` on. Bits past the row's end are ignored.
    pub(crate) fn new(
        shape: Shape,
        mut open: impl FnMut(usize, usize) -> u64,
    ) -> Result<Self, Error> {
        let mut rows = Lines::closed(shape.rows(), shape.cols())?;
        let mut cols = Lines::closed(shape.cols(), shape.rows())?;
        for top in (0..shape.rows()).step_by(64) {
            for left in (0..shape.cols()).step_by(64) {
                let (mut block, inside) = ([0; 64], low_bits(shape.cols() - left));
                for (row, cells) in (top..shape.rows()).zip(&mut block) {
                    *cells = open(row, left / 64) & inside;
                    rows.flip(row, left, *cells);
                }
                transpose_block(&mut block);
                (left..shape.cols()).zip(block).for_each(|(col, cells)| cols.flip(col, top, cells));
            }
        }
        Ok(Self { rows, cols })
    }

    /// Opens a closed cell, or closes an open one.
    pub(crate) fn flip(&mut self, Cell { row, col, .. }: Cell) {
        self.rows.flip(row, col & !7, 1 << (col % 8));
        self.cols.flip(col, row & !7, 1 << (row % 8));
    }

    /// `cell` may be one step outside the grid.
    #[inline(always)]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.rows.bytes[self.rows.byte_of(cell.row, cell.col)] >> (cell.col % 8) & 1 != 0
    }

    /// Whether the diagonal `step` from `cell` touches only open cells.
    #[inline(always)]
    pub(crate) fn allows(&self, cell: Cell, step: Offset) -> bool {
        let to = step.from(cell);
        self.is_open(to)
            & self.is_open(Cell::new(cell.row, to.col))
            & self.is_open(Cell::new(to.row, cell.col))
    }

    /// Repeats the straight `step` from `cell`, at most `limit` times.
    #[inline(always)]
    pub(crate) fn scan(&self, cell: Cell, step: Offset, until: Until, limit: usize) -> Stop {
        if step.rows == 0 {
            self.rows.scan(cell.row, cell.col, step.cols > 0, until, limit)
        } else {
            self.cols.scan(cell.col, cell.row, step.rows > 0, until, limit)
        }
    }
}
