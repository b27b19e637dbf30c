//! What the characters of a text grid mean.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;
use crate::error::quoted;
use crate::read::lex::parse_value;

/// The meaning of one character of a text grid, or of a range of them. It parses from `CHARS=V`.
///
/// | Text | Meaning |
/// |---|---|
/// | `~=5`, `?=nan` | A value, or no data |
/// | `A..Z=0` | One value for a range of characters |
/// | `a..z=1..26` | A value for each, counting up or down |
/// | `T=wall`, `@=start`, `*=goal` | An obstacle, or a default end |
///
/// ```
/// # #[cfg(feature = "text")] {
/// use grid_io::{Cell, Reader, Source};
///
/// let reader = Reader::new().legend("a..z=1..26".parse()?).legend("@=start".parse()?);
/// let layer = reader.read(Source::bytes("hills", "ab\nz@"))?;
/// assert_eq!(layer.values().get(Cell::new(1, 0)), Some(26.0));
/// assert_eq!(layer.start(), Some(Cell::new(1, 1)));
/// # }
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    characters: RangeInclusive<char>,
    first: Token,
    /// What each later character adds to the value.
    step: f64,
}

/// What one cell is written as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Value(f64),
    Obstacle,
    Start,
    Goal,
}

impl Legend {
    fn token(&self, character: char) -> Option<Token> {
        self.characters.contains(&character).then(|| match self.first {
            Token::Value(first) => {
                Token::Value(first + self.step * distance(*self.characters.start(), character))
            }
            other => other,
        })
    }
}

fn distance(first: char, last: char) -> f64 {
    f64::from(u32::from(last) - u32::from(first))
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wrong = |cause: String| {
            Error::invalid(cause)
                .with_mend("write it as ~=5, a..z=1..26, T=wall, @=start or *=goal")
        };
        let (characters, meaning) =
            text.rsplit_once('=').ok_or_else(|| wrong(format!("{} has no =", quoted(text))))?;
        let (from, to) = match Vec::from_iter(characters.chars())[..] {
            [only] => (only, only),
            [from, '.', '.', to] if from <= to => (from, to),
            _ => {
                let shown = quoted(characters);
                return Err(wrong(format!("{shown} is not one character, nor a rising range")));
            }
        };
        let number = |text: &str| {
            parse_value(text.trim()).ok_or_else(|| {
                wrong(format!("{} is not a number, a range, wall, start or goal", quoted(meaning)))
            })
        };
        let (first, step) = match (meaning.trim().to_lowercase().as_str(), meaning.split_once(".."))
        {
            ("wall", _) => (Token::Obstacle, 0.0),
            ("start", _) => (Token::Start, 0.0),
            ("goal", _) => (Token::Goal, 0.0),
            (_, None) => (Token::Value(number(meaning)?), 0.0),
            (_, Some((first, last))) => {
                let (first, last, steps) = (number(first)?, number(last)?, distance(from, to));
                if (last - first).abs() != steps {
                    let (count, shown) = (steps + 1.0, quoted(meaning));
                    return Err(wrong(format!(
                        "{shown} is not {count} values, one for each character"
                    )));
                }
                (Token::Value(first), (last - first).signum())
            }
        };
        Ok(Self { characters: from..=to, first, step })
    }
}

/// The meaning of every character: the user's legend over the usual ones.
#[derive(Clone)]
pub(super) struct Alphabet<'a> {
    legend: &'a [Legend],
    /// Looked up once, since nearly every cell is one of these.
    ascii: [Option<Token>; 128],
}

impl<'a> Alphabet<'a> {
    pub(super) fn new(legend: &'a [Legend]) -> Self {
        Self { legend, ascii: std::array::from_fn(|code| look_up(legend, char::from(code as u8))) }
    }

    /// The same, with a space for 0 unless the legend says otherwise.
    pub(super) fn with_space(&self) -> Self {
        let mut alphabet = self.clone();
        alphabet.ascii[usize::from(b' ')].get_or_insert(Token::Value(0.0));
        alphabet
    }

    /// Whether there is a legend, so that even a digit may mean something else.
    pub(super) fn has_legend(&self) -> bool {
        !self.legend.is_empty()
    }

    #[inline]
    pub(super) fn character(&self, character: char) -> Option<Token> {
        self.ascii
            .get(character as usize)
            .map_or_else(|| look_up(self.legend, character), |&token| token)
    }

    pub(super) fn is_cell(&self, character: char) -> bool {
        self.character(character).is_some()
    }

    /// Whether every character of `text` is a cell.
    pub(super) fn are_cells(&self, text: &str) -> bool {
        text.chars().all(|character| self.is_cell(character))
    }

    /// Whether `field` is filled and is no cell.
    pub(super) fn is_word(&self, field: &str) -> bool {
        !field.is_empty() && self.field(field).is_none()
    }

    /// One cell character, or a number.
    pub(super) fn field(&self, field: &str) -> Option<Token> {
        match field.parse() {
            Ok(character) => self.character(character),
            Err(_) => parse_value(field).map(Token::Value),
        }
    }
}

fn look_up(legend: &[Legend], character: char) -> Option<Token> {
    let usual = || {
        Some(match character {
            '0'..='9' => Token::Value(distance('0', character)),
            '.' => Token::Value(0.0),
            '>' | '→' | 'R' => Token::Value(1.0),
            '<' | '←' | 'L' => Token::Value(2.0),
            'v' | '↓' | 'D' => Token::Value(3.0),
            '^' | '↑' | 'U' => Token::Value(4.0),
            '#' => Token::Obstacle,
            'S' => Token::Start,
            'G' | 'E' => Token::Goal,
            _ => return None,
        })
    };
    legend.iter().rev().find_map(|entry| entry.token(character)).or_else(usual)
}
