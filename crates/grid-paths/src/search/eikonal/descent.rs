//! The way down through the costs that a search left.

use std::collections::HashMap;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, ones, push};
use grid_core::{Cell, Error, Stage, Vertex};

use crate::collections::out_of_memory;
use crate::model::line::between;
use crate::model::offset::{OFFSETS, Offset, offset};
use crate::model::problem::Problem;
use crate::model::sources::Source;
use crate::model::squares::{Gauge, Spot};

/// A way off a plateau may cost this share more than the costs at its ends differ by.
const SLACK: f64 = 0.02;
/// A point that is nearer to a centre than this share of a cell is left to that centre.
const MARGIN: f64 = 1e-4;

/// A straight line to a cheaper point of an edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub(super) to: Vertex,
    /// The cost there, and that of the line.
    pub(super) cost: f64,
    fare: f64,
}

impl Move {
    fn total(self) -> f64 {
        self.cost + self.fare
    }
}

/// How the way down goes on from a cell of a plateau.
#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    /// It was sought.
    Here(Cell),
    Down(Cell, Move),
}

pub(super) struct Descent<'a, C> {
    pub(super) problem: &'a Problem<'a>,
    costs: C,
    /// The cheapest source in each cell that has one, and of equals the first.
    sources: HashMap<Cell, Source>,
    highest_source: f64,
    /// The indexes of the cells that the last crossing of a plateau came to, in order.
    pub(super) crossed: Vec<u32>,
    /// For each of those but the first, one more than the way that it came by.
    ways: Buffer<u8>,
}

impl<'a, C: Fn(Cell) -> f64> Descent<'a, C> {
    pub(super) fn new(problem: &'a Problem<'a>, costs: C) -> Result<Self, Error> {
        let (mut sources, count) = (HashMap::new(), problem.sources.cells.len());
        sources.try_reserve(count).map_err(out_of_memory::<(Cell, Source)>(count))?;
        let standing =
            problem.sources.iter().rev().filter(|source| source.cost == costs(source.cell));
        sources.extend(standing.map(|source| (source.cell, source)));
        let highest_source = sources.values().map(|source| source.cost).fold(f64::MIN, f64::max);
        let (crossed, ways) = (Vec::new(), Buffer::default());
        Ok(Self { problem, costs, sources, highest_source, crossed, ways })
    }

    /// The source in `cell`, if no route there is cheaper.
    pub(super) fn source_at(&self, cell: Cell) -> Option<&Source> {
        self.sources.get(Some(&cell).filter(|_| (self.costs)(cell) <= self.highest_source)?)
    }

    /// Whether the step between two neighbours adds nothing to the one cost that they have.
    #[inline]
    pub(super) fn is_free(&self, one: Cell, other: Cell) -> bool {
        let cost = (self.costs)(one);
        (self.costs)(other) == cost && cost + self.problem.step_cost(other, one) <= cost
    }

    /// The best way from a `point` of an edge, which has this `cost`, to a cheaper one.
    pub(super) fn best_move(&self, point: Vertex, cost: f64) -> Option<Move> {
        let (problem, Spot { first, step: along, shares, .. }) =
            (self.problem, self.problem.spot(point));
        let (rate, mut best) = (problem.rate_at(point), None::<Move>);
        let mut offer = |to: Vertex, there: f64, rate_there: f64| {
            if there < cost {
                let fare = rate.midpoint(rate_there) * problem.span(point, to);
                if best.is_none_or(|best| there + fare < best.total()) {
                    best = Some(Move { to, cost: there, fare });
                }
            }
        };
        // From a centre, any legal step. From an edge, those that bound it or cross a square beside it.
        let is_of_use = |way: &usize| {
            let step = OFFSETS[*way];
            step.rows * along.rows + step.cols * along.cols > 0 || along == offset(0, 0)
        };
        let origin = Vertex::new((point.row - shares[0]).round(), (point.col - shares[1]).round());
        let corner = |step: Offset| {
            let cell = problem.neighbourhood.after(first, step);
            let at = Vertex::new(origin.row + step.rows as f64, origin.col + step.cols as f64);
            Corner { at, cost: (self.costs)(cell), rate: problem.rate(cell) }
        };
        let own = corner(offset(0, 0));
        offer(own.at, own.cost, own.rate);
        for way in
            ones(problem.neighbourhood.legal_steps(problem.blocked, first).into()).filter(is_of_use)
        {
            let (step, far) = (OFFSETS[way], corner(OFFSETS[way]));
            if way < 4 {
                offer(far.at, far.cost, far.rate);
                continue;
            }
            let [one, other] = [offset(0, step.cols), offset(step.rows, 0)].map(corner);
            if [far, one, other].iter().all(|corner| corner.cost >= cost)
                || problem.passes_crack(first, step)
            {
                continue;
            }
            let gauge = problem.gauge(between(own.at, far.at, 0.5));
            for [start, end] in [[own, one], [one, far], [far, other], [other, own]] {
                offer(end.at, end.cost, end.rate);
                if let Some(share) = crossing(gauge, point, rate, [start, end]) {
                    let mix = |start: f64, end: f64| start + share * (end - start);
                    offer(
                        between(start.at, end.at, share),
                        mix(start.cost, end.cost),
                        mix(start.rate, end.rate),
                    );
                }
            }
        }
        best
    }

    /// Spreads breadth first over the free steps from `from`, to a cell that `is_sought` or that has a way down.
    /// Where there is no free step, that is `from` itself.
    pub(super) fn cross_plateau(
        &mut self,
        from: Cell,
        is_sought: impl Fn(&Self, Cell) -> bool,
    ) -> Result<Exit, Error> {
        let (problem, shape, cost) = (self.problem, self.problem.shape(), (self.costs)(from));
        self.crossed.drain(..).skip(1).for_each(|index| self.ways[index as usize] = 0);
        self.crossed.push(shape.index_of(from)? as u32);
        let (mut best, mut position) = (None::<(Cell, Move)>, 0);
        while let Some(&index) = self.crossed.get(position) {
            let (cell, mut has_way_down) = (shape.cell_at(index as usize), false);
            if is_sought(self, cell) {
                return Ok(Exit::Here(cell));
            }
            position += 1;
            if position.is_multiple_of(CELLS_PER_REPORT) {
                problem.monitor.report(Stage::Searching, position, shape.area())?;
            }
            for way in ones(problem.neighbourhood.legal_steps(problem.blocked, cell).into()) {
                let next = problem.neighbourhood.after(cell, OFFSETS[way]);
                let index = next.row * shape.cols() + next.col;
                if next == from || self.ways.get(index).is_some_and(|&way| way != 0) {
                    continue;
                }
                let there = (self.costs)(next);
                has_way_down |= there < cost;
                if there == cost && self.is_free(cell, next) {
                    if self.ways.is_empty() {
                        self.ways = Buffer::sparse(shape.area())?;
                    }
                    self.ways[index] = way as u8 + 1;
                    push(&mut self.crossed, index as u32)?;
                }
            }
            if let Some(down) = has_way_down.then(|| self.best_move(cell.into(), cost)).flatten() {
                if down.total() - cost <= SLACK * down.fare {
                    return Ok(Exit::Down(cell, down));
                }
                best = best.filter(|(_, best)| best.total() <= down.total()).or(Some((cell, down)));
            }
        }
        let (cell, down) = best.expect("a plateau has a source or a way down");
        Ok(Exit::Down(cell, down))
    }

    /// The cells from `cell` back to where the last crossing of a plateau began, which is left out.
    pub(super) fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let way_to = |cell: Cell| {
            self.ways.get(cell.row * self.problem.shape().cols() + cell.col)?.checked_sub(1)
        };
        let before = move |&cell: &Cell| {
            Some(self.problem.neighbourhood.after(cell, OFFSETS[usize::from(way_to(cell)?) ^ 1]))
        };
        std::iter::successors(Some(cell), before).take_while(move |&cell| way_to(cell).is_some())
    }
}

/// The centre of a cell, as a corner of a square.
#[derive(Clone, Copy)]
struct Corner {
    at: Vertex,
    cost: f64,
    rate: f64,
}

/// How far along an edge the cheapest line to `point` crosses it, if that is between its ends. It is Snell's
/// law, solved by iteration.
fn crossing(
    Gauge { height, width, .. }: Gauge,
    point: Vertex,
    rate: f64,
    [start, end]: [Corner; 2],
) -> Option<f64> {
    let (rows, cols) = (point.row - start.at.row, point.col - start.at.col);
    let (foot, distance, side) = match start.at.row == end.at.row {
        true => (cols * (end.at.col - start.at.col), rows.abs() * height, width),
        false => (rows * (end.at.row - start.at.row), cols.abs() * width, height),
    };
    let (rise, rate_rise, mut share) = (end.cost - start.cost, (end.rate - start.rate) / 2.0, 0.5);
    if distance == 0.0 || !rise.is_finite() {
        return None;
    }
    for _ in 0..if rate_rise == 0.0 { 1 } else { 3 } {
        let aside = (share - foot) * side;
        let length = (aside * aside + distance * distance).sqrt();
        let sine =
            -(rise + rate_rise * length) / ((rate.midpoint(start.rate) + rate_rise * share) * side);
        let tangent = sine / (1.0 - sine * sine).max(0.0).sqrt();
        share = (foot + tangent * distance / side).clamp(0.0, 1.0);
    }
    (MARGIN..1.0 - MARGIN).contains(&share).then_some(share)
}
