//! The routes of many pairs or queries, as one file.

use grid_io::{Destination, OutputFormat, RouteWriter};

use crate::answer::Field;
use crate::set::Set;
use crate::{Answer, Result, Trip, TripLabel};

const PAIR_COLUMNS: &[&str] = &["from", "to", "cost", "length"];

/// Writes the costs of all pairs, with their `lengths`, as CSV.
pub(super) fn write_matrix(answer: &Answer, lengths: &[f64], file: &Destination) -> Result<()> {
    let figures = answer.costs.iter().flatten().flatten().zip(lengths);
    let mut rows = answer.pairs().zip(figures).map(|((from, to), (cost, length))| {
        vec![from.figure(), to.figure(), cost.figure(), length.figure()]
    });
    Ok(RouteWriter::write_table(PAIR_COLUMNS, &mut rows, file)?)
}

/// A CSV file has a line for every trip. A map has none for a pair with no route, or from a place
/// to itself.
pub(super) fn writer<'a>(
    trips: &'a [Trip],
    answer: &Answer,
    format: OutputFormat,
) -> RouteWriter<'a> {
    let columns: &[&str] = match trips.first().map(|trip| &trip.label) {
        Some(TripLabel::Query(_)) => &["name", "cost", "length"],
        _ => PAIR_COLUMNS,
    };
    let is_kept = |trip: &&Trip| match &trip.label {
        TripLabel::Pair(from, to) if format != OutputFormat::Csv => {
            trip.route.steps.is_some_and(|steps| steps > 0 || from != to)
        }
        _ => true,
    };
    trips.iter().filter(is_kept).fold(
        RouteWriter::table(columns),
        |writer, Trip { label, route }| {
            let ids = match label {
                TripLabel::Pair(from, to) => vec![from, to],
                TripLabel::Query(name) => vec![name],
            };
            let writer = writer
                .and_route(route.corners().unwrap_or_default())
                .set(route.line.as_deref(), RouteWriter::line);
            let writer = columns.iter().zip(ids).fold(writer, |writer, (column, id)| {
                writer.set(id.figure(), |writer, id| writer.figure(column, id))
            });
            route.add_figures(writer).set(answer.unit.figure(), |it, unit| it.figure("unit", unit))
        },
    )
}
