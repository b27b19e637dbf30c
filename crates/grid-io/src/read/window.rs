//! Which part of a file's grid is read.

use std::fmt;
use std::ops::Range;

use grid_core::internal::setting;
use grid_core::{Cell, Shape, message};

use crate::{Error, Extent, Georeference, Point, Reader};

/// A centre this many cells outside a box is on its edge, but for rounding.
const ROUNDING: f64 = 1e-6;

/// A rotated raster is searched row by row. No real one has more, and a header may claim any number.
const MOST_ROTATED_ROWS: usize = 1 << 24;

/// The transform of an image, in GDAL's order: x is the column and y the row.
const PIXELS: [f64; 6] = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

/// The rows and columns of a whole file, which may have more cells than a [`Shape`] can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub rows: usize,
    pub cols: usize,
}

/// A rectangle of a file's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub whole: Size,
    pub top_left: Cell,
    pub shape: Shape,
}

/// The part of a file that is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Crop {
    /// The cells whose centres are in a box.
    Bounds(Extent),
    /// What a map covers: its `extent` if both have coordinates, or else its `window`.
    Under { window: Window, extent: Option<Extent> },
}

impl Window {
    pub(crate) fn all_of(shape: Shape) -> Self {
        Self { whole: shape.into(), top_left: Cell::default(), shape }
    }

    pub(crate) fn is_part(&self) -> bool {
        self.whole != self.shape.into()
    }

    pub(crate) fn rows(&self) -> Range<usize> {
        self.top_left.row..self.top_left.row + self.shape.rows()
    }

    pub(crate) fn cols(&self) -> Range<usize> {
        self.top_left.col..self.top_left.col + self.shape.cols()
    }

    /// The columns and rows of the whole file as the coordinates of the part.
    pub(crate) fn pixels(&self) -> Result<Georeference, Error> {
        Ok(Georeference::pixels(self.shape).moved(self.top_left.into(), self.shape)?)
    }

    /// The transform of the part, from that of the `whole`. Both are in GDAL's order.
    #[cfg(feature = "gis")]
    pub(crate) fn transform(&self, mut whole: [f64; 6]) -> [f64; 6] {
        for [origin, per_col, per_row] in whole.as_chunks_mut().0 {
            *origin += self.top_left.col as f64 * *per_col + self.top_left.row as f64 * *per_row;
        }
        whole
    }
}

impl Reader {
    /// The part to read of a grid that a `transform` may place, if it is within the limit on cells.
    /// Call it before taking memory.
    pub(crate) fn window(&self, whole: Size, transform: Option<[f64; 6]>) -> Result<Window, Error> {
        let all = [0..whole.rows, 0..whole.cols];
        let [rows, cols] = match (self.crop, transform) {
            _ if whole.rows == 0 || whole.cols == 0 => all,
            (Some(Crop::Bounds(bounds)), _) => {
                let transform = transform.unwrap_or(PIXELS);
                centres_in(bounds, whole, transform)?
                    .ok_or_else(|| no_cell(bounds, whole, transform))?
            }
            // If a layer misses the map, one cell is read, so that its alignment can be checked.
            (Some(Crop::Under { extent: Some(extent), .. }), Some(transform)) => {
                centres_in(extent, whole, transform)?.unwrap_or([0..1, 0..1])
            }
            (Some(Crop::Under { window, .. }), _) if window.whole == whole => {
                [window.rows(), window.cols()]
            }
            _ => all,
        };
        let shape = self.shape(rows.len(), cols.len())?;
        Ok(Window { whole, top_left: Cell::new(rows.start, cols.start), shape })
    }
}

/// The rows and columns of the least rectangle that holds every cell whose centre is in `bounds`.
fn centres_in(
    bounds: Extent,
    whole: Size,
    transform: [f64; 6],
) -> Result<Option<[Range<usize>; 2]>, Error> {
    let [x, x_per_col, x_per_row, y, y_per_col, y_per_row] = transform;
    let (xs, ys) = ([bounds.min.x, bounds.max.x], [bounds.min.y, bounds.max.y]);
    if x_per_row == 0.0 && y_per_col == 0.0 {
        let (rows, cols) =
            (between(ys, y, y_per_row, whole.rows), between(xs, x, x_per_col, whole.cols));
        return Ok(rows.zip(cols).map(Into::into));
    }
    if whole.rows > MOST_ROTATED_ROWS {
        let cause =
            format!("a part cannot be taken of a rotated raster of over {MOST_ROTATED_ROWS} rows");
        return Err(Error::invalid(cause).with_mend("warp it with gdalwarp"));
    }
    let hull =
        |one: Range<usize>, other: Range<usize>| one.start.min(other.start)..one.end.max(other.end);
    let in_row = |row: usize| {
        let down = row as f64 + 0.5;
        let by_x = between(xs, x + down * x_per_row, x_per_col, whole.cols)?;
        let by_y = between(ys, y + down * y_per_row, y_per_col, whole.cols)?;
        let cols = by_x.start.max(by_y.start)..by_x.end.min(by_y.end);
        (!cols.is_empty()).then_some([row..row + 1, cols])
    };
    let rows = (0..whole.rows).filter_map(in_row);
    Ok(rows.reduce(|[rows, cols], [row, more]| [hull(rows, row), hull(cols, more)]))
}

/// Which of `count` cells, each `step` long from `edge` on, have their centres from `low` to `high`.
fn between([low, high]: [f64; 2], edge: f64, step: f64, count: usize) -> Option<Range<usize>> {
    if step == 0.0 {
        return (low..=high).contains(&edge).then_some(0..count);
    }
    let [one, other] = [low, high].map(|end| (end - edge) / step - 0.5);
    let first = (one.min(other) - ROUNDING).ceil() as usize;
    let end = ((one.max(other) + ROUNDING).floor() + 1.0) as usize;
    Some(first..end.min(count)).filter(|cells| !cells.is_empty())
}

fn no_cell(bounds: Extent, whole: Size, transform: [f64; 6]) -> Error {
    let ends = |terms: &[f64]| {
        let reach = [terms[1] * whole.cols as f64, terms[2] * whole.rows as f64];
        [f64::min, f64::max].map(|pick| terms[0] + pick(reach[0], 0.0) + pick(reach[1], 0.0))
    };
    let ([left, right], [bottom, top]) = (ends(&transform[..3]), ends(&transform[3..]));
    let extent = Extent { min: Point::new(left, bottom), max: Point::new(right, top) };
    Error::invalid(message![
        setting("bounds"),
        " ({bounds}) holds the centre of no cell: the map has {extent}"
    ])
    .with_mend("give XMIN,YMIN,XMAX,YMAX in the map's own coordinates")
}

impl From<Shape> for Size {
    fn from(shape: Shape) -> Self {
        Self { rows: shape.rows(), cols: shape.cols() }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.rows, self.cols)
    }
}
