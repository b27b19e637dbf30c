//! Which hazard is nearest to each cell.

use grid_core::{Cell, Shape, Values};

/// A nearest hazard of every cell, from [`Transform::nearest`](crate::Transform::nearest).
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    pub(crate) indices: Values,
}

impl Nearest {
    /// The number of rows and columns.
    pub fn shape(&self) -> Shape {
        self.indices.shape()
    }

    /// A hazard nearest to `cell`. `None` if no hazard is in reach, if the border is nearer than
    /// any, or if `cell` is outside.
    pub fn get(&self, cell: Cell) -> Option<Cell> {
        let index = self.indices.get(cell).filter(|&index| index >= 0.0)?;
        Some(self.shape().cell_at(index as usize))
    }

    /// The [index](Shape::index_of) of each cell's hazard, or −1: as `i32`, or `i64` if the shape needs it.
    pub fn into_indices(self) -> Values {
        self.indices
    }
}
