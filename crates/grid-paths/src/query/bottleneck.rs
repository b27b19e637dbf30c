//! The route whose worst value is best.

use grid_core::{Cell, Error, Mask, ValuesView};

use super::chunks::{self, Terminal, WideEdge};
use super::options::{QueryOptions, option_setters};
use crate::index::obstacle_map::ObstacleMap;
use crate::model::capacity::{Capacities, Objective};
use crate::model::cost::CostModel;
use crate::model::ends::Ends;
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::problem::{CapacityProblem, Problem};
#[cfg(any(test, feature = "serde"))]
use crate::model::stored;
use crate::solve::scratch::Scratch;
use crate::solve::{least_cost, widest};

/// Finds the route whose lowest value is highest, such as a ship's deepest channel. NaN is a wall.
///
/// The value takes O(cells · bits of a value) time at worst, 256 cells to an operation, and half a
/// byte per cell. The route takes a shortest-route search more. Values are compared in their own type,
/// and the answer is given as the nearest `f64`.
///
/// ```
/// use grid_paths::{Bottleneck, Ends, Grid};
///
/// let heights = Grid::from_rows([[5, 4, 5], [1, 2, 6], [7, 4, 6]])?;
/// let ends = Ends::corners(heights.shape());
/// assert_eq!(Bottleneck::new(&heights).value(ends)??, 4.0);
/// assert_eq!(Bottleneck::new(&heights).minimax(true).value(ends)??, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bottleneck<'a> {
    values: ValuesView<'a>,
    objective: Objective,
    options: QueryOptions<'a>,
}

/// The shortest of the routes with the best bottleneck.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BottleneckRoute {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The worst value in the route's footprint.
    #[cfg_attr(any(test, feature = "serde"), serde(with = "stored::unbounded"))]
    pub bottleneck: f64,
    /// A cell of the footprint that has it: an end, or the place that no better route gets past.
    pub pinch: Cell,
}

impl<'a> Bottleneck<'a> {
    /// A question about a grid of any number type, which is not copied.
    pub fn new(values: impl Into<ValuesView<'a>>) -> Self {
        let values = values.into();
        Self { values, objective: Objective::Maximin, options: QueryOptions::new(values.shape()) }
    }

    /// Seeks instead the route whose highest value is lowest, such as a mountain pass.
    #[must_use]
    pub fn minimax(self, minimax: bool) -> Self {
        Self { objective: if minimax { Objective::Minimax } else { Objective::Maximin }, ..self }
    }

    option_setters!(with moves);

    /// The best bottleneck that any route has.
    pub fn value(&self, ends: Ends) -> Result<Outcome<f64>, Error> {
        let walls = self.options.walls(Some(self.values), ends)?;
        let capacities = self.capacities(&walls);
        found!(self.options.check_ends(&walls, ends));
        let best = widest::best(&self.problem(&capacities, &ends), None, &mut Scratch::default())?;
        Ok(best.map(|best| capacities.value_of(best.rank)).ok_or(NoRoute::WalledOff))
    }

    /// The shortest route that has it.
    pub fn route(&self, ends: Ends) -> Result<Outcome<BottleneckRoute>, Error> {
        let walls = self.options.walls(Some(self.values), ends)?;
        found!(self.options.check_ends(&walls, ends));
        let (capacities, mut scratch) = (self.capacities(&walls), Scratch::default());
        let problem = self.problem(&capacities, &ends);
        let best = found!(widest::best(&problem, None, &mut scratch)?.ok_or(NoRoute::WalledOff));
        let shortest =
            Problem::shortest(&walls, problem.neighbourhood, problem.ends, problem.monitor);
        let geodesics = self.options.geodesics()?;
        let cost_model = CostModel { geodesics: geodesics.as_ref(), ..CostModel::LENGTH };
        let shortest = Problem { cost_model, ..shortest };
        let obstacles = ObstacleMap::new(walls.try_clone()?);
        let cells =
            least_cost::route_above(&shortest, &obstacles, &capacities, best.rank, &mut scratch)?;
        let cells = found!(cells.ok_or(NoRoute::WalledOff)).cells;
        let (length, pinch) = (
            self.options.route_length(&cells),
            best.bottleneck_cell(&problem, &cells, &mut scratch)?,
        );
        Ok(Ok(BottleneckRoute { cells, length, bottleneck: capacities.value_of(best.rank), pinch }))
    }

    /// A forest on `terminals` that has the same bottlenecks between them.
    #[doc(hidden)]
    pub fn reduced_forest(&self, terminals: &[Terminal]) -> Result<Vec<WideEdge>, Error> {
        let walls = self.options.walls(Some(self.values), Ends::corners(self.values.shape()))?;
        chunks::reduced_forest(&self.options, &self.capacities(&walls), terminals)
    }

    fn capacities<'r>(&'r self, walls: &'r Mask) -> Capacities<'r> {
        Capacities {
            values: Some(self.values),
            objective: self.objective,
            ..Capacities::flat(walls)
        }
    }

    fn problem<'p>(
        &'p self,
        capacities: &'p Capacities<'p>,
        ends: &'p Ends,
    ) -> CapacityProblem<'p> {
        let QueryOptions { neighbourhood, ref monitor, .. } = self.options;
        CapacityProblem { capacities, neighbourhood, ends: ends.as_sets(), monitor }
    }
}
