//! The starts or the goals of a question, whether they are single cells or places.

use std::sync::Arc;

use grid_core::{Cell, Grid, Shape};
use grid_io::{PlaceId, PlaceSet};
use grid_paths::{Places, Start};

use crate::Result;

/// The starts or the goals. Clones share them, as there may be millions.
#[derive(Clone, Debug)]
pub enum EndList {
    /// Single cells.
    Cells(Arc<Vec<Cell>>),
    /// Points that were given in longitude and latitude. Each is a place whose id is its position.
    Points(Arc<Vec<Cell>>),
    /// Sets of cells with ids.
    Places(Arc<PlaceSet>),
}

impl From<Vec<Cell>> for EndList {
    fn from(cells: Vec<Cell>) -> Self {
        Self::Cells(Arc::new(cells))
    }
}

impl EndList {
    /// The ends, if each is one cell.
    pub fn single_cells(&self) -> Option<&[Cell]> {
        match self {
            Self::Cells(cells) | Self::Points(cells) => Some(cells),
            Self::Places(_) => None,
        }
    }

    /// The ends, if they are sets of cells.
    pub fn places(&self) -> Option<&PlaceSet> {
        if let Self::Places(places) = self { Some(places) } else { None }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Cells(cells) | Self::Points(cells) => cells.len(),
            Self::Places(places) => places.ids().len(),
        }
    }

    /// A place's id, or a cell's position.
    pub(crate) fn id(&self, position: usize) -> PlaceId {
        self.places().map_or(PlaceId::Number(position as i64), |it| it.ids()[position].clone())
    }

    /// The id that a route names, which it does only of a place.
    pub(crate) fn place_id(&self, position: usize) -> Option<PlaceId> {
        self.has_ids().then(|| self.id(position))
    }

    pub(crate) fn has_ids(&self) -> bool {
        !matches!(self, Self::Cells(_))
    }

    pub(crate) fn ids(&self) -> Vec<PlaceId> {
        (0..self.len()).map(|position| self.id(position)).collect()
    }

    /// The ids of places, if all are whole numbers from 0 up, so that a raster can hold them.
    pub(crate) fn raster_ids(&self) -> Option<Vec<i64>> {
        let number = |id: &PlaceId| {
            if let PlaceId::Number(number @ 0..) = *id { Some(number) } else { None }
        };
        self.places()?.ids().iter().map(number).collect()
    }

    pub(crate) fn cells(&self, position: usize) -> impl Iterator<Item = Cell> + '_ {
        let single = self.single_cells().map(|cells| cells[position]);
        single.into_iter().chain(self.places().into_iter().flat_map(move |it| it.cells(position)))
    }

    /// Those of every end in turn.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.len()).flat_map(|position| self.cells(position))
    }

    /// What a message calls one of them.
    pub(crate) fn name(&self, position: usize) -> String {
        match (self.single_cells(), self.id(position)) {
            (Some(cells), _) => cells[position].to_string(),
            (_, PlaceId::Text(text)) => format!("{text:?}"),
            (_, number) => number.to_string(),
        }
    }

    /// The cells of one end, with their starting costs. `cell_costs` has one for each single cell,
    /// or is empty.
    pub(crate) fn starts<'a>(
        &'a self,
        position: usize,
        cell_costs: &'a [f64],
    ) -> impl Iterator<Item = Start> + 'a {
        let cost = cell_costs.get(position).copied().unwrap_or(0.0);
        let single = self.single_cells().map(|cells| (cells[position], cost));
        let of_place = self.places().into_iter().flat_map(move |it| it.starts(position));
        single.into_iter().chain(of_place).map(|(cell, cost)| Start::new(cell, cost))
    }

    /// As a search takes them.
    pub(crate) fn to_places(&self, cell_costs: &[f64]) -> Result<Places> {
        let mut places = Places::new();
        for position in 0..self.len() {
            places.push(self.starts(position, cell_costs))?;
        }
        Ok(places)
    }

    /// For a search that wants only the nearest. Where places overlap so much that they have more
    /// cells than the map, those that an earlier place holds at no greater cost are left out.
    pub(crate) fn to_nearest_places(&self, cell_costs: &[f64], shape: Shape) -> Result<Places> {
        if self.places().is_none() || self.all_cells().nth(shape.area()).is_none() {
            return self.to_places(cell_costs);
        }
        let (mut places, mut least) = (Places::new(), Grid::from_fn(shape, |_| f64::INFINITY)?);
        for position in 0..self.len() {
            places.push(self.starts(position, cell_costs).filter(|start| {
                let before = least[start.cell];
                least[start.cell] = before.min(start.cost);
                start.cost < before
            }))?;
        }
        Ok(places)
    }
}
