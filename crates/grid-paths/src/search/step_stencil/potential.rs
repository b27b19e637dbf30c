//! A consistent potential, which directs a search to its goal as an A* heuristic does.
//!
//! Cells are expanded in the order of their *key*: the cost plus a linear function of the position.
//! That function falls towards the goal, but never by as much as a step costs, so keys still rise
//! along every route. Being linear, it only changes sign for the search from the other end.

use std::cmp::Ordering;

use grid_core::Cell;
use grid_core::internal::MovesKind;

use crate::model::offset::Offset;
use crate::model::problem::Problem;
use crate::search::tiles::Frame;

/// At 1, open cells would have equal keys all the way to the edge of the map.
const STEEPNESS: f64 = 0.9;

/// The default is 0 everywhere.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Potential {
    /// Where the key is the cost.
    pivot: Cell,
    per_row: f64,
    per_col: f64,
}

impl Potential {
    /// It is 0 unless there is one source and one goal.
    pub(super) fn towards_goal(problem: &Problem<'_>) -> Self {
        let Some(ends) = problem.ends().single() else { return Self::default() };
        let length = |rows, cols| problem.neighbourhood.length(Offset { rows, cols });
        let (height, width, diagonal) = (length(1, 0), length(0, 1), length(1, 1));
        // What one more row, and one more column, add to the shortest route over open cells.
        let (rows, cols) = (ends.rows_apart(), ends.cols_apart());
        let (down, across) = match (problem.neighbourhood.moves.kind(), rows.cmp(&cols)) {
            (MovesKind::Four, _) => (height, width),
            (MovesKind::Eight, Ordering::Less) => (diagonal - width, width),
            (MovesKind::Eight, Ordering::Greater) => (height, diagonal - height),
            (MovesKind::Eight, Ordering::Equal) => {
                let share = height * height / (height * height + width * width);
                (diagonal * share, diagonal * (1.0 - share))
            }
            _ => {
                // The straight line's own gradient, scaled so that no step gains more than its length.
                let (down, across) = (rows as f64 * height * height, cols as f64 * width * width);
                let gain = |step: &Offset| {
                    (down * step.rows as f64 + across * step.cols as f64)
                        / problem.neighbourhood.length(*step)
                };
                let most = problem
                    .neighbourhood
                    .offsets()
                    .iter()
                    .map(gain)
                    .fold(f64::MIN_POSITIVE, f64::max);
                (down / most, across / most)
            }
        };
        // No slope is consistent all round the Earth.
        let wrap = problem.neighbourhood.wrap;
        let slope = |start: usize, goal: usize, turn: usize| {
            f64::from(turn == 0)
                * STEEPNESS
                * problem.cost_model.least_rate()
                * f64::from(start.cmp(&goal) as i8)
        };
        Self {
            pivot: ends.start,
            per_row: down * slope(ends.start.row, ends.goal.row, wrap.rows),
            per_col: across * slope(ends.start.col, ends.goal.col, wrap.cols),
        }
    }

    /// The key of a cell, less its cost.
    #[inline(always)]
    pub(super) fn at(self, row: usize, col: usize) -> f64 {
        let Offset { rows, cols } = Offset::between(self.pivot, Cell::new(row, col));
        self.per_row * rows as f64 + self.per_col * cols as f64
    }

    /// No cell of the window in `frame` has less.
    pub(super) fn least_in(self, frame: &Frame) -> f64 {
        let end = |axis: usize, slope: f64| {
            let own = frame.own(axis);
            if slope < 0.0 {
                own.first + own.len + own.at
            } else {
                own.first.saturating_sub(own.at)
            }
        };
        self.at(end(1, self.per_row), end(2, self.per_col))
    }
}
