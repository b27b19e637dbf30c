//! How a brick is relaxed.

use std::ops::RangeInclusive;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::{ones, push, simd};
use grid_core::{Cell, Error, dispatch};

use super::brick::{self, Brick, Local, PADDED, SIDE, beside, cell_at, local_of, rows_around};
use crate::model::cube::Norm;
use crate::model::ends::Ends;
use crate::model::outcome::Reached;
use crate::model::problem::Problem;
use crate::search::backtrace::Costs;
use crate::search::delta_stepping::{Relaxed, Stencil, Tile, TileCache, Visit, Work};
use crate::search::step_search::StepTile;

/// A cell's flags.
const QUEUED: u8 = 1;
const LISTED: u8 = 2;

/// A cost falls only by more than this share, so that sums of the same steps in another order do not start
/// a new wave.
const ROUNDING: f64 = 1.0 / (1u64 << 47) as f64;

/// The costs that a search left.
pub(crate) type BrickCosts = TileCache<Brick>;

impl Costs for BrickCosts {
    #[inline]
    fn cost(&self, cell: Cell) -> f64 {
        self.cost(cell)
    }
}

impl StepTile for Brick {
    fn stencil(problem: Problem<'_>) -> Result<impl Stencil<Tile = Self>, Error> {
        // Equal steps add up to whole numbers, which must be exact.
        let rounding = if problem.neighbourhood.has_equal_steps() { 1.0 } else { 1.0 + ROUNDING };
        let (lengths, potential) = (brick::lengths(&problem), Potential::new(&problem));
        Ok(Steps { problem, lengths, potential, rounding })
    }
}

/// Half of how much nearer to the goal than to the start a cell is (Ikeda and others, 1994), so that the
/// search from the goal has the opposite one. It is 0 at the start, and everywhere if there are more ends.
#[derive(Clone, Copy, Default)]
struct Potential {
    norm: Norm,
    half_rate: f64,
    /// The slices, rows and columns of the start and the goal.
    ends: [[f64; 3]; 2],
    between: f64,
}

impl Potential {
    fn new(problem: &Problem<'_>) -> Self {
        let Some(Ends { start, goal }) = problem.ends().single() else { return Self::default() };
        Self {
            norm: problem.neighbourhood.norm(),
            half_rate: problem.cost_model.least_rate() / 2.0,
            ends: [start, goal].map(|end| end.axes().map(|at| at as f64)),
            between: problem.neighbourhood.least_length(start, goal),
        }
    }

    #[inline(always)]
    fn at(&self, [slice, row, col]: [f64; 3]) -> f64 {
        let [start, goal] = &self.ends;
        let behind = self.norm.of([
            (slice - start[0]).abs(),
            (row - start[1]).abs(),
            (col - start[2]).abs(),
        ]);
        let ahead =
            self.norm.of([(slice - goal[0]).abs(), (row - goal[1]).abs(), (col - goal[2]).abs()]);
        (ahead - behind - self.between) * self.half_rate
    }
}

struct Steps<'a> {
    problem: Problem<'a>,
    lengths: [[f64; 4]; 9],
    potential: Potential,
    rounding: f64,
}

/// A brick during a visit.
struct Front<'a> {
    brick: &'a mut Brick,
    horizon: f64,
    ring: &'a mut <Brick as Tile>::Scratch,
    /// How many cells have ever joined the ring, and the brick's list.
    queued: usize,
    listed: usize,
}

impl Front<'_> {
    /// Gives the cell at `local` a lower `cost`, and makes it wait. No branch depends on the cost.
    #[inline(always)]
    fn lower(&mut self, local: usize, cost: f64) {
        let is_due = cost + self.brick.potentials[local] < self.horizon;
        let (flag, flags) = (if is_due { QUEUED } else { LISTED }, self.brick.flags[local]);
        (self.brick.costs[local], self.brick.flags[local]) = (cost, flags | flag);
        self.ring[self.queued % self.ring.len()] = local as Local;
        self.brick.listed[self.listed] = local as Local;
        self.queued += usize::from(flag & !flags & QUEUED);
        self.listed += usize::from((flag & !flags) / LISTED);
    }

    /// Sorts the cells that waited into those that are due and those that wait on.
    #[inline(always)]
    fn wake(&mut self) {
        for position in 0..self.brick.count {
            let local = usize::from(self.brick.listed[position]);
            self.brick.flags[local] = 0;
            self.lower(local, self.brick.costs[local]);
        }
    }

    /// Takes off the list the cells that were expanded after all, and offers those of the halo. It gives
    /// the least key that is left.
    #[inline(always)]
    fn rest(self, origin: Cell, outbox: &mut Vec<Reached>) -> Result<f64, Error> {
        let (brick, mut count, mut lowest) = (self.brick, 0, f64::INFINITY);
        for position in 0..self.listed {
            let local = usize::from(brick.listed[position]);
            let key = brick.costs[local] + brick.potentials[local];
            if key == f64::INFINITY {
                brick.flags[local] = 0;
                push(outbox, Reached { cell: cell_at(origin, local), cost: brick.costs[local] })?;
                continue;
            }
            let waits = key >= self.horizon;
            (brick.listed[count], brick.flags[local]) = (local as Local, LISTED * u8::from(waits));
            count += usize::from(waits);
            lowest = std::hint::select_unpredictable(waits & (key < lowest), key, lowest);
        }
        brick.count = count;
        Ok(lowest)
    }
}

impl Steps<'_> {
    /// Expands every cell that is due, and counts them.
    #[inline(always)]
    fn expand<S: Simd>(&self, simd: S, front: &mut Front) -> usize {
        let (shares, mut steps, mut done) = (self.problem.cost_model.shares, [0.0; 32], 0);
        while done < front.queued {
            let local = usize::from(front.ring[done % front.ring.len()]);
            done += 1;
            front.brick.flags[local] &= !QUEUED;
            let (brick, mut ways) = (&*front.brick, 0);
            let (cost, left) = (brick.costs[local], f64x4::splat(simd, brick.rates[local]));
            {
                let (costs, rates) = (
                    rows_around(simd, &brick.costs, local),
                    rows_around(simd, &brick.rates, local),
                );
                for row in 0..9 {
                    let step = shares.step_cost(
                        left,
                        rates(row),
                        f64x4::simd_from(simd, self.lengths[row]),
                    );
                    step.store_slice(&mut steps[3 * row..][..4]);
                    ways |=
                        (step + cost * self.rounding).simd_lt(costs(row)).to_bitmask() << (3 * row);
                }
            }
            for way in ones(brick.legal(local, ways as u32).into()) {
                front.lower(beside(local, way), cost + steps[way % 32]);
            }
        }
        done
    }
}

impl Stencil for Steps<'_> {
    type Tile = Brick;

    fn deltas(&self) -> RangeInclusive<f64> {
        let (range, neighbourhood) = (self.problem.cost_model.range, &self.problem.neighbourhood);
        let least_rate = if range.lowest > 0.0 { range.lowest } else { range.highest * 1e-9 };
        (least_rate * neighbourhood.shortest_step() / 8.0).max(1e-290)
            ..=1e5 * range.highest * neighbourhood.longest_step()
    }

    #[inline(always)]
    fn potential(&self, cell: Cell) -> f64 {
        if self.potential.half_rate == 0.0 {
            0.0
        } else {
            self.potential.at(cell.axes().map(|at| at as f64))
        }
    }

    fn load(&self, origin: Cell, brick: &mut Brick, (): &mut ()) -> Result<(), Error> {
        brick.load(&self.problem, origin);
        brick.flags.fill(0);
        brick.count = 0;
        brick.potentials.fill(f64::INFINITY);
        let ([slice, row, col], potential) = (origin.axes().map(|at| at as f64), self.potential);
        dispatch!(simd::level(), _ => {
            for line in 0..SIDE * SIDE {
                let (deep, down) = (line / SIDE, line % SIDE);
                let potentials = &mut brick.potentials[((deep + 1) * PADDED + down + 1) * PADDED + 1..][..SIDE];
                if potential.half_rate == 0.0 {
                    potentials.fill(0.0);
                    continue;
                }
                for across in 0..SIDE as u32 {
                    potentials[across as usize] = potential.at([slice + deep as f64, row + down as f64, col + f64::from(across)]);
                }
            }
        });
        Ok(())
    }

    fn relax(&self, visit: Visit<'_, Brick>) -> Result<Relaxed, Error> {
        let Visit { origin, horizon, tile: brick, scratch: ring, inbox, outbox, .. } = visit;
        dispatch!(simd::level(), simd => {
            let mut front = Front { brick, horizon, ring, queued: 0, listed: 0 };
            front.wake();
            for &Reached { cell, cost } in inbox {
                if cost * self.rounding < front.brick.costs[local_of(cell)] {
                    front.lower(local_of(cell), cost);
                }
            }
            let effort = self.expand(simd, &mut front);
            let work = Work { visits: 1, due: effort * DUE / 16, effort };
            Ok(Relaxed { work, lowest: front.rest(origin, outbox)? })
        })
    }

    fn final_key(&self, _: Cell, brick: &Brick) -> f64 {
        dispatch!(simd::level(), _ => {
            let keys = brick.costs.iter().zip(&brick.potentials).map(|(cost, potential)| cost + potential);
            // Floats that are not negative sort as their bits do, and integers' maximum vectorises.
            let bits = keys.map(|key| if key < f64::INFINITY { key.to_bits() as i64 } else { 0 });
            f64::from_bits(bits.fold(0, i64::max) as u64)
        })
    }
}
const DUE: usize = 32;
