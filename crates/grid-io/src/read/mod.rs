//! From a file to a [`Layer`]. A format is one module and one line of [`DECODERS`].

#[cfg(feature = "gis")]
mod ascii_grid;
mod crop;
pub(crate) mod features;
mod foreign;
mod format;
#[cfg(feature = "gis")]
mod geojson;
#[cfg(feature = "gis")]
mod geotiff;
#[cfg(feature = "gis")]
mod gis;
#[cfg(feature = "image")]
mod image;
mod in_memory;
mod input;
mod layer;
mod legend;
mod lex;
#[cfg(feature = "movingai")]
mod movingai;
#[cfg(feature = "npy")]
mod npy;
mod reader;
#[cfg(feature = "ros")]
mod ros;
mod source;
pub(crate) mod tables;
#[cfg(feature = "text")]
mod text;
mod window;

use format::Decoder;

pub use format::Format;
pub(crate) use input::Input;
pub use layer::Layer;
pub use legend::Legend;
pub(crate) use lex::{LOST, parse_value};
pub use reader::{Nodata, Reader, Unknown};
pub(crate) use source::Opened;
pub use source::Source;
pub use tables::{GradeTable, Queries, Query};
pub(crate) use window::{Crop, Window};

/// The first that recognises a file reads it.
const DECODERS: &[Decoder] = &[
    #[cfg(feature = "npy")]
    npy::DECODER,
    #[cfg(feature = "gis")]
    geotiff::DECODER,
    #[cfg(feature = "gis")]
    ascii_grid::DECODER,
    #[cfg(feature = "image")]
    image::DECODER,
    #[cfg(feature = "movingai")]
    movingai::DECODER,
    #[cfg(feature = "ros")]
    ros::DECODER,
    #[cfg(feature = "text")]
    text::array_literal::DECODER,
    #[cfg(feature = "text")]
    text::DECODER,
];
