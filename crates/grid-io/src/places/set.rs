//! Places: named sets of cells, from which routes start or at which they end.

use std::ops::Range;
use std::path::PathBuf;

use grid_core::{Cell, Mask, Position};

use super::id::PlaceId;
use crate::Warning;
use crate::map::frame::Remarks;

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
/// assert!(patches.cells(1).eq([Cell::new(0, 0), Cell::new(1, 0)]));
/// # Ok::<(), grid_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlaceSet {
    pub(super) ids: Vec<PlaceId>,
    pub(super) spots: Vec<Spot>,
    /// Where each place's runs start, and then where the last one's end.
    pub(super) offsets: Vec<usize>,
    pub(super) runs: Vec<Run>,
    /// The cells that are left out of every run.
    pub(super) blocked: Mask,
    pub(super) has_costs: bool,
    pub(super) remarks: Remarks,
}

/// Cells of one place that follow one another, row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub place: u32,
    pub start: usize,
    pub end: usize,
    pub cost: f64,
}

/// A cell of a raster of places, as far as that was read, and the x and y of its centre.
pub(super) type StandIn = (Position, [f64; 2]);

/// Whether a place is a single point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Spot {
    Nothing,
    /// With its cost.
    Point(Position, f64),
    /// A point that was moved to this cell, with its cost.
    Moved(Cell, f64),
    /// It holds no centre, and is the cell under this first cell of its raster.
    Under(StandIn),
    More,
}

impl Run {
    pub(super) fn cells(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl PlaceSet {
    /// The id of each place: ascending if they are a raster's values, or else in the file's order.
    pub fn ids(&self) -> &[PlaceId] {
        &self.ids
    }

    /// The cells of the place at `position` among the [ids](Self::ids), row by row. There are none
    /// past the last place.
    pub fn cells(&self, position: usize) -> impl Iterator<Item = Cell> + Clone {
        self.starts(position).map(|(cell, _)| cell)
    }

    /// Each of those [cells](Self::cells), and what it has already cost as a start.
    pub fn starts(&self, position: usize) -> impl Iterator<Item = (Cell, f64)> + Clone {
        let (moved, runs) = match (self.spots.get(position), self.offsets.get(position..)) {
            (Some(&Spot::Moved(cell, cost)), _) => (Some((cell, cost)), &[][..]),
            (_, Some(&[start, end, ..])) => (None, &self.runs[start..end]),
            _ => (None, &[][..]),
        };
        moved.into_iter().chain(runs.iter().flat_map(|run| {
            let open = run.cells().filter(|&index| !self.blocked.bit(index));
            open.map(|index| (self.blocked.shape().cell_at(index), run.cost))
        }))
    }

    /// Where the place at `position` is and what it has cost, if it is one point. That may be
    /// blocked, or off the map.
    #[doc(hidden)]
    pub fn point(&self, position: usize) -> Option<(Position, f64)> {
        if let Spot::Point(point, cost) = *self.spots.get(position)? {
            Some((point, cost))
        } else {
            None
        }
    }

    /// Makes `cell` the only one of the place at `position`, if that is a [point](Self::point).
    #[doc(hidden)]
    pub fn move_point(&mut self, position: usize, cell: Cell) {
        if let Some((_, cost)) = self.point(position) {
            self.spots[position] = Spot::Moved(cell, cost);
        }
    }

    /// If the place at `position` is from a raster and holds no centre of the map's, the raster's cell
    /// that stands for it.
    #[doc(hidden)]
    pub fn stand_in(&self, position: usize) -> Option<StandIn> {
        if let Spot::Under(first) = *self.spots.get(position)? { Some(first) } else { None }
    }

    /// Whether the file has a column or a field `cost`.
    pub fn has_costs(&self) -> bool {
        self.has_costs
    }

    /// Which places were left with no cell, and what else may not be as it was meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.remarks.warnings
    }

    /// As a map's [notes](crate::Map::notes).
    pub fn notes(&self) -> &[Warning] {
        &self.remarks.notes
    }

    /// Every file that was opened, so that none is written over.
    pub fn files(&self) -> &[PathBuf] {
        &self.remarks.files
    }
}
