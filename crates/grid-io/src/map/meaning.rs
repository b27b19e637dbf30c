//! What the values of a map's main layer mean.

use grid_core::Mask;

use super::recipe::{Obstacles, Purpose, Recipe};
use crate::{CostTable, Error, Format, Layer, ValueList};

/// Tells the walls and the hazards in any part of the main layer.
pub(super) struct Meaning<'a> {
    recipe: &'a Recipe,
    /// Whether its values are used as numbers, and not only as marks.
    pub reads_numbers: bool,
    pub names_hazards: bool,
    pub is_heights: bool,
    /// Whether its values are the rates, or the classes of a cost table.
    pub is_rates: bool,
}

impl<'a> Meaning<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        has_hazards: bool,
        has_costs: bool,
        has_dem: bool,
    ) -> Self {
        let is_heights = recipe.values_are_heights && !has_dem;
        let is_rates =
            !has_costs && (recipe.purpose == Purpose::Rates || recipe.cost_table.is_some());
        let reads_numbers =
            matches!(recipe.purpose, Purpose::Rates | Purpose::Heights | Purpose::Labels)
                || recipe.hazard_values.is_some()
                || recipe.wall_values.is_some()
                || recipe.values_are_numbers
                || is_heights
                || is_rates;
        let names_hazards = recipe.hazard_values.is_some() || has_hazards;
        Self { recipe, reads_numbers, names_hazards, is_heights, is_rates }
    }

    fn nonzero_is_hazard(&self, format: Format) -> bool {
        format.marks_nonzero()
            && !(self.reads_numbers || self.names_hazards || self.recipe.purpose == Purpose::Arrows)
    }

    pub(super) fn obstacles(&self, layer: &Layer, nodata: &Mask) -> Result<Mask, Error> {
        Ok(layer.obstacles_as(self.reads_numbers)?.difference(nodata)?)
    }

    /// Whether the map is of a kind whose walls are hazards, even if it has none yet.
    pub(super) fn obstacles_are_hazards(&self, layer: &Layer) -> bool {
        let has_obstacles = match layer.format {
            Format::Ros | Format::MovingAi => true,
            Format::Image => !self.reads_numbers,
            _ => !layer.obstacles.is_empty(),
        };
        has_obstacles && self.recipe.obstacles == Obstacles::Hazard
    }

    /// The hazards that its values make, which are not its obstacles.
    pub(super) fn hazards(&self, layer: &Layer, nodata: &Mask) -> Result<Mask, Error> {
        if self.recipe.purpose == Purpose::Labels {
            return Ok(layer.values.view().nonzero()?.complement()?.union(nodata)?);
        }
        if self.nonzero_is_hazard(layer.format) {
            return Ok(layer.values.view().nonzero()?.difference(nodata)?);
        }
        listed_cells(self.recipe.hazard_values.as_ref(), layer, nodata)
    }

    /// Whether any part of the file of `layer` can hold a hazard.
    pub(super) fn may_have_hazards(&self, layer: &Layer) -> bool {
        let may_have_obstacles = self.recipe.obstacles == Obstacles::Hazard
            && !layer.format.is_gis()
            && layer.format != Format::Npy;
        may_have_obstacles
            || self.recipe.hazard_values.is_some()
            || self.nonzero_is_hazard(layer.format)
    }

    pub(super) fn all_hazards(&self, layer: &Layer) -> Result<Mask, Error> {
        let nodata = layer.nodata()?;
        let hazards = self.hazards(layer, &nodata)?;
        match self.recipe.obstacles {
            Obstacles::Hazard => Ok(hazards.union(&self.obstacles(layer, &nodata)?)?),
            Obstacles::Wall => Ok(hazards),
        }
    }

    pub(super) fn all_walls(&self, layer: &Layer) -> Result<Mask, Error> {
        let nodata = layer.nodata()?;
        let listed = listed_cells(self.recipe.wall_values.as_ref(), layer, &nodata)?;
        let walls = listed.union(&self.obstacles(layer, &nodata)?)?.union(&nodata)?;
        Ok(if self.is_rates {
            walls.union(&impassable(layer, self.recipe.cost_table.as_ref())?)?
        } else {
            walls
        })
    }
}

/// The cells that have data and hold a value in `list`.
pub(super) fn listed_cells(
    list: Option<&ValueList>,
    layer: &Layer,
    nodata: &Mask,
) -> Result<Mask, Error> {
    let Some(list) = list else { return Ok(Mask::empty(layer.shape())) };
    Ok(list.matches(layer.values.view())?.difference(nodata)?)
}

/// The cells whose rate is infinite, or whose class in `table` is a wall.
pub(super) fn impassable(layer: &Layer, table: Option<&CostTable>) -> Result<Mask, Error> {
    table
        .map_or(ValueList::new().value(f64::INFINITY), CostTable::wall_classes)
        .matches(layer.values.view())
}
