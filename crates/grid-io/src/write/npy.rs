//! NumPy arrays.

use std::io::Write;

use super::samples::{Piece, RAW_PIECE_CELLS, Samples};
use crate::Error;
use crate::sample::{Sample, call_as};

const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
/// Holds any shape, and is a multiple of 64 as the format asks.
const HEADER_BYTES: usize = 128;

pub(super) fn write(samples: &Samples<'_>, out: &mut dyn Write) -> Result<(), Error> {
    // The format's only no-data is NaN.
    let stored_as = samples.nodata.map_or(samples.stored_as, |_| samples.stored_as.as_float());
    let order = if stored_as.bytes == 1 { '|' } else { '<' };
    let sides = Vec::from_iter(samples.shape().sides().map(|side| side.to_string())).join(", ");
    let dtype = stored_as.dtype();
    let fields =
        format!("{{'descr': '{order}{dtype}', 'fortran_order': False, 'shape': ({sides}), }}");
    let length = HEADER_BYTES - MAGIC_AND_VERSION.len() - size_of::<u16>();
    out.write_all(MAGIC_AND_VERSION)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{fields:width$}", width = length - 1)?;
    call_as!(stored_as, write_values(samples, out))
}

fn write_values<T: Sample>(samples: &Samples<'_>, out: &mut dyn Write) -> Result<(), Error> {
    samples.stream(out, RAW_PIECE_CELLS, T::from_f64(f64::NAN), &Piece::keep_raw).map(drop)
}
