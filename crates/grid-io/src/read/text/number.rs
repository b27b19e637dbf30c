//! Numbers as people and programs spell them.

use super::{Separator, Text};
use crate::error::quoted;
use crate::{Error, Warning};

/// A number with a decimal point or comma, a boolean, or NaN for a word that means no data.
pub(crate) fn parse_value(field: &str) -> Option<f64> {
    const LONGEST_RESPELLED: usize = 400;
    const WORDS: [(&str, f64); 7] = [
        ("false", 0.0),
        ("true", 1.0),
        ("na", f64::NAN),
        ("n/a", f64::NAN),
        ("#n/a", f64::NAN),
        ("null", f64::NAN),
        ("none", f64::NAN),
    ];

    if let Ok(value) = field.parse::<f64>() {
        let overflowed = value.is_infinite() && field.contains(|c: char| c.is_ascii_digit());
        return (!overflowed).then_some(value);
    }
    if let Some(&(_, value)) = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(field)) {
        return Some(value);
    }
    let between_digits = |(before, after): (&str, &str)| {
        before.ends_with(|c: char| c.is_ascii_digit())
            && after.starts_with(|c: char| c.is_ascii_digit())
    };
    let respell = field.split_once(',').map_or(field.starts_with('−'), between_digits);
    (respell && field.len() <= LONGEST_RESPELLED)
        .then(|| parse_value(&field.replace(',', ".").replace('−', "-")))?
}

/// The whole number of up to nine digits that `bytes` starts with, and its length.
#[inline(always)]
pub(crate) fn leading_integer(bytes: &[u8]) -> Option<(f64, usize)> {
    let sign = usize::from(bytes.first() == Some(&b'-'));
    let (mut whole, mut len) = (0, sign);
    while let Some(digit @ 0..=9) = bytes.get(len).map(|byte| byte.wrapping_sub(b'0')) {
        whole = i32::wrapping_mul(whole, 10).wrapping_add(digit.into());
        len += 1;
    }
    let digits = len - sign;
    (1..=9).contains(&digits).then(|| (f64::from(if sign == 1 { -whole } else { whole }), len))
}

/// The points and commas seen in a file's numbers. `1,250` alone could be 1.25 or 1250.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimals<'a> {
    point: Mark<'a>,
    comma: Mark<'a>,
}

#[derive(Clone, Copy, Default)]
struct Mark<'a> {
    first: Option<&'a str>,
    /// Whether it stood anywhere that thousands are not marked.
    surely_decimal: bool,
}

impl<'a> Decimals<'a> {
    /// Takes note of a `field` that [`parse_value`] accepted.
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
