//! From one coordinate reference system to another.

use grid_core::{Position, message};

use super::affine::Offset;
use super::placement::Placement;
use super::point::{Extent, Point};
use super::region::{Region, floor};
use crate::error::any_crs;
use crate::geo::crs::LonLat;
use crate::geo::crs::system::Axes;
use crate::{Crs, Error};

/// Two grids line up if no corner of one is more cells than this from the other's.
const ALIGNMENT: f64 = 0.01;
/// A box is found from so many steps along each side of a grid.
const STEPS: usize = 16;

/// The way from a layer's coordinates to a map's, and back.
pub(crate) struct Conversion {
    /// The projections of the layer and of the map, unless the two share their coordinates.
    pub projections: Option<[LonLat; 2]>,
    /// How far the layer's x runs before it comes round the world, if it does.
    pub period: Option<f64>,
}

/// Where a grid lies in other coordinates.
pub(crate) struct Cover {
    /// It may be somewhat too large. It is empty if no part of the grid is on the Earth.
    pub extent: Extent,
    /// Whether some of the grid has no place in those coordinates.
    pub has_gaps: bool,
}

impl Conversion {
    /// If either has no CRS, the layer is in the map's coordinates.
    pub(crate) fn new(layer: Option<&Crs>, map: Option<&Crs>) -> Result<Self, Error> {
        let same = || Self { projections: None, period: map.and_then(period_of) };
        let (Some(layer), Some(map)) = (layer, map) else { return Ok(same()) };
        if layer.is_same(map) {
            return Ok(same());
        }
        match LonLat::pair(layer, map) {
            Some([theirs, ours]) if theirs.is_same(&ours) => Ok(same()),
            Some(projections) => {
                Ok(Self { period: projections[0].period(), projections: Some(projections) })
            }
            None if layer.has_same_name(map) => Ok(same()),
            None => Err(inconvertible(layer, map)),
        }
    }

    pub(crate) fn to_layer(&self, point: Point) -> Option<Point> {
        let Some([layer, map]) = &self.projections else { return Some(point) };
        layer.project(map.unproject(point)?)
    }

    pub(crate) fn to_map(&self, point: Point) -> Option<Point> {
        let Some([layer, map]) = &self.projections else { return Some(point) };
        map.project(layer.unproject(point)?)
    }

    /// Where the map's top left cell is in the layer, if their cells line up where the two overlap.
    pub(crate) fn aligned(&self, map: &Placement, layer: &Placement) -> Option<Position> {
        let on_layer = |offset| Some(layer.offset_of(self.to_layer(map.point(offset))?));
        let corner = on_layer(Offset::default())?;
        let shift = Position::new(floor(corner.rows + 0.5), floor(corner.cols + 0.5));
        let overlap = layer.region().counted_from(shift).overlap(map.region());
        let Region { top, left, bottom, right } = overlap.unwrap_or(map.region());
        let thirds = |first: i64, end: i64| {
            [0.0, 0.5, 1.0].map(|share| first as f64 + share * (end - first) as f64)
        };
        let is_in_place = |offset: Offset| {
            let due = offset + Offset::new(shift.row as f64, shift.col as f64);
            on_layer(offset).is_some_and(|found| (found - due).reach() <= ALIGNMENT)
        };
        let mut tried = thirds(top, bottom)
            .into_iter()
            .flat_map(|rows| thirds(left, right).map(|cols| Offset::new(rows, cols)));
        // The rest of the map may meet the layer on its other side.
        let both = layer.part(layer.region().hull(map.region().moved(shift))).extent();
        let wraps = self.period.is_some_and(|period| {
            both.max.x - both.min.x > period + layer.transform.shorter_side() / 2.0
        });
        (tried.all(is_in_place) && (!wraps || overlap == Some(map.region()))).then_some(shift)
    }

    /// Where `map` lies in the layer's coordinates.
    pub(crate) fn cover(&self, map: &Placement) -> Cover {
        match self.projections {
            None => Cover { extent: map.extent(), has_gaps: false },
            Some(_) => Cover::of(map, &|point| self.to_layer(point)),
        }
    }
}

impl Cover {
    /// The box around a lattice of points of `grid`, widened by the longest step between them.
    pub(crate) fn of(grid: &Placement, convert: &dyn Fn(Point) -> Option<Point>) -> Self {
        // The margin keeps the edges of the box clear of even the smallest grid.
        let grid = grid.part(grid.region().grown(1));
        let step = Offset::new(grid.size.rows as f64, grid.size.cols as f64) * (1.0 / STEPS as f64);
        let at = |down: usize, across: usize| {
            convert(grid.point(Offset::new(down as f64 * step.rows, across as f64 * step.cols)))
        };
        let lattice: [[_; STEPS + 1]; STEPS + 1] =
            std::array::from_fn(|down| std::array::from_fn(|across| at(down, across)));
        let points = lattice.as_flattened();
        let across = lattice.iter().flat_map(|row| row.iter().zip(&row[1..]));
        let mut margin = Point::default();
        for pair in across.chain(points.iter().zip(&points[STEPS + 1..])) {
            if let (Some(one), Some(other)) = pair {
                margin = Point::new(
                    margin.x.max((one.x - other.x).abs()),
                    margin.y.max((one.y - other.y).abs()),
                );
            }
        }
        let extent = Extent::around(points.iter().flatten().copied()).grown(margin);
        Self { extent, has_gaps: points.contains(&None) }
    }
}

pub(crate) fn period_of(crs: &Crs) -> Option<f64> {
    if crs.axes == Axes::Degrees { Some(360.0) } else { LonLat::on_own_datum(crs)?.period() }
}

/// Each amount by which `extent` can be moved round the world in x so that it meets `target`.
#[inline]
pub(crate) fn shifts(
    extent: Extent,
    target: Extent,
    period: Option<f64>,
) -> impl Iterator<Item = f64> {
    const TURNS: [f64; 5] = [0.0, 1.0, -1.0, 2.0, -2.0];
    let turns = TURNS[..if period.is_some() { TURNS.len() } else { 1 }].iter();
    let shifts = turns.map(move |turns| turns * period.unwrap_or_default());
    shifts.filter(move |&shift| extent.moved(shift).meets(target))
}

fn inconvertible(layer: &Crs, map: &Crs) -> Error {
    let cause =
        format!("it is in {layer} and the map in {map}, which cannot be converted to within 2 m");
    Error::invalid(cause).with_mend(match map.epsg() {
        Some(code) => message!["reproject it with gdalwarp or ogr2ogr -t_srs EPSG:{code}"],
        None => message!["reproject it in a GIS, or name the map's CRS with ", any_crs()],
    })
}
