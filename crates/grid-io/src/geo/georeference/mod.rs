//! Between cells and a map's coordinates.

mod alignment;
mod ground;
#[cfg(test)]
mod tests;

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, CellSize, Ellipsoid, Error, Shape};

pub(crate) use self::alignment::Shift;
use super::affine::{Affine, Offset, length};
use super::crs::Axes;
use super::{Crs, Extent, Point, Unit, degrees, rounded, tidy};

/// Two layers line up if no corner of one is more cells than this from the other's.
const ALIGNMENT: f64 = 0.01;

/// Where each cell of a grid lies in a map's coordinates.
///
/// ```
/// use grid_core::{Cell, Shape};
/// use grid_io::{Georeference, Point};
///
/// let place = Georeference::ros(Shape::new(10, 10)?, Point::new(0.0, 0.0), 0.05, 0.0)?;
/// assert_eq!(place.cell_at(Point::new(0.15, 0.0)), Some(Cell::new(9, 3)));
/// assert_eq!(place.centre(Cell::new(9, 0)), Point::new(0.025, 0.025));
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    shape: Shape,
    transform: Affine,
    cell_size: CellSize,
    frame: Frame,
}

#[derive(Clone, Debug, PartialEq)]
enum Frame {
    Pixels,
    /// The origin is at the lower left, so rows count from the last.
    Ros,
    Gis(Option<Crs>),
}

impl Georeference {
    /// The coordinates of an image or a Moving AI map: x is the column and y the row.
    pub fn pixels(shape: Shape) -> Self {
        let (col_step, row_step) = (Point::new(1.0, 0.0), Point::new(0.0, 1.0));
        let transform = Affine { origin: Point::default(), col_step, row_step };
        Self { shape, transform, cell_size: CellSize::UNIT, frame: Frame::Pixels }
    }

    /// A ROS map, in metres. `origin` is the outer lower-left corner, about which the map is
    /// turned anticlockwise by `yaw` radians.
    pub fn ros(shape: Shape, origin: Point, resolution: f64, yaw: f64) -> Result<Self, Error> {
        let cell_size = CellSize::square(resolution)?;
        let (sin, cos) = libm::sincos(yaw);
        let col_step = Point::new(resolution * cos, resolution * sin);
        let row_step = Point::new(-col_step.y, col_step.x);
        let transform = checked(Affine { origin, col_step, row_step }, "origin")?;
        Ok(Self { shape, transform, cell_size, frame: Frame::Ros })
    }

    /// A GIS raster, from six numbers in GDAL's order: the corner of the cell at `row` and `col`
    /// is at x = `t[0] + col·t[1] + row·t[2]` and y = `t[3] + col·t[4] + row·t[5]`.
    pub fn gis(shape: Shape, transform: [f64; 6], crs: Option<Crs>) -> Result<Self, Error> {
        let [origin, col_step, row_step] =
            [0, 1, 2].map(|term| Point::new(transform[term], transform[term + 3]));
        let transform = checked(Affine { origin, col_step, row_step }, "transform")?;
        let mut this = Self { shape, transform, cell_size: CellSize::UNIT, frame: Frame::Gis(crs) };
        let [width, height] = match this.latitudes() {
            None => [col_step, row_step].map(length),
            Some([south, north]) => {
                let middle = f64::midpoint(south, north);
                if middle.abs() >= 90.0 {
                    let problem = format!("is in degrees, but y is {}: no latitude", tidy(middle));
                    return Err(Error::bad_option("crs", problem));
                }
                [col_step, row_step].map(|step| degrees::metres(this.ellipsoid(), step, middle))
            }
        };
        this.cell_size = CellSize::new(width, height)?;
        Ok(this)
    }

    /// The same coordinates, understood as those of `crs`. The unit and cell size follow it.
    pub(crate) fn with_crs(&self, crs: Crs) -> Result<Self, Error> {
        Self::gis(self.shape, self.transform(), Some(crs))
    }

    /// The same coordinates, for a grid of `shape` whose top left cell is at `shift` in this one.
    pub(crate) fn moved(&self, shift: Shift, shape: Shape) -> Result<Self, Error> {
        let rows_to_origin = if self.frame == Frame::Ros { shape.rows() as f64 } else { 0.0 };
        let origin = self.point(shift.rows as f64 + rows_to_origin, shift.cols as f64);
        let moved = Self { shape, transform: Affine { origin, ..self.transform }, ..self.clone() };
        // In degrees, the size of a cell follows the middle latitude.
        self.crs().map_or(Ok(moved.clone()), |crs| moved.with_crs(crs.clone()))
    }

    /// The shape of the grid.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The size of a cell in [`unit`](Self::unit). For a raster in degrees it is in metres at
    /// the middle latitude: on WGS 84, or on another body if the CRS is one's.
    pub fn cell_size(&self) -> CellSize {
        self.cell_size
    }

    /// The unit of [`cell_size`](Self::cell_size), and so of lengths.
    pub fn unit(&self) -> Unit {
        match &self.frame {
            Frame::Pixels => Unit::Cells,
            Frame::Ros => Unit::Metres,
            Frame::Gis(crs) => crs.as_ref().map_or(Unit::MapUnits, Crs::unit),
        }
    }

    /// The coordinate reference system, if the map declares one.
    pub fn crs(&self) -> Option<&Crs> {
        if let Frame::Gis(crs) = &self.frame { crs.as_ref() } else { None }
    }

    /// Whether the coordinates only count [`pixels`](Self::pixels), and place the grid nowhere.
    pub fn is_pixels(&self) -> bool {
        self.frame == Frame::Pixels
    }

    /// For a raster in degrees, the worst relative error of a length measured with
    /// [`cell_size`](Self::cell_size): 0.02 is 2%. `None` for any other map.
    pub fn scale_error(&self) -> Option<f64> {
        let [south, north] = self.latitudes()?;
        Some(degrees::worst_scale_error(self.ellipsoid(), south, north))
    }

    /// The six numbers that [`gis`](Self::gis) takes.
    pub fn transform(&self) -> [f64; 6] {
        let (origin, Affine { col_step, row_step, .. }) = (self.corners()[0], self.transform);
        let down = if self.frame == Frame::Ros { -1.0 } else { 1.0 };
        [origin.x, col_step.x, down * row_step.x + 0.0, origin.y, col_step.y, down * row_step.y]
    }

    /// The centre of `cell`, which need not be inside the grid.
    pub fn centre(&self, cell: Cell) -> Point {
        self.point(cell.row as f64 + 0.5, cell.col as f64 + 0.5)
    }

    /// The centre of `cell` to a millionth of a cell, which prints without rounding noise.
    #[doc(hidden)]
    pub fn rounded_centre(&self, cell: Cell) -> Point {
        let side = length(self.transform.col_step).min(length(self.transform.row_step));
        let scale = libm::exp10((6.0 - libm::floor(libm::log10(side))).clamp(0.0, 15.0));
        let Point { x, y } = self.centre(cell);
        Point::new(rounded(x, scale), rounded(y, scale))
    }

    /// The cell that holds `point`, or `None` outside the map.
    ///
    /// A point on an edge, give or take rounding, belongs to the cell farther from the origin.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        let Affine { origin, col_step, row_step } = self.transform;
        let largest =
            [point.x, point.y, origin.x, origin.y].map(f64::abs).into_iter().fold(0.0, f64::max);
        let index = |offset: f64, step: Point, count: usize| {
            let rounding = TOLERANCE + 8.0 * f64::EPSILON * largest / length(step);
            let index = (offset + rounding.min(ALIGNMENT)).floor();
            (0.0..count as f64).contains(&index).then_some(index as usize)
        };
        let offset = self.transform.invert(point);
        let col = index(offset.cols, col_step, self.shape.cols())?;
        let row = index(offset.rows, row_step, self.shape.rows())?;
        let row = if self.frame == Frame::Ros { self.shape.rows() - 1 - row } else { row };
        Some(Cell::new(row, col))
    }

    /// The box around the outer edges of the map.
    pub fn extent(&self) -> Extent {
        let [first, others @ ..] = self.corners();
        others.iter().fold(Extent { min: first, max: first }, |Extent { min, max }, corner| {
            Extent {
                min: Point::new(min.x.min(corner.x), min.y.min(corner.y)),
                max: Point::new(max.x.max(corner.x), max.y.max(corner.y)),
            }
        })
    }

    /// How many cells down and across from the top left corner `point` lies, with the fractions.
    pub(crate) fn offset_of(&self, point: Point) -> Offset {
        let Offset { cols, rows } = self.transform.invert(point);
        let rows = if self.frame == Frame::Ros { self.shape.rows() as f64 - rows } else { rows };
        Offset { cols, rows }
    }

    /// The point so many cells down and across from the top left corner.
    fn point(&self, row: f64, col: f64) -> Point {
        let rows = if self.frame == Frame::Ros { self.shape.rows() as f64 - row } else { row };
        self.transform.apply(Offset { cols: col, rows })
    }

    /// From the top left to the bottom right.
    fn corners(&self) -> [Point; 4] {
        corner_offsets(self.shape).map(|(row, col)| self.point(row, col))
    }

    fn ellipsoid(&self) -> Ellipsoid {
        self.crs().map_or(Ellipsoid::WGS84, |crs| crs.ellipsoid)
    }

    /// The southern and northern edges of a raster in degrees.
    fn latitudes(&self) -> Option<[f64; 2]> {
        self.crs().filter(|crs| crs.axes == Axes::Degrees)?;
        let Extent { min, max } = self.extent();
        Some([min.y, max.y])
    }
}

fn corner_offsets(shape: Shape) -> [(f64, f64); 4] {
    let (rows, cols) = (shape.rows() as f64, shape.cols() as f64);
    [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)]
}

fn checked(transform: Affine, option: &'static str) -> Result<Affine, Error> {
    let Affine { origin, col_step, row_step } = transform;
    let sane = |point: &Point| point.x.abs() <= 1e100 && point.y.abs() <= 1e100;
    let problem = if ![origin, col_step, row_step].iter().all(sane) {
        "must hold only finite numbers"
    } else if !transform.determinant().is_normal() {
        "gives cells that have no area"
    } else {
        return Ok(transform);
    };
    Err(Error::bad_option(option, problem))
}
