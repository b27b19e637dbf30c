//! The cells of a map that features cover.
//!
//! A point covers the cell that holds it, and a line every cell that it touches.

use std::ops::Range;

use grid_core::internal::{CELLS_PER_REPORT, Meter, for_each, push};
use grid_core::{Cell, Mask, Monitor, Stage};

use super::scan::{Band, Sink};
use super::shapes::{Dimension, Part, Shapes};
use crate::geo::affine::Offset;
use crate::geo::conversion::shifts;
use crate::geo::region::{Size, floor, within};
use crate::raster::runs::set_run;
use crate::{Error, Extent, Placement, Point};

/// Vertices are rounded to a millionth of a cell by adding this and taking it away, so that a
/// conversion's noise decides no tie.
const ROUNDER: f64 = (3u64 << 31) as f64;
/// So far out, a vertex still gives its edges' directions, and no product overflows.
const FARTHEST: f64 = 1e100;
/// How many cells from its first vertex a thin polygon is searched for a centre.
const SEARCHED: i64 = 2048;

/// Which cells a polygon covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    /// Every cell that it overlaps, however thin it is.
    Overlapped,
    /// Those whose centres it holds, or its first vertex's if it holds none.
    Centres,
}

/// Takes a feature's position, and then a row and a run of its columns.
pub(crate) type FeatureSink<'a> = dyn FnMut(usize, usize, Range<usize>) -> Result<(), Error> + 'a;

/// Takes the items of some rows, and those rows.
type BandWork<'a, T> = dyn Fn(&mut [T], Range<usize>) -> Result<(), Error> + Sync + 'a;

/// Finds the cells of shapes that are in a map's coordinates.
pub(crate) struct Rasterizer<'a> {
    shapes: &'a Shapes,
    map: &'a Placement,
    coverage: Coverage,
    /// The parts whose boxes meet the map, in order.
    near: Vec<Near<'a>>,
    meter: Meter<'a>,
}

struct Near<'a> {
    part: &'a Part,
    /// What is added to x, to bring it round the world to the map.
    shift: f64,
    rows: Range<usize>,
}

impl<'a> Rasterizer<'a> {
    /// The map's x comes round the world after `period`, if it does.
    pub(crate) fn new(
        shapes: &'a Shapes,
        map: &'a Placement,
        period: Option<f64>,
        coverage: Coverage,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        let (extent, mut near) = (map.part(map.region().grown(1)).extent(), Vec::new());
        for part in &shapes.parts {
            for shift in shifts(part.extent, extent, period) {
                let rows =
                    part.extent.moved(shift).corners().map(|corner| offset(map, corner).rows);
                let [top, bottom] =
                    [f64::min, f64::max].map(|pick| floor(rows.into_iter().fold(rows[0], pick)));
                let rows = within((top - 1, bottom + 2), 0..map.size.rows);
                push(&mut near, Near { part, shift, rows })?;
            }
        }
        let meter = Meter::new(monitor, Stage::Reading, map.size.rows);
        Ok(Self { shapes, map, coverage, near, meter })
    }

    /// The cells that any feature covers.
    pub(crate) fn mask(&self) -> Result<Mask, Error> {
        let mut mask = Mask::empty(self.map.region().shape()?);
        if !self.near.is_empty() {
            let cols = self.map.size.cols;
            self.in_bands(mask.words_mut()?, 64, &|words, rows| {
                self.cover(rows.clone(), &mut |_, row, run| {
                    let first = (row - rows.start) * cols;
                    set_run(words, first + run.start..first + run.end);
                    Ok(())
                })
            })?;
        }
        Ok(mask)
    }

    /// Gives each of the map's `cells` the value of the last feature that covers it.
    pub(crate) fn paint<T: Copy + Send>(
        &self,
        cells: &mut [T],
        value_of: &(dyn Fn(usize) -> T + Sync),
    ) -> Result<(), Error> {
        self.in_bands(cells, 1, &|cells, rows| {
            self.cover(rows.clone(), &mut |feature, row, run| {
                cells[(row - rows.start) * self.map.size.cols..][run].fill(value_of(feature));
                Ok(())
            })
        })
    }

    /// Shares out the rows of `items`, each of which stands for so many cells.
    fn in_bands<T: Send>(
        &self,
        items: &mut [T],
        cells_each: usize,
        work: &BandWork<'_, T>,
    ) -> Result<(), Error> {
        // Each band looks at every part, so there are few.
        const BANDS: usize = 16;
        let Size { rows, cols } = self.map.size;
        let band_rows = rows.div_ceil(BANDS).next_multiple_of(64);
        let bands = items.chunks_mut(band_rows * cols / cells_each).zip((0..).step_by(band_rows));
        let work_in_cells = (rows * cols / cells_each).saturating_add(100 * self.near.len());
        for_each(work_in_cells, bands, |(items, top)| work(items, top..rows.min(top + band_rows)))
    }

    /// Hands `sink` the cells of each feature in some `rows`. A cell may come more than once.
    pub(crate) fn cover(
        &self,
        rows: Range<usize>,
        sink: &mut FeatureSink<'_>,
    ) -> Result<(), Error> {
        let mut band = Band::new(rows.clone(), self.map.size.cols)?;
        let mut pace = Pace { meter: &self.meter, unreported: 0 };
        let is_in_band =
            |near: &&Near<'_>| near.rows.start < rows.end && rows.start < near.rows.end;
        for &Near { part, shift, .. } in self.near.iter().filter(is_in_band) {
            let mut is_on_map = false;
            let mut own_sink = |row, run| {
                is_on_map = true;
                sink(part.feature, row, run)
            };
            let mut points = self.shapes.paths(part).flatten().map(|point| point.moved(shift));
            let first = match part.dimension {
                Dimension::Point => None,
                _ => {
                    self.scan(part, shift, self.map, &mut band, &mut pace, &mut own_sink)?;
                    let needs_vertex = self.coverage == Coverage::Centres
                        && part.dimension == Dimension::Polygon
                        && !is_on_map;
                    match points.next() {
                        Some(first)
                            if needs_vertex
                                && !self.holds_a_centre(part, shift, first, &mut pace)? =>
                        {
                            Some(first)
                        }
                        _ => continue,
                    }
                }
            };
            for point in first.into_iter().chain(points.take_while(|_| first.is_none())) {
                let cell = self.map.position_at(point).and_then(|position| self.map.cell(position));
                if let Some(Cell { row, col, .. }) = cell.filter(|cell| rows.contains(&cell.row)) {
                    sink(part.feature, row, col..col + 1)?;
                }
                pace.advance(1)?;
            }
        }
        Ok(self.meter.advance(rows.len())?)
    }

    /// Finds the cells of a line or a polygon on `grid`.
    fn scan(
        &self,
        part: &Part,
        shift: f64,
        grid: &Placement,
        band: &mut Band,
        pace: &mut Pace<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let is_polygon = part.dimension == Dimension::Polygon;
        let at = |point: &Point| offset(grid, point.moved(shift));
        for path in self.shapes.paths(part) {
            let mut last = at(&path[if is_polygon { path.len() - 1 } else { 0 }]);
            for vertex in path.iter().map(at) {
                let ends = [std::mem::replace(&mut last, vertex), vertex];
                let rows = match (is_polygon, self.coverage) {
                    (false, _) => band.add_segment(ends),
                    (true, Coverage::Centres) => band.add_side(ends),
                    (true, Coverage::Overlapped) => band.add_overlapping_side(ends),
                };
                pace.advance(1 + rows)?;
            }
        }
        band.finish(&mut |row, run| {
            pace.advance(1 + run.len() / 64)?;
            sink(row, run)
        })
    }

    /// Whether a polygon holds a centre off the map, so that a part of a map agrees with the whole.
    fn holds_a_centre(
        &self,
        part: &Part,
        shift: f64,
        first: Point,
        pace: &mut Pace<'_>,
    ) -> Result<bool, Error> {
        let own = self.map.region_under(part.extent.moved(shift));
        let around = self.map.region_under(Extent::around([first]));
        let is_in_doubt = !self.map.region().holds(own) && self.map.region().holds(around);
        let Some(region) = own.overlap(around.grown(SEARCHED)).filter(|_| is_in_doubt) else {
            return Ok(false);
        };
        let (grid, mut holds) = (self.map.part(region), false);
        self.scan(
            part,
            shift,
            &grid,
            &mut Band::new(0..grid.size.rows, grid.size.cols)?,
            pace,
            &mut |_, _| {
                holds = true;
                Ok(())
            },
        )?;
        Ok(holds)
    }
}

/// Lets the monitor cancel, however much work one feature is.
struct Pace<'a> {
    meter: &'a Meter<'a>,
    unreported: usize,
}

impl Pace<'_> {
    #[inline]
    fn advance(&mut self, steps: usize) -> Result<(), Error> {
        self.unreported += steps;
        if self.unreported >= CELLS_PER_REPORT {
            self.unreported = 0;
            self.meter.advance(0)?;
        }
        Ok(())
    }
}

#[inline]
fn offset(map: &Placement, point: Point) -> Offset {
    let settled = |cells: f64| {
        if cells.abs() < FARTHEST { (cells + ROUNDER) - ROUNDER } else { FARTHEST.copysign(cells) }
    };
    let Offset { rows, cols } = map.offset_of(point);
    Offset::new(settled(rows), settled(cols))
}
