//! Tells the rows of delimited text from the titles, headers and labels around them.

use grid_core::internal::setting;
use grid_core::{Message, message};

use crate::error::quoted;
use crate::read::legend::Alphabet;
use crate::read::lex::{
    Heading, LOST, LineKind, SAMPLE_ROWS, Separator, Text, is_blank, is_garbled_number,
    is_spreadsheet_error, parse_value, records,
};
use crate::{Error, Place, Warning};

/// What most of the first rows of a file look like.
pub(super) struct Pattern<'p> {
    pub(super) alphabet: &'p Alphabet<'p>,
    pub(super) separator: Separator,
    /// The number of fields, label included.
    width: usize,
    /// Whether each starts with a word.
    labelled: bool,
    /// Whether any holds a cell character that is not a digit.
    symbolic: bool,
}

/// Where the cells of a grid begin.
pub(super) struct Start<'a> {
    pub(super) heading: Heading<'a>,
    /// Whether the first field of each row is a label or an index.
    pub(super) drops_column: bool,
    /// Says what was dropped, or what was kept that may be a header or an index.
    pub(super) warning: Option<Warning>,
}

/// Whether `field` has letters, and is no number.
fn is_text(field: &str) -> bool {
    parse_value(field).is_none() && !is_garbled_number(field) && field.contains(is_letter)
}

/// A lost character counts, since most were accented letters.
fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == LOST
}

/// Whether there are `fields`, and they count up from 0 or from 1.
fn count_up<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from =
        |first: usize| fields.clone().zip(first..).all(|(field, at)| field.parse() == Ok(at));
    fields.clone().next().is_some() && (from(0) || from(1))
}

impl<'p> Pattern<'p> {
    pub(super) fn of(content: &str, separator: Separator, alphabet: &'p Alphabet<'p>) -> Self {
        let is_word = |field: &str| alphabet.is_word(field);
        let is_row = |line: &&str| {
            let mut fields = separator.split(line);
            let first = fields.next().unwrap_or_default();
            let mut others = fields.filter(|field| !field.is_empty()).peekable();
            let has_cell = others.peek().is_some() || alphabet.field(first).is_some();
            has_cell && !others.any(is_word)
        };
        let sample = |commented: bool| {
            let alike =
                records(content).filter(|line| line.trim_start().starts_with('#') == commented);
            // A few rows are enough if they are long.
            let mut bytes = 0;
            let rows = alike.filter(is_row).enumerate().take_while(|(at, line)| {
                bytes += line.len();
                *at < 4 || (*at < SAMPLE_ROWS && bytes < 1 << 16)
            });
            Vec::from_iter(rows.map(|(_, line)| (line, separator.split(line).count())))
        };
        let mut rows =
            Some(sample(false)).filter(|rows| !rows.is_empty()).unwrap_or_else(|| sample(true));
        let votes = |width: &usize| rows.iter().filter(|row| row.1 == *width).count();
        let width = rows.iter().map(|row| row.1).max_by_key(votes).unwrap_or(0);
        rows.retain(|row| row.1 == width);

        let starts = || rows.iter().filter_map(|row| separator.split(row.0).next());
        let labelled = starts().any(|field| is_word(field) && !is_garbled_number(field))
            && starts().all(|field| parse_value(field).is_none());
        // The header `C,D` would otherwise count as the label C and the arrow D.
        rows.retain(|row| labelled || !separator.split(row.0).next().is_some_and(is_word));
        let fields =
            rows.iter().flat_map(|row| separator.split(row.0).take(256).skip(labelled.into()));
        let symbolic =
            { fields }.any(|field| parse_value(field).is_none() && alphabet.field(field).is_some());
        Self { alphabet, separator, width, labelled, symbolic }
    }

    /// Whether `line` starts with `#` and is not a row.
    pub(super) fn is_comment(&self, line: &str) -> bool {
        if !line.trim_start().starts_with('#') {
            return false;
        }
        let fields = self.separator.split(line);
        let first = fields.clone().next().unwrap_or_default();
        let count = fields.clone().count();
        let is_failed_formula = is_spreadsheet_error(first)
            && (self.width == 1 || fields.clone().skip(1).any(|field| !field.is_empty()));
        let is_word = |field: &str| self.alphabet.is_word(field) && !is_garbled_number(field);
        let is_row = if self.symbolic {
            fields.clone().all(|field| !is_word(field) || self.alphabet.are_cells(field))
        } else {
            !fields.clone().any(is_word)
                && (count == self.width || self.separator != Separator::SPACES && count > 1)
        };
        !(is_row || is_failed_formula || first.eq_ignore_ascii_case("#n/a"))
    }

    /// Whether `line` is mostly words. A row with a typing error must not be skipped as a title.
    fn is_title(&self, line: &str) -> bool {
        let is_word = |field: &str| self.alphabet.is_word(field);
        let fields = self.separator.split(line);
        let fits = fields.clone().count() == self.width;
        let cells = fields.clone().skip(usize::from(self.labelled && fits));
        let filled = cells.filter(|field| !field.is_empty());
        if !filled.clone().any(is_word) {
            return filled.count() == 0 && fields.clone().any(is_word);
        }
        let is_rule =
            |field: &&str| field.len() > 2 && field.bytes().all(|byte| b"-=:_*".contains(&byte));
        let is_letter_cell = |field: &&str| self.symbolic && !is_word(field);
        let is_name = |field: &&str| is_text(field) && !is_letter_cell(field) || is_rule(field);
        // On a line that cannot be a row, a number beside a lost character is a name such as `Ф1`.
        let cannot_be_row = !fits || filled.clone().any(|field| is_name(&field) && is_word(field));
        let is_numbered_name = |field: &&str| {
            cannot_be_row && is_garbled_number(field) && !field.trim_matches(LOST).contains(LOST)
        };
        let words =
            filled.clone().filter(|field| is_name(field) || is_numbered_name(field)).count();
        let others = filled.count() - words;
        let is_padded = || self.separator.split(line).last() == Some("");
        words > others
            || (words == others && (!fits || is_padded() && words + others + 1 < self.width))
    }

    /// Whether `line` names the columns and leaves room for an index before them.
    fn is_index_header<'a>(
        &self,
        line: &str,
        below: impl Iterator<Item = &'a str> + Clone,
        has_empty_cells: bool,
    ) -> bool {
        let indexed = self.is_indexed(below.clone());
        let fields = self.separator.split(line);
        let count = fields.clone().count();
        let filled = count - usize::from(count > 2 && fields.clone().last() == Some(""));
        let (corner, names) = (fields.clone().next(), fields.clone().take(filled).skip(1));
        match corner {
            Some("") if self.separator == Separator::PIPE && !indexed => false,
            Some("") => {
                self.are_names(names.clone()) || count_up(names) && (indexed || !has_empty_cells)
            }
            // R's write.table and a printed data frame leave out the index's name. A title may have
            // as many words by chance, so bare names count only above three rows that count up.
            _ if count + 1 == self.width && indexed => {
                let is_name = |name: &str| {
                    name.chars().all(|c| is_letter(c) || c.is_numeric() || "._".contains(c))
                };
                let is_surely_header = line.starts_with([' ', '"'])
                    || fields.clone().all(is_name) && self.index(below).nth(2).is_some();
                count > 1 && self.are_names(fields.clone()) && is_surely_header
                    || line.starts_with(' ') && count_up(fields)
            }
            Some(corner) => {
                self.alphabet.is_word(corner)
                    && count == self.width
                    && filled > 2
                    && (indexed || self.labelled && filled > 3)
                    && count_up(names)
            }
            None => false,
        }
    }

    /// Whether `fields` could name columns: none is empty or a number, and not all are cells.
    fn are_names<'a>(&self, mut fields: impl Iterator<Item = &'a str> + Clone) -> bool {
        fields.clone().any(|field| self.alphabet.is_word(field))
            && fields.all(|field| !field.is_empty() && parse_value(field).is_none())
    }

    /// Finds the first row. Rows of only separators count if the grid `has_empty_cells`.
    pub(super) fn start<'a>(
        &self,
        text: &'a Text<'_>,
        content: &'a str,
        has_empty_cells: bool,
    ) -> Option<Start<'a>> {
        let mut has_index = false;
        let heading = Heading::find(text, content, |line, below| {
            if self.separator != Separator::SPACES && self.separator.is_all_of(line) {
                if has_empty_cells { LineKind::Row } else { LineKind::Blank }
            } else if is_blank(line) {
                LineKind::Blank
            } else if self.is_comment(line) {
                LineKind::Comment
            } else if !has_index
                && self.is_index_header(line, records(below).skip(1), has_empty_cells)
            {
                has_index = true;
                LineKind::Title
            } else if self.is_title(line) {
                LineKind::Title
            } else {
                LineKind::Row
            }
        })?;
        let drops_column = has_index || self.labelled;
        let warning = self.doubt(text, &heading, drops_column).map(Warning::new);
        Some(Start { heading, drops_column, warning })
    }

    /// Fails if the first row may as well be the header that pandas writes with no index.
    pub(super) fn check_first_row(&self, text: &Text<'_>, start: &Start<'_>) -> Result<(), Error> {
        let (row, line) = (start.heading.first_row, text.line_of(start.heading.first_row));
        let names = self.separator.split(row).filter(|field| !field.is_empty());
        let counts = names.clone().take(3).eq(["0", "1", "2"]) && count_up(names);
        let is_first = start.heading.last_title.is_none() && !start.drops_column;
        if !counts || !is_first || records(text.from(row)).skip(1).all(is_blank) {
            return Ok(());
        }
        Err(Error::invalid("the first row counts 0, 1, 2 as the header of pandas does")
            .at(Place::Line(line))
            .with_mend(message![
                "add ",
                setting("skip_rows").to(line),
                " if it is a header, or ",
                setting("skip_rows").to(line - 1),
                " if it is cells"
            ]))
    }

    /// What the user should know about how the first row and column were taken.
    fn doubt(&self, text: &Text<'_>, heading: &Heading<'_>, drops_column: bool) -> Option<Message> {
        let first = self.separator.split(heading.first_row);
        let line = text.line_of(heading.first_row);
        let rows = records(text.from(heading.first_row));
        if drops_column {
            let label = quoted(first.clone().next().unwrap_or_default());
            Some(message!["the first column was skipped as labels or an index, from {label} down"])
        } else if self.are_letters_over_numbers(heading.first_row, rows.clone().skip(1)) {
            Some(message![
                "the letters on line {line} were read as cells; if they are a header, add ",
                setting("skip_rows").to(line)
            ])
        } else if heading.titles_and_comments.any()
            && rows.clone().nth(2).is_some()
            && self.is_indexed(rows)
        {
            let message = "the first column counts up as an index does, and was read as cells; \
                           if it is an index, empty its header";
            Some(message.into())
        } else {
            None
        }
    }

    /// Whether `first` is cell characters that could name columns, as `L,R` could.
    fn are_letters_over_numbers<'a>(
        &self,
        first: &'a str,
        rest: impl Iterator<Item = &'a str>,
    ) -> bool {
        let filled = |line| self.separator.split(line).filter(|field| !field.is_empty());
        let mut below = rest.take(SAMPLE_ROWS).flat_map(filled).peekable();
        filled(first).next().is_some()
            && filled(first).all(|field| field.parse().is_ok_and(char::is_alphabetic))
            && below.peek().is_some()
            && below.all(|field| parse_value(field).is_some())
    }

    /// Whether the first fields of `rows` count up.
    fn is_indexed<'a>(&self, rows: impl Iterator<Item = &'a str> + Clone) -> bool {
        count_up(self.index(rows))
    }

    /// The first fields of the first `rows`.
    fn index<'a>(
        &self,
        rows: impl Iterator<Item = &'a str> + Clone,
    ) -> impl Iterator<Item = &'a str> + Clone {
        let separator = self.separator;
        let rows = rows
            .take(SAMPLE_ROWS)
            .filter(move |line| !is_blank(line) && !separator.is_all_of(line));
        rows.filter_map(move |line| separator.split(line).next())
    }
}
