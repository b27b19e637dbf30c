//! A consistent potential, which directs a search to its goal as an A* heuristic does.
//!
//! It is half of how much nearer to the goal than to the start a cell is (Ikeda and others, 1994), so that the search
//! from the goal has the opposite one. It is 0 at the start.

use crate::model::cube::Norm;
use crate::model::ends::Ends;
use crate::model::problem::Problem;
use crate::search::tiles::Frame;

/// The default is 0 everywhere.
#[derive(Clone, Copy, Default)]
pub(super) struct Potential {
    norm: Norm,
    half_rate: f64,
    /// The slices, rows and columns of the start and the goal.
    ends: [[usize; 3]; 2],
    between: f64,
}

impl Potential {
    /// It is 0 unless there is one source and one goal.
    pub(super) fn towards_goal(problem: &Problem<'_>) -> Self {
        let Some(Ends { start, goal }) = problem.ends().single() else { return Self::default() };
        Self {
            norm: problem.neighbourhood.norm(),
            half_rate: problem.cost_model.least_rate() / 2.0,
            ends: [start.axes(), goal.axes()],
            between: problem.neighbourhood.least_length(start, goal),
        }
    }

    /// The key of a cell, less its cost.
    #[inline(always)]
    pub(super) fn at(&self, cell: [usize; 3]) -> f64 {
        if self.half_rate == 0.0 {
            return 0.0;
        }
        let [start, goal] = self.ends;
        (self.length(cell, goal) - self.length(cell, start) - self.between) * self.half_rate
    }

    /// No cell of the window in `frame` has less.
    pub(super) fn least_in(&self, frame: &Frame) -> f64 {
        let own = [0, 1, 2].map(|axis| frame.own(axis));
        let reach = self.length([0; 3], own.map(|run| run.len / 2 + 1));
        self.at(own.map(|run| run.first + run.len / 2)) - 2.0 * self.half_rate * reach
    }

    #[inline(always)]
    fn length(&self, [a, b, c]: [usize; 3], [x, y, z]: [usize; 3]) -> f64 {
        let apart = |one: usize, other: usize| (one as i64 - other as i64).abs() as f64;
        self.norm.of([apart(a, x), apart(b, y), apart(c, z)])
    }
}
