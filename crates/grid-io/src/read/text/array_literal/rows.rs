//! Parses the array that is the grid.

use grid_core::Cell;

use super::lexer::{Kind, Lexeme, Lexer, unescaped};
use super::progress::Progress;
use super::scan::{Array, unclosed};
use crate::error::quoted;
use crate::read::legend::{Alphabet, Token};
use crate::read::lex::Text;
use crate::read::options::ReadOptions;
use crate::read::text::cells::Cells;
use crate::read::text::characters::not_a_cell;
use crate::{Error, Format, Layer, Place};

/// Spaces in strings are cells only if the array is no grid otherwise, and has an obstacle.
pub(super) fn parse(
    text: &Text<'_>,
    array: Array<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let alphabet = Alphabet::new(&options.legend);
    parse_in(alphabet.clone(), text, array, options).or_else(|error| {
        if !error.is_invalid() {
            return Err(error);
        }
        let maze = parse_in(alphabet.with_space(), text, array, options).ok();
        maze.filter(|maze| !maze.obstacles.is_empty()).ok_or(error)
    })
}

fn parse_in(
    alphabet: Alphabet<'_>,
    text: &Text<'_>,
    array: Array<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let progress = Progress::new(text.as_str(), &options.monitor);
    let mut rows = Rows {
        text,
        alphabet,
        progress,
        cells: Cells::default(),
        count: 0,
        cols: 0,
        slices: 0,
        slice_rows: None,
    };
    let mut lexer = Lexer(text.from(array.start));
    if array.has_rows {
        rows.parse_nested(&mut lexer)?;
    } else {
        rows.parse_loose(&mut lexer, array.name.is_some())?;
    }
    match rows.slice_rows {
        Some(slice_rows) => {
            let shape = options.volume(rows.slices, slice_rows, rows.cols)?;
            rows.cells.into_layer_of(Format::Json, shape)
        }
        None => rows.cells.into_layer(Format::Json, rows.cols, options),
    }
}

/// The rows so far.
struct Rows<'a> {
    text: &'a Text<'a>,
    progress: Progress<'a>,
    alphabet: Alphabet<'a>,
    cells: Cells,
    count: usize,
    cols: usize,
    /// The slices of a volume that are complete.
    slices: usize,
    /// The rows of each.
    slice_rows: Option<usize>,
}

impl Rows<'_> {
    /// An array of rows, or of slices that are arrays of rows.
    fn parse_nested(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        lexer.next();
        let mut ahead = lexer.clone();
        if ahead.next().is_none_or(|first| first.kind != Kind::Open) || !ahead.is_at(Kind::Open) {
            return self.parse_rows(lexer);
        }
        self.slice_rows = Some(0);
        self.parse_items(lexer, |this, open, lexer| {
            if open.kind != Kind::Open || !lexer.is_at(Kind::Open) {
                return Err(this.unexpected(open, "a slice of rows"));
            }
            let before = this.count;
            this.parse_rows(lexer)?;
            let (slice, found) = (this.slices, this.count - before);
            if let Some(first) = this.slice_rows.filter(|&first| slice > 0 && first != found) {
                let cause = format!("slice {slice} has {found} rows, but the first has {first}");
                let error = Error::invalid(cause).at(this.text.place_of(open.text));
                return Err(error.with_mend("give every slice as many rows"));
            }
            (this.slices, this.slice_rows) = (slice + 1, Some(found));
            Ok(())
        })
    }

    fn parse_rows(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        self.parse_items(lexer, |this, lexeme, lexer| match lexeme.kind {
            Kind::Open => this.parse_cells(lexeme, lexer),
            Kind::String => this.parse_string(lexeme.text),
            _ => Err(this.unexpected(lexeme, "a row")),
        })
    }

    /// Hands `parse` the start of each item of the array that was just opened.
    fn parse_items(
        &mut self,
        lexer: &mut Lexer<'_>,
        parse: fn(&mut Self, Lexeme<'_>, &mut Lexer<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut after_comma = true;
        while let Some(lexeme) = lexer.next() {
            match lexeme.kind {
                Kind::Close => break,
                Kind::Comma if !after_comma => {}
                _ => parse(self, lexeme, lexer)?,
            }
            after_comma = lexeme.kind == Kind::Comma;
        }
        Ok(())
    }

    /// The cell at `col` of the row that is being parsed.
    fn cell(&self, col: usize) -> Cell {
        match self.slice_rows {
            Some(rows) => Cell::in_slice(self.slices, self.count - self.slices * rows, col),
            None => Cell::new(self.count, col),
        }
    }

    /// Rows with no array around them: all that follow, or `only_one`.
    fn parse_loose(&mut self, lexer: &mut Lexer<'_>, only_one: bool) -> Result<(), Error> {
        while let Some(lexeme) = lexer.next() {
            match lexeme.kind {
                Kind::Open => self.parse_cells(lexeme, lexer)?,
                Kind::Comma => {}
                Kind::Close if lexeme.text == ")" => {}
                Kind::Word if lexer.is_at(Kind::Assign) => drop(lexer.nth(1)),
                _ => return Err(self.unexpected(lexeme, "a row")),
            }
            if only_one {
                break;
            }
        }
        Ok(())
    }

    /// The cells after `open`, with commas between all of them or none.
    fn parse_cells(&mut self, open: Lexeme<'_>, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        let before = self.cells.len();
        let mut commas = 0;
        loop {
            if commas == self.cells.len() - before && !self.alphabet.has_legend() {
                while let Some(value) = lexer.integer_and_comma() {
                    self.cells.push(Token::Value(value))?;
                    commas += 1;
                }
            }
            let found = self.cells.len() - before;
            let lexeme = lexer.next().ok_or_else(|| unclosed(open.text, self.text))?;
            match lexeme.kind {
                Kind::Close => return self.end_row(open.text, found, lexer.0),
                Kind::Comma if commas + 1 == found && lexeme.text == "," => commas += 1,
                Kind::Word | Kind::String if commas == found || commas == 0 => {
                    let field = unescaped(lexeme.text);
                    let token = match field.parse() {
                        Ok(character) => self.alphabet.character(character),
                        Err(_) => {
                            self.alphabet.field(field.trim()).filter(|_| !field.contains(','))
                        }
                    };
                    self.cells.push(token.ok_or_else(|| {
                        let place = Place::LineAndCell {
                            line: self.text.line_of(lexeme.text),
                            cell: self.cell(found),
                        };
                        field
                            .parse()
                            .map_or_else(|_| self.unexpected(lexeme, "a number"), not_a_cell)
                            .at(place)
                    })?)?;
                }
                Kind::Open => {
                    return Err(Error::invalid(
                        "arrays are nested too deep here: a grid has two dimensions, and a volume three",
                    )
                    .at(self.text.place_of(lexeme.text))
                    .with_mend("keep one array of rows, or of slices"));
                }
                _ => {
                    return Err(self.unexpected(
                        lexeme,
                        if commas == found { "a number" } else { "the comma or cell that is due" },
                    ));
                }
            }
        }
    }

    /// A row of cell characters.
    fn parse_string(&mut self, string: &str) -> Result<(), Error> {
        let row = unescaped(string);
        let is_spaced = !self.alphabet.is_cell(' ')
            && row.split([' ', ',']).all(|cell| cell.chars().count() == 1);
        let before = self.cells.len();
        for (col, character) in row.chars().step_by(1 + usize::from(is_spaced)).enumerate() {
            self.cells.push(self.alphabet.character(character).ok_or_else(|| {
                not_a_cell(character).at(Place::LineAndCell {
                    line: self.text.line_of(string),
                    cell: self.cell(col),
                })
            })?)?;
        }
        self.end_row(string, self.cells.len() - before, self.text.from(string))
    }

    fn end_row(&mut self, start: &str, found: usize, unread: &str) -> Result<(), Error> {
        if self.count == 0 {
            self.cols = found;
        } else if found != self.cols {
            let ragged =
                grid_core::Error::RaggedRow { row: self.cell(0).row, expected: self.cols, found };
            return Err(Error::from(ragged)
                .at(self.text.place_of(start))
                .with_mend("give every row as many cells"));
        }
        self.count += 1;
        Ok(self.progress.reach(unread)?)
    }

    fn unexpected(&self, lexeme: Lexeme<'_>, due: &str) -> Error {
        let mend = match lexeme.text {
            "..." => "NumPy left cells out when it printed this, so use numpy.save",
            _ => "write rows of numbers such as [[0, 1], [0, 0]], with null for no data",
        };
        Error::invalid(format!("{} is not {due}", quoted(lexeme.text)))
            .at(self.text.place_of(lexeme.text))
            .with_mend(mend)
    }
}
