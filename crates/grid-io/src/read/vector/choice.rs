//! Picks one of a file's layers.

use crate::Error;
use crate::error::{listed, quoted};
use crate::read::input::Input;

/// The position among `names` of the layer that `input` asks for, or of the only one.
pub(super) fn chosen_layer(input: &Input, names: &[&str]) -> Result<usize, Error> {
    let cause = match input.layer() {
        None if names.len() == 1 => return Ok(0),
        None => format!("it has {} layers", names.len()),
        Some(wanted) => {
            let exact = names.iter().position(|name| *name == wanted);
            match exact
                .or(names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase()))
            {
                Some(position) => return Ok(position),
                None => format!("it has no layer {}", quoted(wanted)),
            }
        }
    };
    Err(Error::invalid(cause).with_mend(format!(
        "write its path as FILE:LAYER, with one of {}",
        listed(names.iter().map(quoted))
    )))
}
