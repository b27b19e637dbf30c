//! The formats of rasters.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::quoted;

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

    /// Whether its values that are not zero are marks.
    pub(crate) const fn marks_nonzero(self) -> bool {
        self.is_plain() || self.is_gis()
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
