//! The route that takes the least damage.

mod damage;

use grid_core::{Cell, Error, ValuesView};

use self::damage::Damage;

use super::chunks::Totals;
use super::options::{QueryOptions, option_setters};
use crate::model::ends::Ends;
use crate::model::outcome::{Outcome, found};
use crate::model::places::Places;
use crate::model::problem::TieBreak;
use crate::solve::least_total;

/// Finds the route with the least damage. Every cell on it hurts, the start and the goal included.
///
/// On four moves with damages of 0 and 1 it takes O(cells) time, 256 cells to an operation, and
/// under 4 bytes per cell. Otherwise it is a search for the least total, and a second one for the
/// shortest route that has it, with 10 to 30 bytes per cell.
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
    options: QueryOptions<'a>,
}

/// A route, and the damage that it takes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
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
        Self { damage: Damage(values), options: QueryOptions::new(values.shape()) }
    }

    option_setters!(with moves);

    /// The least damage that any route takes.
    pub fn least_damage(&self, ends: Ends) -> Result<Outcome<u64>, Error> {
        let walls = self.options.walls(Some(self.damage.0), ends)?;
        let after_start =
            found!(self.options.solve_total(&walls, self.damage, ends, least_total::total)?);
        exact(self.damage.at(ends.start) + after_start).map(Ok)
    }

    /// The shortest of the routes that take the least damage.
    pub fn route(&self, ends: Ends) -> Result<Outcome<WalkRoute>, Error> {
        let walls = self.options.walls(Some(self.damage.0), ends)?;
        let cells = self.options.solve_total(&walls, self.damage, ends, |problem| {
            least_total::route(problem, TieBreak::Length)
        })?;
        self.describe(found!(cells)).map(Ok)
    }

    /// The route of fewest steps among those that [survive](WalkRoute::survives) on `health`. If
    /// none does, this is [`Self::route`].
    ///
    /// Time grows with the cells times the health, at worst. Memory grows with the cells alone.
    pub fn shortest_surviving(&self, ends: Ends, health: u64) -> Result<Outcome<WalkRoute>, Error> {
        let gentlest = found!(self.route(ends)?);
        let direct = gentlest.cells.len()
            == 1 + self.options.neighbourhood.fewest_steps(ends.start, ends.goal);
        if direct || !gentlest.survives(health) {
            return Ok(Ok(gentlest));
        }
        let walls = self.options.walls(Some(self.damage.0), ends)?;

        let spare = (health - 1).min(MAX_DAMAGE) as f64 - self.damage.at(ends.start);
        self.options
            .solve_total(&walls, self.damage, ends, |problem| {
                least_total::fewest_steps(problem, spare)
            })?
            .map_or(Ok(gentlest), |cells| self.describe(cells))
            .map(Ok)
    }

    /// Every cell's least damage from `starts`, whose costs stand for the damage of their own cells.
    #[doc(hidden)]
    pub fn totals_from(&self, starts: &Places) -> Result<Totals, Error> {
        let walls = self.options.walls(Some(self.damage.0), Ends::corners(self.options.shape))?;
        Totals::new(&self.options, &walls, self.damage, starts)
    }

    fn describe(&self, cells: Vec<Cell>) -> Result<WalkRoute, Error> {
        let damage = exact(self.damage.total(cells.iter().copied()))?;
        Ok(WalkRoute { length: self.options.route_length(&cells), cells, damage })
    }
}

/// An `f64` holds every whole number up to here, and so shows when a sum has passed it.
const MAX_DAMAGE: u64 = (1 << 53) - 1;

fn exact(damage: f64) -> Result<u64, Error> {
    if damage <= MAX_DAMAGE as f64 { Ok(damage as u64) } else { Err(Error::TotalTooLarge) }
}
