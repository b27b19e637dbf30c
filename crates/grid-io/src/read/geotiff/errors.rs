//! What can be wrong with a TIFF.

use std::fmt::Display;
use std::io;

use crate::Error;
use crate::error::broken;

pub(super) fn damaged(evidence: impl Display) -> Error {
    broken(format!("the TIFF is damaged: {evidence}"))
}

pub(super) fn unreadable(feature: impl Display) -> Error {
    Error::invalid(format!("the TIFF uses {feature}, which cannot be read"))
        .with_mend("convert it, as with gdal_translate -co COMPRESS=DEFLATE")
}

pub(super) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}
