//! Runs the rounds of one search until its goals or its whole surface are known.

use grid_core::{Grid, Monitor, Shape};

use super::archive::Archive;
use super::rounds::{MARGIN, Memory, Search};
use super::stencil::Stencil;
use crate::model::problem::StopAt;
use crate::model::sources::Sources;
use crate::search::fallback::{Attempt, Fallback};

/// Every cell's least cost from the `sources`: infinite out of reach, and past the `budget`. The
/// potential must be 0.
pub(crate) fn surface(
    stencil: &impl Stencil,
    shape: Shape,
    sources: Sources<'_>,
    budget: f64,
    monitor: &Monitor,
) -> Attempt<Grid<f64>> {
    let mut memory = Memory::new(shape, Archive::surface(shape)?)?;
    let search = Search::new(stencil, sources, monitor, &mut memory)?;
    if run(search, Sources::default(), StopAt::AnyGoal, budget)?.is_err() {
        return Ok(Err(Fallback));
    }
    let mut costs = memory.cache.into_surface().expect("made as a surface");
    if budget.is_finite() {
        costs
            .iter_mut()
            .for_each(|cost| *cost = if *cost <= budget { *cost } else { f64::INFINITY });
    }
    Grid::from_buffer(shape, costs).map(Ok)
}

/// Advances `search` past the `goals`, or the `budget`.
pub(crate) fn run(
    mut search: Search<'_, impl Stencil>,
    goals: Sources<'_>,
    stop_at: StopAt,
    budget: f64,
) -> Attempt<()> {
    let (key_offset, mut bound, mut checked_at) =
        (search.key_offset(goals), budget.min(f64::MAX / 2.0), 0);
    while search.lowest() + key_offset <= bound * MARGIN {
        search.report(search.cache.area_touched())?;
        if search.is_over_work_limit() {
            return Ok(Err(Fallback));
        }
        search.advance(rayon::current_num_threads())?;
        // Looking at many goals must not take longer than the rounds in between.
        if search.effort() >= checked_at + goals.cells.len() {
            checked_at = search.effort();
            let costs = goals.least_by_label(|goal| search.cache.cost(goal)).map(|goal| goal.cost);
            let needed = costs.reduce(if stop_at == StopAt::AnyGoal { f64::min } else { f64::max });
            bound = needed.map_or(bound, |needed| needed.min(bound));
        }
    }
    Ok(Ok(()))
}
