//! The fewest arrows to turn.

mod codes;
mod planes;
mod turns;

use std::borrow::Cow;
use std::collections::BTreeSet;

use grid_core::internal::{Element, push};
use grid_core::{Cell, Corners, Error, Mask, Values, ValuesView, with_view};

pub use self::codes::Codes;
use self::turns::Turns;
use super::chunks::Totals;
use super::options::{QueryOptions, option_setters};
use crate::model::ends::Ends;

use crate::model::outcome::{Outcome, found};
use crate::model::places::Places;
use crate::model::problem::TieBreak;
use crate::solve::least_total;

/// Finds the fewest arrows to turn so that following them leads from the start to the goal.
///
/// An arrow may point off the grid or at a wall, and the goal's is never followed. NaN is a wall.
/// With [`Codes::Puzzle`] it takes O(cells) time, 256 cells to an operation, and under 4 bytes per
/// cell. With flow directions it is a [`GraphSearch`](crate::graph::GraphSearch) or two.
///
/// ```
/// use grid_paths::{Arrows, Cell, Ends, Grid};
///
/// let signs = Grid::from_rows([[1, 2], [4, 3]])?; // → ←  over  ↑ ↓
/// let route = Arrows::new(&signs).route(Ends::corners(signs.shape()))??;
/// assert_eq!(route.edits.len(), 1);
/// assert_eq!((route.edits[0].cell, route.edits[0].new), (Cell::new(0, 1), 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Arrows<'a> {
    values: ValuesView<'a>,
    codes: Codes,
    pits: BTreeSet<Cell>,
    options: QueryOptions<'a>,
}

/// Of the routes that need the fewest changes, one with the fewest steps.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ArrowRoute {
    /// From the start to the goal, both included.
    pub cells: Vec<Cell>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The arrows to turn, in the route's order.
    pub edits: Vec<Edit>,
}

/// One arrow to turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Edit {
    /// Where it is.
    pub cell: Cell,
    /// The code that it has.
    pub old: i32,
    /// The code that it needs.
    pub new: i32,
}

impl<'a> Arrows<'a> {
    /// A question about a grid of codes, of any number type, which is not copied.
    pub fn new(codes: impl Into<ValuesView<'a>>) -> Self {
        let values = codes.into();
        Self {
            values,
            codes: Codes::Puzzle,
            pits: BTreeSet::new(),
            options: QueryOptions::new(values.shape()),
        }
    }

    /// Sets what the codes mean, and with that the moves.
    #[must_use]
    pub fn codes(mut self, codes: Codes) -> Self {
        (self.options.neighbourhood.moves, self.options.neighbourhood.corners) =
            (codes.moves(), Corners::Cut);
        Self { codes, ..self }
    }

    /// Lets `cell` hold a 0 among [`Codes::Puzzle`], as the ends may: it has no arrow, so leaving it
    /// is one change. Anywhere else a 0 is taken for a mistake.
    #[must_use]
    pub fn pit(mut self, cell: Cell) -> Self {
        self.pits.insert(cell);
        self
    }

    option_setters!();

    /// The fewest changes that any route needs.
    pub fn fewest_changes(&self, ends: Ends) -> Result<Outcome<usize>, Error> {
        let walls = self.walls(ends)?;
        let changes =
            self.options.solve_total(&walls, self.turns(ends), ends, least_total::total)?;
        Ok(changes.map(|changes| changes as usize))
    }

    /// The route, and the changes that it needs.
    pub fn route(&self, ends: Ends) -> Result<Outcome<ArrowRoute>, Error> {
        let walls = self.walls(ends)?;
        let cells =
            found!(self.options.solve_total(&walls, self.turns(ends), ends, |problem| {
                least_total::route(problem, TieBreak::Steps)
            })?);
        let edits = self.edits(&cells)?;
        Ok(Ok(ArrowRoute { length: self.options.route_length(&cells), cells, edits }))
    }

    /// A copy of the grid with `edits` made.
    pub fn repaired(&self, edits: &[Edit]) -> Result<Values, Error> {
        let mut values = self.values.to_values()?;
        edits.iter().try_for_each(|edit| values.set(edit.cell, edit.new.into()))?;
        Ok(values)
    }

    /// Every cell's fewest changes from `starts`. Only the [pits](Self::pit) may hold a 0.
    #[doc(hidden)]
    pub fn totals_from(&self, starts: &Places) -> Result<Totals, Error> {
        let walls = self.walls(Ends::corners(self.options.shape))?;
        let outside = Cell::new(self.options.shape.rows(), 0);
        Totals::new(&self.options, &walls, self.turns(Ends::new(outside, outside)), starts)
    }

    fn walls(&self, ends: Ends) -> Result<Cow<'a, Mask>, Error> {
        self.options.shape.require_flat("arrows")?;
        self.options.walls(Some(self.values), ends)
    }

    fn turns(&self, ends: Ends) -> Turns<'_> {
        Turns {
            values: self.values,
            codes: self.codes,
            pits: &self.pits,
            ends,
            wrap: self.options.neighbourhood.wrap,
        }
    }

    /// The changes that a route over `cells` needs.
    #[doc(hidden)]
    pub fn edits(&self, cells: &[Cell]) -> Result<Vec<Edit>, Error> {
        let mut edits = Vec::new();
        // Reading ahead of the comparisons lets the CPU overlap the cache misses of an upright run.
        let mut olds = [0; 256];
        for (cells, next_cells) in cells.chunks(olds.len()).zip(cells[1..].chunks(olds.len())) {
            with_view!(self.values, view => olds.iter_mut().zip(cells).for_each(|(old, &cell)| *old = view[cell].to_f64() as i32));
            for ((&cell, &next), &old) in cells.iter().zip(next_cells).zip(&olds) {
                let new = self.codes.code_of(self.options.neighbourhood.step(cell, next));
                if old.abs() != new {
                    push(&mut edits, Edit { cell, old, new })?;
                }
            }
        }
        Ok(edits)
    }
}
