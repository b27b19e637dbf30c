//! How a map is cut into tiles. Arrays of three are by slice, row and column.

use std::ops::Range;

use grid_core::{Cell, Shape};

use super::window::Window;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tiling {
    pub(super) shape: Shape,
    axes: [Axis; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axis {
    cells: u32,
    /// The cells of a tile, and those of its window on either side.
    side: u32,
    rim: u32,
    tiles: u32,
}

/// Along one axis, the cells that a window has of one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    /// The first one's place on the map, and in the window.
    pub(crate) first: usize,
    pub(crate) at: usize,
    pub(crate) len: usize,
    /// The tile's place among the tiles, and the first cell's in that tile.
    pub(super) tile: usize,
    pub(super) within: usize,
}

/// Where a window lies: along each axis, the rim before its tile, the tile, and the rim after. A rim that is off
/// the map is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame(pub(super) [[Span; 3]; 3]);

impl Span {
    #[inline(always)]
    pub(crate) fn on_map(self) -> Range<usize> {
        self.first..self.first + self.len
    }

    /// With one more cell at each end, of a map of so many `cells`, in a window that is as much wider.
    #[inline(always)]
    pub(crate) fn widened(self, cells: usize) -> Self {
        let first = self.first.saturating_sub(1);
        let len = cells.min(self.first + self.len + 1) - first;
        Self { first, at: self.at + 1 - (self.first - first), len, ..self }
    }

    /// Its places in the window, as bits.
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        (((1u64 << self.len) - 1) << self.at) as u32
    }
}

impl Frame {
    /// The window's cells along `axis`, with their places in it.
    #[inline(always)]
    pub(crate) fn extent(&self, axis: usize) -> Span {
        let [before, own, after] = self.0[axis];
        let (first, at) = (own.first - before.len, own.at - before.len);
        Span { first, at, len: before.len + own.len + after.len, ..Span::default() }
    }

    /// Gives `visit` the box of cells that the window has of each tile, and whether that is its own.
    #[inline(always)]
    pub(super) fn for_parts(&self, mut visit: impl FnMut([Span; 3], bool)) {
        let spans = |axis: usize| self.0[axis].iter().enumerate().filter(|(_, span)| span.len > 0);
        for (deep, &slices) in spans(0) {
            for (down, &rows) in spans(1) {
                for (across, &cols) in spans(2) {
                    visit([slices, rows, cols], [deep, down, across] == [1; 3]);
                }
            }
        }
    }
}

impl Axis {
    #[inline(always)]
    fn spans(self, tile: usize) -> [Span; 3] {
        let (cells, side, rim) = (self.cells as usize, self.side as usize, self.rim as usize);
        let first = tile * side;
        let own = Span { first, at: rim, len: side.min(cells - first), tile, within: 0 };
        let before = match tile.checked_sub(1) {
            Some(tile) => Span { first: first - rim, at: 0, len: rim, tile, within: side - rim },
            None => Span::default(),
        };
        let (first, at) = (first + own.len, rim + own.len);
        [before, own, Span { first, at, len: rim.min(cells - first), tile: tile + 1, within: 0 }]
    }

    /// The tiles beside `tile`, and itself.
    #[inline(always)]
    fn around(self, tile: usize) -> Range<usize> {
        tile.saturating_sub(1)..(tile + 2).min(self.tiles as usize)
    }
}

impl Tiling {
    pub(super) fn new<W: Window>(shape: Shape, reach: usize) -> Self {
        let cells = [shape.slices(), shape.rows(), shape.cols()];
        let axes = std::array::from_fn(|axis| {
            let rim = if W::SIDES[axis] > 1 { reach as u32 } else { 0 };
            let (cells, side) = (cells[axis] as u32, W::SIDES[axis] as u32 - 2 * rim);
            Axis { cells, side: side.min(cells), rim, tiles: cells.div_ceil(side) }
        });
        Self { shape, axes }
    }

    pub(super) fn len(&self) -> usize {
        self.axes.iter().map(|axis| axis.tiles as usize).product()
    }

    /// Of a whole tile.
    #[inline(always)]
    pub(super) fn sides(&self) -> [usize; 3] {
        self.axes.map(|axis| axis.side as usize)
    }

    #[inline(always)]
    pub(super) fn tile_area(&self) -> usize {
        self.sides().iter().product()
    }

    /// The number of the tile that holds a part of a window.
    #[inline(always)]
    pub(super) fn tile_of(&self, part: [Span; 3]) -> usize {
        self.number(part.map(|span| span.tile))
    }

    /// Where a part of a window begins in the window of its own tile.
    #[inline(always)]
    pub(super) fn at_home(&self, part: [Span; 3]) -> [usize; 3] {
        std::array::from_fn(|axis| part[axis].within + self.axes[axis].rim as usize)
    }

    /// One cell, as a part of its tile.
    #[inline(always)]
    pub(super) fn part_at(&self, cell: Cell) -> [Span; 3] {
        let cell = [cell.slice().unwrap_or(0), cell.row, cell.col];
        std::array::from_fn(|axis| {
            let (first, side) = (cell[axis], self.axes[axis].side);
            let (tile, within) = ((first as u32 / side) as usize, (first as u32 % side) as usize);
            Span { first, at: 0, len: 1, tile, within }
        })
    }

    #[inline(always)]
    pub(super) fn frame(&self, tile: usize) -> Frame {
        let place = self.place(tile);
        Frame(std::array::from_fn(|axis| self.axes[axis].spans(place[axis])))
    }

    /// The first to pass `test` of the tiles that the window of `tile` overlaps, itself included.
    #[inline(always)]
    pub(super) fn find_around(
        &self,
        tile: usize,
        mut test: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let place = self.place(tile);
        for slice in self.axes[0].around(place[0]) {
            for row in self.axes[1].around(place[1]) {
                for col in self.axes[2].around(place[2]) {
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
