//! A vector layer in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use grid_core::Monitor;

use super::fields::Fields;
use super::reproject::reproject;
use super::shapes::{Part, Shapes};
use super::wkb;
use crate::geo::conversion::Conversion;
use crate::geo::crs::system::Axes;
use crate::geo::locator::is_lon_lat;
use crate::{Crs, Error, Place, Placement, Point, Warning};

/// Points, lines and polygons with their fields and CRS, as a vector file holds them.
///
/// They serve as walls, hazards, places, or what to burn. Clones share their memory.
///
/// ```
/// use grid_io::{Features, Grid, Layer, Map, Shape, Values};
///
/// // A point at x = 2.5 and y = 0.5, as well-known binary.
/// let point = [&[1, 1, 0, 0, 0][..], &2.5f64.to_le_bytes(), &0.5f64.to_le_bytes()].concat();
/// let mut wells = Features::new("the wells");
/// wells.push_wkb(&point)?;
///
/// let open = Layer::from(Values::from(Grid::<u8>::zeros(Shape::new(2, 3)?)?));
/// let map = Map::builder(open).hazards(wells).build()?;
/// assert!(map.terrain().hazards().cells().eq([(0, 2).into()]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Features {
    pub(crate) name: PathBuf,
    pub(crate) crs: Option<Arc<Crs>>,
    pub(crate) shapes: Arc<Shapes>,
    pub(crate) fields: Arc<Fields>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<PathBuf>,
}

impl Features {
    /// No features yet, in the map's own coordinates. Messages call them `name`.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a feature from its well-known binary (WKB). With no bytes, it has no geometry.
    pub fn push_wkb(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let added = Arc::make_mut(&mut self.shapes).add_feature(|shapes| wkb::read(bytes, shapes));
        added.map_err(|error| error.in_file(&self.name))
    }

    /// Says which CRS the coordinates are in, with x east and y north.
    #[must_use]
    pub fn with_crs(self, crs: Crs) -> Self {
        Self { crs: Some(crs.into()), ..self }
    }

    /// Adds a field, with each feature's value as text. A blank one is no value.
    pub fn with_field(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let field = Arc::make_mut(&mut self.fields).named(name);
        for (feature, value) in values.into_iter().enumerate() {
            field.set(feature, value.as_ref())?;
        }
        Ok(self)
    }

    /// The path or name that they were read by.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Every file that was opened, such as a Shapefile's `.dbf`.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The same features in the coordinates of a whole map, less those that are far from it. They
    /// are then quick to lay on each part of that map, and cover the same cells there.
    pub(crate) fn prepared_for(&self, map: &Placement, monitor: &Monitor) -> Result<Self, Error> {
        let convert = || reproject(&self.shapes, &self.conversion_to(map)?, map, monitor);
        let shapes = convert().map_err(|error| error.in_file(&self.name))?;
        Ok(Self { shapes, crs: None, ..self.clone() })
    }

    /// Fails too if the features are said to be in degrees, and are not.
    pub(crate) fn conversion_to(&self, map: &Placement) -> Result<Conversion, Error> {
        if map.crs().is_some() && self.crs.as_ref().is_some_and(|crs| crs.axes == Axes::Degrees) {
            let is_off =
                |part: &&Part| !is_lon_lat(part.extent.min) || !is_lon_lat(part.extent.max);
            if let Some(part) = self.shapes.parts.iter().find(is_off) {
                let mut points = self.shapes.paths(part).flatten();
                let point = points.find(|&&point| !is_lon_lat(point)).unwrap_or(&part.extent.min);
                return Err(Error::invalid(format!("{point} is not a longitude and a latitude"))
                    .at(Place::Feature(part.feature))
                    .with_mend(match is_lon_lat(Point::new(point.y, point.x)) {
                        true => "they may be swapped, so put the longitude first",
                        false => "give the file its true CRS, as with ogr2ogr -a_srs EPSG:N",
                    }));
            }
        }
        Conversion::new(self.crs.as_deref(), map.crs())
    }
}
