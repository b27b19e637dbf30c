//! Where a traveller can get to: within a budget, or if some walls were built.

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Error, Mask, Metric};

use super::clearance::reaches;
use super::options::check_range;
use super::state::Planner;
use crate::model::ends::{EndSets, Ends};
use crate::model::outcome::{Outcome, Reached, found};
use crate::model::problem::Problem;
use crate::model::sources::Sources;
use crate::solve::least_cost;

/// What is in reach.
impl Planner {
    /// Every cell that a route from `start` reaches for at most `budget`, cheapest first: a unit's range of
    /// movement. The time grows with their number, and not with the map.
    ///
    /// It keeps the floor and the [limit](Self::max_cost), and pays for comfort and slopes. With
    /// [grace](Self::grace) each cell would have its own map, so that is [`Error::BadOption`].
    ///
    /// ```
    /// use grid_paths::{Cell, Planner, Shape, Terrain};
    ///
    /// let planner = Planner::new(Terrain::open(Shape::new(1000, 1000)?));
    /// let range = planner.within(Cell::new(500, 500), 2.0)??;
    /// assert_eq!((range.len(), range[0].cost, range[12].cost), (13, 0.0, 2.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn within(&self, start: Cell, budget: f64) -> Result<Outcome<Vec<Reached>>, Error> {
        self.options.check_without_grace("the cells within a budget")?;
        check_range("budget", Some(budget), f64::INFINITY)?;
        let stay = Ends::new(start, start);
        let ends = stay.as_sets();
        found!(self.check_ends(ends)?);
        let problem = self.problem(self.clear_obstacles()?, ends)?;
        let budget = problem.budget.min(budget * (1.0 + TOLERANCE));
        self.with_scratch(|scratch| {
            if problem.blocked.contains(start) {
                return self.explain(scratch, ends).map(Err);
            }
            let all = least_cost::reached(&Problem { budget, ..problem }, scratch, usize::MAX)?;
            let mut all = all.unwrap_or_default();
            all.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.cell.cmp(&b.cell)));
            Ok(Ok(all))
        })
    }

    /// Whether [`Self::route`] would reach the goal if `walls` were built too: whether a tower may go
    /// there. Nothing is changed.
    ///
    /// It is usually a flood fill of a copy of the obstacles, 256 cells at a time. With a cost limit,
    /// grace, slopes that forbid steps, or a floor that is not Euclidean, it is a search on a copy of
    /// the planner.
    ///
    /// ```
    /// use grid_paths::{Cell, Ends, Planner, Shape, Terrain};
    ///
    /// let shape = Shape::new(2, 3)?;
    /// let (planner, ends) = (Planner::new(Terrain::open(shape)), Ends::corners(shape));
    /// assert!(planner.connected(ends, &[Cell::new(0, 1)])?);
    /// assert!(!planner.connected(ends, &[Cell::new(0, 1), Cell::new(1, 1)])?);
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn connected(&self, ends: Ends, walls: &[Cell]) -> Result<bool, Error> {
        self.options.check()?;
        let shape = self.terrain.shape();
        Sources::at(walls).check_inside(shape).and(ends.check_inside(shape))?;
        if !self.can_flood(walls.len()) {
            if walls.is_empty() {
                return self.has_route(ends.as_sets());
            }
            let mut built = self.clone();
            built.set_walls(walls.iter().map(|&cell| (cell, true)))?;
            return built.has_route(ends.as_sets());
        }
        let obstacles = self.clear_obstacles()?;
        let built = (!walls.is_empty()).then(|| self.with_walls_built(obstacles.blocked(), walls));
        let built = built.transpose()?;
        let blocked = built.as_ref().unwrap_or(obstacles.blocked());
        if blocked.contains(ends.start) || blocked.contains(ends.goal) {
            return Ok(false);
        }
        match obstacles.components().map(|components| components.separate(ends.as_sets())) {
            Some(is_apart) if is_apart || walls.is_empty() => Ok(!is_apart),
            _ => {
                let (neighbourhood, monitor) = (self.options.neighbourhood, &self.options.monitor);
                let problem = Problem::shortest(blocked, neighbourhood, ends.as_sets(), monitor);
                self.with_scratch(|scratch| {
                    Ok(!least_cost::is_disconnected(&problem, scratch, usize::MAX)?)
                })
            }
        }
    }

    fn has_route(&self, ends: EndSets<'_>) -> Result<bool, Error> {
        match self.check_ends(ends)? {
            Ok(kept) => Ok(self.cheapest(kept.as_sets())?.is_ok()),
            Err(_) => Ok(false),
        }
    }

    /// Whether a flood fill can answer for so many new `walls`. The blocked cells alone must decide if
    /// there is a route, and marking those that the walls block must be quicker than a new field.
    fn can_flood(&self, walls: usize) -> bool {
        let (options, size) = (&self.options, self.terrain.cell_size());
        let span = |side: f64| 2.0 * (self.wall_reach() / side).floor() + 1.0;
        let marks = walls as f64 * span(size.width()) * span(size.height());
        options.budget().is_infinite()
            && !self.has_graced_floor()
            && !self.slopes().is_some_and(|slopes| slopes.may_forbid())
            && (!options.measures_around_walls() || options.floor() == 0.0)
            && (self.wall_reach() == 0.0
                || options.metric() == Metric::Euclidean
                    && self.terrain.ground().is_none()
                    && !self.terrain.shape().is_volume())
            && marks <= self.terrain.shape().area() as f64
    }

    /// A wall blocks the cells that are nearer to it than this at most, and its own.
    fn wall_reach(&self) -> f64 {
        let may_be_hazard = self.options.radius.is_some() || self.terrain.plain_walls().is_some();
        if may_be_hazard { self.options.floor() } else { 0.0 }
    }

    fn with_walls_built(&self, blocked: &Mask, walls: &[Cell]) -> Result<Mask, Error> {
        let (mut blocked, size, reach) =
            (blocked.try_clone()?, self.terrain.cell_size(), self.wall_reach());
        let last = blocked.shape().bottom_right();
        let around = |at: usize, side: f64, last: usize| {
            let cells = (reach / side) as usize;
            at.saturating_sub(cells)..=last.min(at.saturating_add(cells))
        };
        for &wall in walls {
            blocked.set(wall, true)?;
            let is_plain = self.terrain.plain_walls().is_none_or(|plain| plain.contains(wall));
            if is_plain && self.options.radius.is_none() {
                continue;
            }
            for row in around(wall.row, size.height(), last.row) {
                for col in around(wall.col, size.width(), last.col) {
                    let (rows, cols) = (row.abs_diff(wall.row), col.abs_diff(wall.col));
                    if !reaches(size.span(rows as f64, cols as f64), reach) {
                        blocked.set(Cell::new(row, col), true)?;
                    }
                }
            }
        }
        Ok(blocked)
    }
}
