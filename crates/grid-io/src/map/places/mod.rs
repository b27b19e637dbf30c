//! Places: named sets of cells, from which routes start or at which they end.

mod collector;
mod id;
mod sources;

use std::ops::Range;
use std::path::PathBuf;

use grid_core::Cell;

pub(crate) use self::collector::Collector;
pub use self::id::PlaceId;
use crate::Warning;

/// Places on a [`Map`](crate::Map), such as clinics, habitat patches or roads: each an id and cells.
///
/// Cells that are outside the map, walls or hazards are left out. A place that has none left keeps
/// its id and position, and gets a warning. But if every cell on the map is blocked, they all stay,
/// so that a search can give the reason, and if none is on the map it is an error.
///
/// ```
/// use grid_io::{Cell, Grid, Map, PlaceId, PlaceSet, Values};
///
/// let cover = Values::from(Grid::from_rows([[7u8, 1, 3], [7, 1, 1]])?);
/// let map = Map::builder(cover.into()).values_as_numbers(true).build()?;
/// let patches = PlaceSet::from_values(&"2..".parse()?, &map)?;
/// assert_eq!(patches.ids(), [PlaceId::Number(3), PlaceId::Number(7)]);
/// assert_eq!(patches.cells(1), [Cell::new(0, 0), Cell::new(1, 0)]);
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceSet {
    ids: Vec<PlaceId>,
    /// Where each place's cells start in `cells`, and then where the last one's end.
    offsets: Vec<usize>,
    cells: Vec<Cell>,
    /// One for each of `cells`.
    costs: Option<Vec<f64>>,
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
}

impl PlaceSet {
    /// The id of each place: ascending if they are a raster's values, or else in the file's order.
    pub fn ids(&self) -> &[PlaceId] {
        &self.ids
    }

    /// The cells of the place at `position` among the [ids](Self::ids), row by row. There are none
    /// past the last place.
    pub fn cells(&self, position: usize) -> &[Cell] {
        &self.cells[self.span(position)]
    }

    /// What each of those [cells](Self::cells) has already cost as a start, if the file says.
    pub fn costs(&self, position: usize) -> Option<&[f64]> {
        Some(&self.costs.as_ref()?[self.span(position)])
    }

    /// Whether the file has a column or a property `cost`.
    pub fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    /// Which places were left with no cell, and what else may not be as it was meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Every file that was opened, so that none is written over.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn span(&self, position: usize) -> Range<usize> {
        match self.offsets.get(position..) {
            Some(&[start, end, ..]) => start..end,
            _ => 0..0,
        }
    }
}
