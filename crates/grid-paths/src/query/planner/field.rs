//! A planner's distance field, and its value between the cells' centres.

use grid_core::{Cell, Error, Mask, Outside, Position};
use grid_field::{Field, Transform};

use super::state::Planner;
use crate::index::journal::Layer;
#[cfg(any(test, feature = "serde"))]
use crate::model::stored;

/// The clearance at a point, from [`Planner::sample`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sample {
    /// Bilinear between the four centres around the point. It is infinite if one of them is.
    #[cfg_attr(any(test, feature = "serde"), serde(with = "stored::unbounded"))]
    pub clearance: f64,
    /// How fast it rises per unit of length, towards higher rows and then towards higher columns. Both
    /// are 0 where it is infinite.
    pub gradient: [f64; 2],
}

/// The distance field.
impl Planner {
    /// Every cell's clearance, as this planner measures it.
    pub fn field(&self) -> Result<&Field, Error> {
        let repair = |field: &mut Field, then| {
            let edited = self.caches.journal.changed_since(then, self.options.field_layers())?;
            let Some(edited) = edited else { return Ok(false) };
            if !edited.is_empty() {
                self.transform()?.repair(field, self.field_hazards()?, &edited)?;
            }
            Ok(true)
        };
        self.caches.field.get_or_update(repair, || self.transform()?.field(self.field_hazards()?))
    }

    /// The clearance and its gradient at a fractional `row` and `col`, for a controller to steer by.
    /// Whole numbers are the cells' centres, and a point outside those is [`Error::BadOption`].
    ///
    /// ```
    /// use grid_paths::{Grid, Planner, Terrain};
    ///
    /// let planner = Planner::new(Terrain::from_hazards(&Grid::from_rows([[1, 0, 0]])?)?);
    /// let sample = planner.sample(0.0, 1.25)?;
    /// assert_eq!((sample.clearance, sample.gradient), (1.25, [0.0, 1.0]));
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn sample(&self, row: f64, col: f64) -> Result<Sample, Error> {
        self.terrain.shape().require_flat("sample")?;
        let last = self.terrain.shape().bottom_right();
        let (Some(rows), Some(cols)) = (Between::new(row, last.row), Between::new(col, last.col))
        else {
            let problem = format!("must lie from (0, 0) to {last}, and is ({row}, {col})");
            return Err(Error::bad_option("point", problem));
        };
        let field = self.field()?;
        let along = |row| cols.lines.map(|col| field.get(Cell::new(row, col)).unwrap_or(0.0));
        let [above, below] = rows.lines.map(along);
        if above.iter().chain(&below).any(|length| length.is_infinite()) {
            // At its own centre, a cell keeps its clearance beside one that has none.
            let is_centre = row.fract() == 0.0 && col.fract() == 0.0;
            let own = field.get(Cell::new(row as usize, col as usize)).filter(|_| is_centre);
            return Ok(Sample { clearance: own.unwrap_or(f64::INFINITY), gradient: [0.0; 2] });
        }
        let [upper, lower] = [above, below].map(|pair| cols.mix(pair));
        let across = rows.mix([above, below].map(|[left, right]| right - left));
        let size = self.terrain.cell_size();
        let (height, width) = match self.terrain.ground() {
            Some(_) => {
                let [above, below] =
                    rows.lines.map(|row| cols.lines.map(|col| Cell::new(row, col)));
                let length = |from, to| self.terrain.distance(from, to);
                let heights = [0, 1].map(|side| length(above[side], below[side]));
                (
                    cols.mix(heights),
                    rows.mix([above, below].map(|[left, right]| length(left, right))),
                )
            }
            None => (size.height(), size.width()),
        };
        // Along a row that lies on a pole, there is no length to rise over.
        let slope = |rise: f64, run: f64| if run > 0.0 { rise / run } else { 0.0 };
        let gradient = [slope(lower - upper, height), slope(across, width)];
        Ok(Sample { clearance: rows.mix([upper, lower]), gradient })
    }

    pub(super) fn transform(&self) -> Result<Transform<'_>, Error> {
        self.options.check()?;
        let transform = Transform::new(self.options.metric())
            .cell_size(self.terrain.cell_size())
            .border(self.terrain.border())
            .walls(self.terrain.walls())
            .monitor(self.options.monitor.clone());
        let transform =
            self.terrain.ground().cloned().into_iter().fold(transform, Transform::ground);
        let outside = self.caches.outside.get_or_make(|| {
            let (given, shape) = (self.terrain.outside(), self.terrain.shape());
            let size = Position::new(shape.rows() as i64, shape.cols() as i64);
            let mut kept = Outside::default();
            kept.hazards = transform.prune(size, &given.hazards)?;
            if self.options.radius.is_some() {
                kept.hazards.extend(transform.prune(size, &given.walls)?);
            }
            Ok(kept)
        })?;
        Ok(transform.outside(outside))
    }

    /// The cells that clearance is measured from.
    pub(super) fn field_hazards(&self) -> Result<&Mask, Error> {
        if self.options.radius.is_none() {
            return Ok(self.terrain.hazards());
        }
        let repair = |mask: &mut Mask, then| {
            let edited = self.caches.journal.changed_since(then, &[Layer::Wall, Layer::Hazard])?;
            edited.iter().flatten().try_for_each(|&cell| mask.set(cell, self.is_blocked(cell)))?;
            Ok(edited.is_some())
        };
        let make = || self.terrain.hazards().try_clone()?.union(self.terrain.walls());
        self.caches.walls_and_hazards.get_or_update(repair, make)
    }
}

/// A place between two neighbouring rows, or columns. On a map with only one, both are that.
struct Between {
    lines: [usize; 2],
    /// From 0 at the first to 1 at the second.
    share: f64,
}

impl Between {
    /// `None` unless `at` is from 0 to `last`.
    fn new(at: f64, last: usize) -> Option<Self> {
        let first = (at as usize).min(last.saturating_sub(1));
        let between = Self { lines: [first, last.min(first + 1)], share: at - first as f64 };
        (0.0..=last as f64).contains(&at).then_some(between)
    }

    fn mix(&self, [first, second]: [f64; 2]) -> f64 {
        first * (1.0 - self.share) + second * self.share
    }
}
