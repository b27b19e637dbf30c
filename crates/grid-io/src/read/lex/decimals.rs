//! Tells a decimal mark from a thousands separator.

use super::fields::Separator;
use super::text::Text;
use crate::error::quoted;
use crate::{Error, Warning};

/// The points and commas seen in a file's numbers. `1,250` alone could be 1.25 or 1250.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimals<'a> {
    point: Mark<'a>,
    comma: Mark<'a>,
}

#[derive(Clone, Copy, Default)]
struct Mark<'a> {
    first: Option<&'a str>,
    /// Whether it stood where a thousands separator cannot, as in `1,25` or `0,250`.
    surely_decimal: bool,
}

impl<'a> Decimals<'a> {
    /// Takes note of a `field` that [`parse_value`](super::parse_value) accepted.
    #[inline]
    pub(crate) fn note(&mut self, field: &'a str) {
        let Some(at) = field.bytes().position(|byte| matches!(byte, b'.' | b',')) else { return };
        let mark = if field.as_bytes()[at] == b'.' { &mut self.point } else { &mut self.comma };
        if !mark.surely_decimal {
            let (whole, fraction) =
                (field[..at].trim_start_matches(['-', '+', '−']), &field[at + 1..]);
            let grouped = (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && fraction.len() == 3
                && fraction.bytes().all(|byte| byte.is_ascii_digit());
            *mark = Mark { first: mark.first.or(Some(field)), surely_decimal: !grouped };
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        for (mark, later) in [(&mut self.point, later.point), (&mut self.comma, later.comma)] {
            mark.first = mark.first.or(later.first);
            mark.surely_decimal |= later.surely_decimal;
        }
    }

    pub(crate) fn has_commas(self) -> bool {
        self.comma.first.is_some()
    }

    /// Fails, or warns, if a mark that was read as decimal may be one of thousands.
    pub(crate) fn check(
        self,
        text: &Text<'_>,
        separator: Separator,
    ) -> Result<Option<Warning>, Error> {
        let continental = separator == Separator::SEMICOLON;
        let unsure = |mark: Mark<'a>| mark.first.filter(|_| !mark.surely_decimal);
        let doubt = |field| format!("the mark in {} may be decimal or of thousands", quoted(field));
        let refuse = |field| {
            Err(Error::invalid(doubt(field))
                .at(text.place_of(field))
                .with_mend("save the numbers with decimal points and no thousands separator"))
        };
        match (unsure(self.point), unsure(self.comma)) {
            (Some(field), _) if self.has_commas() => refuse(field),
            (_, Some(field)) if !continental || self.point.first.is_some() => refuse(field),
            (Some(field), _) if continental => {
                Ok(Some(Warning::new(doubt(field) + ", and was read as decimal")))
            }
            _ => Ok(None),
        }
    }
}
