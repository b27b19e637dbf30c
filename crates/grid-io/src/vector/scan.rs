//! Scan conversion: the cells that one segment or one polygon covers, as runs along rows.
//!
//! Vertices are counted in cells from the grid's top left corner, and may lie far outside it. The
//! time is in proportion to the rows that each edge crosses.

use std::mem::{replace, take};
use std::ops::Range;

use grid_core::internal::{Buffer, reserve};

use crate::Error;
use crate::geo::affine::Offset;
use crate::geo::region::{ceil, floor, within};
use crate::raster::runs::set_run;

/// Takes a row, and a run of its columns that is not empty.
pub(crate) type Sink<'a> = dyn FnMut(usize, Range<usize>) -> Result<(), Error> + 'a;

/// Some rows of a grid, in which the cells of one part at a time are found.
pub(super) struct Band {
    rows: Range<usize>,
    cols: usize,
    /// The words in a row of each of the next two.
    stride: usize,
    /// A bit for each column of each row, set where an odd number of sides pass just before it.
    crossings: Buffer<u64>,
    /// The cells that an edge covers itself.
    met: Buffer<u64>,
    /// For each row, the words that may have a bit set.
    used: Vec<Range<usize>>,
    /// The rows that may.
    used_rows: Range<usize>,
}

/// Holds nothing, and grows to hold whatever it is joined to.
#[expect(clippy::reversed_empty_ranges)]
const UNUSED: Range<usize> = usize::MAX..0;

/// Each `add_` method takes the ends of an edge, and returns the number of rows that it worked on.
impl Band {
    pub(super) fn new(rows: Range<usize>, cols: usize) -> Result<Self, Error> {
        let (stride, mut used) = (cols / 64 + 1, Vec::new());
        reserve(&mut used, rows.len())?;
        used.resize(rows.len(), UNUSED);
        let bits = || Buffer::sparse(rows.len() * stride);
        Ok(Self { crossings: bits()?, met: bits()?, rows, cols, stride, used, used_rows: UNUSED })
    }

    /// A line covers the cells that it touches, even at an edge or a corner: its supercover.
    #[inline]
    pub(super) fn add_segment(&mut self, ends: [Offset; 2]) -> usize {
        self.follow(ends, false, |low, high| (ceil(low) - 1, floor(high) + 1))
    }

    /// For a polygon that covers every cell that it overlaps. A cell that no side enters is all in or
    /// all out, so the middle of its top serves as well as its centre.
    #[inline]
    pub(super) fn add_overlapping_side(&mut self, ends: [Offset; 2]) -> usize {
        self.follow(ends, true, |low, high| (floor(low), ceil(high)))
    }

    /// For a polygon that covers the cells whose centres it holds. A centre on the top or left side is
    /// inside, and on the others outside, so polygons that share a side share no cell.
    #[inline]
    pub(super) fn add_side(&mut self, ends: [Offset; 2]) -> usize {
        let [top, bottom] = downward(ends);
        let rows = within((ceil(top.rows - 0.5), ceil(bottom.rows - 0.5)), self.rows.clone());
        for row in rows.clone() {
            self.cross(row, crossing(top, bottom, row as f64 + 0.5));
        }
        rows.len()
    }

    /// `span` gives the first cell that an interval meets, and the first after those.
    #[inline(always)]
    fn follow(
        &mut self,
        ends: [Offset; 2],
        is_side: bool,
        span: impl Fn(f64, f64) -> (i64, i64),
    ) -> usize {
        let [top, bottom] = downward(ends);
        let rows = within(span(top.rows, bottom.rows), self.rows.clone());
        for row in rows.clone() {
            let (above, below) = (row as i64 as f64, row as i64 as f64 + 1.0);
            let one = if above > top.rows { crossing(top, bottom, above) } else { top.cols };
            let other =
                if below < bottom.rows { crossing(top, bottom, below) } else { bottom.cols };
            let (low, high) = if one < other { (one, other) } else { (other, one) };
            let cols = within(span(low, high), 0..self.cols);
            if !cols.is_empty() {
                let first = self.first_word(row, cols.start / 64..cols.end / 64 + 1);
                set_run(&mut self.met[first..], cols);
            }
            if is_side && above >= top.rows {
                self.cross(row, one);
            }
        }
        rows.len()
    }

    #[inline(always)]
    fn cross(&mut self, row: usize, cols: f64) {
        let col = ceil(cols - 0.5).clamp(0, self.cols as i64) as usize;
        let first = self.first_word(row, col / 64..col / 64 + 1);
        self.crossings[first + col / 64] ^= 1 << (col % 64);
    }

    /// That of a row, some of whose `words` are about to be used.
    #[inline(always)]
    fn first_word(&mut self, row: usize, words: Range<usize>) -> usize {
        let join = |all: &mut Range<usize>, more: Range<usize>| {
            *all = all.start.min(more.start)..all.end.max(more.end);
        };
        let own = row - self.rows.start;
        join(&mut self.used[own], words);
        join(&mut self.used_rows, own..own + 1);
        own * self.stride
    }

    /// Ends the part, and gives its cells. Those of a polygon are inside by the even-odd rule.
    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> Result<(), Error> {
        for own in replace(&mut self.used_rows, UNUSED) {
            let (mut inside, mut entry) = (0, None);
            for word in replace(&mut self.used[own], UNUSED) {
                let at = own * self.stride + word;
                let crossings = take(&mut self.crossings[at]) ^ (inside >> 63);
                inside = (0..6).fold(crossings, |odd, step| odd ^ (odd << (1 << step)));
                let cells = inside | take(&mut self.met[at]);
                let mut ends = cells ^ (cells << 1 | u64::from(entry.is_some()));
                while ends != 0 {
                    let col = 64 * word + ends.trailing_zeros() as usize;
                    ends &= ends - 1;
                    match entry.take() {
                        Some(first) => sink(self.rows.start + own, first..col)?,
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

    fn cells(
        band: &mut Band,
        add: fn(&mut Band, [Offset; 2]) -> usize,
        edges: &[[Offset; 2]],
    ) -> Vec<Cell> {
        let mut cells = Vec::new();
        for &ends in edges {
            add(band, ends);
        }
        let mut keep = |row, cols: Range<usize>| {
            cells.extend(cols.map(|col| Cell::new(row, col)));
            Ok(())
        };
        band.finish(&mut keep).unwrap();
        cells
    }

    /// Positive on one side of the line from `a` to `b`, and negative on the other.
    fn side(a: Offset, b: Offset, rows: f64, cols: f64) -> f64 {
        (b.cols - a.cols) * (rows - a.rows) - (b.rows - a.rows) * (cols - a.cols)
    }

    /// Whether a segment meets the square that is `inset` from the sides of a cell.
    fn meets([a, b]: [Offset; 2], cell: &Cell, inset: f64) -> bool {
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
    }

    #[test]
    fn each_rule_gives_the_cells_that_a_test_of_each_one_does() {
        let dice = &mut Dice(2);
        for cols in [9, 63, 64, 65, 130] {
            let (shape, mut band) = (Shape::new(8, cols).unwrap(), Band::new(2..8, cols).unwrap());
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
                    sides.iter().filter(is_left).count() % 2 == 1
                };
                let is_met = |cell: &Cell, inset| sides.iter().any(|&it| meets(it, cell, inset));
                let mut check = |add, is_due: &dyn Fn(&Cell) -> bool| {
                    let due = shape.cells().filter(|cell| cell.row >= 2 && is_due(cell));
                    assert_eq!(cells(&mut band, add, &sides), Vec::from_iter(due));
                };
                check(Band::add_side, &holds);
                check(Band::add_segment, &|cell| is_met(cell, 0.0));
                check(Band::add_overlapping_side, &|cell| holds(cell) || is_met(cell, 1e-7));
            }
        }
    }
}
