//! What can be wrong with an image.

use grid_core::Shape;

use crate::Error;
use crate::error::{broken, cut_short};

pub(super) fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim_end_matches('.');
    broken(format!("the {kind} image is damaged or cut short: {cause}"))
}

/// Refuses a header that claims more than its file can hold, before memory is taken for it.
pub(super) fn require_bytes(bytes: &[u8], needed: usize, shape: Shape) -> Result<(), Error> {
    if bytes.len() < needed {
        return Err(cut_short(format!("{} bytes cannot hold {shape} pixels", bytes.len())));
    }
    Ok(())
}
