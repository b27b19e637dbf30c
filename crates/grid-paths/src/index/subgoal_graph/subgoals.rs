//! Where the subgoals are, and which of them a cell sees.

use grid_core::internal::{Buffer, low_bits, push, simd};
use grid_core::{Cell, Error, Mask, dispatch};

use super::pruning::{Bearing, COMPASS};
use crate::index::bitgrid::{BitGrid, Until};
use crate::model::canonical::Run;
use crate::model::octile::Octile;
use crate::model::offset::Offset;

/// Lengths in the index fit 32 bits.
pub(super) const UNITS: Octile = Octile::NARROW;

/// 8×8 cells, row by row.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
struct Block {
    subgoals: u64,
    /// The number of the first subgoal among them.
    first: u32,
}

/// A subgoal that is *direct-h-reachable*: every octile-shortest route to it is clear, and passes no
/// other subgoal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reachable {
    pub(super) subgoal: u32,
    pub(super) length: u32,
    pub(super) bearing: Bearing,
}

/// The subgoals of a map: the open cells that touch a blocked one only at a point.
#[derive(Debug)]
pub(super) struct Subgoals {
    /// By number. Numbers run block by block, so that near subgoals are near in memory.
    pub(super) cells: Vec<Cell>,
    blocks: Buffer<Block>,
    blocks_across: usize,
    /// The open cells that are not subgoals.
    plain: BitGrid,
}

impl Subgoals {
    /// `None` if there are more than `most`.
    pub(super) fn find(blocked: &Mask, most: usize) -> Result<Option<Self>, Error> {
        let shape = blocked.shape();
        let blocks_across = shape.cols().div_ceil(8);
        let mut blocks = Buffer::<Block>::zeroed(shape.rows().div_ceil(8) * blocks_across)?;
        let plain = BitGrid::new(shape, |row, word| {
            let subgoals = subgoals_in(blocked, row, word);
            let blocks = &mut blocks[row / 8 * blocks_across..][..blocks_across];
            for (block, byte) in blocks[8 * word..].iter_mut().zip(subgoals.to_le_bytes()) {
                block.subgoals |= u64::from(byte) << (row % 8 * 8);
            }
            !(blocked.row_word(row, word) | subgoals)
        })?;
        let mut cells = Vec::new();
        for (place, block) in blocks.iter_mut().enumerate() {
            block.first = cells.len() as u32;
            let mut rest = block.subgoals;
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                push(
                    &mut cells,
                    Cell::new(
                        place / blocks_across * 8 + bit / 8,
                        place % blocks_across * 8 + bit % 8,
                    ),
                )?;
                rest &= rest - 1;
            }
            if cells.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(Self { cells, blocks, blocks_across, plain }))
    }

    /// The number of the subgoal at `cell`, if there is one.
    #[inline(always)]
    pub(super) fn number(&self, cell: Cell) -> Option<u32> {
        let Block { subgoals, first } =
            self.blocks[cell.row / 8 * self.blocks_across + cell.col / 8];
        let up_to_cell = subgoals << (63 - cell.row % 8 * 8 - cell.col % 8);
        (up_to_cell >> 63 != 0).then(|| first + up_to_cell.count_ones() - 1)
    }

    /// Fills `seen` with what `from` sees, in order of bearing.
    pub(super) fn direct_h_reachable(
        &self,
        open: &BitGrid,
        from: Cell,
        seen: &mut Vec<Reachable>,
    ) -> Result<(), Error> {
        seen.clear();
        let mut view = View { subgoals: self, open, from, seen };
        let clear = |side: usize| {
            self.plain.scan(from, COMPASS[2 * side], Until::Closed, usize::MAX).steps - 1
        };
        let clear = [clear(0), clear(1), clear(2), clear(3)];
        // There is no vector code here, but the newer levels also count bits in one instruction.
        dispatch!(simd::level(), _ => {
            view.quarter::<0>(clear)?;
            view.quarter::<1>(clear)?;
            view.quarter::<2>(clear)?;
            view.quarter::<3>(clear)
        })
    }
}

struct View<'a> {
    subgoals: &'a Subgoals,
    open: &'a BitGrid,
    from: Cell,
    seen: &'a mut Vec<Reachable>,
}

impl View<'_> {
    /// Looks from one side, which has so many `clear` cells, up to the next.
    #[inline(always)]
    fn quarter<const SIDE: usize>(&mut self, clear: [usize; 4]) -> Result<(), Error> {
        let (left, step, right) =
            (COMPASS[2 * SIDE], COMPASS[2 * SIDE + 1], COMPASS[(2 * SIDE + 2) % 8]);
        let bearing = |turn: u8| Bearing::new(4 * SIDE as u8 + turn);
        let (mut on_left, mut on_right) = (clear[SIDE], clear[(SIDE + 1) % 4]);
        self.note(Run { step: left, count: on_left + 1 }.from(self.from), bearing(0))?;
        let (first, mut cell) = (self.seen.len(), self.from);
        // Beside a cell that is clear on both hands, only the next can be in the way.
        while (on_left > 0 && on_right > 0) || self.open.allows(cell, step) {
            cell = step.from(cell);
            if !self.subgoals.plain.is_open(cell) {
                self.note(cell, bearing(2))?;
                break;
            }
            on_left = self.look(cell, left, on_left, bearing(1))?;
            on_right = self.look(cell, right, on_right, bearing(3))?;
        }
        self.seen[first..].sort_by_key(|reachable| reachable.bearing);
        Ok(())
    }

    /// The clear cells ahead, up to `limit`: what lies past an earlier stop is as near by way of it.
    #[inline(always)]
    fn look(
        &mut self,
        cell: Cell,
        step: Offset,
        limit: usize,
        bearing: Bearing,
    ) -> Result<usize, Error> {
        if limit == 0 {
            return Ok(0);
        }
        let stop = self.subgoals.plain.scan(cell, step, Until::Closed, limit);
        if stop.is_open {
            return Ok(limit);
        }
        self.note(Run { step, count: stop.steps }.from(cell), bearing)?;
        Ok(stop.steps - 1)
    }

    #[inline(always)]
    fn note(&mut self, cell: Cell, bearing: Bearing) -> Result<(), Error> {
        if self.open.is_open(cell)
            && let Some(subgoal) = self.subgoals.number(cell)
        {
            push(
                self.seen,
                Reachable { subgoal, length: UNITS.between(self.from, cell) as u32, bearing },
            )?;
        }
        Ok(())
    }
}

/// The subgoals among columns `64 * word..` of `row`.
fn subgoals_in(blocked: &Mask, row: usize, word: usize) -> u64 {
    let shape = blocked.shape();
    let inside = low_bits(shape.cols() - 64 * word);
    // Each cell, its left neighbour and its right neighbour. Outside the grid, nothing counts as blocked.
    let beside = |row: usize| {
        let own = blocked.row_word(row, word);
        let before = word > 0 && blocked.contains(Cell::new(row, 64 * word - 1));
        let after = blocked.contains(Cell::new(row, 64 * word + 64));
        [own, own << 1 | u64::from(before), own >> 1 | u64::from(after) << 63]
    };
    let [own, left, right] = beside(row);
    let rows = [row.wrapping_sub(1), row + 1].into_iter().filter(|&row| row < shape.rows());
    let touching = rows.map(beside).fold(0, |touching, [facing, far_left, far_right]| {
        touching | !facing & (far_left & !left | far_right & !right)
    });
    touching & !own & inside
}
