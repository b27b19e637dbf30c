//! From rows and columns to points on an ellipsoid.

use std::f64::consts::TAU;
use std::fmt;
use std::sync::Arc;

use crate::ellipsoid::{Geocentric, NOWHERE, Parallel};
use crate::wrap::Wrap;
use crate::{Cell, CellSize, Ellipsoid, Error, Position, Shape};

/// A file's rounded cell size may leave a raster short of a full turn by this share of one.
const SHORTFALL: f64 = 1e-4;

/// Places the cells of a raster on an [`Ellipsoid`], so that lengths are true metres.
///
/// If the raster is in [degrees](Self::degrees) or [cylindrical](Self::cylindrical) and goes all round
/// the Earth, routes cross between its east and west edges.
///
/// ```
/// use grid_core::{Cell, CellSize, Ellipsoid, Ground};
///
/// // Cells of one degree, with the centre of row 0 at 60° N.
/// let ground = Ground::degrees(Ellipsoid::WGS84, 60.5, CellSize::UNIT)?;
/// let width = |row| ground.distance(Cell::new(row, 0), Cell::new(row, 1));
/// assert_eq!([width(0).round(), width(60).round()], [55_799.0, 111_319.0]);
/// # Ok::<(), grid_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Ground {
    ellipsoid: Ellipsoid,
    layout: Layout,
    is_transposed: bool,
    /// It is there if the raster is cut from a larger one, to which the layout applies.
    part: Option<Part>,
}

#[derive(Clone)]
enum Layout {
    /// The `step` from one column to the next is in radians.
    Cylindrical {
        latitude: Arc<dyn Fn(f64) -> Option<f64> + Send + Sync>,
        step: f64,
    },
    Projected(Arc<dyn Fn(f64, f64) -> Option<[f64; 2]> + Send + Sync>),
}

#[derive(Clone, Copy, Debug)]
struct Part {
    origin: Position,
    /// That of the larger raster.
    wrap: Wrap,
}

impl Ground {
    /// A north-up raster in degrees, whose top edge is at the latitude `north`.
    pub fn degrees(ellipsoid: Ellipsoid, north: f64, cell_size: CellSize) -> Result<Self, Error> {
        if !north.is_finite() {
            return Err(refusal(format!("needs a number for the top edge, and has {north}")));
        }
        let height = cell_size.height();
        Self::cylindrical(ellipsoid, cell_size.width(), move |row| {
            // A file's rounded coordinates may put a row that is on a pole just past it.
            let latitude = north - (row + 0.5) * height;
            (latitude.abs() <= 90.0 + height / 100.0).then(|| latitude.clamp(-90.0, 90.0))
        })
    }

    /// A raster whose columns are so many degrees of longitude apart, and whose rows are parallels, as
    /// in Mercator's projection.
    ///
    /// `latitude` gives that of a row in degrees, or `None` off the Earth. It must only rise, or only
    /// fall. Whole numbers are the rows' centres.
    pub fn cylindrical(
        ellipsoid: Ellipsoid,
        col_width: f64,
        latitude: impl Fn(f64) -> Option<f64> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        if !(col_width.is_finite() && col_width > 0.0) {
            return Err(refusal(format!("needs columns that have a width, and has {col_width}")));
        }
        let (latitude, step) = (Arc::new(latitude), col_width.to_radians());
        Ok(Self::new(ellipsoid, Layout::Cylindrical { latitude, step }))
    }

    /// A raster in any projection.
    ///
    /// `lon_lat` gives the longitude and the latitude of a row and a column in degrees, or `None` off
    /// the Earth. Whole numbers are the cells' centres, and it is asked about others too, even beyond
    /// the raster. Where it is smooth, it is called for few of the cells.
    ///
    /// ```
    /// use grid_core::{Cell, Ellipsoid, Ground};
    ///
    /// // The sinusoidal projection, in cells of one degree at the equator.
    /// let ground = Ground::projected(Ellipsoid::WGS84, |row, col| {
    ///     let latitude = 90.0 - row;
    ///     let longitude = (col - 180.0) / latitude.to_radians().cos();
    ///     (longitude.abs() <= 180.0 && latitude.abs() < 90.0).then_some([longitude, latitude])
    /// });
    /// assert_eq!(ground.distance(Cell::new(90, 0), Cell::new(90, 1)).round(), 111_319.0);
    /// assert!(ground.distance(Cell::new(9, 0), Cell::new(9, 1)).is_nan());
    /// ```
    pub fn projected(
        ellipsoid: Ellipsoid,
        lon_lat: impl Fn(f64, f64) -> Option<[f64; 2]> + Send + Sync + 'static,
    ) -> Self {
        Self::new(ellipsoid, Layout::Projected(Arc::new(lon_lat)))
    }

    fn new(ellipsoid: Ellipsoid, layout: Layout) -> Self {
        Self { ellipsoid, layout, is_transposed: false, part: None }
    }

    /// The ground of the same raster with its rows and columns swapped.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    /// What the raster lies on.
    #[inline]
    pub fn ellipsoid(&self) -> Ellipsoid {
        self.ellipsoid
    }

    /// The geodesic in metres between two centres, or NaN if one is off the Earth. It may leave the
    /// raster, across a pole or the 180th meridian. The way back is as long, to the last digit.
    ///
    /// On the Earth it is right to a relative 10⁻⁶, or to a few nanometres. It takes a few
    /// microseconds at most.
    pub fn distance(&self, from: Cell, to: Cell) -> f64 {
        self.ellipsoid.geodesic(self.centre(from.into()), self.centre(to.into()))
    }

    /// Of two things that go with rows and with columns, those that go with the layout's.
    fn in_layout<T>(&self, [rows, cols]: [T; 2]) -> [T; 2] {
        if self.is_transposed { [cols, rows] } else { [rows, cols] }
    }

    /// Where `position` is in the raster that the layout applies to.
    pub(super) fn in_whole(&self, position: Position) -> Position {
        let Some(Part { origin, wrap }) = self.part else { return position };
        wrap.position(Position::new(origin.row + position.row, origin.col + position.col))
    }

    /// The point at a row and a column of the raster that the layout applies to.
    pub(super) fn point_of_whole(&self, at: [f64; 2]) -> Geocentric {
        let [row, col] = self.in_layout(at);
        let (longitude, latitude) = match &self.layout {
            Layout::Cylindrical { latitude, step } => (col * step, latitude(row)),
            Layout::Projected(lon_lat) => match lon_lat(row, col) {
                Some([longitude, latitude]) => (longitude.to_radians(), Some(latitude)),
                None => return NOWHERE,
            },
        };
        self.ellipsoid.parallel(latitude).at(libm::sincos(longitude))
    }

    /// The straight line through the centre of `cell` from one side to the other, where a side is so
    /// many `rows` and `cols` away. If one is off the Earth, the other stands for both.
    fn across(&self, cell: Cell, rows: f64, cols: f64) -> f64 {
        let Position { row, col } = self.in_whole(cell.into());
        let at = |way: f64| self.point_of_whole([row as f64 + way * rows, col as f64 + way * cols]);
        let [before, centre, after] = [-1.0, 0.0, 1.0].map(at);
        let [one, other] = [before, after].map(|side| self.ellipsoid.geodesic(centre, side));
        if (one + other).is_nan() { 2.0 * one.max(other) } else { one + other }
    }

    /// The size of `cell` in metres, unless it is off the Earth.
    pub(crate) fn cell_size(&self, cell: Cell) -> Option<CellSize> {
        let [width, height] = [self.across(cell, 0.0, 0.5), self.across(cell, 0.5, 0.0)];
        CellSize::new(width.clamp(1e-9, f64::MAX), height.clamp(1e-9, f64::MAX)).ok()
    }
}

/// For the kernels of the other `grid` crates. Not public API.
#[doc(hidden)]
impl Ground {
    /// The ground of the raster whose first cell is at `origin` of this one, which has this `shape`.
    /// Its own edges are never joined.
    #[must_use]
    pub fn part(&self, origin: Position, shape: Shape) -> Self {
        let whole =
            self.part.unwrap_or(Part { origin: Position::default(), wrap: self.wrap(shape) });
        let origin = Position::new(whole.origin.row + origin.row, whole.origin.col + origin.col);
        Self { part: Some(Part { origin, ..whole }), ..self.clone() }
    }

    /// The edges that are joined in a raster of this `shape`.
    pub fn wrap(&self, shape: Shape) -> Wrap {
        let (Layout::Cylindrical { step, .. }, None) = (&self.layout, self.part) else {
            return Wrap::default();
        };
        let [_, lines] = self.in_layout([shape.rows(), shape.cols()]);
        // A raster may repeat a meridian or two at its far edge.
        let turn = TAU * (1.0 - SHORTFALL)..=TAU + 2.01 * step;
        let is_joined = lines >= Wrap::FEWEST_LINES && turn.contains(&(lines as f64 * step));
        let [rows, cols] = self.in_layout([0, if is_joined { lines } else { 0 }]);
        Wrap { rows, cols }
    }

    /// The centre of any cell of the grid continued.
    pub fn centre(&self, position: Position) -> Geocentric {
        let Position { row, col } = self.in_whole(position);
        self.point_of_whole([row as f64, col as f64])
    }

    /// The longer diagonal of `cell`, or NaN off the Earth.
    pub fn diagonal(&self, cell: Cell) -> f64 {
        self.across(cell, 0.5, 0.5).max(self.across(cell, 0.5, -0.5))
    }

    /// The longitude in radians from one column to the next, if the first so many `cols` are evenly
    /// spaced meridians, and the rows are parallels.
    pub fn col_width(&self, cols: usize) -> Option<f64> {
        let (Layout::Cylindrical { step, .. }, false) = (&self.layout, self.is_transposed) else {
            return None;
        };
        let is_even = self.part.is_none_or(|Part { origin, wrap }| {
            let passes_seam = origin.col < 0 || origin.col as usize + cols > wrap.cols;
            wrap.cols == 0 || !passes_seam || (wrap.cols as f64 * step / TAU - 1.0).abs() < 1e-14
        });
        is_even.then_some(*step)
    }

    /// If the layout is cylindrical, what gives the centres of a raster of this `shape`.
    pub(super) fn graticule(&self, shape: Shape) -> Option<Graticule<'_>> {
        let Layout::Cylindrical { latitude, step } = &self.layout else { return None };
        let [parallels, meridians] = self.in_layout([shape.rows(), shape.cols()]);
        let in_whole = move |line: usize| {
            let Position { row, col } = self.in_whole(Position::new(line as i64, line as i64));
            self.in_layout([row as f64, col as f64])
        };
        let parallel = move |line| self.ellipsoid.parallel(latitude(in_whole(line)[0]));
        let meridian = move |line| libm::sincos(in_whole(line)[1] * step);
        Some(Graticule {
            parallels: Box::new((0..parallels).map(parallel)),
            meridians: Box::new((0..meridians).map(meridian)),
            is_transposed: self.is_transposed,
        })
    }
}

/// The lines of a cylindrical raster.
pub(super) struct Graticule<'a> {
    pub(super) parallels: Box<dyn ExactSizeIterator<Item = Parallel> + 'a>,
    /// The sine and the cosine of each one's longitude.
    pub(super) meridians: Box<dyn ExactSizeIterator<Item = (f64, f64)> + 'a>,
    /// Whether the parallels are the columns.
    pub(super) is_transposed: bool,
}

impl fmt::Debug for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ellipsoid, part, .. } = self;
        f.debug_struct("Ground").field("on", ellipsoid).field("part", part).finish_non_exhaustive()
    }
}

fn refusal(problem: String) -> Error {
    Error::bad_option("ground", problem)
}
