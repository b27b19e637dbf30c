//! How a map is cut into tiles. Arrays of three are by slice, row and column.

use std::ops::Range;

use grid_core::internal::{low_bits, ones};
use grid_core::{Cell, Mask, Moves, Shape};

use super::window::{Lowered, Window};
use crate::model::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub(super) shape: Shape,
    axes: [Axis; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axis {
    cells: u32,
    /// The cells of a tile, and those of its window on either side, which is as far as a step goes.
    side: u32,
    rim: u32,
    tiles: u32,
    /// Whether the last cell is next to the first.
    is_joined: bool,
}

/// Along one axis, some cells of a window that lie side by side on the map.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    /// The first one's place on the map, and in the window.
    pub(crate) first: usize,
    pub(crate) at: usize,
    pub(crate) len: usize,
}

/// A run within one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) run: Run,
    /// The tile's place among the tiles, and the first cell's in that tile.
    pub(super) tile: usize,
    pub(super) within: usize,
}

/// Where a window lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    axes: [Axis; 3],
    /// Along each axis: the tile, the rim before it, and the rim after. One that is off the map is empty.
    spans: [[Span; 3]; 3],
}

impl Run {
    #[inline(always)]
    pub(crate) fn on_map(self) -> Range<usize> {
        self.first..self.first + self.len
    }

    /// Each cell's place in the window, and on the map.
    #[inline(always)]
    pub(crate) fn places(self) -> impl Iterator<Item = (usize, usize)> {
        (self.at..self.at + self.len).zip(self.on_map())
    }

    /// Its places in the window, as bits.
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        ((1 << self.len) - 1) << self.at
    }
}

impl Frame {
    /// The tile's own cells along `axis`.
    #[inline(always)]
    pub(crate) fn own(&self, axis: usize) -> Run {
        self.spans[axis][0].run
    }

    /// The cells along `axis` of the window with a `margin` at each end. There are several runs only at a seam.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        axis: usize,
        margin: usize,
    ) -> impl Iterator<Item = Run> + Clone + use<> {
        let (Axis { cells, rim, is_joined, .. }, own) = (self.axes[axis], self.own(axis));
        let (cells, reach) = (cells as usize, rim as usize + margin);
        let (before, after) = (reach.min(own.first), reach.min(cells - own.first - own.len));
        let main =
            Run { first: own.first - before, at: reach - before, len: before + own.len + after };
        let [before, after] =
            [before, after].map(|found| if is_joined { reach - found } else { 0 });
        let last = Run { first: 0, at: main.at + main.len, len: after };
        [main, Run { first: cells - before, at: 0, len: before }, last]
            .into_iter()
            .filter(|run| run.len > 0)
    }

    /// By row of a flat window with a `margin`, a bit for each cell that is in `mask`.
    #[inline(always)]
    pub(crate) fn bits<const ROWS: usize>(&self, mask: &Mask, margin: usize) -> [u64; ROWS] {
        let (mut lines, width) = ([0; ROWS], mask.shape().cols());
        for cols in self.runs(2, margin).filter(|_| !mask.words().is_empty()) {
            for rows in self.runs(1, margin) {
                for (line, row) in rows.places() {
                    lines[line] |=
                        (mask.bits(row * width + cols.first) & low_bits(cols.len)) << cols.at;
                }
            }
        }
        lines
    }

    /// By row of a flat window, a bit for each cell that is on the map and not `blocked`.
    pub(crate) fn open(&self, blocked: &Mask) -> [u32; 32] {
        let (blocked, mut open) = (self.bits::<32>(blocked, 0), [0; _]);
        let on_map = self.runs(2, 0).fold(0, |bits, cols| bits | cols.bits());
        for rows in self.runs(1, 0) {
            rows.places().for_each(|(line, _)| open[line] = (on_map & !blocked[line]) as u32);
        }
        open
    }

    /// Whether the map fills a window of these `sides`.
    #[inline(always)]
    pub(super) fn fills(&self, sides: [usize; 3]) -> bool {
        self.spans.map(|spans| spans.iter().map(|span| span.run.len).sum::<usize>()) == sides
    }

    /// Gives `visit` the box of cells that the window has of each tile, and whether that is its own. That comes
    /// first, as a rim may be of the same tile.
    #[inline(always)]
    pub(super) fn for_parts(&self, mut visit: impl FnMut([Span; 3], bool)) {
        let spans =
            |axis: usize| self.spans[axis].iter().enumerate().filter(|(_, span)| span.run.len > 0);
        for (deep, &slices) in spans(0) {
            for (down, &rows) in spans(1) {
                for (across, &cols) in spans(2) {
                    visit([slices, rows, cols], deep + down + across == 0);
                }
            }
        }
    }

    /// The box of the tile's own cells.
    #[inline(always)]
    pub(super) fn own_part(&self) -> [Span; 3] {
        self.spans.map(|spans| spans[0])
    }

    /// Gives `visit` each of the tile's own cells that may be `lowered`, by its place in the tile.
    #[inline(always)]
    pub(super) fn for_cells(&self, Lowered(lowered): Lowered, mut visit: impl FnMut([usize; 3])) {
        let places = |axis: usize| {
            ones((u64::from(lowered[axis]) & self.own(axis).bits()) >> self.own(axis).at)
        };
        for slice in places(0) {
            for row in places(1) {
                places(2).for_each(|col| visit([slice, row, col]));
            }
        }
    }
}

impl Axis {
    fn new(cells: usize, window: usize, rim: u32, is_joined: bool) -> Self {
        let (cells, rim) = (cells as u32, if window > 1 { rim } else { 0 });
        // Round a seam, the windows on the two sides of a narrow last tile would overlap.
        let suits = |side: &u32| !is_joined || (cells - 1) % side + 1 >= 2 * rim;
        let widest = cells.min(window as u32 - 2 * rim);
        let side = (2 * rim..=widest).rev().find(suits).unwrap_or(widest);
        Self { cells, side, rim, tiles: cells.div_ceil(side), is_joined }
    }

    #[inline(always)]
    fn spans(self, tile: usize) -> [Span; 3] {
        let (cells, side, rim) = (self.cells as usize, self.side as usize, self.rim as usize);
        let len = |tile: usize| side.min(cells - tile * side);
        let span = |tile, within, at, len| Span {
            run: Run { first: tile * side + within, at, len },
            tile,
            within,
        };
        let [before, after] = self.beside(tile);
        [
            span(tile, 0, rim, len(tile)),
            before.map_or_else(Span::default, |other| span(other, len(other) - rim, 0, rim)),
            after.map_or_else(Span::default, |other| {
                span(other, 0, rim + len(tile), rim.min(len(other)))
            }),
        ]
    }

    /// One cell. An array's `map` is not always inlined, so each axis is asked by name.
    #[inline(always)]
    fn span_at(&self, first: usize) -> Span {
        let tile = if first == 0 { 0 } else { first as u32 / self.side };
        let within = first - (tile * self.side) as usize;
        Span { run: Run { first, at: 0, len: 1 }, tile: tile as usize, within }
    }

    /// The tile before `tile`, and the one after.
    #[inline(always)]
    fn beside(self, tile: usize) -> [Option<usize>; 2] {
        let last = self.tiles as usize - 1;
        let before = if tile > 0 { Some(tile - 1) } else { self.is_joined.then_some(last) };
        [before, if tile < last { Some(tile + 1) } else { self.is_joined.then_some(0) }]
    }
}

impl Tiling {
    pub(crate) fn new<W: Window>(problem: &Problem<'_>) -> Self {
        let (shape, wrap) = (problem.shape(), problem.neighbourhood.wrap);
        let rim = if problem.neighbourhood.moves == Moves::Sixteen { 2 } else { 1 };
        let (cells, turns) =
            ([shape.slices(), shape.rows(), shape.cols()], [0, wrap.rows, wrap.cols]);
        let axes = std::array::from_fn(|axis| {
            Axis::new(cells[axis], W::SIDES[axis], rim, turns[axis] > 0)
        });
        Self { shape, axes }
    }

    pub(crate) fn len(&self) -> usize {
        self.counts().iter().product()
    }

    /// Of the tiles.
    #[inline(always)]
    pub(crate) fn counts(&self) -> [usize; 3] {
        self.axes.map(|axis| axis.tiles as usize)
    }

    /// Of a whole tile.
    #[inline(always)]
    pub(crate) fn sides(&self) -> [usize; 3] {
        [self.axes[0].side as usize, self.axes[1].side as usize, self.axes[2].side as usize]
    }

    #[inline(always)]
    pub(super) fn tile_area(&self) -> usize {
        let [slices, rows, cols] = self.sides();
        slices * rows * cols
    }

    /// The number of the tile that holds a part of a window.
    #[inline(always)]
    pub(super) fn tile_of(&self, part: [Span; 3]) -> usize {
        self.number([part[0].tile, part[1].tile, part[2].tile])
    }

    /// Where a part of a window begins in the window of its own tile.
    #[inline(always)]
    pub(super) fn at_home(&self, part: [Span; 3]) -> [usize; 3] {
        let place = |axis: usize| part[axis].within + self.axes[axis].rim as usize;
        [place(0), place(1), place(2)]
    }

    /// One cell, as a part of its tile.
    #[inline(always)]
    pub(super) fn part_at(&self, cell: Cell) -> [Span; 3] {
        let ([slice, row, col], [slices, rows, cols]) = (cell.axes(), &self.axes);
        [slices.span_at(slice), rows.span_at(row), cols.span_at(col)]
    }

    /// The cell at a `place` in the tile of `frame`.
    #[inline(always)]
    pub(super) fn cell_at(&self, frame: &Frame, place: [usize; 3]) -> Cell {
        self.shape
            .top_left()
            .with_axes(std::array::from_fn(|axis| frame.own(axis).first + place[axis]))
    }

    #[inline(always)]
    pub(crate) fn frame(&self, tile: usize) -> Frame {
        let place = self.place(tile);
        Frame {
            axes: self.axes,
            spans: [
                self.axes[0].spans(place[0]),
                self.axes[1].spans(place[1]),
                self.axes[2].spans(place[2]),
            ],
        }
    }

    /// The first to pass `test` of the tiles that share a side with `tile`.
    #[inline(always)]
    pub(super) fn find_beside(
        &self,
        tile: usize,
        mut test: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let place = self.place(tile);
        for axis in 0..3 {
            for along in self.axes[axis].beside(place[axis]).into_iter().flatten() {
                let mut other = place;
                other[axis] = along;
                if test(self.number(other)) {
                    return Some(self.number(other));
                }
            }
        }
        None
    }

    /// The first to pass `test` of the tiles that the window of `tile` overlaps, itself included.
    #[inline(always)]
    pub(super) fn find_around(
        &self,
        tile: usize,
        mut test: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let place = self.place(tile);
        let [slices, rows, cols] = std::array::from_fn(|axis| {
            let [before, after] = self.axes[axis].beside(place[axis]);
            [before, Some(place[axis]), after]
        });
        for slice in slices.into_iter().flatten() {
            for row in rows.into_iter().flatten() {
                for col in cols.into_iter().flatten() {
                    let other = self.number([slice, row, col]);
                    if test(other) {
                        return Some(other);
                    }
                }
            }
        }
        None
    }

    #[inline(always)]
    fn number(&self, [slice, row, col]: [usize; 3]) -> usize {
        (slice * self.axes[1].tiles as usize + row) * self.axes[2].tiles as usize + col
    }

    #[inline(always)]
    fn place(&self, tile: usize) -> [usize; 3] {
        let (tile, [_, down, across]) = (tile as u32, self.axes.map(|axis| axis.tiles));
        [tile / across / down, tile / across % down, tile % across].map(|along| along as usize)
    }
}
