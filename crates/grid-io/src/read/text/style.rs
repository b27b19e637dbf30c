//! Tells how the rows of a text grid are written.

use crate::read::legend::Alphabet;
use crate::read::lex::{SAMPLE_ROWS, Separator, is_blank, parse_value, records};

/// How much of each sampled row is looked at.
const SAMPLE_BYTES: usize = 1024;

/// How the rows of a file are written.
pub(super) enum Style<'a> {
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
    pub(super) fn of(content: &'a str, is_table: bool, alphabet: &Alphabet<'_>) -> Self {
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
