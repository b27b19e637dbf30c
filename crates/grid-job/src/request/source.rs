//! Where a layer or a table comes from.

use std::fmt;
use std::path::{Path, PathBuf};

use grid_io::Layer;

const STANDARD_INPUT: &str = "standard input";

/// Where a layer comes from. Unlike a stream, it can be cloned.
#[derive(Clone)]
pub enum Source {
    /// A file of any format.
    File(PathBuf),
    /// A file's bytes, which are read to their end.
    StandardInput,
    /// An array, or a file that was read before.
    Layer(Box<Layer>),
}

/// Where a table comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Table<T> {
    /// Delimited text.
    File(PathBuf),
    /// It is in memory.
    Given(T),
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::StandardInput => STANDARD_INPUT.as_ref(),
            Self::Layer(layer) => layer.name(),
        }
    }
}

impl From<Source> for grid_io::Source {
    fn from(source: Source) -> Self {
        match source {
            Source::File(path) => Self::File(path),
            Source::StandardInput => Self::stream(STANDARD_INPUT, std::io::stdin()),
            Source::Layer(layer) => Self::Layer(layer),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
