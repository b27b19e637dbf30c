//! What each format's module gives.

use super::input::Input;
use super::options::ReadOptions;
use crate::{Error, Format, Layer};

/// How one format is recognised and read.
pub(super) struct Decoder {
    pub format: Format,
    /// In lower case. They count only if no format recognises the content.
    pub extensions: &'static [&'static str],
    /// Whether a file that starts with these bytes is surely of this format.
    pub recognises: fn(&[u8]) -> bool,
    pub read: fn(&Input, &ReadOptions) -> Result<Layer, Error>,
}
