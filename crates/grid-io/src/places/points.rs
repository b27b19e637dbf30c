//! Rows of points that make places: `row,col`, `x,y` or `lon,lat`, with ids and costs.

use grid_core::{Cell, message};

use super::collector::Collector;
use super::coordinates::{Coordinates, finite};
use super::id::Naming;
use crate::read::lex::{SAMPLE_ROWS, Text, lines, parse_value};
use crate::read::table::{Schema, Table};
use crate::{Cause, Error, Map, Place, Warning};

const SCHEMA: Schema = Schema {
    values: 2,
    is_value: |field| parse_value(field).is_some(),
    layout: "write a point on each line, under a header that names row,col or x,y or lon,lat",
};

/// Adds a point for each row. `None` if the file has no header that names coordinates.
pub(super) fn parse(
    text: &Text<'_>,
    map: &Map,
    into: &mut Collector<'_>,
) -> Result<Option<Vec<Warning>>, Error> {
    let understood = |(position, names): (usize, Vec<String>)| {
        let find = |x: &[&str], y: &[&str]| Some([column(&names, x)?, column(&names, y)?]);
        Some((Coordinates::named(map, find)?, position, names))
    };
    let Ok(table) = Table::new(text, &SCHEMA) else {
        // With no row, no separator is known.
        let words = |line: &str| {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_').take(1024);
            words.map(str::to_lowercase).collect()
        };
        let has_header =
            lines(text.as_str()).take(SAMPLE_ROWS).map(words).enumerate().find_map(understood);
        let empty = Error::invalid("it has no points below its header").with_mend(SCHEMA.layout);
        return has_header.map_or(Ok(None), |_| Err(empty));
    };
    let Some((found, header, names)) =
        table.headers_without_units().enumerate().filter_map(understood).last()
    else {
        return Ok(None);
    };
    let (coordinates, [x, y]) = found?;
    // A first row with a faulty coordinate has too few numbers to pass for a row.
    if let Some(row) = table.title_with_a_value_below(header) {
        coordinates.point(&row, [x, y]).map_err(|error| error.or_mend(SCHEMA.layout))?;
    }
    let titles = table.titles(header);
    let titles =
        Vec::from_iter(titles.iter().map(|title| if title.is_empty() { "?" } else { title }));
    let Naming { id, name } = Naming::of(&titles, map.places.id_field.as_deref())?;
    let [plain_id, plain_name, cost] = ["id", "name", "cost"].map(|name| column(&names, &[name]));
    let (id, name) = (id.or(plain_id), plain_name.or(name));

    let slices = column(&names, &["slice"]);
    if slices.is_some() != map.shape().is_volume() {
        return Err(match slices {
            Some(_) => Error::invalid("the header names a slice, and the map is flat")
                .with_mend("leave that column out"),
            None => Error::invalid("the header names no slice, and the map is a volume")
                .with_mend("give slice,row,col"),
        });
    }
    let (mut rows, mut first) = (0, None);
    let numeric = Vec::from_iter([x, y].into_iter().chain(cost));
    let warnings = table.with_names(id.or(name)).read(&numeric, |row| {
        let located = |error: Error| error.at(Place::Line(row.line));
        let point = coordinates.point(row, [x, y])?;
        let cost = cost.map(|column| match row.field(column) {
            "" => Ok(0.0),
            _ => finite(row, column, "a cost"),
        });
        let cost = cost.transpose()?;
        let [id, name] =
            [id, name].map(|column| Some(row.name(column?)).filter(|text| !text.is_empty()));
        let place = into.place_of(id.as_deref(), name.as_deref(), rows).map_err(located)?;
        rows += 1;
        first.get_or_insert((point, row.line));
        let position = coordinates.position(point, map).map_err(located)?;
        let slice = slices.map(|column| coordinates.number(row, column)).transpose()?;
        // A position has no slice, so a point in a volume cannot be snapped.
        into.add_shape(place, position.filter(|_| slice.is_none()), cost);
        let slice =
            Some(slice.unwrap_or(0.0)).filter(|it| (0.0..map.shape().slices() as f64).contains(it));
        match position.and_then(|position| map.frame.placement().cell(position)).zip(slice) {
            Some((Cell { row, col, .. }, slice)) => {
                into.add(place, slice as usize * map.shape().rows() + row, col..col + 1, cost)
            }
            None => Ok(()),
        }
    })?;
    match first.filter(|_| into.is_empty()) {
        None => Ok(Some(warnings)),
        Some((point, line)) => {
            let error = coordinates.outside(point, map);
            Err(Error::invalid(format!("no point is on the map: {}", error.cause()))
                .at(Place::Line(line))
                .with_mend(error.mend().cloned().unwrap_or(SCHEMA.layout.into())))
        }
    }
}

/// The error for text that is no table of points, and as a raster gave `error`.
pub(crate) fn neither(error: Error) -> Error {
    use grid_core::Error::{Cancelled, OutOfMemory};
    if let Cause::Core(Cancelled | OutOfMemory { .. }) = error.cause() {
        return error;
    }
    let place = error.place().map_or(String::new(), |place| format!("{place}: "));
    Error::invalid(message![
        "no header names known columns, and it is no raster for this map ({place}",
        error.cause().message(),
        ")"
    ])
    .with_mend(SCHEMA.layout)
}

fn column(names: &[String], spellings: &[&str]) -> Option<usize> {
    spellings.iter().find_map(|spelling| names.iter().position(|name| name == spelling))
}
