//! Between cells and a map's coordinates.

use grid_core::{Cell, CellSize, Error, Position, Shape, Vertex};

use super::affine::{Affine, Offset, length};
use super::degrees;
use super::placement::{Placement, checked};
use super::point::{Extent, Point, rounded, tidy};
use super::region::Region;
use super::unit::Unit;
use crate::Crs;
use crate::geo::crs::system::Axes;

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
    cell_size: CellSize,
    pub(crate) placement: Placement,
    pub(crate) space: Space,
}

/// What a map's coordinates count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    Pixels,
    /// Metres in a robot's own frame.
    Local,
    Gis,
}

impl Georeference {
    /// The coordinates of an image or a Moving AI map: x is the column and y the row.
    pub fn pixels(shape: Shape) -> Self {
        let placement = Placement::pixels(shape.into());
        Self { shape, cell_size: CellSize::UNIT, placement, space: Space::Pixels }
    }

    /// A ROS map, in metres. `origin` is the outer lower-left corner, about which the map is
    /// turned anticlockwise by `yaw` radians.
    pub fn ros(shape: Shape, origin: Point, resolution: f64, yaw: f64) -> Result<Self, Error> {
        let mut this = Self::occupancy_grid(shape, origin, CellSize::square(resolution)?, yaw)?;
        this.placement.is_from_bottom = true;
        Ok(this)
    }

    /// An array as a ROS `OccupancyGrid` message holds it, in metres: as [`ros`](Self::ros), but
    /// row 0 is at the origin, and y rises with the row.
    pub fn occupancy_grid(
        shape: Shape,
        origin: Point,
        cell_size: CellSize,
        yaw: f64,
    ) -> Result<Self, Error> {
        let ((sin, cos), width, height) =
            (libm::sincos(yaw), cell_size.width(), cell_size.height());
        let (col_step, row_step) =
            (Point::new(width * cos, width * sin), Point::new(-height * sin, height * cos));
        let transform = checked(Affine { origin, col_step, row_step }, "origin")?;
        let placement = Placement { transform, ..Placement::pixels(shape.into()) };
        Ok(Self { shape, cell_size, placement, space: Space::Local })
    }

    /// A GIS raster, from six numbers in GDAL's order: the corner of the cell at `row` and `col`
    /// is at x = `t[0] + col·t[1] + row·t[2]` and y = `t[3] + col·t[4] + row·t[5]`.
    pub fn gis(shape: Shape, transform: [f64; 6], crs: Option<Crs>) -> Result<Self, Error> {
        let placement = Placement::new(transform, crs, shape.rows(), shape.cols())?;
        Self::of(placement, Space::Gis, CellSize::UNIT)
    }

    /// A GIS raster's cell size follows from its placement. Any other has the one given.
    pub(crate) fn of(
        placement: Placement,
        space: Space,
        cell_size: CellSize,
    ) -> Result<Self, Error> {
        let mut this = Self {
            shape: Shape::outline(placement.size.rows, placement.size.cols)?,
            cell_size,
            placement,
            space,
        };
        if let Some(middle) = this.middle_latitude().filter(|middle| middle.abs() >= 90.0) {
            let problem = format!("is in degrees, but y is {}: no latitude", tidy(middle));
            return Err(Error::bad_option("crs", problem));
        }
        if space == Space::Gis {
            let [width, height] = this.steps().map(length);
            this.cell_size = CellSize::new(width, height)?;
        }
        Ok(this)
    }

    /// The same coordinates, understood as those of `crs`. The unit and cell size follow it.
    pub(crate) fn with_crs(&self, crs: Crs) -> Result<Self, Error> {
        Self::gis(self.shape, self.transform(), Some(crs))
    }

    /// The same coordinates, for a `region` of the grid.
    pub(crate) fn part(&self, region: Region) -> Result<Self, Error> {
        Self::of(self.placement.part(region), self.space, self.cell_size)
    }

    /// The number of rows and columns.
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
        match self.metres_per_unit() {
            _ if self.is_pixels() => Unit::Cells,
            Some(1.0) => Unit::Metres,
            Some(0.30479..0.30481) => Unit::Feet,
            _ => Unit::MapUnits,
        }
    }

    pub(crate) fn metres_per_unit(&self) -> Option<f64> {
        match self.crs().map(|crs| crs.axes) {
            Some(Axes::Lengths { metres }) => Some(metres),
            Some(Axes::Degrees) => Some(1.0),
            _ => (self.space == Space::Local).then_some(1.0),
        }
    }

    /// The coordinate reference system, if the map declares one.
    pub fn crs(&self) -> Option<&Crs> {
        self.placement.crs()
    }

    /// Whether the coordinates only count [`pixels`](Self::pixels), and place the grid nowhere.
    pub fn is_pixels(&self) -> bool {
        self.space == Space::Pixels
    }

    /// For a raster in degrees, the worst relative error of a length measured with
    /// [`cell_size`](Self::cell_size): 0.02 is 2%. `None` for any other map.
    pub fn scale_error(&self) -> Option<f64> {
        let (Extent { min, max }, crs) = (self.extent(), self.crs()?);
        (crs.axes == Axes::Degrees).then(|| degrees::worst_scale_error(crs.ellipsoid, min.y, max.y))
    }

    /// The six numbers that [`gis`](Self::gis) takes.
    pub fn transform(&self) -> [f64; 6] {
        self.placement.terms()
    }

    /// The centre of `cell`, which need not be inside the grid.
    pub fn centre(&self, cell: Cell) -> Point {
        self.point(cell.into())
    }

    /// Where a `vertex` of a route's line lies.
    pub fn point(&self, vertex: Vertex) -> Point {
        self.placement.point(Offset::new(vertex.row + 0.5, vertex.col + 0.5))
    }

    /// The centre of a cell, or a vertex, to a millionth of a cell, which prints without rounding noise.
    #[doc(hidden)]
    pub fn rounded_centre(&self, at: impl Into<Vertex>) -> Point {
        let side = self.placement.transform.shorter_side();
        let scale = libm::exp10((6.0 - libm::floor(libm::log10(side))).clamp(0.0, 15.0));
        let Point { x, y } = self.point(at.into());
        Point::new(rounded(x, scale), rounded(y, scale))
    }

    /// The cell that holds `point`, or `None` outside the map.
    ///
    /// A point on an edge, give or take rounding, belongs to the cell farther from the origin.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        self.placement.cell(self.position_at(point)?)
    }

    /// As [`cell_at`](Self::cell_at), on the map's cells continued past its edges.
    pub fn position_at(&self, point: Point) -> Option<Position> {
        self.placement.position_at(point)
    }

    /// The box around the outer edges of the map.
    pub fn extent(&self) -> Extent {
        self.placement.extent()
    }

    /// The cosine of the angle between the rows and the columns, which is 0 unless cells are skewed.
    pub(crate) fn skew(&self) -> f64 {
        let [across, down] = self.steps();
        (across.x * down.x + across.y * down.y) / (length(across) * length(down))
    }

    /// The steps to the next column and to the next row, in the map's [`unit`](Self::unit).
    fn steps(&self) -> [Point; 2] {
        let Affine { col_step, row_step, .. } = self.placement.transform;
        [col_step, row_step].map(|step| match self.crs().zip(self.middle_latitude()) {
            Some((crs, middle)) => degrees::in_metres(crs.ellipsoid, step, middle),
            None => step,
        })
    }

    /// Of a raster in degrees.
    fn middle_latitude(&self) -> Option<f64> {
        self.crs().filter(|crs| crs.axes == Axes::Degrees)?;
        let Extent { min, max } = self.extent();
        Some(f64::midpoint(min.y, max.y))
    }
}
