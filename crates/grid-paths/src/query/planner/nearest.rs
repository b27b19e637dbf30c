//! The route that gets as near as it can to a goal.
//!
//! The cells in reach are dear to find, so larger sets that are cheaper to find are tried first. If a
//! route leads to one of the nearest cells of such a set, no cell in reach is nearer. The sets are:
//!
//! 1. The open cells.
//! 2. Those that a short search reaches, if it comes to an end.
//! 3. Those in a connected component with a start.
//! 4. Those that a search of the whole map reaches.

use grid_core::internal::{TOLERANCE, push};
use grid_core::{Cell, CellSize, Error};

use super::route::Route;
use super::state::Planner;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::ends::{EndSets, Ends};
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::places::PlacesView;
use crate::model::problem::Problem;
use crate::model::sources::Sources;
use crate::solve::least_cost;

/// Looking up one cell's component takes about as long as searching this many cells.
const CELLS_PER_LOOK_UP: usize = 8;
/// A short search spends as long on one cell as a search of the whole map does on this many.
const CELLS_PER_VISIT: usize = 16;
/// With no budget to end it, a short search looks only for a start that is shut in a room.
const CELLS_IN_A_ROOM: usize = 1 << 12;

/// The cells that are nearest to a goal, of those offered so far.
struct Nearest {
    goal: Cell,
    cell_size: CellSize,
    cells: Vec<Cell>,
    /// No cell that is farther counts as one of the nearest.
    limit: f64,
}

impl Nearest {
    fn new(goal: Cell, cell_size: CellSize) -> Self {
        Self { goal, cell_size, cells: Vec::new(), limit: f64::INFINITY }
    }

    fn distance(&self, cell: Cell) -> f64 {
        let (rows, cols) = (cell.row.abs_diff(self.goal.row), cell.col.abs_diff(self.goal.col));
        self.cell_size.span(rows as f64, cols as f64)
    }

    fn offer(&mut self, cell: Cell) -> Result<(), Error> {
        let distance = self.distance(cell);
        if distance > self.limit {
            return Ok(());
        }
        self.limit = self.limit.min(distance * (1.0 + TOLERANCE));
        push(&mut self.cells, cell)
    }

    fn into_cells(mut self) -> Vec<Cell> {
        let mut cells = std::mem::take(&mut self.cells);
        cells.retain(|&cell| self.distance(cell) <= self.limit);
        cells
    }
}

/// As near as it gets.
impl Planner {
    /// As [`Self::route`], but if the goal is blocked or out of reach, the route goes to the cell in
    /// reach that is nearest to it in a straight line. Of several, it goes to the cheapest.
    /// [`Route::short_by`] says how near that is. There may be several starts, but only one goal.
    ///
    /// A cell past the [limit](Self::max_cost) is out of reach, so this also gives as much of the way
    /// as one turn allows. On the [ground](crate::Terrain::with_ground) it is [`Error::BadOption`].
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

    /// Of the cells in reach that are nearest to the one goal, the route to the cheapest.
    fn nearest_route(&self, ends: EndSets<'_>) -> Result<Outcome<Route>, Error> {
        self.options.check_flat("or_nearest")?;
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

        let open = self.nearest_cells(goal, usize::MAX, is_open)?;
        let mut route = self.route_to_any(&problem, obstacles, &open)?;
        if route.is_none() {
            let has_budget = problem.budget.is_finite();
            let most = CELLS_IN_A_ROOM
                + if has_budget { problem.shape().area() / CELLS_PER_VISIT } else { 0 };
            if let Some(all) =
                self.with_scratch(|scratch| least_cost::reached(&problem, scratch, most))?
            {
                let mut nearest = Nearest::new(goal, self.terrain.cell_size());
                all.iter().try_for_each(|reached| nearest.offer(reached.cell))?;
                route = self.route_to_any(&problem, obstacles, &nearest.into_cells())?;
            }
        }
        if route.is_none() {
            let components = obstacles.label_components(&problem.neighbourhood)?;
            let is_joined = components.joined_to(problem.sources.cells);
            let rings = (problem.shape().area() / CELLS_PER_LOOK_UP).isqrt() / 2;
            let joined =
                self.nearest_cells(goal, rings, |cell| is_open(cell) && is_joined(cell))?;
            if joined != open {
                route = self.route_to_any(&problem, obstacles, &joined)?;
            }
        }
        if route.is_none() {
            let costs = least_cost::surface(&problem)?.costs;
            let reached = self.nearest_cells(goal, usize::MAX, |cell| costs[cell].is_finite())?;
            route = self.route_to_any(&problem, obstacles, &reached)?;
        }
        let route = found!(route.ok_or(NoRoute::OverBudget));
        let short_by = Nearest::new(goal, self.terrain.cell_size())
            .distance(route.cells[route.cells.len() - 1]);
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

    /// The cells that pass `test` and are nearest to `goal`. There are none if that is not settled within
    /// so many square `rings` around it.
    fn nearest_cells(
        &self,
        goal: Cell,
        rings: usize,
        test: impl Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>, Error> {
        let (last, side) =
            (self.terrain.shape().bottom_right(), self.options.neighbourhood.shortest_step());
        let mut nearest = Nearest::new(goal, self.terrain.cell_size());
        for ring in 0..=last.row.max(last.col) {
            if ring as f64 * side > nearest.limit {
                break;
            }
            if ring > rings {
                return Ok(Vec::new());
            }
            square_ring(goal, ring, last)
                .filter(|&cell| test(cell))
                .try_for_each(|cell| nearest.offer(cell))?;
        }
        Ok(nearest.into_cells())
    }
}

/// The cells up to `last` whose greater distance from `centre`, in rows or in columns, is `ring`.
fn square_ring(centre: Cell, ring: usize, last: Cell) -> impl Iterator<Item = Cell> {
    let edges = move |at: usize, last: usize| {
        let beyond = Some(at + ring).filter(|&line| ring > 0 && line <= last);
        at.checked_sub(ring).into_iter().chain(beyond)
    };
    let cols = centre.col.saturating_sub(ring)..=last.col.min(centre.col + ring);
    let inner_rows = (centre.row + 1).saturating_sub(ring)..(last.row + 1).min(centre.row + ring);
    let along = edges(centre.row, last.row)
        .flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)));
    let down = edges(centre.col, last.col)
        .flat_map(move |col| inner_rows.clone().map(move |row| Cell::new(row, col)));
    along.chain(down)
}
