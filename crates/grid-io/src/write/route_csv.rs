//! Routes as CSV: a row for each cell, or for each route.

use std::io::{self, Write};

use super::line::{Fact, Figure, Line};
use crate::{Georeference, Point};

pub(super) fn write_cells(
    lines: &[Line<'_>],
    georeference: Option<&Georeference>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let several = lines.len() > 1;
    let coordinates = if georeference.is_some() { ",x,y" } else { "" };
    let slice = if lines.iter().any(Line::is_in_volume) { "slice," } else { "" };
    writeln!(out, "{slice}row,col{coordinates}{}", if several { ",route" } else { "" })?;
    for (number, line) in lines.iter().enumerate() {
        for (at, vertex) in line.course.vertices().enumerate() {
            if let Some(slice) = line.course.cells.get(at).and_then(|cell| cell.slice()) {
                write!(out, "{slice},")?;
            }
            write!(out, "{},{}", vertex.row, vertex.col)?;
            if let Some(georeference) = georeference {
                let Point { x, y } = georeference.rounded_centre(vertex);
                write!(out, ",{x},{y}")?;
            }
            if several {
                write!(out, ",{number}")?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

pub(super) fn write_table(
    columns: &[&str],
    rows: &mut dyn Iterator<Item = Vec<Option<Figure>>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}", Vec::from_iter(columns.iter().map(|name| as_text(name))).join(","))?;
    for row in rows {
        let fields = row.iter().map(|it| it.as_ref().map(|it| field(&it.0)).unwrap_or_default());
        writeln!(out, "{}", Vec::from_iter(fields).join(","))?;
    }
    Ok(())
}

fn field(fact: &Fact) -> String {
    match fact {
        Fact::Number(number) if number.is_finite() => {
            zmij::Buffer::new().format_finite(*number).into()
        }
        Fact::Number(_) => String::new(),
        Fact::Integer(integer) => integer.to_string(),
        Fact::Count(count) => count.to_string(),
        Fact::Flag(flag) => flag.to_string(),
        Fact::Word(word) => as_text(word),
    }
}

/// `word` as a field that a spreadsheet neither splits nor runs.
fn as_text(word: &str) -> String {
    let is_formula = word.trim_start().starts_with(['=', '+', '-', '@'])
        && !word.parse().is_ok_and(f64::is_finite);
    let word = if is_formula { format!("'{word}") } else { word.into() };
    // Where commas are decimal, a spreadsheet splits at semicolons.
    if word.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        word
    }
}
