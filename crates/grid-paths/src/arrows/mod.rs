//! The fewest arrows to turn.

mod codes;
mod puzzle;

use grid_core::internal::{Element, push};
use grid_core::{Cell, Corners, Error, Mask, Role, Values, ValuesView, with_view};

use self::codes::Arrow;
pub use self::codes::Codes;
use self::puzzle::Puzzle;
use crate::board::{Board, board_setters};
use crate::gait::{OFFSETS, Offset};
use crate::kernel::tally::{Tally, TieBreak};
use crate::kernel::wave;
use crate::outcome::found;
use crate::{Ends, NoRoute, Outcome};

/// Finds the fewest arrows to turn so that following them leads from the start to the goal.
///
/// An arrow may point off the grid or at a wall, and the goal's is never followed. NaN is a wall.
/// With [`Codes::Puzzle`] it takes O(cells) time, 64 cells to an operation, and under 4 bytes per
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
    pits: Vec<Cell>,
    board: Board<'a>,
}

/// Of the routes that need the fewest changes, one with the fewest steps.
#[derive(Clone, Debug, PartialEq)]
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
        Self { values, codes: Codes::Puzzle, pits: Vec::new(), board: Board::new(values.shape()) }
    }

    /// Sets what the codes mean, and with that the moves.
    #[must_use]
    pub fn codes(mut self, codes: Codes) -> Self {
        (self.board.gait.moves, self.board.gait.corners) = (codes.moves(), Corners::Cut);
        Self { codes, ..self }
    }

    /// Lets `cell` hold a 0 among [`Codes::Puzzle`], as the ends may: it has no arrow, so leaving it
    /// is one change. Anywhere else a 0 is taken for a mistake.
    #[must_use]
    pub fn pit(mut self, cell: Cell) -> Self {
        self.pits.push(cell);
        self
    }

    board_setters!();

    /// The fewest changes that any route needs.
    pub fn fewest_changes(&self, ends: Ends) -> Result<Outcome<usize>, Error> {
        let walls = self.board.walls(Some(self.values), ends)?;
        let puzzle = self.check(&walls, ends)?;
        found!(self.board.admit(&walls, ends));
        let changes = match puzzle {
            Some(puzzle) => wave::least_cost(puzzle.steps(), ends, &self.board.monitor)?,
            None => self.tally(&walls).least_total(ends)?.map(|changes| changes as usize),
        };
        Ok(changes.ok_or(NoRoute::WalledOff))
    }

    /// The route, and the changes that it needs.
    pub fn route(&self, ends: Ends) -> Result<Outcome<ArrowRoute>, Error> {
        let walls = self.board.walls(Some(self.values), ends)?;
        let puzzle = self.check(&walls, ends)?;
        found!(self.board.admit(&walls, ends));
        let cells = match puzzle {
            Some(puzzle) => wave::least_cost_route(puzzle.steps(), ends, &self.board.monitor)?,
            None => self.tally(&walls).route(ends, TieBreak::Steps)?,
        };
        let (cells, mut edits) = (found!(cells.ok_or(NoRoute::WalledOff)), Vec::new());
        for step in cells.windows(2).filter(|step| !self.points(step[0], step[1])) {
            let needed = OFFSETS
                .iter()
                .zip(self.codes.table())
                .find(|(offset, _)| **offset == Offset::between(step[0], step[1]));
            let (_, &new) = needed.expect("every move has a code");
            push(&mut edits, Edit { cell: step[0], old: self.value(step[0]) as i32, new })?;
        }
        Ok(Ok(ArrowRoute { length: self.board.gait.route_length(&cells), cells, edits }))
    }

    /// A copy of the grid with `edits` made.
    pub fn repaired(&self, edits: &[Edit]) -> Result<Values, Error> {
        let mut values = self.values.to_values()?;
        edits.iter().try_for_each(|edit| values.set(edit.cell, edit.new.into()))?;
        Ok(values)
    }

    /// Checks every code, and gives the wavefront's form of them if they are a puzzle's.
    fn check(&self, walls: &Mask, ends: Ends) -> Result<Option<Puzzle>, Error> {
        let pits = [&self.pits[..], &[ends.start, ends.goal]].concat();
        let is_puzzle = self.codes == Codes::Puzzle;
        if is_puzzle && let Some(puzzle) = Puzzle::new(self.values, walls, &pits)? {
            return Ok(Some(puzzle));
        }
        let is_bad = |cell: &Cell| match self.codes.arrow(self.value(*cell)) {
            Some(Arrow::Way(_)) => false,
            Some(Arrow::Pit) => is_puzzle && !pits.contains(cell),
            None => true,
        };
        let bad = walls.shape().cells().filter(|&cell| !walls.contains(cell)).find(is_bad);
        bad.map_or(Ok(None), |cell| {
            Err(Error::BadValue { cell, value: self.value(cell), role: Role::Arrow })
        })
    }

    fn tally<'t>(&'t self, walls: &'t Mask) -> Tally<'t, impl Fn(Cell, Cell) -> f64> {
        Tally {
            walls,
            gait: self.board.gait,
            price: |from, to| f64::from(!self.points(from, to)),
            monitor: &self.board.monitor,
        }
    }

    #[inline]
    fn points(&self, from: Cell, to: Cell) -> bool {
        matches!(self.codes.arrow(self.value(from)), Some(Arrow::Way(way)) if OFFSETS[usize::from(way)].from(from) == to)
    }

    #[inline]
    fn value(&self, cell: Cell) -> f64 {
        with_view!(self.values, view => view[cell].to_f64())
    }
}
