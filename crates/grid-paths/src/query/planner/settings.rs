//! The calls that set a planner's options.

use grid_core::{Charge, Corners, Metric, Monitor, Moves};

use super::options::Options;
use super::state::{Caches, Planner};
use crate::model::grace::cell_diagonal;
use crate::model::slope_cost::SlopeCost;

/// Settings. Lengths are in the unit of the terrain's cell size. A bad setting is an
/// [`Error::BadOption`](crate::Error::BadOption) from the first query. Setting the slack, spacing,
/// waypoints, cost limit or monitor keeps what the planner has worked out, and any other drops it.
impl Planner {
    /// Sets how clearance is measured. The default is Manhattan, or Euclidean with a
    /// [radius](Self::radius) or on the [ground](crate::Terrain::with_ground).
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        self.with(|options| options.metric = Some(metric))
    }

    /// Sets the steps. The default is four, or in a volume six.
    ///
    /// With [`Moves::Any`], each route has a [`line`](crate::Route::line), and costs are approximate. It does not
    /// go with cut corners, [`Charge::Enter`], equal steps, heights or waypoints. [`Self::within`],
    /// [`Self::tradeoff`] and [`Self::flow_to`] refuse it.
    ///
    /// ```
    /// use grid_paths::{Ends, Moves, Planner, Shape, Terrain, Vertex};
    ///
    /// let shape = Shape::new(31, 41)?;
    /// let planner = Planner::new(Terrain::open(shape)).moves(Moves::Any);
    /// let route = planner.route(Ends::corners(shape))??;
    /// assert_eq!(route.line, Some(vec![Vertex::new(0.0, 0.0), Vertex::new(30.0, 40.0)]));
    /// assert!((route.cost - 50.0).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn moves(self, moves: Moves) -> Self {
        self.with(|options| options.neighbourhood.moves = moves)
    }

    /// Sets whether a step may cut a corner. By default it may not.
    #[must_use]
    pub fn corners(self, corners: Corners) -> Self {
        self.with(|options| options.neighbourhood.corners = corners)
    }

    /// Sets whose rate a step pays. The default is that of the cell entered, or in any direction the mean.
    #[must_use]
    pub fn charge(self, charge: Charge) -> Self {
        self.with(|options| options.charge = Some(charge))
    }

    /// Makes a diagonal step cost what a side does, as in most roguelikes. A route's `length` is still
    /// the true one. It needs eight moves or 26, square cells and no heights.
    #[must_use]
    pub fn equal_steps(self, equal: bool) -> Self {
        self.with(|options| options.equal_steps = equal)
    }

    /// Sets how a step's cost depends on its slope, on a terrain with
    /// [heights](crate::Terrain::with_heights). The default is the length over the surface.
    ///
    /// [`Self::safest`] and [`Self::tradeoff`] refuse one that may forbid steps: a table or a function.
    #[must_use]
    pub fn slope_cost(self, cost: SlopeCost) -> Self {
        self.with(|options| options.slope_cost = Some(cost))
    }

    /// Multiplies every height by `scale`, to bring it to the unit of the cell size.
    #[must_use]
    pub fn height_scale(self, scale: f64) -> Self {
        self.with(|options| options.height_scale = Some(scale))
    }

    /// Forbids steps that are steeper than `percent`, up or down. [`Self::safest`] and
    /// [`Self::tradeoff`] refuse this.
    #[must_use]
    pub fn max_grade(self, percent: f64) -> Self {
        self.with(|options| options.max_grade = Some(percent))
    }

    /// Keeps every route at least `length` from every hazard.
    #[must_use]
    pub fn min_clearance(self, length: f64) -> Self {
        self.with(|options| options.min_clearance = Some(length))
    }

    /// Plans for a disc or a ball, which must overlap no wall and no hazard. Every wall counts as a hazard,
    /// and routes keep a clearance of `radius` plus half a cell's diagonal: on the ground, the longest.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        let half_diagonal = self.half_diagonal();
        self.with(|options| (options.radius, options.half_diagonal) = (Some(radius), half_diagonal))
    }

    /// Lets [`Self::safest`] give up `length` of the best clearance for a cheaper route, though
    /// never to touch a hazard that it could avoid. No other query reads this.
    #[must_use]
    pub fn slack(mut self, length: f64) -> Self {
        self.options.slack = Some(length);
        self
    }

    /// Thins the routes of [`Self::tradeoff`] to the first, each that is `length` clearer than the last
    /// one kept, and the last. No other query reads this.
    #[must_use]
    pub fn spacing(mut self, length: f64) -> Self {
        self.options.spacing = Some(length);
        self
    }

    /// Counts as infinitely clear the cells within `length` of an end that are as clear as it, less half a
    /// cell's diagonal, and are neither walls nor hazards. This lets a robot leave its dock, but never by
    /// a gap that is tighter than where it stands.
    #[must_use]
    pub fn grace(self, length: f64) -> Self {
        self.with(|options| options.grace = Some(length))
    }

    /// Also gives each route as a few straight segments: see [`Route::waypoints`](crate::Route::waypoints).
    #[must_use]
    pub fn waypoints(mut self, wanted: bool) -> Self {
        self.options.waypoints = wanted;
        self
    }

    /// Gives up on routes that cost more than `cost`. Infinity lifts the limit.
    #[must_use]
    pub fn max_cost(mut self, cost: f64) -> Self {
        self.options.max_cost = Some(cost);
        self
    }

    /// Reports progress to `monitor`, which can cancel a query.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.set_monitor(monitor);
        self
    }

    /// As [`Self::monitor`], for a planner that is kept: to give each query its own deadline, say.
    pub fn set_monitor(&mut self, monitor: Monitor) {
        self.options.monitor = monitor;
    }

    /// From a cell's centre to its corner, at most.
    pub(super) fn half_diagonal(&self) -> f64 {
        let flat = || cell_diagonal(&self.terrain) / 2.0;
        self.terrain.centres().map_or_else(flat, |centres| centres.longest_diagonal() / 2.0)
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self.caches = Caches::new(self.terrain.shape());
        self
    }
}
