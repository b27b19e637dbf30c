//! What every reader of text shares: encodings, lines, fields and numbers.

mod decimals;
mod fields;
mod heading;
mod number;
mod packed;
mod skipped;
mod text;

pub(crate) use self::decimals::Decimals;
pub(crate) use self::fields::{Separator, records};
pub(crate) use self::heading::{Heading, LineKind, SAMPLE_ROWS, is_spreadsheet_error};
pub(crate) use self::number::{
    LOST, has_thousands_marks, is_garbled_number, leading_integer, parse_value,
};
pub(crate) use self::packed::PackedNumbers;
pub(crate) use self::skipped::Skipped;
pub(crate) use self::text::{BLOCK_BYTES, Text, blocks, is_blank, lines};
