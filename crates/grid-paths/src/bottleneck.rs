//! The route whose worst value is best.

use grid_core::{Cell, Error, Mask, ValuesView};

use crate::board::{Board, board_setters};
use crate::kernel::Scratch;
use crate::kernel::ground::Ground;
use crate::kernel::layout::Layout;
use crate::kernel::relief::{Rank, Relief, Sense};
use crate::kernel::tariff::Tariff;
use crate::outcome::found;
use crate::{Ends, NoRoute, Outcome};

/// Finds the route whose lowest value is highest, such as a ship's deepest channel. NaN is a wall.
///
/// The value takes O(cells · bits of a value) time at worst, 64 cells to an operation, and half a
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
    sense: Sense,
    board: Board<'a>,
}

/// The shortest of the routes with the best bottleneck.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BottleneckRoute {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The worst value in the route's footprint.
    pub bottleneck: f64,
    /// A cell of the footprint that has it: an end, or the place that no better route gets past.
    pub pinch: Cell,
}

impl<'a> Bottleneck<'a> {
    /// A question about a grid of any number type, which is not copied.
    pub fn new(values: impl Into<ValuesView<'a>>) -> Self {
        let values = values.into();
        Self { values, sense: Sense::High, board: Board::new(values.shape()) }
    }

    /// Seeks instead the route whose highest value is lowest, such as a mountain pass.
    #[must_use]
    pub fn minimax(self, minimax: bool) -> Self {
        Self { sense: if minimax { Sense::Low } else { Sense::High }, ..self }
    }

    board_setters!(with moves);

    /// The best bottleneck that any route has.
    pub fn value(&self, ends: Ends) -> Result<Outcome<f64>, Error> {
        let walls = self.board.walls(Some(self.values), ends)?;
        let relief = self.relief(&walls);
        Ok(self
            .best_rank(&mut Scratch::default(), &relief, ends)?
            .map(|rank| relief.value_of(rank)))
    }

    /// The shortest route that has it.
    pub fn route(&self, ends: Ends) -> Result<Outcome<BottleneckRoute>, Error> {
        let walls = self.board.walls(Some(self.values), ends)?;
        let (relief, gait, mut scratch) =
            (self.relief(&walls), self.board.gait, Scratch::default());
        let rank = found!(self.best_rank(&mut scratch, &relief, ends)?);
        let layout = Layout::new(relief.below(rank)?);
        let ground = Ground {
            layout: &layout,
            gait,
            tariff: Tariff::LENGTH,
            budget: f64::INFINITY,
            monitor: &self.board.monitor,
        };
        let cells = found!(ground.route(&mut scratch, ends.as_sets())?.ok_or(NoRoute::WalledOff));
        let (length, pinch) =
            (gait.route_length(&cells), scratch.floods.narrows(&relief, &gait, &cells, rank));
        Ok(Ok(BottleneckRoute { cells, length, bottleneck: relief.value_of(rank), pinch }))
    }

    fn relief<'r>(&'r self, walls: &'r Mask) -> Relief<'r> {
        Relief { values: Some(self.values), sense: self.sense, walls, grace: None }
    }

    fn best_rank(
        &self,
        scratch: &mut Scratch,
        relief: &Relief<'_>,
        ends: Ends,
    ) -> Result<Outcome<Rank>, Error> {
        found!(self.board.admit(relief.walls, ends));
        Ok(scratch
            .floods
            .widest(relief, &self.board.gait, ends.as_sets(), &self.board.monitor)?
            .ok_or(NoRoute::WalledOff))
    }
}
