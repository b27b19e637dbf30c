//! One file, decoded.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use grid_core::{Cell, Mask, Message, Shape, Values};

use super::Window;
use crate::map::ValueList;
use crate::{Error, Format, Georeference, Warning};

/// One file as a [`Reader`](crate::Reader) decoded it. A [`Map`](crate::Map) is made of layers.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(crate) name: PathBuf,
    pub(crate) format: Format,
    pub(crate) values: Values,
    /// Those that the file lists.
    pub(crate) obstacles: Mask,
    /// What tells an image's obstacles.
    pub(crate) darkness: Option<Darkness>,
    /// The values that mean no-data, beside NaN. They are compared in the grid's own type.
    pub(crate) nodata: Vec<f64>,
    /// The floats that are so near to the file's no-data value that they count as it.
    pub(crate) nodata_roundings: Option<RangeInclusive<f64>>,
    /// The cells that the file marks as no-data, whatever they hold.
    pub(crate) masked: Mask,
    pub(crate) georeference: Option<Georeference>,
    /// The part of the file that was read, if that may be less than all.
    pub(crate) window: Option<Window>,
    pub(crate) start: Option<Cell>,
    pub(crate) goal: Option<Cell>,
    pub(crate) health: Option<u64>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) guesses: Vec<Message>,
    /// A decoder adds those that it opens beside its input.
    pub(crate) files: Vec<PathBuf>,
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
            obstacles: Mask::empty(values.shape()),
            masked: Mask::empty(values.shape()),
            darkness: None,
            values,
            nodata: Vec::new(),
            nodata_roundings: None,
            georeference: None,
            window: None,
            start: None,
            goal: None,
            health: None,
            warnings: Vec::new(),
            guesses: Vec::new(),
            files: Vec::new(),
        }
    }

    pub(super) fn named(mut self, name: &Path) -> Self {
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
        self.values.shape()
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
