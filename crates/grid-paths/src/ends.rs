//! Where a route starts and ends, and whether it can.

use std::borrow::Cow;

use grid_core::internal::low_bits;
use grid_core::{Cell, CellSize, Error, Mask, Shape};

use crate::{NoRoute, Outcome};

/// The two ends of a route. Both are part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ends {
    /// The first cell.
    pub start: Cell,
    /// The last cell.
    pub goal: Cell,
}

impl Ends {
    /// From `start` to `goal`.
    pub const fn new(start: Cell, goal: Cell) -> Self {
        Self { start, goal }
    }

    /// From the top left to the bottom right, as puzzles ask.
    pub const fn corners(shape: Shape) -> Self {
        Self::new(shape.top_left(), shape.bottom_right())
    }

    pub(crate) fn rows_apart(self) -> usize {
        self.start.row.abs_diff(self.goal.row)
    }

    pub(crate) fn cols_apart(self) -> usize {
        self.start.col.abs_diff(self.goal.col)
    }

    pub(crate) fn check_inside(self, shape: Shape) -> Result<(), Error> {
        shape.index_of(self.start).and(shape.index_of(self.goal)).map(drop)
    }

    pub(crate) fn as_sets(&self) -> EndSets<'_> {
        EndSets {
            starts: std::slice::from_ref(&self.start),
            goals: std::slice::from_ref(&self.goal),
        }
    }
}

/// Any of several starts, to any of several goals. With no goal, a search covers all it can reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EndSets<'a> {
    pub(crate) starts: &'a [Cell],
    pub(crate) goals: &'a [Cell],
}

impl<'a> EndSets<'a> {
    pub(crate) fn single(self) -> Option<Ends> {
        match (self.starts, self.goals) {
            (&[start], &[goal]) => Some(Ends::new(start, goal)),
            _ => None,
        }
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> + 'a {
        self.starts.iter().chain(self.goals).copied()
    }

    pub(crate) fn check_inside(self, shape: Shape) -> Result<(), Error> {
        self.cells().try_for_each(|cell| shape.index_of(cell).map(drop))
    }

    /// The ends that pass `test`, unless that leaves no start or no goal.
    pub(crate) fn filtered(self, test: impl Fn(Cell) -> bool) -> Option<KeptEnds<'a>> {
        let kept = |cells: &'a [Cell]| match cells.iter().all(|&cell| test(cell)) {
            true => Cow::Borrowed(cells),
            false => cells.iter().copied().filter(|&cell| test(cell)).collect(),
        };
        Some(KeptEnds { starts: kept(self.starts), goals: kept(self.goals) })
            .filter(|kept| !kept.starts.is_empty() && !kept.goals.is_empty())
    }
}

/// What is left of some [`EndSets`].
#[derive(Clone, Debug)]
pub(crate) struct KeptEnds<'a> {
    starts: Cow<'a, [Cell]>,
    goals: Cow<'a, [Cell]>,
}

impl KeptEnds<'_> {
    pub(crate) fn as_sets(&self) -> EndSets<'_> {
        EndSets { starts: &self.starts, goals: &self.goals }
    }
}

/// The cells in which a route may not start or end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forbidden<'a> {
    pub(crate) walls: &'a Mask,
    pub(crate) hazards: Option<&'a Mask>,
    pub(crate) cell_size: CellSize,
}

impl Forbidden<'_> {
    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.walls.contains(cell) || self.hazards.is_some_and(|hazards| hazards.contains(cell))
    }

    /// No route, if there are starts or goals and all of them are forbidden.
    pub(crate) fn admit(self, ends: EndSets<'_>) -> Outcome<()> {
        let all_forbidden = |cells: &[Cell]| {
            cells.first().copied().filter(|_| cells.iter().all(|&cell| self.contains(cell)))
        };
        if let Some(start) = all_forbidden(ends.starts) {
            return Err(NoRoute::StartBlocked { nearest_open: self.nearest_open(start) });
        }
        all_forbidden(ends.goals).map_or(Ok(()), |goal| {
            Err(NoRoute::GoalBlocked { nearest_open: self.nearest_open(goal) })
        })
    }

    fn nearest_open(self, cell: Cell) -> Option<Cell> {
        let rows = self.walls.shape().rows();
        let (mut nearest, mut distance) = (None, f64::INFINITY);
        for away in 0..rows {
            if self.cell_size.span(away as f64, 0.0) >= distance {
                break;
            }
            let above_and_below =
                [cell.row.checked_sub(away), Some(cell.row + away).filter(|&row| row < rows)];
            for row in above_and_below.into_iter().flatten() {
                for col in self.open_beside(Cell::new(row, cell.col)) {
                    let span = self.cell_size.span(away as f64, col.abs_diff(cell.col) as f64);
                    if span < distance {
                        (nearest, distance) = (Some(Cell::new(row, col)), span);
                    }
                }
            }
        }
        nearest
    }

    /// The nearest open column on each side of `cell`, its own included.
    fn open_beside(self, cell: Cell) -> impl Iterator<Item = usize> {
        let cols = self.walls.shape().cols();
        let open = |word: usize| {
            let hazards = self.hazards.map_or(0, |hazards| hazards.row_word(cell.row, word));
            !(self.walls.row_word(cell.row, word) | hazards) & low_bits(cols - 64 * word)
        };
        let before = |word: usize| low_bits(cell.col.saturating_sub(64 * word));
        let left = (0..=cell.col / 64).rev().find_map(|word| {
            Some(64 * word + (open(word) & before(word)).checked_ilog2()? as usize)
        });
        let right = (cell.col / 64..cols.div_ceil(64)).find_map(|word| {
            let bits = open(word) & !before(word);
            (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
        });
        left.into_iter().chain(right)
    }
}
