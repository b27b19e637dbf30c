//! The plain transforms that the kernels are held to.

use std::collections::VecDeque;

use grid_core::internal::MetricKind;

use crate::kernel::PartSizes;
use crate::{Border, Cell, CellSize, Grid, Mask, Metric, Transform};

/// A map and the options that decide its distances.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) hazards: Mask,
    pub(super) walls: Mask,
    pub(super) metric: Metric,
    pub(super) cell_size: CellSize,
    pub(super) border: Border,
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
            sizes: PartSizes::default(),
        }
    }

    pub(super) fn transform(&self) -> Transform<'_> {
        let mut transform = Transform::new(self.metric);
        transform.sizes = self.sizes;
        transform.cell_size(self.cell_size).border(self.border).walls(&self.walls)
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

    fn to_border(&self, Cell { row, col, .. }: Cell) -> f64 {
        let (rows, cols) = (self.hazards.shape().rows(), self.hazards.shape().cols());
        let vertical = self.length((row + 1).min(rows - row), 0);
        let nearer = vertical.min(self.length(0, (col + 1).min(cols - col)));
        if self.border == Border::Hazard { nearer } else { f64::INFINITY }
    }

    /// Looks outward from each cell, column by column, until no column can be nearer.
    fn straight_lines(&self) -> Grid<f64> {
        let shape = self.hazards.shape();
        let mut columns = vec![Vec::new(); shape.cols()];
        self.hazards.cells().for_each(|cell| columns[cell.col].push(cell.row));
        let used: Vec<_> = (0..shape.cols()).filter(|&col| !columns[col].is_empty()).collect();
        let distance = |cell: Cell| {
            let mut best = self.to_border(cell);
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
        let mut queue: VecDeque<_> = self.hazards.cells().map(|cell| (cell, 0.0)).collect();
        queue.extend(rim.map(|cell| (cell, 1.0)));
        let mut distances = Grid::from_fn(shape, |_| f64::INFINITY).unwrap();
        while let Some((cell, steps)) = queue.pop_front() {
            if distances[cell].is_infinite() {
                distances[cell] = steps * side;
                queue.extend(
                    neighbours(cell).filter(|&next| is_open(next)).map(|next| (next, steps + 1.0)),
                );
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
