//! The options that describe a file.

use grid_core::internal::setting;
use grid_core::{Mask, Monitor, Shape, message};

use super::{Crop, Input, Opened};
use crate::{Error, Extent, Format, Georeference, Layer, Legend, Source};

const USUAL_MAX_CELLS: usize = 1 << 30;

/// Reads a file of any [`Format`] into a [`Layer`].
///
/// An option that the file's format cannot honour is an error. Time and memory are in proportion
/// to the file, or to the grid if the file is compressed.
#[derive(Clone, Debug)]
pub struct Reader {
    pub(crate) format: Option<Format>,
    pub(crate) band: Option<usize>,
    pub(crate) nodata: Option<Nodata>,
    pub(crate) skip_rows: Option<usize>,
    pub(crate) empty: Option<f64>,
    pub(crate) legend: Vec<Legend>,
    pub(crate) invert: bool,
    pub(crate) unknown: Option<Unknown>,
    pub(crate) crop: Option<Crop>,
    pub(crate) max_cells: usize,
    pub(crate) monitor: Monitor,
}

/// Which cells have no data, beside those that hold NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nodata {
    /// Those that hold this value, and those that the file declares or masks.
    Value(f64),
    /// None, whatever the file says. Its cells are read as the numbers that they hold.
    None,
}

impl From<f64> for Nodata {
    fn from(value: f64) -> Self {
        Self::Value(value)
    }
}

/// What the unexplored cells of a ROS map are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unknown {
    /// Obstacles, as the occupied cells are.
    #[default]
    Obstacle,
    /// Open ground.
    Free,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            format: None,
            band: None,
            nodata: None,

            skip_rows: None,
            empty: None,
            legend: Vec::new(),
            invert: false,
            unknown: None,
            crop: None,
            max_cells: USUAL_MAX_CELLS,
            monitor: Monitor::default(),
        }
    }
}

impl Reader {
    /// Tells the format from the file, and takes up to 2³⁰ cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the file as `format`, whatever it looks like.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Takes this band of a GeoTIFF, counted from 1.
    #[must_use]
    pub fn band(self, band: usize) -> Self {
        Self { band: Some(band), ..self }
    }

    /// Adds a value that means no data, or sets aside what the file declares.
    #[must_use]
    pub fn nodata(self, nodata: impl Into<Nodata>) -> Self {
        Self { nodata: Some(nodata.into()), ..self }
    }

    /// Passes over the first `lines` lines of a text grid.
    #[must_use]
    pub fn skip_rows(self, lines: usize) -> Self {
        Self { skip_rows: Some(lines), ..self }
    }

    /// Reads an empty field of a text grid as `value`. NaN makes it no-data.
    #[must_use]
    pub fn empty(self, value: f64) -> Self {
        Self { empty: Some(value), ..self }
    }

    /// Gives characters of a text or JSON grid a meaning. It overrides the usual ones, and those
    /// of earlier calls.
    #[must_use]
    pub fn legend(mut self, legend: Legend) -> Self {
        self.legend.push(legend);
        self
    }

    /// Makes an image's light pixels the obstacles, and not its dark ones.
    #[must_use]
    pub fn invert(self, invert: bool) -> Self {
        Self { invert, ..self }
    }

    /// Says what a ROS map's unexplored cells are.
    #[must_use]
    pub fn unknown(self, unknown: Unknown) -> Self {
        Self { unknown: Some(unknown), ..self }
    }

    /// Takes only the least rectangle that holds the cells whose centres are in `bounds` or on its
    /// edge. Where a file has no coordinates, x is the column and y the row.
    ///
    /// The limit on cells then applies to that part, and no more of a GeoTIFF or an NPY file is read.
    #[must_use]
    pub fn bounds(self, bounds: Extent) -> Self {
        Self { crop: Some(Crop::Bounds(bounds)), ..self }
    }

    /// Refuses a larger grid before memory is taken. No grid exceeds [`Shape::MAX_CELLS`].
    #[must_use]
    pub fn max_cells(self, max_cells: usize) -> Self {
        Self { max_cells: max_cells.min(Shape::MAX_CELLS), ..self }
    }

    /// Reports progress to `monitor`, which can cancel.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Reads a file or a stream.
    ///
    /// A layer that is in memory already is held to the options that need no decoding: no-data, the
    /// bounds and the limit on cells. Any other is an error.
    pub fn read(&self, source: impl Into<Source>) -> Result<Layer, Error> {
        source.into().read(&self.monitor, |opened| match opened {
            Opened::Input(input) => self.decode(&input),
            Opened::Layer(layer) => self.take(*layer),
        })
    }

    fn take(&self, mut layer: Layer) -> Result<Layer, Error> {
        if self.format.is_some() || self.check_options(Format::Npy).is_err() {
            let cause = "it is in memory already, so no option can say how to decode it";
            return Err(Error::invalid(cause).with_mend("give those when its file is read"));
        }
        match self.nodata {
            Some(Nodata::Value(value)) => layer.nodata.push(value),
            Some(Nodata::None) => {
                (layer.nodata, layer.nodata_roundings) = (Vec::new(), None);
                layer.masked = Mask::empty(layer.shape());
            }
            None => {}
        }
        self.cropped(layer)
    }

    /// The wanted part of a whole layer, if it is within the limit.
    fn cropped(&self, layer: Layer) -> Result<Layer, Error> {
        let has_bounds = matches!(self.crop, Some(Crop::Bounds(_)));
        let georeference = layer.georeference().filter(|it| has_bounds || !it.is_pixels());
        let window =
            self.window(layer.shape().into(), georeference.map(Georeference::transform))?;
        layer.cropped(window)
    }

    /// The reader for a format that can only be decoded whole, before it is cropped.
    fn for_whole(&self, format: Format) -> Self {
        let may_be_larger = match self.crop {
            None => false,
            Some(Crop::Bounds(_)) => true,
            Some(Crop::Under { window, .. }) => window.is_part() || format.is_gis(),
        };
        let least = if may_be_larger { USUAL_MAX_CELLS } else { 0 };
        self.clone().max_cells(self.max_cells.max(least))
    }

    pub(crate) fn decode(&self, input: &Input) -> Result<Layer, Error> {
        let format = self.format.map_or_else(|| Format::of(input), Ok)?;
        self.check_options(format)?;
        let read = format.decoder()?.read;
        let mut layer = match format {
            Format::GeoTiff | Format::Npy => read(input, self)?,
            _ => self.cropped(read(input, &self.for_whole(format))?.named(input.name()))?,
        };
        if let Some(Nodata::Value(value)) = self.nodata {
            layer.nodata.push(value);
        }
        layer.files.splice(..0, input.path().map(Into::into));
        Ok(layer.named(input.name()))
    }

    fn check_options(&self, format: Format) -> Result<(), Error> {
        let options = [
            ("band", self.band.is_some_and(|band| band != 1), Format::GeoTiff),
            ("skip_rows", self.skip_rows.is_some(), Format::Text),
            ("empty", self.empty.is_some(), Format::Text),
            ("legend", !self.legend.is_empty() && format != Format::Json, Format::Text),
            ("invert", self.invert, Format::Image),
            ("unknown", self.unknown.is_some(), Format::Ros),
        ];
        match options.into_iter().find(|&(_, given, only)| given && format != only) {
            None => Ok(()),
            Some((name, _, only)) => Err(Error::invalid(message![
                setting(name),
                " is for the format {only}, and this file's is {format}"
            ])
            .with_mend("leave it out")),
        }
    }

    /// The shape that a file claims, if it is within the limit. Call it before taking memory.
    pub(crate) fn shape(&self, rows: usize, cols: usize) -> Result<Shape, Error> {
        let cells = rows.saturating_mul(cols);
        if cells == 0 {
            return Err(Error::invalid(format!("the grid is empty: it is {rows}×{cols}")));
        }
        if cells > self.max_cells {
            let cause =
                format!("the grid is {rows}×{cols}, over the limit of {} cells", self.max_cells);
            let part = self
                .crop
                .is_none()
                .then(|| message!["take a part with ", setting("bounds"), ", or "]);
            let (limit, most) = (setting("max_cells"), Shape::MAX_CELLS);
            return Err(Error::invalid(cause).with_mend(part.unwrap_or_default().and(
                if cells <= most {
                    message!["raise it with ", limit.to(cells)]
                } else {
                    message!["resample it, as ", limit, " stops at {most}"]
                },
            )));
        }
        Ok(Shape::new(rows, cols)?)
    }
}
