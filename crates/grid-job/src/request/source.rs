//! Where a layer or a table comes from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grid_io::{Features, Layer};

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
    /// Shapes in memory.
    Features(Features),
    /// A file that is in memory.
    Bytes {
        /// What messages call it.
        name: PathBuf,
        /// All of it.
        bytes: Arc<[u8]>,
    },
}

/// Where a table comes from.
#[derive(Clone, Debug)]
pub enum Table<T> {
    /// Delimited text.
    File(Source),
    /// It is in memory.
    Given(T),
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) | Self::Bytes { name: path, .. } => path,
            Self::Features(features) => features.name(),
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
            Source::Features(features) => features.into(),
            Source::Bytes { name, bytes } => Self::bytes(name.to_string_lossy(), &*bytes),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
