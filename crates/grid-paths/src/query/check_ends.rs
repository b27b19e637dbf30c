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
            let nearest = Ruler::at(terrain, cell).nearest(f64::INFINITY, |at| !self.contains(at));
            return nearest.ok()?.first().copied();
        }
        let (shape, [slice, row, col]) = (self.walls.shape(), cell.axes());
        let (mut nearest, mut distance) = (None, f64::INFINITY);
        let away = |axes: [usize; 3]| self.cell_size.distance(cell, cell.with_axes(axes));
        for slice in outward(slice, shape.slices()) {
            for row in outward(row, shape.rows()) {
                if away([slice, row, col]) >= distance {
                    break;
                }
                for col in self.open_beside(slice * shape.rows() + row, col) {
                    if away([slice, row, col]) < distance {
                        distance = away([slice, row, col]);
                        nearest = Some(cell.with_axes([slice, row, col]));
                    }
                }
            }
        }
        nearest
    }

    /// The nearest open column on each side of `col`, itself included, in a `row` of the stacked grid.
    fn open_beside(self, row: usize, col: usize) -> impl Iterator<Item = usize> {
        let cols = self.walls.shape().cols();
        let open = |word: usize| {
            let hazards = self.hazards.map_or(0, |hazards| hazards.row_word(row, word));
            !(self.walls.row_word(row, word) | hazards) & low_bits(cols - 64 * word)
        };
        let before = |word: usize| low_bits(col.saturating_sub(64 * word));
        let left = (0..=col / 64).rev().find_map(|word| {
            Some(64 * word + (open(word) & before(word)).checked_ilog2()? as usize)
        });
        let right = (col / 64..cols.div_ceil(64)).find_map(|word| {
            let bits = open(word) & !before(word);
            (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
        });
        left.into_iter().chain(right)
    }
}

/// The positions of an axis of this `len`, from the nearest to `at` to the farthest.
fn outward(at: usize, len: usize) -> impl Iterator<Item = usize> {
    let both = move |away: usize| {
        [at.checked_sub(away), Some(at + away).filter(|&it| away > 0 && it < len)]
    };
    (0..len).flat_map(both).flatten()
}
