//! How a brick is relaxed.

use fearless_simd::Simd;
use grid_core::dispatch;
use grid_core::internal::{ones, simd};

use super::brick::{Brick, LINES, Line, SIDE, StepCosts, behind, beside};
use super::potential::Potential;
use crate::model::problem::Problem;
use crate::search::tiles::{Frame, Keys, Lowered, Relaxed, Stencil};

/// The slices, or the rows, that are not in the rim. The tiles around pass on the others.
const INNER: u32 = (1 << (SIDE - 1)) - 2;

pub(crate) struct Bricks<'a> {
    problem: Problem<'a>,
    steps: StepCosts,
    potential: Potential,
}

impl<'a> Bricks<'a> {
    pub(crate) fn new(problem: Problem<'a>) -> Self {
        Self {
            problem,
            steps: StepCosts::new(&problem),
            potential: Potential::towards_goal(&problem),
        }
    }
}

impl Keys for Bricks<'_> {
    fn problem(&self) -> &Problem<'_> {
        &self.problem
    }

    #[inline(always)]
    fn potential(&self, cell: [usize; 3]) -> f64 {
        self.potential.at(cell)
    }
}

impl Stencil for Bricks<'_> {
    type Window = Brick;

    fn relax(&self, frame: &Frame, lowered: Lowered, limit: f64, brick: &mut Brick) -> Relaxed {
        let (has_corners, potential) =
            (brick.load(&self.problem, frame), self.potential.least_in(frame));
        let mut front = Front {
            brick,
            steps: self.steps,
            has_corners,
            limit: limit - potential,
            waiting: [0; _],
            rows: [0; _],
            relaxed: Relaxed {
                lowered: Lowered::default(),
                deferred: Lowered::default(),
                least_deferred: f64::INFINITY,
                lines: 0,
            },
        };
        dispatch!(simd::level(), simd => front.run(simd, lowered));
        Relaxed { least_deferred: front.relaxed.least_deferred + potential, ..front.relaxed }
    }
}

/// A brick during a visit.
struct Front<'a> {
    brick: &'a mut Brick,
    steps: StepCosts,
    has_corners: bool,
    /// A cost that falls to more than this need not be passed on.
    limit: f64,
    /// By line, the lanes that have yet to be passed on. By slice, the rows that have some.
    waiting: [u32; LINES],
    rows: [u32; SIDE],
    relaxed: Relaxed,
}

impl Front<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, lowered: Lowered) {
        let mut is_backward = self.wake(simd, lowered);
        while self.rows[1..SIDE - 1].iter().any(|rows| rows & INNER != 0) {
            for slice in
                (1..SIDE - 1).map(|slice| if is_backward[0] { SIDE - 1 - slice } else { slice })
            {
                let (mut ahead, is_backward) = (INNER, is_backward[1]);
                while let rows @ 1.. = self.rows[slice] & ahead {
                    let row = if is_backward { rows.ilog2() } else { rows.trailing_zeros() };
                    ahead &= if is_backward { (1 << row) - 1 } else { !1 << row };
                    self.rows[slice] &= !(1 << row);
                    self.pass_on(simd, slice * SIDE + row as usize);
                }
            }
            is_backward[0] ^= true;
        }
        // Those of the rim are still marked.
        for (slice, rows) in self.rows.into_iter().enumerate() {
            for row in ones(rows.into()) {
                self.relaxed.lowered |= cells(slice * SIDE + row, self.waiting[slice * SIDE + row]);
            }
        }
    }

    /// Makes the `lowered` cells wait. Says whether the cheapest is nearer to the last slice, and to the last row.
    #[inline(always)]
    fn wake<S: Simd>(&mut self, simd: S, Lowered([slices, rows, cols]): Lowered) -> [bool; 2] {
        let (mut least, mut cheapest) = (f64::INFINITY, 0);
        for slice in ones((slices & INNER).into()) {
            for line in ones((rows & INNER).into()).map(|row| (slice * SIDE + row) % LINES) {
                let costs = Line::load(simd, &self.brick.costs[line]).only(cols);
                self.mark(line, costs.lt(Line::splat(simd, f64::INFINITY)).bits());
                let cost = costs.least();
                if cost < least {
                    (least, cheapest) = (cost, line);
                }
            }
        }
        [cheapest / SIDE >= SIDE / 2, cheapest % SIDE >= SIDE / 2]
    }

    #[inline(always)]
    fn mark(&mut self, line: usize, lanes: u32) {
        self.waiting[line] |= lanes;
        self.rows[line / SIDE] |= u32::from(lanes != 0) << (line % SIDE);
    }

    #[inline(always)]
    fn pass_on<S: Simd>(&mut self, simd: S, line: usize) {
        let (line, limit) = (line % LINES, Line::splat(simd, self.limit));
        let (mut costs, rates) =
            (Line::load(simd, &self.brick.costs[line]), Line::load(simd, &self.brick.rates[line]));
        let mut waiting = std::mem::take(&mut self.waiting[line]);
        let (mut fallen, is_due) = (waiting, waiting & !limit.lt(costs).bits() != 0);
        if is_due {
            // Nine lines, each half as long as a flat one.
            self.relaxed.lines += 4;
            let onward = self
                .steps
                .of(simd, [0, 0, 1], rates.before(), rates)
                .only(self.brick.legal(line, line, 1, false));
            let back = self
                .steps
                .of(simd, [0, 0, -1], rates.after(), rates)
                .only(self.brick.legal(line, line, -1, false));
            loop {
                let lower = (costs.before() + onward).min(costs.after() + back);
                (waiting, costs) = (lower.lt(costs).bits(), costs.min(lower));
                fallen |= waiting;
                if waiting & !limit.lt(costs).bits() == 0 {
                    break;
                }
            }
            costs.store(&mut self.brick.costs[line]);
            self.lower::<S, -1, -1>(simd, line, costs, rates);
            self.lower::<S, -1, 0>(simd, line, costs, rates);
            self.lower::<S, -1, 1>(simd, line, costs, rates);
            self.lower::<S, 0, -1>(simd, line, costs, rates);
            self.lower::<S, 0, 1>(simd, line, costs, rates);
            self.lower::<S, 1, -1>(simd, line, costs, rates);
            self.lower::<S, 1, 0>(simd, line, costs, rates);
            self.lower::<S, 1, 1>(simd, line, costs, rates);
        }
        self.relaxed.lowered |= cells(line, fallen);
        if waiting != 0 {
            self.relaxed.deferred |= cells(line, waiting);
            self.relaxed.least_deferred =
                self.relaxed.least_deferred.min(costs.only(waiting).least());
        }
    }

    /// Lowers the line that is so many slices and rows `from` one with these `costs` and `rates`.
    #[inline(always)]
    fn lower<S: Simd, const SLICES: isize, const ROWS: isize>(
        &mut self,
        simd: S,
        from: usize,
        costs: Line<S>,
        rates: Line<S>,
    ) {
        if !self.steps.has([SLICES, ROWS, 0]) {
            return;
        }
        let to = beside(from, SLICES, ROWS);
        let (before, entered) =
            (Line::load(simd, &self.brick.costs[to]), Line::load(simd, &self.brick.rates[to]));
        let mut best = before;
        for cols in [0, 1, -1] {
            if cols == 0 || self.steps.has([SLICES, ROWS, 1]) {
                let total = behind(costs, cols)
                    + self.steps.of(simd, [SLICES, ROWS, cols], behind(rates, cols), entered);
                best = best.min(total.only(self.brick.legal(from, to, cols, self.has_corners)));
            }
        }
        best.store(&mut self.brick.costs[to]);
        self.mark(to, best.lt(before).bits());
    }
}

/// Some `lanes` of one `line`.
#[inline(always)]
fn cells(line: usize, lanes: u32) -> Lowered {
    Lowered([1 << (line / SIDE), 1 << (line % SIDE), lanes])
}
