//! The formats that can be written.

use std::fmt;
use std::path::Path;

use crate::geo::unit::Calibration;

/// A kind of output file, told from its extension. It displays as that extension, with the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutputFormat {
    /// `.npy`: a NumPy array.
    Npy,
    /// `.csv`: values between commas.
    Csv,
    /// `.txt`: values between spaces.
    Text,
    /// `.json`.
    Json,
    /// `.tif` or `.tiff`: GeoTIFF.
    GeoTiff,
    /// `.asc`: an ESRI ASCII grid, with its CRS in a `.prj` file beside it.
    AsciiGrid,
    /// `.geojson`.
    GeoJson,
    /// `.png`.
    Png,
    /// `.svg`.
    Svg,
}

impl OutputFormat {
    /// The usual one is first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Npy => &["npy"],
            Self::Csv => &["csv"],
            Self::Text => &["txt"],
            Self::Json => &["json"],
            Self::GeoTiff => &["tif", "tiff"],
            Self::AsciiGrid => &["asc"],
            Self::GeoJson => &["geojson"],
            Self::Png => &["png"],
            Self::Svg => &["svg"],
        }
    }

    pub(super) fn is_that_of(self, path: &Path) -> bool {
        let known = |found: &std::ffi::OsStr| {
            self.extensions().iter().any(|ours| found.eq_ignore_ascii_case(ours))
        };
        path.extension().is_some_and(known)
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extensions()[0])
    }
}

/// What only a GeoTIFF can be asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TiffOptions {
    pub compress: Compression,
    pub keep_infinity: bool,
    /// That of a stack.
    pub calibration: Calibration,
}

/// How a GeoTIFF is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all, which is fastest.
    #[default]
    None,
    /// Deflate, which loses nothing and which every GIS reads.
    Deflate,
}
