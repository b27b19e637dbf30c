//! The route that takes the least damage.

mod damage;
mod survive;

use grid_core::{Cell, Error, Mask, Moves, Terrain, ValuesView};

use self::damage::{Damage, Hurts};
use crate::board::{Board, Kernel, board_setters};
use crate::kernel::stretch::Stretch;
use crate::kernel::tally::{Tally, TieBreak};
use crate::kernel::wave;
use crate::outcome::found;
use crate::{Ends, NoRoute, Outcome};

/// Finds the route with the least damage. Every cell on it hurts, the start and the goal included.
///
/// On four moves with damages of 0 and 1 it takes O(cells) time, 64 cells to an operation, and
/// under 4 bytes per cell. Otherwise it is a [`GraphSearch`](crate::graph::GraphSearch) or two.
///
/// ```
/// use grid_paths::{Ends, Grid, Walk};
///
/// let fire = Grid::from_rows([[0, 1, 0], [1, 1, 1], [1, 1, 0]])?;
/// let route = Walk::new(&fire).route(Ends::corners(fire.shape()))??;
/// assert_eq!(route.damage, 2);
/// assert!(route.survives(3) && !route.survives(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    damage: Damage<'a>,
    board: Board<'a>,
}

/// A route, and the damage that it takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkRoute {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The sum over `cells`.
    pub damage: u64,
}

impl WalkRoute {
    /// Whether a walker who sets out with `health` has at least 1 left.
    pub fn survives(&self, health: u64) -> bool {
        health > self.damage
    }
}

impl<'a> Walk<'a> {
    /// Each cell's value is its damage: a whole number from 0 up, or NaN for a wall. The grid may be
    /// of any number type, and is not copied.
    pub fn new(damage: impl Into<ValuesView<'a>>) -> Self {
        let values = damage.into();
        Self { damage: Damage::Values(values), board: Board::new(values.shape()) }
    }

    /// Each hazard of `terrain` does 1 damage. Its walls and cell size apply too.
    pub fn over_hazards(terrain: &'a Terrain) -> Self {
        Self {
            damage: Damage::Marks(terrain.hazards()),
            board: Board::new(terrain.shape()).on(terrain),
        }
    }

    board_setters!(with moves);

    /// The least damage that any route takes.
    pub fn least_damage(&self, ends: Ends) -> Result<Outcome<u64>, Error> {
        let walls = self.board.walls(self.damage.values(), ends)?;
        let kernel = self.kernel(&walls, ends, self.board.gait.moves == Moves::Four)?;
        found!(self.board.admit(&walls, ends));
        let after_start = match kernel {
            Kernel::Line(stretch) => {
                stretch.if_open(&walls).map(|stretch| self.damage.total(stretch.cells().skip(1)))
            }
            Kernel::Wave(hurts) => {
                wave::least_cost(hurts.steps(), ends, &self.board.monitor)?.map(|paid| paid as f64)
            }
            Kernel::Tally => self.tally(&walls, |_, to| self.damage.at(to)).least_total(ends)?,
        };
        exact(self.damage.at(ends.start) + found!(after_start.ok_or(NoRoute::WalledOff))).map(Ok)
    }

    /// The shortest of the routes that take the least damage.
    pub fn route(&self, ends: Ends) -> Result<Outcome<WalkRoute>, Error> {
        let (walls, gait) = (self.board.walls(self.damage.values(), ends)?, self.board.gait);
        let kernel =
            self.kernel(&walls, ends, gait.moves == Moves::Four && gait.cell_size().is_square())?;
        found!(self.board.admit(&walls, ends));
        let cells = match kernel {
            Kernel::Line(stretch) => stretch.route(&walls)?,
            Kernel::Wave(hurts) => {
                wave::least_cost_route(hurts.steps(), ends, &self.board.monitor)?
            }
            Kernel::Tally => {
                self.tally(&walls, |_, to| self.damage.at(to)).route(ends, TieBreak::Length)?
            }
        };
        self.describe(found!(cells.ok_or(NoRoute::WalledOff))).map(Ok)
    }

    /// The route of fewest steps among those that [survive](WalkRoute::survives) on `health`. If
    /// none does, this is [`Self::route`].
    ///
    /// Time and memory grow with the cells times the health, at worst.
    pub fn shortest_surviving(&self, ends: Ends, health: u64) -> Result<Outcome<WalkRoute>, Error> {
        let gentlest = found!(self.route(ends)?);
        let direct = gentlest.cells.len()
            == 1 + self.board.gait.fewest_steps(ends.rows_apart(), ends.cols_apart());
        if direct || !gentlest.survives(health) {
            return Ok(Ok(gentlest));
        }
        let walls = self.board.walls(self.damage.values(), ends)?;
        let backwards = self.tally(&walls, |from, _| self.damage.at(from));
        let spare = (health - 1).min(MAX_DAMAGE) as f64 - self.damage.at(ends.start);
        survive::fewest_steps(&backwards, ends, spare)?
            .map_or(Ok(gentlest), |cells| self.describe(cells))
            .map(Ok)
    }

    /// Checks every damage, and chooses the search.
    fn kernel(&self, walls: &Mask, ends: Ends, suits_wave: bool) -> Result<Kernel<Hurts>, Error> {
        let stretch = Stretch::on(walls.shape(), ends);
        if suits_wave
            && stretch.is_none()
            && let Some(hurts) = Hurts::new(self.damage, walls)?
        {
            return Ok(Kernel::Wave(hurts));
        }
        self.damage.check(walls).map(|()| stretch.map_or(Kernel::Tally, Kernel::Line))
    }

    fn tally<'t, Price: Fn(Cell, Cell) -> f64>(
        &'t self,
        walls: &'t Mask,
        price: Price,
    ) -> Tally<'t, Price> {
        Tally { walls, gait: self.board.gait, price, monitor: &self.board.monitor }
    }

    fn describe(&self, cells: Vec<Cell>) -> Result<WalkRoute, Error> {
        let damage = exact(self.damage.total(cells.iter().copied()))?;
        Ok(WalkRoute { length: self.board.gait.route_length(&cells), cells, damage })
    }
}

/// An `f64` holds every whole number up to here, and so shows when a sum has passed it.
const MAX_DAMAGE: u64 = (1 << 53) - 1;

fn exact(damage: f64) -> Result<u64, Error> {
    if damage <= MAX_DAMAGE as f64 { Ok(damage as u64) } else { Err(Error::TotalTooLarge) }
}
