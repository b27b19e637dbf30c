//! How the program ends: with an answer, or without one.

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Answered,
    /// There is no route, the walker dies, or a check fails.
    Unmet,
}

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
}

impl From<grid_job::Error> for Failure {
    fn from(error: grid_job::Error) -> Self {
        Self::new(grid_job::Spelling::Flags.of(&error.message))
    }
}

impl From<grid_io::Error> for Failure {
    fn from(error: grid_io::Error) -> Self {
        grid_job::Error::from(error).into()
    }
}
