//! Follows corridors that are one cell wide from cell to cell. A window would take many times as long to copy.

use std::sync::atomic::AtomicU64;

use grid_core::Cell;
use grid_core::internal::ones;

use super::agenda::Call;
use super::costs::{Part, TiledCosts};
use super::stencil::Keys;
use super::tiling::{Frame, Run};
use super::window::Lowered;
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;

/// With more lowered cells than this at once, a window is quicker.
const FEW: usize = 16;
/// So it is after this many, as a tile with many loops may have its cells lowered again and again.
const MOST: usize = 1000;

/// Passes on what it can of the `lowered` costs of a flat tile, and gives the rest. `calls` gets each other tile
/// that it comes to.
pub(super) fn follow(
    stencil: &dyn Keys,
    costs: &TiledCosts,
    frame: &Frame,
    lowered: Lowered,
    calls: &mut Vec<Call>,
) -> Lowered {
    let (problem, [_, rows, cols]) = (stencil.problem(), lowered.0);
    if problem.shape().is_volume() || (rows.count_ones() * cols.count_ones()) as usize > FEW {
        return lowered;
    }
    let (part, own) = (costs.opened(frame.own_part()), [frame.own(1), frame.own(2)]);
    let mut front = Front {
        stencil,
        problem,
        costs,
        part,
        own,
        calls,
        queue: [Head::default(); FEW],
        queued: 0,
        open: None,
    };
    frame.for_cells(lowered, |[_, row, col]| front.push(Head { row, col, back: 0 }));
    let (mut done, mut rest) = (0, Lowered::default());
    while done < front.queued {
        let head @ Head { row, col, back } = front.queue[done % FEW];
        done += 1;
        let (cell, cost) = (front.cell(row, col), part.load(front.stored(row, col)));
        if cost == f64::INFINITY {
            continue;
        }
        let ways = problem.neighbourhood.legal_steps(problem.blocked, cell);
        if !problem.is_narrow(ways) || front.queued - done + 4 > FEW || done > MOST {
            rest |= Lowered::at([0, own[0].at + row, own[1].at + col]);
            continue;
        }
        for way in ones((ways & !back).into()) {
            let next = problem.neighbourhood.after(cell, OFFSETS[way]);
            if way < 4 && problem.cost_model.is_flat() && problem.neighbourhood.is_adjacent() {
                front.run(frame, head, cost, way);
            } else if let Some(head) = front.lower(next, cost + problem.step_cost(cell, next), way)
            {
                front.push(head);
            }
        }
    }
    rest
}

/// A cell to pass on, by its place in the tile.
#[derive(Clone, Copy, Default)]
struct Head {
    row: usize,
    col: usize,
    /// The bit of the way that it came from, if that is known.
    back: u32,
}

struct Front<'a> {
    stencil: &'a dyn Keys,
    problem: &'a Problem<'a>,
    costs: &'a TiledCosts,
    /// The tile's costs, rows and columns.
    part: Part<'a>,
    own: [Run; 2],
    calls: &'a mut Vec<Call>,
    /// A ring, and how many have ever joined it.
    queue: [Head; FEW],
    queued: usize,
    /// The open cells of the window, once they are needed.
    open: Option<[u32; 32]>,
}

impl Front<'_> {
    #[inline(always)]
    fn push(&mut self, head: Head) {
        self.queue[self.queued % FEW] = head;
        self.queued += 1;
    }

    #[inline(always)]
    fn cell(&self, row: usize, col: usize) -> Cell {
        Cell::new(self.own[0].first + row, self.own[1].first + col)
    }

    #[inline(always)]
    fn stored(&self, row: usize, col: usize) -> &AtomicU64 {
        &self.part.row(0, row)[col]
    }

    /// Takes straight and level steps from `head`, the first that `way`, for as long as there is no other.
    #[inline(never)]
    fn run(
        &mut self,
        frame: &Frame,
        Head { mut row, mut col, .. }: Head,
        mut cost: f64,
        mut way: usize,
    ) {
        let Problem { cost_model, neighbourhood, blocked, .. } = self.problem;
        let open = *self.open.get_or_insert_with(|| frame.open(blocked));
        let (part, [rows, cols]) = (self.part, self.own);
        let mut left = cost_model.rate(self.cell(row, col));
        loop {
            let (step, from) = (OFFSETS[way % 4], (row, col));
            (row, col) = (row.wrapping_add_signed(step.rows), col.wrapping_add_signed(step.cols));
            if row >= rows.len || col >= cols.len {
                let cell = self.cell(from.0, from.1);
                let next = neighbourhood.after(cell, step);
                let head = self.lower(next, cost + self.problem.step_cost(cell, next), way);
                return head.into_iter().for_each(|head| self.push(head));
            }
            let entered = cost_model.rate(Cell::new(rows.first + row, cols.first + col));
            cost += cost_model.shares.step_cost(left, entered, neighbourhood.length(step));
            if !part.lower(&part.row(0, row)[col], cost) {
                return;
            }
            let around =
                [open[row % 32] >> col, open[(row + 1) % 32] >> col, open[(row + 2) % 32] >> col];
            let back = 1 << (way ^ 1);
            match neighbourhood.legal_among(around) & !back {
                0 => return,
                onward if onward & ((onward - 1) | !0x0F) == 0 => {
                    (way, left) = (onward.trailing_zeros() as usize, entered)
                }
                _ => return self.push(Head { row, col, back }),
            }
        }
    }

    /// Offers `cost` to a cell that a step has led to that `way`. Gives it if it fell, and is in the tile.
    #[inline(never)]
    fn lower(&mut self, cell: Cell, cost: f64, way: usize) -> Option<Head> {
        let [rows, cols] = self.own;
        let (row, col) = (cell.row.wrapping_sub(rows.first), cell.col.wrapping_sub(cols.first));
        if row < rows.len && col < cols.len {
            return self.part.lower(self.stored(row, col), cost).then_some(Head {
                row,
                col,
                back: 1 << (way ^ 1),
            });
        }
        let key = cost + self.stencil.potential(cell.axes());
        self.calls.extend(self.costs.lower(cell, cost, key));
        None
    }
}
