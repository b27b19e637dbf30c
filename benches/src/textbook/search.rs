//! Searches. Each gives the optimum and no route, and stops at the goal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::f64::consts::SQRT_2;

use grid_core::Cell;
use grid_paths::Ends;

use super::{Board, Packed, SIDE_WAYS, Step};

/// The fewest paid steps, by a deque. `is_paid` gets the index left, and the step.
pub(crate) fn zero_one(
    board: Board<impl Fn(usize) -> bool + Copy>,
    ends: Ends,
    is_paid: impl Fn(usize, Step) -> bool,
) -> Option<u64> {
    let mut totals = vec![u32::MAX; board.shape.area()];
    let mut deque = VecDeque::from([Packed::from(ends.start)]);
    totals[board.index(ends.start)] = 0;
    while let Some(cell) = deque.pop_front().map(Packed::cell) {
        let (index, total) = (board.index(cell), totals[board.index(cell)]);
        if cell == ends.goal {
            return Some(total.into());
        }
        for step in board.steps(cell, &SIDE_WAYS) {
            let paid = is_paid(index, step);
            if total + u32::from(paid) < totals[step.index] {
                totals[step.index] = total + u32::from(paid);
                if paid {
                    deque.push_back(step.cell.into())
                } else {
                    deque.push_front(step.cell.into())
                }
            }
        }
    }
    None
}

/// The highest that a route's lowest value can be, by a max-heap.
pub(crate) fn widest(
    board: Board<impl Fn(usize) -> bool + Copy>,
    ends: Ends,
    value: impl Fn(usize) -> u32,
) -> Option<u32> {
    let mut seen = vec![false; board.shape.area()];
    let mut heap = BinaryHeap::from([(value(board.index(ends.start)), Packed::from(ends.start))]);
    seen[board.index(ends.start)] = true;
    while let Some((width, cell)) = heap.pop() {
        if cell.cell() == ends.goal {
            return Some(width);
        }
        for step in board.steps(cell.cell(), &SIDE_WAYS) {
            if !std::mem::replace(&mut seen[step.index], true) {
                heap.push((width.min(value(step.index)), step.cell.into()));
            }
        }
    }
    None
}

/// The least costs from `start`, by a binary heap: final up to `goal`'s, or all if there is none.
/// `rate` gets the indices of a step's two ends.
pub(crate) fn dijkstra<const N: usize>(
    board: Board<impl Fn(usize) -> bool + Copy>,
    ways: &'static [[isize; 2]; N],
    start: Cell,
    goal: Option<Cell>,
    rate: impl Fn(usize, usize) -> f64,
) -> Vec<f64> {
    let mut totals = vec![f64::INFINITY; board.shape.area()];
    // Floats that are not negative are in the order of their bits.
    let mut heap = BinaryHeap::from([Reverse((0, Packed::from(start)))]);
    totals[board.index(start)] = 0.0;
    while let Some(Reverse((bits, cell))) = heap.pop() {
        let (cell, total) = (cell.cell(), f64::from_bits(bits));
        if Some(cell) == goal {
            break;
        }
        let index = board.index(cell);
        if total > totals[index] {
            continue;
        }
        for step in board.steps(cell, ways) {
            let length = if step.is_diagonal { SQRT_2 } else { 1.0 };
            let next = total + length * rate(index, step.index);
            if next < totals[step.index] {
                totals[step.index] = next;
                heap.push(Reverse((next.to_bits(), step.cell.into())));
            }
        }
    }
    totals
}

/// The least cost between `ends`, by [`dijkstra`].
pub(crate) fn least_cost<const N: usize>(
    board: Board<impl Fn(usize) -> bool + Copy>,
    ways: &'static [[isize; 2]; N],
    ends: Ends,
    rate: impl Fn(usize, usize) -> f64,
) -> f64 {
    dijkstra(board, ways, ends.start, Some(ends.goal), rate)[board.index(ends.goal)]
}
