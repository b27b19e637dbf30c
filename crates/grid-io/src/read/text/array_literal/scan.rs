//! A first pass over the top level of a file, which finds the array that is the grid.

use grid_core::Monitor;

use super::lexer::{Kind, Lexer};
use super::progress::Progress;
use crate::Error;
use crate::error::cut_short;
use crate::read::lex::{LOST, Text, parse_value};

/// An array at the top level of the file, or of its one object.
#[derive(Clone, Copy)]
pub(super) struct Array<'a> {
    pub(super) name: Option<&'a str>,
    /// Its opening bracket.
    pub(super) start: &'a str,
    /// Whether it holds arrays or strings, and not cells.
    pub(super) has_rows: bool,
}

impl Array<'_> {
    pub(super) fn is_called_grid(&self) -> bool {
        self.name.is_some_and(|name| name.eq_ignore_ascii_case("grid"))
    }

    /// The higher, the likelier to be the grid.
    fn rank(&self) -> (bool, bool, bool) {
        (self.is_called_grid(), self.has_rows, self.has_rows == self.name.is_some())
    }
}

/// What the pass found.
#[derive(Default)]
pub(super) struct Scan<'a> {
    best: Option<Array<'a>>,
    /// A later array that is as likely to be the grid as `best`.
    rival: Option<Array<'a>>,
    pub(super) health: Option<&'a str>,
    /// How many obstacles a walker may cross.
    pub(super) k: Option<&'a str>,
    /// The first number or array with no name, other than the best.
    pub(super) stray: Option<&'a str>,
}

impl<'a> Scan<'a> {
    pub(super) fn of(text: &'a Text<'_>, monitor: &Monitor) -> Result<Self, Error> {
        let mut scan = Self::default();
        let mut lexer = Lexer(text.as_str());
        let mut progress = Progress::new(text.as_str(), monitor);
        let (mut name, mut object) = (None::<&str>, None);
        while let Some(lexeme) = lexer.next() {
            let [is_health, is_k] =
                ["health", "k"].map(|key| name.is_some_and(|name| name.eq_ignore_ascii_case(key)));
            match (lexeme.kind, lexeme.text) {
                (Kind::Word | Kind::String, key) if lexer.is_at(Kind::Assign) => {
                    // A no-break space of an older encoding must not hide a key.
                    name = Some(key.trim_matches(LOST));
                }
                // The call in `grid = np.array([[0]])`.
                (Kind::Assign, _) | (Kind::Open, "(") => {}
                (Kind::Word, _) if lexer.0.starts_with('(') => {}
                (Kind::Open, bracket) => {
                    let has_keys = bracket == "{"
                        && lexer.clone().nth(1).is_some_and(|second| second.kind == Kind::Assign);
                    if has_keys && object.is_none() {
                        object = Some(bracket);
                        continue;
                    }
                    let has_rows = lexer.is_at(Kind::Open) || lexer.is_at(Kind::String);
                    if !lexer.skip_brackets(&mut progress)? {
                        return Err(unclosed(bracket, text));
                    }
                    // With `["0", "1"]` on each of several lines, each array is a row of cells.
                    let is_loose = name.is_none()
                        && !Lexer(&text.from(bracket)[1..]).is_at(Kind::Open)
                        && (scan.best.is_some()
                            || lexer.clone().take(2).any(|next| next.kind == Kind::Open));
                    if !has_keys {
                        scan.add(Array { name, start: bracket, has_rows: has_rows && !is_loose });
                    }
                    name = None;
                }
                (Kind::Close, "}") => (name, object) = (None, None),
                (Kind::Word | Kind::String, value) if is_health => {
                    (name, scan.health) = (None, Some(value))
                }
                (Kind::Word | Kind::String, value) if is_k => (name, scan.k) = (None, Some(value)),
                (Kind::Word, value) if name.is_none() && parse_value(value).is_some() => {
                    scan.stray.get_or_insert(value);
                }
                _ => name = None,
            }
        }
        object.map_or(Ok(scan), |brace| Err(unclosed(brace, text)))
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

    pub(super) fn grid(&self, text: &Text<'_>) -> Result<Array<'a>, Error> {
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

pub(super) fn unclosed(bracket: &str, text: &Text<'_>) -> Error {
    cut_short(format!("this {bracket} is never closed")).at(text.place_of(bracket))
}
