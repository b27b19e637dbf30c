//! Where the cells of a grid of any size lie.

use std::sync::Arc;

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Position};

use super::affine::{Affine, Offset, length};
use super::point::{Extent, Point};
use super::region::{Region, Size};
use crate::Crs;

/// Past this, an `f64` no longer tells a hundredth of a cell.
const FARTHEST_CELL: f64 = 1e13;

/// Where the cells of a raster lie, however many it has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) size: Size,
    pub(crate) transform: Affine,
    /// Whether the transform's origin is at the lower left, so that it counts rows from the last.
    pub(crate) is_from_bottom: bool,
    pub(crate) crs: Option<Arc<Crs>>,
}

impl Placement {
    /// From six numbers in GDAL's order, as [`Georeference::gis`](crate::Georeference::gis) is.
    pub(crate) fn new(
        transform: [f64; 6],
        crs: Option<Crs>,
        rows: usize,
        cols: usize,
    ) -> Result<Self, grid_core::Error> {
        let (size, transform) = (Size { rows, cols }, checked(Affine::of(transform), "transform")?);
        Ok(Self { size, transform, is_from_bottom: false, crs: crs.map(Arc::new) })
    }

    /// x is the column and y the row.
    pub(crate) fn pixels(size: Size) -> Self {
        let transform = Affine::of([0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
        Self { size, transform, is_from_bottom: false, crs: None }
    }

    pub(crate) fn crs(&self) -> Option<&Crs> {
        self.crs.as_deref()
    }

    pub(crate) fn region(&self) -> Region {
        Region::of(self.size)
    }

    /// The placement of a `region` of this grid.
    pub(crate) fn part(&self, region: Region) -> Self {
        let row = if self.is_from_bottom { region.bottom } else { region.top };
        let origin = self.point(Offset::new(row as f64, region.left as f64));
        Self { size: region.size(), transform: Affine { origin, ..self.transform }, ..self.clone() }
    }

    #[inline]
    fn flipped(&self, offset: Offset) -> Offset {
        match self.is_from_bottom {
            true => Offset { rows: self.size.rows as f64 - offset.rows, ..offset },
            false => offset,
        }
    }

    /// The point so many cells down and across from the top left corner.
    pub(crate) fn point(&self, offset: Offset) -> Point {
        self.transform.apply(self.flipped(offset))
    }

    /// How many cells down and across from the top left corner `point` lies, with the fractions.
    #[inline]
    pub(crate) fn offset_of(&self, point: Point) -> Offset {
        self.flipped(self.transform.invert(point))
    }

    pub(crate) fn centre(&self, Position { row, col }: Position) -> Point {
        self.point(Offset::new(row as f64 + 0.5, col as f64 + 0.5))
    }

    /// The cell that holds `point`, on the grid continued.
    ///
    /// A point on an edge, give or take rounding, belongs to the cell farther from the origin.
    pub(crate) fn position_at(&self, point: Point) -> Option<Position> {
        let Affine { origin, col_step, row_step } = self.transform;
        let largest =
            [point.x, point.y, origin.x, origin.y].map(f64::abs).into_iter().fold(0.0, f64::max);
        let index = |offset: f64, step: Point| {
            let rounding = TOLERANCE + 8.0 * f64::EPSILON * largest / length(step);
            let index = (offset + rounding.min(0.01)).floor();
            (index.abs() < FARTHEST_CELL).then_some(index as i64)
        };
        let offset = self.transform.invert(point);
        let (row, col) = (index(offset.rows, row_step)?, index(offset.cols, col_step)?);
        let row = if self.is_from_bottom { self.size.rows as i64 - 1 - row } else { row };
        Some(Position::new(row, col))
    }

    /// The cell at `position`, if it is in the grid.
    pub(crate) fn cell(&self, position: Position) -> Option<Cell> {
        let (row, col) = (position.row.try_into().ok()?, position.col.try_into().ok()?);
        (row < self.size.rows && col < self.size.cols).then_some(Cell::new(row, col))
    }

    /// From the top left to the bottom right.
    pub(crate) fn corners(&self) -> [Point; 4] {
        let (rows, cols) = (self.size.rows as f64, self.size.cols as f64);
        [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)]
            .map(|(row, col)| self.point(Offset::new(row, col)))
    }

    /// The box around the outer edges.
    pub(crate) fn extent(&self) -> Extent {
        Extent::around(self.corners())
    }

    /// The least region, of the grid continued, that holds all of `extent`.
    pub(crate) fn region_under(&self, extent: Extent) -> Region {
        region_around(extent.corners().map(|corner| self.offset_of(corner)))
    }

    /// From the top left corner, in GDAL's order.
    pub(crate) fn terms(&self) -> [f64; 6] {
        let (origin, Affine { col_step, row_step, .. }) = (self.corners()[0], self.transform);
        let down = if self.is_from_bottom { -1.0 } else { 1.0 };
        let row_step = Point::new(down * row_step.x + 0.0, down * row_step.y);
        Affine { origin, col_step, row_step }.terms()
    }
}

/// The least region that holds four places.
pub(crate) fn region_around(corners: [Offset; 4]) -> Region {
    let ends = |parts: [f64; 4]| {
        let [low, high] = [f64::min, f64::max].map(|pick| parts.into_iter().fold(parts[0], pick));
        [low.floor(), high.floor() + 1.0].map(|end| end.clamp(-FARTHEST_CELL, FARTHEST_CELL) as i64)
    };
    let ([top, bottom], [left, right]) =
        (ends(corners.map(|at| at.rows)), ends(corners.map(|at| at.cols)));
    Region { top, left, bottom, right }
}

pub(super) fn checked(transform: Affine, option: &'static str) -> Result<Affine, grid_core::Error> {
    let problem = if !transform.terms().iter().all(|term| term.abs() <= 1e100) {
        "must hold only finite numbers"
    } else if !transform.determinant().is_normal() {
        "gives cells that have no area"
    } else {
        return Ok(transform);
    };
    Err(grid_core::Error::bad_option(option, problem))
}
