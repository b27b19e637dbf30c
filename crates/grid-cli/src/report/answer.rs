//! An answer as named fields, which become JSON and the properties of GeoJSON.

use std::io::{self, Write};

use grid_core::Cell;
use grid_io::{Georeference, Point, RouteWriter};
use serde::{Serialize, Serializer};

use crate::site::Site;

/// A route, whichever question it answers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trace<'a> {
    pub(crate) cells: &'a [Cell],
    pub(crate) length: f64,
    pub(crate) waypoints: Option<&'a [Cell]>,
    pub(crate) pinch: Option<Cell>,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(cells: &'a [Cell], length: f64) -> Self {
        Self { cells, length, waypoints: None, pinch: None }
    }

    pub(crate) fn steps(self) -> usize {
        self.cells.len().saturating_sub(1)
    }

    /// The waypoints if they were asked for, and otherwise the cells.
    fn line(self) -> &'a [Cell] {
        self.waypoints.unwrap_or(self.cells)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Field<'a> {
    Null,
    Flag(bool),
    /// Infinity is `null`.
    Number(f64),
    Integer(i128),
    Word(String),
    Cell(Cell),
    Cells(&'a [Cell]),
    Centres(&'a [Cell], &'a Georeference),
    List(Vec<Field<'a>>),
    Object(Answer<'a>),
}

/// The fields keep the order in which they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answer<'a> {
    fields: Vec<(&'static str, Field<'a>)>,
    trace: Option<Trace<'a>>,
}

impl<'a> Answer<'a> {
    pub(crate) fn with_status(status: &str) -> Self {
        Self::default().with("status", status)
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Field<'a>>) -> Self {
        self.fields.push((name, value.into()));
        self
    }

    /// Leaves the field out if there is no value.
    pub(crate) fn with_some(self, name: &'static str, value: Option<impl Into<Field<'a>>>) -> Self {
        value.into_iter().fold(self, |answer, value| answer.with(name, value))
    }

    /// Adds the fields of `other`.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.fields.extend(other.fields);
        Self { trace: self.trace.or(other.trace), ..self }
    }

    /// Adds the fields that every route has.
    pub(crate) fn with_route(self, trace: Trace<'a>, site: &'a Site) -> Self {
        Self { trace: Some(trace), ..self }
            .with_some("pinch", trace.pinch)
            .with("length", trace.length)
            .with("steps", trace.steps())
            .with("cells", Field::Cells(trace.cells))
            .with_some("waypoints", trace.waypoints.map(Field::Cells))
            .with_some("points", site.georeference().map(|it| Field::Centres(trace.line(), it)))
    }

    /// The route, if the answer is one.
    pub(crate) fn trace(&self) -> Option<Trace<'a>> {
        self.trace
    }

    /// Writes one line of JSON.
    pub(crate) fn write_line(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")
    }

    /// The route, or those of a front, each with its figures. `None` if there is no route.
    pub(crate) fn route_writer(&self) -> Option<RouteWriter<'a>> {
        let lists = self.fields.iter().filter_map(|(_, field)| match field {
            Field::List(items) => Some(items),
            _ => None,
        });
        let entries = lists.flatten().filter_map(|item| match item {
            Field::Object(entry) => Some(entry),
            _ => None,
        });
        let routes = [self].into_iter().chain(entries).filter_map(|it| Some((it, it.trace?)));
        routes.fold(None, |writer: Option<RouteWriter<'a>>, (answer, trace)| {
            let writer = match writer {
                Some(writer) => writer.and_route(trace.line()),
                None => RouteWriter::new(trace.line()),
            };
            Some(answer.add_figures(self.add_figures(writer.pinch(trace.pinch))))
        })
    }

    fn add_figures(&self, writer: RouteWriter<'a>) -> RouteWriter<'a> {
        self.fields.iter().fold(writer, |writer, (name, field)| match *field {
            Field::Flag(flag) => writer.figure(name, flag),
            Field::Number(number) => writer.figure(name, number),
            Field::Integer(integer) => match i64::try_from(integer) {
                Ok(integer) => writer.figure(name, integer),
                Err(_) => writer.figure(name, integer as f64),
            },
            Field::Word(ref word) => writer.figure(name, word.as_str()),
            _ => writer,
        })
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.fields.iter().map(|(name, field)| (name, field)))
    }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match *self {
            Self::Null => out.serialize_none(),
            Self::Flag(flag) => out.serialize_bool(flag),
            Self::Number(whole) if whole.fract() == 0.0 && whole.abs() <= EXACT => {
                out.serialize_i64(whole as i64)
            }
            Self::Number(number) => out.serialize_f64(number),
            Self::Integer(integer) => out.serialize_i128(integer),
            Self::Word(ref word) => out.serialize_str(word),
            Self::Cell(cell) => [cell.row, cell.col].serialize(out),
            Self::Cells(cells) => out.collect_seq(cells.iter().map(|cell| [cell.row, cell.col])),
            Self::Centres(cells, place) => out.collect_seq(cells.iter().map(|&cell| {
                let Point { x, y } = place.rounded_centre(cell);
                [x, y]
            })),
            Self::List(ref items) => items.serialize(out),
            Self::Object(ref answer) => answer.serialize(out),
        }
    }
}

macro_rules! fields {
    ($($type:ty => $field:expr),*) => {
        $(impl<'a> From<$type> for Field<'a> {
            fn from(value: $type) -> Self {
                $field(value)
            }
        })*
    };
}

fields! {
    bool => Field::Flag,
    f64 => Field::Number,
    i128 => Field::Integer,
    usize => |count| Field::Integer(count as i128),
    String => Field::Word,
    &str => |word: &str| Field::Word(word.into()),
    Cell => Field::Cell,
    Answer<'a> => Field::Object
}

impl<'a, T: Into<Field<'a>>> From<Option<T>> for Field<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<'a, T: Into<Field<'a>>> From<Vec<T>> for Field<'a> {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
