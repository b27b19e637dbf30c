//! Why a job gave no answer.

use std::path::Path;
use std::{fmt, io};

use grid_core::internal::setting;
use grid_core::{Message, Role, message};
use grid_io::Cause;

use crate::numbers::in_full;

/// What to do when memory has run out.
pub const OUT_OF_MEMORY_MEND: &str = "free some, or crop or resample the map";

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job gave no answer. "No route" is an answer, and never one of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What a front needs to choose an exception.
    pub kind: ErrorKind,
    /// The place, the cause and the mend, for the front to [spell](crate::Spelling).
    pub message: Message,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An input or an option's value is wrong.
    Invalid,
    /// There is no such option, or the question cannot honour it.
    UnknownOption,
    /// The system refused a read or a write.
    Io(io::ErrorKind),
    /// Memory could not be had.
    OutOfMemory,
    /// The monitor asked to stop.
    Cancelled,
}

/// `text` after the name of the `file` that it is about.
pub(crate) fn about(file: &Path, text: impl Into<Message>) -> Message {
    message![format!("{}: ", file.display()), text.into()]
}

impl Error {
    pub(crate) fn invalid(text: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Invalid, message: text.into() }
    }

    pub(crate) fn in_file(file: &Path, text: impl Into<Message>) -> Self {
        Self::invalid(about(file, text))
    }

    /// Adds the file and the mend to an error about the values of `map`.
    pub(crate) fn in_map(map: &Path, error: grid_core::Error) -> Self {
        let grid_core::Error::BadValue { value, role, .. } = error else { return error.into() };
        let otherwise = match role {
            Role::Damage => message![", or say which values hurt with ", setting("hazard_values")],
            Role::Arrow => message![", or name the right table with ", setting("codes")],
            _ => message![],
        };
        let nodata = setting("nodata").to(in_full(value));
        Self::in_file(map, message!["{error}; if it means no data, add ", nodata, otherwise])
    }
}

fn kind_of(error: &grid_core::Error) -> ErrorKind {
    match error {
        grid_core::Error::OutOfMemory { .. } => ErrorKind::OutOfMemory,
        grid_core::Error::Cancelled => ErrorKind::Cancelled,
        _ => ErrorKind::Invalid,
    }
}

impl From<grid_core::Error> for Error {
    fn from(error: grid_core::Error) -> Self {
        use grid_core::Error::{BadOption, OutOfMemory};
        let message = match &error {
            BadOption { option: "corners", problem } => {
                message![setting("cut_corners"), " ", problem.clone()]
            }
            OutOfMemory { .. } => message!["{error}; {OUT_OF_MEMORY_MEND}"],
            _ => error.message(),
        };
        Self { kind: kind_of(&error), message }
    }
}

impl From<grid_io::Error> for Error {
    fn from(error: grid_io::Error) -> Self {
        let kind = match error.cause() {
            Cause::Io(cause) => ErrorKind::Io(cause.kind()),
            Cause::Core(cause) => kind_of(cause),
            _ => ErrorKind::Invalid,
        };
        let file = error.file().map(|file| file.display().to_string());
        let place = file.into_iter().chain(error.place().map(|place| place.to_string()));
        let place = place.reduce(|file, at| format!("{file}, {at}")).map(|it| it + ": ");
        Self { kind, message: message![place.unwrap_or_default(), error.message()] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}
