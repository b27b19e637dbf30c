//! From layers to a terrain.

mod assemble;
mod builder;
mod burn;
mod cost_table;
mod fit;
mod georeferencing;
mod places;
mod value_list;

use std::path::PathBuf;

pub use builder::{MapBuilder, Obstacles, Purpose};
pub use cost_table::CostTable;
pub(crate) use fit::Frame;
use grid_core::{Cell, Charge, Mask, Message, Metric, Moves, Shape, Terrain, Values, ValuesView};
pub(crate) use places::Collector;
pub use places::{PlaceId, PlaceSet};
pub use value_list::ValueList;
pub(crate) use value_list::parse_range;

use crate::read::Window;
use crate::{Error, Format, Georeference, Layer, Reader, Source, Unit, Warning};

/// A [`Terrain`], with all else that its files said: where it lies, its unit and its defaults.
///
/// [`Map::open`] reads one file. [`Map::builder`] adds layers and says what values mean.
#[derive(Clone, Debug)]
pub struct Map {
    name: PathBuf,
    terrain: Terrain,
    values: MainValues,
    /// None if it is the values.
    damage: Option<Values>,
    nodata: Mask,
    nodata_values: Vec<f64>,
    purpose: Purpose,
    format: Format,
    unit: Unit,
    window: Window,
    cropped_hazards: Vec<PathBuf>,
    georeference: Option<Georeference>,
    start: Option<Cell>,
    goal: Option<Cell>,
    health: Option<u64>,
    warnings: Vec<Warning>,
    guesses: Vec<Message>,
    /// For the files that are read on it later.
    reader: Reader,
    files: Vec<PathBuf>,
}

/// Where the main layer's values are kept, so that they are never copied.
#[derive(Clone, Debug)]
enum MainValues {
    Apart(Values),
    Rates,
    Heights,
}

impl Map {
    /// Reads a map of any format, with every option at its default.
    pub fn open(source: impl Into<Source>) -> Result<Self, Error> {
        Self::builder(Reader::new().read(source)?).build()
    }

    /// Starts a map from its main layer.
    pub fn builder(layer: Layer) -> MapBuilder {
        MapBuilder::new(layer)
    }

    /// Walls, hazards, rates, heights, the size of a cell or the ground, and the border.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The terrain, without a copy.
    pub fn into_terrain(self) -> Terrain {
        self.terrain
    }

    /// The number of rows and columns.
    pub fn shape(&self) -> Shape {
        self.terrain.shape()
    }

    /// The main layer's values, in their own type.
    pub fn values(&self) -> ValuesView<'_> {
        let values = match &self.values {
            MainValues::Apart(values) => Some(values),
            MainValues::Rates => self.terrain.rates(),
            MainValues::Heights => self.terrain.heights(),
        };
        values.expect("the terrain was given the values").view()
    }

    /// What each cell takes from a walker, in a map built for [`Purpose::Damage`]: 1 on named
    /// hazards if there are any, otherwise the values, but 0 in an image.
    pub fn damage(&self) -> ValuesView<'_> {
        self.damage.as_ref().map_or_else(|| self.values(), Values::view)
    }

    /// The cells where the main layer has no data. They are walls.
    pub fn nodata(&self) -> &Mask {
        &self.nodata
    }

    /// The values that mean no-data in the main layer, beside NaN: the file's own first.
    pub fn nodata_values(&self) -> &[f64] {
        &self.nodata_values
    }

    /// The main layer's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The usual metric: Manhattan on a plain grid, otherwise Euclidean.
    pub fn metric(&self) -> Metric {
        if self.format.is_plain() { Metric::Manhattan } else { Metric::Euclidean }
    }

    /// The usual moves: 4 on a plain grid and for [`Purpose::Damage`], otherwise 8.
    pub fn moves(&self) -> Moves {
        let four = self.format.is_plain() || self.purpose == Purpose::Damage;
        if four { Moves::Four } else { Moves::Eight }
    }

    /// The usual charge: on entering in a plain grid, otherwise the mean.
    pub fn charge(&self) -> Charge {
        if self.format.is_plain() { Charge::Enter } else { Charge::Mean }
    }

    /// The unit of every length: that of the terrain's cell size, or metres on the ground.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The map's coordinates. A plain grid has none, and an image or a Moving AI map has
    /// [pixels](Georeference::is_pixels).
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// Whether [bounds](Reader::bounds) left some of the file out, so that hazards there are unseen.
    #[doc(hidden)]
    pub fn is_part(&self) -> bool {
        self.window.is_part()
    }

    /// The files of hazards that reach outside the map, where their hazards are unseen.
    #[doc(hidden)]
    pub fn cropped_hazards(&self) -> &[PathBuf] {
        &self.cropped_hazards
    }

    /// The usual start: the `S` of a character grid, or the top left cell.
    pub fn start(&self) -> Cell {
        self.start.unwrap_or(self.shape().top_left())
    }

    /// The usual goal: the `G` or `E` of a character grid, or the bottom right cell.
    pub fn goal(&self) -> Cell {
        self.goal.unwrap_or(self.shape().bottom_right())
    }

    /// The `health` beside a pasted puzzle.
    pub fn health(&self) -> Option<u64> {
        self.health
    }

    /// The warnings of every layer, and of putting them together.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What the main layer's file left unsaid and was safely inferred, such as its separator.
    pub fn guesses(&self) -> &[Message] {
        &self.guesses
    }

    /// Every file that was opened, so that none is written over.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn frame(&self) -> Frame<'_> {
        Frame { name: &self.name, window: self.window, georeference: self.georeference() }
    }
}
