//! A CRS from text: an EPSG code, or the content of a `.prj` file.

use super::system::Axes;
use std::str::FromStr;

use grid_core::Ellipsoid;

use super::arcinfo::ArcInfo;
use super::epsg::vertical_unit;
use super::system::{Crs, of_another_body};
use super::wkt::Wkt;
use crate::Error;
use crate::error::quoted;

impl Crs {
    /// Takes what it can from any text, and keeps the text for a `.prj` file.
    pub(crate) fn from_prj(text: &str) -> Self {
        if let Ok(crs) = text.parse() {
            return crs;
        }
        let file = ArcInfo::new(text);
        let crs = file.crs().unwrap_or_else(|| Self::undefined(file.name(), None, file.axes()));
        Self { other_prj: Some(text.into()), height_unit: file.height_unit(), ..crs }
    }

    /// The system that well-known text describes, or `None` if the text is not that.
    pub fn from_wkt(text: &str) -> Option<Self> {
        let root = Wkt::parse(text)?;
        let system = root.horizontal();
        Some(Self {
            ellipsoid: system.ellipsoid().and_then(of_another_body).unwrap_or(Ellipsoid::WGS84),
            // ESRI writes the heights' system after the other, and not inside it.
            height_unit: Wkt::parse(&format!("[{text}]")).and_then(|all| all.height_unit()),
            wkt: Some(text.into()),
            ..Self::undefined(system.name(), system.epsg(), system.axes())
        })
    }

    /// The system as well-known text, if it is known well enough.
    pub fn wkt(&self) -> Option<&str> {
        self.wkt.as_deref()
    }

    /// The length of its axes' unit, unless they are angles.
    pub fn metres_per_unit(&self) -> Option<f64> {
        if let Axes::Lengths { metres } = self.axes { Some(metres) } else { None }
    }

    /// What a `.prj` file should hold, if the system is known well enough to write one.
    pub(crate) fn prj(&self) -> Option<&str> {
        self.other_prj.as_deref().or(self.wkt.as_deref())
    }
}

impl FromStr for Crs {
    type Err = Error;

    /// Takes well-known text, `EPSG:N` in any letter case, or the bare number. A vertical system may
    /// follow, as in `EPSG:26918+6360`.
    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(crs) = Self::from_wkt(text) {
            return Ok(crs);
        }
        let lower = text.trim().to_ascii_lowercase();
        let digits = lower.strip_prefix("epsg:").unwrap_or(&lower).trim_start_matches([':', ' ']);
        let (digits, vertical) = digits.split_once('+').unwrap_or((digits, ""));
        let height_unit = vertical.trim_start_matches("epsg:").parse().ok().map(vertical_unit);
        let code =
            digits.parse::<u32>().ok().filter(|_| vertical.is_empty() || height_unit.is_some());
        let code = code.ok_or_else(|| {
            Error::invalid(format!("{} is not a CRS", quoted(text)))
                .with_mend("write it as EPSG:N, such as EPSG:32633")
        })?;
        let crs = u16::try_from(code).ok().and_then(Self::from_epsg).ok_or_else(|| {
            Error::invalid(format!("EPSG:{code} is not among the built-in systems"))
                .with_mend("check the code, or give the raster its CRS in a GIS")
        })?;
        Ok(Self { height_unit: height_unit.or(crs.height_unit), ..crs })
    }
}
