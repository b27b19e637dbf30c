//! A route, with the figures that are written beside it.

use grid_core::Cell;

#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    pub cells: &'a [Cell],
    pub figures: Vec<(String, Figure)>,
    pub pinch: Option<Cell>,
}

/// A fact about a route: a number, a count, a word or a flag. An infinite number is `null`.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure(pub(super) Fact);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Number(f64),
    Integer(i64),
    Count(u64),
    Flag(bool),
    Word(String),
}

macro_rules! figures {
    ($($type:ty => $fact:expr),*) => {
        $(impl From<$type> for Figure {
            fn from(value: $type) -> Self {
                Self($fact(value))
            }
        })*
    };
}

figures! {
    f64 => Fact::Number,
    i64 => Fact::Integer,
    u64 => Fact::Count,
    usize => |count| Fact::Count(count as u64),
    bool => Fact::Flag,
    String => Fact::Word,
    &str => |word: &str| Fact::Word(word.into())
}
