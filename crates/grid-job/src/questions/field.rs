//! `field`: every cell's clearance.

use grid_core::{Border, Terrain};
use grid_field::Transform;

use crate::error::about;
use crate::observer::Warnings;
use crate::set::Set;
use crate::{Raster, Result, Setup, Solution, Word};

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
    terrain: &Terrain,
    warnings: &mut Warnings<'_>,
) -> Result<Solution> {
    let transform = transform(setup, terrain);
    let metric = match terrain.ground() {
        Some(_) => "on the ground",
        None => setup.terms.metric.unwrap_or_default().word(),
    };
    let headline =
        format!("{} to the nearest hazard ({metric}, in {})", quantity(setup), unit(setup));
    let mut solution = setup.solution(setup.terms.clone(), headline);
    if setup.wants(Raster::Distances) {
        solution.rasters.push((Raster::Distances, transform.values(terrain.hazards())?));
    }
    if setup.wants(Raster::Nearest) {
        let indices = transform.nearest(terrain.hazards())?.into_indices();
        solution.rasters.push((Raster::Nearest, indices));
    }
    if terrain.hazards().is_empty()
        && terrain.outside().hazards.is_empty()
        && terrain.border() == Border::Open
    {
        let text = "it has no hazard, so every distance is infinite";
        warnings.add(about(&setup.context.name, text));
    }
    Ok(solution)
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
