//! Parses the array that is the grid.

use grid_core::Cell;

use super::outline::{Array, unclosed};
use super::pace::Pace;
use super::pieces::{Kind, Piece, Pieces, unescaped};
use crate::error::quoted;
use crate::read::plain::cells::{Cells, Token};
use crate::read::plain::characters::not_a_cell;
use crate::read::text::Text;
use crate::{Error, Format, Layer, Place, Reader};

pub(super) fn parse(text: &Text<'_>, array: Array<'_>, reader: &Reader) -> Result<Layer, Error> {
    let pace = Pace::new(text.as_str(), &reader.monitor);
    let mut rows = Rows { text, pace, cells: Cells::default(), count: 0, cols: 0 };
    let mut pieces = Pieces(text.from(array.start));
    if array.has_rows {
        rows.parse_nested(&mut pieces)?;
    } else {
        rows.parse_loose(&mut pieces, array.name.is_some())?;
    }
    rows.cells.into_layer(Format::Json, rows.cols, reader)
}

/// The rows so far.
struct Rows<'a> {
    text: &'a Text<'a>,
    pace: Pace<'a>,
    cells: Cells,
    count: usize,
    cols: usize,
}

impl Rows<'_> {
    /// An array of rows.
    fn parse_nested(&mut self, pieces: &mut Pieces<'_>) -> Result<(), Error> {
        pieces.next();
        let mut after_comma = true;
        while let Some(piece) = pieces.next() {
            match piece.kind {
                Kind::Close => break,
                Kind::Comma if !after_comma => {}
                Kind::Open => self.parse_cells(piece, pieces)?,
                Kind::String => self.parse_string(piece.text)?,
                _ => return Err(self.unexpected(piece, "a row")),
            }
            after_comma = piece.kind == Kind::Comma;
        }
        Ok(())
    }

    /// Rows with no array around them: all that follow, or `only_one`.
    fn parse_loose(&mut self, pieces: &mut Pieces<'_>, only_one: bool) -> Result<(), Error> {
        while let Some(piece) = pieces.next() {
            match piece.kind {
                Kind::Open => self.parse_cells(piece, pieces)?,
                Kind::Comma => {}
                Kind::Close if piece.text == ")" => {}
                Kind::Word if pieces.is_at(Kind::Assign) => drop(pieces.nth(1)),
                _ => return Err(self.unexpected(piece, "a row")),
            }
            if only_one {
                break;
            }
        }
        Ok(())
    }

    /// The cells after `open`, with commas between all of them or none.
    fn parse_cells(&mut self, open: Piece<'_>, pieces: &mut Pieces<'_>) -> Result<(), Error> {
        let before = self.cells.len();
        let mut commas = 0;
        loop {
            if commas == self.cells.len() - before {
                while let Some(value) = pieces.integer_and_comma() {
                    self.cells.push(Token::Value(value))?;
                    commas += 1;
                }
            }
            let found = self.cells.len() - before;
            let piece = pieces.next().ok_or_else(|| unclosed(open.text, self.text))?;
            match piece.kind {
                Kind::Close => return self.end_row(open.text, found, pieces.0),
                Kind::Comma if commas + 1 == found && piece.text == "," => commas += 1,
                Kind::Word | Kind::String if commas == found || commas == 0 => {
                    let field = unescaped(piece.text);
                    let token = Token::of_field(field.trim()).filter(|_| !field.contains(','));
                    self.cells.push(token.ok_or_else(|| {
                        let place = Place::LineAndCell {
                            line: self.text.line_of(piece.text),
                            cell: Cell::new(self.count, found),
                        };
                        self.unexpected(piece, "a number").at(place)
                    })?)?;
                }
                Kind::Open => {
                    return Err(Error::invalid(
                        "arrays are nested over two deep, and a grid has two dimensions",
                    )
                    .at(self.text.place_of(piece.text))
                    .with_mend("keep one array of rows"));
                }
                _ => {
                    return Err(self.unexpected(
                        piece,
                        if commas == found { "a number" } else { "the comma or cell that is due" },
                    ));
                }
            }
        }
    }

    /// A row of cell characters, which may be spaced apart.
    fn parse_string(&mut self, string: &str) -> Result<(), Error> {
        let row = unescaped(string);
        let is_spaced = row.split([' ', ',']).all(|cell| cell.chars().count() == 1);
        let before = self.cells.len();
        for (col, character) in row.chars().step_by(1 + usize::from(is_spaced)).enumerate() {
            self.cells.push(Token::of_character(character).ok_or_else(|| {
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
        Ok(self.pace.reach(unread)?)
    }

    fn unexpected(&self, piece: Piece<'_>, due: &str) -> Error {
        let mend = match piece.text {
            "..." => "NumPy left cells out when it printed this, so use numpy.save",
            _ => "write rows of numbers such as [[0, 1], [0, 0]], with null for no data",
        };
        Error::invalid(format!("{} is not {due}", quoted(piece.text)))
            .at(self.text.place_of(piece.text))
            .with_mend(mend)
    }
}
