//! What a route has to deal with.

use std::sync::Arc;

use crate::internal::{Centres, Wrap, push};
use crate::marks::Marks;
use crate::message::{Message, setting};
use crate::rates::{EditedRange, RateRange, check_rate, checked_range, impassable};
use crate::{Border, Cell, CellSize, Error, GridView, Ground, Mask, Outside, Role, Shape, Values};

/// With the limits on rates and cell sizes, this keeps every total finite.
const MAX_HEIGHT: f64 = 1e100;

/// A map as the searches see it: walls, hazards, rates, heights, the size of a cell and the border.
///
/// A *wall* can never be entered. A *hazard* is something to keep away from. A cell can be both,
/// and an [*obstacle*](Self::with_obstacles) is a wall that is a hazard for as long as it stands.
/// A cell's *rate* is the cost of a unit of length in it, and is 1 unless rates are given.
#[derive(Clone, Debug)]
pub struct Terrain {
    marks: Marks,
    outside: Arc<Outside>,
    rates: Option<Values>,
    missing_rates: Mask,
    rate_range: EditedRange,
    heights: Option<Values>,
    missing_heights: Mask,
    cell_size: CellSize,
    ground: Option<Arc<Centres>>,
    border: Border,
}

/// How a terrain came to be, by edits or not, makes no difference.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            marks,
            outside,
            rates,
            missing_rates,
            rate_range: _,
            heights,
            missing_heights,
            cell_size,
            ground,
            border,
        } = self;
        (marks, outside) == (&other.marks, &other.outside)
            && (rates, missing_rates) == (&other.rates, &other.missing_rates)
            && (heights, missing_heights) == (&other.heights, &other.missing_heights)
            && (cell_size, ground, border) == (&other.cell_size, &other.ground, &other.border)
    }
}

impl Terrain {
    /// Open ground: no walls, no hazards, rates of 1, cells of 1×1 and an open border.
    pub fn open(shape: Shape) -> Self {
        Self {
            marks: Marks::new(shape),
            outside: Arc::default(),
            rates: None,
            missing_rates: Mask::empty(shape),
            rate_range: EditedRange::new(RateRange::UNIT),
            heights: None,
            missing_heights: Mask::empty(shape),
            cell_size: CellSize::UNIT,
            ground: None,
            border: Border::Open,
        }
    }

    /// Open ground with a hazard wherever `grid` is not zero, or not `false`.
    pub fn from_hazards<'a, T: Default + PartialEq + Sync + 'a>(
        grid: impl Into<GridView<'a, T>>,
    ) -> Result<Self, Error> {
        let hazards = Mask::nonzero(grid)?;
        Self::open(hazards.shape()).with_hazards(hazards)
    }

    /// Adds `walls` to those that there are.
    pub fn with_walls(self, walls: Mask) -> Result<Self, Error> {
        Ok(Self { marks: self.marks.with_walls(walls)?, ..self })
    }

    /// Adds `hazards` to those that there are.
    pub fn with_hazards(self, hazards: Mask) -> Result<Self, Error> {
        Ok(Self { marks: self.marks.with_hazards(hazards)?, ..self })
    }

    /// Adds walls that are hazards for as long as they are walls, so that a door is opened and shut by
    /// [`set_wall`](Self::set_wall) alone. From now on a wall that is built is an obstacle too, except
    /// in a cell that was given only as a plain wall.
    ///
    /// ```
    /// use grid_core::{Cell, Grid, Mask, Terrain};
    ///
    /// let obstacles = Mask::nonzero(&Grid::from_rows([[0, 1, 0]])?)?;
    /// let mut terrain = Terrain::open(obstacles.shape()).with_obstacles(obstacles)?;
    /// terrain.set_wall(Cell::new(0, 1), false)?;
    /// terrain.set_wall(Cell::new(0, 2), true)?;
    /// assert!(terrain.hazards().cells().eq([Cell::new(0, 2)]));
    /// # Ok::<(), grid_core::Error>(())
    /// ```
    pub fn with_obstacles(self, obstacles: Mask) -> Result<Self, Error> {
        Ok(Self { marks: self.marks.with_obstacles(obstacles)?, ..self })
    }

    /// Sets the hazards and walls that lie beyond the edge.
    #[must_use]
    pub fn with_outside(self, outside: Outside) -> Self {
        Self { outside: Arc::new(outside), ..self }
    }

    /// Adds walls that have no rate, whatever the rates hold there. It is what NaN is to floats.
    pub fn with_missing_rates(self, cells: Mask) -> Result<Self, Error> {
        Self { missing_rates: self.missing_rates.union(&cells)?, ..self }.with_walls(cells)
    }

    /// Adds walls that have no height, whatever the heights hold there.
    pub fn with_missing_heights(self, cells: Mask) -> Result<Self, Error> {
        Self { missing_heights: self.missing_heights.union(&cells)?, ..self }.with_walls(cells)
    }

    /// Sets the rates from a [`Grid`](crate::Grid) of any number type, which is kept as it is.
    ///
    /// NaN and +∞ make a wall. A negative rate, or a finite one over 10¹⁰⁰, is
    /// [`Error::BadValue`], except in a cell that is already a wall.
    pub fn with_rates(self, rates: impl Into<Values>) -> Result<Self, Error> {
        self.with_rate_values(rates.into())
    }

    /// Not generic, so that its scans are compiled here once, and not in every caller.
    fn with_rate_values(mut self, rates: Values) -> Result<Self, Error> {
        self = self.with_walls(impassable(rates.view())?)?;
        self.rate_range = EditedRange::new(checked_range(rates.view(), &self.marks.walls)?);
        self.rates = Some(rates);
        Ok(self)
    }

    /// Sets the heights from a [`Grid`](crate::Grid) of any number type, which is kept as it is.
    /// What a step costs then depends on its slope.
    ///
    /// NaN makes a wall. A height beyond ±10¹⁰⁰ is [`Error::BadValue`], except in a cell that is
    /// already a wall.
    pub fn with_heights(self, heights: impl Into<Values>) -> Result<Self, Error> {
        self.with_height_values(heights.into())
    }

    fn with_height_values(mut self, heights: Values) -> Result<Self, Error> {
        self.shape().require_flat("heights")?;
        self = self.with_walls(heights.view().nan()?)?;
        let range = heights.view().range(&self.marks.walls)?;
        if range.is_some_and(|[lowest, highest]| lowest < -MAX_HEIGHT || highest > MAX_HEIGHT) {
            let mut open = self.shape().cells().filter(|&cell| !self.marks.walls.contains(cell));
            open.try_for_each(|cell| check_height(&heights, cell))?;
        }
        self.heights = Some(heights);
        Ok(self)
    }

    /// Sets the size of a cell, which is the unit of every length. The map is then flat.
    #[must_use]
    pub fn with_cell_size(self, cell_size: CellSize) -> Self {
        Self { cell_size, ground: None, ..self }
    }

    /// Lays the map on an ellipsoid, so that every length is a geodesic in metres.
    /// [`cell_size`](Self::cell_size) is then only that of the middle cell, and cells that are off the
    /// Earth are walls.
    pub fn with_ground(self, ground: Ground) -> Result<Self, Error> {
        let shape = self.shape();
        shape.require_flat("ground")?;
        let middle = ground.cell_size(Cell::new(shape.rows() / 2, shape.cols() / 2));
        let centres = Centres::new(ground, shape)?;
        let (cell_size, off_earth) = (middle.unwrap_or(self.cell_size), centres.off_earth()?);
        Self { cell_size, ground: Some(centres.into()), ..self }.with_walls(off_earth)
    }

    /// Sets what lies just outside.
    #[must_use]
    pub fn with_border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Builds or removes one wall. A cell whose rate or height is not valid cannot be opened.
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<(), Error> {
        self.check_wall(cell, wall)?;
        let was_wall = self.marks.walls.contains(cell);
        self.marks.set_wall(cell, wall)?;
        match self.rate(cell) {
            Some(rate) if was_wall && !wall => self.rate_range.add(rate),
            Some(rate) if wall && !was_wall => self.rate_range.remove(rate),
            _ => {}
        }
        Ok(())
    }

    /// Adds or removes one fixed hazard. An obstacle or a moving hazard in the cell stays.
    pub fn set_hazard(&mut self, cell: Cell, hazard: bool) -> Result<(), Error> {
        self.marks.set_hazard(cell, hazard)
    }

    /// Replaces the moving hazards, which add to the others and never erase them. It gives the cells
    /// that have become hazards, or ceased to be. If it fails, nothing is changed.
    pub fn set_moving(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<Vec<Cell>, Error> {
        let mut list = Vec::new();
        cells.into_iter().try_for_each(|cell| push(&mut list, cell))?;
        self.marks.set_moving(list)
    }

    /// Changes one rate.
    pub fn set_rate(&mut self, cell: Cell, rate: f64) -> Result<(), Error> {
        self.check_rate(cell, rate)?;
        let (shape, old_rate) = (self.shape(), self.rate(cell));
        let rates = match &mut self.rates {
            Some(rates) => rates,
            none => none.insert(crate::Grid::from_fn(shape, |_| 1u8)?.into()),
        };
        rates.set(cell, rate)?;
        self.missing_rates.set(cell, false)?;
        if let Some(old_rate) = old_rate.filter(|_| !self.marks.walls.contains(cell)) {
            self.rate_range.remove(old_rate);
            self.rate_range.add(rate);
        }
        Ok(())
    }

    /// The number of rows and columns.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.marks.walls.shape()
    }

    /// The cells that can never be entered.
    #[inline]
    pub fn walls(&self) -> &Mask {
        &self.marks.walls
    }

    /// The cells to keep away from: the fixed hazards, the obstacles and the moving hazards.
    #[inline]
    pub fn hazards(&self) -> &Mask {
        &self.marks.hazards
    }

    /// The hazards that were given or set as such.
    pub fn fixed_hazards(&self) -> &Mask {
        self.marks.fixed()
    }

    /// The moving hazards, row by row.
    pub fn moving(&self) -> &[Cell] {
        &self.marks.moving
    }

    /// On a terrain with [obstacles](Self::with_obstacles), the cells in which a wall is not one. No
    /// edit changes them.
    #[doc(hidden)]
    pub fn plain_walls(&self) -> Option<&Mask> {
        self.marks.plain_walls.as_ref()
    }

    /// What lies beyond the edge.
    pub fn outside(&self) -> &Outside {
        &self.outside
    }

    /// The cells of [`with_missing_rates`](Self::with_missing_rates) that have not been given one.
    #[doc(hidden)]
    pub fn missing_rates(&self) -> &Mask {
        &self.missing_rates
    }

    /// The cells of [`with_missing_heights`](Self::with_missing_heights).
    #[doc(hidden)]
    pub fn missing_heights(&self) -> &Mask {
        &self.missing_heights
    }

    /// The rates, if any were given.
    #[inline]
    pub fn rates(&self) -> Option<&Values> {
        self.rates.as_ref()
    }

    /// The heights, if any were given.
    #[inline]
    pub fn heights(&self) -> Option<&Values> {
        self.heights.as_ref()
    }

    /// The rate at `cell`: NaN if it is missing, and `None` outside.
    #[inline]
    pub fn rate(&self, cell: Cell) -> Option<f64> {
        match &self.rates {
            _ if self.missing_rates.contains(cell) => Some(f64::NAN),
            Some(rates) => rates.get(cell),
            None => self.shape().contains(cell).then_some(1.0),
        }
    }

    /// The size of a cell.
    #[inline]
    pub fn cell_size(&self) -> CellSize {
        self.cell_size
    }

    /// Where the cells lie on an ellipsoid, unless the map is flat.
    #[inline]
    pub fn ground(&self) -> Option<&Ground> {
        self.centres().map(|centres| centres.ground())
    }

    /// The length from one cell's centre to another's, in a straight line or on the ground.
    pub fn distance(&self, from: Cell, to: Cell) -> f64 {
        let flat = || self.cell_size.distance(from, to);
        self.centres().map_or_else(flat, |centres| centres.distance(from, to))
    }

    #[doc(hidden)]
    #[inline]
    pub fn centres(&self) -> Option<&Arc<Centres>> {
        self.ground.as_ref()
    }

    #[doc(hidden)]
    #[inline]
    pub fn wrap(&self) -> Wrap {
        self.centres().map_or(Wrap::default(), |centres| centres.wrap())
    }

    /// What lies just outside.
    #[inline]
    pub fn border(&self) -> Border {
        self.border
    }

    #[doc(hidden)]
    pub fn rate_range(&self) -> RateRange {
        self.rate_range.get()
    }

    /// Gives every cell a rate of 0.
    #[doc(hidden)]
    pub fn zero_rates(&mut self) -> Result<(), Error> {
        self.rates = Some(crate::Grid::<u8>::zeros(self.shape())?.into());
        self.rate_range = EditedRange::new(RateRange { lowest: 0.0, highest: 0.0 });
        Ok(())
    }

    /// Fails where [`set_wall`](Self::set_wall) would refuse its arguments.
    #[doc(hidden)]
    pub fn check_wall(&self, cell: Cell, wall: bool) -> Result<(), Error> {
        self.shape().index_of(cell)?;
        if wall || !self.marks.walls.contains(cell) {
            return Ok(());
        }
        let refusal = |lack: Message| {
            Err(Error::bad_option(
                "set_walls",
                Message::from(format!("cannot open {cell}, which has no ")).and(lack),
            ))
        };
        if self.centres().is_some_and(|centres| centres.point(cell)[0].is_nan()) {
            return refusal("place on the Earth".into());
        }
        let height = self.heights.as_ref().map_or(Some(0.0), |heights| heights.get(cell));
        if self.missing_heights.contains(cell) || !height.is_some_and(is_height) {
            return refusal("height".into());
        }
        if self.rate(cell).is_none_or(|rate| check_rate(cell, rate).is_err()) {
            return refusal(
                Message::from("rate; first give it one with ").and(setting("set_rates")),
            );
        }
        Ok(())
    }

    /// Fails where [`set_rate`](Self::set_rate) would refuse its arguments.
    #[doc(hidden)]
    pub fn check_rate(&self, cell: Cell, rate: f64) -> Result<(), Error> {
        self.shape().index_of(cell).and(check_rate(cell, rate))
    }
}

fn is_height(value: f64) -> bool {
    (-MAX_HEIGHT..=MAX_HEIGHT).contains(&value)
}

fn check_height(heights: &Values, cell: Cell) -> Result<(), Error> {
    match heights.get(cell).filter(|&height| !is_height(height)) {
        Some(value) => Err(Error::BadValue { cell, value, role: Role::Height }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::internal::testing::Dice;

    #[test]
    fn each_kind_of_hazard_outlives_the_edits_of_the_others() {
        let (mut dice, shape) = (Dice(7), Shape::new(3, 5).unwrap());
        for _ in 0..50 {
            let [walls, mut fixed, obstacles] = [(); 3].map(|()| dice.mask(shape, 0.3));
            let plain = walls.clone().difference(&obstacles).unwrap();
            let open = Terrain::open(shape).with_hazards(fixed.clone()).unwrap();
            let first = open.clone().with_walls(walls.clone()).unwrap();
            let mut terrain =
                open.with_obstacles(obstacles.clone()).unwrap().with_walls(walls).unwrap();
            assert_eq!(first.with_obstacles(obstacles).unwrap(), terrain);
            let mut moving = Mask::empty(shape);
            for _ in 0..30 {
                let (cell, member, before) =
                    (dice.cell(shape), dice.chance(0.5), terrain.hazards().clone());
                match dice.below(3) {
                    0 => terrain.set_wall(cell, member).unwrap(),
                    1 => terrain.set_hazard(cell, member).and(fixed.set(cell, member)).unwrap(),
                    _ => {
                        moving = dice.mask(shape, 0.2);
                        let mut flipped =
                            terrain.set_moving(moving.cells().chain(moving.cells())).unwrap();
                        flipped.sort_unstable();
                        let differs = |&cell: &Cell| {
                            before.contains(cell) != terrain.hazards().contains(cell)
                        };
                        assert!(shape.cells().filter(differs).eq(flipped));
                    }
                }
                let standing = terrain.walls().clone().difference(&plain).unwrap();
                assert_eq!(
                    terrain.hazards(),
                    &standing.union(&fixed).unwrap().union(&moving).unwrap()
                );
                assert_eq!(
                    (terrain.fixed_hazards(), terrain.plain_walls()),
                    (&fixed, Some(&plain))
                );
            }
        }
    }

    #[test]
    fn a_door_with_no_rate_opens_once_it_has_one() {
        let (rates, door) = (Grid::from_rows([[1u8, 0]]).unwrap(), Cell::new(0, 1));
        let missing = Mask::matching(&rates, |&rate| rate == 0).unwrap();
        let open = Terrain::open(rates.shape());
        let mut terrain = open.with_missing_rates(missing).unwrap().with_rates(rates).unwrap();
        let error = terrain.set_wall(door, false).unwrap_err();
        assert!(error.message().settings().map(|it| it.name).eq(["set_walls", "set_rates"]));
        terrain.set_rate(door, 3.0).and(terrain.set_wall(door, false)).unwrap();
        assert_eq!(terrain.rate_range(), RateRange { lowest: 1.0, highest: 3.0 });
    }

    #[test]
    fn a_bad_rate_is_an_error_except_in_a_wall() {
        let rates = Grid::from_rows([[1.0, f64::NAN, -3.0]]).unwrap();
        let (open, cell) = (Terrain::open(rates.shape()), Cell::new(0, 2));
        let error = Error::BadValue { cell, value: -3.0, role: Role::Rate };
        assert_eq!(open.clone().with_rates(rates.clone()), Err(error));

        let walls = Mask::from_fn(rates.shape(), |at| at == cell).unwrap();
        let mut terrain = open.with_walls(walls).unwrap().with_rates(rates).unwrap();
        assert_eq!(terrain.walls().count(), 2);
        assert!(terrain.set_wall(cell, false).is_err());
        terrain.set_rate(cell, 5.0).unwrap();
        terrain.set_wall(cell, false).unwrap();
        assert_eq!(terrain.rate_range(), RateRange { lowest: 1.0, highest: 5.0 });
    }

    #[test]
    fn the_range_of_the_rates_narrows_when_an_edit_is_undone() {
        let mut terrain = Terrain::open(Shape::new(1, 3).unwrap());
        let cells = [0, 1, 2].map(|col| Cell::new(0, col));
        for (cell, rate) in cells.into_iter().zip([0.0, 5.0, 5.0]) {
            terrain.set_rate(cell, rate).unwrap();
        }
        terrain.set_rate(cells[0], 1.0).and(terrain.set_rate(cells[1], 1.0)).unwrap();
        for (wall, highest) in [(false, 5.0), (true, 1.0), (false, 5.0)] {
            terrain.set_wall(cells[2], wall).unwrap();
            assert_eq!(terrain.rate_range(), RateRange { lowest: 1.0, highest });
        }
        let rates = Grid::from_rows([[1u8, 1, 5]]).unwrap();
        assert_eq!(Terrain::open(rates.shape()).with_rates(rates), Ok(terrain));
    }

    #[test]
    fn a_bad_height_is_an_error_except_in_a_wall() {
        let heights = Grid::from_rows([[-4.0, f64::NAN, f64::INFINITY]]).unwrap();
        let (open, cell) = (Terrain::open(heights.shape()), Cell::new(0, 2));
        let error = Error::BadValue { cell, value: f64::INFINITY, role: Role::Height };
        assert_eq!(open.clone().with_heights(heights.clone()), Err(error));

        let walls = Mask::from_fn(heights.shape(), |at| at == cell).unwrap();
        let mut terrain = open.with_walls(walls).unwrap().with_heights(heights).unwrap();
        assert_eq!((terrain.walls().count(), terrain.set_wall(cell, false).ok()), (2, None));
    }

    #[test]
    fn a_layer_of_another_shape_is_an_error() {
        let (expected, found) = (Shape::new(2, 3).unwrap(), Shape::new(3, 2).unwrap());
        let result = Terrain::open(expected).with_hazards(Mask::empty(found));
        assert_eq!(result, Err(Error::ShapeMismatch { expected, found }));
    }
}
