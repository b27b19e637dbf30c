//! The plain transforms that the kernels are held to.

use std::collections::BTreeSet;

use grid_core::internal::MetricKind;

use crate::kernel::PartSizes;
use crate::{Border, Cell, CellSize, Grid, Mask, Metric, Outside, Position, Transform};

/// A map and the options that decide its distances.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) hazards: Mask,
    pub(super) walls: Mask,
    pub(super) metric: Metric,
    pub(super) cell_size: CellSize,
    pub(super) border: Border,
    pub(super) outside: Outside,
    pub(super) sizes: PartSizes,
}

impl Case {
    pub(super) fn new(metric: Metric, hazards: Mask) -> Self {
        let walls = Mask::empty(hazards.shape());
        Self {
            hazards,
            walls,
            metric,
            cell_size: CellSize::UNIT,
            border: Border::Open,
            outside: Outside::default(),
            sizes: PartSizes::default(),
        }
    }

    pub(super) fn transform(&self) -> Transform<'_> {
        let mut transform = Transform::new(self.metric);
        transform.sizes = self.sizes;
        transform
            .cell_size(self.cell_size)
            .border(self.border)
            .walls(&self.walls)
            .outside(&self.outside)
    }

    pub(super) fn distances(&self) -> Grid<f64> {
        if self.metric == Metric::Walking { self.walks() } else { self.straight_lines() }
    }

    pub(super) fn length(&self, rows: usize, cols: usize) -> f64 {
        let down = rows as f64 * self.cell_size.height();
        let across = cols as f64 * self.cell_size.width();
        match self.metric.kind() {
            MetricKind::Euclidean => (down * down + across * across).sqrt(),
            MetricKind::Chessboard => down.max(across),
            MetricKind::Manhattan | MetricKind::Walking => down + across,
        }
    }

    pub(super) fn to_border(&self, Cell { row, col, .. }: Cell) -> f64 {
        let (rows, cols) = (self.hazards.shape().rows(), self.hazards.shape().cols());
        let vertical = self.length((row + 1).min(rows - row), 0);
        let nearer = vertical.min(self.length(0, (col + 1).min(cols - col)));
        if self.border == Border::Hazard { nearer } else { f64::INFINITY }
    }

    /// The distance to the nearest of the outside hazards that pass `test`.
    pub(super) fn to_outside(&self, cell: Cell, test: impl Fn(&Position) -> bool) -> f64 {
        let apart = |one: i64, other: usize| one.abs_diff(other as i64) as usize;
        let lengths = (self.outside.hazards.iter().filter(|at| test(at)))
            .map(|at| self.length(apart(at.row, cell.row), apart(at.col, cell.col)));
        lengths.fold(f64::INFINITY, f64::min)
    }

    /// Looks outward from each cell, column by column, until no column can be nearer.
    fn straight_lines(&self) -> Grid<f64> {
        let shape = self.hazards.shape();
        let mut columns = vec![Vec::new(); shape.cols()];
        self.hazards.cells().for_each(|cell| columns[cell.col].push(cell.row));
        let used: Vec<_> = (0..shape.cols()).filter(|&col| !columns[col].is_empty()).collect();
        let distance = |cell: Cell| {
            let mut best = self.to_border(cell).min(self.to_outside(cell, |_| true));
            let (left, right) = used.split_at(used.partition_point(|&col| col < cell.col));
            for side in [&mut left.iter().rev() as &mut dyn Iterator<Item = _>, &mut right.iter()] {
                for &col in side {
                    if self.length(0, col.abs_diff(cell.col)) >= best {
                        break;
                    }
                    let next = columns[col].partition_point(|&row| row < cell.row);
                    for row in columns[col].iter().skip(next.saturating_sub(1)).take(2) {
                        best =
                            best.min(self.length(row.abs_diff(cell.row), col.abs_diff(cell.col)));
                    }
                }
            }
            best
        };
        Grid::from_fn(shape, distance).unwrap()
    }

    fn walks(&self) -> Grid<f64> {
        let (shape, side) = (self.hazards.shape(), self.cell_size.width());
        let is_open = |cell| shape.contains(cell) && !self.walls.contains(cell);
        let rim = shape.cells().filter(|&cell| is_open(cell) && self.to_border(cell) < 1.5 * side);
        let mut queue = BTreeSet::from_iter(self.hazards.cells().map(|cell| (0, cell)));
        queue.extend(rim.map(|cell| (1, cell)));
        let last = shape.bottom_right();
        for cell in shape.cells().filter(|&cell| is_open(cell)) {
            let faces = |at: i64, own: usize, last: usize| {
                own == 0 && at < 0 || own == last && at > last as i64
            };
            let length = self.to_outside(cell, |at| {
                faces(at.row, cell.row, last.row) || faces(at.col, cell.col, last.col)
            });
            queue.extend(length.is_finite().then(|| ((length / side).round() as u64, cell)));
        }
        let mut distances = Grid::from_fn(shape, |_| f64::INFINITY).unwrap();
        while let Some((steps, cell)) = queue.pop_first() {
            if distances[cell].is_infinite() {
                distances[cell] = steps as f64 * side;
                let onward =
                    neighbours(cell).filter(|&next| is_open(next) && distances[next].is_infinite());
                queue.extend(onward.map(|next| (steps + 1, next)));
            }
        }
        distances
    }
}

/// The four cells beside `cell`, some of which may be outside the grid.
pub(super) fn neighbours(Cell { row, col, .. }: Cell) -> impl Iterator<Item = Cell> {
    [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().map(move |(down, across)| {
        Cell::new(row.wrapping_add_signed(down), col.wrapping_add_signed(across))
    })
}
