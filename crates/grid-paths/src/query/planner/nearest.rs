//! The route that gets as near as it can to a goal.
//!
//! The cells in reach are dear to find, so larger sets that are cheaper to find are tried first. If a
//! route leads to one of the nearest cells of such a set, no cell in reach is nearer. The sets are:
//!
//! 1. The open cells.
//! 2. Those that a short search reaches, if it comes to an end.
//! 3. Those in a connected component with a start.
//! 4. Those that a search of the whole map reaches.

use grid_core::{Cell, Error, Position};

use super::options::check_range;
use super::route::Route;
use super::state::Planner;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::ends::{EndSets, Ends};
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::places::PlacesView;
use crate::model::problem::Problem;
use crate::model::ruler::{Nearest, Ruler};
use crate::model::sources::Sources;
use crate::solve::least_cost;

/// A short search spends as long on one cell as a search of the whole map does on this many.
const CELLS_PER_VISIT: usize = 16;
/// With no budget to end it, a short search looks only for a start that is shut in a room.
const CELLS_IN_A_ROOM: usize = 1 << 12;

/// An end for [`Planner::snap`] to move: a [`Cell`], or on a flat map a [`Position`], which may lie off it.
#[derive(Clone, Copy, Debug)]
pub struct Unsnapped {
    own: Cell,
    position: Position,
}

impl From<Cell> for Unsnapped {
    fn from(own: Cell) -> Self {
        Self { own, position: own.into() }
    }
}

impl From<Position> for Unsnapped {
    fn from(position: Position) -> Self {
        Self { own: Cell::new(position.row as usize, position.col as usize), position }
    }
}

/// Where [`Planner::snap`] puts an end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapped {
    /// A route may start or end in it.
    pub cell: Cell,
    /// How far it is from the end, from centre to centre.
    pub moved: f64,
}

/// As near as it gets.
impl Planner {
    /// As [`Self::route`], but if the goal is blocked or out of reach, the route goes to the cell in
    /// reach that is nearest to it in a straight line. Of several, it goes to the cheapest.
    /// [`Route::short_by`] says how near that is. There may be several starts, but only one goal.
    ///
    /// A cell past the [limit](Self::max_cost) is out of reach, so this also gives as much of the way
    /// as one turn allows.
    ///
    /// ```
    /// use grid_paths::{Ends, Grid, Planner, Terrain};
    ///
    /// let grid = Grid::from_rows([[0, 0, 1, 0]])?;
    /// let planner = Planner::new(Terrain::from_hazards(&grid)?);
    /// let route = planner.route_or_nearest(Ends::corners(grid.shape()))??;
    /// assert_eq!((route.cells.len(), route.short_by), (2, Some(2.0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_or_nearest<'a>(
        &self,
        ends: Ends<impl Into<PlacesView<'a>>, impl Into<PlacesView<'a>>>,
    ) -> Result<Outcome<Route>, Error> {
        let ends = ends.into_views();
        let ends = ends.checked_sets()?;
        let route = found!(self.nearest_route(ends)?);
        self.with_clearance(route, ends).map(Ok)
    }

    /// The cell within `distance` of `end` that is nearest to it, of those in which a [route](Self::route)
    /// may start or end, and how far it is. `end` may lie off the map.
    ///
    /// Such a cell is not [blocked](Self::is_blocked) and, unless there is [grace](Self::grace), keeps the
    /// floor. Of several, it is the first by row and column.
    ///
    /// ```
    /// use grid_paths::{Cell, Grid, Planner, Position, Terrain};
    ///
    /// let planner = Planner::new(Terrain::from_hazards(&Grid::from_rows([[1, 0, 0]])?)?);
    /// let port = planner.snap(Position::new(0, -1), 5.0)?.unwrap();
    /// assert_eq!((port.cell, port.moved), (Cell::new(0, 1), 2.0));
    /// assert_eq!(planner.snap(Cell::new(0, 0), 0.5)?, None);
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn snap(&self, end: impl Into<Unsnapped>, distance: f64) -> Result<Option<Snapped>, Error> {
        self.options.check().and(check_range("snap", Some(distance), f64::INFINITY))?;
        let has_floor = self.options.floor() > 0.0 && !self.has_graced_floor();
        let below = has_floor.then(|| self.clear_obstacles()).transpose()?;
        let is_open =
            |cell| !self.is_blocked(cell) && below.is_none_or(|it| !it.blocked().contains(cell));
        let (Unsnapped { own, position }, shape) = (end.into(), self.terrain.shape());
        if own.slice().is_some() != shape.is_volume() {
            return Err(Error::Outside { cell: own, shape });
        }
        if shape.contains(own) && is_open(own) {
            return Ok(Some(Snapped { cell: own, moved: 0.0 }));
        }
        let ruler = if shape.is_volume() {
            Ruler::at(&self.terrain, own)
        } else {
            Ruler::new(&self.terrain, position)
        };
        let nearest = ruler.nearest(distance, is_open)?;
        Ok(nearest.first().map(|&cell| Snapped { cell, moved: ruler.distance(cell) }))
    }

    /// Of the cells in reach that are nearest to the one goal, the route to the cheapest.
    fn nearest_route(&self, ends: EndSets<'_>) -> Result<Outcome<Route>, Error> {
        let &[goal] = ends.goals.cells else {
            let problem = format!("needs one goal cell, and there are {}", ends.goals.cells.len());
            return Err(Error::bad_option("or_nearest", problem));
        };
        self.terrain.shape().index_of(goal)?;
        let stay = found!(self.check_ends(EndSets { goals: ends.starts, ..ends })?);
        let graced = self.graced_obstacles(EndSets { starts: stay.as_sets().starts, ..ends })?;
        let obstacles = graced.as_ref().map_or_else(|| self.clear_obstacles(), Ok)?;
        let is_open = |cell| !obstacles.blocked().contains(cell);
        let Some(kept) = stay.as_sets().filtered(is_open)? else {
            return self.with_scratch(|scratch| self.explain(scratch, stay.as_sets())).map(Err);
        };
        let problem = self.problem(obstacles, kept.as_sets())?;

        let ruler = Ruler::at(&self.terrain, goal);
        let open = ruler.nearest(f64::INFINITY, is_open)?;
        let mut route = self.route_to_any(&problem, obstacles, &open)?;
        if route.is_none() {
            let has_budget = problem.budget.is_finite();
            let most = CELLS_IN_A_ROOM
                + if has_budget { problem.shape().area() / CELLS_PER_VISIT } else { 0 };
            // Lines go farther on a budget than steps do.
            if !(has_budget && problem.is_any_direction())
                && let Some(all) =
                    self.with_scratch(|scratch| least_cost::reached(&problem, scratch, most))?
            {
                let mut nearest = Nearest::new(ruler, f64::INFINITY);
                all.iter().try_for_each(|reached| nearest.offer(reached.cell))?;
                route = self.route_to_any(&problem, obstacles, &nearest.into_cells())?;
            }
        }
        if route.is_none() && !problem.shape().is_volume() {
            let components = obstacles.label_components(&problem.neighbourhood)?;
            let is_joined = components.joined_to(problem.sources.cells);
            let runs = components.runs_around(problem.sources.cells);
            let joined =
                ruler.nearest_in(runs, f64::INFINITY, |cell| is_open(cell) && is_joined(cell))?;
            if joined != open {
                route = self.route_to_any(&problem, obstacles, &joined)?;
            }
        }
        if route.is_none() {
            let surface = least_cost::surface(&problem)?;
            let costs = &surface.costs;
            let reached = ruler.nearest(f64::INFINITY, |cell| costs[cell].is_finite())?;
            let cheapest =
                reached.into_iter().min_by(|&one, &other| costs[one].total_cmp(&costs[other]));
            let path = cheapest.map(|cell| surface.route_to(&problem, cell)).transpose()?;
            route = path.map(|path| self.measure(&problem, path));
        }
        let route = found!(route.ok_or(NoRoute::OverBudget));
        let short_by = ruler.distance(route.cells[route.cells.len() - 1]);
        Ok(Ok(Route { short_by: Some(short_by), ..route }))
    }

    /// The cheapest route from the problem's sources to one of `goals`, if one is within its budget.
    fn route_to_any(
        &self,
        problem: &Problem<'_>,
        obstacles: &ObstacleMap,
        goals: &[Cell],
    ) -> Result<Option<Route>, Error> {
        if goals.is_empty() {
            return Ok(None);
        }
        let problem = Problem { goals: Sources::at(goals), ..*problem };
        let cells = self.with_scratch(|scratch| least_cost::route(&problem, obstacles, scratch))?;
        let route = cells.map(|cells| self.measure(&problem, cells));
        Ok(route.filter(|route| route.cost <= problem.budget))
    }
}
