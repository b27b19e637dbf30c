//! A grid of numbers, to a file of any format.

use grid_core::{Cell, CellSize, Mask, Monitor, Number, ValuesView};

use super::destination::Destination;
use super::format::{Compression, OutputFormat, TiffOptions};
use super::npy;
use super::samples::Samples;
use super::text::{self, Spelling};
use crate::geo::unit::Calibration;
use crate::sample::{Kind, SampleType};
use crate::{Error, Georeference, Unit, Warning};

/// Writes a grid of numbers, in the format that the destination's extension names.
///
/// | Format | No-data | Infinity |
/// |---|---|---|
/// | `.npy` | NaN, so integers with no-data become floats | `inf` |
/// | `.csv`, `.txt` | `nan` | `inf` |
/// | `.json` | `null` | `null` |
/// | `.tif` | NaN, or an integer that no cell holds | no-data, unless [kept](Self::keep_infinity) |
/// | `.asc` | −9999, or another number that no cell holds | no-data |
///
/// A volume is written as `.npy`, `.json`, or a `.tif` stack as ImageJ writes one.
///
/// Time is linear in the cells, which are encoded in parallel. Memory is a few megabytes a thread.
///
/// ```
/// use grid_core::Grid;
/// use grid_io::{Destination, RasterWriter};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("field.csv");
/// let destination = Destination::new(&path, RasterWriter::FORMATS)?;
/// let field = Grid::from_rows([[0.0, 1.5], [1.5, f64::INFINITY]])?;
/// RasterWriter::new(&field).stored_as::<f32>().write(&destination)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "0.0,1.5\n1.5,inf\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RasterWriter<'a> {
    values: ValuesView<'a>,
    nodata: Option<&'a Mask>,
    stored_as: SampleType,
    georeference: Option<&'a Georeference>,
    layout: TiffOptions,
    monitor: Monitor,
}

impl<'a> RasterWriter<'a> {
    /// The formats that [`write`](Self::write) knows.
    pub const FORMATS: &'static [OutputFormat] = &[
        OutputFormat::Npy,
        OutputFormat::Csv,
        OutputFormat::Text,
        OutputFormat::Json,
        #[cfg(feature = "gis")]
        OutputFormat::GeoTiff,
        #[cfg(feature = "gis")]
        OutputFormat::AsciiGrid,
    ];

    /// Writes `values` in their own type. NaN is no-data.
    pub fn new(values: impl Into<ValuesView<'a>>) -> Self {
        let values = values.into();
        Self {
            values,
            nodata: None,
            stored_as: SampleType::of_values(values),
            georeference: None,
            layout: TiffOptions::default(),
            monitor: Monitor::default(),
        }
    }

    /// Cells to write as no-data, whatever they hold.
    pub fn nodata(mut self, cells: impl Into<Option<&'a Mask>>) -> Self {
        self.nodata = cells.into();
        self
    }

    /// Converts the values to `T` as they are written. A float type rounds them, and an integer
    /// type must hold them exactly.
    pub fn stored_as<T: Number>(mut self) -> Self {
        self.stored_as = SampleType::of::<T>();
        self
    }

    /// Where the grid lies, for the formats that can say.
    pub fn georeference(mut self, georeference: impl Into<Option<&'a Georeference>>) -> Self {
        self.georeference = georeference.into();
        self
    }

    /// The size of a volume's cells, which a `.tif` stack keeps.
    pub fn cell_size(mut self, cell_size: CellSize, unit: Unit) -> Self {
        self.layout.calibration = Calibration { cell_size, unit };
        self
    }

    /// How a GeoTIFF is compressed. Other formats are never compressed.
    pub fn compression(mut self, compression: Compression) -> Self {
        self.layout.compress = compression;
        self
    }

    /// Whether a GeoTIFF holds infinity itself. By default it holds no-data there, which a GIS
    /// leaves out of its colour scale and statistics.
    pub fn keep_infinity(mut self, keep: bool) -> Self {
        self.layout.keep_infinity = keep;
        self
    }

    /// Hears of progress, and can cancel the write, which then leaves no file.
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    /// Writes the file, whole or not at all. The warnings say what the format could not hold.
    pub fn write(&self, destination: &Destination) -> Result<Vec<Warning>, Error> {
        let Self { values, stored_as, ref monitor, .. } = *self;
        let shape = values.shape();
        destination.check_holds(shape)?;
        let layers = [self.nodata.map(Mask::shape), self.georeference.map(Georeference::shape)];
        layers.into_iter().flatten().try_for_each(|layer| shape.check_same(layer))?;
        let nodata = self.nodata.filter(|nodata| !nodata.is_empty());
        let samples = Samples { values, nodata, stored_as, monitor, destination };

        #[cfg(feature = "gis")]
        if destination.format() == OutputFormat::AsciiGrid {
            return super::ascii_grid::write(&samples, self.placed(), destination);
        }
        // A first row of 0, 1, 2 and so on would be taken for the header that pandas writes.
        let counts = |col: usize| {
            values.get(Cell::new(0, col)) == Some(col as f64)
                && !nodata.is_some_and(|cells| cells.bit(col))
        };
        let is_integers = stored_as.kind != Kind::Float;
        let start =
            if is_integers && shape.rows() > 1 && shape.cols() > 2 && (0..shape.cols()).all(counts)
            {
                "+"
            } else {
                ""
            };
        let draft = destination.file.draft(|out| match destination.format() {
            OutputFormat::Npy => npy::write(&samples, out),
            OutputFormat::Csv => text::write(&samples, &Spelling { start, ..Spelling::CSV }, out),
            OutputFormat::Text => {
                let spelling =
                    Spelling { start, always_exponent: shape.cols() == 1, ..Spelling::SPACED };
                text::write(&samples, &spelling, out)
            }
            OutputFormat::Json if shape.is_volume() => {
                text::write(&samples, &Spelling::JSON_VOLUME, out)
            }
            OutputFormat::Json => text::write(&samples, &Spelling::JSON, out),
            #[cfg(feature = "gis")]
            OutputFormat::GeoTiff => {
                super::geotiff::write(&samples, self.layout, self.placed(), out)
            }
            _ => Err(destination.is_none_of(Self::FORMATS)),
        })?;
        // Waiting for the disk can take seconds.
        samples.report(shape.area())?;
        let warnings = destination.publish(draft)?;
        #[cfg(feature = "gis")]
        if destination.format() == OutputFormat::GeoTiff {
            let misplaced = self.placed().and_then(super::geotiff::crs_warning);
            let misplaced = misplaced.map(|warning| warning.in_file(destination.path()));
            return Ok(warnings.into_iter().chain(misplaced).collect());
        }
        Ok(warnings)
    }

    fn placed(&self) -> Option<&Georeference> {
        self.georeference.filter(|georeference| !georeference.is_pixels())
    }
}
