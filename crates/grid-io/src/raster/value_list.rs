//! Sets of values, such as `23,24,2000..`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use grid_core::{GridView, Mask, Number, ValuesView, with_view};

use crate::Error;
use crate::error::quoted;

/// Values and inclusive ranges. It parses from text such as `23,24`, `1..5`, `2000..` and `..0`.
///
/// Values are compared in a grid's own type, so `0.1` matches the `f32` that prints as 0.1.
///
/// ```
/// use grid_io::ValueList;
///
/// assert_eq!("7, 1..5".parse::<ValueList>()?, ValueList::new().value(7.0).range(1.0..=5.0));
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueList(Vec<RangeInclusive<f64>>);

impl ValueList {
    /// No value.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one value.
    #[must_use]
    pub fn value(self, value: f64) -> Self {
        self.range(value..=value)
    }

    /// Adds a range, whose ends may be infinite.
    #[must_use]
    pub fn range(mut self, range: RangeInclusive<f64>) -> Self {
        self.0.push(range);
        self
    }

    /// The cells whose value is in the list: one vectorised pass for each range.
    pub(crate) fn matches(&self, values: ValuesView<'_>) -> Result<Mask, Error> {
        let mut found = Mask::empty(values.shape());
        for range in &self.0 {
            found = with_view!(values, view => within(view, range))?.union(&found)?;
        }
        Ok(found)
    }
}

fn within<T: Number>(
    grid: GridView<'_, T>,
    range: &RangeInclusive<f64>,
) -> Result<Mask, grid_core::Error> {
    match narrowed::<T>(range) {
        Some((low, high)) => Mask::matching(grid, |&value| (low <= value) & (value <= high)),
        None => Ok(Mask::empty(grid.shape())),
    }
}

/// The least and greatest `T` in `range`, if there is one. A float is rounded to the nearest.
pub(crate) fn narrowed<T: Number>(range: &RangeInclusive<f64>) -> Option<(T, T)> {
    let (mut low, mut high) = (*range.start(), *range.end());
    if !T::IS_FLOAT {
        (low, high) = (low.ceil(), high.floor());
    }
    let overlaps = low <= high && low <= T::HIGHEST.to_f64() && high >= T::LOWEST.to_f64();
    overlaps.then(|| (T::from_f64(low), T::from_f64(high)))
}

impl FromIterator<f64> for ValueList {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        values.into_iter().fold(Self::new(), Self::value)
    }
}

impl fmt::Display for ValueList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &f64| if end.is_finite() { end.to_string() } else { String::new() };
        let item = |range: &RangeInclusive<f64>| match (range.start(), range.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{}..{}", end(low), end(high)),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(item)).join(","))
    }
}

impl FromStr for ValueList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(',').map(|item| parse_range(item.trim())).collect::<Result<_, _>>().map(Self)
    }
}

pub(crate) fn parse_range(item: &str) -> Result<RangeInclusive<f64>, Error> {
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| !value.is_nan());
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { number(text) };
    let ends = match item.split_once("..") {
        // `1...5` could end at 5 or at .5.
        Some(_) if item == ".." || item.contains("...") => None,
        Some((low, high)) => {
            end(low, f64::NEG_INFINITY).zip(end(high.trim_start_matches('='), f64::INFINITY))
        }
        None => number(item).zip(number(item)),
    };
    match ends {
        Some((low, high)) if low <= high => Ok(low..=high),
        Some((low, high)) => Err(Error::invalid(format!("the range {item} holds no value"))
            .with_mend(format!("write {high}..{low}"))),
        None => Err(Error::invalid(format!("{} is not a value or a range", quoted(item)))
            .with_mend("write a list such as 23,24 or 1..5 or 2000.. or ..0")),
    }
}
