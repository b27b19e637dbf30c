//! Rows of `value,cost`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use grid_core::internal::{Element, push, setting};
use grid_core::message;

use super::source::Source;
use super::table::{Row, Schema, Table, read_text};
use crate::raster::cost_table::is_rate;
use crate::raster::value_list::parse_range;
use crate::read::lex::{Text, parse_value};
use crate::{CostTable, Error, Place, ValueList, Warning};

/// No real table has more, so a raster that is given by mistake is refused early.
const MOST_CLASSES: usize = 1 << 20;

const SCHEMA: Schema = Schema {
    values: 2,
    is_value: |field| is_wall(field) || parse_value(field).is_some() || classes(field).is_some(),
    layout: "write rows of value,cost under a header of those two words",
};

/// As [`SCHEMA`], where the classes are words.
const NAMED: Schema = Schema { values: 1, ..SCHEMA };

/// A rate, or infinity for `wall`.
pub(crate) fn parse_rate(field: &str) -> Option<f64> {
    if is_wall(field) {
        Some(f64::INFINITY)
    } else {
        parse_value(field).filter(|&rate| is_rate(rate))
    }
}

fn cost_in(row: &Row<'_>, column: usize) -> Result<f64, Error> {
    parse_rate(row.field(column)).ok_or_else(|| {
        row.wrong(column, "a cost").or_mend("write a number from 0 to 1e100, or wall")
    })
}

fn is_wall(field: &str) -> bool {
    field.eq_ignore_ascii_case("wall")
}

/// One class, or a range such as `10..25`, `25..` or `0,5..1,5`.
fn classes(field: &str) -> Option<RangeInclusive<f64>> {
    match parse_value(field) {
        Some(class) => (!class.is_nan()).then_some(class..=class),
        None if field.contains("..") => {
            parse_range(&field.replace(',', ".").replace('−', "-")).ok()
        }
        None => None,
    }
}

impl CostTable {
    /// Reads rows of `value,cost`, where a value may be a [range](Self::range) such as `10..25` or
    /// `25..`, and a cost may be `wall`. Or else every value is a [word](Self::named).
    ///
    /// Any separator and encoding that a text grid may have will do. A header that names the two
    /// columns lets them stand in any order among others.
    pub fn read(source: impl Into<Source>) -> Result<Self, Error> {
        read_text(source.into(), |text, input| {
            let (mut table, warnings) =
                parse(text).or_else(|error| parse_named(text).unwrap_or(Err(error)))?;
            table.warnings =
                warnings.into_iter().map(|warning| warning.in_file(input.name())).collect();
            table.file = input.path().map(Into::into);
            Ok(table)
        })
    }
}

/// The columns of the class and the cost.
fn columns(rows: &Table<'_>) -> Result<[usize; 2], Error> {
    let find = |names: &[String], words: &[&str]| {
        let exact = |word: &&str| names.iter().position(|name| name == word);
        let loose = |word: &&str| names.iter().position(|name| name.starts_with(word));
        words.iter().find_map(exact).or_else(|| words.iter().find_map(loose))
    };
    let named =
        rows.headers().filter(|names| names.iter().filter(|name| !name.is_empty()).count() > 1);
    let named = named.filter_map(|names| {
        let cost = find(&names, &["cost", "rate", "resistance", "friction", "weight"])?;
        Some((find(&names, &["value", "code", "id", "class"]).filter(|&class| class != cost), cost))
    });
    match (named.last(), rows.value_columns()) {
        (Some((_, cost)), Ok([first, class])) if cost == first => Ok([class, cost]),
        (Some((_, cost)), Ok([class, second])) if cost == second => Ok([class, cost]),
        (Some((Some(class), cost)), _) => Ok([class, cost]),
        (_, by_position) => by_position,
    }
}

/// `None` unless each row, up to any fault, is a word and one number.
fn parse_named(text: &Text<'_>) -> Option<Result<(CostTable, Vec<Warning>), Error>> {
    let (rows, mut rates) = (Table::new(text, &NAMED).ok()?, HashMap::new());
    let ([cost_column], mut has_words) = (rows.value_columns().ok()?, false);
    let warnings = rows.read(&[cost_column], |row| {
        let column = usize::from(cost_column == 0);
        let is_word = row.field(column).contains(char::is_alphabetic) && rates.len() < MOST_CLASSES;
        has_words = is_word;
        if is_word && rates.insert(row.name(column), cost_in(row, cost_column)?).is_none() {
            Ok(())
        } else {
            Err(row.wrong(column, "a new word"))
        }
    });
    let table =
        rates.iter().fold(CostTable::new(), |table, (class, &rate)| table.named(class, rate));
    has_words.then(|| Ok((table, warnings?)))
}

fn parse(text: &Text<'_>) -> Result<(CostTable, Vec<Warning>), Error> {
    let rows = Table::new(text, &SCHEMA)?;
    let [class_column, cost_column] = columns(&rows)?;
    let mut table = CostTable::new();
    let (mut seen, mut lines) = (HashMap::new(), Vec::new());
    let warnings = rows.read(&[class_column, cost_column], |row| {
        let class = classes(row.field(class_column));
        let class = class.ok_or_else(|| {
            row.wrong(class_column, "a class (a number, or a range such as 10..25)")
        })?;
        let rate = cost_in(row, cost_column)?;
        let bytes = 2 * seen.len() * size_of::<([u64; 2], (usize, f64))>();
        seen.try_reserve(1).map_err(|_| grid_core::Error::OutOfMemory { bytes })?;
        let (line, earlier) =
            *seen.entry([class.start().to_key(), class.end().to_key()]).or_insert((row.line, rate));
        if earlier != rate {
            let class = ValueList::new().range(class);
            let cause = format!("the class {class} has another cost on line {line}");
            return Err(Error::invalid(cause)
                .at(Place::Line(row.line))
                .with_mend("keep one of the two"));
        }
        if seen.len() > MOST_CLASSES {
            return Err(Error::invalid(format!("there are over {MOST_CLASSES} classes"))
                .with_mend(message!["give a raster of rates as ", setting("costs")]));
        }
        if line == row.line {
            table.reserve_one()?;
            push(&mut lines, line)?;
            table = std::mem::take(&mut table).range(class, rate);
        }
        Ok(())
    })?;
    table.check_overlaps(|entry| Some(lines[entry]))?;
    Ok((table, warnings))
}
