//! Routes as GeoJSON (RFC 7946).

use std::io::{self, Write};

use grid_core::Cell;
use grid_core::internal::reserve;
use serde_json::Value;

use super::Destination;
use super::route::{Fact, Line};
use crate::geo::LonLat;
use crate::{Crs, Error, Georeference, Point, Warning};

/// A route, as positions.
struct Placed<'a> {
    line: &'a Line<'a>,
    /// More than one where the route crosses the 180th meridian.
    parts: Vec<Vec<Point>>,
    pinch: Option<Point>,
}

pub(super) fn write(
    lines: &[&Line<'_>],
    georeference: Option<&Georeference>,
    destination: &Destination,
) -> Result<Vec<Warning>, Error> {
    let crs = georeference.and_then(Georeference::crs);
    let in_map = |cell: Cell| match georeference {
        Some(georeference) => georeference.rounded_centre(cell),
        None => Point::new(cell.col as f64, cell.row as f64),
    };
    let converted = match crs.map(LonLat::new) {
        Some(Some(lon_lat)) => place(lines, |cell| lon_lat.convert(in_map(cell)))?
            .ok_or("the route lies outside the area of the map's CRS (check the CRS)".into()),
        Some(None) => Err(format!(
            "{} cannot be converted to within 2 m",
            crs.map(Crs::to_string).unwrap_or_default()
        )),
        None if georeference.is_some() => {
            Err("the map has no CRS (--crs EPSG:N gives it one)".into())
        }
        None => Err("the map is not georeferenced".to_string()),
    };
    let (routes, epsg, warnings) = match converted {
        Ok(mut routes) => {
            for route in &mut routes {
                route.parts =
                    route.parts.iter().flat_map(|part| cut_at_antimeridian(part)).collect();
            }
            (routes, None, Vec::new())
        }
        Err(cause) => {
            let held = if georeference.is_some() { "map coordinates" } else { "columns and rows" };
            let message = format!("it holds {held}, not longitude and latitude, as {cause}");
            let routes = place(lines, |cell| Some(in_map(cell)))?.unwrap_or_default();
            (
                routes,
                crs.and_then(Crs::epsg),
                vec![Warning::new(message).in_file(destination.path())],
            )
        }
    };
    destination.write_with(|out| write_collection(&routes, epsg, out))?;
    Ok(warnings)
}

/// `None` if some cell has no position.
fn place<'a>(
    lines: &[&'a Line<'a>],
    position: impl Fn(Cell) -> Option<Point>,
) -> Result<Option<Vec<Placed<'a>>>, Error> {
    let mut routes = Vec::new();
    for &line in lines {
        let mut points = Vec::new();
        reserve(&mut points, line.cells.len())?;
        points.extend(line.cells.iter().map_while(|&cell| position(cell)));
        let pinch = line.pinch.and_then(&position);
        if points.len() < line.cells.len() || pinch.is_some() != line.pinch.is_some() {
            return Ok(None);
        }
        routes.push(Placed { line, parts: vec![points], pinch });
    }
    Ok(Some(routes))
}

/// Uncut, a step from 179° to −179° would be drawn right round the world.
fn cut_at_antimeridian(points: &[Point]) -> Vec<Vec<Point>> {
    let (mut parts, mut part) = (Vec::new(), Vec::<Point>::new());
    for &point in points {
        if let Some(&last) = part.last().filter(|last| (last.x - point.x).abs() > 180.0) {
            let edge = 180f64.copysign(last.x);
            let across = point.x + 2.0 * edge - last.x;
            let share = if across == 0.0 { 0.0 } else { (edge - last.x) / across };
            let y = last.y + share * (point.y - last.y);
            part.push(Point::new(edge, y));
            parts.push(std::mem::replace(&mut part, vec![Point::new(-edge, y)]));
        }
        part.push(point);
    }
    parts.push(part);
    parts
}

fn write_collection(
    routes: &[Placed<'_>],
    epsg: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(code) = epsg {
        // From the format's 2008 edition. GDAL and QGIS still place the file by it.
        let name = format!("urn:ogc:def:crs:EPSG::{code}");
        write!(out, r#""crs":{{"type":"name","properties":{{"name":"{name}"}}}},"#)?;
    }
    write!(out, r#""features":"#)?;
    write_list(routes, out, |route, out| {
        writeln!(out)?;
        write!(out, r#"{{"type":"Feature","properties":{{"feature":"route""#)?;
        for (name, figure) in route.line.figures.iter().filter(|(name, _)| name != "feature") {
            write!(out, ",{}:{}", Value::from(name.as_str()), json(&figure.0))?;
        }
        write!(out, r#"}},"geometry":"#)?;
        if let [part] = &route.parts[..] {
            write!(out, r#"{{"type":"LineString","coordinates":"#)?;
            write_line(part, out)?;
        } else {
            write!(out, r#"{{"type":"MultiLineString","coordinates":"#)?;
            write_list(&route.parts, out, |part, out| write_line(part, out))?;
        }
        write!(out, "}}}}")?;
        if let Some(pinch) = &route.pinch {
            writeln!(out, ",")?;
            write!(out, r#"{{"type":"Feature","properties":{{"feature":"pinch"}},"#)?;
            write!(out, r#""geometry":{{"type":"Point","coordinates":"#)?;
            write_position(pinch, out)?;
            write!(out, "}}}}")?;
        }
        Ok(())
    })?;
    writeln!(out, "}}")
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

fn write_line(points: &[Point], out: &mut dyn Write) -> io::Result<()> {
    match *points {
        // A line must have two positions, even if the start is the goal.
        [only] => write_list(&[only, only], out, write_position),
        _ => write_list(points, out, write_position),
    }
}

fn write_position(point: &Point, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[{},{}]", point.x, point.y)
}

fn write_list<T>(
    items: &[T],
    out: &mut dyn Write,
    write_item: impl Fn(&T, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.iter().enumerate() {
        out.write_all(if index > 0 { b"," } else { b"" })?;
        write_item(item, out)?;
    }
    out.write_all(b"]")
}
