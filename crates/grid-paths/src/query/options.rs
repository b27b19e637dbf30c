//! The options that the questions about a grid of values share.

use std::borrow::Cow;

use grid_core::{Cell, Error, Mask, Monitor, Shape, Terrain, ValuesView};

use super::check_ends::Forbidden;
use crate::model::ends::Ends;
use crate::model::geodesics::Geodesics;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::outcome::{NoRoute, Outcome};
use crate::model::problem::TotalProblem;
use crate::solve::least_total::CheckedCosts;

/// The walls, the steps and the monitor of a [`Walk`](crate::Walk), [`Arrows`](crate::Arrows) or
/// [`Bottleneck`](crate::Bottleneck).
#[derive(Clone, Debug)]
pub(crate) struct QueryOptions<'a> {
    pub(crate) shape: Shape,
    terrain: Option<&'a Terrain>,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) monitor: Monitor,
}

impl<'a> QueryOptions<'a> {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            terrain: None,
            neighbourhood: Neighbourhood::of(shape),
            monitor: Monitor::default(),
        }
    }

    pub(crate) fn on(self, terrain: &'a Terrain) -> Self {
        Self { terrain: Some(terrain), neighbourhood: self.neighbourhood.on(terrain), ..self }
    }

    /// The terrain's walls and the NaNs of `values`, once the shapes and `ends` are checked.
    pub(crate) fn walls(
        &self,
        values: Option<ValuesView<'_>>,
        ends: Ends,
    ) -> Result<Cow<'a, Mask>, Error> {
        let walls = self.terrain.map(Terrain::walls);
        walls.map_or(Ok(()), |walls| self.shape.check_same(walls.shape()))?;
        self.neighbourhood.check_steps("this question").and(self.neighbourhood.check())?;
        ends.check_inside(self.shape)?;
        let nan = values.map_or(Ok(Mask::empty(self.shape)), ValuesView::nan)?;
        Ok(match walls {
            Some(walls) if nan.is_empty() => Cow::Borrowed(walls),
            Some(walls) => Cow::Owned(nan.union(walls)?),
            None => Cow::Owned(nan),
        })
    }

    /// What `solve` gives for the problem of `costs`, unless a value is bad or an end is a wall.
    pub(crate) fn solve_total<C: CheckedCosts, T>(
        &self,
        walls: &Mask,
        costs: C,
        ends: Ends,
        solve: impl FnOnce(&TotalProblem<'_, C>) -> Result<Option<T>, Error>,
    ) -> Result<Outcome<T>, Error> {
        if let Err(reason) = self.check_ends(walls, ends) {
            return costs.check(walls).map(|()| Err(reason));
        }
        let geodesics = self.geodesics()?;
        let problem = TotalProblem {
            walls,
            neighbourhood: self.neighbourhood,
            costs,
            geodesics: geodesics.as_ref(),
            ends,
            monitor: &self.monitor,
        };
        Ok(solve(&problem)?.ok_or(NoRoute::WalledOff))
    }

    pub(crate) fn check_ends(&self, walls: &Mask, ends: Ends) -> Outcome<()> {
        let curved = self.terrain.filter(|terrain| terrain.ground().is_some());
        Forbidden { walls, hazards: None, cell_size: self.neighbourhood.cell_size(), curved }
            .check_ends(ends)
    }

    /// The lengths of the steps, on the ground.
    pub(crate) fn geodesics(&self) -> Result<Option<Geodesics>, Error> {
        let centres = self.terrain.and_then(Terrain::centres);
        centres.map(|centres| Geodesics::new(centres, &self.neighbourhood)).transpose()
    }

    /// The sum of the lengths of a route's steps.
    pub(crate) fn route_length(&self, cells: &[Cell]) -> f64 {
        match self.terrain.and_then(Terrain::centres) {
            Some(centres) => {
                cells.windows(2).fold(0.0, |sum, step| sum + centres.distance(step[0], step[1]))
            }
            None => self.neighbourhood.route_length(cells),
        }
    }
}

/// The setters that every question with [`QueryOptions`] has.
macro_rules! option_setters {
    () => {
        /// Takes the walls of `terrain`, and its cell size or ground. It must have the same shape.
        #[must_use]
        pub fn terrain(self, terrain: &'a grid_core::Terrain) -> Self {
            Self { options: self.options.on(terrain), ..self }
        }

        /// Reports progress to `monitor`, which can cancel a query.
        #[must_use]
        pub fn monitor(mut self, monitor: grid_core::Monitor) -> Self {
            self.options.monitor = monitor;
            self
        }
    };
    (with moves) => {
        $crate::query::options::option_setters!();

        /// Sets the steps. The default is four, or in a volume six.
        #[must_use]
        pub fn moves(mut self, moves: grid_core::Moves) -> Self {
            self.options.neighbourhood.moves = moves;
            self
        }

        /// Sets whether a step may cut a corner. By default it may not.
        #[must_use]
        pub fn corners(mut self, corners: grid_core::Corners) -> Self {
            self.options.neighbourhood.corners = corners;
            self
        }
    };
}

pub(crate) use option_setters;
