//! Routes that go in any direction: lines through the squares between the centres of cells.

use grid_core::internal::push;
use grid_core::{Cell, Error, Vertex};

use super::problem::Problem;

/// A piece of a segment that is shorter than this share of a cell comes of rounding.
const SLIVER: f64 = 1e-9;

/// What a search finds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    pub(crate) cells: Vec<Cell>,
    /// With none, it steps from one of the cells to the next.
    pub(crate) line: Option<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) length: f64,
    /// What the search found for its last cell.
    pub(crate) cost: f64,
}

impl From<Vec<Cell>> for Path {
    fn from(cells: Vec<Cell>) -> Self {
        Self { cells, line: None }
    }
}

impl Path {
    /// The line along `cells`, which lie in one row or column.
    pub(crate) fn straight(problem: &Problem<'_>, cells: Vec<Cell>) -> Self {
        let mut vertices = vec![cells[0].into(), cells[cells.len() - 1].into()];
        vertices.dedup();
        let length = problem.cost_model.route_length(&problem.neighbourhood, &cells);
        Self { line: Some(Line { vertices, length, cost: problem.total_cost(&cells) }), cells }
    }

    /// The line through `vertices`, which runs on past any seam as if the map were repeated.
    pub(crate) fn through(
        problem: &Problem<'_>,
        vertices: &[Vertex],
        cost: f64,
    ) -> Result<Self, Error> {
        let (wrap, mut length) = (problem.neighbourhood.wrap, 0.0);
        // How far a point lies from the same point of the map itself.
        let turns = |point: Vertex| {
            let whole = |at: f64, turn: usize| {
                if turn == 0 { 0.0 } else { (at + 0.5) - (at + 0.5).rem_euclid(turn as f64) }
                    .round()
            };
            [whole(point.row, wrap.rows), whole(point.col, wrap.cols)]
        };
        let less =
            |point: Vertex, [rows, cols]: [f64; 2]| Vertex::new(point.row - rows, point.col - cols);
        let mut shift = turns(vertices[0]);
        let mut on_map = vec![less(vertices[0], shift)];
        let mut cells = vec![on_map[0].cell()];
        for segment in vertices.windows(2) {
            for piece in pieces(segment[0], segment[1], 0.5) {
                let (before, middle) = (shift, middle(piece));
                shift = turns(middle);
                if shift != before {
                    [before, shift]
                        .into_iter()
                        .try_for_each(|shift| push(&mut on_map, less(piece[0], shift)))?;
                }
                if wrap.is_long_way(on_map[on_map.len() - 1], less(piece[1], shift)) {
                    push(&mut on_map, less(piece[0], shift))?;
                }
                if cells.last() != Some(&less(middle, shift).cell()) {
                    push(&mut cells, less(middle, shift).cell())?;
                }
            }
            push(&mut on_map, less(segment[1], shift))?;
            length += problem.segment_length(segment[0], segment[1]);
        }
        on_map.dedup();
        Ok(Self { cells, line: Some(Line { vertices: on_map, length, cost }) })
    }
}

/// The point at a `share` of the way between two others.
#[inline]
pub(crate) fn between(from: Vertex, to: Vertex, share: f64) -> Vertex {
    Vertex::new(from.row + share * (to.row - from.row), from.col + share * (to.col - from.col))
}

pub(crate) fn middle([from, to]: [Vertex; 2]) -> Vertex {
    between(from, to, 0.5)
}

/// A segment, cut wherever its row or its column is a whole number and `shift`.
pub(crate) fn pieces(from: Vertex, to: Vertex, shift: f64) -> impl Iterator<Item = [Vertex; 2]> {
    let (origin, span) = ([from.row, from.col], [to.row - from.row, to.col - from.col]);
    let sliver = SLIVER / span[0].abs().max(span[1].abs());
    let mut cuts = [0, 1].map(|axis| {
        let sign = span[axis].signum();
        sign * (sign * (origin[axis] - shift)).floor() + shift
    });
    let (mut start, mut done) = (from, if from == to { 1.0 } else { 0.0 });
    std::iter::from_fn(move || {
        if done == 1.0 {
            return None;
        }
        let shares = [0, 1].map(|axis| {
            loop {
                let share = (cuts[axis] - origin[axis]) / span[axis];
                match span[axis] == 0.0 {
                    true => break f64::INFINITY,
                    false if share > done + sliver => break share,
                    false => cuts[axis] += span[axis].signum(),
                }
            }
        });
        done = Some(shares[0].min(shares[1])).filter(|share| share + sliver < 1.0).unwrap_or(1.0);
        // A cut is exact, so that the point lies on an edge.
        let [row, col] = [0, 1].map(|axis| match shares[axis] <= done + sliver {
            true => cuts[axis],
            false => origin[axis] + done * span[axis],
        });
        let end = if done == 1.0 { to } else { Vertex::new(row, col) };
        Some([std::mem::replace(&mut start, end), end])
    })
}
