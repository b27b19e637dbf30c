//! An option's value before it is checked: a flag's text, or Python's numbers and sequences.

use std::fmt;
use std::str::FromStr;

use grid_core::{Cell, Values};

use super::source::Source;
use crate::numbers::in_full;

/// An option's value, as a front has it. Every option takes its flag's text.
#[derive(Clone, Debug)]
pub enum Value {
    /// The option is not given.
    Null,
    /// On or off.
    Switch(bool),
    /// A whole number or any other.
    Number(f64),
    /// As on the command line.
    Text(String),
    /// A pair, or any sequence.
    List(Vec<Value>),
    /// A sequence of rows of numbers, which may have millions. One column stands for plain numbers.
    Rows(Values),
    /// A file, or a layer in memory.
    Source(Source),
}

impl Value {
    /// One number or word as text, or nothing for any other value.
    pub(super) fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.trim().into(),
            _ => String::new(),
        }
    }

    pub(super) fn parse<T: FromStr>(&self) -> Option<T> {
        self.text().parse().ok()
    }

    pub(super) fn finite(&self) -> Option<f64> {
        let number = if let Self::Number(number) = *self { Some(number) } else { self.parse() };
        number.filter(|number| number.is_finite())
    }

    /// Finite numbers. Text has commas between them, and may have the brackets that answers show.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        match self {
            Self::Text(text) => (text.trim().trim_matches(['(', ')', '[', ']']).split(','))
                .map(|part| Self::Text(part.into()).finite())
                .collect(),
            _ => self.items().map(|item| item.finite()).collect(),
        }
    }

    /// Exactly so many [`numbers`](Self::numbers).
    pub(super) fn tuple<const N: usize>(&self) -> Option<[f64; N]> {
        self.numbers()?.try_into().ok()
    }

    /// The items of a sequence, and anything else as a sequence of one.
    pub(super) fn items(&self) -> Box<dyn ExactSizeIterator<Item = Self> + '_> {
        match self {
            Self::List(items) => Box::new(items.iter().cloned()),
            Self::Rows(rows) => Box::new((0..rows.shape().rows()).map(move |row| {
                let at = |col| Self::Number(rows.get(Cell::new(row, col)).unwrap_or(f64::NAN));
                match rows.shape().cols() {
                    1 => at(0),
                    cols => Self::List((0..cols).map(at).collect()),
                }
            })),
            _ => Box::new(std::iter::once(self.clone())),
        }
    }
}

/// As Python would show it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 6;
        match self {
            Self::Null => f.write_str("None"),
            Self::Switch(on) => f.write_str(if *on { "True" } else { "False" }),
            Self::Number(number) => f.write_str(&in_full(*number)),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Source(source) => write!(f, "{:?}", source.name()),
            Self::List(_) | Self::Rows(_) => {
                let shown = Vec::from_iter(self.items().take(MOST_SHOWN).map(|it| it.to_string()));
                let more = if self.items().len() > MOST_SHOWN { ", …" } else { "" };
                write!(f, "({}{more})", shown.join(", "))
            }
        }
    }
}
