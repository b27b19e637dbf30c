//! Splits delimited text into records, and those into fields.
//!
//! The `csv` crate takes neither runs of spaces as one separator nor a space before a quote.

use std::fmt;

use super::text::split_lines;

/// What stands between two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Separator(u8);

impl Separator {
    pub(crate) const COMMA: Self = Self(b',');
    pub(crate) const SEMICOLON: Self = Self(b';');
    pub(crate) const PIPE: Self = Self(b'|');
    /// Any run of white space.
    pub(crate) const SPACES: Self = Self(b' ');
    /// In the order in which they are tried. A later one can stand inside the fields of an earlier
    /// one, as a decimal comma does between semicolons.
    const ALL: [Self; 5] = [Self(b'\t'), Self::SEMICOLON, Self::PIPE, Self::COMMA, Self::SPACES];

    /// What Excel's `sep=;` line declares.
    pub(crate) fn declared_by(line: &str) -> Option<Self> {
        let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
        let byte = rest.bytes().next().filter(|_| key.eq_ignore_ascii_case("sep="))?;
        (byte.is_ascii_punctuation() || byte.is_ascii_whitespace()).then_some(Self(byte))
    }

    /// Those that split `line`, the likeliest first.
    pub(crate) fn candidates(line: &str) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |separator| separator.split(line).nth(1).is_some())
    }

    /// The commonest of `votes`. A tie goes to the later, since the first lines may be titles.
    pub(crate) fn elect(votes: &[Self]) -> Option<Self> {
        votes.iter().copied().max_by_key(|one| votes.iter().filter(|&other| one == other).count())
    }

    pub(crate) fn byte(self) -> u8 {
        self.0
    }

    /// Whether `line` is an empty row of a spreadsheet.
    pub(crate) fn is_all_of(self, line: &str) -> bool {
        self.split(line).all(str::is_empty) && line.as_bytes().contains(&self.0)
    }

    /// The fields of `line`, without their quotes and the white space around them.
    pub(crate) fn split(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        let mut rest = self.start(line);
        std::iter::from_fn(move || {
            let field;
            (field, rest) = self.first_field(rest?);
            Some(field)
        })
    }

    /// The part of `line` to give to [`Self::first_field`], or `None` if it has no field.
    pub(crate) fn start(self, line: &str) -> Option<&str> {
        if self == Self::SPACES {
            Some(line.trim()).filter(|line| !line.is_empty())
        } else {
            Some(line)
        }
    }

    /// The first field of `line`, and what follows its separator if it has one.
    pub(crate) fn first_field(self, line: &str) -> (&str, Option<&str>) {
        let line = line.trim_start_matches(|character: char| {
            character.is_whitespace() && (self == Self::SPACES || character != char::from(self.0))
        });
        let quoted_len = quoted_len(line).unwrap_or(0);
        let unquoted = &line[quoted_len..];
        let end = match self {
            Self::SPACES => unquoted.find(char::is_whitespace),
            _ => unquoted.bytes().position(|byte| byte == self.0),
        };
        let (field, rest) = line.split_at(end.map_or(line.len(), |end| quoted_len + end));
        let field = match field.trim_end() {
            field if quoted_len > 0 && field.len() == quoted_len => field[1..quoted_len - 1].trim(),
            field => field,
        };
        (field, end.map(|_| if self == Self::SPACES { rest.trim_start() } else { &rest[1..] }))
    }
}

/// The lines of `text`, except that a line break inside a quoted field ends none. That is how a
/// spreadsheet saves a cell of several lines.
pub(crate) fn records(text: &str) -> impl Iterator<Item = &str> + Clone {
    split_lines(text, |text| {
        let mut at = 0;
        loop {
            at += memchr::memchr3(b'\n', b'\r', b'"', &text.as_bytes()[at..])?;
            if text.as_bytes()[at] != b'"' {
                return Some(at);
            }
            at += quoted_field_len(&text[..at], &text[at..]).unwrap_or(1);
        }
    })
}

/// The length of the quoted text that `rest` starts with, if it is a whole field. A stray quote in
/// a note must not swallow the rows up to the next one.
fn quoted_field_len(before: &str, rest: &str) -> Option<usize> {
    let is_separator = |character| matches!(character, ',' | ';' | '|' | '\t');
    let is_break = |character| matches!(character, '\n' | '\r');
    let is_comment = before.starts_with("# ");
    if is_comment || !before.trim_end_matches(' ').chars().next_back().is_none_or(is_separator) {
        return None;
    }
    let len = quoted_len(rest)?;
    let (inside, after) = (&rest[1..len - 1], rest[len..].trim_start_matches(' '));
    let are_ditto_marks =
        inside.starts_with(is_break) && inside.trim_end_matches(' ').ends_with(is_separator);
    let ends_field = after.chars().next().is_none_or(|next| is_separator(next) || is_break(next));
    (ends_field && !are_ditto_marks).then_some(len)
}

/// The length of the quoted text that `line` starts with, quotes included.
fn quoted_len(line: &str) -> Option<usize> {
    let mut rest = line.strip_prefix('"')?;
    loop {
        rest = rest.split_once('"')?.1;
        match rest.strip_prefix('"') {
            Some(after_doubled) => rest = after_doubled,
            None => return Some(line.len() - rest.len()),
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            b',' => f.write_str("commas"),
            b';' => f.write_str("semicolons"),
            b'\t' => f.write_str("tabs"),
            b' ' => f.write_str("spaces"),
            other => write!(f, "\"{}\"", char::from(other)),
        }
    }
}
