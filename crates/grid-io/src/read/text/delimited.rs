//! Numbers between commas, semicolons, tabs, pipes or spaces.

use grid_core::internal::setting;
use grid_core::message;

use super::body::{self, Body, Fault, Spelling, no_rows};
use super::characters::not_a_cell;
use super::sniff_header::{Pattern, Start};
use crate::error::quoted;
use crate::read::legend::{Alphabet, Token};
use crate::read::lex::{Separator, Text, has_thousands_marks, is_blank, leading_integer, records};
use crate::read::options::ReadOptions;
use crate::{Error, Format, Layer, Warning};

struct Delimited<'a> {
    pattern: Pattern<'a>,
    cols: usize,
    /// How many fields at the start of a line are not cells.
    leading: usize,
    /// Whether every line ends in a separator.
    trailing: bool,
    empty: Option<f64>,
}

/// Reads `content`, a part of `text`.
pub(super) fn read(
    text: &Text<'_>,
    content: &str,
    separator: Separator,
    alphabet: &Alphabet<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let pattern = Pattern::of(content, separator, alphabet);
    let start = pattern.start(text, content, options.empty.is_some()).ok_or_else(no_rows)?;
    if options.skip_rows.is_none() {
        pattern.check_first_row(text, &start)?;
    }
    let Start { heading, drops_column, warning } = start;
    let mut rows = text.from(heading.first_row);
    if options.empty.is_none() {
        rows = without_empty_rows(rows, separator);
    }
    let filled = || records(rows).filter(|line| !is_blank(line) && !pattern.is_comment(line));
    let trailing = filled().all(|line| without_last_separator(line, separator).is_some());
    let is_framed = separator == Separator::PIPE
        && trailing
        && filled().all(|line| line.trim_start().starts_with('|'));
    let leading = usize::from(is_framed || drops_column);
    let cols =
        separator.split(heading.first_row).count().saturating_sub(leading + usize::from(trailing));
    if cols == 0 {
        return Err(no_rows());
    }

    let spelling = Delimited { pattern, cols, leading, trailing, empty: options.empty };
    let body = body::parse(text, rows, &spelling, options)?;
    let decimal_doubt = body.decimals.check(text, separator)?;
    let mut skipped = heading.titles_and_comments;
    skipped.append(body.comments);
    let mut layer = body.cells.into_layer(Format::Text, cols, options)?;
    layer.warnings.extend([skipped.warning(text), warning, decimal_doubt].into_iter().flatten());
    let names_last_column = |header| {
        without_last_separator(header, separator).is_none()
            && separator.split(header).count() > leading + cols
    };
    if trailing && (options.empty.is_some() || heading.last_title.is_some_and(names_last_column)) {
        let message = "every line ends in a separator, which was not read as an empty column";
        layer.warnings.push(Warning::new(message));
    }
    layer.guesses.push(match cols + leading {
        1 => "each line is one number".into(),
        _ => message!["cells are separated by {separator}"],
    });
    layer
        .guesses
        .extend(body.decimals.has_commas().then(|| "a comma in a number is decimal".into()));
    Ok(layer)
}

/// `rows` without the blank lines and the rows of only separators at its end.
fn without_empty_rows(mut rows: &str, separator: Separator) -> &str {
    while let Some(end) = memchr::memrchr2(b'\n', b'\r', rows.as_bytes())
        && let last = &rows[end + 1..]
        && (is_blank(last) || separator.is_all_of(last))
    {
        rows = &rows[..end];
    }
    rows
}

fn without_last_separator(line: &str, separator: Separator) -> Option<&str> {
    let mark = char::from(separator.byte());
    let line = line.trim_end_matches(|c: char| c.is_whitespace() && c != mark);
    line.strip_suffix(mark).filter(|_| separator != Separator::SPACES)
}

impl Delimited<'_> {
    /// Takes the plain integers at the start of `line`, each with its separator, which is nearly
    /// all of most large files. Returns the rest.
    #[inline]
    fn parse_integers<'a>(&self, line: &'a str, body: &mut Body<'a>) -> Result<&'a str, Fault> {
        if self.pattern.alphabet.has_legend() {
            return Ok(line);
        }
        let (mut rest, separator) = (line.as_bytes(), self.pattern.separator.byte());
        loop {
            let mut field = rest;
            while let [b' ', after @ ..] = field {
                field = after;
            }
            match leading_integer(field) {
                Some((value, len)) if field.get(len) == Some(&separator) => {
                    body.cells.push(Token::Value(value))?;
                    rest = &field[len + 1..];
                }
                _ => return Ok(&line[line.len() - rest.len()..]),
            }
        }
    }

    fn token<'a>(&self, field: &'a str, body: &mut Body<'a>) -> Result<Token, Error> {
        if field.is_empty() {
            return self.empty.map(Token::Value).ok_or_else(|| {
                Error::invalid("the field is empty").with_mend(message![
                    "say what that means with ",
                    setting("empty").to("V"),
                    ", such as 0, or nan for no data"
                ])
            });
        }
        let token = self.pattern.alphabet.field(field).ok_or_else(|| {
            if let Ok(character) = field.parse() {
                return not_a_cell(character);
            }
            let mend = if has_thousands_marks(field) {
                "save the numbers with no thousands separator"
            } else {
                "write a plain number there, or nan for no data"
            };
            Error::invalid(format!("{} is not a number", quoted(field))).with_mend(mend)
        })?;
        if field.len() > 1 {
            body.decimals.note(field);
        }
        Ok(token)
    }
}

impl Spelling for Delimited<'_> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn has_quotes(&self) -> bool {
        true
    }

    fn parse<'a>(&self, mut line: &'a str, body: &mut Body<'a>) -> Result<bool, Fault> {
        let separator = self.pattern.separator;
        let is_empty_row =
            || self.empty.is_some() && separator != Separator::SPACES && separator.is_all_of(line);
        if is_blank(line) && !is_empty_row() {
            return Ok(false);
        }
        if self.pattern.is_comment(line) {
            body.comments.add(line);
            return Ok(false);
        }
        if self.trailing {
            line = without_last_separator(line, separator).unwrap_or(line);
        }
        let mut rest = separator.start(line);
        for _ in 0..self.leading {
            rest = rest.and_then(|rest| separator.first_field(rest).1);
        }
        let before = body.cells.len();
        while let Some(unread) = rest {
            let field;
            (field, rest) = separator.first_field(self.parse_integers(unread, body)?);
            match self.token(field, body) {
                Ok(token) => body.cells.push(token)?,
                Err(error) if body.cells.len() - before < self.cols => {
                    return Err(Fault::Cell(error));
                }
                Err(_) => return Err(Fault::Width(separator.split(line).count() - self.leading)),
            }
        }
        Ok(true)
    }

    fn ragged_mend(&self) -> &'static str {
        "give every row as many cells"
    }
}
