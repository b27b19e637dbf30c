//! The rules of movement, written again from their definitions with nothing shared but petgraph.

use grid_core::internal::testing::Dice;
use grid_core::{Cell, CellSize, Corners, Mask, Moves, Shape};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Ends, NoRoute, Outcome};

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) shape: Shape,
    pub(super) moves: Moves,
    pub(super) corners: Corners,
    pub(super) size: CellSize,
}

pub(super) fn near(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= 1e-9 * one.abs().min(other.abs())
}

#[track_caller]
pub(super) fn assert_near(found: f64, expected: f64) {
    assert!(near(found, expected), "found {found}, expected {expected}");
}

/// The reason without its details.
pub(super) fn reason<T>(outcome: &Outcome<T>) -> &'static str {
    match outcome {
        Ok(_) => "found",
        Err(NoRoute::StartBlocked { .. }) => "start",
        Err(NoRoute::GoalBlocked { .. }) => "goal",
        Err(NoRoute::WalledOff) => "walled off",
        Err(NoRoute::TooNarrow { .. }) => "too narrow",
        Err(NoRoute::OverBudget) => "over budget",
        Err(NoRoute::TooSteep) => "too steep",
    }
}

/// Scattered cells, or bars that make rooms and detours.
pub(super) fn obstacles(dice: &mut Dice, shape: Shape, shares: &[f64]) -> Mask {
    let share = dice.pick(shares);
    if dice.chance(0.7) {
        return dice.mask(shape, share);
    }
    let mut mask = Mask::empty(shape);
    for _ in 0..(share * shape.area() as f64 / 12.0).ceil() as usize {
        let (first, upright) = (dice.cell(shape), dice.chance(0.5));
        let bar = (0..dice.below(24)).map(|at| {
            if upright {
                Cell::new(first.row + at, first.col)
            } else {
                Cell::new(first.row, first.col + at)
            }
        });
        bar.filter(|&cell| shape.contains(cell)).for_each(|cell| mask.set(cell, true).unwrap());
    }
    mask
}

/// Mostly two cells outside `avoided`.
pub(super) fn some_ends(dice: &mut Dice, avoided: &Mask) -> Ends {
    let mut end = || {
        (0..3)
            .map(|_| dice.cell(avoided.shape()))
            .min_by_key(|&cell| avoided.contains(cell))
            .unwrap()
    };
    Ends::new(end(), end())
}

impl Rules {
    pub(super) fn four_way(shape: Shape) -> Self {
        Self { shape, moves: Moves::Four, corners: Corners::Avoid, size: CellSize::UNIT }
    }

    pub(super) fn random(dice: &mut Dice, most_side: usize) -> Self {
        let (width, height) = dice.pick(&[(1.0, 1.0), (1.0, 1.0), (0.05, 0.05), (3.0, 2.0)]);
        Self {
            shape: dice.shape(most_side),
            moves: dice.pick(&[
                Moves::Four,
                Moves::Four,
                Moves::Eight,
                Moves::Eight,
                Moves::Sixteen,
            ]),
            corners: dice.pick(&[Corners::Avoid, Corners::Avoid, Corners::Cut]),
            size: CellSize::new(width, height).unwrap(),
        }
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        self.shape.index_of(cell).unwrap()
    }

    pub(super) fn length(&self, from: Cell, to: Cell) -> f64 {
        (from.row.abs_diff(to.row) as f64 * self.size.height())
            .hypot(from.col.abs_diff(to.col) as f64 * self.size.width())
    }

    fn is_step(&self, from: Cell, to: Cell) -> bool {
        let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        match (rows.min(cols), rows.max(cols)) {
            (0, 1) => true,
            (1, 1) => self.moves != Moves::Four,
            (1, 2) => self.moves == Moves::Sixteen,
            _ => false,
        }
    }

    pub(super) fn bounding_box(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let cols = from.col.min(to.col)..=from.col.max(to.col);
        (from.row.min(to.row)..=from.row.max(to.row))
            .flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
    }

    /// The ends of a step, and the cells that it passes through.
    pub(super) fn crossed(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let is_between =
            |at: usize, one: usize, other: usize| one.min(other) < at && at < one.max(other);
        Self::bounding_box(from, to).filter(move |&cell| {
            cell == from
                || cell == to
                || is_between(cell.row, from.row, to.row)
                || is_between(cell.col, from.col, to.col)
        })
    }

    fn footprint(&self, from: Cell, to: Cell) -> Vec<Cell> {
        if self.corners == Corners::Cut {
            Self::crossed(from, to).collect()
        } else {
            Self::bounding_box(from, to).collect()
        }
    }

    pub(super) fn steps_from(&self, from: Cell, open: &impl Fn(Cell) -> bool) -> Vec<Cell> {
        let reach = if self.moves == Moves::Sixteen { 2 } else { 1 };
        let around = Self::bounding_box(
            Cell::new(from.row.saturating_sub(reach), from.col.saturating_sub(reach)),
            Cell::new(from.row + reach, from.col + reach),
        );
        around
            .filter(|&to| {
                self.shape.contains(to)
                    && self.is_step(from, to)
                    && self.footprint(from, to).into_iter().all(open)
            })
            .collect()
    }

    /// By index, the least cost from any open start, by petgraph's `dijkstra` on a stored graph.
    pub(super) fn costs(
        &self,
        open: impl Fn(Cell) -> bool,
        starts: &[Cell],
        cost: impl Fn(Cell, Cell) -> f64,
    ) -> Vec<f64> {
        let mut graph = DiGraph::<(), f64>::new();
        let source = (0..=self.shape.area()).map(|_| graph.add_node(())).last().unwrap();
        let node = |cell| NodeIndex::new(self.index(cell));
        for from in self.shape.cells() {
            graph.extend_with_edges(
                self.steps_from(from, &open)
                    .into_iter()
                    .map(|to| (node(from), node(to), cost(from, to))),
            );
        }
        graph.extend_with_edges(
            starts.iter().filter(|&&start| open(start)).map(|&start| (source, node(start), 0.0)),
        );
        let found = petgraph::algo::dijkstra(&graph, source, None, |edge| *edge.weight());
        self.shape
            .cells()
            .map(|cell| found.get(&node(cell)).copied().unwrap_or(f64::INFINITY))
            .collect()
    }

    pub(super) fn least_cost(
        &self,
        open: impl Fn(Cell) -> bool,
        ends: Ends,
        cost: impl Fn(Cell, Cell) -> f64,
    ) -> f64 {
        self.costs(open, &[ends.start], cost)[self.index(ends.goal)]
    }

    /// The highest lowest value of any route, by a heap of the best cells so far.
    pub(super) fn widest(
        &self,
        open: impl Fn(Cell) -> bool,
        ends: Ends,
        value: impl Fn(Cell) -> f64,
    ) -> Option<f64> {
        use grid_core::internal::Element;
        let (mut heap, mut done) = (
            std::collections::BinaryHeap::from([(value(ends.start).to_key(), ends.start)]),
            Mask::empty(self.shape),
        );
        while let Some((width, from)) = heap.pop() {
            if from == ends.goal {
                return open(from).then_some(f64::from_key(width));
            }
            if !done.contains(from) {
                done.set(from, true).unwrap();
                let step = |to| {
                    (
                        self.footprint(from, to)
                            .into_iter()
                            .map(|cell| value(cell).to_key())
                            .fold(width, u64::min),
                        to,
                    )
                };
                heap.extend(self.steps_from(from, &open).into_iter().map(step));
            }
        }
        None
    }

    /// Why `open` cells alone allow no route, or "found".
    pub(super) fn expected_reason(&self, open: impl Fn(Cell) -> bool, ends: Ends) -> &'static str {
        match (open(ends.start), open(ends.goal)) {
            (false, _) => "start",
            (_, false) => "goal",
            _ if self.widest(open, ends, |_| 0.0).is_none() => "walled off",
            _ => "found",
        }
    }

    /// Checks that `cells` is a route that repeats no cell and has `length`, and gives its footprint.
    #[track_caller]
    pub(super) fn trace(
        &self,
        cells: &[Cell],
        length: f64,
        open: impl Fn(Cell) -> bool,
        ends: Ends,
    ) -> Vec<Cell> {
        assert_eq!(Ends::new(cells[0], cells[cells.len() - 1]), ends);
        assert_eq!(std::collections::BTreeSet::from_iter(cells).len(), cells.len());
        assert!(cells.windows(2).all(|step| self.is_step(step[0], step[1])));
        assert_near(length, total(cells, |from, to| self.length(from, to)));
        let footprint = Vec::from_iter(
            cells.windows(2).flat_map(|step| self.footprint(step[0], step[1])).chain([ends.start]),
        );
        assert!(footprint.iter().all(|&cell| open(cell)));
        footprint
    }
}

pub(super) fn total(cells: &[Cell], cost: impl Fn(Cell, Cell) -> f64) -> f64 {
    cells.windows(2).map(|step| cost(step[0], step[1])).sum::<f64>() + 0.0
}
