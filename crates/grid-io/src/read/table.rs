//! A table of a few columns, as spreadsheets and people write it.

use grid_core::Monitor;

use super::input::Input;
use super::source::{Opened, Source};
use crate::error::quoted;
use crate::read::lex::{
    Decimals, Heading, LOST, LineKind, SAMPLE_ROWS, Separator, Skipped, Text, has_thousands_marks,
    is_blank, is_garbled_number, is_spreadsheet_error, lines, parse_value, records,
};
use crate::{Error, Place, Warning};

/// Fields past this many are ignored, so that a raster given by mistake takes little memory.
const MOST_FIELDS: usize = 1024;

/// What a kind of table holds.
pub(crate) struct Schema {
    /// How many values a row has at least.
    pub(crate) values: usize,
    pub(crate) is_value: fn(&str) -> bool,
    /// The mend for a file that is laid out otherwise.
    pub(crate) layout: &'static str,
}

/// A table whose separator and first row have been found.
pub(crate) struct Table<'a> {
    text: &'a Text<'a>,
    schema: &'a Schema,
    separator: Separator,
    heading: Heading<'a>,
    first_row: Row<'a>,
    decimals: Decimals<'a>,
    /// The column of names that go into the answer.
    names: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Row<'a> {
    /// Counted from 1.
    pub(crate) line: usize,
    text: &'a str,
    /// Without the empty ones at the end.
    pub(crate) fields: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn new(line: usize, text: &'a str, separator: Separator) -> Self {
        let is_outside_quotes = |&at: &usize| text[..at].matches('"').count().is_multiple_of(2);
        let comment = text.find(" # ").filter(is_outside_quotes);
        let uncommented = &text[..comment.unwrap_or(text.len())];
        let mut fields = Vec::from_iter(separator.split(uncommented).take(MOST_FIELDS));
        let is_quoted_name =
            text.starts_with('"') && fields.get(1).is_some_and(|next| !next.is_empty());
        let starts_comment = |first: &&str| first.starts_with('#') && !is_spreadsheet_error(first);
        if fields.first().is_some_and(starts_comment) && !is_quoted_name {
            fields.clear();
        }
        fields.truncate(
            fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1),
        );
        Self { line, text, fields }
    }

    pub(crate) fn field(&self, column: usize) -> &'a str {
        self.fields.get(column).copied().unwrap_or_default()
    }

    /// A field of free text, in which a doubled quote stands for one.
    pub(crate) fn name(&self, column: usize) -> String {
        self.field(column).replace("\"\"", "\"")
    }

    /// The error for a field that is not what was `expected`.
    pub(crate) fn wrong(&self, column: usize, expected: &str) -> Error {
        let cause = match self.field(column) {
            "" => format!("field {} is empty, and must be {expected}", column + 1),
            field => format!("{} is not {expected}", quoted(field)),
        };
        let error = Error::invalid(cause).at(Place::Line(self.line));
        let field = self.field(column);
        if has_thousands_marks(field) && parse_value(field).is_none() {
            return error.with_mend("save the numbers with no thousands separator");
        }
        error
    }
}

impl<'a> Table<'a> {
    pub(crate) fn new(text: &'a Text<'a>, schema: &'a Schema) -> Result<Self, Error> {
        let filled = || records(text.as_str()).filter(|line| !is_blank(line));
        let values =
            |row: &Row<'_>| row.fields.iter().filter(|field| (schema.is_value)(field)).count();
        // Numbers that cannot be read still make a row, so that the error can say what is wrong.
        let is_full = |row: &Row<'_>| {
            let is_meant_as_value = |field: &&&str| {
                (schema.is_value)(field) || has_thousands_marks(field) || is_garbled_number(field)
            };
            row.fields.iter().filter(is_meant_as_value).count() >= schema.values
        };
        let vote = |line| Separator::candidates(line).find(|&by| is_full(&Row::new(0, line, by)));
        let separator = (filled().next().and_then(Separator::declared_by))
            .or_else(|| {
                Separator::elect(&Vec::from_iter(filled().filter_map(vote).take(SAMPLE_ROWS)))
            })
            .or_else(|| Separator::candidates(filled().last()?).next())
            .unwrap_or(Separator::COMMA);

        // A line that starts with a value is a row, however wrong the rest of it is.
        let is_row = |row: &Row<'_>| {
            let first = row.fields.iter().find(|field| !field.is_empty());
            let filled = row.fields.iter().filter(|field| !field.is_empty()).count();
            is_full(row)
                || 2 * values(row) > filled
                || first.is_some_and(|first| (schema.is_value)(first))
        };
        let heading = Heading::find(text, text.as_str(), |line, _| {
            let row = Row::new(0, line, separator);
            if is_blank(line) || row.fields.is_empty() || Separator::declared_by(line).is_some() {
                LineKind::Blank
            } else if is_row(&row) {
                LineKind::Row
            } else {
                LineKind::Title
            }
        });
        let heading = heading.ok_or_else(|| {
            Error::invalid("the table is empty: no line is a row of numbers")
                .with_mend(schema.layout)
        })?;
        let first_row = Row::new(text.line_of(heading.first_row), heading.first_row, separator);
        Ok(Self {
            text,
            schema,
            separator,
            heading,
            first_row,
            decimals: Decimals::default(),
            names: None,
        })
    }

    /// Says that `column` holds names, so that one which lost a letter gets a warning.
    pub(crate) fn with_names(self, column: Option<usize>) -> Self {
        Self { names: column, ..self }
    }

    /// Each line above the rows as names: in lower case, with only letters and digits.
    pub(crate) fn headers(&self) -> impl Iterator<Item = Vec<String>> {
        self.headers_up_to(&[])
    }

    /// As [`headers`](Self::headers), without what is in brackets, such as the unit of `x (m)`.
    pub(crate) fn headers_without_units(&self) -> impl Iterator<Item = Vec<String>> {
        self.headers_up_to(&['(', '['])
    }

    /// The header at `position` among the [headers](Self::headers), as it is written.
    pub(crate) fn titles(&self, position: usize) -> Vec<&'a str> {
        self.header_fields().nth(position).unwrap_or_default()
    }

    fn headers_up_to(&self, ends: &'static [char]) -> impl Iterator<Item = Vec<String>> {
        let name = move |field: &str| {
            let kept = field
                .trim_start_matches(ends)
                .chars()
                .take_while(|character| !ends.contains(character));
            kept.filter(char::is_ascii_alphanumeric).take(64).collect::<String>().to_lowercase()
        };
        self.header_fields().map(move |fields| fields.into_iter().map(name).collect())
    }

    fn header_fields(&self) -> impl Iterator<Item = Vec<&'a str>> {
        // R leaves out the name of the index, and NumPy puts a # before the first name.
        records(self.heading.text).map(|line| {
            let fields =
                self.separator.split(line.trim_start_matches(['#', ' '])).take(MOST_FIELDS);
            let has_index = fields.clone().count() + 1 == self.first_row.fields.len()
                && self.first_row.text.starts_with('"');
            has_index.then_some("").into_iter().chain(fields).collect()
        })
    }

    /// The first line that holds a value and was not taken for a row, below the one at `position`
    /// among the [headers](Self::headers).
    pub(crate) fn title_with_a_value_below(&self, position: usize) -> Option<Row<'a>> {
        let has_value = |line: &&str| {
            Row::new(0, line, self.separator)
                .fields
                .iter()
                .any(|field| (self.schema.is_value)(field))
        };
        let line = records(self.heading.text).skip(position + 1).find(has_value)?;
        Some(Row::new(self.text.line_of(line), line, self.separator))
    }

    /// The `N` columns in which the first row has values. If it has fewer, the first `N` columns
    /// are given, so that reading the row reports what is wrong with it.
    pub(crate) fn value_columns<const N: usize>(&self) -> Result<[usize; N], Error> {
        let fields = self.first_row.fields.iter().enumerate();
        let columns = Vec::from_iter(
            fields.filter(|(_, field)| (self.schema.is_value)(field)).map(|(at, _)| at),
        );
        let has_index = || {
            self.headers().last().is_some_and(|names| names.len() == N + 1 && names[0].is_empty())
        };
        match columns.len() {
            found if found < N => Ok(std::array::from_fn(|at| at)),
            found if found == N || (found == N + 1 && has_index()) => {
                Ok(std::array::from_fn(|at| columns[found - N + at]))
            }
            found => Err(Error::invalid(format!(
                "this row has {found} numbers, and no header says which {N} are meant"
            ))
            .at(Place::Line(self.first_row.line))
            .with_mend(self.schema.layout)),
        }
    }

    /// The comments that may be rows whose name starts with `#`.
    fn commented_rows(&self) -> Skipped<'a> {
        let mut skipped = Skipped::default();
        for line in records(self.text.as_str()).filter(|line| line.starts_with('#')) {
            let after_name = self.separator.split(line).take(MOST_FIELDS).skip(1);
            let values = after_name.filter(|field| (self.schema.is_value)(field)).count();
            let is_marked = self.separator == Separator::SPACES && line.starts_with("# ");
            if values >= self.schema.values
                && !is_marked
                && Row::new(0, line, self.separator).fields.is_empty()
            {
                skipped.add(line);
            }
        }
        skipped
    }

    /// Hands each row to `take`, and returns the warnings. The `columns` are those that are used.
    pub(crate) fn read(
        mut self,
        columns: &[usize],
        mut take: impl FnMut(&Row<'a>) -> Result<(), Error>,
    ) -> Result<Vec<Warning>, Error> {
        let width = self
            .headers()
            .map(|names| names.len())
            .last()
            .unwrap_or(0)
            .max(self.first_row.fields.len());
        let mut garbled = None;
        let mut next_number = self.first_row.line;
        for line in records(self.text.from(self.first_row.text)) {
            let number = next_number;
            next_number += lines(line).count().max(1);
            let row = Row::new(number, line, self.separator);
            if row.fields.is_empty() || is_blank(line) {
                continue;
            }
            // `12,1,5` may mean a cost of 1.5, and must not be read as a cost of 1.
            if let Some(extra) = row
                .fields
                .get(width)
                .filter(|field| !columns.is_empty() && parse_value(field).is_some())
            {
                let cause = format!("{} is a field more than the first row has", quoted(extra));
                return Err(Error::invalid(cause)
                    .at(Place::Line(number))
                    .with_mend(self.schema.layout));
            }
            if let Some(name) = self.names.map(|column| row.field(column))
                && name.contains(LOST)
            {
                garbled.get_or_insert_with(|| {
                    Warning::new(format!(
                        "the name {} on line {number} has lost a letter, as the file is not UTF-8; \
                         save it as CSV UTF-8",
                        quoted(name)
                    ))
                });
            }
            take(&row).map_err(|error| {
                if error.place().is_some() { error.or_mend(self.schema.layout) } else { error }
            })?;
            // A cost table's class may be a range of two numbers.
            let numbers = columns.iter().flat_map(|&column| row.field(column).split(".."));
            numbers.for_each(|number| self.decimals.note(number));
        }
        // One header of words is usual. Anything more might have been meant as a row.
        let has_numbers =
            |line: &&str| self.separator.split(line).any(|field| parse_value(field).is_some());
        let mut titles = self.heading.earlier_titles;
        if let Some(header) = self.heading.last_title.filter(has_numbers) {
            titles.add(header);
        }
        titles.append(self.commented_rows());
        let skipped = titles.warning(self.text).filter(|_| !columns.is_empty());
        Ok(skipped
            .into_iter()
            .chain(garbled)
            .chain(self.decimals.check(self.text, self.separator)?)
            .collect())
    }
}

/// Hands `parse` the text of a table, and the input that it is from.
pub(crate) fn read_text<T>(
    source: Source,
    parse: impl FnOnce(&Text<'_>, &Input) -> Result<T, Error>,
) -> Result<T, Error> {
    source.read(&Monitor::default(), |opened| match opened {
        Opened::Input(input) => input.parse_text(|text| parse(text, &input)),
        _ => Err(Error::invalid("this is not a table").with_mend("give delimited text")),
    })
}
