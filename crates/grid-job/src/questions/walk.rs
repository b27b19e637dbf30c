//! `walk`: the route with the least damage.

use grid_core::internal::setting;
use grid_core::{Terrain, ValuesView, message};
use grid_io::Map;
use grid_paths::Walk;

use crate::numbers::counted;
use crate::{Answer, Error, Result, RouteFields, Setup, Solution};

pub(crate) fn question<'a>(
    setup: &Setup,
    damage: ValuesView<'a>,
    terrain: &'a Terrain,
) -> Walk<'a> {
    Walk::new(damage)
        .terrain(terrain)
        .moves(setup.terms.moves.unwrap_or_default())
        .corners(setup.options.corners())
        .monitor(setup.observer.monitor.clone())
}

pub(crate) fn solve(setup: &Setup, map: &Map) -> Result<Solution> {
    let (options, ends) = (&setup.options, setup.context.ends());
    let health = options.health.or(map.health());
    if options.shortest && health.is_none() {
        let need = message![setting("shortest"), " needs ", setting("health").to("N")];
        return Err(Error::invalid(need.and("; to cross at most k hazards, N is k + 1")));
    }
    let walk = question(setup, map.damage(), map.terrain());
    let whole = |route: grid_paths::WalkRoute| (route.damage, Some(route));
    let outcome = match health.filter(|_| options.shortest) {
        Some(health) => walk.shortest_surviving(ends, health).map(|it| it.map(whole)),
        None if options.value_only => walk.least_damage(ends).map(|it| it.map(|it| (it, None))),
        None => walk.route(ends).map(|it| it.map(whole)),
    };
    let (damage, route) =
        match outcome.map_err(|error| Error::in_map(&setup.context.name, error))? {
            Ok(found) => found,
            Err(reason) => return Ok(setup.no_route(reason)),
        };

    let route = route.map(|route| setup.route_fields(route.cells, route.length, None));
    Ok(conclude(setup, health, damage, route.transpose()?.unwrap_or_default()))
}

pub(crate) fn conclude(
    setup: &Setup,
    health: Option<u64>,
    damage: u64,
    route: RouteFields,
) -> Solution {
    let health_left = health.map(|health| i128::from(health) - i128::from(damage));
    let headline = headline(damage, health_left, route.steps.filter(|_| setup.options.shortest));
    let (damage, survives) = (Some(damage), health_left.map(|left| left >= 1));
    setup.solution(Answer { damage, health_left, survives, route, ..setup.found() }, headline)
}

/// `steps` is given if they were to be fewest.
fn headline(damage: u64, left: Option<i128>, steps: Option<usize>) -> String {
    match (left, steps) {
        (None, _) => format!("Least damage: {damage}"),
        (Some(..1), _) => {
            let need = damage + 1;
            format!("The walker dies: the least damage is {damage}, which needs health {need}")
        }
        (Some(left), None) => format!("The walker survives: damage {damage}, health left {left}"),
        (Some(left), Some(steps)) => {
            let steps = counted(steps, "step");
            format!("The walker survives in {steps}: damage {damage}, health left {left}")
        }
    }
}
