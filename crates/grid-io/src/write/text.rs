//! Rasters as rows of decimals: CSV, plain text, JSON and the body of an ASCII grid.

use std::io::Write;

use grid_core::internal::reserve;

use super::samples::{PIECE_CELLS, Piece, Samples};
use crate::Error;
use crate::sample::{Sample, call_as};

/// No number is longer, with what separates it from the next.
const MOST_BYTES_PER_CELL: usize = 36;

/// How a format spells a raster.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub start: &'a str,
    pub between_cells: u8,
    pub between_rows: &'a str,
    pub between_slices: &'a str,
    pub end: &'a str,
    pub nodata: &'a str,
    /// Whether infinity is `inf`, and not no-data.
    pub has_infinity: bool,
    /// Whether every number gets an exponent. Alone on a line, `10` and `1.5` would read back as
    /// rows of a character grid.
    pub always_exponent: bool,
}

impl Spelling<'_> {
    pub(super) const CSV: Self = Self {
        start: "",
        between_cells: b',',
        between_rows: "\n",
        between_slices: "\n",
        end: "\n",
        nodata: "nan",
        has_infinity: true,
        always_exponent: false,
    };
    pub(super) const SPACED: Self = Self { between_cells: b' ', ..Self::CSV };
    pub(super) const JSON: Self = Self {
        start: "[[",
        between_rows: "],\n [",
        end: "]]\n",
        nodata: "null",
        has_infinity: false,
        ..Self::CSV
    };

    pub(super) const JSON_VOLUME: Self = Self {
        start: "[[[",
        between_rows: "],\n  [",
        between_slices: "]],\n [[",
        end: "]]]\n",
        ..Self::JSON
    };

    #[inline]
    fn spell<T: Sample>(&self, value: T, text: &mut Vec<u8>) {
        let (start, float) = (text.len(), value.to_f64());
        if !T::IS_FLOAT || float.is_finite() {
            value.print(text);
            if self.always_exponent && !text[start..].contains(&b'e') {
                text.extend_from_slice(b"e0");
            }
        } else if float.is_nan() || !self.has_infinity {
            text.extend_from_slice(self.nodata.as_bytes());
        } else {
            text.extend_from_slice(if float < 0.0 { b"-inf" } else { b"inf" });
        }
    }
}

pub(super) fn write(
    samples: &Samples<'_>,
    spelling: &Spelling<'_>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    out.write_all(spelling.start.as_bytes())?;
    call_as!(samples.stored_as, write_values(samples, spelling, out))?;
    Ok(out.write_all(spelling.end.as_bytes())?)
}

fn write_values<T: Sample>(
    samples: &Samples<'_>,
    spelling: &Spelling<'_>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let (cols, slice_cells) = (samples.shape().cols(), samples.shape().flat().area());
    let encode = |Piece { cells, values, bytes: text }: &mut Piece<T>| {
        reserve(text, values.len() * MOST_BYTES_PER_CELL)?;
        let mut col = cells.start % cols;
        for (index, &value) in cells.clone().zip(values.iter()) {
            if col > 0 {
                text.push(spelling.between_cells);
            } else if index > 0 {
                let between = if index % slice_cells == 0 {
                    spelling.between_slices
                } else {
                    spelling.between_rows
                };
                text.extend_from_slice(between.as_bytes());
            }
            if samples.nodata.is_some_and(|nodata| nodata.bit(index)) {
                text.extend_from_slice(spelling.nodata.as_bytes());
            } else {
                spelling.spell(value, text);
            }
            col = if col + 1 == cols { 0 } else { col + 1 };
        }
        Ok(())
    };
    samples.stream(out, PIECE_CELLS, T::default(), &encode).map(drop)
}
