//! Finds the cells beyond a map's edge that can be the nearest to some cell of it.
//!
//! A cell outside is nearest to one inside only if it is also nearest to the point where the line
//! between them crosses the edge. So the search is a branch and bound over blocks of the map's cells
//! continued, the nearest first, which stops when points all along the edge have something nearer.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grid_core::internal::{Buffer, push};
use grid_core::{Cell, CellSize, Ellipsoid, Mask, Position, Stage, Terrain};

use super::frame::Frame;
use super::marker::{Marker, VectorOverlay};
use super::overlay::{Overlay, Select};
use crate::geo::affine::Offset;
use crate::geo::conversion::period_of;
use crate::geo::crs::LonLat;
use crate::geo::degrees::in_space;
use crate::geo::region::{Region, Size, ceil, floor};
use crate::raster::runs::{cut_mask, runs_in};
use crate::{Error, Layer, Placement};

/// How deep the blocks are that touch the map. Each ring of blocks after them is twice as deep.
const FIRST_DEPTH: i64 = 64;
/// Nothing further than this counts, in cells or in metres.
const MOST_CELLS: i64 = 1 << 28;
const MOST_METRES: f64 = 4e7;
/// A larger block is cut in two.
const MOST_AREA: usize = 1 << 22;
/// How many points along each side of the map stand for it.
const POINTS_ON_A_SIDE: usize = 96;
/// How many of a block's cells are measured from those points.
const MEASURED: usize = 384;

/// Something that marks cells on the map's cells continued.
pub(super) enum Reaching<'a> {
    Raster(&'a Overlay, Box<Select<'a>>),
    Vector(&'a VectorOverlay),
}

impl<'a> Reaching<'a> {
    pub(super) fn of(marker: &'a Marker) -> Self {
        match marker {
            Marker::Raster(raster) => Self::Raster(raster, Box::new(Layer::marked)),
            Marker::Vector(vector) => Self::Vector(vector),
        }
    }

    pub(super) fn overhangs(&self) -> bool {
        match self {
            Self::Raster(raster, _) => raster.overhangs(),
            Self::Vector(vector) => vector.overhangs(),
        }
    }

    /// The inside of a polygon counts only where it `touches` the map, as a side is nearer elsewhere.
    fn may_mark(&self, block: Region, touches: bool) -> Result<bool, Error> {
        match self {
            Self::Raster(raster, select) => {
                raster.may_mark(block, select).map_err(|error| error.in_file(&raster.layer.name))
            }
            Self::Vector(vector) => Ok(touches || vector.may_cross(block)),
        }
    }

    fn marks(&self, block: Region) -> Result<Mask, Error> {
        match self {
            Self::Raster(raster, select) => Ok(raster
                .marks(block, select)
                .map_err(|error| error.in_file(&raster.layer.name))?
                .content),
            Self::Vector(vector) => vector.marks(block),
        }
    }
}

/// The search of one map's surroundings.
pub(super) struct Search<'a> {
    frame: &'a Frame,
    geometry: Geometry<'a>,
    /// Points along the edge.
    edge: Vec<EdgePoint>,
}

#[derive(Clone)]
struct EdgePoint {
    at: [f64; 3],
    /// It stands for the edge this far to either side.
    slack: f64,
    /// To the nearest cell that has been found, by each metric.
    nearest: [f64; 3],
}

/// Where lengths are measured.
enum Geometry<'a> {
    Flat(CellSize),
    /// By chords, whose order is nearly that of geodesics.
    Ground(&'a Placement, Box<LonLat>, Ellipsoid),
}

impl<'a> Search<'a> {
    pub(super) fn new(frame: &'a Frame, terrain: &Terrain) -> Self {
        let crs = frame.georeference.crs().filter(|_| terrain.ground().is_some());
        let geometry = match crs.and_then(|crs| Some((LonLat::on_own_datum(crs)?, crs.ellipsoid))) {
            Some((projection, ellipsoid)) => {
                Geometry::Ground(frame.placement(), projection.into(), ellipsoid)
            }
            None => Geometry::Flat(terrain.cell_size()),
        };
        let Size { rows, cols } = frame.region().size();
        let corners = [(0, 0), (0, cols), (rows, cols), (rows, 0), (0, 0)]
            .map(|(row, col)| Offset::new(row as f64, col as f64));
        let mut edge = Vec::new();
        for &[from, to] in corners.array_windows() {
            let count = POINTS_ON_A_SIDE.min((to - from).reach() as usize);
            let at = |step: f64| geometry.point(from + (to - from) * (step / count as f64));
            edge.extend((0..count).filter_map(|step| {
                let (start, end) = (at(step as f64)?, at(step as f64 + 1.0)?);
                let slack = distances(start, [end; 2])[0] / 2.0;
                Some(EdgePoint { at: at(step as f64 + 0.5)?, slack, nearest: [f64::INFINITY; 3] })
            }));
        }
        Self { frame, geometry, edge }
    }

    /// Rules out what is further than the map's own `cells`.
    pub(super) fn bound_by_own(&mut self, cells: &Mask) -> Result<(), Error> {
        let map = self.frame.region();
        let sides = [
            (Region { bottom: FIRST_DEPTH, ..map }, Facing::Up),
            (Region { top: map.bottom - FIRST_DEPTH, ..map }, Facing::Down),
            (Region { right: map.right / 2 + 1, ..map }, Facing::Left),
            (Region { left: map.right / 2, ..map }, Facing::Right),
        ];
        for (block, facing) in sides {
            let (block, mut found) = (block.overlap(map).unwrap_or(map), Vec::new());
            facing.cells(&cut_mask(cells, block)?, block.top_left(), &mut found)?;
            self.bound_by(&found);
        }
        Ok(())
    }

    /// The cells of `sources` that can be nearer than all that have been found. `is_open` turns the
    /// search round, to the cells of the map's own file that they do not mark.
    pub(super) fn find(
        &mut self,
        sources: &[Reaching<'_>],
        is_open: bool,
    ) -> Result<Vec<Position>, Error> {
        let (map, mut found) = (self.frame.region(), Vec::new());
        let limit = if is_open { self.frame.window.surroundings() } else { self.limit() };
        let mut queue = BinaryHeap::new();
        let mut blocks = if sources.is_empty() { Vec::new() } else { rings(map, limit) };
        // The blocks are numbered, and come out of the queue in order of their distance.
        let entry = |number: usize, block: Region| Reverse((gap(map, block), number));
        queue.extend(blocks.iter().enumerate().map(|(number, &block)| entry(number, block)));
        while let Some(Reverse((gap, number))) = queue.pop() {
            self.frame.monitor.report(Stage::Reading, 0, 1)?;
            let block = blocks[number];
            if !self.can_matter(block) {
                continue;
            }
            let mut near = Vec::new();
            for source in sources {
                near.extend(source.may_mark(block, gap == 0)?.then_some(source));
            }
            if near.is_empty() && !is_open {
                continue;
            }
            if block.area() > MOST_AREA {
                for half in halves(block) {
                    queue.push(entry(blocks.len(), half));
                    push(&mut blocks, half)?;
                }
                continue;
            }
            let near = if is_open { Vec::from_iter(sources) } else { near };
            let marks = near.iter().try_fold(Mask::empty(block.shape()?), |all, source| {
                Ok::<_, Error>(source.marks(block)?.union(&all)?)
            })?;
            let before = found.len();
            self.add_cells(&if is_open { marks.complement()? } else { marks }, block, &mut found)?;
            self.bound_by(&found[before..]);
        }
        Ok(found)
    }

    /// As far as the map's cells can be continued.
    fn limit(&self) -> Region {
        let (georeference, map) = (&self.frame.georeference, self.frame.region());
        let side = georeference.cell_size().width().min(georeference.cell_size().height());
        let metres = georeference.metres_per_unit().filter(|_| georeference.crs().is_some());
        let mut limit = map.grown(
            metres.map_or(MOST_CELLS, |unit| MOST_CELLS.min(ceil(MOST_METRES / (side * unit)))),
        );
        // Further on, the same places come again.
        let [_, x_per_col, ..] = georeference.transform();
        if let Some(period) = georeference.crs().and_then(period_of).filter(|_| x_per_col != 0.0) {
            let margin = (floor(period / x_per_col.abs() + 0.5) - map.right + 1)
                .clamp(0, 2 * MOST_CELLS)
                / 2;
            (limit.left, limit.right) = (-margin, map.right + margin);
        }
        limit
    }

    fn can_matter(&self, block: Region) -> bool {
        self.geometry.box_around(block).is_some_and(|corners| {
            self.edge.iter().any(|point| {
                let least = distances(point.at, corners);
                least
                    .iter()
                    .zip(point.nearest)
                    .any(|(&least, nearest)| least <= nearest + 2.0 * point.slack)
            })
        })
    }

    /// Adds those of the `marks` in a `block` that no other of them hides from the map.
    fn add_cells(
        &self,
        marks: &Mask,
        block: Region,
        found: &mut Vec<Position>,
    ) -> Result<(), Error> {
        let map = self.frame.region();
        if let Geometry::Flat(_) = self.geometry {
            let facing = match () {
                () if block.right <= 0 => Facing::Right,
                () if block.left >= map.right => Facing::Left,
                () if block.bottom <= 0 => Facing::Down,
                () => Facing::Up,
            };
            return facing.cells(marks, block.top_left(), found);
        }
        // On the ground, a line to the map may leave a cell by any side.
        for Cell { row, col, .. } in marks.cells() {
            let around = [
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ];
            let position = Position::new(block.top + row as i64, block.left + col as i64);
            if !around.into_iter().all(|cell| marks.contains(cell.into()))
                && self.geometry.centre(position).is_some()
            {
                push(found, position)?;
            }
        }
        Ok(())
    }

    fn bound_by(&mut self, cells: &[Position]) {
        let some = cells.iter().step_by(cells.len().div_ceil(MEASURED).max(1));
        let centres = Vec::from_iter(some.filter_map(|&cell| self.geometry.centre(cell)));
        let around = box_of(centres.iter().copied());
        for point in &mut self.edge {
            if distances(point.at, around)
                .iter()
                .zip(point.nearest)
                .all(|(&least, nearest)| least >= nearest)
            {
                continue;
            }
            for &centre in &centres {
                let found = distances(point.at, [centre; 2]);
                point.nearest =
                    std::array::from_fn(|metric| point.nearest[metric].min(found[metric]));
            }
        }
    }
}

impl Geometry<'_> {
    /// `None` off the Earth.
    fn point(&self, offset: Offset) -> Option<[f64; 3]> {
        match self {
            Self::Flat(size) => {
                Some([offset.cols * size.width(), offset.rows * size.height(), 0.0])
            }
            Self::Ground(map, projection, ellipsoid) => {
                let lon_lat = projection.unproject(map.point(offset)).or_else(|| {
                    // The edge of a global raster may be a little past a pole.
                    projection.unproject(
                        map.point(offset + Offset::new(0.5f64.copysign(0.5 - offset.rows), 0.0)),
                    )
                });
                Some(in_space(*ellipsoid, lon_lat?))
            }
        }
    }

    fn centre(&self, Position { row, col }: Position) -> Option<[f64; 3]> {
        let offset = Offset::new(row as f64 + 0.5, col as f64 + 0.5);
        match self {
            Self::Flat(_) => self.point(offset),
            Self::Ground(map, projection, ellipsoid) => {
                Some(in_space(*ellipsoid, projection.unproject(map.point(offset))?))
            }
        }
    }

    /// The least and the greatest corner of a box that holds `block`. `None` off the Earth.
    fn box_around(&self, block: Region) -> Option<[[f64; 3]; 2]> {
        let steps = if let Self::Flat(_) = self { 1 } else { 8 };
        let (corner, Size { rows, cols }) =
            (Offset::new(block.top as f64, block.left as f64), block.size());
        let share = |step: usize, count: usize| (step * count) as f64 / steps as f64;
        let lattice = (0..=steps).flat_map(|down| {
            (0..=steps)
                .map(move |across| corner + Offset::new(share(down, rows), share(across, cols)))
        });
        let [low, high] = box_of(lattice.filter_map(|offset| self.point(offset)));
        // The ground bulges between the points.
        let margin = if steps == 1 { 0.0 } else { distances(low, [high; 2])[1] / 8.0 };
        (low[0] <= high[0]).then(|| [low.map(|end| end - margin), high.map(|end| end + margin)])
    }
}

fn box_of(points: impl Iterator<Item = [f64; 3]>) -> [[f64; 3]; 2] {
    points.fold([[f64::MAX; 3], [f64::MIN; 3]], |[low, high], point| {
        [
            std::array::from_fn(|axis| low[axis].min(point[axis])),
            std::array::from_fn(|axis| high[axis].max(point[axis])),
        ]
    })
}

/// The Manhattan, Euclidean and chessboard distances from `point` to a box.
#[inline]
fn distances(point: [f64; 3], [low, high]: [[f64; 3]; 2]) -> [f64; 3] {
    let [x, y, z] = std::array::from_fn(|axis| {
        (low[axis] - point[axis]).max(point[axis] - high[axis]).max(0.0)
    });
    [x + y + z, (x * x + y * y + z * z).sqrt(), x.max(y).max(z)]
}

/// The side of a block from which its cells are seen.
#[derive(Clone, Copy)]
enum Facing {
    Up,
    Down,
    Left,
    Right,
}

impl Facing {
    /// Adds the first of `marks` in each row or column. Their top left cell is at `origin`.
    fn cells(self, marks: &Mask, origin: Position, found: &mut Vec<Position>) -> Result<(), Error> {
        let (rows, cols) =
            (if marks.is_empty() { 0 } else { marks.shape().rows() }, marks.shape().cols());
        let mut add = |row: usize, col: usize| {
            push(found, Position::new(origin.row + row as i64, origin.col + col as i64))
        };
        let words = cols.div_ceil(64);
        let mut seen = Buffer::<u64>::zeroed(words)?;
        for step in 0..rows {
            let row = if let Self::Down = self { rows - 1 - step } else { step };
            let mut filled = (0..words)
                .map(|word| (word, marks.row_word(row, word)))
                .filter(|&(_, bits)| bits != 0);
            match self {
                Self::Left => filled.next().map_or(Ok(()), |(word, bits)| {
                    add(row, 64 * word + bits.trailing_zeros() as usize)
                })?,
                Self::Right => filled
                    .next_back()
                    .map_or(Ok(()), |(word, bits)| add(row, 64 * word + bits.ilog2() as usize))?,
                Self::Up | Self::Down => {
                    for (word, bits) in filled {
                        let new = [bits & !seen[word]];
                        runs_in(&new, 0..64)
                            .flatten()
                            .try_for_each(|bit| add(row, 64 * word + bit))?;
                        seen[word] |= bits;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Blocks that fill `limit` around `map`. Each is above or below the map, or wholly to one side.
fn rings(map: Region, limit: Region) -> Vec<Region> {
    let (mut blocks, mut inner, mut depth) = (Vec::new(), map, FIRST_DEPTH);
    while !inner.holds(limit) {
        let outer = map.grown(depth);
        let sides = [Region { right: inner.left, ..outer }, Region { left: inner.right, ..outer }];
        let ends = [
            Region { top: outer.top, bottom: inner.top, ..inner },
            Region { top: inner.bottom, bottom: outer.bottom, ..inner },
        ];
        blocks.extend(sides.into_iter().chain(ends).filter_map(|block| block.overlap(limit)));
        (inner, depth) = (outer, 2 * depth);
    }
    blocks
}

fn halves(block: Region) -> [Region; 2] {
    let (row, col) = (block.top.midpoint(block.bottom), block.left.midpoint(block.right));
    match block.size().rows > block.size().cols {
        true => [Region { bottom: row, ..block }, Region { top: row, ..block }],
        false => [Region { right: col, ..block }, Region { left: col, ..block }],
    }
}

/// The rows and columns between two regions.
fn gap(one: Region, other: Region) -> i64 {
    (one.top - other.bottom).max(other.top - one.bottom).max(0)
        + (one.left - other.right).max(other.left - one.right).max(0)
}
