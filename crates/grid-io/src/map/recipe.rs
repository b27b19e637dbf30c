//! The options that say what a map's values mean.

use grid_core::{Border, CellSize, Setting};

use crate::{CostTable, ValueList};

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
    /// They are what a walker loses: see [`Map::damage`](crate::Map::damage).
    Damage,
    /// They are the codes of directions.
    Arrows,
    /// They are heights or depths, whose bottleneck is sought.
    Heights,
    /// As [`Hazards`](Self::Hazards), but nothing will be measured.
    Info,
    /// They are the labels of a segmentation, whose background of 0 and no-data is the hazards.
    Labels,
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

/// What is looked for beyond a map's edge: in the rest of a file that
/// [bounds](crate::Reader::bounds) cropped, and in layers that reach further.
///
/// No more is read than can be nearest to some cell of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surroundings {
    /// Hazards, which any clearance needs.
    pub hazards: bool,
    /// Walls, which a radius needs.
    pub walls: bool,
    /// Cells that are no hazards, which a signed field needs.
    pub open: bool,
    /// Whether the terrain will never be edited, so that its own hazards rule out further ones.
    pub is_final: bool,
}

impl Default for Surroundings {
    /// All that any question can need.
    fn default() -> Self {
        Self { hazards: true, walls: true, open: true, is_final: false }
    }
}

/// The options of a [`MapBuilder`](crate::MapBuilder) that are not layers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    pub purpose: Purpose,
    pub wall_values: Option<ValueList>,
    pub hazard_values: Option<ValueList>,
    pub cost_table: Option<CostTable>,
    pub values_are_heights: bool,
    pub values_are_numbers: bool,
    pub has_raw_heights: bool,
    pub obstacles: Obstacles,
    pub cell_size: Option<CellSize>,
    pub ground: Option<bool>,
    /// An option that has no meaning on the ground.
    pub needs_flat: Option<Setting>,
    pub border: Option<Border>,
    pub surroundings: Surroundings,
}
