//! From a file to a [`Layer`]. A format is one module and one line of [`DECODERS`].

mod format;
#[cfg(feature = "gis")]
mod geotiff;
#[cfg(feature = "gis")]
mod gis;
mod input;
mod layer;
#[cfg(feature = "npy")]
mod npy;
mod reader;

use format::Decoder;
pub use format::Format;
pub(crate) use input::Input;
pub use layer::Layer;
pub use reader::{Reader, Unknown};

/// The first that recognises a file reads it.
const DECODERS: &[Decoder] = &[
    #[cfg(feature = "npy")]
    npy::DECODER,
    #[cfg(feature = "gis")]
    geotiff::DECODER,
];
