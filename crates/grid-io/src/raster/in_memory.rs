//! Layers made of arrays, with what a file would have said of them.

use std::path::PathBuf;

use grid_core::{CellSize, Grid, GridView, Mask, Number, Values, with_view};

use super::format::Format;
use super::layer::Layer;
use crate::error::needs_flat_map;
use crate::geo::unit::Calibration;
use crate::{Error, Georeference, Unit};

/// A layer [from values](Self::from) is a plain grid, until these say more.
///
/// ```
/// use grid_io::{Georeference, Grid, Layer, Map, Values};
///
/// let values = Values::from(Grid::from_rows([[1, -9], [1, 2]])?);
/// let transform = [0.0, 30.0, 0.0, 60.0, 0.0, -30.0];
/// let georeference = Georeference::gis(values.shape(), transform, None)?;
/// let layer = Layer::from(values).with_nodata(-9.0).with_georeference(georeference)?;
///
/// let map = Map::builder(layer).build()?;
/// assert_eq!((map.terrain().cell_size().width(), map.terrain().walls().count()), (30.0, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Layer {
    /// Sets what errors and warnings call it.
    pub fn with_name(self, name: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Gives it the defaults of another format: those of a ROS map or of a plain grid, say.
    #[must_use]
    #[doc(hidden)]
    pub fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Adds cells that have no data, whatever they hold.
    pub fn with_nodata_cells(self, cells: &Mask) -> Result<Self, Error> {
        Ok(Self { masked: self.masked.union(cells)?, ..self })
    }

    /// Says where it lies. A plain grid becomes a GIS raster, with the defaults of a GeoTIFF.
    pub fn with_georeference(self, georeference: Georeference) -> Result<Self, Error> {
        if self.shape().is_volume() {
            return Err(needs_flat_map("a place on a map").in_file(&self.name));
        }
        self.shape().check_same(georeference.shape())?;
        let format = if self.format.is_plain() { Format::GeoTiff } else { self.format };
        Ok(Self { format, georeference: Some(georeference), ..self })
    }

    /// Says how large its cells are, as a stack of images does. A plain grid takes a stack's defaults.
    #[must_use]
    pub fn with_cell_size(self, cell_size: CellSize, unit: Unit) -> Self {
        let format = if self.format.is_plain() { Format::GeoTiff } else { self.format };
        Self { format, calibration: Some(Calibration { cell_size, unit }), ..self }
    }

    /// The size of its cells and their unit, if it is a stack that says.
    pub fn cell_size(&self) -> Option<(CellSize, Unit)> {
        self.calibration.map(|it| (it.cell_size, it.unit))
    }

    /// Says which files it stems from, so that no output replaces one.
    #[doc(hidden)]
    #[must_use]
    pub fn with_files(self, files: &[PathBuf]) -> Self {
        Self { files: files.into(), ..self }
    }

    /// Whether its file has more cells.
    #[doc(hidden)]
    pub fn is_part(&self) -> bool {
        self.window.whole != self.shape().into()
    }

    /// The same layer, whose clones share its values, so that many maps are built of one reading.
    #[doc(hidden)]
    pub fn shared(self) -> Result<Self, Error> {
        let share = with_view!(self.values.view(), view => sharer_for(view));
        Ok(Self { values: share(self.values)?, ..self })
    }
}

type Sharer = fn(Values) -> Result<Values, grid_core::Error>;

fn sharer_for<T: Number>(_: GridView<'_, T>) -> Sharer {
    struct Owner<T>(Grid<T>);

    impl<T> AsRef<[T]> for Owner<T> {
        fn as_ref(&self) -> &[T] {
            self.0.as_slice()
        }
    }

    |values| match values.into_grid::<T>() {
        Ok(grid) => Values::from_owner(grid.shape(), Owner(grid)),
        Err(shared) => Ok(shared),
    }
}
