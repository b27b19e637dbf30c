//! Where each cell of a map lies on a layer that has another grid or CRS.
//!
//! Only the corners of square patches are converted, and the cells between are interpolated. A
//! patch is split in four until that is close enough.

use std::ops::Range;

use grid_core::internal::{Meter, for_each, push, reserve};
use grid_core::{Monitor, Position, Stage};

use crate::geo::affine::Offset;
use crate::geo::conversion::Conversion;
use crate::geo::placement::region_around;
use crate::geo::point::nearest;
use crate::geo::region::{Region, ceil, floor, within};
use crate::{Error, Placement, Point};

/// The side of the largest patch, in the map's cells.
pub(super) const LARGEST: usize = 128;
/// Interpolation may be out by this share of a cell: the map's or the layer's, whichever is smaller.
const TOLERANCE: f64 = 0.02;
/// A patch covers at most so many of the layer's cells, unless it is a single cell itself.
const MOST_UNDER_A_PATCH: usize = 1 << 16;
/// About so many of the layer's cells are in memory at once.
const MOST_IN_A_PIECE: usize = 1 << 25;
/// A patch this small is off the Earth if every point that was tried is.
const SURELY_OFF: i64 = 16;

/// A map's cells on a layer. Those that are in no patch miss the layer.
pub(crate) struct Warp {
    patches: Vec<Patch>,
}

/// A square of a map's cells.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// It may reach past the map.
    square: Region,
    /// The part that is on the map.
    pub cells: Region,
    /// On the layer: the top left, top right, bottom left and bottom right corners of the square.
    corners: [Offset; 4],
    /// The layer's cells under it, and one more all round. It may reach past the layer.
    pub under: Region,
    /// How many times it was moved round the world to meet the layer.
    turns: i8,
}

/// Cells side by side in one row of a map, taken as equal parallelograms on the layer.
#[derive(Clone)]
pub(crate) struct Strip {
    pub row: usize,
    pub cols: Range<usize>,
    /// The centre of the first cell.
    pub first: Offset,
    /// From one cell to the next.
    pub along: Offset,
    /// From a cell's top to its bottom.
    pub down: Offset,
}

/// Patches whose cells of the layer are read together.
pub(crate) struct Piece<'a> {
    pub patches: &'a [Patch],
    /// Within the layer.
    pub region: Region,
    /// All of the layer.
    pub layer: Region,
}

struct Splitter<'a> {
    map: &'a Placement,
    layer: &'a Placement,
    conversion: &'a Conversion,
}

impl Warp {
    pub(crate) fn new(
        map: &Placement,
        layer: &Placement,
        conversion: &Conversion,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        // Patches are counted from the origin of the coordinates, so that every part of a map has
        // those of the whole. No real grid is this share of a cell from its origin.
        const ODD: f64 = std::f64::consts::FRAC_1_PI;
        let (origin, side) = (map.offset_of(Point::default()), LARGEST as i64);
        let [top, left] =
            [origin.rows, origin.cols].map(|cells| floor(cells + ODD).rem_euclid(side) - side);
        let (all, splitter) = (map.region(), Splitter { map, layer, conversion });
        let mut bands =
            Vec::from_iter((top..all.bottom).step_by(LARGEST).map(|top| (top, Vec::new())));
        let meter = Meter::new(monitor, Stage::Reading, bands.len());
        let work = if conversion.projections.is_some() { all.area() } else { 0 };
        for_each(work, &mut bands, |(top, patches)| {
            for left in (left..all.right).step_by(LARGEST) {
                splitter.add(
                    Region { top: *top, left, bottom: *top + side, right: left + side },
                    patches,
                )?;
                meter.advance(0)?;
            }
            Ok::<_, Error>(meter.advance(1)?)
        })?;
        let mut patches = Vec::new();
        reserve(&mut patches, bands.iter().map(|(_, band)| band.len()).sum())?;
        for turns in -2..=2 {
            patches.extend(
                bands.iter().flat_map(|(_, band)| band).filter(|patch| patch.turns == turns),
            );
        }
        Ok(Self { patches })
    }

    /// The patches, in groups whose cells of the `layer` fit in memory.
    pub(crate) fn pieces(&self, layer: Region) -> impl Iterator<Item = Piece<'_>> {
        let mut rest = &self.patches[..];
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let mut region = first.under.overlap(layer)?;
            let mut joins = |patch: &&Patch| {
                let hull = patch.under.overlap(layer).map_or(region, |under| under.hull(region));
                let fits = patch.turns == first.turns && hull.area() <= MOST_IN_A_PIECE;
                region = if fits { hull } else { region };
                fits
            };
            let count = 1 + rest[1..].iter().take_while(&mut joins).count();
            Some(Piece { patches: rest.split_off(..count)?, region, layer })
        })
    }
}

impl Splitter<'_> {
    fn add(&self, square: Region, patches: &mut Vec<Patch>) -> Result<(), Error> {
        let Some(cells) = square.overlap(self.map.region()) else { return Ok(()) };
        let side = square.bottom - square.top;
        let at = |[down, across]: [f64; 2]| {
            let offset = Offset::new(square.top as f64, square.left as f64)
                + Offset::new(down, across) * side as f64;
            self.conversion.to_layer(self.map.point(offset))
        };
        // The thirds show a bend in the shape of an S, which the middle would not.
        const TRIED: [[f64; 2]; 7] = [
            [0.0, 0.0],
            [0.0, 1.0],
            [1.0, 0.0],
            [1.0, 1.0],
            [0.0, 0.35],
            [0.35, 0.0],
            [0.65, 0.65],
        ];
        const MIDDLES: [[f64; 2]; 5] = [[0.5, 0.5], [0.5, 0.0], [0.5, 1.0], [0.0, 0.5], [1.0, 0.5]];
        if side == 1 {
            let corners = corners_of_cell(self.on_layer(MIDDLES.map(at)));
            return corners.map_or(Ok(()), |corners| self.keep(square, cells, corners, patches));
        }
        match self.on_layer(TRIED.map(at)) {
            [Some(a), Some(b), Some(c), Some(d), ref inner @ ..] => {
                let corners = [a, b, c, d];
                let cell = (b - a).reach().min((c - a).reach()) / side as f64;
                let is_close = |(found, &[down, across]): (&Option<Offset>, &[f64; 2])| {
                    found.is_some_and(|found| {
                        (found - interpolated(corners, down, across)).reach()
                            <= TOLERANCE * cell.min(1.0)
                    })
                };
                let is_flat =
                    (a + d - b - c).reach() <= 8.0 * TOLERANCE * cell.min(1.0) * side as f64;
                if is_flat && inner.iter().zip(&TRIED[4..]).all(is_close) {
                    let under = region_around(corners).grown(1);
                    let is_needed = self.conversion.period.is_some()
                        || under.overlap(self.layer.region()).is_some();
                    if under.area() <= MOST_UNDER_A_PATCH || !is_needed {
                        return self.keep(square, cells, corners, patches);
                    }
                }
            }
            [None, None, None, None, None, None, None] if side <= SURELY_OFF => return Ok(()),
            _ => {}
        }
        let first =
            Region { bottom: square.top + side / 2, right: square.left + side / 2, ..square };
        let quarters = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(down, across)| first.moved(Position::new(down * side / 2, across * side / 2)));
        quarters.into_iter().try_for_each(|quarter| self.add(quarter, patches))
    }

    /// Points that are near each other stay so, where a projection puts them a turn apart.
    fn on_layer<const N: usize>(&self, points: [Option<Point>; N]) -> [Option<Offset>; N] {
        let jumps =
            self.conversion.projections.as_ref().is_some_and(|[_, map]| map.period().is_none());
        let period = self.conversion.period.filter(|_| jumps);
        points.map(|point| {
            let Point { x, y } = point?;
            let x = period.zip(points[0]).map_or(x, |(period, first)| nearest(x, first.x, period));
            Some(self.layer.offset_of(Point::new(x, y)))
        })
    }

    fn keep(
        &self,
        square: Region,
        cells: Region,
        corners: [Offset; 4],
        patches: &mut Vec<Patch>,
    ) -> Result<(), Error> {
        let origin = self.layer.transform.origin;
        let period = self.conversion.period.map(|period| {
            self.layer.offset_of(origin.moved(period)) - self.layer.offset_of(origin)
        });
        for turns in if period.is_some() { -2..=2 } else { 0..=0 } {
            let corners = corners.map(|corner| corner + period.unwrap_or_default() * turns.into());
            let mut patch = Patch { square, cells, corners, under: cells, turns };
            patch.under = patch.under_rows(cells.rows());
            if patch.under.overlap(self.layer.region()).is_some() {
                push(patches, patch)?;
            }
        }
        Ok(())
    }
}

/// A parallelogram for a cell, from its centre and the middles of its left, right, top and bottom.
fn corners_of_cell([centre, sides @ ..]: [Option<Offset>; 5]) -> Option<[Offset; 4]> {
    let centre = centre?;
    // At the edge of the Earth, the half that is on it stands for both.
    let half = |before: Option<Offset>, after: Option<Offset>| match (before, after) {
        (Some(before), Some(after)) => (after - before) * 0.5,
        _ => after.unwrap_or(centre) - before.unwrap_or(centre),
    };
    let (mut along, mut down) = (half(sides[0], sides[1]), half(sides[2], sides[3]));
    let reach = sides.iter().flatten().fold(Offset::default(), |most, &side| {
        let Offset { rows, cols } = side - centre;
        Offset::new(most.rows.max(rows.abs()), most.cols.max(cols.abs()))
    });
    // A cell at a pole has all its sides on one side of its centre. The box round it must do.
    if reach.rows > 2.0 * (along.rows.abs() + down.rows.abs()) {
        (along, down) = (Offset::new(0.0, reach.cols), Offset::new(reach.rows, 0.0));
    }
    let (top, bottom) = (centre - down, centre + down);
    Some([top - along, top + along, bottom - along, bottom + along])
}

fn interpolated([a, b, c, d]: [Offset; 4], down: f64, across: f64) -> Offset {
    a + (b - a) * across + (c - a) * down + (a + d - b - c) * (down * across)
}

impl Patch {
    /// As [`under`](Self::under), for its cells in some `rows` of the map.
    pub(super) fn under_rows(&self, rows: Range<usize>) -> Region {
        let Region { top, left, bottom, right } = self.cells;
        let (top, bottom) = (top.max(rows.start as i64), bottom.min(rows.end as i64));
        let share =
            |cells: i64, first: i64| (cells - first) as f64 / self.square.size().rows as f64;
        let at = |row, col| {
            interpolated(self.corners, share(row, self.square.top), share(col, self.square.left))
        };
        region_around([at(top, left), at(top, right), at(bottom, left), at(bottom, right)]).grown(1)
    }

    /// Its strips in some `rows` of the map, counted from the layer's cell at `origin`.
    #[inline]
    pub(crate) fn strips(
        &self,
        rows: Range<usize>,
        origin: Position,
    ) -> impl Iterator<Item = Strip> {
        let [a, b, c, d] =
            self.corners.map(|corner| corner - Offset::new(origin.row as f64, origin.col as f64));
        let (step, cols) = (1.0 / self.square.size().rows as f64, self.cells.cols());
        let (top, across) =
            (self.square.top as f64, (self.cells.left - self.square.left) as f64 + 0.5);
        let (twist, down) = (a + d - b - c, (c + d - a - b) * (step / 2.0));
        within((self.cells.top, self.cells.bottom), rows).map(move |row| {
            let share = (row as f64 + 0.5 - top) * step;
            let along = (b - a + twist * share) * step;
            Strip {
                row,
                cols: cols.clone(),
                first: a + (c - a) * share + along * across,
                along,
                down,
            }
        })
    }
}

impl Strip {
    /// The cells whose centres are in a `region` of the layer.
    #[inline]
    pub(crate) fn centred_in(&self, region: Region) -> Option<Self> {
        let between = |low: i64, high: i64, first: f64, step: f64| {
            // A centre on the layer's edge is on one side of it, whatever the rounding.
            let [low, high] = [low, high].map(|edge| edge as f64 - 1e-7 - first);
            Slope::of(step).solve(low, high)
        };
        let rows = between(region.top, region.bottom, self.first.rows, self.along.rows);
        let cols = between(region.left, region.right, self.first.cols, self.along.cols);
        let kept =
            within((ceil(rows[0].max(cols[0])), ceil(rows[1].min(cols[1]))), 0..self.cols.len());
        (!kept.is_empty()).then(|| Self {
            cols: self.cols.start + kept.start..self.cols.start + kept.end,
            first: self.centre(kept.start),
            ..*self
        })
    }

    /// Of the cell at this `position` in the strip.
    #[inline]
    pub(crate) fn centre(&self, position: usize) -> Offset {
        self.first + self.along * position as i32 as f64
    }

    /// Half of the height and of the width of the box round a cell.
    #[inline]
    pub(super) fn half_box(&self) -> Offset {
        let (along, down) = (self.along, self.down);
        Offset::new(along.rows.abs() + down.rows.abs(), along.cols.abs() + down.cols.abs()) * 0.5
    }
}

/// A factor that may be 0, kept as its reciprocal.
#[derive(Clone, Copy)]
pub(super) struct Slope(f64);

impl Slope {
    #[inline]
    pub(super) fn of(factor: f64) -> Self {
        Self(1.0 / if factor.abs() < 1e-30 { 1e-30 } else { factor })
    }

    /// The ends of the interval of numbers whose product with the factor is from `low` to `high`.
    #[inline]
    pub(super) fn solve(self, low: f64, high: f64) -> [f64; 2] {
        if self.0 > 0.0 { [low * self.0, high * self.0] } else { [high * self.0, low * self.0] }
    }
}

/// The rows of a band, which one thread fills. With 64, no two bands share a word of a mask.
pub(super) const BAND_ROWS: usize = 64;

impl Piece<'_> {
    /// For each band of a map's `rows`, the patches that have cells in it.
    pub(super) fn bands(&self, rows: usize) -> Result<Vec<Vec<&Patch>>, Error> {
        let mut bands = vec![Vec::new(); rows.div_ceil(BAND_ROWS)];
        for patch in self.patches {
            let rows = patch.cells.rows();
            for band in &mut bands[rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)] {
                push(band, patch)?;
            }
        }
        Ok(bands)
    }
}

impl Placement {
    /// The rows and columns of a `layer` that are needed to lay it on this map, or `None` if it
    /// misses the map.
    pub(crate) fn window_in(&self, layer: &Self) -> Result<Option<[Range<usize>; 2]>, Error> {
        let conversion = Conversion::new(layer.crs(), self.crs())?;
        let needed = match conversion.aligned(self, layer) {
            Some(shift) => self.region().moved(shift).overlap(layer.region()),
            None => {
                let warp = Warp::new(self, layer, &conversion, &Monitor::default())?;
                warp.pieces(layer.region()).map(|piece| piece.region).reduce(Region::hull)
            }
        };
        Ok(needed.map(|region| [region.rows(), region.cols()]))
    }
}
