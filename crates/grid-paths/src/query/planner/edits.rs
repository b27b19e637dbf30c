//! Changes to the terrain between queries.

use grid_core::internal::push;
use grid_core::{Cell, Error, GridView, Number, Shape, Terrain, with_view};

use super::state::Planner;
use crate::index::journal::Layer;

/// Lays a sensor's window of `values` on a `map`, as edits for [`Planner::set_hazards`] and the like.
///
/// `corner` is the `(row, col)` of the window's top left, or in a volume the `(slice, row, col)`, and may be
/// negative. Cells that lie outside the map are left out. A corner or a window with the wrong number of axes gives
/// cells that every edit refuses.
///
/// ```
/// use grid_paths::{Cell, Grid, Planner, Shape, Terrain, window_at};
///
/// let map = Shape::new(100, 100)?;
/// let mut planner = Planner::new(Terrain::open(map));
/// let scan = Grid::from_rows([[true, true], [false, true]])?;
/// planner.set_hazards(window_at(map, (-1, 60), &scan))?;
/// assert!(planner.terrain().hazards().cells().eq([Cell::new(0, 61)]));
///
/// let room = Shape::volume(8, 8, 8)?;
/// let mut drone = Planner::new(Terrain::open(room));
/// assert!(drone.set_hazards(window_at(room, (7, 7), &scan)).is_err());
/// drone.set_hazards(window_at(room, (3, 7, 7), &scan))?;
/// assert!(drone.terrain().hazards().cells().eq([Cell::in_slice(3, 7, 7)]));
/// # Ok::<(), grid_paths::Error>(())
/// ```
pub fn window_at<'a, T: Copy + 'a>(
    map: Shape,
    corner: impl Into<WindowCorner>,
    values: impl Into<GridView<'a, T>>,
) -> impl Iterator<Item = (Cell, T)> {
    let (WindowCorner { slice, row, col }, values) = (corner.into(), values.into());
    let is_misfit =
        slice.is_some() != map.is_volume() || slice.is_none() && values.shape().is_volume();
    values.shape().cells().filter_map(move |at| {
        let cell = match slice {
            _ if is_misfit && map.is_volume() => Cell::new(at.row, at.col),
            _ if is_misfit => Cell::in_slice(at.slice().unwrap_or(0), at.row, at.col),
            None => Cell::new(at.row.checked_add_signed(row)?, at.col.checked_add_signed(col)?),
            Some(slice) => Cell::in_slice(
                at.slice().unwrap_or(0).checked_add_signed(slice)?,
                at.row.checked_add_signed(row)?,
                at.col.checked_add_signed(col)?,
            ),
        };
        (is_misfit || map.contains(cell)).then(|| (cell, values[at]))
    })
}

/// Where [`window_at`] lays a window: a `(row, col)`, or a `(slice, row, col)`.
#[derive(Clone, Copy, Debug)]
pub struct WindowCorner {
    slice: Option<isize>,
    row: isize,
    col: isize,
}

impl From<(isize, isize)> for WindowCorner {
    fn from((row, col): (isize, isize)) -> Self {
        Self { slice: None, row, col }
    }
}

impl From<(isize, isize, isize)> for WindowCorner {
    fn from((slice, row, col): (isize, isize, isize)) -> Self {
        Self { slice: Some(slice), row, col }
    }
}

/// Edits. Each only notes its cells. The next query that needs the field, comfort or the obstacles
/// repairs them around those cells, or makes them afresh if that is quicker, so many edits share one
/// repair. In a volume they are always made afresh. Every answer is exact for the map as it is then.
///
/// An edit sets aside the indexes of [`Self::prepare_safest`] and of the walls' corners, and they come
/// back if it is undone. After edits, ask one question before sharing the planner among threads, or all
/// but one of them may work the map out afresh.
impl Planner {
    /// [`Self::set_walls`], for one cell.
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<(), Error> {
        self.set_walls([(cell, wall)])
    }

    /// Builds or removes walls, from a list or a [window](window_at). If one cell is outside the map, or
    /// has no rate or height to be opened with, none is changed. An
    /// [obstacle](crate::Terrain::with_obstacles) is a hazard for as long as it is a wall.
    ///
    /// ```
    /// use grid_paths::{Cell, Planner, Shape, Terrain};
    ///
    /// let mut planner = Planner::new(Terrain::open(Shape::new(9, 9)?));
    /// planner.set_walls((0..8).map(|row| (Cell::new(row, 4), true)))?;
    /// assert_eq!(planner.terrain().walls().count(), 8);
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn set_walls(
        &mut self,
        walls: impl IntoIterator<Item = (Cell, bool)>,
    ) -> Result<(), Error> {
        for (cell, wall) in checked(walls, |cell, wall| self.terrain.check_wall(cell, wall))? {
            self.edit_marks(cell, |terrain| terrain.set_wall(cell, wall))?;
        }
        Ok(())
    }

    /// Adds or removes fixed hazards, from a list or a [window](window_at). Obstacles and moving hazards
    /// stay. If one cell is outside the map, none is changed.
    pub fn set_hazards(
        &mut self,
        hazards: impl IntoIterator<Item = (Cell, bool)>,
    ) -> Result<(), Error> {
        let shape = self.terrain.shape();
        for (cell, hazard) in checked(hazards, |cell, _| shape.index_of(cell).map(drop))? {
            self.edit_marks(cell, |terrain| terrain.set_hazard(cell, hazard))?;
        }
        Ok(())
    }

    /// Replaces the moving hazards, such as people or the points of a scan. They add to the map's own,
    /// and never erase them. If one cell is outside the map, nothing is changed.
    ///
    /// ```
    /// use grid_paths::{Cell, Grid, Planner, Terrain};
    ///
    /// let mut planner = Planner::new(Terrain::from_hazards(&Grid::from_rows([[1, 0, 0]])?)?);
    /// planner.set_moving([Cell::new(0, 0), Cell::new(0, 1)])?;
    /// planner.set_moving([Cell::new(0, 2)])?;
    /// assert!(planner.terrain().hazards().cells().eq([Cell::new(0, 0), Cell::new(0, 2)]));
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn set_moving(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<(), Error> {
        for cell in self.terrain.set_moving(cells)? {
            self.note_edit(cell, Layer::Hazard);
        }
        Ok(())
    }

    /// Makes an `edit` to `cell`, and notes whether that flipped its wall, its hazard or both.
    fn edit_marks(
        &mut self,
        cell: Cell,
        edit: impl FnOnce(&mut Terrain) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let marks =
            |terrain: &Terrain| [terrain.walls().contains(cell), terrain.hazards().contains(cell)];
        let before = marks(&self.terrain);
        let result = edit(&mut self.terrain);
        for ((layer, was), is) in
            [Layer::Wall, Layer::Hazard].into_iter().zip(before).zip(marks(&self.terrain))
        {
            if was != is {
                self.note_edit(cell, layer);
            }
        }
        result
    }

    /// Changes rates, from a list or a [window](window_at). If one cell is outside the map or one rate
    /// is not valid, none is changed.
    ///
    /// The first call on a terrain with no rates makes a grid of them, and so does one with a rate that
    /// their type cannot hold. The other cells keep the rate that they had, which under
    /// [`SlopeCost::grass`](crate::SlopeCost::grass) is 0.
    pub fn set_rates<T: Into<f64>>(
        &mut self,
        rates: impl IntoIterator<Item = (Cell, T)>,
    ) -> Result<(), Error> {
        let rates = rates.into_iter().map(|(cell, rate)| (cell, rate.into()));
        let rates = checked(rates, |cell, rate| self.terrain.check_rate(cell, rate))?;
        self.set_checked_rates(&rates)
    }

    fn set_checked_rates(&mut self, rates: &[(Cell, f64)]) -> Result<(), Error> {
        if self.has_no_friction() && !rates.is_empty() {
            // The other cells must go on having none.
            self.terrain.zero_rates()?;
        }
        // A rate that widens the grid is also set first, so that a lack of memory leaves none set.
        let widening = rates.iter().find(|(_, rate)| !self.holds_rate(*rate));
        for &(cell, rate) in widening.into_iter().chain(rates) {
            let old_rate = self.terrain.rate(cell);
            self.terrain.set_rate(cell, rate)?;
            if old_rate != Some(rate) {
                self.note_edit(cell, Layer::Rate);
            }
        }
        Ok(())
    }

    /// Whether the type of the rates holds `rate` exactly. The first rates are bytes.
    fn holds_rate(&self, rate: f64) -> bool {
        fn holds<T: Number>(_: Option<GridView<'_, T>>, rate: f64) -> bool {
            T::from_f64(rate).to_f64() == rate
        }
        match self.terrain.rates() {
            Some(rates) => with_view!(rates.view(), view => holds(Some(view), rate)),
            None => holds::<u8>(None, rate),
        }
    }
}

/// The `edits`, once every one has passed `check`.
fn checked<T: Copy>(
    edits: impl IntoIterator<Item = (Cell, T)>,
    check: impl Fn(Cell, T) -> Result<(), Error>,
) -> Result<Vec<(Cell, T)>, Error> {
    let mut list = Vec::new();
    for (cell, value) in edits {
        check(cell, value)?;
        push(&mut list, (cell, value))?;
    }
    Ok(list)
}
