//! GeoJSON (RFC 7946) and its sequences (RFC 8142), with the `crs` member of its 2008 edition.
//!
//! No tree is built, which would take many times the memory of the text.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer as _, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use crate::error::quoted;
use crate::geo::crs::system::Axes;
use crate::read::input::Input;
use crate::vector::fields::Fields;
use crate::vector::shapes::{Dimension, Shapes};
use crate::{Crs, Error, Features, Place, Point};

/// Collections nest no deeper in any real file.
const MOST_DEPTH: usize = 16;
/// What stands before each text of a sequence.
const RECORD_SEPARATOR: char = '\x1E';

/// A JSON object whose members are still text.
type Members<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn read(input: &Input, wants_fields: bool) -> Result<Features, Error> {
    input.parse_text(|text| {
        let (mut shapes, mut fields, mut crs) =
            (Shapes::default(), Fields::default(), Crs::from_epsg(4326));
        let mut add = |feature: &Members<'_>| {
            if wants_fields {
                add_fields(feature, shapes.count, &mut fields)?;
            }
            shapes.add_feature(|shapes| match feature.get("geometry") {
                Some(geometry) => add_geometry(geometry, shapes, MOST_DEPTH),
                None => add_parts(feature, shapes, MOST_DEPTH),
            })?;
            input.report(input.len())
        };
        // Some tools write a feature on each line, with no collection around them.
        for record in text.as_str().split(RECORD_SEPARATOR) {
            for object in Deserializer::from_str(record).into_iter::<Members<'_>>() {
                let place = |error: &serde_json::Error| {
                    Place::Line(text.line_of(record) + error.line().max(1) - 1)
                };
                let object = object.map_err(|error| not_json(&error).at(place(&error)))?;
                if let Some(declared) =
                    object.get("crs").filter(|declared| declared.get() != "null")
                {
                    crs = Some(declared_crs(declared));
                }
                match object.get("features") {
                    Some(list) => each_of(list, &mut |feature| add(&members(feature)?))?,
                    None if kind_of(&object) == "FeatureCollection" => {}
                    None => add(&object)?,
                }
            }
        }
        Ok(Features {
            crs: crs.map(Arc::new),
            shapes: shapes.into(),
            fields: fields.into(),
            ..Features::default()
        })
    })
}

/// From a name such as `urn:ogc:def:crs:EPSG::32633`. Of a compound one, the first part is taken.
fn declared_crs(declared: &RawValue) -> Crs {
    let crs: Value = serde_json::from_str(declared.get()).unwrap_or_default();
    let name = match (&crs["properties"]["name"], &crs["properties"]["code"]) {
        (Value::String(name), _) => name.clone(),
        (_, Value::Number(code)) => format!("EPSG:{code}"),
        _ => declared.get().into(),
    };
    let upper = name.to_ascii_uppercase();
    let code = upper.split_once("EPSG").and_then(|(_, rest)| {
        rest.split([',', '+', '&']).next()?.rsplit([':', '/']).next()?.trim().parse().ok()
    });
    let known = Crs::from_wkt(&name)
        .or_else(|| Crs::from_epsg(if upper.contains("CRS84") { 4326 } else { code? }));
    known.unwrap_or_else(|| Crs::undefined(&name, code, Axes::Unknown))
}

/// A feature's own `id` becomes a field with no name.
fn add_fields(feature: &Members<'_>, position: usize, fields: &mut Fields) -> Result<(), Error> {
    let properties = feature.get("properties").and_then(|properties| members(properties).ok());
    let named = properties.iter().flatten().map(|(name, value)| (name.as_str(), value));
    for (name, value) in named.chain(feature.get("id").map(|id| ("", id))) {
        match value.get() {
            "null" => fields.named(name).set(position, ""),
            text if text.starts_with('"') => fields
                .named(name)
                .set(position, &serde_json::from_str::<String>(text).unwrap_or_default()),
            text => fields.named(name).set(position, text),
        }?;
    }
    Ok(())
}

fn add_geometry(geometry: &RawValue, shapes: &mut Shapes, depth: usize) -> Result<(), Error> {
    if geometry.get() == "null" { Ok(()) } else { add_parts(&members(geometry)?, shapes, depth) }
}

fn add_parts(geometry: &Members<'_>, shapes: &mut Shapes, depth: usize) -> Result<(), Error> {
    let (kind, member) =
        (kind_of(geometry), |name| geometry.get(name).copied().unwrap_or(RawValue::NULL));
    let dimension = match kind.strip_prefix("Multi").unwrap_or(kind) {
        "Point" => Dimension::Point,
        "LineString" => Dimension::Line,
        "Polygon" => Dimension::Polygon,
        "GeometryCollection" if depth > 0 => {
            return each_of(member("geometries"), &mut |one| add_geometry(one, shapes, depth - 1));
        }
        "Feature" => return Ok(()),
        "" | "GeometryCollection" => {
            return Err(not_geojson("it has no geometry with a type".into()));
        }
        _ => return Err(not_geojson(format!("{} is not a type of geometry", quoted(kind)))),
    };
    let mut part = |coordinates: &mut Coordinates<'_>| {
        match dimension {
            Dimension::Point => coordinates.position(shapes),
            Dimension::Line => coordinates.list(|vertex| vertex.position(shapes)),
            Dimension::Polygon => coordinates.list(|ring| {
                ring.list(|vertex| vertex.position(shapes))?;
                check_ring(shapes.open_path())?;
                shapes.end_path()
            }),
        }?;
        shapes.end_part(dimension)
    };
    let mut coordinates = Coordinates(member("coordinates").get());
    if kind.starts_with("Multi") { coordinates.list(part) } else { part(&mut coordinates) }
}

fn check_ring(points: &[Point]) -> Result<(), Error> {
    let cause = match points {
        [] => return Ok(()),
        _ if points.len() < 4 => format!("a ring has only {} positions", points.len()),
        [first, .., last] if first != last => {
            format!("the ring that starts at {first} is not closed")
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(cause)
        .with_mend("give a ring three corners or more, and repeat the first at its end"))
}

/// The rest of some nested lists, which are known to be JSON.
struct Coordinates<'a>(&'a str);

impl Coordinates<'_> {
    /// Takes `mark`, if it comes next.
    fn takes(&mut self, mark: char) -> bool {
        self.0.trim_ascii_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        if !self.takes('[') {
            return Err(not_geojson(format!(
                "{} is not a position or a list of them",
                quoted(self.0)
            )));
        }
        while !self.takes(']') {
            item(self)?;
            self.takes(',');
        }
        Ok(())
    }

    /// Any height is dropped, and an empty position is nowhere.
    fn position(&mut self, shapes: &mut Shapes) -> Result<(), Error> {
        let (start, mut numbers, mut count) = (self.0, [f64::NAN; 2], 0);
        let wrong = || {
            not_geojson(format!("{} is not a position, [x, y]", quoted(start.trim_ascii_start())))
        };
        self.list(|rest| {
            let number;
            (number, rest.0) = rest.0.split_at(
                rest.0.bytes().position(|byte| matches!(byte, b',' | b']')).ok_or_else(wrong)?,
            );
            if let Some(slot) = numbers.get_mut(count) {
                *slot = number.trim_ascii().parse().map_err(|_| wrong())?;
            }
            count += 1;
            Ok(())
        })?;
        match count {
            0 => Ok(()),
            1 => Err(wrong()),
            _ => shapes.add_point(Point::new(numbers[0], numbers[1])),
        }
    }
}

fn kind_of<'a>(object: &Members<'a>) -> &'a str {
    object.get("type").map_or("", |kind| kind.get().trim_matches('"'))
}

fn members(object: &RawValue) -> Result<Members<'_>, Error> {
    serde_json::from_str(object.get())
        .map_err(|_| not_geojson(format!("{} is not an object", quoted(object.get()))))
}

/// Hands `take` each item of a `list`.
fn each_of(
    list: &RawValue,
    take: &mut dyn FnMut(&RawValue) -> Result<(), Error>,
) -> Result<(), Error> {
    struct Items<'a>(&'a mut dyn FnMut(&RawValue) -> Result<(), Error>, &'a mut Result<(), Error>);

    impl<'de> Visitor<'de> for Items<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            while self.1.is_ok()
                && let Some(item) = items.next_element()?
            {
                *self.1 = self.0(item);
            }
            Ok(())
        }
    }

    let mut taken = Ok(());
    let parsed = Deserializer::from_str(list.get()).deserialize_seq(Items(take, &mut taken));
    taken.and(parsed.map_err(|_| not_geojson(format!("{} is not a list", quoted(list.get())))))
}

fn not_json(error: &serde_json::Error) -> Error {
    let cause = error.to_string();
    not_geojson(format!(
        "the JSON is damaged ({})",
        quoted(cause.split(" at line ").next().unwrap_or_default())
    ))
}

fn not_geojson(cause: String) -> Error {
    Error::invalid(cause).with_mend("correct it, or export it again as GeoJSON")
}
