//! Number types chosen at run time.

use std::ops::Range;

use grid_core::internal::{Element, reserve};
use grid_core::{Cell, Grid, GridView, Number, ValuesView, with_view};

/// What the codecs need of a [`Number`].
pub(crate) trait Sample: Number {
    /// The value as a whole number, if it is one.
    fn to_whole(self) -> Option<i128>;
    fn from_whole(whole: i128) -> Option<Self>;
    /// Appends the shortest decimal that reads back the same. The value must be finite.
    fn print(self, text: &mut Vec<u8>);
}

macro_rules! samples {
    (integers: $($integer:ty),*; floats: $($float:ty),*) => {
        $(impl Sample for $integer {
            #[inline(always)]
            fn to_whole(self) -> Option<i128> {
                Some(self.into())
            }

            #[inline(always)]
            fn from_whole(whole: i128) -> Option<Self> {
                whole.try_into().ok()
            }

            #[inline]
            fn print(self, text: &mut Vec<u8>) {
                text.extend_from_slice(itoa::Buffer::new().format(self).as_bytes());
            }
        })*
        $(impl Sample for $float {
            #[inline]
            fn to_whole(self) -> Option<i128> {
                (self.fract() == 0.0).then_some(self as i128)
            }

            #[inline]
            fn from_whole(whole: i128) -> Option<Self> {
                Some(whole as Self)
            }

            #[inline]
            fn print(self, text: &mut Vec<u8>) {
                text.extend_from_slice(zmij::Buffer::new().format_finite(self).as_bytes());
            }
        })*
    };
}

samples!(integers: u8, i8, u16, i16, u32, i32, u64, i64; floats: f32, f64);

/// The value of `cell` as a key that sorts as the values do. Code that needs no more than this is
/// compiled once, and not for each type.
pub(crate) fn key_at(values: ValuesView<'_>, cell: Cell) -> u64 {
    with_view!(values, view => view[cell].to_key())
}

/// Appends some `cols` of one `row` to `out`.
pub(crate) fn widen(
    values: ValuesView<'_>,
    row: usize,
    cols: Range<usize>,
    out: &mut Vec<f64>,
) -> Result<(), grid_core::Error> {
    reserve(out, cols.len())?;
    with_view!(values, view => out.extend(view.row(row)[cols].iter().map(|value| value.to_f64())));
    Ok(())
}

/// Each value times `scale`, plus `offset`.
pub(crate) fn scaled(
    values: ValuesView<'_>,
    scale: f64,
    offset: f64,
) -> Result<Grid<f64>, grid_core::Error> {
    let (shape, mut all) = (values.shape(), Vec::new());
    reserve(&mut all, shape.area())?;
    for row in 0..shape.rows() {
        widen(values, row, 0..shape.cols(), &mut all)?;
        all[row * shape.cols()..].iter_mut().for_each(|value| *value = *value * scale + offset);
    }
    Grid::from_vec(shape, all)
}

/// Turns values of so many `bytes` between this machine's order and little-endian.
pub(crate) fn swap_if_big_endian(values: &mut [u8], bytes: usize) {
    if cfg!(target_endian = "big") {
        values.chunks_exact_mut(bytes).for_each(<[u8]>::reverse);
    }
}

/// One of the [`Number`] types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SampleType {
    pub kind: Kind,
    /// 1, 2, 4 or 8; for a float, 4 or 8.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unsigned,
    Signed,
    Float,
}

impl SampleType {
    pub(crate) fn of<T: Number>() -> Self {
        let integer = if T::LOWEST < T::default() { Kind::Signed } else { Kind::Unsigned };
        Self { kind: if T::IS_FLOAT { Kind::Float } else { integer }, bytes: size_of::<T>() }
    }

    pub(crate) fn of_values(values: ValuesView<'_>) -> Self {
        fn type_of<T: Number>(_: GridView<'_, T>) -> SampleType {
            SampleType::of::<T>()
        }
        with_view!(values, view => type_of(view))
    }

    /// As NumPy names it, without the byte order.
    pub(crate) fn dtype(self) -> String {
        let kind = match self.kind {
            Kind::Unsigned => 'u',
            Kind::Signed => 'i',
            Kind::Float => 'f',
        };
        format!("{kind}{}", self.bytes)
    }

    pub(crate) fn of_dtype(dtype: &str) -> Option<Self> {
        let (kind, digit) = match *dtype.as_bytes() {
            [b'b', digit @ b'1'] | [b'u', digit @ (b'1' | b'2' | b'4' | b'8')] => {
                (Kind::Unsigned, digit)
            }
            [b'i', digit @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, digit),
            [b'f', digit @ (b'4' | b'8')] => (Kind::Float, digit),
            _ => return None,
        };
        Some(Self { kind, bytes: usize::from(digit - b'0') })
    }

    /// The narrowest float that holds every value of this type, or else the widest.
    pub(crate) fn as_float(self) -> Self {
        let bytes =
            if self.kind == Kind::Float { self.bytes } else { (2 * self.bytes).clamp(4, 8) };
        Self { kind: Kind::Float, bytes }
    }
}

/// Calls the generic `$function` with the type that a [`SampleType`] names.
macro_rules! call_as {
    ($sample_type:expr, $function:ident $arguments:tt) => {{
        use $crate::sample::Kind::{Float, Signed, Unsigned};
        let sample_type: $crate::sample::SampleType = $sample_type;
        match (sample_type.kind, sample_type.bytes) {
            (Unsigned, 1) => $function::<u8> $arguments,
            (Unsigned, 2) => $function::<u16> $arguments,
            (Unsigned, 4) => $function::<u32> $arguments,
            (Unsigned, _) => $function::<u64> $arguments,
            (Signed, 1) => $function::<i8> $arguments,
            (Signed, 2) => $function::<i16> $arguments,
            (Signed, 4) => $function::<i32> $arguments,
            (Signed, _) => $function::<i64> $arguments,
            (Float, 4) => $function::<f32> $arguments,
            (Float, _) => $function::<f64> $arguments,
        }
    }};
}

pub(crate) use call_as;
