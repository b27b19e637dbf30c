//! One file, decoded.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grid_core::internal::setting;
use grid_core::{Cell, Mask, Message, Monitor, Shape, Values, message, with_view};

use super::format::Format;
use super::value_list::ValueList;
use super::window::Window;
use crate::geo::region::Region;
use crate::geo::unit::Calibration;
use crate::{Error, Georeference, Warning};

/// One file as a [`Reader`](crate::Reader) decoded it. A [`Map`](crate::Map) is made of layers.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(crate) name: PathBuf,
    pub(crate) format: Format,
    /// Counted from 1.
    pub(crate) band: usize,
    /// Which slice of a volume it is, if it is one.
    pub(crate) slice: Option<usize>,
    pub(crate) values: Values,
    /// Those that the file lists.
    pub(crate) obstacles: Mask,
    /// What tells an image's obstacles.
    pub(crate) darkness: Option<Darkness>,
    /// The values that mean no-data, beside NaN. They are compared in the grid's own type.
    pub(crate) nodata: Vec<f64>,
    /// The floats that are so near to a declared no-data value that they count as it.
    pub(crate) nodata_roundings: Vec<RangeInclusive<f64>>,
    /// The metres in a unit of its values, if it says.
    pub(crate) height_unit: Option<f64>,
    /// The cells that the file marks as no-data, whatever they hold.
    pub(crate) masked: Mask,
    pub(crate) georeference: Option<Georeference>,
    /// It counts in place of the georeference's cell size.
    pub(crate) calibration: Option<Calibration>,
    /// The part of its file that it holds.
    pub(crate) window: Window,
    pub(crate) rest: Option<Rest>,
    /// Whether it only stands for cells that are elsewhere.
    pub(crate) is_outline: bool,
    pub(crate) start: Option<Cell>,
    pub(crate) goal: Option<Cell>,
    pub(crate) health: Option<Health>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) guesses: Vec<Message>,
    /// A decoder adds those that it opens beside its input.
    pub(crate) files: Vec<PathBuf>,
}

/// Reads any region of the file of which a layer is a part.
#[derive(Clone)]
pub(crate) struct Rest(pub Arc<ReadRegion>);

type ReadRegion = dyn Fn(Region, &Monitor) -> Result<Layer, Error> + Send + Sync;

impl fmt::Debug for Rest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rest")
    }
}

/// What a pasted puzzle gives a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Health {
    pub points: u64,
    pub asks_fewest_steps: bool,
}

/// An image's obstacles are its dark pixels, or with `invert` its light ones.
#[derive(Clone, Debug)]
pub(crate) struct Darkness {
    /// The values of the light pixels.
    pub(crate) light: ValueList,
    pub(crate) invert: bool,
    /// Whether the values are a palette's indices, and not grey levels.
    pub(crate) has_classes: bool,
}

impl Layer {
    /// Bare values, to which a decoder adds what else it finds.
    pub(crate) fn new(format: Format, values: impl Into<Values>) -> Self {
        let values = values.into();
        Self {
            name: PathBuf::new(),
            format,
            band: 1,
            slice: None,
            calibration: None,
            obstacles: Mask::empty(values.shape()),
            masked: Mask::empty(values.shape()),
            window: Window::all_of(values.shape()),
            darkness: None,
            values,
            nodata: Vec::new(),
            nodata_roundings: Vec::new(),
            height_unit: None,
            georeference: None,
            rest: None,
            is_outline: false,
            start: None,
            goal: None,
            health: None,
            warnings: Vec::new(),
            guesses: Vec::new(),
            files: Vec::new(),
        }
    }

    pub(crate) fn named(mut self, name: &Path) -> Self {
        self.warnings = self.warnings.into_iter().map(|warning| warning.in_file(name)).collect();
        Self { name: name.into(), ..self }
    }

    /// The path or name that it was read by.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of rows and columns.
    pub fn shape(&self) -> Shape {
        if self.is_outline { self.window.shape } else { self.values.shape() }
    }

    /// The values, in the file's own type. Text takes the narrowest type that holds it exactly.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The values, without a copy.
    pub fn into_values(self) -> Values {
        self.values
    }

    /// Finds the cells that have no data.
    pub fn nodata(&self) -> Result<Mask, Error> {
        let roundings = self.nodata_roundings.iter();
        let is_apart = |value: &f64| !roundings.clone().any(|range| range.contains(value));
        let exact = ValueList::from_iter(self.nodata.iter().copied().filter(is_apart));
        let declared = roundings.cloned().fold(exact, ValueList::range);
        let nan = self.values.view().nan()?;
        Ok(declared.matches(self.values.view())?.union(&nan)?.union(&self.masked)?)
    }

    /// Finds the obstacles: `#` in text, the dark pixels of an image, and so on.
    pub fn obstacles(&self) -> Result<Mask, Error> {
        let Some(Darkness { light, invert, .. }) = &self.darkness else {
            return Ok(self.obstacles.try_clone()?);
        };
        let light = light.matches(self.values.view())?;
        Ok(if *invert { light } else { light.complement()? })
    }

    /// An image has no obstacles when its grey levels are used `as_numbers`.
    pub(crate) fn obstacles_as(&self, as_numbers: bool) -> Result<Mask, Error> {
        match &self.darkness {
            Some(darkness) if as_numbers && darkness.invert => {
                let cause = message![
                    setting("invert"),
                    " picks the obstacles, and an image read as numbers has none"
                ];
                Err(Error::invalid(cause).with_mend("leave it out"))
            }
            Some(_) if as_numbers => Ok(Mask::empty(self.shape())),
            _ => self.obstacles(),
        }
    }

    /// Finds its obstacles and, in a plain grid or a GIS raster, the values that are not zero.
    pub(crate) fn marked(&self) -> Result<Mask, Error> {
        let mut cells = self.obstacles()?;
        if self.format.marks_nonzero() {
            cells = self.values.view().nonzero()?.union(&cells)?;
        }
        Ok(cells.difference(&self.nodata()?)?)
    }

    /// Whether the two were read from one band of one file, or hold the same memory.
    pub(crate) fn is_also(&self, other: &Self) -> bool {
        let address =
            |layer: &Self| with_view!(layer.values.view(), view => view.row(0).as_ptr().addr());
        let files = self
            .files
            .first()
            .zip(other.files.first())
            .filter(|_| (self.band, self.slice) == (other.band, other.slice));
        address(self) == address(other)
            || files
                .is_some_and(|(one, other)| same_file::is_same_file(one, other).unwrap_or(false))
    }

    /// Where the grid lies, if the file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// The `S` of a character grid.
    pub fn start(&self) -> Option<Cell> {
        self.start
    }

    /// The `G` or `E` of a character grid.
    pub fn goal(&self) -> Option<Cell> {
        self.goal
    }

    /// What may have been taken otherwise than it was meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Every file that was opened, such as a ROS map's YAML and its image.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

/// A plain grid of values that are in memory already.
impl From<Values> for Layer {
    fn from(values: Values) -> Self {
        Self::new(Format::Npy, values).named("the values".as_ref())
    }
}
