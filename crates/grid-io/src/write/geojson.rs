//! Routes as GeoJSON (RFC 7946). Positions are converted as they are written, and never held.

use std::io::{self, Write};

use grid_core::internal::{CELLS_PER_REPORT, Wrap};
use grid_core::{Vertex, message};

use serde_json::Value;

use super::destination::Destination;
use super::line::{Course, Fact, Line};
use crate::error::any_crs;
use crate::geo::affine::Offset;
use crate::geo::crs::LonLat;
use crate::geo::point::rounded;
use crate::geo::seam::Seam;
use crate::{Crs, Error, Georeference, Point, Warning};

/// Eight decimals of a degree are a millimetre.
const PER_DEGREE: f64 = 1e8;

/// How far, in cells, a line that is drawn may stray from the route's.
const MOST_ERROR: f64 = 0.1;
const ANTIMERIDIAN: Seam = Seam { middle: Point::new(0.0, 0.0), turn: Point::new(360.0, 0.0) };

/// How cells become positions.
struct Positions<'a> {
    georeference: Option<&'a Georeference>,
    /// `None` for the map's own coordinates.
    lon_lat: Option<LonLat>,
    /// A line that was not cut there would be drawn round the world.
    seam: Option<Seam>,
    wrap: Wrap,
    /// For each route, whether it crosses the seam.
    crossings: Vec<bool>,
}

pub(super) fn write(
    lines: &[Line<'_>],
    georeference: Option<&Georeference>,
    wrap: Wrap,
    destination: &Destination,
) -> Result<Vec<Warning>, Error> {
    let crs = georeference.and_then(Georeference::crs);
    let is_placed = georeference.is_some_and(|georeference| !georeference.is_pixels());
    let (lon_lat, seam) = (crs.and_then(LonLat::new), Some(ANTIMERIDIAN));
    let mut positions = Positions { georeference, lon_lat, seam, wrap, crossings: Vec::new() };
    let survey = |positions: &mut Positions<'_>| {
        let fits = positions.survey(lines, destination);
        fits.map_err(|error| Error::from(error).in_file(destination.path()))
    };
    let obstacle = match (crs, &positions.lon_lat) {
        (Some(_), Some(_)) => (!survey(&mut positions)?)
            .then(|| "the route lies outside the area of the map's CRS (check the CRS)".into()),
        (Some(crs), None) => Some(message!["{crs} cannot be converted to within 2 m"]),
        _ if is_placed => Some(message!["the map has no CRS (", any_crs(), " gives it one)"]),
        _ => Some("the map is not georeferenced".into()),
    };
    if obstacle.is_some() {
        let seam = georeference
            .and_then(|it| Seam::of(wrap, |row, col| it.placement.point(Offset::new(row, col))));
        positions = Positions { georeference, lon_lat: None, seam, wrap, crossings: Vec::new() };
        survey(&mut positions)?;
    }
    let epsg = crs.and_then(Crs::epsg).filter(|_| obstacle.is_some());
    destination.write_with(|out| write_collection(lines, &positions, epsg, out))?;

    let held = if is_placed { "map coordinates" } else { "columns and rows" };
    Ok(Vec::from_iter(obstacle.map(|cause| {
        let message = message!["it holds {held}, not longitude and latitude, as ", cause];
        Warning::new(message).in_file(destination.path())
    })))
}

impl Positions<'_> {
    fn of(&self, at: impl Into<Vertex>) -> Option<Point> {
        let vertex = at.into();
        let in_map = match self.georeference {
            Some(georeference) => georeference.rounded_centre(vertex),
            None => Point::new(vertex.col + 0.5, vertex.row + 0.5),
        };
        let Some(lon_lat) = &self.lon_lat else { return Some(in_map) };
        let Point { x, y } = lon_lat.unproject(in_map)?;
        Some(Point::new(
            rounded((x + 180.0).rem_euclid(360.0) - 180.0, PER_DEGREE),
            rounded(y, PER_DEGREE),
        ))
    }

    /// The positions along a route. A line is straight on the map, so its segments are halved until they are
    /// straight in longitude and latitude too.
    fn along(&self, route: Course<'_>) -> impl Iterator<Item = Option<Point>> {
        let (mut vertices, mut last, mut ahead) = (route.vertices(), None, Vec::new());
        std::iter::from_fn(move || {
            let mut next = ahead.pop().or_else(|| vertices.next())?;
            while let Some(middle) = route.line.and(last).and_then(|last| self.bend(last, next)) {
                ahead.push(std::mem::replace(&mut next, middle));
            }
            last = Some(next);
            Some(self.of(next))
        })
    }

    /// The middle of a segment, if a reader would draw it elsewhere.
    fn bend(&self, from: Vertex, to: Vertex) -> Option<Vertex> {
        let cells = libm::hypot(to.row - from.row, to.col - from.col);
        let middle = Vertex::new(from.row.midpoint(to.row), from.col.midpoint(to.col));
        let [start, half, end] =
            [from, middle, to].map(|at| self.lon_lat.as_ref().and(self.of(at)));
        let (start, half, end) = (start?, half?, end?);
        let error = libm::hypot(start.x.midpoint(end.x) - half.x, start.y.midpoint(end.y) - half.y);
        let per_cell = libm::hypot(end.x - start.x, end.y - start.y) / cells;
        let is_bent = error > MOST_ERROR * per_cell + 2.0 / PER_DEGREE
            || ANTIMERIDIAN.cut(start, end).is_some();
        (is_bent && cells > 1.0 && !self.wrap.is_long_way(from, to)).then_some(middle)
    }

    /// Finds the crossings, and says whether every cell has a position.
    fn survey(
        &mut self,
        lines: &[Line<'_>],
        destination: &Destination,
    ) -> Result<bool, grid_core::Error> {
        for line in lines {
            let (mut last, mut crosses) = (None, false);
            for (count, point) in self.along(line.course).enumerate() {
                if count % CELLS_PER_REPORT == 0 {
                    destination.check_cancelled()?;
                }
                let Some(point) = point else { return Ok(false) };
                crosses |=
                    last.replace(point).and_then(|last| self.seam?.cut(last, point)).is_some();
            }
            self.crossings.push(crosses);
        }
        Ok(lines.iter().filter_map(|line| line.pinch).all(|pinch| self.of(pinch).is_some()))
    }
}

fn write_collection(
    lines: &[Line<'_>],
    positions: &Positions<'_>,
    epsg: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(code) = epsg {
        // From the format's 2008 edition. GDAL and QGIS still place the file by it.
        let name = format!("urn:ogc:def:crs:EPSG::{code}");
        write!(out, r#""crs":{{"type":"name","properties":{{"name":"{name}"}}}},"#)?;
    }
    write!(out, r#""features":["#)?;
    for (index, (line, &crosses)) in lines.iter().zip(&positions.crossings).enumerate() {
        writeln!(out, "{}", if index > 0 { "," } else { "" })?;
        write!(out, r#"{{"type":"Feature","properties":{{"feature":"route""#)?;
        for (name, figure) in line.figures.iter().filter(|(name, _)| name != "feature") {
            write!(out, ",{}:{}", Value::from(name.as_str()), json(&figure.0))?;
        }
        write!(out, r#"}},"geometry":"#)?;
        write_line(
            positions.along(line.course).flatten(),
            positions.seam.filter(|_| crosses),
            out,
        )?;
        write!(out, "}}")?;
        if let Some(Point { x, y }) = line.pinch.and_then(|pinch| positions.of(pinch)) {
            writeln!(out, ",")?;
            write!(out, r#"{{"type":"Feature","properties":{{"feature":"pinch"}},"#)?;
            write!(out, r#""geometry":{{"type":"Point","coordinates":[{x},{y}]}}}}"#)?;
        }
    }
    writeln!(out, "]}}")
}

fn json(fact: &Fact) -> Value {
    match fact {
        Fact::Number(number) => Value::from(*number),
        Fact::Integer(integer) => Value::from(*integer),
        Fact::Count(count) => Value::from(*count),
        Fact::Flag(flag) => Value::from(*flag),
        Fact::Word(word) => Value::from(word.as_str()),
    }
}

/// Writes the geometry of a route, in several parts if it has a `seam` to cross.
fn write_line(
    points: impl Iterator<Item = Point>,
    seam: Option<Seam>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut points = points.peekable();
    let Some(mut last) = points.next() else { return write!(out, "null") };
    let (kind, open, close) =
        if seam.is_some() { ("MultiLineString", "[[", "]]") } else { ("LineString", "[", "]") };
    write!(out, r#"{{"type":"{kind}","coordinates":{open}[{},{}]"#, last.x, last.y)?;
    // A line must have two positions, even if the start is the goal.
    let again = points.peek().is_none().then_some(last);
    for point in points.chain(again) {
        if let Some([exit, entry]) = seam.and_then(|seam| seam.cut(last, point)) {
            let [x, y, next_x, next_y] =
                [exit.x, exit.y, entry.x, entry.y].map(|it| rounded(it, PER_DEGREE));
            write!(out, ",[{x},{y}]],[[{next_x},{next_y}]")?;
        }
        write!(out, ",[{},{}]", point.x, point.y)?;
        last = point;
    }
    write!(out, "{close}}}")
}
