//! A layer of a map: an array, or a file that was read.

use std::path::PathBuf;

use grid_core::{CellSize, Mask, Shape};
use grid_io::{Georeference, Point, Unit};
use grid_job::Word;
use pyo3::prelude::*;

use crate::buffer::{Rows, with_rows};
use crate::error::Result;
use crate::owned::Owned;
use crate::pool;

/// Its clones share its values.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Layer(pub(crate) grid_io::Layer);

/// What the package's `Raster` says of its values.
#[derive(FromPyObject)]
struct Raster {
    name: String,
    transform: Option<[f64; 6]>,
    wkt: Option<String>,
    occupancy_grid: Option<[f64; 4]>,
    nodata: Vec<f64>,
    scale: f64,
    offset: f64,
    unit: Option<String>,
    spacing: Option<([f64; 3], String)>,
}

impl Raster {
    fn describe(self, layer: grid_io::Layer, shape: Shape) -> Result<Layer> {
        let mut layer =
            self.nodata.into_iter().fold(layer.with_name(self.name), grid_io::Layer::with_nodata);
        layer = layer.with_scale(self.scale, self.offset)?;
        if let Some(unit) = self.unit {
            layer = layer.with_height_unit(&unit);
        }
        if let Some(([depth, height, width], unit)) = self.spacing {
            layer = layer
                .with_cell_size(CellSize::cuboid(width, height, depth)?, Unit::of_stack(&unit).0);
        }
        if let Some([x, y, width, height]) = self.occupancy_grid {
            let place = Georeference::occupancy_grid(
                shape,
                Point::new(x, y),
                CellSize::new(width, height)?,
                0.0,
            )?;
            layer = layer.with_georeference(place)?;
        }
        if let Some(transform) = self.transform {
            layer =
                layer.with_georeference(georeference(shape, transform, self.wkt.as_deref())?)?;
        }
        Ok(Layer(layer))
    }
}

#[pymethods]
impl Layer {
    /// Borrows an array. The `masked` cells have no data.
    #[new]
    fn new(
        raster: Raster,
        values: &Bound<'_, PyAny>,
        masked: Option<&Bound<'_, PyAny>>,
    ) -> Result<Self> {
        let (py, mut layer) =
            (values.py(), grid_io::Layer::from(with_rows!(values, rows => rows.into_values()?)));
        let (shape, masked) = (layer.shape(), masked.map(Rows::<u8>::of).transpose()?);
        if masked.is_none() && (raster.scale, raster.offset) == (1.0, 0.0) {
            return raster.describe(layer, shape);
        }
        pool::run(py, None, || {
            if let Some(masked) = masked {
                layer = layer.with_nodata_cells(&Mask::nonzero(masked.view()?)?)?;
            }
            raster.describe(layer, shape)
        })
    }

    /// Stands for a raster whose cells are elsewhere.
    #[staticmethod]
    fn outline(raster: Raster, shape: [usize; 2]) -> Result<Self> {
        let shape = Shape::outline(shape[0], shape[1])?;
        Raster { scale: 1.0, offset: 0.0, ..raster }
            .describe(grid_io::Layer::outline(shape)?, shape)
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        pool::run(py, None, || Ok(Self(grid_io::Layer::from_bytes(bytes)?.shared()?)))
    }

    fn to_bytes(&self, py: Python<'_>) -> Result<Vec<u8>> {
        pool::run(py, None, || Ok(self.0.to_bytes()?))
    }

    #[getter]
    fn name(&self) -> String {
        self.0.name().display().to_string()
    }

    #[getter]
    fn format(&self) -> &'static str {
        self.0.format().word()
    }

    #[getter]
    fn transform(&self) -> Option<[f64; 6]> {
        self.0
            .georeference()
            .filter(|georeference| !georeference.is_pixels())
            .map(Georeference::transform)
    }

    #[getter]
    fn wkt(&self) -> Option<&str> {
        self.0.georeference()?.crs()?.wkt()
    }

    #[getter]
    fn is_part(&self) -> bool {
        self.0.is_part()
    }

    #[getter]
    fn unit(&self) -> Option<String> {
        self.0.height_unit().map(|metres| format!("{metres} m"))
    }

    #[getter]
    fn spacing(&self) -> Option<([f64; 3], String)> {
        let (size, unit) = self.0.cell_size()?;
        Some(([size.depth(), size.height(), size.width()], unit.to_string()))
    }

    #[getter]
    fn files(&self) -> &[PathBuf] {
        self.0.files()
    }

    /// Only for a layer that was read.
    fn values(&self) -> Owned {
        Owned::shared(self.0.values().clone())
    }

    fn obstacles(&self, py: Python<'_>) -> Result<Owned> {
        pool::run(py, None, || Owned::marks(&self.0.obstacles()?))
    }

    fn nodata(&self, py: Python<'_>) -> Result<Owned> {
        pool::run(py, None, || Owned::marks(&self.0.nodata()?))
    }
}

pub(crate) fn georeference(
    shape: Shape,
    transform: [f64; 6],
    wkt: Option<&str>,
) -> Result<Georeference> {
    let crs = wkt.map(str::parse).transpose()?;
    Ok(Georeference::gis(shape, transform, crs)?)
}
