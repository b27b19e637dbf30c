//! Points, lines and polygons, as a vector file gives them.

use std::path::{Path, PathBuf};

use super::Input;
use super::foreign::is_geojson;
use crate::{Error, Point};

/// The features of a file, in its order.
#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub name: PathBuf,
    pub crs: DeclaredCrs,
    pub features: Vec<Feature>,
}

/// The CRS of a file's features. It matters only on a map that has one too.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "gis"), expect(dead_code))]
pub(crate) enum DeclaredCrs {
    /// Longitude and latitude on WGS 84.
    LonLat,
    Epsg(u16),
    /// One with no EPSG code, by the name that the file gives it.
    Unknown(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Feature {
    pub id: Option<String>,
    /// As it was written, since only places need it to be a number.
    pub cost: Option<String>,
    pub parts: Vec<Geometry>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "gis"), expect(dead_code))]
pub(crate) enum Geometry {
    Point(Point),
    Line(Vec<Point>),
    /// The outer ring, then any holes.
    Polygon(Vec<Vec<Point>>),
}

impl Features {
    /// `None` if `input` is no vector file.
    pub(crate) fn read(name: &Path, input: &Input) -> Result<Option<Self>, Error> {
        if !is_geojson(input.head()) && !input.has_extension(&["geojson"]) {
            return Ok(None);
        }
        #[cfg(feature = "gis")]
        return super::geojson::read(name, input).map(Some).map_err(|error| error.in_file(name));
        #[cfg(not(feature = "gis"))]
        Err(Error::invalid("this build does not read GeoJSON")
            .with_mend("turn on the cargo feature gis in grid-io")
            .in_file(name))
    }
}
