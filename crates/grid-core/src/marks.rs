//! A terrain's walls and hazards, and where each hazard comes from.

use crate::internal::push;
use crate::{Cell, Error, Mask, Shape};

/// Invariant: `hazards` are the fixed ones, the moving ones, and the walls that are obstacles.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(crate) walls: Mask,
    pub(crate) hazards: Mask,
    /// `None` while every hazard is fixed, which spares most maps a second mask.
    fixed: Option<Mask>,
    /// The cells in which a wall is no obstacle. With `None`, no wall is one.
    pub(crate) plain_walls: Option<Mask>,
    /// In order, with no repeats.
    pub(crate) moving: Vec<Cell>,
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        (&self.walls, self.fixed(), &self.plain_walls, &self.moving)
            == (&other.walls, other.fixed(), &other.plain_walls, &other.moving)
    }
}

impl Marks {
    pub(crate) fn new(shape: Shape) -> Self {
        let (walls, hazards) = (Mask::empty(shape), Mask::empty(shape));
        Self { walls, hazards, fixed: None, plain_walls: None, moving: Vec::new() }
    }

    pub(crate) fn fixed(&self) -> &Mask {
        self.fixed.as_ref().unwrap_or(&self.hazards)
    }

    pub(crate) fn with_walls(mut self, walls: Mask) -> Result<Self, Error> {
        self.walls.shape().check_same(walls.shape())?;
        if let Some(plain) = self.plain_walls {
            self.plain_walls = Some(walls.try_clone()?.difference(&self.walls)?.union(&plain)?);
        }
        Ok(Self { walls: walls.union(&self.walls)?, ..self })
    }

    pub(crate) fn with_hazards(self, hazards: Mask) -> Result<Self, Error> {
        self.walls.shape().check_same(hazards.shape())?;
        let fixed = self.fixed.map(|fixed| fixed.union(&hazards)).transpose()?;
        Ok(Self { fixed, hazards: hazards.union(&self.hazards)?, ..self })
    }

    pub(crate) fn with_obstacles(mut self, obstacles: Mask) -> Result<Self, Error> {
        self.keep_fixed_apart()?;
        let plain = self.plain_walls.map_or_else(|| self.walls.try_clone(), Ok)?;
        Ok(Self {
            plain_walls: Some(plain.difference(&obstacles)?),
            hazards: self.hazards.union(&obstacles)?,
            walls: obstacles.union(&self.walls)?,
            ..self
        })
    }

    pub(crate) fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<(), Error> {
        self.walls.set(cell, wall)?;
        self.update_hazard(cell)
    }

    pub(crate) fn set_hazard(&mut self, cell: Cell, hazard: bool) -> Result<(), Error> {
        let Some(fixed) = &mut self.fixed else { return self.hazards.set(cell, hazard) };
        fixed.set(cell, hazard)?;
        self.update_hazard(cell)
    }

    /// Gives the cells that have become hazards, or ceased to be.
    pub(crate) fn set_moving(&mut self, mut cells: Vec<Cell>) -> Result<Vec<Cell>, Error> {
        cells.iter().try_for_each(|&cell| self.walls.shape().index_of(cell).map(drop))?;
        cells.sort_unstable();
        cells.dedup();
        // All the memory is taken first, so that its lack changes nothing.
        self.keep_fixed_apart()?;
        self.hazards.words_mut()?;
        let mut flipped = Vec::new();
        let left = self.moving.iter().filter(|cell| cells.binary_search(cell).is_err());
        for &cell in left.filter(|&&cell| !self.is_standing_hazard(cell)) {
            push(&mut flipped, cell)?;
        }
        for &cell in cells.iter().filter(|&&cell| !self.hazards.contains(cell)) {
            push(&mut flipped, cell)?;
        }
        self.moving = cells;
        flipped.iter().try_for_each(|&cell| self.update_hazard(cell)).map(|()| flipped)
    }

    fn keep_fixed_apart(&mut self) -> Result<(), Error> {
        if self.fixed.is_none() {
            self.fixed = Some(self.hazards.try_clone()?);
        }
        Ok(())
    }

    /// Whether `cell` is a fixed hazard or an obstacle.
    fn is_standing_hazard(&self, cell: Cell) -> bool {
        let is_plain = self.plain_walls.as_ref().is_none_or(|plain| plain.contains(cell));
        self.fixed().contains(cell) || self.walls.contains(cell) && !is_plain
    }

    fn update_hazard(&mut self, cell: Cell) -> Result<(), Error> {
        let is_hazard = self.is_standing_hazard(cell) || self.moving.binary_search(&cell).is_ok();
        self.hazards.set(cell, is_hazard)
    }
}
