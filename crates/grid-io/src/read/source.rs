//! Where a map, a layer or a table comes from.

use std::fmt;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use grid_core::Monitor;

use super::input::Input;
use crate::{Error, Features, Layer};

/// Where a map, a layer or a table comes from. Every call that reads takes a path, a [`Layer`] or
/// one of these.
#[non_exhaustive]
pub enum Source {
    /// A file of any format. `FILE:LAYER` is one layer of a vector file, unless a file has that name.
    File(PathBuf),
    /// A file's bytes, such as standard input.
    Stream {
        /// What messages call it.
        name: String,
        /// It is read to its end.
        bytes: Box<dyn Read + Send>,
    },
    /// An array, or a file that was read before.
    Layer(Box<Layer>),
    /// Points, lines and polygons that are in memory.
    Features(Features),
}

/// A source whose bytes are at hand.
pub(crate) enum Opened {
    Input(Input),
    Layer(Box<Layer>),
    Features(Features),
}

impl Source {
    /// All of a stream, which messages call `name`.
    pub fn stream(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self::Stream { name: name.into(), bytes: Box::new(bytes) }
    }

    /// A file that is in memory, which messages call `name`.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::stream(name, Cursor::new(bytes.into()))
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Stream { name, .. } => name.as_ref(),
            Self::Layer(layer) => layer.name(),
            Self::Features(features) => features.name(),
        }
    }

    /// Hands the opened source to `read`, and names it in any error.
    pub(crate) fn read<T>(
        self,
        monitor: &Monitor,
        read: impl FnOnce(Opened) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let name = self.name().to_owned();
        self.open(monitor).and_then(read).map_err(|error| error.in_file(name))
    }

    fn open(self, monitor: &Monitor) -> Result<Opened, Error> {
        let input = match self {
            Self::File(path) => Input::open_layer(&path, monitor)?,
            Self::Features(features) => return Ok(Opened::Features(features)),
            Self::Stream { name, bytes } => Input::drain(name.as_ref(), bytes, monitor)?,
            Self::Layer(layer) => return Ok(Opened::Layer(layer)),
        };
        if input.len() == 0 {
            return Err(Error::invalid("the file is empty"));
        }
        Ok(Opened::Input(input))
    }
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self::File(path.as_ref().into())
    }
}

impl From<Layer> for Source {
    fn from(layer: Layer) -> Self {
        Self::Layer(layer.into())
    }
}

impl From<Features> for Source {
    fn from(features: Features) -> Self {
        Self::Features(features)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
