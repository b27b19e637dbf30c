//! What ends the program without an answer.

use std::path::Path;

use grid_core::{Error, Role};

use crate::report::numbers::in_full;
use crate::terminal::{self, Note};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The place, the cause and the mend.
    Message(String),
    Usage(clap::Error),
    /// Whoever reads the answer has had enough.
    PipeClosed,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// Adds the file and the mend to an error about the values of `map`.
    pub(crate) fn in_map(map: &Path, error: Error) -> Self {
        let Error::BadValue { value, role, .. } = error else { return error.into() };
        let otherwise = match role {
            Role::Damage => ", or say which values hurt with --hazard-values",
            Role::Arrow => ", or name the right table with --codes",
            _ => "",
        };
        let (map, value) = (map.display(), in_full(value));
        Self::new(format!("{map}: {error}; if it means no data, add --nodata {value}{otherwise}"))
    }

    pub(crate) fn print(&self) {
        match self {
            Self::Message(message) => terminal::note(Note::Error, message),
            Self::Usage(error) => drop(error.print()),
            Self::PipeClosed => {}
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(match error {
            Error::BadOption { option: "corners", problem } => format!("--cut-corners {problem}"),
            Error::BadOption { option, problem } => {
                format!("--{} {problem}", option.replace('_', "-"))
            }
            Error::OutOfMemory { .. } => format!("{error}; free some, or crop or resample the map"),
            _ => error.to_string(),
        })
    }
}

impl From<grid_io::Error> for Failure {
    fn from(error: grid_io::Error) -> Self {
        Self::new(error.to_string())
    }
}
