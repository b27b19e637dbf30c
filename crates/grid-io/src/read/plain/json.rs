//! Nested arrays: JSON, and what people paste from puzzle sites, Python and NumPy.
//!
//! Nothing here recurses, so no depth of nesting can overflow the stack.

use grid_core::{Cell, Stage};

use super::cells::{Cells, Token};
use super::characters::not_a_cell;
use super::tokens::{Kind, Piece, Pieces, unescaped};
use crate::error::quoted;
use crate::read::input::cut_short;
use crate::read::text::{Text, parse_value};
use crate::read::{Decoder, Input};
use crate::{Error, Format, Layer, Place, Reader, Warning};

pub(in crate::read) const DECODER: Decoder =
    Decoder { format: Format::Json, extensions: &["json"], recognises, read };

/// An array or an object comes first, or an array of rows after a few words and an `=` or a `(`.
fn recognises(head: &[u8]) -> bool {
    let head = Text::of_head(head);
    let mut pieces = Pieces(&head);
    let mut introduced = false;
    for at in 0..24 {
        let Some(piece) = pieces.next() else { break };
        match piece.text {
            "[" | "{" if piece.kind == Kind::Open => {
                let has_rows = pieces.is_at(Kind::Open) || pieces.is_at(Kind::String);
                let has_cells = pieces.peek().is_some_and(|next| parse_value(next.text).is_some());
                if at == 0 {
                    return has_rows || has_cells || !pieces.is_at(Kind::Word);
                }
                if std::mem::take(&mut introduced) && has_rows {
                    return true;
                }
            }
            "(" => introduced = true,
            _ => introduced = piece.kind == Kind::Assign,
        }
    }
    false
}

fn read(input: &Input<'_>, reader: &Reader) -> Result<Layer, Error> {
    let bytes = input.bytes()?;
    let text = Text::decode(&bytes)?;
    let outline = Outline::of(&text)?;
    let array = outline.grid(&text)?;
    let mut rows =
        Rows { text: &text, reader, cells: Cells::default(), count: 0, cols: 0, reported: 0 };
    let mut pieces = Pieces(text.from(array.start));
    if array.has_rows {
        rows.parse_nested(&mut pieces)?;
    } else {
        rows.parse_loose(&mut pieces, array.name.is_some())?;
    }

    let mut layer = rows.cells.into_layer(Format::Json, rows.cols, reader)?;
    layer.health = outline.health.map(|value| health(value, &text)).transpose()?;
    layer.guesses.extend(text.guess());
    if let Some(name) = array.name.filter(|_| !array.is_called_grid()) {
        layer.guesses.push(format!("the grid is the array {}", quoted(name)));
    }
    if let (None, Some(stray)) = (array.name, outline.stray) {
        let (shown, line) = (quoted(stray), text.line_of(stray));
        layer.warnings.push(Warning::new(format!(
            "{shown} on line {line} is outside the grid, and was not read"
        )));
    }
    Ok(layer)
}

fn health(value: &str, text: &Text<'_>) -> Result<u64, Error> {
    let whole = parse_value(value).filter(|health| *health >= 0.0 && health.fract() == 0.0);
    whole.map(|health| health as u64).ok_or_else(|| {
        Error::invalid(format!("the health is {}", quoted(value)))
            .at(text.place_of(value))
            .with_mend("make it a whole number from 0 up")
    })
}

/// An array at the top of the file or of its object.
#[derive(Clone, Copy)]
struct Array<'a> {
    name: Option<&'a str>,
    /// Its opening bracket.
    start: &'a str,
    /// Whether it holds arrays or strings, and not cells.
    has_rows: bool,
}

impl Array<'_> {
    fn is_called_grid(&self) -> bool {
        self.name.is_some_and(|name| name.eq_ignore_ascii_case("grid"))
    }

    /// The higher, the likelier to be the grid.
    fn rank(&self) -> (bool, bool, bool) {
        (self.is_called_grid(), self.has_rows, self.has_rows == self.name.is_some())
    }
}

/// What stands at the top of a file.
#[derive(Default)]
struct Outline<'a> {
    best: Option<Array<'a>>,
    /// The next that is as likely to be the grid.
    rival: Option<Array<'a>>,
    health: Option<&'a str>,
    /// The first number or array with no name, other than the best.
    stray: Option<&'a str>,
}

impl<'a> Outline<'a> {
    fn of(text: &'a Text<'_>) -> Result<Self, Error> {
        let mut outline = Self::default();
        let mut pieces = Pieces(text.as_str());
        let (mut name, mut object) = (None::<&str>, None);
        while let Some(piece) = pieces.next() {
            let is_health = name.is_some_and(|name| name.eq_ignore_ascii_case("health"));
            match (piece.kind, piece.text) {
                (Kind::Word | Kind::String, key) if pieces.is_at(Kind::Assign) => name = Some(key),
                // The call in `grid = np.array([[0]])`.
                (Kind::Assign, _) | (Kind::Open, "(") => {}
                (Kind::Word, _) if pieces.0.starts_with('(') => {}
                (Kind::Open, bracket) => {
                    let has_keys = bracket == "{"
                        && pieces.clone().nth(1).is_some_and(|second| second.kind == Kind::Assign);
                    if has_keys && object.is_none() {
                        object = Some(bracket);
                        continue;
                    }
                    let has_rows = pieces.is_at(Kind::Open) || pieces.is_at(Kind::String);
                    if !pieces.skip_brackets() {
                        return Err(unclosed(bracket, text));
                    }
                    // Of `["0", "1"]` on each line, every one is a row.
                    let is_loose = name.is_none()
                        && !Pieces(&text.from(bracket)[1..]).is_at(Kind::Open)
                        && (outline.best.is_some()
                            || pieces.clone().take(2).any(|next| next.kind == Kind::Open));
                    if !has_keys {
                        outline.add(Array {
                            name,
                            start: bracket,
                            has_rows: has_rows && !is_loose,
                        });
                    }
                    name = None;
                }
                (Kind::Close, "}") => (name, object) = (None, None),
                (Kind::Word | Kind::String, value) if is_health => {
                    (name, outline.health) = (None, Some(value))
                }
                (Kind::Word, value) if name.is_none() && parse_value(value).is_some() => {
                    outline.stray.get_or_insert(value);
                }
                _ => name = None,
            }
        }
        object.map_or(Ok(outline), |brace| Err(unclosed(brace, text)))
    }

    fn add(&mut self, array: Array<'a>) {
        let lesser = match self.best {
            Some(best) if array.rank() == best.rank() => {
                self.rival.get_or_insert(array);
                None
            }
            Some(best) if array.rank() < best.rank() => Some(array),
            best => {
                (self.best, self.rival) = (Some(array), None);
                best
            }
        };
        self.stray =
            self.stray.or(lesser.filter(|array| array.name.is_none()).map(|array| array.start));
    }

    fn grid(&self, text: &Text<'_>) -> Result<Array<'a>, Error> {
        let mend = "write one array of rows, such as [[0, 1], [0, 0]], or call it grid";
        let is_loose = |array: &Array<'_>| !array.has_rows && array.name.is_none();
        match (self.best, self.rival) {
            (Some(best), _) if is_loose(&best) => Ok(best),
            (Some(best), None) if best.has_rows || best.is_called_grid() => Ok(best),
            (Some(best), Some(rival)) if best.has_rows => {
                let cause = format!(
                    "a second grid starts here, after that of {}",
                    text.place_of(best.start)
                );
                Err(Error::invalid(cause).at(text.place_of(rival.start)).with_mend(mend))
            }
            _ => Err(Error::invalid("there is no array of rows").with_mend(mend)),
        }
    }
}

fn unclosed(bracket: &str, text: &Text<'_>) -> Error {
    cut_short(format!("this {bracket} is never closed")).at(text.place_of(bracket))
}

/// The rows so far.
struct Rows<'a> {
    text: &'a Text<'a>,
    reader: &'a Reader,
    cells: Cells,
    count: usize,
    cols: usize,
    /// The number of cells at the last report of progress.
    reported: usize,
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
                Kind::Close => return self.end_row(open.text, found, pieces.0.len()),
                Kind::Comma if commas + 1 == found && piece.text == "," => commas += 1,
                Kind::Word | Kind::String if commas == found || commas == 0 => {
                    let field = unescaped(piece.text);
                    let token = Token::of_field(field.trim()).filter(|_| !field.contains(','));
                    self.cells.push(token.ok_or_else(|| {
                        let place = Place::LineAndCell(
                            self.text.line_of(piece.text),
                            Cell::new(self.count, found),
                        );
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
                not_a_cell(character)
                    .at(Place::LineAndCell(self.text.line_of(string), Cell::new(self.count, col)))
            })?)?;
        }
        self.end_row(string, self.cells.len() - before, self.text.from(string).len())
    }

    fn end_row(&mut self, start: &str, found: usize, unread: usize) -> Result<(), Error> {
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
        if self.cells.len() - self.reported >= 1 << 16 {
            self.reported = self.cells.len();
            let total = self.text.as_str().len();
            self.reader.monitor.report(Stage::Reading, total - unread, total)?;
        }
        Ok(())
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
