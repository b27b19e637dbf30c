//! Straight lines on a flat map or on the ground, and the cells that are nearest along them.
//!
//! The search is a branch and bound over boxes of cells, the nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grid_core::internal::{Centres, Geocentric, TOLERANCE, push};
use grid_core::{Cell, CellSize, Error, Position, Shape, Terrain};

/// A box whose sides are no longer is read cell by cell.
const SMALLEST_SIDE: usize = 8;

/// Measures from one place to the cells of a map.
#[derive(Clone, Copy)]
pub(crate) struct Ruler<'a> {
    shape: Shape,
    cell_size: CellSize,
    from: Position,
    /// In a volume, the slice of the place.
    slice: usize,
    /// With the place as a point. From one that is off the Earth, the map is taken as flat.
    ground: Option<(&'a Centres, Geocentric)>,
}

impl<'a> Ruler<'a> {
    pub(crate) fn new(terrain: &'a Terrain, from: Position) -> Self {
        let ground = terrain.centres().map(|centres| {
            let cell = Cell::new(from.row as usize, from.col as usize);
            let is_inside = terrain.shape().contains(cell);
            (
                &**centres,
                if is_inside { centres.point(cell) } else { centres.ground().centre(from) },
            )
        });
        let ground = ground.filter(|(_, point)| !point[0].is_nan());
        Self { shape: terrain.shape(), cell_size: terrain.cell_size(), from, slice: 0, ground }
    }

    pub(crate) fn at(terrain: &'a Terrain, cell: Cell) -> Self {
        Self { slice: cell.axes()[0], ..Self::new(terrain, cell.into()) }
    }

    /// It is NaN if `cell` is off the Earth.
    pub(crate) fn distance(&self, cell: Cell) -> f64 {
        match self.ground {
            Some((centres, from)) => {
                centres.ground().ellipsoid().geodesic(from, centres.point(cell))
            }
            None => self.least_to([cell, cell]),
        }
    }

    /// No cell of the box from the first corner to the last is nearer.
    pub(crate) fn least_to(&self, [first, last]: [Cell; 2]) -> f64 {
        let Some((centres, _)) = self.ground else {
            let gap = |at: i64, first: usize, last: usize| {
                at.abs_diff(at.clamp(first as i64, last as i64)) as f64
            };
            let from = [self.slice as i64, self.from.row, self.from.col];
            let gaps = [0, 1, 2].map(|axis| gap(from[axis], first.axes()[axis], last.axes()[axis]));
            return self.cell_size.span_of(gaps);
        };
        let [down, across] = centres.longest_sides();
        let by_way_of = |cell: Cell| {
            let rows = (cell.row - first.row).max(last.row - cell.row);
            let cols = (cell.col - first.col).max(last.col - cell.col);
            self.distance(cell) - rows as f64 * down - cols as f64 * across
        };
        let middle = Cell::new(first.row.midpoint(last.row), first.col.midpoint(last.col));
        let cells =
            [middle, first, last, Cell::new(first.row, last.col), Cell::new(last.row, first.col)];
        match cells.into_iter().map(by_way_of).find(|least| !least.is_nan()) {
            Some(least) => least.max(0.0),
            None if centres.is_off(first, last) => f64::INFINITY,
            None => 0.0,
        }
    }

    /// The cells that pass `test` and are nearest, in order, unless they are farther than `limit`.
    pub(crate) fn nearest(
        &self,
        limit: f64,
        test: impl Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>, Error> {
        self.nearest_in(
            std::iter::once([self.shape.top_left(), self.shape.bottom_right()]),
            limit,
            test,
        )
    }

    /// The same among the cells of some `boxes`, each from its first corner to its last.
    pub(crate) fn nearest_in(
        &self,
        boxes: impl Iterator<Item = [Cell; 2]>,
        limit: f64,
        test: impl Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>, Error> {
        let (mut nearest, mut near) = (Nearest::new(*self, limit), Vec::new());
        for corners @ [first, _] in boxes {
            let least = self.least_to(corners);
            if least <= nearest.limit {
                push(&mut near, Reverse((least.to_bits(), corners)))?;
                if self.distance(first) < nearest.limit && test(first) {
                    nearest.offer(first)?;
                }
            }
        }
        let mut boxes = BinaryHeap::from(near);
        while let Some(Reverse((least, [first, last]))) = boxes.pop()
            && f64::from_bits(least) <= nearest.limit
        {
            let (apart, [mut end, mut next]) = (first.apart(last), [last.axes(), first.axes()]);
            let longest = (0..3).max_by_key(|&axis| apart[axis]).unwrap_or_default();
            if apart[longest] < SMALLEST_SIDE {
                for (slice, row) in (next[0]..=end[0])
                    .flat_map(|slice| (first.row..=last.row).map(move |row| (slice, row)))
                {
                    let cells =
                        (first.col..=last.col).map(|col| first.with_axes([slice, row, col]));
                    cells.filter(|&cell| test(cell)).try_for_each(|cell| nearest.offer(cell))?;
                }
                continue;
            }
            // Cuts at powers of two follow the patches of a projection.
            next[longest] += 1 << apart[longest].ilog2();
            end[longest] = next[longest] - 1;
            let halves = [[first, first.with_axes(end)], [first.with_axes(next), last]];
            boxes.extend(halves.map(|half| Reverse((self.least_to(half).to_bits(), half))));
        }
        Ok(nearest.into_cells())
    }
}

/// The cells that are nearest, of those offered so far.
pub(crate) struct Nearest<'a> {
    ruler: Ruler<'a>,
    cells: Vec<Cell>,
    /// No cell that is farther counts as one of the nearest.
    limit: f64,
}

impl<'a> Nearest<'a> {
    pub(crate) fn new(ruler: Ruler<'a>, limit: f64) -> Self {
        Self { ruler, cells: Vec::new(), limit: (limit * (1.0 + TOLERANCE)).min(f64::MAX) }
    }

    pub(crate) fn offer(&mut self, cell: Cell) -> Result<(), Error> {
        let distance = self.ruler.distance(cell);
        if distance <= self.limit {
            self.limit = self.limit.min(distance * (1.0 + TOLERANCE));
            push(&mut self.cells, cell)?;
        }
        Ok(())
    }

    /// In order.
    pub(crate) fn into_cells(mut self) -> Vec<Cell> {
        self.cells.retain(|&cell| self.ruler.distance(cell) <= self.limit);
        self.cells.sort_unstable();
        self.cells.dedup();
        self.cells
    }
}
