//! What a place is called.

use std::fmt;

use grid_core::GridView;

use crate::Error;
use crate::sample::Sample;
use crate::vector::fields::no_such_field;

/// What a place is called: a number or a string, as in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlaceId {
    /// An id that reads as a whole number, such as `7` or `7.0`.
    Number(i64),
    /// Any other. A code with leading zeros, such as `007`, is text and keeps them.
    Text(String),
}

impl PlaceId {
    /// The id of a grid's cells whose value has `key`.
    pub(super) fn of_key<T: Sample>(_: GridView<'_, T>, key: u64) -> Self {
        let value = T::from_key(key);
        let whole = value.to_whole().and_then(|whole| whole.try_into().ok());
        whole.map_or_else(|| Self::Text(value.to_string()), Self::Number)
    }
}

impl From<&str> for PlaceId {
    fn from(text: &str) -> Self {
        // A table's tools write a whole number as `7.0` once its column has had a gap.
        let digits = text.strip_suffix(".0").unwrap_or(text);
        let number = digits.parse().ok().filter(|number: &i64| number.to_string() == digits);
        number.map_or_else(|| Self::Text(text.into()), Self::Number)
    }
}

impl fmt::Display for PlaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Which of a file's fields say what its places are called.
pub(super) struct Naming {
    pub id: Option<usize>,
    /// It serves where there is no id. A GeoJSON feature's own `id` is a field with no name.
    pub name: Option<usize>,
}

impl Naming {
    pub(super) fn of(fields: &[&str], asked: Option<&str>) -> Result<Self, Error> {
        let lower = Vec::from_iter(fields.iter().map(|field| field.to_lowercase()));
        let find = |name: &str| lower.iter().position(|field| *field == name.to_lowercase());
        let mut ending = (0..lower.len()).filter(|&at| lower[at].ends_with("_id"));
        let only_ending = ending.next().filter(|_| ending.next().is_none());
        let id = match asked {
            Some(asked) => Some(find(asked.trim()).ok_or_else(|| no_such_field(asked, fields))?),
            None => find("id").or(only_ending),
        };
        Ok(Self { id, name: find("name").or(find("")) })
    }
}
