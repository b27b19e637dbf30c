//! A terrain, with all else that its files said.

use std::path::PathBuf;

use grid_core::{Cell, Charge, Mask, Message, Metric, Moves, Shape, Terrain, Values, ValuesView};

use super::frame::{Frame, Remarks};
use super::recipe::Purpose;
use crate::raster::layer::Health;
use crate::{Format, Georeference, Reader, Unit, Warning};

/// A [`Terrain`], with all else that its files said: where it lies, its unit and its defaults.
///
/// [`Map::open`] reads one file. [`Map::builder`] adds layers and says what values mean.
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) terrain: Terrain,
    pub(super) values: MainValues,
    /// None if it is the values.
    pub(super) damage: Option<Values>,
    pub(super) nodata: Mask,
    pub(super) nodata_values: Vec<f64>,
    pub(super) purpose: Purpose,
    pub(super) format: Format,
    pub(super) unit: Unit,
    pub(super) has_coordinates: bool,
    pub(super) start: Option<Cell>,
    pub(super) goal: Option<Cell>,
    pub(super) health: Option<Health>,
    pub(super) guesses: Vec<Message>,
    pub(super) remarks: Remarks,
    pub(crate) frame: Frame,
    /// With the reader, for the places that are read on it later.
    pub(crate) places: PlaceOptions,
    pub(crate) reader: Reader,
}

/// How files of places are taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlaceOptions {
    pub id_field: Option<String>,
    pub snaps: bool,
}

/// Where the main layer's values are kept, so that they are never copied.
#[derive(Clone, Debug)]
pub(super) enum MainValues {
    Apart(Values),
    Rates,
    Heights,
}

impl Map {
    /// Walls, hazards, rates, heights, the size of a cell or the ground, and the border.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The terrain, without a copy.
    pub fn into_terrain(self) -> Terrain {
        self.terrain
    }

    /// The terrain and the main layer's values, which are copied only if the terrain has them too.
    #[doc(hidden)]
    pub fn into_terrain_and_values(self) -> (Terrain, Values) {
        let values = match self.values {
            MainValues::Apart(values) => Some(values),
            MainValues::Rates => self.terrain.rates().cloned(),
            MainValues::Heights => self.terrain.heights().cloned(),
        };
        (self.terrain, values.expect("the terrain was given the values"))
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
        if self.format.is_plain() && self.terrain.ground().is_none() {
            Metric::Manhattan
        } else {
            Metric::Euclidean
        }
    }

    /// The usual moves: 4 on a plain grid and for [`Purpose::Damage`], otherwise 8. In a volume, 6 or 26.
    pub fn moves(&self) -> Moves {
        let four = self.format.is_plain() || self.purpose == Purpose::Damage;
        match (self.shape().is_volume(), four) {
            (false, true) => Moves::Four,
            (false, false) => Moves::Eight,
            (true, true) => Moves::Six,
            (true, false) => Moves::TwentySix,
        }
    }

    /// The usual charge: on entering in a plain grid, otherwise the mean.
    pub fn charge(&self) -> Charge {
        if self.format.is_plain() { Charge::Enter } else { Charge::Mean }
    }

    /// The unit of every length: that of the terrain's cell size, or metres on the ground.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The map's coordinates. A whole plain grid has none, nor has a volume. A part of one, an image or a Moving AI map
    /// has [pixels](Georeference::is_pixels).
    pub fn georeference(&self) -> Option<&Georeference> {
        self.has_coordinates.then_some(&self.frame.georeference)
    }

    /// The usual start: the `S` of a character grid, or the top left cell.
    pub fn start(&self) -> Cell {
        self.start.unwrap_or(self.shape().top_left())
    }

    /// The usual goal: the `G` or `E` of a character grid, or the bottom right cell.
    pub fn goal(&self) -> Cell {
        self.goal.unwrap_or(self.shape().bottom_right())
    }

    /// The `health` beside a pasted puzzle, or one more than its `k`.
    pub fn health(&self) -> Option<u64> {
        self.health.map(|health| health.points)
    }

    /// Whether a pasted puzzle has a `k`, and so asks for the fewest steps that survive.
    pub fn asks_fewest_steps(&self) -> bool {
        self.health.is_some_and(|health| health.asks_fewest_steps)
    }

    /// The warnings of every layer, and of putting them together.
    pub fn warnings(&self) -> &[Warning] {
        &self.remarks.warnings
    }

    /// What was done that is no cause for doubt, such as laying a layer from another grid.
    pub fn notes(&self) -> &[Warning] {
        &self.remarks.notes
    }

    /// What the main layer's file left unsaid and was safely inferred, such as its separator.
    pub fn guesses(&self) -> &[Message] {
        &self.guesses
    }

    /// Every file that was opened, so that none is written over.
    pub fn files(&self) -> &[PathBuf] {
        &self.remarks.files
    }
}
