//! The heights of a map, and the grades of its steps.
//!
//! Unless corners are cut, a diagonal or a knight's step is *two halves*, so that it cannot pass through
//! a thin ridge. They meet at the mean height of the four cells at the corner, or of the two crossed.

use grid_core::internal::Wrap;
use grid_core::{Cell, Corners, ValuesView};

use super::lanes::Lanes;
use super::offset::{Offset, offset};
use super::slope_cost::SlopeCost;

/// The part of a cost model that depends on heights.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slopes<'a> {
    /// A blocked cell may hold anything, NaN included.
    pub(crate) heights: ValuesView<'a>,
    /// Turns a difference of heights into a rise. It is negative for a search that runs backwards.
    pub(crate) scale: f64,
    /// As a fraction. Steeper steps are forbidden, up or down.
    pub(crate) max_grade: f64,
    pub(crate) cost: &'a SlopeCost,
    pub(crate) corners: Corners,
}

/// The heights along one step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Profile {
    Whole([f64; 2]),
    Halves([f64; 3]),
}

impl Profile {
    /// At the ends of parts of equal length.
    pub(crate) fn heights(&self) -> &[f64] {
        match self {
            Self::Whole(heights) => heights,
            Self::Halves(heights) => heights,
        }
    }
}

/// The mean over the cells of [`Slopes::middle_cells`]. It is the same either way, to the last bit.
#[inline(always)]
pub(crate) fn middle_height<T: Lanes>([a, b, c, d]: [T; 4]) -> T {
    ((a + b) + (c + d)) * 0.25
}

/// The term of a step, from those of its halves.
#[inline(always)]
pub(crate) fn joined<T: Lanes>(first: T, second: T) -> T {
    (first + second) * 0.5
}

impl Slopes<'_> {
    /// If `step` is two halves, the cells that give the height between them.
    #[inline(always)]
    pub(crate) fn middle_cells(&self, step: Offset) -> Option<[Offset; 4]> {
        match step.knight_crossing() {
            _ if self.corners == Corners::Cut => None,
            Some([one, other]) => Some([one, other, one, other]),
            None => step.is_diagonal().then_some([
                offset(0, 0),
                step,
                offset(step.rows, 0),
                offset(0, step.cols),
            ]),
        }
    }

    /// The heights of the cells around `cell`.
    pub(crate) fn around(&self, wrap: Wrap, cell: Cell) -> impl Fn(Offset) -> f64 {
        move |step| self.heights.get(step.around(wrap, cell)).unwrap_or(f64::NAN)
    }

    /// Of `step`, given the `height` of each cell around the one that it leaves.
    #[inline(never)]
    pub(crate) fn profile(&self, step: Offset, height: impl Fn(Offset) -> f64) -> Profile {
        let (left, entered) = (height(offset(0, 0)), height(step));
        match self.middle_cells(step) {
            Some(cells) => Profile::Halves([left, middle_height(cells.map(height)), entered]),
            None => Profile::Whole([left, entered]),
        }
    }

    /// Turns a difference of heights into the grade of one of so many `parts` of a step.
    #[inline(always)]
    pub(crate) fn grade_per_height(&self, parts: usize, length: f64) -> f64 {
        self.scale * parts as f64 / length
    }

    /// As [`SlopeCost::to_terms`], and within the limit on grades.
    #[inline(always)]
    pub(crate) fn to_terms(self, grades: &mut [f64]) {
        if self.max_grade.is_finite() {
            grades.iter_mut().for_each(|grade| {
                *grade = if grade.abs() <= self.max_grade { *grade } else { f64::NAN }
            });
        }
        self.cost.to_terms(grades);
    }

    /// The cost of one step, from what it would cost on the level. It is infinite if forbidden.
    #[inline(never)]
    pub(crate) fn step_cost(&self, level_cost: f64, profile: Profile, length: f64) -> f64 {
        let term = match profile {
            Profile::Whole([left, entered]) => {
                let mut term = [(entered - left) * self.grade_per_height(1, length)];
                self.to_terms(&mut term);
                term[0]
            }
            Profile::Halves([left, middle, entered]) => {
                let factor = self.grade_per_height(2, length);
                let mut terms = [(middle - left) * factor, (entered - middle) * factor];
                self.to_terms(&mut terms);
                joined(terms[0], terms[1])
            }
        };
        Some(self.cost.apply(level_cost, term, length))
            .filter(|cost| !cost.is_nan())
            .unwrap_or(f64::INFINITY)
    }

    /// Whether some step may be forbidden.
    pub(crate) fn may_forbid(&self) -> bool {
        self.max_grade.is_finite() || self.cost.may_forbid()
    }
}
