//! From a file to a layer, to features or to a table.

#[cfg(feature = "gis")]
mod ascii_grid;
pub(crate) mod cost_table;
mod decoder;
pub(crate) mod detect;
mod foreign;
#[cfg(feature = "gis")]
mod geotiff;
#[cfg(feature = "gis")]
mod gis;
pub(crate) mod grades;
#[cfg(feature = "image")]
mod image;
pub(crate) mod input;
pub(crate) mod legend;
pub(crate) mod lex;
#[cfg(feature = "movingai")]
mod movingai;
#[cfg(feature = "npy")]
mod npy;
pub(crate) mod options;
pub(crate) mod reader;
#[cfg(feature = "ros")]
mod ros;
pub(crate) mod source;
pub(crate) mod table;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "gis")]
mod vector;
pub(crate) mod vector_format;
