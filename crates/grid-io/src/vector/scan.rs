//! Scan conversion: the cells that one segment or one polygon covers, as runs along rows.
//!
//! Vertices are counted in cells from the grid's top left corner, and may lie far outside it. The
//! time is in proportion to the rows that each edge crosses.

use std::ops::Range;

use grid_core::internal::{Buffer, reserve};

use crate::Error;
use crate::geo::affine::Offset;
use crate::geo::region::{ceil, floor, within};

/// Takes a row, and a run of its columns that is not empty.
pub(crate) type Sink<'a> = dyn FnMut(usize, Range<usize>) -> Result<(), Error> + 'a;

/// Some rows of a grid, in which cells are found.
pub(super) struct Band {
    rows: Range<usize>,
    cols: usize,
    /// A bit for each column of each row, set where an odd number of sides pass before its centre.
    crossings: Buffer<u64>,
    /// For each row, the words that may have a bit set.
    used: Vec<Range<usize>>,
    /// The rows that may.
    crossed: Range<usize>,
}

/// Holds nothing, and grows to hold whatever it is joined to.
#[expect(clippy::reversed_empty_ranges)]
const UNUSED: Range<usize> = usize::MAX..0;

impl Band {
    pub(super) fn new(rows: Range<usize>, cols: usize) -> Self {
        Self { rows, cols, crossings: Buffer::default(), used: Vec::new(), crossed: UNUSED }
    }

    /// The cells that a segment touches, even at an edge or a corner: its supercover.
    pub(super) fn touched(&self, ends: [Offset; 2], sink: &mut Sink<'_>) -> Result<usize, Error> {
        self.segment(ends, |low, high| (ceil(low) - 1, floor(high) + 1), sink)
    }

    /// The cells whose insides a segment passes through.
    pub(super) fn entered(&self, ends: [Offset; 2], sink: &mut Sink<'_>) -> Result<usize, Error> {
        self.segment(ends, |low, high| (floor(low), ceil(high)), sink)
    }

    /// `span` gives the first cell that an interval meets, and the first after those. Returns the
    /// number of rows.
    #[inline]
    fn segment(
        &self,
        ends: [Offset; 2],
        span: impl Fn(f64, f64) -> (i64, i64),
        sink: &mut Sink<'_>,
    ) -> Result<usize, Error> {
        let [top, bottom] = downward(ends);
        let rows = within(span(top.rows, bottom.rows), self.rows.clone());
        let col_at = |rows: usize| match rows as f64 {
            rows if rows < top.rows => top.cols,
            rows if rows > bottom.rows => bottom.cols,
            rows => crossing(top, bottom, rows),
        };
        for row in rows.clone() {
            let [one, other] = match top.rows == bottom.rows {
                true => [top.cols, bottom.cols],
                false => [col_at(row), col_at(row + 1)],
            };
            let cols =
                within(if one < other { span(one, other) } else { span(other, one) }, 0..self.cols);
            if !cols.is_empty() {
                sink(row, cols)?;
            }
        }
        Ok(rows.len())
    }

    /// Adds a side to the polygon that is being made. Returns the number of rows that it crosses.
    #[inline]
    pub(super) fn add_side(&mut self, ends: [Offset; 2]) -> Result<usize, Error> {
        let [top, bottom] = downward(ends);
        let rows = within((ceil(top.rows - 0.5), ceil(bottom.rows - 0.5)), self.rows.clone());
        if rows.is_empty() {
            return Ok(0);
        }
        let stride = self.cols / 64 + 1;
        if self.used.is_empty() {
            self.crossings = Buffer::sparse(self.rows.len() * stride)?;
            reserve(&mut self.used, self.rows.len())?;
            self.used.resize(self.rows.len(), UNUSED);
        }
        for row in rows.clone() {
            let col = ceil(crossing(top, bottom, row as f64 + 0.5) - 0.5).clamp(0, self.cols as i64)
                as usize;
            let (row, word) = (row - self.rows.start, col / 64);
            self.crossings[row * stride + word] ^= 1 << (col % 64);
            self.used[row] = self.used[row].start.min(word)..self.used[row].end.max(word + 1);
        }
        self.crossed = self.crossed.start.min(rows.start)..self.crossed.end.max(rows.end);
        Ok(rows.len())
    }

    /// Ends the polygon, and gives the cells whose centres are inside it by the even-odd rule.
    ///
    /// A centre on the top or left side is inside, and on the others outside, so polygons that share
    /// a side share no cell.
    pub(super) fn fill(&mut self, sink: &mut Sink<'_>) -> Result<(), Error> {
        let stride = self.cols / 64 + 1;
        for row in std::mem::replace(&mut self.crossed, UNUSED) {
            let (own, mut entry) = (row - self.rows.start, None);
            for word in std::mem::replace(&mut self.used[own], UNUSED) {
                let mut bits = std::mem::take(&mut self.crossings[own * stride + word]);
                while bits != 0 {
                    let col = 64 * word + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    match entry.take() {
                        Some(first) => sink(row, first..col)?,
                        None => entry = Some(col),
                    }
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn downward([one, other]: [Offset; 2]) -> [Offset; 2] {
    if one.rows <= other.rows { [one, other] } else { [other, one] }
}

/// The column at which the line from `top` to `bottom` is so many `rows` down.
#[inline]
fn crossing(top: Offset, bottom: Offset, rows: f64) -> f64 {
    // Dividing last keeps a crossing that is exactly on a corner exact.
    top.cols + (rows - top.rows) * (bottom.cols - top.cols) / (bottom.rows - top.rows)
}

#[cfg(test)]
mod tests {
    use grid_core::internal::testing::Dice;
    use grid_core::{Cell, Shape};

    use super::*;

    /// On quarters of a cell, so that the arithmetic is exact and ties are common.
    fn vertex(dice: &mut Dice, cols: usize) -> Offset {
        Offset::new(dice.below(60) as f64 / 4.0 - 3.0, dice.below(4 * cols + 24) as f64 / 4.0 - 3.0)
    }

    fn cells(find: impl FnOnce(&mut Sink<'_>)) -> Vec<Cell> {
        let mut cells = Vec::new();
        find(&mut |row, cols| {
            cells.extend(cols.map(|col| Cell::new(row, col)));
            Ok(())
        });
        cells
    }

    /// Positive on one side of the line from `a` to `b`, and negative on the other.
    fn side(a: Offset, b: Offset, rows: f64, cols: f64) -> f64 {
        (b.cols - a.cols) * (rows - a.rows) - (b.rows - a.rows) * (cols - a.cols)
    }

    #[test]
    fn a_segment_covers_the_squares_that_it_meets() {
        let (shape, band, dice) = (Shape::new(8, 9).unwrap(), Band::new(0..8, 9), &mut Dice(1));
        for _ in 0..3000 {
            let [a, b] = [(); 2].map(|()| vertex(dice, 9));
            let meets = |cell: &Cell, inset: f64| {
                let [rows, cols] =
                    [cell.row, cell.col].map(|at| [at as f64 + inset, at as f64 + 1.0 - inset]);
                let overlaps = |one: f64, other: f64, [low, high]: [f64; 2]| {
                    one.min(other) <= high && low <= one.max(other)
                };
                let sides = rows.map(|row| cols.map(|col| side(a, b, row, col))).concat();
                overlaps(a.rows, b.rows, rows)
                    && overlaps(a.cols, b.cols, cols)
                    && sides.iter().any(|&side| side >= 0.0)
                    && sides.iter().any(|&side| side <= 0.0)
            };
            let expected = |inset| Vec::from_iter(shape.cells().filter(|cell| meets(cell, inset)));
            assert_eq!(cells(|sink| drop(band.touched([a, b], sink))), expected(0.0));
            assert_eq!(cells(|sink| drop(band.entered([a, b], sink))), expected(1e-6));
        }
    }

    #[test]
    fn a_polygon_holds_the_centres_that_have_an_odd_number_of_sides_to_their_left() {
        let dice = &mut Dice(2);
        for cols in [9, 63, 64, 65, 130] {
            let (shape, mut band) = (Shape::new(8, cols).unwrap(), Band::new(2..8, cols));
            for _ in 0..200 {
                let rings =
                    [3, 6].map(|count| Vec::from_iter((0..count).map(|_| vertex(dice, cols))));
                let sides = Vec::from_iter(rings.iter().flat_map(|ring| {
                    (0..ring.len()).map(|at| downward([ring[at], ring[(at + 1) % ring.len()]]))
                }));
                let holds = |cell: &Cell| {
                    let (rows, cols) = (cell.row as f64 + 0.5, cell.col as f64 + 0.5);
                    let is_left = |&&[a, b]: &&[Offset; 2]| {
                        (a.rows..b.rows).contains(&rows) && side(a, b, rows, cols) <= 0.0
                    };
                    cell.row >= 2 && sides.iter().filter(is_left).count() % 2 == 1
                };
                sides.iter().for_each(|&ends| drop(band.add_side(ends)));
                assert_eq!(
                    cells(|sink| band.fill(sink).unwrap()),
                    Vec::from_iter(shape.cells().filter(holds))
                );
            }
        }
    }
}
