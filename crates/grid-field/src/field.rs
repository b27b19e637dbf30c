//! The exact field.

use grid_core::internal::{TOLERANCE, TypedGrid};
use grid_core::{Cell, Error, GridView, Mask, Number, Shape, Values, ValuesView, with_view};

use crate::level::{LevelType, Levels, with_levels};
use crate::scale::Scale;

/// Every cell's exact distance to the nearest hazard, from
/// [`Transform::field`](crate::Transform::field).
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    levels: Values,
    level_type: LevelType,
    scale: Scale,
    /// The level that stands for infinity.
    unreached: f64,
}

impl Field {
    pub(crate) fn new(levels: Values, level_type: LevelType, scale: Scale) -> Self {
        fn highest<T: Number>(_: GridView<'_, T>) -> f64 {
            T::HIGHEST.to_f64()
        }
        let unreached = with_view!(levels.view(), view => highest(view));
        Self { levels, level_type, scale, unreached }
    }

    pub(crate) fn is_stored_as(&self, level_type: LevelType, scale: Scale) -> bool {
        (self.level_type, self.scale) == (level_type, scale)
    }

    pub(crate) fn levels_mut(&mut self) -> Result<&mut TypedGrid, Error> {
        self.levels.typed_mut()
    }

    /// The number of rows and columns.
    pub fn shape(&self) -> Shape {
        self.levels.shape()
    }

    /// The distance at `cell` in the map's unit, or `None` outside. It is infinite where no hazard
    /// is in reach.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<f64> {
        self.levels.get(cell).map(|level| self.length_of(level))
    }

    /// The cells whose distance is at least `floor`, to a relative 10⁻⁹: three cells of 0.05 are
    /// at least 0.15.
    pub fn at_least(&self, floor: f64) -> Result<Mask, Error> {
        if floor.is_nan() {
            let problem = "needs a number, and was given NaN";
            return Err(Error::bad_option("at_least", problem));
        }
        with_levels!(Levels::stored_in(&self.levels), levels => {
            let lowest = self.lowest_level(floor * (1.0 - TOLERANCE));
            Mask::matching(GridView::new(self.shape(), levels)?, move |&level| level >= lowest)
        })
    }

    /// The lowest level that is at least `length` long.
    fn lowest_level<T: Number>(&self, length: f64) -> T {
        let (mut low, mut high) = (T::default().to_key(), T::HIGHEST.to_key());
        while low < high {
            let middle = low.midpoint(high);
            if self.length_of(T::from_key(middle).to_f64()) >= length {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        T::from_key(low)
    }
}

/// For the kernels of the other `grid` crates. Not public API.
#[doc(hidden)]
impl Field {
    /// The storage, with no gaps between rows: `u16`, `u32`, `u64` or `f64`. Hazards are 0, larger
    /// is clearer, and the type's highest value is infinity.
    #[inline]
    pub fn levels(&self) -> ValuesView<'_> {
        self.levels.view()
    }

    /// A stored level in the map's unit. Monotone.
    #[inline]
    pub fn length_of(&self, level: f64) -> f64 {
        if level >= self.unreached { f64::INFINITY } else { self.scale.apply(level) }
    }
}
