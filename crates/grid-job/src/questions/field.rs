//! `field`: every cell's clearance.

use grid_core::{Border, Terrain, Values, ValuesView};
use grid_field::Transform;
use grid_io::Map;

use crate::error::about;
use crate::observer::Warnings;
use crate::set::Set;
use crate::{Raster, Result, Setup, Solution, Word};

/// As much of a map as a field needs.
#[derive(Debug)]
pub(crate) struct FieldMap {
    pub(crate) terrain: Terrain,
    labels: Option<Values>,
}

impl FieldMap {
    pub(crate) fn new(map: Map, has_labels: bool) -> Self {
        let (terrain, values) = map.into_terrain_and_values();
        Self { terrain, labels: has_labels.then_some(values) }
    }

    pub(crate) fn transform(&self, setup: &Setup) -> Transform<'_> {
        transform(setup, &self.terrain).set(self.labels.as_ref(), Transform::labels)
    }

    pub(crate) fn raster(&self, setup: &Setup, raster: Raster) -> Result<Values> {
        let (transform, hazards) = (self.transform(setup), self.terrain.hazards());
        Ok(match raster {
            Raster::Nearest => transform.nearest(hazards)?.into_indices(),
            _ => transform.values(hazards)?,
        })
    }
}

pub(crate) fn transform<'a>(setup: &Setup, terrain: &'a Terrain) -> Transform<'a> {
    Transform::new(setup.terms.metric.unwrap_or_default())
        .cell_size(terrain.cell_size())
        .set(terrain.ground().cloned(), Transform::ground)
        .border(terrain.border())
        .walls(terrain.walls())
        .outside(terrain.outside())
        .squared(setup.options.squared)
        .signed(setup.options.signed)
        .monitor(setup.observer.monitor.clone())
}

pub(crate) fn solve(
    setup: &Setup,
    map: &FieldMap,
    warnings: &mut Warnings<'_>,
) -> Result<Solution> {
    let terrain = &map.terrain;
    let target = if map.labels.is_some() { "another label" } else { "the nearest hazard" };
    let metric = match terrain.ground() {
        Some(_) => "on the ground",
        None => setup.terms.metric.unwrap_or_default().word(),
    };
    let headline = format!("{} to {target} ({metric}, in {})", quantity(setup), unit(setup));
    let mut solution = setup.solution(setup.terms.clone(), headline);
    // Each raster is larger than all else, so the other is made once this one is written.
    if let Some(raster) =
        [Raster::Nearest, Raster::Distances].into_iter().find(|&it| setup.wants(it))
    {
        solution.rasters.push((raster, map.raster(setup, raster)?));
    }
    if terrain.hazards().is_empty()
        && terrain.outside().hazards.is_empty()
        && terrain.border() == Border::Open
    {
        let lack = match &map.labels {
            Some(labels) => is_uniform(labels.view()).then_some("one label and no background"),
            None => Some("no hazard"),
        };
        if let Some(lack) = lack {
            warnings.add(about(
                &setup.context.name,
                format!("it has {lack}, so every distance is infinite"),
            ));
        }
    }
    Ok(solution)
}

fn is_uniform(values: ValuesView<'_>) -> bool {
    grid_core::with_view!(values, view => view.rows().flatten().all(|value| *value == view.row(0)[0]))
}

pub(crate) fn quantity(setup: &Setup) -> &'static str {
    match (setup.options.signed, setup.options.squared) {
        (true, true) => "Signed squared distance",
        (true, false) => "Signed distance",
        (false, true) => "Squared distance",
        (false, false) => "Distance",
    }
}

pub(crate) fn unit(setup: &Setup) -> String {
    format!("{}{}", setup.context.unit, if setup.options.squared { "²" } else { "" })
}
