//! Grids of one character per cell.

use grid_core::internal::setting;
use grid_core::message;

use super::body::{self, Body, Fault, Spelling, no_rows};
use crate::error::quoted;
use crate::read::legend::Alphabet;
use crate::read::lex::{LOST, Skipped, Text, is_blank, lines};
use crate::read::options::ReadOptions;
use crate::{Error, Format, Layer};

/// Rows of `cols` characters. Spaces around a row are ignored, unless a space is a cell.
struct Characters<'a> {
    alphabet: &'a Alphabet<'a>,
    cols: usize,
}

pub(super) fn not_a_cell(character: char) -> Error {
    Error::invalid(format!("{} is not a cell", quoted(character.to_string()))).with_mend(message![
        "use digits, . for 0, # for an obstacle, S, G or ><v^, or say what it means, as in ",
        setting("legend").to_text(format!("{}=wall", character.escape_debug()))
    ])
}

impl Characters<'_> {
    /// The part of `line` that may be cells, unless it is blank.
    fn filled<'a>(&self, line: &'a str) -> Option<&'a str> {
        if !self.alphabet.is_cell(' ') {
            return Some(line.trim()).filter(|line| !is_blank(line));
        }
        let row_end = line.char_indices().nth(self.cols).map_or(line.len(), |(at, _)| at);
        let is_open_row = line.len() >= self.cols && line.bytes().all(|byte| byte == b' ');
        (is_open_row || !is_blank(line)).then(|| &line[..row_end.max(line.trim_end().len())])
    }

    /// Whether `line` is a title or a comment, and not a row with a typing error.
    fn is_prose(&self, line: &str) -> bool {
        let strays = || line.chars().filter(|&c| !self.alphabet.is_cell(c) && !c.is_whitespace());
        let fits = || {
            // A lost character at an end may be a no-break space beside a whole row.
            [line, line.trim_matches(LOST)].iter().any(|row| row.chars().count() == self.cols)
                && (self.alphabet.is_cell(' ') || !line.contains(' '))
        };
        strays().next().is_some()
            && !fits()
            && (line.starts_with('#') || 2 * strays().count() >= line.chars().count().min(6))
    }
}

impl Spelling for Characters<'_> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn has_quotes(&self) -> bool {
        false
    }

    fn parse<'a>(&self, line: &'a str, body: &mut Body<'a>) -> Result<bool, Fault> {
        let Some(line) = self.filled(line) else { return Ok(false) };
        if line.starts_with('#') && self.is_prose(line) {
            body.comments.add(line);
            return Ok(false);
        }
        for character in line.chars() {
            let token = self.alphabet.character(character);
            body.cells.push(token.ok_or_else(|| Fault::Cell(not_a_cell(character)))?)?;
        }
        Ok(true)
    }

    fn ragged_mend(&self) -> &'static str {
        if self.alphabet.is_cell(' ') {
            "give every row as many characters, with . for an open cell at its end"
        } else {
            "give every row as many characters (one number per line needs a .csv file)"
        }
    }
}

/// Reads `content`, a part of `text`, whose rows seem to have `cols` characters.
pub(super) fn read(
    text: &Text<'_>,
    content: &str,
    cols: usize,
    alphabet: &Alphabet<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let expected = Characters { alphabet, cols };
    let mut skipped = Skipped::default();
    let first = lines(content).filter_map(|line| expected.filled(line)).find(|line| {
        let is_title = expected.is_prose(line);
        if is_title {
            skipped.add(line);
        }
        !is_title
    });
    let first = first.ok_or_else(no_rows)?;
    let spelling = Characters { alphabet, cols: first.chars().count() };
    let body = body::parse(text, text.from(first), &spelling, options)?;
    skipped.append(body.comments);
    let mut layer = body.cells.into_layer(Format::Text, spelling.cols, options)?;
    layer.warnings.extend(skipped.warning(text));
    layer.guesses.push("each character is one cell".into());
    Ok(layer)
}
