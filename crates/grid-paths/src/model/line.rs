//! Routes that go in any direction: lines through the squares between the centres of cells.

use grid_core::internal::push;
use grid_core::{Cell, Error, Vertex};

use super::offset::{Offset, offset};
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
    pub(crate) fn straight(cost: f64, cells: Vec<Cell>) -> Self {
        let mut vertices = vec![cells[0].into(), cells[cells.len() - 1].into()];
        vertices.dedup();
        Self { cells, line: Some(Line { vertices, cost }) }
    }
}

impl Line {
    /// With the cells that it passes through.
    pub(crate) fn into_path(self) -> Result<Path, Error> {
        let mut cells = vec![self.vertices[0].cell()];
        for segment in self.vertices.windows(2) {
            for piece in pieces(segment[0], segment[1], 0.5) {
                let cell = middle(piece).cell();
                if cells.last() != Some(&cell) {
                    push(&mut cells, cell)?;
                }
            }
        }
        Ok(Path { cells, line: Some(self) })
    }
}

/// The point at a `share` of the way between two others.
#[inline]
pub(crate) fn between(from: Vertex, to: Vertex, share: f64) -> Vertex {
    Vertex::new(from.row + share * (to.row - from.row), from.col + share * (to.col - from.col))
}

fn middle([from, to]: [Vertex; 2]) -> Vertex {
    between(from, to, 0.5)
}

/// A segment, cut wherever its row or its column is a whole number and `shift`.
fn pieces(from: Vertex, to: Vertex, shift: f64) -> impl Iterator<Item = [Vertex; 2]> {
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

/// The centres around a point: the first, and the step to the last. That is a diagonal inside a square, a
/// side on an edge, and nothing at a centre.
#[inline]
pub(crate) fn around(point: Vertex) -> (Cell, Offset) {
    let first = Cell::new(point.row as usize, point.col as usize);
    (first, offset((point.row > first.row as f64).into(), (point.col > first.col as f64).into()))
}

/// What lines cost. Their vertices lie on edges.
impl Problem<'_> {
    #[inline]
    pub(crate) fn rate(&self, cell: Cell) -> f64 {
        let rates = self.cost_model.rates;
        rates.and_then(|rates| rates.get(cell)).unwrap_or(self.cost_model.range.lowest)
    }

    /// The rate at a point of an open edge.
    #[inline]
    pub(crate) fn rate_at(&self, point: Vertex) -> f64 {
        let (first, step) = around(point);
        let share = (point.row - first.row as f64) + (point.col - first.col as f64);
        self.rate(first) * (1.0 - share) + self.rate(step.from(first)) * share
    }

    /// The height and the width of a cell at a fractional `row`.
    #[inline]
    pub(crate) fn sides_at(&self, row: f64) -> [f64; 2] {
        let Some(last) = self.shape().rows().checked_sub(2) else {
            return [0.0, self.step_length(0, offset(0, 1))];
        };
        let above = (row as usize).min(last);
        let [top, bottom] = [above, above + 1].map(|row| self.step_length(row, offset(0, 1)));
        [self.step_length(above, offset(1, 0)), top + (row - above as f64) * (bottom - top)]
    }

    /// The length between two points of one square, or between any two of a flat map.
    #[inline]
    pub(crate) fn span(&self, from: Vertex, to: Vertex) -> f64 {
        let [height, width] = self.sides_at(from.row.midpoint(to.row));
        let (down, across) = ((to.row - from.row) * height, (to.col - from.col) * width);
        (down * down + across * across).sqrt()
    }

    pub(crate) fn line_length(&self, vertices: &[Vertex]) -> f64 {
        let length = |segment: &[Vertex]| match self.cost_model.geodesics {
            Some(_) => pieces(segment[0], segment[1], 0.0).map(|[a, b]| self.span(a, b)).sum(),
            None => self.span(segment[0], segment[1]),
        };
        vertices.windows(2).fold(0.0, |total, segment| total + length(segment))
    }

    /// The cost of a segment, as the mean rate between each edge and the next. `None` if a route may not take
    /// it, or it costs more than `most`.
    pub(crate) fn segment_cost(&self, from: Vertex, to: Vertex, most: f64) -> Option<f64> {
        let (mut cost, mut rate) = (0.0, self.rate_at(from));
        for piece @ [start, end] in pieces(from, to, 0.0) {
            self.is_open_at(middle(piece)).then_some(())?;
            let before = std::mem::replace(&mut rate, self.rate_at(end));
            cost += before.midpoint(rate) * self.span(start, end);
            (cost <= most).then_some(())?;
        }
        Some(cost)
    }

    /// Whether a crack lies between two cells that touch at a corner.
    #[inline]
    pub(crate) fn has_crack_between(&self, one: Cell, other: Cell) -> bool {
        let (top, left) = (one.row.min(other.row), one.col.min(other.col));
        self.cost_model.cracks.is_some_and(|cracks| cracks.is_after(top, left))
    }

    /// Whether a route may pass through `point`.
    #[inline]
    fn is_open_at(&self, point: Vertex) -> bool {
        let (first, step) = around(point);
        let last = step.from(first);
        let corners = [first, Cell::new(first.row, last.col), Cell::new(last.row, first.col), last];
        corners.iter().all(|&corner| !self.blocked.contains(corner))
            && !(step == offset(1, 1) && self.has_crack_between(first, last))
    }
}
