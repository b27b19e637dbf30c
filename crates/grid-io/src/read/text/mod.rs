//! Plain grids that are written as text.

pub(super) mod array_literal;
mod body;
mod cells;
mod characters;
mod delimited;
mod maze;
mod sniff_header;
mod style;

use self::body::no_rows;
use self::maze::Maze;
use self::style::Style;
use super::decoder::Decoder;
use super::input::Input;
use super::legend::Alphabet;
use super::options::ReadOptions;
use crate::read::lex::{SAMPLE_ROWS, Separator, Text, lines};
use crate::{Error, Format, Layer, Warning};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Text,
    extensions: &[],
    recognises: |_| false,
    read: |input, options| input.parse_text(|text| read(text, input, options)),
};

fn read(text: &Text<'_>, input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let first = lines(text.as_str()).nth(options.skip_rows.unwrap_or(0)).ok_or_else(no_rows)?;
    let content = text.from(first);
    let alphabet = Alphabet::new(&options.legend);
    let usual = read_rows(text, content, input.has_extension(&["csv", "tsv"]), &alphabet, options);
    let maze = match &usual {
        Ok(layer) if layer.warnings.is_empty() && !alphabet.is_cell(' ') => None,
        // Part of a maze may have been skipped as labels or titles.
        Ok(_) => Maze::of(&mut lines(content).take(SAMPLE_ROWS), &alphabet)
            .filter(|maze| maze.is_rectangle && (maze.is_certain || alphabet.is_cell(' '))),
        Err(error) if error.is_invalid() => Maze::of(&mut lines(content), &alphabet)
            .filter(|maze| maze.is_rectangle || maze.is_certain),
        Err(_) => None,
    };
    let mut layer = match maze {
        Some(maze) => maze.read(text, content, &alphabet, options)?,
        None => usual?,
    };
    layer.guesses.extend(text.guess());
    Ok(layer)
}

/// Reads `content`, a part of `text`, in the style of its first rows.
fn read_rows(
    text: &Text<'_>,
    content: &str,
    is_table: bool,
    alphabet: &Alphabet<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let mut rest = lines(content);
    let mut first = rest.find(|line| !line.trim_matches(' ').is_empty()).ok_or_else(no_rows)?;
    let declared = Separator::declared_by(first);
    if declared.is_some() {
        first = rest.next().ok_or_else(no_rows)?;
    }
    let content = text.from(first);
    match declared.map_or_else(|| Style::of(content, is_table, alphabet), Style::Delimited) {
        Style::Characters { model } => {
            characters::read(text, content, model.trim().chars().count(), alphabet, options)
        }
        Style::Delimited(separator) => delimited::read(text, content, separator, alphabet, options),
        Style::Column { doubtful } => {
            let mut layer = delimited::read(text, content, Separator::COMMA, alphabet, options)?;
            let doubt =
                "each line was read as one decimal number; for a cell per character, write 0 for .";
            layer.warnings.extend(doubtful.then(|| Warning::new(doubt)));
            Ok(layer)
        }
    }
}
