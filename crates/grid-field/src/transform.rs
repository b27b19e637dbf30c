//! The options of a transform, and the answers that it gives.

use grid_core::internal::{require, require_setting, setting};
use grid_core::{
    Border, CellSize, Error, Grid, GridViewMut, Ground, Mask, Metric, Monitor, Number, Outside,
    Position, Shape, Values, ValuesView,
};

use crate::encoding::{Content, cannot_hold};
use crate::field::Field;
use crate::kernel::{Job, Part, PartSizes};
use crate::level::{LevelType, is_compact};
use crate::lowering::{self, collect, filled};
use crate::margins;
use crate::metric::{Lengths, Norm};
use crate::nearest::Nearest;
use crate::outside::{extent, prune, size_of_grid};
use crate::scale::Scale;
use crate::sink::RowSink;

/// How to measure each cell's distance to the nearest hazard, from centre to centre, on a flat map or in
/// a volume.
///
/// ```
/// use grid_field::{Border, CellSize, Grid, Mask, Metric, Transform};
///
/// let hazards = Mask::nonzero(&Grid::from_rows([[1, 1, 0, 0, 0, 0]])?)?;
/// let metres = Transform::new(Metric::Euclidean).cell_size(CellSize::new(0.5, 4.0)?);
///
/// let signed = metres.clone().signed(true).distances(&hazards)?;
/// assert_eq!(signed.as_slice(), [-1.0, -0.5, 0.5, 1.0, 1.5, 2.0]);
///
/// let fenced = metres.border(Border::Hazard).distances(&hazards)?;
/// assert_eq!(fenced.as_slice(), [0.0, 0.0, 0.5, 1.0, 1.0, 0.5]);
/// # Ok::<(), grid_field::Error>(())
/// ```
///
/// # Time and memory
///
/// Every answer takes time in proportion to the number of cells. At worst, long Euclidean distances
/// to a slanting edge take a factor of log(cols) more. Beside the answer itself, each thread needs
/// about 2 MiB, or some 70 rows of a very wide grid. On the ground it needs three times that. In a
/// volume it needs up to 40 bytes for each cell of a plane across the longer of the first two axes.
///
/// [`Metric::Walking`] around a wall that is no hazard is a breadth-first search, which runs mostly
/// on one thread where walks wind for hundreds of steps. It needs 8 bytes for each cell of two
/// successive fronts. An answer whose cells do not have 4 bytes needs 4 more per cell, and
/// [`nearest`](Self::nearest) 8.
///
/// # Errors
///
/// [`Error::BadOption`] if two options cannot be honoured together, [`Error::ShapeMismatch`] if the
/// walls or the target differ in shape from the hazards, [`Error::OutOfMemory`] and
/// [`Error::Cancelled`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Transform<'a> {
    pub(crate) metric: Metric,
    pub(crate) cell_size: CellSize,
    pub(crate) ground: Option<Ground>,
    border: Border,
    outside: Option<&'a Outside>,
    walls: Option<&'a Mask>,
    labels: Option<ValuesView<'a>>,
    squared: bool,
    pub(crate) signed: bool,
    monitor: Monitor,
    pub(crate) sizes: PartSizes,
}

impl<'a> Transform<'a> {
    /// Measures by `metric`, in cells, with an open border.
    pub fn new(metric: Metric) -> Self {
        Self { metric, ..Self::default() }
    }

    /// The size of a cell, which gives distances their unit. [`Metric::Walking`] needs it square.
    pub fn cell_size(self, cell_size: CellSize) -> Self {
        Self { cell_size, ground: None, ..self }
    }

    /// Measures geodesics in metres, across the poles and the 180th meridian too. This takes the
    /// place of a [`cell_size`](Self::cell_size), and the later of the two counts.
    ///
    /// It needs [`Metric::Euclidean`], and cannot be `squared`. On the Earth, distances are right to
    /// 0.003% up to 1,000 km, and to 0.3% at any range. A flatter ellipsoid is out by more, and a sphere
    /// by 10⁻⁷. A cell that is off the Earth is no hazard, and is infinitely far from any.
    ///
    /// ```
    /// use grid_field::{Cell, CellSize, Ellipsoid, Ground, Mask, Metric, Shape, Transform};
    ///
    /// // The globe in cells of one degree, with a hazard just east of the 180th meridian.
    /// let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::UNIT)?;
    /// let hazards = Mask::from_fn(Shape::new(180, 360)?, |cell| cell == Cell::new(90, 0))?;
    /// let metres = Transform::new(Metric::Euclidean).ground(ground).distances(&hazards)?;
    /// assert_eq!(metres[Cell::new(90, 359)].round(), 111_315.0);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn ground(self, ground: Ground) -> Self {
        Self { cell_size: CellSize::UNIT, ground: Some(ground), ..self }
    }

    /// Whether a ring of hazards lies just outside the grid.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Measures to the hazards beyond the edge too, for which [`nearest`](Self::nearest) gives none. A
    /// [walk](Metric::Walking) from one comes over open ground to the sides that face it.
    ///
    /// ```
    /// use grid_field::{Mask, Metric, Outside, Position, Shape, Transform};
    ///
    /// let mut outside = Outside::default();
    /// outside.hazards.push(Position::new(-3, 0));
    /// let transform = Transform::new(Metric::Manhattan).outside(&outside);
    /// assert_eq!(transform.distances(&Mask::empty(Shape::new(1, 2)?))?.as_slice(), [3.0, 4.0]);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn outside(self, outside: &'a Outside) -> Self {
        Self { outside: Some(outside), ..self }
    }

    /// The cells that [`Metric::Walking`] goes around. The other metrics go straight through them.
    pub fn walls(self, walls: &'a Mask) -> Self {
        Self { walls: Some(walls), ..self }
    }

    /// Takes a grid of any number type as the labels of a segmentation. To each cell, those of any
    /// other label are then hazards too. The time does not grow with the number of labels.
    ///
    /// It needs a metric that goes straight, and cannot be `signed` or on the ground.
    ///
    /// ```
    /// use grid_field::{Grid, Mask, Metric, Transform};
    ///
    /// let nuclei = Grid::from_rows([[0, 7, 7, 7, 9, 9]])?;
    /// let background = Mask::matching(&nuclei, |&label| label == 0)?;
    /// let depths = Transform::new(Metric::Euclidean).labels(&nuclei).distances(&background)?;
    /// assert_eq!(depths.as_slice(), [0.0, 1.0, 2.0, 1.0, 1.0, 2.0]);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn labels(self, labels: impl Into<ValuesView<'a>>) -> Self {
        Self { labels: Some(labels.into()), ..self }
    }

    /// Gives the squares of the distances. Only for [`Metric::Euclidean`].
    pub fn squared(self, squared: bool) -> Self {
        Self { squared, ..self }
    }

    /// Gives each hazard minus its distance to the nearest cell that is no hazard, in place of 0.
    /// Not for [`Metric::Walking`].
    pub fn signed(self, signed: bool) -> Self {
        Self { signed, ..self }
    }

    /// Hears of progress, and can cancel.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// The exact field, to look up and to threshold. It cannot be `squared` or `signed`.
    ///
    /// It takes 2 bytes per cell for Manhattan and chessboard and 4 for Euclidean, or twice that if
    /// rows and columns add up to more than 65,536. It takes 4 for walking if walls are given, and 8 if
    /// cells are not square or on the [`ground`](Self::ground).
    pub fn field(&self, hazards: &Mask) -> Result<Field, Error> {
        let job = self.field_job(hazards)?.without_idle_walls();
        let levels = collect(job, &|sink| margins::measure(job, None, sink))?;
        Ok(Field::new(levels, job.level_type, self.scale(job.norm)))
    }

    /// The distances as `f32`, infinite where no hazard is in reach.
    pub fn distances(&self, hazards: &Mask) -> Result<Grid<f32>, Error> {
        let mut distances = Grid::zeros(hazards.shape())?;
        self.distances_into(hazards, &mut distances)?;
        Ok(distances)
    }

    /// Writes the distances into a buffer of the same shape and of any number type, whose rows may lie
    /// apart. After an error, its cells may hold anything.
    ///
    /// On square cells, an `f64` is the one nearest to the true distance. An integer type must hold
    /// every distance exactly, or the call fails with [`Error::BadOption`].
    ///
    /// ```
    /// use grid_field::{Grid, Mask, Metric, Transform};
    ///
    /// let hazards = Mask::nonzero(&Grid::from_rows([[1, 0], [0, 0]])?)?;
    /// let mut doubles = Grid::<f64>::zeros(hazards.shape())?;
    /// Transform::new(Metric::Euclidean).distances_into(&hazards, &mut doubles)?;
    /// assert_eq!(doubles.as_slice(), [0.0, 1.0, 1.0, 2f64.sqrt()]);
    ///
    /// let mut bytes = Grid::<u8>::zeros(hazards.shape())?;
    /// assert!(Transform::new(Metric::Euclidean).distances_into(&hazards, &mut bytes).is_err());
    /// Transform::new(Metric::Manhattan).distances_into(&hazards, &mut bytes)?;
    /// assert_eq!(bytes.as_slice(), [0, 1, 1, 2]);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn distances_into<'b, T: Number>(
        &self,
        hazards: &Mask,
        target: impl Into<GridViewMut<'b, T>>,
    ) -> Result<(), Error> {
        let (job, target) = (self.job(hazards)?, target.into());
        job.shape().check_same(target.shape())?;
        self.check_type::<T>(job)?;
        let is_sure_to_fit = !T::IS_FLOAT
            && self
                .highest_count(job)
                .is_some_and(|highest| (highest as f64) < T::HIGHEST.to_f64());
        let distances = Content::Distances(self.scale(job.norm));
        self.write(
            job,
            [None; 2],
            RowSink::new(target, if is_sure_to_fit { Content::Levels } else { distances }),
        )
    }

    /// The distances as exact integers if they are all whole, or else as
    /// [`distances`](Self::distances) gives them.
    ///
    /// They are whole when cells are 1×1, none is infinite, and the metric is not Euclidean or is
    /// `squared`. The type is then a signed integer that holds any distance in a grid of this shape.
    /// Which one may change between releases.
    ///
    /// ```
    /// use grid_field::{Grid, Mask, Metric, Transform};
    ///
    /// let hazards = Mask::nonzero(&Grid::from_rows([[1, 0, 0]])?)?;
    /// let squares = Transform::new(Metric::Euclidean).squared(true).values(&hazards)?;
    /// assert_eq!(squares.get(grid_field::Cell::new(0, 2)), Some(4.0));
    /// assert!(squares.type_name().starts_with('i'));
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn values(&self, hazards: &Mask) -> Result<Values, Error> {
        fn collect<T: Number>(transform: &Transform, hazards: &Mask) -> Result<Values, Error> {
            filled::<T>(hazards.shape(), |target| transform.distances_into(hazards, target))
        }

        match self.highest_count(self.job(hazards)?) {
            Some(highest) if i16::try_from(highest).is_ok() => collect::<i16>(self, hazards),
            Some(highest) if i32::try_from(highest).is_ok() => collect::<i32>(self, hazards),
            Some(highest) if i64::try_from(highest).is_ok() => collect::<i64>(self, hazards),
            _ => collect::<f32>(self, hazards),
        }
    }

    /// A nearest hazard of every cell. `squared` and `signed` make no difference to it.
    ///
    /// Of several that are as near, the same one is given on any CPU and any number of threads.
    ///
    /// ```
    /// use grid_field::{Cell, Grid, Mask, Metric, Transform};
    ///
    /// let hazards = Mask::nonzero(&Grid::from_rows([[1, 0, 0, 1]])?)?;
    /// let nearest = Transform::new(Metric::Euclidean).nearest(&hazards)?;
    /// assert_eq!(nearest.get(Cell::new(0, 2)), Some(Cell::new(0, 3)));
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn nearest(&self, hazards: &Mask) -> Result<Nearest, Error> {
        let shape = hazards.shape();
        let indices = match i32::try_from(shape.area() - 1) {
            Ok(_) => filled::<i32>(shape, |target| self.nearest_into(hazards, target))?,
            Err(_) => filled::<i64>(shape, |target| self.nearest_into(hazards, target))?,
        };
        Ok(Nearest { indices })
    }

    /// Writes [`Nearest::into_indices`] into a buffer of the same shape, whose rows may lie apart.
    /// Its type must be a signed integer that holds the index of every cell.
    ///
    /// ```
    /// use grid_field::{Grid, GridViewMut, Mask, Metric, Transform};
    ///
    /// let hazards = Mask::nonzero(&Grid::from_rows([[1, 0, 0, 1]])?)?;
    /// let mut indices = [0i64; 4];
    /// let target = GridViewMut::new(hazards.shape(), &mut indices)?;
    /// Transform::new(Metric::Euclidean).nearest_into(&hazards, target)?;
    /// assert_eq!(indices, [0, 0, 3, 3]);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn nearest_into<'b, T: Number>(
        &self,
        hazards: &Mask,
        target: impl Into<GridViewMut<'b, T>>,
    ) -> Result<(), Error> {
        let (job, target) = (self.job(hazards)?, target.into());
        job.shape().check_same(target.shape())?;
        require(job.labels.is_none(), "labels", "cannot be used to find the nearest hazards")?;
        let last = job.shape().area() - 1;
        if T::IS_FLOAT || T::LOWEST == T::default() || T::HIGHEST.to_f64() < last as f64 {
            let problem =
                format!("must be of integers that hold -1 to {last}, and is of {}", T::NAME);
            return Err(Error::bad_option("target", problem));
        }
        lowering::locate(job, None, RowSink::new(target, Content::Indices))
    }

    /// Fails if [`distances`](Self::distances) would refuse the options. It measures nothing.
    #[doc(hidden)]
    pub fn check(&self, hazards: &Mask) -> Result<(), Error> {
        self.check_type::<f32>(self.job(hazards)?)
    }

    /// Of the `positions` beyond a map of so many rows and columns, enough to give the same distances.
    #[doc(hidden)]
    pub fn prune(&self, size: Position, positions: &[Position]) -> Result<Vec<Position>, Error> {
        extent(size, positions)?;
        if self.ground.is_some() {
            Ok(positions.to_vec())
        } else {
            prune(self.lengths(), size, positions)
        }
    }

    pub(crate) fn lengths(&self) -> Lengths {
        Lengths::of_levels(Norm::of(self.metric), self.cell_size)
    }

    /// The hazards beyond the edge that count. A border of hazards is nearer than any.
    fn outside_hazards(&self) -> &[Position] {
        self.outside.filter(|_| self.border == Border::Open).map_or(&[], |outside| &outside.hazards)
    }

    /// The cells beyond the edge that depths are measured to.
    fn outside_open(&self) -> &[Position] {
        self.outside.filter(|_| self.signed).map_or(&[], |outside| &outside.open)
    }

    pub(crate) fn outside_positions(&self) -> impl Iterator<Item = &Position> {
        self.outside_hazards().iter().chain(self.outside_open())
    }

    /// Checks the options of a [`Field`], in a time that does not grow with the grid.
    pub(crate) fn field_job<'b>(&'b self, hazards: &'b Mask) -> Result<Job<'b>, Error> {
        for (option, set) in [("squared", self.squared), ("signed", self.signed)] {
            require(!set, option, "does not apply to `field`; call `distances` or `values`")?;
        }
        self.job_with_walls(hazards)
    }

    /// Checks the options.
    pub(crate) fn job<'b>(&'b self, hazards: &'b Mask) -> Result<Job<'b>, Error> {
        self.job_with_walls(hazards).map(Job::without_idle_walls)
    }

    fn job_with_walls<'b>(&'b self, hazards: &'b Mask) -> Result<Job<'b>, Error> {
        let [rows, cols] = extent(size_of_grid(hazards.shape()), self.outside_positions())?;
        let fits = rows.saturating_add(cols) <= 1 << 32;
        require(fits, "outside", "must lie within 2^32 rows and columns of the map, in all")?;
        self.job_within(hazards, [rows, cols])
    }

    /// With levels that hold any distance within this `extent`.
    pub(crate) fn job_within<'b>(
        &'b self,
        hazards: &'b Mask,
        extent: [u64; 2],
    ) -> Result<Job<'b>, Error> {
        let (&Self { cell_size, border, sizes, .. }, shape) = (self, hazards.shape());
        let ground = self.ground.as_ref();
        let is_euclidean = self.metric == Metric::Euclidean;
        let euclidean = || setting("metric").to_text("euclidean");
        require_setting(!self.squared || is_euclidean, "squared", euclidean)?;
        if ground.is_some() {
            require_setting(is_euclidean, "ground", euclidean)?;
            require(!self.squared, "squared", "cannot be used on the ground")?;
        }
        if let Some(walls) = self.walls {
            shape.check_same(walls.shape())?;
        }
        self.check_planes(shape)?;
        let (norm, is_walking) = (Norm::of(self.metric), self.metric == Metric::Walking);
        if is_walking {
            require(cell_size.is_square(), "cell_size", "must be square for the walking metric")?;
            require(!self.signed, "signed", "cannot be used with the walking metric")?;
        }
        let walls = self.walls.filter(|_| is_walking);
        let level_type = match (norm, is_compact(shape.slices() as u64 - 1 + extent[0], extent[1]))
        {
            _ if !cell_size.is_square() || ground.is_some() => LevelType::F64,
            (Norm::Euclidean, false) => LevelType::U64,
            (Norm::Euclidean, true) => LevelType::U32,
            (Norm::Manhattan | Norm::Chessboard, true) if walls.is_none() => LevelType::U16,
            (Norm::Manhattan | Norm::Chessboard, _) => LevelType::U32,
        };
        let (outside, monitor) = (self.outside_hazards(), &self.monitor);
        Ok(Job {
            hazards,
            walls,
            labels: self.labels,
            norm,
            cell_size,
            ground,
            border,
            outside,
            extent,
            level_type,
            sizes,
            monitor,
        })
    }

    /// Refuses what the kernel for volumes and labels cannot do.
    fn check_planes(&self, shape: Shape) -> Result<(), Error> {
        let flat_only = [
            ("ground", self.ground.is_some()),
            ("outside", self.outside_positions().next().is_some()),
        ];
        for (option, _) in flat_only.into_iter().filter(|&(_, is_set)| is_set) {
            shape.require_flat(option)?;
            require(self.labels.is_none(), option, "cannot be used with labels")?;
        }
        let Some(labels) = self.labels else { return Ok(()) };
        require(!self.signed, "signed", "cannot be used with labels")?;
        require(self.metric != Metric::Walking, "metric", "cannot be walking with labels")?;
        shape.check_same(labels.shape())
    }

    pub(crate) fn scale(&self, norm: Norm) -> Scale {
        if let Some(ground) = &self.ground {
            return Scale::Arc(ground.ellipsoid().mean_radius());
        }
        // Levels on other cells are in the map's unit already.
        let unit = if self.cell_size.is_square() { self.cell_size.width() } else { 1.0 };
        match norm {
            Norm::Euclidean if self.squared => Scale::Square(unit),
            Norm::Euclidean => Scale::Root(unit),
            Norm::Manhattan | Norm::Chessboard => Scale::Linear(unit),
        }
    }

    /// The answer between opposite corners, if every answer is sure to be a finite level.
    fn highest_count(&self, job: Job) -> Option<u64> {
        let ([rows, cols], slices) =
            (job.extent.map(|len| len - 1), job.shape().slices() as u64 - 1);
        let differ = |labels: ValuesView| {
            labels.range(job.hazards).is_ok_and(|it| it.is_some_and(|[low, high]| low < high))
        };
        let holds = self.cell_size == CellSize::UNIT
            && self.scale(job.norm).is_identity()
            && job.walls.is_none()
            && (job.border == Border::Hazard
                || !job.hazards.is_empty()
                || !job.outside.is_empty()
                || job.labels.is_some_and(differ))
            && !(self.signed
                && self.outside_open().is_empty()
                && job.hazards.count() == job.shape().area());
        holds.then(|| match job.norm {
            Norm::Manhattan => slices + rows + cols,
            Norm::Chessboard => slices.max(rows).max(cols),
            Norm::Euclidean => slices * slices + rows * rows + cols * cols,
        })
    }

    /// Refuses a type whose failure would go unseen.
    pub(crate) fn check_type<T: Number>(&self, job: Job) -> Result<(), Error> {
        if self.signed && T::LOWEST == T::default() && !job.hazards.is_empty() {
            return Err(cannot_hold::<T>("a negative distance"));
        }
        // In `f32`, a distance out of range would read as "no hazard", or as a hazard.
        let (width, height) = (self.cell_size.width(), self.cell_size.height());
        let (depth, slices) = (self.cell_size.depth(), job.shape().slices() as f64 - 1.0);
        let longest = job.extent[1] as f64 * width + job.extent[0] as f64 * height + slices * depth;
        let fits =
            |length: f64| (if self.squared { length * length } else { length } as f32).is_normal();
        require(
            T::NAME != "f32" || fits(width.min(height).min(depth)) && fits(longest),
            "cell_size",
            "gives distances that 32-bit floats cannot hold; use another unit",
        )
    }

    /// Writes the distances, and then any depths. A chunk has a part for each.
    pub(crate) fn write(
        &self,
        job: Job,
        parts: [Option<Part>; 2],
        mut sink: RowSink,
    ) -> Result<(), Error> {
        margins::measure(job, parts[0], sink.reborrow())?;
        if self.signed {
            let open = job.hazards.try_clone()?.complement()?;
            let inside =
                Job { hazards: &open, border: Border::Open, outside: self.outside_open(), ..job };
            let sink = sink.with_content(Content::Depths(self.scale(job.norm)));
            margins::measure(inside, parts[1], sink)?;
        }
        Ok(())
    }
}
