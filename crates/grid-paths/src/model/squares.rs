//! The map as a line in any direction meets it: the squares between the centres of cells, and their edges.

use grid_core::{Cell, Position, Vertex};

use super::line::{middle, pieces};
use super::offset::{Offset, offset};
use super::problem::Problem;

/// Where a point lies among the centres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    /// The centres around it: the first, the last, and the step between them. That is a diagonal inside a
    /// square, a side on an edge, and nothing at a centre.
    pub(crate) first: Cell,
    pub(crate) last: Cell,
    pub(crate) step: Offset,
    /// How far it is from the first, down and across.
    pub(crate) shares: [f64; 2],
}

impl Spot {
    /// On an edge, how far along that it is.
    #[inline]
    pub(crate) fn share(self) -> f64 {
        self.shares[0] + self.shares[1]
    }
}

/// How long a cell is near some point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gauge {
    pub(crate) height: f64,
    pub(crate) width: f64,
    /// What a row and a column add to the square of a length, besides their own squares.
    skew: f64,
}

impl Gauge {
    #[inline]
    pub(crate) fn span(self, from: Vertex, to: Vertex) -> f64 {
        let (rows, cols) = (to.row - from.row, to.col - from.col);
        let (down, across) = (rows * self.height, cols * self.width);
        (down * down + across * across + rows * cols * self.skew).max(0.0).sqrt()
    }
}

/// A point may lie past a seam.
impl Problem<'_> {
    #[inline]
    pub(crate) fn spot(&self, point: Vertex) -> Spot {
        // Not `floor`, which is a call on some CPUs.
        let whole = |at: f64| at as i64 - i64::from(at < (at as i64) as f64);
        let position = Position::new(whole(point.row), whole(point.col));
        let shares = [point.row - position.row as f64, point.col - position.col as f64];
        let Position { row, col } = self.neighbourhood.wrap.position(position);
        let (first, step) = (
            Cell::new(row as usize, col as usize),
            offset((shares[0] > 0.0).into(), (shares[1] > 0.0).into()),
        );
        Spot { first, last: self.neighbourhood.after(first, step), step, shares }
    }

    #[inline]
    pub(crate) fn rate(&self, cell: Cell) -> f64 {
        let rates = self.cost_model.rates;
        rates.and_then(|rates| rates.get(cell)).unwrap_or(self.cost_model.range.lowest)
    }

    /// The rate at a point of an open edge.
    #[inline]
    pub(crate) fn rate_at(&self, point: Vertex) -> f64 {
        let spot = self.spot(point);
        self.rate(spot.first) * (1.0 - spot.share()) + self.rate(spot.last) * spot.share()
    }

    /// On the ground, it holds only in the square or on the edge that `point` lies in.
    #[inline]
    pub(crate) fn gauge(&self, point: Vertex) -> Gauge {
        let (down, across) = (offset(1, 0), offset(0, 1));
        let Some(geodesics) = self.cost_model.geodesics else {
            let [height, width] = [down, across].map(|step| self.neighbourhood.length(step));
            return Gauge { height, width, skew: 0.0 };
        };
        let Spot { first, last, step, shares } = self.spot(point);
        let (beside, below) = (Cell::new(first.row, last.col), Cell::new(last.row, first.col));
        let mix = |other: Cell, step: Offset, share: f64| {
            geodesics.length(first, step) * (1.0 - share) + geodesics.length(other, step) * share
        };
        let square = |cell: Cell, cols: isize| geodesics.length(cell, offset(1, cols)).powi(2);
        Gauge {
            height: if step.rows > 0 { mix(beside, down, shares[1]) } else { 0.0 },
            width: if step.cols > 0 { mix(below, across, shares[0]) } else { 0.0 },
            skew: if step == offset(1, 1) {
                (square(first, 1) - square(beside, -1)) / 2.0
            } else {
                0.0
            },
        }
    }

    /// The length between two points of one square.
    #[inline]
    pub(crate) fn span(&self, from: Vertex, to: Vertex) -> f64 {
        self.gauge(middle([from, to])).span(from, to)
    }

    pub(crate) fn segment_length(&self, from: Vertex, to: Vertex) -> f64 {
        match self.cost_model.geodesics {
            Some(_) => pieces(from, to, 0.0).map(|[start, end]| self.span(start, end)).sum(),
            None => self.span(from, to),
        }
    }

    /// The cost of a segment between two points of edges, as the mean rate between each edge and the next. `None`
    /// if a route may not take it, or it costs more than `most`.
    pub(crate) fn segment_cost(&self, from: Vertex, to: Vertex, most: f64) -> Option<f64> {
        let (mut cost, mut rate) = (0.0, self.rate_at(from));
        for piece @ [start, end] in pieces(from, to, 0.0) {
            self.is_open_at(self.spot(middle(piece))).then_some(())?;
            let before = std::mem::replace(&mut rate, self.rate_at(end));
            cost += before.midpoint(rate) * self.span(start, end);
            (cost <= most).then_some(())?;
        }
        Some(cost)
    }

    /// Whether a route may pass through `spot`.
    #[inline]
    fn is_open_at(&self, Spot { first, last, step, .. }: Spot) -> bool {
        let corners = [first, Cell::new(first.row, last.col), Cell::new(last.row, first.col), last];
        corners.iter().all(|&corner| !self.blocked.contains(corner))
            && !(step == offset(1, 1) && self.passes_crack(first, step))
    }

    /// Whether a diagonal `step` from `cell` does.
    #[inline]
    pub(crate) fn passes_crack(&self, cell: Cell, step: Offset) -> bool {
        let first = self.neighbourhood.after(cell, offset(step.rows.min(0), step.cols.min(0)));
        self.cost_model.cracks.is_some_and(|cracks| cracks.is_after(first.row, first.col))
    }
}
