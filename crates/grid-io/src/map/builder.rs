//! The options that make a map of layers.

use grid_core::{Border, CellSize, Monitor};

use super::{CostTable, Frame, Map, ValueList};
use crate::read::Opened;
use crate::read::features::Features;
use crate::{Crs, Error, Layer, Reader, Source};

/// What the main layer's values are used for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Those that are not zero are hazards, unless an option gives them another use. This is for
    /// distance fields, and safest and shortest routes.
    #[default]
    Hazards,
    /// They are the rates, or the classes of a cost table, unless there is a layer of costs.
    Rates,
    /// They are what a walker loses: see [`Map::damage`].
    Damage,
    /// They are the codes of directions.
    Arrows,
    /// They are heights or depths, whose bottleneck is sought.
    Heights,
    /// As [`Hazards`](Self::Hazards), but nothing will be measured.
    Info,
}

/// What the main layer's obstacles are, beside walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacles {
    /// Hazards too.
    #[default]
    Hazard,
    /// Walls only.
    Wall,
}

/// What a file adds to a map.
#[derive(Clone, Copy, Debug)]
enum Role {
    Walls,
    Hazards,
    Costs,
    Dem,
}

/// Everything that names walls, or that names hazards.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    pub values: Option<ValueList>,
    pub layers: Vec<Layer>,
    pub vectors: Vec<Features>,
}

/// Puts layers together as a [`Map`].
///
/// A layer's *marked* cells are its obstacles and, in a plain grid or a GIS raster, its values that
/// are not zero. No-data is never marked. Building takes one vectorised pass over each layer and
/// one for each range of a list. It copies no values, and takes a few bits per cell.
///
/// A layer has the shape of the main layer's whole file or, if both have coordinates, cells that
/// line up with its own. It is then copied to the map's extent, with no-data where it falls short.
///
/// ```
/// use grid_core::{Cell, Grid, Values};
/// use grid_io::{CostTable, Map};
///
/// // Land cover, as `Reader::new().read("cover.tif")` would give it.
/// let cover = Values::from(Grid::from_rows([[41u8, 11], [23, 41]])?);
/// let costs = CostTable::new().wall(11.0).rate(23.0, 50.0).rate(41.0, 2.5);
/// let map = Map::builder(cover.into()).hazard_values("23,24".parse()?).cost_table(costs).build()?;
///
/// let terrain = map.terrain();
/// assert!(terrain.walls().cells().eq([Cell::new(0, 1)]));
/// assert!(terrain.hazards().cells().eq([Cell::new(1, 0)]));
/// assert_eq!(terrain.rate(Cell::new(0, 0)), Some(2.5));
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct MapBuilder {
    pub(super) main: Layer,
    pub(super) purpose: Purpose,
    pub(super) walls: Marks,
    pub(super) hazards: Marks,
    pub(super) costs: Option<Layer>,
    pub(super) cost_table: Option<CostTable>,
    pub(super) dem: Option<Layer>,
    pub(super) values_are_heights: bool,
    pub(super) values_are_numbers: bool,
    pub(super) obstacles: Obstacles,
    pub(super) cell_size: Option<CellSize>,
    pub(super) ground: bool,
    pub(super) border: Option<Border>,
    pub(super) crs: Option<Crs>,
    pub(super) reader: Reader,
    unread: Vec<(Role, Source)>,
    costs_nodata: Option<f64>,
    dem_nodata: Option<f64>,
}

impl MapBuilder {
    pub(super) fn new(main: Layer) -> Self {
        Self {
            main,
            purpose: Purpose::default(),
            walls: Marks::default(),
            hazards: Marks::default(),
            costs: None,
            cost_table: None,
            dem: None,
            values_are_heights: false,
            values_are_numbers: false,
            obstacles: Obstacles::default(),
            cell_size: None,
            ground: false,
            border: None,
            crs: None,
            reader: Reader::new(),
            unread: Vec::new(),
            costs_nodata: None,
            dem_nodata: None,
        }
    }

    /// Says what the main layer's values are for.
    pub fn purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    fn add(mut self, role: Role, source: Source) -> Self {
        self.unread.push((role, source));
        self
    }

    /// Adds the marked cells of a raster, or the cells of a vector file's features, to the walls.
    pub fn walls(self, source: impl Into<Source>) -> Self {
        self.add(Role::Walls, source.into())
    }

    /// As [`walls`](Self::walls), for the hazards.
    pub fn hazards(self, source: impl Into<Source>) -> Self {
        self.add(Role::Hazards, source.into())
    }

    /// Takes the rates from a raster, whose obstacles and no-data are walls.
    pub fn costs(self, source: impl Into<Source>) -> Self {
        self.add(Role::Costs, source.into())
    }

    /// Takes the terrain's heights from a raster, whose obstacles and no-data are walls.
    pub fn dem(self, source: impl Into<Source>) -> Self {
        self.add(Role::Dem, source.into())
    }

    /// Makes `value` no-data in the [`costs`](Self::costs).
    pub fn costs_nodata(self, value: f64) -> Self {
        Self { costs_nodata: Some(value), ..self }
    }

    /// Makes `value` no-data in the [`dem`](Self::dem).
    pub fn dem_nodata(self, value: f64) -> Self {
        Self { dem_nodata: Some(value), ..self }
    }

    /// Limits the part of each layer that is read, as [`Reader::max_cells`] does.
    pub fn max_cells(self, max_cells: usize) -> Self {
        Self { reader: self.reader.max_cells(max_cells), ..self }
    }

    /// Reports progress to `monitor`, which can cancel. Places that are read on the map use it too.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { reader: self.reader.monitor(monitor), ..self }
    }

    /// Decodes the layers' files now, so that this can be timed apart from [`build`](Self::build).
    #[doc(hidden)]
    pub fn read_files(mut self) -> Result<Self, Error> {
        for (role, source) in std::mem::take(&mut self.unread) {
            let mut reader = Frame::of(&self.main).reader(&self.reader);
            let (marks, numbers, nodata) = match role {
                Role::Walls => (Some(&mut self.walls), None, None),
                Role::Hazards => (Some(&mut self.hazards), None, None),
                Role::Costs => (None, Some(&mut self.costs), self.costs_nodata),
                Role::Dem => (None, Some(&mut self.dem), self.dem_nodata),
            };
            reader.nodata = nodata.map(Into::into);
            source.read(&reader.monitor, |opened| {
                let layer = match opened {
                    Opened::Layer(mut layer) => {
                        layer.nodata.extend(nodata);
                        *layer
                    }
                    Opened::Input(input) => match marks
                        .is_some()
                        .then(|| Features::read(input.name(), &input))
                        .transpose()?
                        .flatten()
                    {
                        Some(features) => {
                            marks
                                .into_iter()
                                .for_each(|marks| marks.vectors.push(features.clone()));
                            return Ok(());
                        }
                        None => reader.decode(&input)?,
                    },
                };
                match (marks, numbers) {
                    (Some(marks), _) => marks.layers.push(layer),
                    (_, Some(numbers)) => *numbers = Some(layer),
                    _ => {}
                }
                Ok(())
            })?;
        }
        Ok(self)
    }

    /// Makes the main layer's values the terrain's heights, unless there is a [`dem`](Self::dem).
    /// They then mark no hazards.
    pub fn values_as_heights(self, values_are_heights: bool) -> Self {
        Self { values_are_heights, ..self }
    }

    /// Says that the main layer's values have another use, as when they name
    /// [places](crate::PlaceSet::from_values). They then mark no hazards.
    pub fn values_as_numbers(self, values_are_numbers: bool) -> Self {
        Self { values_are_numbers, ..self }
    }

    /// Reads the [`costs`](Self::costs) as classes, or else the main layer.
    pub fn cost_table(self, table: CostTable) -> Self {
        Self { cost_table: Some(table), ..self }
    }

    /// Makes walls of these values of the main layer.
    pub fn wall_values(mut self, list: ValueList) -> Self {
        self.walls.values = Some(list);
        self
    }

    /// Makes hazards of these values of the main layer.
    pub fn hazard_values(mut self, list: ValueList) -> Self {
        self.hazards.values = Some(list);
        self
    }

    /// Says whether the main layer's obstacles are hazards, which is the default.
    pub fn obstacles(self, obstacles: Obstacles) -> Self {
        Self { obstacles, ..self }
    }

    /// Sets the size of a cell, in place of the file's. Where a width of 1 replaces another, the unit
    /// becomes cells.
    pub fn cell_size(self, cell_size: CellSize) -> Self {
        Self { cell_size: Some(cell_size), ..self }
    }

    /// Measures true lengths on the ellipsoid, which needs a raster that has a
    /// [ground](crate::Georeference::ground), and no cell size.
    ///
    /// Without it, that is still done for [`Purpose::Hazards`] and [`Purpose::Rates`] on a raster in
    /// degrees where one cell size would be more than 2% out, unless a cell size is given.
    pub fn ground(self, ground: bool) -> Self {
        Self { ground, ..self }
    }

    /// Sets the border, which is otherwise a hazard for a ROS map and open for any other.
    pub fn border(self, border: Border) -> Self {
        Self { border: Some(border), ..self }
    }

    /// Names the coordinate reference system of a GIS raster, in place of the file's.
    pub fn crs(self, crs: Crs) -> Self {
        Self { crs: Some(crs), ..self }
    }

    /// Finds the walls, hazards and rates.
    pub fn build(self) -> Result<Map, Error> {
        let name = self.main.name.clone();
        self.read_files()?.assemble().map_err(|error| error.in_file(name))
    }
}
