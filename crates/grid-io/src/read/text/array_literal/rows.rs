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
    let mut rows = Rows { text, alphabet, progress, cells: Cells::default(), count: 0, cols: 0 };
    let mut lexer = Lexer(text.from(array.start));
    if array.has_rows {
        rows.parse_nested(&mut lexer)?;
    } else {
        rows.parse_loose(&mut lexer, array.name.is_some())?;
    }
    rows.cells.into_layer(Format::Json, rows.cols, options)
}

/// The rows so far.
struct Rows<'a> {
    text: &'a Text<'a>,
    progress: Progress<'a>,
    alphabet: Alphabet<'a>,
    cells: Cells,
    count: usize,
    cols: usize,
}

impl Rows<'_> {
    /// An array of rows.
    fn parse_nested(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        lexer.next();
        let mut after_comma = true;
        while let Some(lexeme) = lexer.next() {
            match lexeme.kind {
                Kind::Close => break,
                Kind::Comma if !after_comma => {}
                Kind::Open => self.parse_cells(lexeme, lexer)?,
                Kind::String => self.parse_string(lexeme.text)?,
                _ => return Err(self.unexpected(lexeme, "a row")),
            }
            after_comma = lexeme.kind == Kind::Comma;
        }
        Ok(())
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
                            cell: Cell::new(self.count, found),
                        };
                        field
                            .parse()
                            .map_or_else(|_| self.unexpected(lexeme, "a number"), not_a_cell)
                            .at(place)
                    })?)?;
                }
                Kind::Open => {
                    return Err(Error::invalid(
                        "arrays are nested over two deep, and a grid has two dimensions",
                    )
                    .at(self.text.place_of(lexeme.text))
                    .with_mend("keep one array of rows"));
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
                    cell: Cell::new(self.count, col),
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
                grid_core::Error::RaggedRow { row: self.count, expected: self.cols, found };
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
