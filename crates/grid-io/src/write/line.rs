//! A route, with the figures that are written beside it.

use grid_core::{Cell, Vertex};

/// Where a route runs: along its line if it has one, and otherwise from cell to cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course<'a> {
    pub cells: &'a [Cell],
    pub line: Option<&'a [Vertex]>,
}

impl<'a> From<&'a [Cell]> for Course<'a> {
    fn from(cells: &'a [Cell]) -> Self {
        Self { cells, line: None }
    }
}

impl Course<'_> {
    pub(crate) fn vertices(self) -> impl ExactSizeIterator<Item = Vertex> {
        let count = self.line.map_or(self.cells.len(), <[_]>::len);
        (0..count).map(move |at| self.line.map_or_else(|| self.cells[at].into(), |line| line[at]))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    pub course: Course<'a>,
    pub figures: Vec<(String, Figure)>,
    pub pinch: Option<Cell>,
}

impl Line<'_> {
    pub(super) fn figures_called(&self, names: &[&str]) -> Vec<Option<Figure>> {
        let called = |wanted: &&str| self.figures.iter().find(|(name, _)| name == wanted);
        names.iter().map(|name| called(name).map(|(_, figure)| figure.clone())).collect()
    }

    pub(super) fn is_in_volume(&self) -> bool {
        self.course.cells.first().is_some_and(|cell| cell.slice().is_some())
    }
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
