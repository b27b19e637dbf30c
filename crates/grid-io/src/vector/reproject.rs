//! Shapes from their own coordinates to a map's.
//!
//! They go to longitude and latitude first, and are clipped there to the map's surroundings, since
//! a projection turns what is far from its origin inside out. At each of the two legs an edge is
//! cut into pieces, until those follow its bend.

use std::sync::Arc;

use grid_core::internal::{Meter, for_each, push, reserve};
use grid_core::{Monitor, Stage};

use super::clip::{clip_ring, clip_segment};
use super::shapes::{Dimension, Part, Shapes};
use crate::geo::conversion::{Conversion, Cover, shifts};
use crate::geo::crs::LonLat;
use crate::geo::crs::system::Axes;
use crate::geo::point::nearest;
use crate::{Error, Extent, Placement, Point};

/// The share of a cell by which each leg may let an edge stray.
const STRAY: [f64; 2] = [0.01, 0.05];
/// An edge is cut in three at most so many times over, which ends the work at a singular point.
const MOST_DEPTH: u32 = 10;
/// Some projections have no place for a pole itself.
const LAST_LATITUDE: f64 = 90.0 - 1e-6;
const METRES_PER_DEGREE: f64 = 111e3;
const PARTS_PER_TASK: usize = 1024;

/// The parts of `shapes` that are near `map`, in its coordinates.
pub(crate) fn reproject(
    shapes: &Arc<Shapes>,
    conversion: &Conversion,
    map: &Placement,
    monitor: &Monitor,
) -> Result<Arc<Shapes>, Error> {
    let Some([theirs, ours]) = &conversion.projections else { return Ok(shapes.clone()) };
    let cover = conversion.cover(map);
    let is_near = |part: &&Part| {
        cover.has_gaps || shifts(part.extent, cover.extent, conversion.period).next().is_some()
    };
    let side = map.transform.shorter_side();
    let degrees = match map.crs().map(|crs| crs.axes) {
        Some(Axes::Lengths { metres }) => side * metres / METRES_PER_DEGREE,
        _ => side,
    };
    let legs = Legs {
        to_degrees: (!theirs.is_identity()).then_some(Leg {
            projection: theirs,
            is_inverse: true,
            tolerance: STRAY[0] * degrees,
        }),
        window: Vicinity::of(map, ours),
        to_map: Leg { projection: ours, is_inverse: false, tolerance: STRAY[1] * side },
    };
    let meter = Meter::new(monitor, Stage::Reading, shapes.parts.len());
    let mut tasks =
        Vec::from_iter(shapes.parts.chunks(PARTS_PER_TASK).map(|parts| (parts, Shapes::default())));
    // To project a vertex is the work of some hundred cells.
    for_each(shapes.vertices().saturating_mul(100), &mut tasks, |(parts, out)| {
        parts.iter().filter(is_near).try_for_each(|part| legs.add(shapes, part, out, &meter))?;
        Ok::<_, Error>(meter.advance(parts.len())?)
    })?;
    let mut all = Shapes::default();
    for (_, done) in tasks {
        done.parts.iter().try_for_each(|part| all.copy_part(&done, part, |point| point))?;
    }
    all.count = shapes.count;
    Ok(all.into())
}

/// The longitudes and latitudes that a map's projection is given.
struct Vicinity {
    extent: Extent,
    /// `None` if every longitude will do as it is.
    period: Option<f64>,
}

impl Vicinity {
    fn of(map: &Placement, projection: &LonLat) -> Self {
        let Cover { extent: Extent { mut min, mut max }, has_gaps } =
            Cover::of(map, &|point| projection.unproject(point));
        if has_gaps {
            (min, max) = (Point::new(-720.0, -90.0), Point::new(720.0, 90.0));
        }
        (min.y, max.y) = (min.y.max(-LAST_LATITUDE), max.y.min(LAST_LATITUDE));
        let mut period = Some(360.0);
        if let Some([west, east]) = projection.sides() {
            (min.x, max.x) = (min.x.max(west + 1e-9), max.x.min(east - 1e-9));
        } else if projection.period().is_some() || max.x - min.x >= 360.0 {
            // A cut would leave edges along it, which are on the map here.
            (min.x, max.x, period) = (-1e4, 1e4, None);
        }
        Self { extent: Extent { min, max }, period }
    }
}

struct Legs<'a> {
    /// `None` for shapes that are in degrees.
    to_degrees: Option<Leg<'a>>,
    window: Vicinity,
    to_map: Leg<'a>,
}

impl Legs<'_> {
    fn add(
        &self,
        shapes: &Shapes,
        part: &Part,
        out: &mut Shapes,
        meter: &Meter<'_>,
    ) -> Result<(), Error> {
        out.count = part.feature;
        let Some(leg) = &self.to_degrees else { return self.add_degrees(shapes, part, out, meter) };
        let mut degrees = Shapes::default();
        for path in shapes.paths(part) {
            leg.add_path(path, part.dimension, &mut degrees, meter)?;
        }
        degrees.end_part(part.dimension)?;
        degrees.parts.iter().try_for_each(|part| self.add_degrees(&degrees, part, out, meter))
    }

    fn add_degrees(
        &self,
        shapes: &Shapes,
        part: &Part,
        out: &mut Shapes,
        meter: &Meter<'_>,
    ) -> Result<(), Error> {
        let Vicinity { extent: window, period } = self.window;
        let mut path = Vec::new();
        for shift in shifts(part.extent, window, period) {
            let mut flush = |path: &mut Vec<Point>| {
                let added = self.to_map.add_path(path, part.dimension, out, meter);
                path.clear();
                added
            };
            if part.dimension == Dimension::Polygon {
                for ring in shapes.paths(part) {
                    reserve(&mut path, ring.len())?;
                    path.extend(ring.iter().map(|point| point.moved(shift)));
                    if !window.holds(part.extent.moved(shift)) {
                        clip_ring(&mut path, window)?;
                    }
                    flush(&mut path)?;
                }
            } else {
                let edges = shapes.edges(part).map(|ends| ends.map(|end| end.moved(shift)));
                for [from, to] in edges.filter_map(|ends| clip_segment(ends, window)) {
                    if path.last() != Some(&from) {
                        flush(&mut path)?;
                        push(&mut path, from)?;
                    }
                    if to != from {
                        push(&mut path, to)?;
                    }
                }
                flush(&mut path)?;
            }
            out.end_part(part.dimension)?;
        }
        Ok(())
    }
}

/// To longitude and latitude, or from them.
struct Leg<'a> {
    projection: &'a LonLat,
    is_inverse: bool,
    /// How far an edge may stray, in the coordinates that it goes to.
    tolerance: f64,
}

/// A point in both coordinates.
#[derive(Clone, Copy)]
struct Vertex {
    given: Point,
    converted: Point,
}

impl Leg<'_> {
    /// Vertices that have no place are left out.
    fn add_path(
        &self,
        path: &[Point],
        dimension: Dimension,
        out: &mut Shapes,
        meter: &Meter<'_>,
    ) -> Result<(), Error> {
        let is_ring = dimension == Dimension::Polygon;
        let closing = path.first().filter(|&first| is_ring && path.last() != Some(first));
        let mut last = None;
        for (at, &given) in path.iter().chain(closing).enumerate() {
            if at % 1024 == 1023 {
                meter.advance(0)?;
            }
            let Some(vertex) = self.convert(given) else { continue };
            last = Some(match last.filter(|_| dimension != Dimension::Point) {
                Some(last) => self.add_edge(last, vertex, MOST_DEPTH, out)?,
                None => out.add_point(vertex.converted).map(|()| vertex)?,
            });
        }
        // A ring round a pole ends a turn from its start, and holds all between it and that pole.
        if let [first, .., last] = *out.open_path()
            && is_ring
            && self.is_inverse
            && (last.x - first.x).abs() > 180.0
        {
            for longitude in [last.x, first.x] {
                out.add_point(Point::new(longitude, 90f64.copysign(first.y)))?;
            }
        }
        out.end_path()
    }

    fn convert(&self, given: Point) -> Option<Vertex> {
        let converted = match self.is_inverse {
            true => self.projection.unproject(given),
            false => self.projection.project(given),
        };
        Some(Vertex { given, converted: converted? })
    }

    /// Longitudes keep rising past 180°, where the projection that they came from has no cut.
    fn following(&self, last: Vertex, mut next: Vertex) -> Vertex {
        if self.is_inverse
            && self.projection.period().is_none()
            && self.projection.sides().is_none()
        {
            next.converted.x = nearest(next.converted.x, last.converted.x, 360.0);
        }
        next
    }

    /// Adds the vertices after `from`, and returns the last.
    fn add_edge(
        &self,
        from: Vertex,
        to: Vertex,
        depth: u32,
        out: &mut Shapes,
    ) -> Result<Vertex, Error> {
        let to = self.following(from, to);
        let apart = |one: Point, other: Point| (one.x - other.x).abs().max((one.y - other.y).abs());
        let length = apart(from.converted, to.converted);
        let angle = if self.is_inverse { length } else { apart(from.given, to.given) };
        // An edge turns by about the angle that it spans on the Earth.
        let may_stray = angle > 1.0 || length * angle.to_radians() > self.tolerance;
        if may_stray && depth > 0 {
            // One point in the middle would miss a bend in the shape of an S.
            let thirds = [1.0 / 3.0, 2.0 / 3.0].map(|share| {
                let vertex =
                    self.following(from, self.convert(from.given.toward(to.given, share))?);
                Some((vertex, apart(vertex.converted, from.converted.toward(to.converted, share))))
            });
            if let [Some((first, one)), Some((second, other))] = thirds
                && one.max(other) > self.tolerance
            {
                let mut ends = [first, second, to].into_iter();
                return ends.try_fold(from, |last, next| self.add_edge(last, next, depth - 1, out));
            }
        }
        out.add_point(to.converted).map(|()| to)
    }
}
