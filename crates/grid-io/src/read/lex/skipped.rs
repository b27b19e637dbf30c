//! The warning for lines that were not read.

use super::text::Text;
use crate::Warning;
use crate::error::quoted;

/// Lines that were passed over as titles, headers or comments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Skipped<'a> {
    first: Option<&'a str>,
    count: usize,
}

impl<'a> Skipped<'a> {
    pub(crate) fn add(&mut self, line: &'a str) {
        self.append(Self { first: Some(line), count: 1 });
    }

    pub(crate) fn append(&mut self, later: Self) {
        *self = Self { first: self.first.or(later.first), count: self.count + later.count };
    }

    pub(crate) fn any(self) -> bool {
        self.count > 0
    }

    pub(crate) fn warning(self, text: &Text<'_>) -> Option<Warning> {
        let (line, shown) = self.first.map(|first| (text.line_of(first), quoted(first.trim())))?;
        Some(Warning::new(match self.count {
            1 => format!("line {line} was skipped as a title, header or comment: {shown}"),
            count => format!(
                "{count} lines were skipped as titles, headers or comments, \
                 the first being line {line}: {shown}"
            ),
        }))
    }
}
