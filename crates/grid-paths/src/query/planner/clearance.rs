//! The distance field as one query sees it, and the obstacles that a floor makes of it.

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Error};
use grid_field::Field;

use super::staleness::Dependence;
use super::state::Planner;
use crate::index::journal::{Layer, Revision};
use crate::index::obstacle_map::ObstacleMap;
use crate::model::capacity::{Capacities, Objective, Rank};
use crate::model::ends::EndSets;
use crate::model::grace::Grace;
use crate::model::lipschitz::LipschitzField;

/// Translates between lengths, which callers speak in, and the ranks that engines compare.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance<'a> {
    pub(super) field: &'a Field,
    pub(super) capacities: Capacities<'a>,
}

impl Clearance<'_> {
    pub(super) fn length(&self, rank: Rank) -> f64 {
        self.field.length_of(self.capacities.value_of(rank))
    }

    pub(super) fn at(&self, cell: Cell) -> f64 {
        self.length(self.capacities.rank(cell))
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
        let (mut low, mut high) = (0, self.capacities.top());
        while low < high {
            let middle = low.midpoint(high);
            if self.capacities.value_of(middle) > 0.0 && is_enough(self.length(middle)) {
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
        let grace = ends.zip(self.options.grace).map(|(ends, radius)| Grace {
            ends,
            radius,
            terrain,
            field,
        });
        let is_lipschitz = terrain.ground().is_none() && !self.options.measures_around_walls();
        Ok(Clearance {
            field,
            capacities: Capacities {
                values: Some(field.levels()),
                objective: Objective::Maximin,
                walls: terrain.walls(),
                grace,
                lipschitz: is_lipschitz
                    .then_some(LipschitzField { field, cell_size: terrain.cell_size() }),
            },
        })
    }

    pub(super) fn wall_obstacles(&self) -> Result<&ObstacleMap, Error> {
        let walls = self.terrain.walls();
        let dependence = Dependence { layers: &[Layer::Wall], clearance: 0.0, margin: 0 };
        self.caches.walls.get_or_update(
            |map, then| self.repair_obstacles(map, then, dependence, |cell| walls.contains(cell)),
            || walls.try_clone().map(ObstacleMap::new),
        )
    }

    pub(super) fn clear_obstacles(&self) -> Result<&ObstacleMap, Error> {
        let (walls, floor) = (self.terrain.walls(), self.options.floor());
        let dependence =
            Dependence { layers: &[Layer::Wall, Layer::Hazard], clearance: floor, margin: 0 };
        if floor == 0.0 {
            return self.caches.clear.get_or_update(
                |map, then| self.repair_obstacles(map, then, dependence, |at| self.is_blocked(at)),
                || walls.try_clone()?.union(self.terrain.hazards()).map(ObstacleMap::new),
            );
        }
        let repair = |map: &mut ObstacleMap, then| {
            // Comfort needs the field in any case.
            let spares_field = !self.caches.field.is_current() && self.options.comfort.is_none();
            if spares_field && self.repair_without_field(map, then)? {
                return Ok(true);
            }
            let clearance = self.clearance(None)?;
            let least = clearance.rank_keeping(floor);
            let is_blocked = |cell| walls.contains(cell) || clearance.capacities.rank(cell) < least;
            self.repair_obstacles(map, then, dependence, is_blocked)
        };
        self.caches.clear.get_or_update(repair, || {
            let clearance = self.clearance(None)?;
            clearance.capacities.below(clearance.rank_keeping(floor)).map(ObstacleMap::new)
        })
    }

    /// Brings up to date a `map` of the floor by measuring around the edits, if that is quick. One edit can
    /// change the field much farther away.
    fn repair_without_field(&self, map: &mut ObstacleMap, then: Revision) -> Result<bool, Error> {
        let edited = self.caches.journal.changed_since(then, &[Layer::Wall, Layer::Hazard])?;
        let Some(edited) = edited else { return Ok(false) };
        let (walls, floor) = (self.terrain.walls(), self.options.floor());
        self.transform()?.visit_near(self.field_hazards()?, &edited, floor, &mut |cell, length| {
            map.set(cell, walls.contains(cell) || !reaches(length, floor))
        })
    }

    /// Brings up to date a `map` that was true `then`, unless a new one would be quicker.
    fn repair_obstacles(
        &self,
        map: &mut ObstacleMap,
        then: Revision,
        dependence: Dependence,
        is_blocked: impl Fn(Cell) -> bool,
    ) -> Result<bool, Error> {
        // A new map is made 64 cells at a time, and has none of the old one's indexes.
        let most = self.terrain.shape().area() / 64 + 1024;
        let Some(region) = self.stale_region(then, dependence, most)? else { return Ok(false) };
        region.cells().try_for_each(|cell| map.set(cell, is_blocked(cell))).map(|()| true)
    }

    /// Whether the cells that keep the floor depend on the ends.
    pub(super) fn has_graced_floor(&self) -> bool {
        self.options.grace.is_some() && self.options.floor() > 0.0
    }
}
