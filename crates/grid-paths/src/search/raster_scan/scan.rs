//! The scans themselves.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use grid_core::internal::{Buffer, CELLS_PER_REPORT, PARALLEL_CELLS, for_each, ones, simd};
use grid_core::{Corners, Error, Grid, Stage, dispatch};

use super::pending::{CHUNK, Heading, Lowered, Pending, Span};
use super::rows::Rows;
use crate::collections::prefetch::prefetch;
use crate::model::offset::offset;
use crate::model::problem::Problem;
use crate::model::sources::Source;
use crate::search::fallback::{Attempt, Fallback};

/// The horizon moves on by at least this many steps. It goes farther while few costs fall twice.
const LEAST_STEPS_PER_ROUND: f64 = 64.0;
/// A cost falls only by more than this share of the shortest step. Otherwise the same steps, summed
/// in another order, would keep lowering it by its last bit. No cost is out by more than this share.
const LEAST_GAIN: f64 = 1.0 / (1u64 << 32) as f64;
/// Work is counted in visits to a chunk, and turning to a span takes about this many.
const WORK_PER_SPAN: usize = 6;
/// Past this much work for each cell that is reached, as in a maze, Δ-stepping is quicker.
const WORK_PER_CELL: usize = 4;

/// Every cell's least cost, for a problem with no goal: infinite out of reach, and past the budget.
pub(crate) fn surface(problem: &Problem<'_>) -> Attempt<Grid<f64>> {
    let (shape, budget) = (problem.shape(), problem.budget);
    let mut costs = Buffer::zeroed(shape.area())?;
    for_each(shape.area(), costs.chunks_mut(PARALLEL_CELLS), |costs| {
        costs.fill(f64::INFINITY);
        problem.monitor.report(Stage::Searching, 0, 1)
    })?;
    let mut scan = Scan::new(problem, &mut costs)?;
    if dispatch!(simd::level(), simd => scan.run(simd))?.is_err() {
        return Ok(Err(Fallback));
    }
    if budget.is_finite() {
        costs
            .iter_mut()
            .for_each(|cost| *cost = if *cost <= budget { *cost } else { f64::INFINITY });
    }
    Grid::from_buffer(shape, costs).map(Ok)
}

struct Scan<'a> {
    problem: &'a Problem<'a>,
    rows: Rows<'a>,
    /// The costs of a step along a row, along a column and diagonally. The last may be infinite.
    across: f64,
    down: f64,
    diagonal: f64,
    least_gain: f64,
    heading: Heading,
    horizon: f64,
    /// No deferred chunk has a fallen cost below this.
    least_deferred: f64,
    pending: Pending,
    reached: usize,
    work: usize,
}

impl<'a> Scan<'a> {
    fn new(problem: &'a Problem<'a>, costs: &'a mut [f64]) -> Result<Self, Error> {
        let (cols, neighbourhood) = (problem.shape().cols(), problem.neighbourhood);
        let cost =
            |rows, cols| problem.cost_model.least_rate() * neighbourhood.length(offset(rows, cols));
        let (across, down) = (cost(0, 1), cost(1, 0));
        let mut scan = Self {
            problem,
            rows: Rows { cols, costs, blocked: problem.blocked },
            across,
            down,
            diagonal: if neighbourhood.offsets().contains(&offset(1, 1)) {
                cost(1, 1)
            } else {
                f64::INFINITY
            },
            least_gain: LEAST_GAIN * across.min(down),
            heading: Heading::Down,
            horizon: f64::NEG_INFINITY,
            least_deferred: f64::INFINITY,
            pending: Pending::new(problem.shape())?,
            reached: 0,
            work: 0,
        };
        for Source { cell, cost, .. } in problem.sources.iter() {
            let known = &mut scan.rows.costs[cell.row * cols + cell.col];
            scan.reached += usize::from(std::mem::replace(known, known.min(cost)).is_infinite());
            scan.defer(cost, cell.row, cell.col / CHUNK)?;
        }
        Ok(scan)
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) -> Attempt<()> {
        let (mut steps, mut next_report) = (LEAST_STEPS_PER_ROUND, 0);
        while self.least_deferred.is_finite() && self.least_deferred <= self.problem.budget {
            let least = std::mem::replace(&mut self.least_deferred, f64::INFINITY);
            self.horizon = self.problem.budget.min(least + steps * self.across.max(self.down));
            self.pending.resume();
            let (work_before, reached_before) = (self.work, self.reached);
            while let Some(heading) = self.pending.heading() {
                self.heading = heading;
                while let Some((span, due)) = self.pending.pop(heading) {
                    let mut lowered = self.lower_from_row_before(simd, span, due.entered);
                    lowered.include(due.resumed);
                    self.pass_on(simd, span, lowered)?;
                    self.work += WORK_PER_SPAN + (due.entered | due.resumed).count_ones() as usize;
                    if self.work >= next_report {
                        self.problem.monitor.report(
                            Stage::Searching,
                            self.reached,
                            self.rows.costs.len(),
                        )?;
                        next_report = self.work + CELLS_PER_REPORT;
                        if self.work > WORK_PER_CELL * (self.reached + CELLS_PER_REPORT) {
                            return Ok(Err(Fallback));
                        }
                    }
                }
            }
            let is_efficient = self.work - work_before < self.reached - reached_before;
            steps = (steps * if is_efficient { 1.5 } else { 0.5 }).max(LEAST_STEPS_PER_ROUND);
        }
        Ok(Ok(()))
    }

    /// Relaxes the steps into some `chunks` of `span` from the row before it in the scan.
    #[inline(always)]
    fn lower_from_row_before<S: Simd>(&mut self, simd: S, span: Span, chunks: u64) -> Lowered {
        let row = span.row;
        let before = if self.heading == Heading::Down { row.wrapping_sub(1) } else { row + 1 };
        let (mut lowered, never) = (Lowered::default(), f64x8::splat(simd, f64::INFINITY));
        let cuts_corners = self.problem.neighbourhood.corners == Corners::Cut;
        for chunk in ones(chunks) {
            let col = (span.first_chunk + chunk) * CHUNK;
            let (here, from) = (row * self.rows.cols + col, before * self.rows.cols + col);
            // The rows ahead lie too far away for the CPU to foresee.
            prefetch(simd, self.rows.costs, (3 * here).wrapping_sub(2 * from));
            let (mut straight, mut left, mut right) = (
                self.rows.load(simd, from),
                self.rows.load(simd, from.wrapping_sub(1)),
                self.rows.load(simd, from + 1),
            );
            // Bit 0 is the cell left of the chunk. A blocked cell that a step leaves has no cost.
            let open = self.rows.open_around(row, col);
            let beside = if cuts_corners { !0 } else { self.rows.open_around(before, col) >> 1 };
            if open != 0x3FF || beside & 0xFF != 0xFF {
                let sides = if cuts_corners { self.rows.inside_around(col) } else { open };
                straight = mask64x8::from_bitmask(simd, open >> 1).select(straight, never);
                left = mask64x8::from_bitmask(simd, open >> 1 & beside & sides).select(left, never);
                right = mask64x8::from_bitmask(simd, open >> 1 & beside & sides >> 2)
                    .select(right, never);
            }
            let (known, candidate) = (
                self.rows.load(simd, here),
                (straight + self.down).min(left.min(right) + self.diagonal),
            );
            let better = (candidate + self.least_gain).simd_lt(known);
            let cells = better.to_bitmask();
            if cells != 0 {
                self.reached += (cells & known.simd_eq(never).to_bitmask()).count_ones() as usize;
                self.rows.store(here, better.select(candidate, known));
                lowered.chunks |= 1 << chunk;
                lowered.first_cells |= (cells & 1) << chunk;
                lowered.last_cells |= (cells >> 7) << chunk;
            }
        }
        lowered
    }

    /// Relaxes the steps along the row from the `lowered` chunks, and makes their neighbours above and
    /// below due. Those that lie past the horizon are deferred instead.
    #[inline(always)]
    fn pass_on<S: Simd>(&mut self, simd: S, span: Span, mut lowered: Lowered) -> Result<(), Error> {
        let (row, mut leftwards) = (span.row, 0u64);
        for chunk in ones(lowered.chunks) {
            let col = (span.first_chunk + chunk) * CHUNK;
            let (here, open) = (row * self.rows.cols + col, self.rows.open_around(row, col));
            let costs = self.rows.load(simd, here);
            if costs.simd_le(f64x8::splat(simd, self.horizon)).to_bitmask() & open >> 1 == 0 {
                self.defer(costs.reduce_min().max(self.horizon.next_up()), row, col / CHUNK)?;
                lowered.chunks &= !(1 << chunk);
                continue;
            }
            let next = costs + (self.across + self.least_gain);
            let left = next.simd_lt(self.rows.load(simd, here.wrapping_sub(1))).to_bitmask()
                & open
                & open >> 1;
            let right =
                next.simd_lt(self.rows.load(simd, here + 1)).to_bitmask() & open >> 1 & open >> 2;
            if left | right != 0 {
                lowered.include(1 << chunk);
                leftwards |= u64::from(left != 0) << chunk;
                ones(right).try_for_each(|cell| self.lower_along_row(row, col + cell, 1))?;
            }
        }
        // From the right, so that no cell is passed twice.
        for chunk in ones(leftwards.reverse_bits()).map(|reversed| 63 - reversed) {
            let first = (span.first_chunk + chunk) * CHUNK;
            (first..self.rows.cols.min(first + CHUNK))
                .rev()
                .try_for_each(|col| self.lower_along_row(row, col, -1))?;
        }
        self.pending.mark(span, lowered);
        Ok(())
    }

    /// Lowers the costs along `row` from `col` on, in one direction, for as long as they fall or until
    /// a chunk past the horizon.
    #[inline]
    fn lower_along_row(
        &mut self,
        row: usize,
        mut col: usize,
        direction: isize,
    ) -> Result<(), Error> {
        let (first, mut chunk) = (row * self.rows.cols, col / CHUNK);
        let mut cost = self.rows.costs[first + col];
        loop {
            (col, cost) = (col.wrapping_add_signed(direction), cost + self.across);
            if col >= self.rows.cols
                || cost + self.least_gain >= self.rows.costs[first + col]
                || self.rows.blocked.bit(first + col)
            {
                return Ok(());
            }
            self.reached += usize::from(
                std::mem::replace(&mut self.rows.costs[first + col], cost).is_infinite(),
            );
            if std::mem::replace(&mut chunk, col / CHUNK) != chunk {
                if cost > self.horizon {
                    return self.defer(cost, row, chunk);
                }
                let mut lowered = Lowered::default();
                lowered.include(1 << (chunk % 64));
                self.pending.mark(Span::of(row, chunk), lowered);
                self.work += WORK_PER_SPAN;
            }
        }
    }

    fn defer(&mut self, cost: f64, row: usize, chunk: usize) -> Result<(), Error> {
        self.least_deferred = self.least_deferred.min(cost);
        self.pending.defer(self.heading, row, chunk)
    }
}
