//! Rows of `grade,factor`.

use std::path::Path;

use grid_core::internal::push;

use super::source::Source;
use super::table::{Row, Schema, Table, read_text};
use crate::read::lex::{Text, parse_value};
use crate::{Error, Place, Warning};

const SCHEMA: Schema = Schema {
    values: 2,
    is_value: |field| percent(field).is_some(),
    layout: "write rows of grade,factor under a header of those two words, with grades in percent",
};

/// How much dearer a step is at each grade: the user's own cost of slopes.
///
/// ```
/// use grid_io::{GradeTable, Source};
///
/// let table = GradeTable::read(Source::bytes("cart", "grade,factor\n10%,3\n0,1\n-10%,1.5"))?;
/// assert_eq!(table.rows(), [[-10.0, 1.5], [0.0, 1.0], [10.0, 3.0]]);
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct GradeTable {
    rows: Vec<[f64; 2]>,
    warnings: Vec<Warning>,
}

struct Entry {
    grade: f64,
    factor: f64,
    line: usize,
}

impl Entry {
    fn of(row: &Row<'_>, [grade_column, factor_column]: [usize; 2]) -> Result<Self, Error> {
        let grade = percent(row.field(grade_column)).filter(|grade| grade.is_finite());
        let grade = grade.ok_or_else(|| row.wrong(grade_column, "a grade in percent"))?;
        let factor = parse_value(row.field(factor_column)).filter(|it| (0.0..=1e100).contains(it));
        let mend = "write a number from 0 to 1e100; grades outside the table are forbidden";
        let factor = factor.ok_or_else(|| row.wrong(factor_column, "a factor").or_mend(mend))?;
        // Adding 0 makes −0 sort as 0.
        Ok(Self { grade: grade + 0.0, factor, line: row.line })
    }
}

impl GradeTable {
    /// Reads rows of `grade,factor` in any order, with grades in percent and negative downhill.
    ///
    /// Any separator and encoding that a text grid may have will do. A header that names the two
    /// columns lets them stand in any order among others.
    pub fn read(source: impl Into<Source>) -> Result<Self, Error> {
        read_text(source.into(), |text, input| Self::parse(text, input.name()))
    }

    /// Each `[grade, factor]`, by rising grade, as `SlopeCost::table` of `grid-paths` takes them.
    pub fn rows(&self) -> &[[f64; 2]] {
        &self.rows
    }

    /// What may have been taken otherwise than it was meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn parse(text: &Text<'_>, path: &Path) -> Result<Self, Error> {
        let table = Table::new(text, &SCHEMA)?;
        let columns = columns(&table)?;
        let mut entries = Vec::new();
        let mut warnings =
            table.read(&columns, |row| Ok(push(&mut entries, Entry::of(row, columns)?)?))?;

        entries.sort_unstable_by(|a, b| a.grade.total_cmp(&b.grade).then(a.line.cmp(&b.line)));
        let mut rows = Vec::new();
        for same in entries.chunk_by(|a, b| a.grade == b.grade) {
            let Entry { grade, factor, line } = same[0];
            if let Some(other) = same.iter().find(|other| other.factor != factor) {
                let cause = format!("the grade {grade} has another factor on line {line}");
                return Err(Error::invalid(cause)
                    .at(Place::Line(other.line))
                    .with_mend("keep one of the two"));
            }
            push(&mut rows, [grade, factor])?;
        }
        warnings.extend(doubt(&rows));
        let warnings = warnings.into_iter().map(|warning| warning.in_file(path)).collect();
        Ok(Self { rows, warnings })
    }
}

/// A number, which a spreadsheet may have saved with its percent sign.
fn percent(field: &str) -> Option<f64> {
    parse_value(field.strip_suffix('%').unwrap_or(field).trim_end())
}

/// The columns of the grade and the factor.
fn columns(table: &Table<'_>) -> Result<[usize; 2], Error> {
    let find = |names: &[String], words: &[&str]| {
        words.iter().find_map(|word| names.iter().position(|name| name.starts_with(word)))
    };
    let named = table.headers().filter_map(|names| {
        let grade = find(&names, &["grade", "gradient", "percent", "slope", "angle", "degree"])?;
        let factor = find(&names, &["factor", "cost", "multipl", "weight"])?;
        let is_angle = names[grade].contains("deg") || names[grade].starts_with("angle");
        Some(([grade, factor], is_angle))
    });
    match named.last() {
        Some((_, true)) => {
            Err(Error::invalid("the header names angles, and grades are in percent")
                .with_mend("write 100 × tan(angle) in a column called grade"))
        }
        Some((columns, false)) => Ok(columns),
        None => table.value_columns(),
    }
}

/// The warning for a table that forbids far more than its writer may expect.
fn doubt(rows: &[[f64; 2]]) -> Option<Warning> {
    let ([lowest, _], [highest, _]) = (*rows.first()?, *rows.last()?);
    let message = if lowest >= 0.0 {
        "it has no negative grade, so every step downhill is forbidden; add rows for those"
    } else if highest.max(-lowest) <= 1.0 {
        "its grades are in percent, so every step steeper than 1% is forbidden; write 0.25 as 25"
    } else {
        return None;
    };
    Some(Warning::new(message))
}
