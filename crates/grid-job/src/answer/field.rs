//! How each type of field is serialised, and whether GeoJSON has it as a property.

use grid_core::{Cell, Metric, Moves, Vertex};
use grid_io::{Figure, Format, PlaceId, Point, Unit};
use grid_paths::Limit;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::status::{Reason, Status};
use crate::Word;

/// A field that applies, but may have no value. It is serialised as null then.
#[derive(Clone, Debug, PartialEq)]
pub struct Nullable<T>(pub Option<T>);

/// Serde's traits in one that the libraries' types can have.
pub(crate) trait Field: Sized {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error>;

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error>;

    fn is_absent(&self) -> bool {
        false
    }

    /// The value, if it is one number, word or flag.
    fn figure(&self) -> Option<Figure> {
        None
    }
}

/// Gives a [`Field`] serde's own traits.
struct AsField<T>(T);

impl<T: Field> Serialize for AsField<&T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.write(out)
    }
}

impl<'de, T: Field> Deserialize<'de> for AsField<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::read(input).map(Self)
    }
}

/// Declares structs whose fields are all public, and all a [`Field`].
macro_rules! record {
    ($($(#[$doc:meta])* pub struct $record:ident { $($(#[$meta:meta])* $name:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $record {$(
            $(#[$meta])*
            #[serde(serialize_with = "Field::write", deserialize_with = "Field::read")]
            #[serde(skip_serializing_if = "Field::is_absent")]
            pub $name: $type,
        )*}

        impl $record {
            /// Makes its single values properties of the writer's latest route.
            #[allow(dead_code, reason = "not every record describes a route")]
            pub(crate) fn add_figures<'a>(&self, mut writer: RouteWriter<'a>) -> RouteWriter<'a> {
                $(if let Some(figure) = self.$name.figure() {
                    writer = writer.figure(stringify!($name), figure);
                })*
                writer
            }
        }

        impl Field for $record {
            fn write<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, out)
            }

            fn read<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(input)
            }
        }
    )*};
}

pub(super) use record;

/// Types that serde has as they are, and how each becomes a figure.
macro_rules! plain_fields {
    ($($type:ty => $figure:expr,)*) => {$(
        impl Field for $type {
            fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.serialize(out)
            }

            fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                Self::deserialize(input)
            }

            fn figure(&self) -> Option<Figure> {
                Some($figure(self.to_owned()))
            }
        }
    )*};
}

plain_fields! {
    bool => Figure::from,
    String => Figure::from,
    u64 => Figure::from,
    usize => Figure::from,
    i32 => |whole| i64::from(whole).into(),
    i128 => |whole| i64::try_from(whole).map_or((whole as f64).into(), Figure::from),
}

macro_rules! word_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.word())
            }

            fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                choice(&String::deserialize(input)?).map_err(D::Error::custom)
            }

            fn figure(&self) -> Option<Figure> {
                Some(self.word().into())
            }
        }
    )*};
}

word_fields!(Format, Limit, Metric, Reason, Status, Unit);

fn choice<T: Word>(word: &str) -> Result<T, String> {
    T::from_word(word).ok_or_else(|| format!("{word:?} is none of the field's values"))
}

/// A count is a number, and "any" a word.
impl Field for Moves {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if *self == Self::Any { self.word().serialize(out) } else { self.count().serialize(out) }
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        choice(&PlaceId::read(input)?.to_string()).map_err(D::Error::custom)
    }

    fn figure(&self) -> Option<Figure> {
        Some(if *self == Self::Any { self.word().into() } else { self.count().into() })
    }
}

/// A whole number has no decimal point. JSON has null for infinity, so null reads as that.
impl Field for f64 {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        if self.fract() == 0.0 && self.abs() <= EXACT {
            out.serialize_i64(*self as i64)
        } else {
            out.serialize_f64(*self)
        }
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(input)?.unwrap_or(f64::INFINITY))
    }

    fn figure(&self) -> Option<Figure> {
        Some((*self).into())
    }
}

impl Field for PlaceId {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(out),
            Self::Text(text) => text.serialize(out),
        }
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, remote = "PlaceId")]
        enum Either {
            Number(i64),
            Text(String),
        }
        Either::deserialize(input)
    }

    fn figure(&self) -> Option<Figure> {
        Some(match self {
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
        })
    }
}

impl Field for Cell {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.slice() {
            Some(_) => self.axes().serialize(out),
            None => [self.row, self.col].serialize(out),
        }
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let cell = Self::from_indices(&Vec::deserialize(input)?);
        cell.ok_or_else(|| D::Error::custom("a cell has two indices or three"))
    }
}

impl Field for Vertex {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [AsField(&self.row), AsField(&self.col)].serialize(out)
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <[f64; 2]>::deserialize(input).map(|[row, col]| Self::new(row, col))
    }
}

impl Field for Point {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y].serialize(out)
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <[f64; 2]>::deserialize(input).map(|[x, y]| Self::new(x, y))
    }
}

impl<T: Field> Field for Vec<T> {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter().map(AsField))
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Vec::<AsField<T>>::deserialize(input)?.into_iter().map(|item| item.0).collect())
    }
}

/// `None` is left out, so whatever is there, even null, is `Some`.
impl<T: Field> Field for Option<T> {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(AsField).serialize(out)
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::read(input).map(Some)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }

    fn figure(&self) -> Option<Figure> {
        self.as_ref()?.figure()
    }
}

impl<T: Field> Field for Nullable<T> {
    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.write(out)
    }

    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(Option::<AsField<T>>::deserialize(input)?.map(|value| value.0)))
    }

    fn figure(&self) -> Option<Figure> {
        self.0.figure()
    }
}
