//! GeoJSON (RFC 7946), with the `crs` member of its 2008 edition.
//!
//! One feature at a time is parsed into a tree, which takes many times the memory of its text.

use std::collections::BTreeMap;
use std::path::Path;

use grid_core::internal::{push, reserve};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::Input;
use super::features::{DeclaredCrs, Feature, Features, Geometry};
use super::lex::Text;
use crate::error::quoted;
use crate::{Error, Place, Point};

/// The bytes have all been read by then, so a report is only a chance to cancel.
const FEATURES_PER_REPORT: usize = 256;

/// A JSON object whose members are still text.
type Members<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn read(name: &Path, input: &Input) -> Result<Features, Error> {
    input.parse_text(|text| parse(text, name, input))
}

fn parse(text: &Text<'_>, name: &Path, input: &Input) -> Result<Features, Error> {
    let mut file = Features { name: name.into(), crs: DeclaredCrs::LonLat, features: Vec::new() };
    // Some tools write a feature on each line, with no collection around them.
    for object in Deserializer::from_str(text.as_str()).into_iter::<Members<'_>>() {
        let mut object = object.map_err(|error| not_json(&error).at(Place::Line(error.line())))?;
        if let Some(crs) = object.get("crs") {
            file.crs = declared_crs(&tree(crs)?);
        }
        let features = match object.remove("features") {
            Some(list) => serde_json::from_str(list.get())
                .map_err(|_| not_geojson("its features are not a list".into()))?,
            None => Vec::new(),
        };
        let is_lone = object.get("type").is_none_or(|kind| kind.get() != r#""FeatureCollection""#);
        let lone = (is_lone && features.is_empty())
            .then(|| object.into_iter().map(|(name, value)| Ok((name, tree(value)?))).collect());
        for value in features.into_iter().map(tree).chain(lone) {
            let place = Place::Feature(file.features.len());
            let feature =
                value.and_then(|value| feature(&value)).map_err(|error| error.at(place))?;
            push(&mut file.features, feature)?;
            if file.features.len().is_multiple_of(FEATURES_PER_REPORT) {
                input.report(input.len())?;
            }
        }
    }
    Ok(file)
}

fn tree(text: &RawValue) -> Result<Value, Error> {
    serde_json::from_str(text.get()).map_err(|error| not_json(&error))
}

/// From a name such as `urn:ogc:def:crs:EPSG::32633`.
fn declared_crs(crs: &Value) -> DeclaredCrs {
    let name = match (&crs["properties"]["name"], &crs["properties"]["code"]) {
        _ if crs.is_null() => return DeclaredCrs::LonLat,
        (Value::String(name), _) => name.clone(),
        (_, Value::Number(code)) => format!("EPSG:{code}"),
        _ => crs.to_string(),
    };
    let upper = name.trim().to_ascii_uppercase();
    match upper.rsplit([':', '/']).next().unwrap_or_default() {
        "CRS84" | "CRS84H" | "4326" | "4979" => DeclaredCrs::LonLat,
        code => code
            .parse()
            .ok()
            .filter(|_| upper.contains("EPSG"))
            .map_or(DeclaredCrs::Unknown(name), DeclaredCrs::Epsg),
    }
}

/// A bare geometry is a feature with no properties.
fn feature(value: &Value) -> Result<Feature, Error> {
    let property = |name: &str| {
        let properties = value["properties"].as_object()?;
        let in_any_case = || properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        scalar(properties.get(name).or_else(|| Some(in_any_case()?.1))?)
    };
    let id = property("id").or_else(|| property("name")).or_else(|| scalar(&value["id"]));
    let mut feature = Feature { id, cost: property("cost"), parts: Vec::new() };
    match value.get("geometry") {
        Some(Value::Null) => {}
        geometry => add_parts(geometry.unwrap_or(value), &mut feature.parts)?,
    }
    Ok(feature)
}

/// `None` for null and for blank text.
fn scalar(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    };
    Some(text).filter(|text| !text.is_empty())
}

fn add_parts(geometry: &Value, parts: &mut Vec<Geometry>) -> Result<(), Error> {
    let kind = geometry["type"].as_str().unwrap_or_default();
    let part: fn(&Value) -> Result<Geometry, Error> = match kind
        .strip_prefix("Multi")
        .unwrap_or(kind)
    {
        "Point" => |value| position(value).map(Geometry::Point),
        "LineString" => |value| each(value, position).map(Geometry::Line),
        "Polygon" => |value| each(value, ring).map(Geometry::Polygon),
        "GeometryCollection" => {
            return list(&geometry["geometries"])?.iter().try_for_each(|one| add_parts(one, parts));
        }
        "" | "Feature" => return Err(not_geojson("it has no geometry with a type".into())),
        _ => return Err(not_geojson(format!("{} is not a type of geometry", quoted(kind)))),
    };
    let coordinates = &geometry["coordinates"];
    let members = if kind.starts_with("Multi") {
        list(coordinates)?
    } else {
        std::slice::from_ref(coordinates)
    };
    // An empty list of coordinates is a geometry that is nowhere.
    for member in members.iter().filter(|member| !member.as_array().is_some_and(Vec::is_empty)) {
        push(parts, part(member)?)?;
    }
    Ok(())
}

fn ring(value: &Value) -> Result<Vec<Point>, Error> {
    let cause = match each(value, position)? {
        points if points.len() < 4 => format!("a ring has only {} positions", points.len()),
        points if points.first() == points.last() => return Ok(points),
        points => format!("the ring that starts at {} is not closed", points[0]),
    };
    Err(Error::invalid(cause)
        .with_mend("give a ring three corners or more, and repeat the first at its end"))
}

/// Any height is dropped.
fn position(value: &Value) -> Result<Point, Error> {
    let point = value[0].as_f64().zip(value[1].as_f64()).map(|(x, y)| Point::new(x, y));
    point.ok_or_else(|| {
        not_geojson(format!("{} is not a position, [x, y]", quoted(value.to_string())))
    })
}

fn each<T>(value: &Value, parse: fn(&Value) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    let (items, mut parsed) = (list(value)?, Vec::new());
    reserve(&mut parsed, items.len())?;
    items.iter().try_for_each(|item| parse(item).map(|item| parsed.push(item)))?;
    Ok(parsed)
}

fn list(value: &Value) -> Result<&[Value], Error> {
    let items = value.as_array().map(Vec::as_slice);
    items.ok_or_else(|| not_geojson(format!("{} is not a list", quoted(value.to_string()))))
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
