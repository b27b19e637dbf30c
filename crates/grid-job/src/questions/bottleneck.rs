//! `bottleneck`: the route whose worst value is best.

use grid_core::{Terrain, ValuesView};
use grid_io::Map;
use grid_paths::Bottleneck;

use crate::numbers::exact;
use crate::{Answer, Options, Result, RouteFields, Setup, Solution};

pub(crate) fn question<'a>(
    setup: &Setup,
    values: ValuesView<'a>,
    terrain: &'a Terrain,
) -> Bottleneck<'a> {
    Bottleneck::new(values)
        .terrain(terrain)
        .moves(setup.terms.moves.unwrap_or_default())
        .corners(setup.options.corners())
        .minimax(setup.options.minimax)
        .monitor(setup.observer.monitor.clone())
}

pub(crate) fn solve(setup: &Setup, map: &Map) -> Result<Solution> {
    let (options, ends) = (&setup.options, setup.context.ends());
    let question = question(setup, map.values(), map.terrain());
    let outcome = match options.value_only {
        true => question.value(ends)?.map(|value| (value, None)),
        false => question.route(ends)?.map(|route| (route.bottleneck, Some(route))),
    };
    let (value, route) = match outcome {
        Ok(found) => found,
        Err(reason) => return Ok(setup.no_route(reason)),
    };

    let route = match route {
        Some(it) => {
            RouteFields { pinch: Some(it.pinch), ..setup.route_fields(it.cells, it.length, None)? }
        }
        None => RouteFields::default(),
    };
    Ok(conclude(setup, value, route))
}

pub(crate) fn conclude(setup: &Setup, value: f64, route: RouteFields) -> Solution {
    let headline = format!("Best route: its {} is {}", worst(&setup.options), exact(value));
    setup.solution(Answer { bottleneck: Some(value), route, ..setup.found() }, headline)
}

/// What the bottleneck is called.
pub(crate) fn worst(options: &Options) -> &'static str {
    if options.minimax { "highest value" } else { "lowest value" }
}
