//! Traces a line back from a goal, from edge to edge.

use grid_core::internal::{CELLS_PER_REPORT, Wrap, push};
use grid_core::{Cell, Error, Stage, Vertex};

use super::descent::{Descent, Exit, Move};
use super::straighten::straighten;
use crate::model::line::Path;
use crate::model::problem::Problem;
use crate::model::squares::Spot;

/// A line that has made so many moves and come to no cheaper cell is going round one, and goes to it.
const PATIENCE: usize = 12;

/// The route from a source to `goal`, whose cost is finite.
pub(crate) fn path_to(
    problem: &Problem<'_>,
    goal: Cell,
    costs: &dyn Fn(Cell) -> f64,
) -> Result<Path, Error> {
    // Dearer cells may not have their last costs, and the line must not depend on how far the search went.
    let cost = costs(goal);
    let settled = |cell| Some(costs(cell)).filter(|&known| known <= cost).unwrap_or(f64::INFINITY);
    let mut vertices = trace(problem, goal, settled)?;
    vertices.reverse();
    unwrap_seams(problem.neighbourhood.wrap, &mut vertices);
    Path::through(problem, &straighten(problem, vertices)?, cost)
}

/// Moves each vertex by whole turns of the Earth, to lie next to the one before it.
fn unwrap_seams(wrap: Wrap, vertices: &mut [Vertex]) {
    let near = |at: f64, before: f64, turn: usize| match turn as f64 {
        0.0 => at,
        turn => at - turn * ((at - before) / turn).round(),
    };
    for at in 1..vertices.len() {
        let (vertex, before) = (vertices[at], vertices[at - 1]);
        vertices[at] = Vertex::new(
            near(vertex.row, before.row, wrap.rows),
            near(vertex.col, before.col, wrap.cols),
        );
    }
}

/// A vertex on each edge that the line crosses, from `goal` to a source.
fn trace(
    problem: &Problem<'_>,
    goal: Cell,
    costs: impl Fn(Cell) -> f64 + Copy,
) -> Result<Vec<Vertex>, Error> {
    let (mut descent, mut vertices) = (Descent::new(problem, costs)?, vec![goal.into()]);
    let (mut centre, mut next_report) = (goal, 0);
    loop {
        if vertices.len() >= next_report {
            next_report += CELLS_PER_REPORT;
            problem.monitor.report(Stage::Searching, 0, 1)?;
        }
        let exit =
            descent.cross_plateau(centre, |descent, cell| descent.source_at(cell).is_some())?;
        let (Exit::Here(last) | Exit::Down(last, _)) = exit;
        let len = vertices.len();
        descent.way_back(last).try_for_each(|cell| push(&mut vertices, cell.into()))?;
        vertices[len..].reverse();
        match exit {
            Exit::Here(_) => return Ok(vertices),
            Exit::Down(_, first) => centre = descend(&descent, costs, first, &mut vertices)?,
        }
    }
}

/// Appends the `first` move and those that follow it, as far as the centre of a cell, which is cheaper than the
/// last vertex was.
fn descend<C: Fn(Cell) -> f64>(
    descent: &Descent<'_, C>,
    costs: C,
    first: Move,
    vertices: &mut Vec<Vertex>,
) -> Result<Cell, Error> {
    // The cheapest end of an edge that the line has crossed, and the number of vertices up to there.
    let (mut cheapest, mut least, mut kept) = (Cell::default(), f64::INFINITY, vertices.len());
    let mut next = Some(first);
    while let Some(Move { to, cost, .. }) = next.filter(|_| vertices.len() < kept + PATIENCE) {
        push(vertices, to)?;
        let Spot { first: one, last: other, .. } = descent.problem.spot(to);
        if one == other {
            return Ok(one);
        }
        let is_free = descent.is_free(one, other);
        let end = if costs(other) < costs(one) { other } else { one };
        if costs(end) < least || is_free {
            (cheapest, least, kept) = (end, costs(end), vertices.len());
        }
        next = if is_free { None } else { descent.best_move(to, cost) };
    }
    vertices.truncate(kept);
    push(vertices, cheapest.into()).map(|()| cheapest)
}
