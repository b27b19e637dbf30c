//! The distance field as one query sees it, and the searches that keep above a floor in it.

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Error};
use grid_field::Field;

use super::Planner;
use crate::ends::EndSets;
use crate::kernel::Scratch;
use crate::kernel::grace::Grace;
use crate::kernel::ground::{Ground, SMALL_MAP};
use crate::kernel::layout::Layout;
use crate::kernel::relief::{Rank, Relief, Sense};

/// Visiting one cell takes about as long as comparing this many with a floor.
const COMPARISONS_PER_VISIT: usize = 1 << 10;

/// Translates between lengths, which callers speak in, and the ranks that kernels compare.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance<'a> {
    pub(super) field: &'a Field,
    pub(super) relief: Relief<'a>,
}

impl Clearance<'_> {
    pub(super) fn length(&self, rank: Rank) -> f64 {
        self.field.length_of(self.relief.value_of(rank))
    }

    pub(super) fn at(&self, cell: Cell) -> f64 {
        self.length(self.relief.rank(cell))
    }

    pub(super) fn keeps(&self, cell: Cell, floor: f64) -> bool {
        reaches(self.at(cell), floor)
    }

    /// The lowest rank that keeps `floor` and is no hazard's.
    pub(super) fn rank_keeping(&self, floor: f64) -> Rank {
        self.first_rank(|length| length > 0.0 && reaches(length, floor))
    }

    /// The lowest rank that is clearer than the finite `length`, and does not count as equal to it.
    pub(super) fn rank_above(&self, length: f64) -> Rank {
        self.first_rank(|other| !reaches(length, other))
    }

    fn first_rank(&self, is_enough: impl Fn(f64) -> bool) -> Rank {
        let (mut low, mut high) = (0, self.relief.top());
        while low < high {
            let middle = low.midpoint(high);
            if self.relief.value_of(middle) > 0.0 && is_enough(self.length(middle)) {
                high = middle
            } else {
                low = middle + 1
            }
        }
        low
    }
}

/// Whether `value` is at least `floor`, or counts as equal to it.
pub(super) fn reaches(value: f64, floor: f64) -> bool {
    value >= floor * (1.0 - TOLERANCE)
}

impl Planner {
    /// With grace around `ends`, if they are given and there is any.
    pub(super) fn clearance<'a>(
        &'a self,
        ends: Option<EndSets<'a>>,
    ) -> Result<Clearance<'a>, Error> {
        let (field, terrain) = (self.field()?, &self.terrain);
        let grace = ends
            .zip(self.options.grace)
            .map(|(ends, radius)| Grace::new(ends, radius, terrain.cell_size(), terrain.hazards()));
        Ok(Clearance {
            field,
            relief: Relief {
                values: Some(field.levels()),
                sense: Sense::High,
                walls: terrain.walls(),
                grace,
            },
        })
    }

    /// What [`Ground::route`] gives on the cells of rank `floor` or more, where `ground` blocks only walls.
    pub(super) fn route_above(
        &self,
        scratch: &mut Scratch,
        ground: Ground<'_>,
        relief: &Relief<'_>,
        floor: Rank,
        ends: EndSets<'_>,
    ) -> Result<Option<Vec<Cell>>, Error> {
        let Some(kept) = ends.filtered(|cell| relief.rank(cell) >= floor) else { return Ok(None) };
        let (ends, area) = (kept.as_sets(), self.terrain.shape().area());
        if floor == 0 {
            return ground.route(scratch, ends);
        }
        // Between near ends, a search that looks up ranks is over before a mask could be made.
        let visits = area / COMPARISONS_PER_VISIT;
        let is_near = ends.single().is_some_and(|ends| {
            (ends.rows_apart() + ends.cols_apart()).saturating_pow(2) <= visits
        });
        if area >= SMALL_MAP && is_near {
            let allowed = |step: crate::graph::Step| {
                relief.step_rank(&ground.gait, step.from, step.to) >= floor
            };
            if let Some(cells) = ground.route_within(&mut scratch.search, ends, visits, allowed)? {
                return Ok(Some(cells));
            }
        }
        Ground { layout: &Layout::new(relief.below(floor)?), ..ground }.route(scratch, ends)
    }

    pub(super) fn wall_layout(&self) -> Result<&Layout, Error> {
        self.caches.walls.get_or_make(|| self.terrain.walls().try_clone().map(Layout::new))
    }

    pub(super) fn clear_layout(&self) -> Result<&Layout, Error> {
        self.caches.clear.get_or_make(|| {
            if self.options.floor() == 0.0 {
                return self
                    .terrain
                    .walls()
                    .try_clone()?
                    .union(self.terrain.hazards())
                    .map(Layout::new);
            }
            let clearance = self.clearance(None)?;
            clearance.relief.below(clearance.rank_keeping(self.options.floor())).map(Layout::new)
        })
    }

    /// Whether the cells that keep the floor depend on the ends.
    pub(super) fn has_graced_floor(&self) -> bool {
        self.options.grace.is_some() && self.options.floor() > 0.0
    }
}
