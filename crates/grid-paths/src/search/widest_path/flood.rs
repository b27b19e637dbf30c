//! One end's flood: what it has reached, and where it was stopped.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, push, simd};
use grid_core::{Cell, Error, dispatch};

use super::threshold::Threshold;
use crate::bitboard::{
    Bit, Bits, BlockCoord, Board, Boards, Planes, Side, Tiling, any, each_side, flood, load,
};
use crate::model::capacity::{Capacities, Rank};

/// A round that has compared this many blocks with the floor is likely to need those beside them too.
const LONG_ROUND: usize = 1 << 12;
/// It then compares this many at a time, which reads memory in order.
const RUN: usize = 16;

/// A block where a kept flood was stopped, and the best rank that stopped it there.
#[derive(Clone, Copy, Debug)]
struct Boundary {
    block: u32,
    rank: Rank,
}

/// What a block held before this round.
#[derive(Clone, Copy, Debug)]
struct Saved {
    block: u32,
    seen: Board,
}

/// Which of a flood's lists hold a block.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Marks {
    is_logged: bool,
    is_kept: bool,
}

/// It has cache lines to itself, as two threads each write to one.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Flood {
    /// What the buffers were made for.
    tiling: Option<Tiling>,
    /// The cells that it has reached.
    seen: Boards<1>,
    /// The cells at or above the floor. During a round, only the blocks of `log` are up to date.
    open: Boards<1>,
    marks: Buffer<Marks>,
    target: BlockCoord,
    stack: Vec<u32>,
    /// The blocks that this round has compared with the floor.
    log: Vec<u32>,
    /// What those of them that are kept held before it.
    saved: Vec<Saved>,
    /// The blocks that have gained cells since they were last checked against the other flood.
    grown: Vec<u32>,
    /// The blocks of the rounds that were kept.
    kept: Vec<u32>,
    boundary: Vec<Boundary>,
}

impl Flood {
    fn fit(&mut self, tiling: Tiling) -> Result<(), Error> {
        let len = tiling.len();
        if self.tiling != Some(tiling) {
            let (seen, open) = (Boards::empty(len)?, Boards::empty(len)?);
            *self = Self {
                tiling: Some(tiling),
                seen,
                open,
                marks: Buffer::zeroed(len)?,
                ..Self::default()
            };
        }
        Ok(())
    }

    /// Forgets the last search.
    pub(super) fn reset(&mut self, tiling: Tiling) -> Result<(), Error> {
        self.fit(tiling)?;
        self.undo();
        for block in self.kept.drain(..).map(|block| block as usize) {
            (self.seen[block], self.marks[block]) = (Default::default(), Marks::zeroed());
        }
        self.boundary.clear();
        Ok(())
    }

    /// Starts a round from `sources`, and from wherever the new floor lets the flood past its boundary.
    pub(super) fn start(
        &mut self,
        threshold: &Threshold<'_>,
        sources: &[Cell],
        target: BlockCoord,
    ) -> Result<(), Error> {
        self.target = target;
        self.stack.clear();
        for boundary in self.boundary.iter().filter(|boundary| boundary.rank >= threshold.floor) {
            push(&mut self.stack, boundary.block)?;
        }
        dispatch!(simd::level(), simd => self.seed(simd, threshold, sources))
    }

    #[inline(always)]
    fn seed<S: Simd>(
        &mut self,
        simd: S,
        threshold: &Threshold<'_>,
        sources: &[Cell],
    ) -> Result<(), Error> {
        for &source in sources {
            self.visit(
                simd,
                threshold,
                threshold.tiling.block_of(source),
                &Bit::of(source).alone(),
            )?;
        }
        Ok(())
    }

    /// Visits up to so many blocks, depth first toward the target.
    pub(super) fn spread(&mut self, threshold: &Threshold<'_>, visits: usize) -> Result<(), Error> {
        dispatch!(simd::level(), simd => self.spread_with(simd, threshold, visits))
    }

    #[inline(always)]
    fn spread_with<S: Simd>(
        &mut self,
        simd: S,
        threshold: &Threshold<'_>,
        visits: usize,
    ) -> Result<(), Error> {
        for _ in 0..visits {
            let Some(block) = self.stack.pop() else { break };
            self.visit(simd, threshold, block as usize, &Board::default())?;
        }
        Ok(())
    }

    pub(super) fn is_in_long_round(&self) -> bool {
        self.log.len() >= LONG_ROUND
    }

    pub(super) fn is_enclosed(&self) -> bool {
        self.stack.is_empty()
    }

    /// Whether `other` has a cell that this flood has gained since it was last asked.
    pub(super) fn check_touch(&mut self, other: &Self) -> bool {
        self.grown.drain(..).map(|block| block as usize).any(|block| {
            // The marks are far smaller than the boards, which are in another core's cache.
            let Marks { is_logged, is_kept } = other.marks[block];
            let mut rows = self.seen[block][0].iter().zip(&other.seen[block][0]);
            (is_logged || is_kept) && rows.any(|(own, others)| own & others != 0)
        })
    }

    /// Floods one block from its neighbours, and from `sources`.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        threshold: &Threshold<'_>,
        index: usize,
        sources: &Board,
    ) -> Result<(), Error> {
        let tiling = threshold.tiling;
        let coord = tiling.coord(index);
        if !tiling.contains(coord) {
            return Ok(());
        }
        if !self.marks[index].is_logged {
            self.log_and_fill(threshold, coord)?;
        }
        let seen = self.seen(simd, index);
        let unseen = load(simd, &self.open[index][0]) & !seen;
        let entering = (self.halo(simd, threshold, index) | load(simd, sources)) & unseen;
        let fresh = match (any(entering), any(!unseen)) {
            (false, _) => return Ok(()),
            (true, false) => unseen,
            _ if threshold.diagonal => flood_diagonally(entering, unseen),
            _ => flood(entering, [unseen; 4]),
        };
        self.seen[index] = [(seen | fresh).to_array()];
        push(&mut self.grown, index as u32)?;

        if threshold.wrap.is_joined() {
            self.offer_across_seam(threshold, index, fresh.to_array())?;
        }
        let mut landed = each_side!(side => side.across(fresh));
        if threshold.diagonal {
            for (along, across) in [
                (Side::Down, Side::Right),
                (Side::Down, Side::Left),
                (Side::Up, Side::Right),
                (Side::Up, Side::Left),
            ] {
                self.offer(
                    tiling.beside(tiling.beside(index, along), across),
                    across.across(along.across(fresh)),
                )?;
                landed[along as usize] |= across.within(along.across(fresh));
                landed[across as usize] |= along.within(across.across(fresh));
            }
        }
        for side in coord.sides_toward(self.target) {
            self.offer(tiling.beside(index, side), landed[side as usize])?;
        }
        Ok(())
    }

    #[inline(never)]
    fn offer_across_seam(
        &mut self,
        threshold: &Threshold<'_>,
        block: usize,
        fresh: Board,
    ) -> Result<(), Error> {
        for (_, cell) in threshold.across_seam(block).filter(|(bit, _)| bit.is_in(&fresh)) {
            let other = threshold.tiling.block_of(cell) as u32;
            if !self.has_seen(threshold.tiling, cell) && self.stack.last() != Some(&other) {
                push(&mut self.stack, other)?;
            }
        }
        Ok(())
    }

    /// The cells of `block` that the flood is next to across the seam.
    #[inline(never)]
    fn halo_across_seam(&self, threshold: &Threshold<'_>, block: usize) -> Board {
        let mut halo = Board::default();
        for (bit, cell) in threshold.across_seam(block) {
            halo[bit.row()] |= u16::from(self.has_seen(threshold.tiling, cell)) << bit.col();
        }
        halo
    }

    fn has_seen(&self, tiling: Tiling, cell: Cell) -> bool {
        Bit::of(cell).is_in(&self.seen[tiling.block_of(cell)][0])
    }

    /// Logs the block at `coord`, and finds its open cells.
    #[inline(never)]
    fn log_and_fill(&mut self, threshold: &Threshold<'_>, coord: BlockCoord) -> Result<(), Error> {
        let (tiling, len) = (threshold.tiling, if self.is_in_long_round() { RUN } else { 1 });
        let first = BlockCoord { col: coord.col / len * len, ..coord };
        let index = tiling.block_at(first);
        let run = index..index + len.min(tiling.cols() - first.col);
        for block in run.clone() {
            if !self.marks[block].is_logged {
                push(&mut self.log, block as u32)?;
                self.marks[block].is_logged = true;
                if self.marks[block].is_kept {
                    push(
                        &mut self.saved,
                        Saved { block: block as u32, seen: self.seen[block][0] },
                    )?;
                }
            }
        }
        threshold.fill(first, &mut self.open[run]);
        Ok(())
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, block: usize, cells: Bits<S>) -> Result<(), Error> {
        if any(cells & !self.seen(cells.simd, block)) {
            push(&mut self.stack, block as u32)
        } else {
            Ok(())
        }
    }

    /// Takes back this round.
    pub(super) fn undo(&mut self) {
        for block in self.log.drain(..).map(|block| block as usize) {
            (self.seen[block], self.marks[block].is_logged) = (Default::default(), false);
        }
        for Saved { block, seen } in self.saved.drain(..) {
            self.seen[block as usize] = [seen];
        }
        self.grown.clear();
    }

    /// Makes an enclosed flood's round final, and gives the best rank on its boundary.
    pub(super) fn keep(&mut self, threshold: &Threshold<'_>) -> Result<Option<Rank>, Error> {
        self.boundary.retain(|boundary| boundary.rank < threshold.floor);
        dispatch!(simd::level(), simd => self.find_boundary(simd, threshold))?;
        for block in self.log.drain(..) {
            let marks = &mut self.marks[block as usize];
            marks.is_logged = false;
            if !marks.is_kept {
                push(&mut self.kept, block)?;
                marks.is_kept = true;
            }
        }
        self.saved.clear();
        Ok(self.boundary.iter().map(|boundary| boundary.rank).max())
    }

    #[inline(always)]
    fn find_boundary<S: Simd>(&mut self, simd: S, threshold: &Threshold<'_>) -> Result<(), Error> {
        for &block in &self.log {
            let index = block as usize;
            let stopped = self.halo(simd, threshold, index) & !self.seen(simd, index);
            if any(stopped)
                && let Some(rank) = best_rank(
                    threshold.capacities,
                    threshold.tiling.coord(index),
                    stopped.to_array(),
                )
            {
                push(&mut self.boundary, Boundary { block, rank })?;
            }
        }
        Ok(())
    }

    /// Compares every block with the floor, between rounds.
    pub(super) fn open_blocks(
        &mut self,
        threshold: &Threshold<'_>,
    ) -> Result<Planes<'_, 1>, Error> {
        let tiling = threshold.tiling;
        self.fit(tiling)?;
        tiling.for_each_row(&mut self.open, |row, blocks| {
            threshold.fill(BlockCoord { row, col: 0 }, blocks)
        })?;
        Ok(Planes { tiling, blocks: &self.open })
    }

    #[inline(always)]
    fn seen<S: Simd>(&self, simd: S, block: usize) -> Bits<S> {
        load(simd, &self.seen[block][0])
    }

    /// The cells of `block` that the flood has reached, or is next to.
    #[inline(always)]
    pub(super) fn halo<S: Simd>(
        &self,
        simd: S,
        threshold: &Threshold<'_>,
        block: usize,
    ) -> Bits<S> {
        let tiling = threshold.tiling;
        let (below, above) = (tiling.beside(block, Side::Down), tiling.beside(block, Side::Up));
        let wide = self.widened(simd, block);
        let [own, below, above] = match threshold.diagonal {
            true => [wide, self.widened(simd, below), self.widened(simd, above)],
            false => [self.seen(simd, block), self.seen(simd, below), self.seen(simd, above)],
        };
        let halo = wide | Side::Down.neighbours(own, below) | Side::Up.neighbours(own, above);
        if threshold.wrap.is_joined() {
            halo | load(simd, &self.halo_across_seam(threshold, block))
        } else {
            halo
        }
    }

    /// The cells of `block` that the flood has reached, or is beside in their row.
    #[inline(always)]
    fn widened<S: Simd>(&self, simd: S, block: usize) -> Bits<S> {
        let own = self.seen(simd, block);
        own | Side::Right.neighbours(own, self.seen(simd, block + 1))
            | Side::Left.neighbours(own, self.seen(simd, block - 1))
    }
}

/// The best rank among `cells` of the block at `coord`, other than walls.
#[inline(never)]
fn best_rank(capacities: &Capacities<'_>, coord: BlockCoord, cells: Board) -> Option<Rank> {
    let (cells, walls) = (Bit::each_in(cells).map(|bit| coord.cell(bit)), capacities.walls);
    capacities.highest(cells.filter(|&cell| walls.shape().contains(cell) && !walls.contains(cell)))
}

#[inline(always)]
fn flood_diagonally<S: Simd>(mut cells: Bits<S>, open: Bits<S>) -> Bits<S> {
    loop {
        let wide = cells | Side::Right.within(cells) | Side::Left.within(cells);
        let grown = (wide | Side::Down.within(wide) | Side::Up.within(wide)) & open;
        if !any(grown ^ cells) {
            return cells;
        }
        cells = grown;
    }
}
