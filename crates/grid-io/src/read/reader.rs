//! Reads a source as a layer, or as features.

use std::sync::Arc;

use grid_core::internal::setting;
use grid_core::{Mask, Monitor, Shape, message};

use super::detect::{decoder_of, format_of};
use super::foreign::holds_shapes;
use super::input::Input;
use super::legend::Legend;
use super::options::{Crop, Nodata, ReadOptions, Unknown};
use super::source::{Opened, Source};
use super::vector_format::VectorFormat;
use crate::geo::region::{Region, Size};
use crate::raster::layer::Rest;
use crate::raster::window::Window;
use crate::{Error, Extent, Features, Format, Layer};

/// Reads a file of any [`Format`] into a [`Layer`].
///
/// An option that the file's format cannot honour is an error. Time and memory are in proportion
/// to the file, or to the grid if the file is compressed.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(crate) options: ReadOptions,
}

/// What a source holds.
pub(crate) enum Content {
    Raster(Box<Layer>),
    Vector(Features),
}

impl Reader {
    /// Tells the format from the file, and takes up to 2³⁰ cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the file as `format`, whatever it looks like.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.options.format = Some(format);
        self
    }

    /// Takes this slice of a volume, counted from 0, as a flat map. No more of a TIFF is read, nor of an
    /// NPY file in C order.
    #[must_use]
    pub fn slice(mut self, slice: usize) -> Self {
        self.options.slice = Some(slice);
        self
    }

    /// Takes this band of a GeoTIFF, or this channel of a stack, counted from 1.
    #[must_use]
    pub fn band(mut self, band: usize) -> Self {
        self.options.band = Some(band);
        self
    }

    /// Adds a value that means no data, or sets aside what the file declares.
    #[must_use]
    pub fn nodata(mut self, nodata: impl Into<Nodata>) -> Self {
        self.options.nodata = Some(nodata.into());
        self
    }

    /// Passes over the first `lines` lines of a text grid.
    #[must_use]
    pub fn skip_rows(mut self, lines: usize) -> Self {
        self.options.skip_rows = Some(lines);
        self
    }

    /// Reads an empty field of a text grid as `value`. NaN makes it no-data.
    #[must_use]
    pub fn empty(mut self, value: f64) -> Self {
        self.options.empty = Some(value);
        self
    }

    /// Gives characters of a text or JSON grid a meaning. It overrides the usual ones, and those
    /// of earlier calls.
    #[must_use]
    pub fn legend(mut self, legend: Legend) -> Self {
        self.options.legend.push(legend);
        self
    }

    /// Makes an image's light pixels the obstacles, and not its dark ones.
    #[must_use]
    pub fn invert(mut self, invert: bool) -> Self {
        self.options.invert = invert;
        self
    }

    /// Says what a ROS map's unexplored cells are.
    #[must_use]
    pub fn unknown(mut self, unknown: Unknown) -> Self {
        self.options.unknown = Some(unknown);
        self
    }

    /// Takes only the least rectangle that holds the cells whose centres are in `bounds` or on its
    /// edge. Where a file has no coordinates, x is the column and y the row.
    ///
    /// The limit on cells then applies to that part, and no more of a GeoTIFF or an NPY file is read.
    #[must_use]
    pub fn bounds(mut self, bounds: Extent) -> Self {
        self.options.crop = Some(Crop::Bounds(bounds));
        self
    }

    /// Refuses a larger grid before memory is taken. No grid exceeds [`Shape::MAX_CELLS`].
    #[must_use]
    pub fn max_cells(mut self, max_cells: usize) -> Self {
        self.options.max_cells = max_cells.min(Shape::MAX_CELLS);
        self
    }

    /// Reports progress to `monitor`, which can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.options.monitor = monitor;
        self
    }

    /// Reads a file or a stream.
    ///
    /// A layer that is in memory already is held to the options that need no decoding: no-data, the
    /// bounds and the limit on cells. Any other is an error.
    pub fn read(&self, source: impl Into<Source>) -> Result<Layer, Error> {
        source.into().read(&self.options.monitor, |opened| {
            let (layer, is_cropped) = match opened {
                Opened::Input(input) => {
                    let layer = decode(input, &self.options)?;
                    let is_part = layer.window.is_part();
                    (layer, is_part)
                }
                Opened::Layer(layer) => (sliced(self.take(*layer)?, &self.options)?, false),
                Opened::Features(_) => return Err(holds_shapes("a vector layer")),
            };
            if self.options.slice.is_some() && layer.slice != self.options.slice {
                let cause = message![setting("slice"), " is for a volume, and this map is flat"];
                return Err(Error::invalid(cause).with_mend("leave it out"));
            }
            if is_cropped { Ok(layer) } else { self.cropped(layer) }
        })
    }

    /// Reads a vector file. `None` if the source is of another kind.
    pub fn read_features(&self, source: impl Into<Source>) -> Result<Option<Features>, Error> {
        source.into().read(&self.options.monitor, |opened| features_in(&opened, true))
    }

    /// Opens a layer for a map that is the `window` of its own file.
    pub(crate) fn open(
        &self,
        source: Source,
        window: Window,
        wants_fields: bool,
    ) -> Result<Content, Error> {
        source.read(&self.options.monitor, |opened| self.content(opened, window, wants_fields))
    }

    /// Of a raster whose parts can be read alone, only one cell is read yet.
    pub(crate) fn content(
        &self,
        opened: Opened,
        window: Window,
        wants_fields: bool,
    ) -> Result<Content, Error> {
        if let Some(features) = features_in(&opened, wants_fields)? {
            return Ok(Content::Vector(features));
        }
        let layer = match opened {
            Opened::Input(input) => {
                let crop = Some(Crop::Region(Region::of(Size { rows: 1, cols: 1 })));
                let is_small = !window.is_part() && !format_of(&input)?.is_gis();
                decode(
                    input,
                    &ReadOptions { crop, is_limit_for_whole: is_small, ..self.options.clone() },
                )?
            }
            Opened::Layer(layer) => sliced(*layer, &self.options)?,
            Opened::Features(features) => return Ok(Content::Vector(features)),
        };
        Ok(Content::Raster(layer.into()))
    }

    fn take(&self, mut layer: Layer) -> Result<Layer, Error> {
        if self.options.format.is_some() || self.options.check_format(Format::Npy).is_err() {
            let cause = "it is in memory already, so no option can say how to decode it";
            return Err(Error::invalid(cause).with_mend("give those when its file is read"));
        }
        match self.options.nodata {
            Some(Nodata::Value(value)) => layer.nodata.push(value),
            Some(Nodata::None) => {
                (layer.nodata, layer.nodata_roundings) = Default::default();
                layer.masked = Mask::empty(layer.shape());
            }
            None => {}
        }
        Ok(layer)
    }

    /// The wanted part of a layer, if it is within the limit.
    fn cropped(&self, layer: Layer) -> Result<Layer, Error> {
        let shape = layer.shape();
        if layer.is_outline {
            return Ok(layer);
        }
        if shape.is_volume() {
            return self.options.volume(shape.slices(), shape.rows(), shape.cols()).and(Ok(layer));
        }
        let pixels = layer.window.pixels()?;
        let window = self.options.window(&layer.georeference().unwrap_or(&pixels).placement)?;
        layer.cropped(window.region())
    }
}

/// The slice that is wanted of `layer` if that is a volume, and otherwise all of it.
fn sliced(layer: Layer, options: &ReadOptions) -> Result<Layer, Error> {
    match layer.shape().depth().map(|slices| options.slice_among(slices)).transpose()?.flatten() {
        Some(slice) => layer.sliced(slice),
        None => Ok(layer),
    }
}

fn features_in(opened: &Opened, wants_fields: bool) -> Result<Option<Features>, Error> {
    let (input, format) = match opened {
        Opened::Features(features) => return Ok(Some(features.clone())),
        Opened::Input(input) => (input, VectorFormat::of(input)),
        Opened::Layer(_) => return Ok(None),
    };
    let Some(format) = format else { return Ok(None) };
    #[cfg(feature = "gis")]
    return super::vector::read(format, input, wants_fields).map(Some);
    #[cfg(not(feature = "gis"))]
    Err(Error::invalid("this build does not read vector files")
        .with_mend("turn on the cargo feature gis in grid-io"))
}

/// A GeoTIFF or an NPY file is cropped as it is read, and any other is decoded whole.
fn decode(input: Input, options: &ReadOptions) -> Result<Layer, Error> {
    input.refuse_layer()?;
    let format = options.format.map_or_else(|| format_of(&input), Ok)?;
    options.check_format(format)?;
    let has_parts = matches!(format, Format::GeoTiff | Format::Npy);
    let mut layer = (decoder_of(format)?.read)(
        &input,
        &if has_parts { options.clone() } else { options.for_whole() },
    )?;
    layer = sliced(layer, options)?;
    if let Some(Nodata::Value(value)) = options.nodata {
        layer.nodata.push(value);
    }
    layer.files.splice(..0, input.path().map(Into::into));
    let mut layer = Layer { band: options.band.unwrap_or(1), ..layer.named(input.name()) };
    if layer.window.is_part() {
        layer.georeference.get_or_insert(layer.window.pixels()?);
        let options = ReadOptions { max_cells: Shape::MAX_CELLS, ..options.clone() };
        layer.rest = Some(Rest(Arc::new(move |region, monitor| {
            let (crop, monitor) = (Some(Crop::Region(region)), monitor.clone());
            decode(input.with_monitor(&monitor), &ReadOptions { crop, monitor, ..options.clone() })
        })));
    }
    Ok(layer)
}
