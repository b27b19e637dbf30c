//! Plain grids that are written as text.

pub(super) mod array_literal;
mod body;
mod cells;
mod characters;
mod delimited;
mod maze;
mod sniff_header;

use grid_core::internal::setting;
use grid_core::message;
use maze::Maze;

use super::legend::Alphabet;
use super::lex::{SAMPLE_ROWS, Separator, Text, is_blank, lines, parse_value, records};
use super::{Decoder, Input};
use crate::{Error, Format, Layer, Reader, Warning};

/// How much of each sampled row is looked at.
const SAMPLE_BYTES: usize = 1024;

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Text,
    extensions: &[],
    recognises: |_| false,
    read: |input, reader| input.parse_text(|text| read(text, input, reader)),
};

fn read(text: &Text<'_>, input: &Input, reader: &Reader) -> Result<Layer, Error> {
    let first = lines(text.as_str()).nth(reader.skip_rows.unwrap_or(0)).ok_or_else(no_rows)?;
    let content = text.from(first);
    let alphabet = Alphabet::new(&reader.legend);
    let usual = read_rows(text, content, input.has_extension(&["csv", "tsv"]), &alphabet, reader);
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
        Some(maze) => maze.read(text, content, &alphabet, reader)?,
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
    reader: &Reader,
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
            characters::read(text, content, model.trim().chars().count(), alphabet, reader)
        }
        Style::Delimited(separator) => delimited::read(text, content, separator, alphabet, reader),
        Style::Column { doubtful } => {
            let mut layer = delimited::read(text, content, Separator::COMMA, alphabet, reader)?;
            let doubt =
                "each line was read as one decimal number; for a cell per character, write 0 for .";
            layer.warnings.extend(doubtful.then(|| Warning::new(doubt)));
            Ok(layer)
        }
    }
}

fn no_rows() -> Error {
    Error::invalid("the grid is empty: no line is a row of numbers or of cell characters")
        .with_mend(message![
            "say what its characters mean with ",
            setting("legend"),
            ", or name another format with ",
            setting("format")
        ])
}

/// How the rows of a file are written.
enum Style<'a> {
    /// One character for each cell, in rows like `model`.
    Characters {
        model: &'a str,
    },
    Delimited(Separator),
    /// One number on each line. It is `doubtful` if the lines could be rows of digits and `.`.
    Column {
        doubtful: bool,
    },
}

impl<'a> Style<'a> {
    /// Takes the style of most of the first rows. Lines that start with `#` may be comments, so
    /// they count only if no other line is a row. `is_table` is set for a `.csv` or `.tsv` file.
    fn of(content: &'a str, is_table: bool, alphabet: &Alphabet<'_>) -> Self {
        let filled = || records(content).filter(|line| !is_blank(line));
        let uncommented = || filled().filter(|line| !line.trim_start().starts_with('#'));
        let by_looks = || {
            // Nothing is a row, so this only picks the most telling error.
            let line = uncommented().take(SAMPLE_ROWS).last().unwrap_or_default();
            match Separator::candidates(line).next() {
                None if !is_table => Self::Characters { model: line },
                separator => Self::Delimited(separator.unwrap_or(Separator::COMMA)),
            }
        };
        (Self::vote(uncommented(), is_table, alphabet))
            .or_else(|| Self::vote(filled().filter(|line| line.trim() != "#"), is_table, alphabet))
            .or_else(|| {
                filled().find(|line| line.trim() == "#").map(|model| Self::Characters { model })
            })
            .unwrap_or_else(by_looks)
    }

    fn vote(
        lines: impl Iterator<Item = &'a str>,
        is_table: bool,
        alphabet: &Alphabet<'_>,
    ) -> Option<Self> {
        let (mut separators, mut unbroken) = (Vec::new(), Vec::new());
        for line in lines {
            let start = &line[..line.floor_char_boundary(SAMPLE_BYTES)];
            // A legend may make a cell of a comma or a bar.
            if alphabet.are_cells(start.trim_matches(' ')) {
                unbroken.push(line.trim());
            } else if let Some(separator) = separator_of(start, start.len() < line.len(), alphabet)
            {
                separators.push(separator);
            } else if alphabet.are_cells(start.trim())
                || parse_value(start.trim().trim_matches('"')).is_some()
            {
                unbroken.push(line.trim());
            }
            if separators.len() + unbroken.len() == SAMPLE_ROWS {
                break;
            }
        }
        // A maze that is drawn with spaces must not lose its outer walls as comments.
        let is_walled = unbroken.iter().any(|line| line.starts_with("##"));
        if separators.len() > unbroken.len() && !is_walled {
            return Separator::elect(&separators).map(Self::Delimited);
        }
        let model = *unbroken.last()?;
        let all = |test: &dyn Fn(&str) -> bool| unbroken.iter().all(|line| test(line));
        let same_length = all(&|line| line.len() == model.len());
        let has_point = |line: &str| line.trim_matches('.').contains('.');
        let are_cells = all(&|line| alphabet.are_cells(line));
        let are_numbers = all(&|line| parse_value(line.trim_matches('"')).is_some());
        Some(if !are_numbers || are_cells && alphabet.has_legend() && !is_table {
            Self::Characters { model }
        } else if is_table || !are_cells {
            Self::Column { doubtful: false }
        } else if all(&has_point) || !(same_length || all(&|line| !has_point(line))) {
            Self::Column { doubtful: same_length && all(&|line| !line.contains('0')) }
        } else {
            Self::Characters { model }
        })
    }
}

/// The separator by which `line` is a row of cells, or failing that a label and cells. If the line
/// `is_cut`, its last field is incomplete and is not looked at.
fn separator_of(line: &str, is_cut: bool, alphabet: &Alphabet<'_>) -> Option<Separator> {
    let is_row = |separator: Separator, labels: usize| {
        let whole = separator.split(line).count() - usize::from(is_cut);
        let fields = separator.split(line).take(whole).skip(labels);
        let mut filled = fields.filter(|field| !field.is_empty()).peekable();
        filled.peek().is_some() && filled.all(|field| alphabet.field(field).is_some())
    };
    (0..2)
        .find_map(|labels| Separator::candidates(line).find(|&separator| is_row(separator, labels)))
}
