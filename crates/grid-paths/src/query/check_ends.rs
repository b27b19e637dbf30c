//! Whether a route can start and end where it is asked to.

use grid_core::internal::low_bits;
use grid_core::{Cell, CellSize, Mask, Terrain};

use crate::model::ends::Ends;
use crate::model::outcome::{NoRoute, Outcome};
use crate::model::ruler::Ruler;

/// The cells in which a route may not start or end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forbidden<'a> {
    pub(crate) walls: &'a Mask,
    pub(crate) hazards: Option<&'a Mask>,
    pub(crate) cell_size: CellSize,
    /// It is there on the ground.
    pub(crate) curved: Option<&'a Terrain>,
}

impl Forbidden<'_> {
    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.walls.contains(cell) || self.hazards.is_some_and(|hazards| hazards.contains(cell))
    }

    /// No route, if either end is forbidden.
    pub(crate) fn check_ends(self, Ends { start, goal }: Ends) -> Outcome<()> {
        match (self.contains(start), self.contains(goal)) {
            (true, _) => Err(NoRoute::StartBlocked { nearest_open: self.nearest_open(start) }),
            (_, true) => Err(NoRoute::GoalBlocked { nearest_open: self.nearest_open(goal) }),
            _ => Ok(()),
        }
    }

    pub(crate) fn nearest_open(self, cell: Cell) -> Option<Cell> {
        if let Some(terrain) = self.curved {
            let nearest =
                Ruler::new(terrain, cell.into()).nearest(f64::INFINITY, |at| !self.contains(at));
            return nearest.ok()?.first().copied();
        }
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
