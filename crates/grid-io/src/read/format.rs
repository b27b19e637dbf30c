//! The formats, and how a file's is told.

use std::fmt;
use std::str::FromStr;

use super::{DECODERS, Input, foreign};
use crate::error::quoted;
use crate::{Error, Layer, Reader};

/// A kind of file that holds a grid. It parses from, and prints as, its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Delimited numbers, or one character per cell.
    Text,
    /// Nested arrays, also as Python and NumPy print them.
    Json,
    /// A NumPy array.
    Npy,
    /// A PNG, JPEG, PBM, PGM or BMP image.
    Image,
    /// The YAML file of a ROS map.
    Ros,
    /// A map of the Moving AI benchmarks.
    MovingAi,
    /// A GeoTIFF raster.
    GeoTiff,
    /// An ESRI or GRASS ASCII raster.
    AsciiGrid,
}

/// How one format is recognised and read.
pub(crate) struct Decoder {
    pub(crate) format: Format,
    /// In lower case. They count only if no format recognises the content.
    pub(crate) extensions: &'static [&'static str],
    /// Whether a file that starts with these bytes is surely of this format.
    pub(crate) recognises: fn(&[u8]) -> bool,
    pub(crate) read: fn(&Input, &Reader) -> Result<Layer, Error>,
}

impl Format {
    /// Every format, whether or not its cargo feature is on.
    pub const ALL: &[Self] = &[
        Self::Text,
        Self::Json,
        Self::Npy,
        Self::Image,
        Self::Ros,
        Self::MovingAi,
        Self::GeoTiff,
        Self::AsciiGrid,
    ];

    /// The word for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Npy => "npy",
            Self::Image => "image",
            Self::Ros => "ros",
            Self::MovingAi => "movingai",
            Self::GeoTiff => "geotiff",
            Self::AsciiGrid => "ascii-grid",
        }
    }

    /// Whether it is bare numbers: text, JSON or NPY.
    pub(crate) const fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Json | Self::Npy)
    }

    /// Whether it is a GIS raster.
    pub const fn is_gis(self) -> bool {
        matches!(self, Self::GeoTiff | Self::AsciiGrid)
    }

    pub(super) fn decoder(self) -> Result<&'static Decoder, Error> {
        DECODERS.iter().find(|decoder| decoder.format == self).ok_or_else(|| {
            Error::invalid(format!("this build does not read the format {self}"))
                .with_mend("turn on its cargo feature in grid-io")
        })
    }

    /// Goes by the content, then by the extension. Text is what is left.
    pub(crate) fn of(input: &Input) -> Result<Self, Error> {
        foreign::refuse(input)?;
        let head = input.head();
        if let Some(decoder) = DECODERS.iter().find(|decoder| (decoder.recognises)(head)) {
            return Ok(decoder.format);
        }
        let named = DECODERS.iter().find(|decoder| input.has_extension(decoder.extensions));
        Ok(named.map_or(Self::Text, |decoder| decoder.format))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|format| format.name()));
            Error::invalid(format!("{} is not a format", quoted(name)))
                .with_mend(format!("use one of {}", names.join(", ")))
        })
    }
}
