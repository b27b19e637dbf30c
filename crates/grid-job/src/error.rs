//! Why a job gave no answer.

use std::path::Path;
use std::{fmt, io};

use grid_core::Role;
use grid_io::Cause;

use crate::Message;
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
    /// The place, the cause and the mend.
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

impl Error {
    pub(crate) fn invalid(text: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: Message::new(text) }
    }

    pub(crate) fn unknown_option(text: String) -> Self {
        Self { kind: ErrorKind::UnknownOption, message: Message::new(text) }
    }

    pub(crate) fn in_file(file: &Path, text: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: Message::about(file, text) }
    }

    /// Adds the file and the mend to an error about the values of `map`.
    pub fn in_map(map: &Path, error: grid_core::Error) -> Self {
        let grid_core::Error::BadValue { value, role, .. } = error else { return error.into() };
        let otherwise = match role {
            Role::Damage => ", or say which values hurt with --hazard-values",
            Role::Arrow => ", or name the right table with --codes",
            _ => "",
        };
        let value = in_full(value);
        Self::in_file(map, format!("{error}; if it means no data, add --nodata {value}{otherwise}"))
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
        use grid_core::SettingValue;
        let text = match &error {
            BadOption { .. } => error.message().spelled(|setting| {
                let flag = format!("--{}", setting.name.replace('_', "-"));
                match &setting.value {
                    _ if setting.name == "corners" => "--cut-corners".into(),
                    _ if setting.name.starts_with("set_") => setting.name.into(),
                    Some(SettingValue::Numbers(numbers)) => format!("{flag} {}", numbers.join(",")),
                    Some(SettingValue::Text(text)) => format!("{flag} {text}"),
                    None => flag,
                }
            }),
            OutOfMemory { .. } => format!("{error}; {OUT_OF_MEMORY_MEND}"),
            _ => error.to_string(),
        };
        Self { kind: kind_of(&error), message: Message::new(text) }
    }
}

impl From<grid_io::Error> for Error {
    fn from(error: grid_io::Error) -> Self {
        let kind = match error.cause() {
            Cause::Io(cause) => ErrorKind::Io(cause.kind()),
            Cause::Core(cause) => kind_of(cause),
            _ => ErrorKind::Invalid,
        };
        Self { kind, message: (&error).into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}
