//! Errors as Python's exceptions.

use std::io;

use grid_job::{ErrorKind, OUT_OF_MEMORY_MEND, Spelling};
use pyo3::PyErr;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyTypeError, PyValueError};

use crate::spare_memory;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// An exception that `?` can make of any crate's error.
pub(crate) struct Error(PyErr);

impl Error {
    pub(crate) fn invalid(text: impl Into<String>) -> Self {
        Self(PyValueError::new_err(text.into()))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<grid_job::Error> for Error {
    fn from(error: grid_job::Error) -> Self {
        let text = Spelling::Keywords.of(&error.message);
        Self(match error.kind {
            ErrorKind::Invalid => PyValueError::new_err(text),
            ErrorKind::UnknownOption => PyTypeError::new_err(text),
            ErrorKind::Io(kind) => io::Error::new(kind, text).into(),
            ErrorKind::OutOfMemory => PyMemoryError::new_err(text),
            ErrorKind::Cancelled if spare_memory::is_spent() => {
                PyMemoryError::new_err(format!("not enough memory; {OUT_OF_MEMORY_MEND}"))
            }
            ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(text),
        })
    }
}

impl From<grid_core::Error> for Error {
    fn from(error: grid_core::Error) -> Self {
        use grid_core::Error::BadOption;
        let error = match error {
            // Users choose the type of a transform's target by this keyword.
            BadOption { option: "target", problem } => BadOption { option: "dtype", problem },
            other => other,
        };
        grid_job::Error::from(error).into()
    }
}

impl From<grid_io::Error> for Error {
    fn from(error: grid_io::Error) -> Self {
        grid_job::Error::from(error).into()
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::invalid(format!("the stored answer cannot be read: {error}"))
    }
}
