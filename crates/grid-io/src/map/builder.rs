//! Gathers the layers and the options that make a map.

use crate::raster::window::Window;
use grid_core::internal::setting;
use grid_core::{Border, CellSize, Monitor, Position, Setting, Shape, message};

use super::assemble::assemble;
use super::built::{Map, PlaceOptions};
use super::burn::{Burn, Burning};
use super::frame::Frame;
use super::layers::Layers;
use super::marker::Marker;
use super::overlay::Overlay;
use super::recipe::{Obstacles, Purpose, Recipe, Surroundings};
use crate::read::reader::Content;
use crate::{CostTable, Crs, Error, Layer, Reader, Source, ValueList};

/// Puts layers together as a [`Map`].
///
/// A layer's *marked* cells are its obstacles and, in a plain grid or a GIS raster, its values that
/// are not zero. No-data is never marked. Building takes one vectorised pass over each layer and
/// one for each range of a list. It copies no values, and takes a few bits per cell.
///
/// A layer with no coordinates has the shape of the main layer's whole file. Any other may have its
/// own CRS, cells and extent, and is laid on the map. Only the part that is needed is read.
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
    main: Layer,
    recipe: Recipe,
    unread: Vec<(Role, Source)>,
    layers: Layers,
    crs: Option<Crs>,
    costs_nodata: Option<f64>,
    dem_nodata: Option<f64>,
    chunk: Option<Window>,
    places: PlaceOptions,
    reader: Reader,
}

/// What a file adds to a map.
#[derive(Debug)]
enum Role {
    Walls,
    Hazards,
    Costs,
    Dem,
    Burn(Burn),
}

impl Map {
    /// Reads a map of any format, with every option at its default.
    pub fn open(source: impl Into<Source>) -> Result<Self, Error> {
        Self::builder(Reader::new().read(source)?).build()
    }

    /// Starts a map from its main layer.
    pub fn builder(layer: Layer) -> MapBuilder {
        MapBuilder {
            main: layer,
            recipe: Recipe::default(),
            unread: Vec::new(),
            layers: Layers::default(),
            crs: None,
            costs_nodata: None,
            dem_nodata: None,
            chunk: None,
            places: PlaceOptions::default(),
            reader: Reader::new(),
        }
    }
}

impl MapBuilder {
    fn add(mut self, role: Role, source: Source) -> Self {
        self.unread.push((role, source));
        self
    }

    /// Adds to the walls each cell that a raster's marked cells overlap, or that features cover.
    ///
    /// A point covers the cell that holds it, a line every cell that it touches, and a polygon every
    /// cell that it overlaps.
    pub fn walls(self, source: impl Into<Source>) -> Self {
        self.add(Role::Walls, source.into())
    }

    /// As [`walls`](Self::walls), for the hazards.
    pub fn hazards(self, source: impl Into<Source>) -> Self {
        self.add(Role::Hazards, source.into())
    }

    /// Takes the rates from a raster, whose obstacles and no-data are walls. On another grid, a cell
    /// has their mean by area, and is a wall if any overlaps it.
    pub fn costs(self, source: impl Into<Source>) -> Self {
        self.add(Role::Costs, source.into())
    }

    /// Takes the terrain's heights from a raster, whose obstacles and no-data are walls. On another
    /// grid, they are interpolated at each cell's centre.
    pub fn dem(self, source: impl Into<Source>) -> Self {
        self.add(Role::Dem, source.into())
    }

    /// Gives new rates to the cells that `source` would mark as [`walls`](Self::walls).
    ///
    /// The later of two wins, so a road can bridge a river. Walls of any other kind stay.
    pub fn burn(self, source: impl Into<Source>, rates: Burn) -> Self {
        self.add(Role::Burn(rates), source.into())
    }

    /// Says what the main layer's values are for.
    pub fn purpose(mut self, purpose: Purpose) -> Self {
        self.recipe.purpose = purpose;
        self
    }

    /// Makes `value` no-data in the [`costs`](Self::costs).
    pub fn costs_nodata(mut self, value: f64) -> Self {
        self.costs_nodata = Some(value);
        self
    }

    /// Makes `value` no-data in the [`dem`](Self::dem).
    pub fn dem_nodata(mut self, value: f64) -> Self {
        self.dem_nodata = Some(value);
        self
    }

    /// Makes the main layer's values the terrain's heights, unless there is a [`dem`](Self::dem).
    /// They then mark no hazards.
    pub fn values_as_heights(mut self, values_are_heights: bool) -> Self {
        self.recipe.values_are_heights = values_are_heights;
        self
    }

    /// Says that the main layer's values have another use, as when they name
    /// [places](crate::PlaceSet::from_values). They then mark no hazards.
    ///
    /// It goes without saying if the costs or the heights are the same file, or the same memory.
    pub fn values_as_numbers(mut self, values_are_numbers: bool) -> Self {
        self.recipe.values_are_numbers = values_are_numbers;
        self
    }

    /// Leaves heights as they are stored. Otherwise they are converted to the map's unit from the one
    /// that their file declares.
    pub fn raw_heights(mut self, are_raw: bool) -> Self {
        self.recipe.has_raw_heights = are_raw;
        self
    }

    /// Reads the [`costs`](Self::costs) as classes, or else the main layer.
    pub fn cost_table(mut self, table: CostTable) -> Self {
        self.recipe.cost_table = Some(table);
        self
    }

    /// Makes walls of these values of the main layer.
    pub fn wall_values(mut self, list: ValueList) -> Self {
        self.recipe.wall_values = Some(list);
        self
    }

    /// Makes hazards of these values of the main layer.
    pub fn hazard_values(mut self, list: ValueList) -> Self {
        self.recipe.hazard_values = Some(list);
        self
    }

    /// Says whether the main layer's obstacles are hazards, which is the default.
    pub fn obstacles(mut self, obstacles: Obstacles) -> Self {
        self.recipe.obstacles = obstacles;
        self
    }

    /// Sets the size of a cell, in place of the file's. Where a width of 1 replaces another, the unit
    /// becomes cells.
    pub fn cell_size(mut self, cell_size: CellSize) -> Self {
        self.recipe.cell_size = Some(cell_size);
        self
    }

    /// Says whether to measure true lengths on the ellipsoid, which needs a raster that has a
    /// [ground](crate::Georeference::ground), and no cell size.
    ///
    /// Unless a cell size is given, that is the default in degrees, and in a projection that puts some
    /// length out by more than 2%.
    pub fn ground(mut self, ground: bool) -> Self {
        self.recipe.ground = Some(ground);
        self
    }

    /// Says that an `option` has no meaning on the ground. The map is then flat if that serves, and
    /// otherwise an error.
    #[doc(hidden)]
    pub fn flat_for(mut self, option: Setting) -> Self {
        self.recipe.needs_flat = Some(option);
        self
    }

    /// Sets the border, which is otherwise a hazard for a ROS map and open for any other. Nothing
    /// beyond a border that is set here counts.
    pub fn border(mut self, border: Border) -> Self {
        self.recipe.border = Some(border);
        self
    }

    /// Says what is needed from beyond the map's edge, so that less is read.
    pub fn surroundings(mut self, surroundings: Surroundings) -> Self {
        self.recipe.surroundings = surroundings;
        self
    }

    /// Names the coordinate reference system of a GIS raster, in place of the file's.
    pub fn crs(mut self, crs: Crs) -> Self {
        self.crs = Some(crs);
        self
    }

    /// Names the field or column that holds the ids of the [places](crate::PlaceSet::read) on this map.
    pub fn id_field(mut self, name: impl Into<String>) -> Self {
        self.places.id_field = Some(name.into());
        self
    }

    /// Says that a place of one [point](crate::PlaceSet::point) will be moved if it is blocked or off
    /// the map, so that neither is a fault.
    #[doc(hidden)]
    pub fn snap_points(mut self, snaps: bool) -> Self {
        self.places.snaps = snaps;
        self
    }

    /// Says that the map is one of many parts of a `whole`, and has its first cell at `origin`. Layers and
    /// places may then miss it with nothing said, and nothing is looked for beyond its edge.
    #[doc(hidden)]
    pub fn chunk(mut self, origin: Position, whole: Shape) -> Self {
        self.chunk =
            Some(Window { whole: whole.into(), top_left: origin, shape: self.main.shape() });
        self
    }

    /// Takes this slice of each layer that is a volume, as [`Reader::slice`] does.
    pub fn slice(mut self, slice: usize) -> Self {
        self.reader = self.reader.slice(slice);
        self
    }

    /// Limits a layer that can only be decoded whole, as [`Reader::max_cells`] does.
    pub fn max_cells(mut self, max_cells: usize) -> Self {
        self.reader = self.reader.max_cells(max_cells);
        self
    }

    /// Reports progress to `monitor`, which can cancel. Places that are read on the map use it too.
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.reader = self.reader.monitor(monitor);
        self
    }

    /// Decodes the layers' files now, so that this can be timed apart from [`build`](Self::build).
    #[doc(hidden)]
    pub fn read_files(mut self) -> Result<Self, Error> {
        let frame = self.frame()?;
        for (role, source) in std::mem::take(&mut self.unread) {
            let name = source.name().to_owned();
            self.read(role, source, &frame).map_err(|error| error.in_file(name))?;
        }
        Ok(self)
    }

    /// Finds the walls, hazards and rates.
    pub fn build(self) -> Result<Map, Error> {
        let frame = self.frame()?;
        let (name, Self { main, recipe, layers, places, reader, .. }) =
            (frame.name.clone(), self.read_files()?);
        let origin = frame.chunk.map(|chunk| chunk.top_left).unwrap_or_default();
        assemble(main, frame, &recipe, layers, places, reader)
            .map_err(|error| error.in_file(name).moved(origin))
    }

    fn read(&mut self, role: Role, source: Source, frame: &Frame) -> Result<(), Error> {
        let wants_fields = matches!(role, Role::Burn(Burn::Field(_) | Burn::Classes(..)));
        let content = self.reader.open(source, frame.window, wants_fields)?;
        let marker = |content| Marker::new(content, frame);
        let mut numbers = |content, nodata: Option<f64>| {
            let Content::Raster(mut layer) = content else {
                let mend =
                    message!["give a raster, or take rates from a field with ", setting("burn")];
                return Err(Error::invalid("it holds shapes and no grid").with_mend(mend));
            };
            layer.nodata.extend(nodata);
            self.recipe.values_are_numbers |= layer.is_also(&self.main);
            Overlay::new(*layer, frame).map(Some)
        };
        match role {
            Role::Walls => self.layers.walls.push(marker(content)?),
            Role::Hazards => self.layers.hazards.push(marker(content)?),
            Role::Costs => self.layers.costs = numbers(content, self.costs_nodata)?,
            Role::Dem => self.layers.dem = numbers(content, self.dem_nodata)?,
            Role::Burn(rates) => self.layers.burns.push(Burning::new(marker(content)?, &rates)?),
        }
        Ok(())
    }

    fn frame(&self) -> Result<Frame, Error> {
        let Layer { name, window, .. } = &self.main;
        let georeference = match (&self.crs, self.main.georeference()) {
            (None, None) => self.chunk.unwrap_or(*window).pixels(),
            (None, Some(own)) => Ok(own.clone()),
            (Some(crs), Some(own)) if !own.is_pixels() => {
                own.with_crs(crs.clone()).map_err(Error::from)
            }
            (Some(_), _) => {
                Err(Error::invalid(message![setting("crs"), " needs a map that has coordinates"])
                    .with_mend("leave it out"))
            }
        };
        Ok(Frame {
            name: name.clone(),
            window: *window,
            georeference: georeference.map_err(|error| error.in_file(name))?,
            chunk: self.chunk,
            is_outline: self.main.is_outline,
            monitor: self.reader.options.monitor.clone(),
        })
    }
}
