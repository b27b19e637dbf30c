//! Which part of a file's grid is read.

use std::ops::Range;

use grid_core::internal::setting;
use grid_core::{Position, Shape, message};

use crate::geo::region::{Region, Size};
use crate::{Error, Extent, Georeference, Placement};

/// A centre this many cells outside a box is on its edge, but for rounding.
const ROUNDING: f64 = 1e-6;
/// A rotated raster is searched row by row. No real one has more, and a header may claim any number.
const MOST_ROTATED_ROWS: usize = 1 << 24;

/// A rectangle of a file's cells. That of a volume is all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub whole: Size,
    pub top_left: Position,
    pub shape: Shape,
}

impl Window {
    pub(crate) fn all_of(shape: Shape) -> Self {
        Self { whole: shape.into(), top_left: Position::default(), shape }
    }

    pub(crate) fn is_part(&self) -> bool {
        self.whole != self.shape.into()
    }

    /// Counted in the whole file.
    pub(crate) fn region(&self) -> Region {
        Region::of(self.shape).moved(self.top_left)
    }

    pub(crate) fn rows(&self) -> Range<usize> {
        self.region().rows()
    }

    pub(crate) fn cols(&self) -> Range<usize> {
        self.region().cols()
    }

    /// The whole file, counted from the top left of the part.
    pub(crate) fn surroundings(&self) -> Region {
        Region::of(self.whole).counted_from(self.top_left)
    }

    /// The columns and rows of the whole file as the coordinates of the part.
    pub(crate) fn pixels(&self) -> Result<Georeference, Error> {
        Ok(Georeference::pixels(self.shape).part(self.region())?)
    }
}

/// The least region of `grid` that holds every cell whose centre is in `bounds`.
pub(crate) fn centres_in(bounds: Extent, grid: &Placement) -> Result<Region, Error> {
    let [x, x_per_col, x_per_row, y, y_per_col, y_per_row] = grid.terms();
    let (xs, ys, Size { rows, cols }) =
        ([bounds.min.x, bounds.max.x], [bounds.min.y, bounds.max.y], grid.size);
    let region = |[top, bottom]: [i64; 2], [left, right]: [i64; 2]| {
        Region { top, left, bottom, right }.overlap(grid.region())
    };
    let in_row = |row: i64| {
        let within = |ends, edge: f64, per_row: f64, per_col| {
            region(
                [row, row + 1],
                between(ends, edge + (row as f64 + 0.5) * per_row, per_col, cols),
            )
        };
        within(xs, x, x_per_row, x_per_col)?.overlap(within(ys, y, y_per_row, y_per_col)?)
    };
    let found = if x_per_row == 0.0 && y_per_col == 0.0 {
        region(between(ys, y, y_per_row, rows), between(xs, x, x_per_col, cols))
    } else if rows <= MOST_ROTATED_ROWS {
        (0..rows as i64).filter_map(in_row).reduce(Region::hull)
    } else {
        let cause =
            format!("a part cannot be taken of a rotated raster of over {MOST_ROTATED_ROWS} rows");
        return Err(Error::invalid(cause).with_mend("warp it with gdalwarp"));
    };
    found.ok_or_else(|| {
        let extent = grid.extent();
        Error::invalid(message![
            setting("bounds"),
            " ({bounds}) holds the centre of no cell: the map has {extent}"
        ])
        .with_mend("give XMIN,YMIN,XMAX,YMAX in the map's own coordinates")
    })
}

/// The first of `count` cells, each `step` long from `edge` on, whose centre is from `low` to
/// `high`, and the first after it that is not.
fn between([low, high]: [f64; 2], edge: f64, step: f64, count: usize) -> [i64; 2] {
    if step == 0.0 {
        return [0, if (low..=high).contains(&edge) { count as i64 } else { 0 }];
    }
    let [one, other] = [low, high].map(|end| (end - edge) / step - 0.5);
    [(one.min(other) - ROUNDING).ceil() as i64, ((one.max(other) + ROUNDING).floor() + 1.0) as i64]
}
