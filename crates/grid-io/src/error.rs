//! What goes wrong, and what is worth a second look.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use grid_core::internal::setting;
use grid_core::{Cell, Message, Setting, message};

/// Why a file could not be read, used or written.
///
/// It prints as `file, place: cause; mend`. The cause and the mend are [`Message`]s, which name
/// options as data.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    file: Option<PathBuf>,
    place: Option<Place>,
    cause: Cause,
    mend: Option<Message>,
}

/// What an [`Error`] came of.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A file's content or an option is wrong, as the text says.
    #[error("{0}")]
    Invalid(Message),
    /// The system refused a read or a write.
    #[error(transparent)]
    Io(io::Error),
    /// Memory ran out, the monitor cancelled the call, or the values make no terrain.
    #[error(transparent)]
    Core(grid_core::Error),
}

/// Where in a file an [`Error`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text.
    Line(
        /// Counted from 1, as an editor does.
        usize,
    ),
    /// A cell of a grid that is written as text.
    LineAndCell {
        /// Counted from 1.
        line: usize,
        /// Counted from 0.
        cell: Cell,
    },
    /// A cell of the grid.
    Cell(Cell),
    /// A feature of a vector file.
    Feature(
        /// Counted from 0, as GDAL does.
        usize,
    ),
}

impl Error {
    /// Bad input. `cause` is a clause in lower case, with no full stop.
    pub(crate) fn invalid(cause: impl Into<Message>) -> Self {
        Self::of(Cause::Invalid(cause.into()))
    }

    fn of(cause: Cause) -> Self {
        Self(Box::new(Details { file: None, place: None, cause, mend: None }))
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().into());
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Counts its cell from `origin` rows and columns earlier.
    pub(crate) fn moved(mut self, origin: grid_core::Position) -> Self {
        if let Some(Place::Cell(cell)) = &mut self.0.place {
            *cell = Cell::new(cell.row + origin.row as usize, cell.col + origin.col as usize);
        }
        if let Cause::Core(error) = &mut self.0.cause {
            *error = error.clone().moved(origin);
        }
        self
    }

    /// Says what to do about it, as a clause in the imperative.
    pub(crate) fn with_mend(mut self, mend: impl Into<Message>) -> Self {
        self.0.mend = Some(mend.into());
        self
    }

    /// Gives the mend, unless there is one already.
    pub(crate) fn or_mend(mut self, mend: &str) -> Self {
        self.0.mend.get_or_insert_with(|| mend.into());
        self
    }

    /// Whether the input is at fault, and not the system, the memory or a cancelled call.
    #[cfg(feature = "text")]
    pub(crate) fn is_invalid(&self) -> bool {
        matches!(self.cause(), Cause::Invalid(_) | Cause::Core(grid_core::Error::RaggedRow { .. }))
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in the file.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// What would put it right.
    pub fn mend(&self) -> Option<&Message> {
        self.0.mend.as_ref()
    }

    /// The cause and then the mend, without the file and the place.
    pub fn message(&self) -> Message {
        let cause = self.cause().message();
        self.mend().into_iter().fold(cause, |cause, mend| cause.and("; ").and(mend.clone()))
    }
}

impl Cause {
    pub(crate) fn message(&self) -> Message {
        match self {
            Self::Invalid(message) => message.clone(),
            Self::Core(grid_core::Error::BadOption { option, problem }) => {
                message![setting(option), " {problem}"]
            }
            other => other.to_string().into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.place()) {
            (Some(file), Some(place)) => write!(f, "{}, {place}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(place)) => write!(f, "{place}: ")?,
            (None, None) => {}
        }
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<grid_core::Error> for Error {
    fn from(error: grid_core::Error) -> Self {
        Self::of(Cause::Core(error))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of(Cause::Io(error))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::LineAndCell { line, cell } => write!(f, "line {line}, cell {cell}"),
            Self::Cell(cell) => write!(f, "cell {cell}"),
            Self::Feature(position) => write!(f, "feature {position}"),
        }
    }
}

/// Something that did not stop the work, but may mean that a file was not taken as it was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    file: Option<PathBuf>,
    message: Message,
}

impl Warning {
    pub(crate) fn new(message: impl Into<Message>) -> Self {
        Self { file: None, message: message.into() }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().into());
        self
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What was noticed, without the file's name.
    pub fn message(&self) -> &Message {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(file) => write!(f, "{}: {}", file.display(), self.message),
            None => self.message.fmt(f),
        }
    }
}

/// The error for a file that is not as its writer left it.
pub(crate) fn broken(cause: String) -> Error {
    Error::invalid(cause).with_mend("copy, download or save it again")
}

/// The error for a file that ends before it should.
pub(crate) fn cut_short(evidence: impl fmt::Display) -> Error {
    broken(format!("the file is cut short: {evidence}"))
}

/// A piece of a file for a message: in quotes, short, and with no control characters.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const MOST: usize = 40;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * (MOST + 1))]);
    let mut shown = String::from('"');
    for character in start.chars().take(MOST) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown + if start.chars().count() > MOST { "…\"" } else { "\"" }
}

/// The first few `items`, for a message.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 20;
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(MOST)).join(", ");
    if items.next().is_some() { shown + ", and more" } else { shown }
}

/// The error for `what` has no meaning in a volume.
pub(crate) fn needs_flat_map(what: impl Into<Message>) -> Error {
    Error::invalid(message![what.into(), " needs a flat map, and this one is a volume"])
        .with_mend(message!["take one slice with ", setting("slice").to("N")])
}

/// The option that gives a map its CRS, as a mend names it.
pub(crate) fn any_crs() -> Setting {
    setting("crs").to_text("EPSG:N")
}
