//! What is known of a coordinate reference system.

use std::fmt;

use grid_core::Ellipsoid;

#[cfg(feature = "gis")]
use super::geokeys::GeoKeys;

/// A coordinate reference system, as a file declared it. It displays as its name.
///
/// With the `gis` feature it also parses from `EPSG:N`.
#[derive(Clone, Debug, PartialEq)]
pub struct Crs {
    pub(crate) name: String,
    pub(crate) epsg: Option<u16>,
    pub(crate) axes: Axes,
    /// What lengths on the ground are measured on: WGS 84, unless the body is not the Earth.
    pub(crate) ellipsoid: Ellipsoid,
    /// The metres in a unit of height, if the system has heights.
    pub(crate) height_unit: Option<f64>,
    /// The definition, if it is known.
    pub(crate) wkt: Option<String>,
    /// What a `.prj` file held, if that was not well-known text.
    pub(crate) other_prj: Option<String>,
    /// As a GeoTIFF held them.
    #[cfg(feature = "gis")]
    pub(crate) keys: Option<GeoKeys>,
}

/// What x and y count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "gis"), expect(dead_code))]
pub(crate) enum Axes {
    Degrees,
    Lengths { metres: f64 },
    Unknown,
}

impl Crs {
    /// The EPSG code, if the system has one.
    pub fn epsg(&self) -> Option<u16> {
        self.epsg
    }

    /// A system on the Earth of which only this much is known.
    #[cfg(feature = "gis")]
    pub(crate) fn undefined(name: &str, epsg: Option<u16>, axes: Axes) -> Self {
        let (name, ellipsoid) = (name.into(), Ellipsoid::WGS84);
        Self {
            name,
            epsg,
            axes,
            ellipsoid,
            height_unit: None,
            wkt: None,
            other_prj: None,
            keys: None,
        }
    }

    /// Whether it says nothing of where on the Earth it is.
    fn is_local(&self) -> bool {
        match self.wkt.as_deref().map(str::trim_start) {
            Some(wkt) => wkt.starts_with("LOCAL_CS") || wkt.starts_with("ENGCRS"),
            None => self.name.is_empty() && self.epsg.is_none() && self.axes != Axes::Degrees,
        }
    }

    pub(crate) fn is_projected(&self) -> bool {
        self.axes != Axes::Degrees && !self.is_local()
    }

    /// Whether the two are plainly one, or either is local.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self == other
            || self.epsg.is_some() && self.epsg == other.epsg
            || self.is_local()
            || other.is_local()
    }

    /// All that can be asked of two systems whose definitions cannot be used.
    pub(crate) fn has_same_name(&self, other: &Self) -> bool {
        let name = letters(&self.name);
        let is_named = !["", "unknown", "unnamed"].contains(&name.as_str());
        is_named && name == letters(&other.name) && self.epsg.zip(other.epsg).is_none()
    }
}

/// A name without its letter case, spaces and punctuation, in which writers differ.
pub(super) fn letters(name: &str) -> String {
    name.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|letter| letter.to_ascii_lowercase())
        .collect()
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The name comes from a file, and may be shown on a terminal.
        let name: String = self.name.chars().filter(|c| !c.is_control()).take(100).collect();
        match (name.trim(), self.epsg) {
            ("", None) => f.write_str("an unnamed CRS"),
            ("", Some(code)) => write!(f, "EPSG:{code}"),
            (name, None) => f.write_str(name),
            (name, Some(code)) => write!(f, "{name} (EPSG:{code})"),
        }
    }
}

/// `None` for any figure of the Earth, all of which are within 0.5% of WGS 84.
#[cfg(feature = "gis")]
pub(super) fn of_another_body(declared: Ellipsoid) -> Option<Ellipsoid> {
    let size = declared.semi_major_axis() / Ellipsoid::WGS84.semi_major_axis();
    ((size - 1.0).abs() > 0.005).then_some(declared)
}
