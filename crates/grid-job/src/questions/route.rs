//! `route` and `cheapest`: the cheapest route, and the cost surfaces.

use grid_core::internal::setting;
use grid_core::{Cell, Grid, Message, Values, message};
use grid_paths::{Direction, Ends, Outcome, Places, Route};

use super::pairs;
use super::planned::{answer_of, conclude_on};
use crate::numbers::counted;
use crate::observer::Warnings;
use crate::{Answer, EndList, Plan, Raster, Result, RouteFields, Setup, Side, Solution};

pub(crate) fn solve(setup: &Setup, plan: &Plan, warnings: &mut Warnings<'_>) -> Result<Solution> {
    let (planner, starts, goals) = (&plan.planner, &setup.context.starts, &setup.context.goals);
    for (side, list) in [(Side::Start, starts), (Side::Goal, goals)] {
        // Places have lost their blocked cells already, with a warning of their own.
        let cells = list.single_cells().unwrap_or_default();
        if !cells.iter().all(|&cell| planner.is_blocked(cell)) {
            let blocked = (0..cells.len()).filter(|&at| planner.is_blocked(cells[at]));
            left_out(side, list, blocked, "blocked").into_iter().for_each(|it| warnings.add(it));
        }
    }
    if let Some(pairs) = setup.options.pairs {
        return pairs::solve(setup, plan, pairs, warnings);
    }
    let costs = &setup.options.start_costs;
    if let (Some([_]), Some([_]), [], []) =
        (starts.single_cells(), goals.single_cells(), &*setup.rasters, &**costs)
    {
        let outcome = find(setup, plan, setup.context.ends())?;
        return Ok(conclude_on(
            setup,
            planner.terrain(),
            outcome.map(|it| with_ids(setup, it, 0, 0)),
        ));
    }
    let shape = planner.terrain().shape();
    let starts = starts.to_nearest_places(costs, shape)?;
    let goals = goals.to_nearest_places(&[], shape)?;
    let conclude = |outcome: Outcome<Route>| {
        let position = |places: &Places, cell: Option<&Cell>| places.position_of(*cell?);
        let cells = outcome.as_ref().map_or(&[][..], |route| &route.cells);
        let (from, to) = (position(&starts, cells.first()), position(&goals, cells.last()));
        let named = |answer| with_ids(setup, answer, from.unwrap_or(0), to.unwrap_or(0));
        Ok(conclude_on(setup, planner.terrain(), answer_of(setup, outcome)?.map(named)))
    };
    let search = || match setup.options.or_nearest {
        true => planner.route_or_nearest(Ends::new(&starts, &goals)),
        false => planner.route(Ends::new(&starts, &goals)),
    };
    if setup.rasters.is_empty() {
        return conclude(search()?);
    }

    let surface = match planner.surface(&starts, direction(setup))? {
        Ok(surface) => surface,
        Err(reason) => return Ok(setup.no_route(reason)),
    };
    let list = &setup.context.starts;
    if setup.options.has_floor() {
        let is_lost = |cell: Cell| surface.costs()[cell].is_infinite() && !planner.is_blocked(cell);
        let is_lost = |&at: &usize| list.cells(at).next().is_some() && list.cells(at).all(is_lost);
        too_near(list, (0..list.len()).filter(is_lost)).into_iter().for_each(|it| warnings.add(it));
    }
    let mut solution = match (setup.is_surface_alone, setup.options.or_nearest) {
        (true, _) => surface_alone(setup),
        (_, true) => conclude(search()?)?,
        _ => conclude(surface.route_to(&goals)?)?,
    };
    if setup.wants(Raster::Allocation) {
        solution.answer.from_ids = list.places().map(|_| list.ids());
        solution.rasters.push((Raster::Allocation, with_raster_ids(surface.allocation()?, list)?));
    }
    if setup.wants(Raster::Corridor) {
        solution.rasters.push((Raster::Corridor, surface.corridor(&goals)?.into()));
    }
    if setup.wants(Raster::Surface) || setup.is_surface_alone {
        solution.rasters.push((Raster::Surface, surface.into_costs().into()));
    }
    Ok(solution)
}

/// The answer for one pair of cells.
pub(crate) fn find(setup: &Setup, plan: &Plan, ends: Ends) -> Result<Outcome<Answer>> {
    let with_cost = |cost| RouteFields { cost: Some(cost), ..RouteFields::default() };
    match (setup.options.or_nearest, setup.options.value_only) {
        // Only a route says how far short it stops.
        (true, _) => answer_of(setup, plan.planner.route_or_nearest(ends)?),
        (_, true) => Ok(plan
            .planner
            .least_cost(ends)?
            .map(|it| Answer { route: with_cost(it), ..setup.found() })),
        _ => answer_of(setup, plan.planner.route(ends)?),
    }
}

pub(crate) fn direction(setup: &Setup) -> Direction {
    if setup.options.inbound { Direction::Inbound } else { Direction::Outbound }
}

/// Adds the ids of the start and the goal at these positions, if they are places, and how far they
/// were snapped.
pub(crate) fn with_ids(setup: &Setup, answer: Answer, from: usize, to: usize) -> Answer {
    let (from_id, to_id) = (setup.context.starts.place_id(from), setup.context.goals.place_id(to));
    setup.moved(from, to).add_to(Answer { from_id, to_id, ..answer })
}

/// The solution of a surface that has no goal, without its rasters.
pub(crate) fn surface_alone(setup: &Setup) -> Solution {
    let (starts, way) = (&setup.context.starts, if setup.options.inbound { "to" } else { "from" });
    let starts = counted(starts.len(), if starts.places().is_some() { "place" } else { "start" });
    setup.solution(setup.terms.clone(), format!("Least costs {way} {starts}"))
}

/// Warnings that the ends at `positions` are left out. Of very many, the first few are named.
pub(crate) fn left_out(
    side: Side,
    list: &EndList,
    mut positions: impl Iterator<Item = usize>,
    why: &str,
) -> Vec<Message> {
    const MOST_NAMED: usize = 10;
    let noun = side.keyword();
    let named = positions.by_ref().take(MOST_NAMED).map(|position| list.name(position));
    let mut all =
        Vec::from_iter(named.map(|name| message!["the {noun} {name} is {why}, and is left out"]));
    if let more @ 1.. = positions.count() {
        all.push(message!["{more} more of the {noun}s are {why}, and are left out"]);
    }
    all
}

/// Warnings of the starts that are open, and that only the floor keeps out of a surface.
pub(crate) fn too_near(starts: &EndList, positions: impl Iterator<Item = usize>) -> Vec<Message> {
    let mend = message!["; ", setting("grace").to("D"), " exempts what lies within D of a start"];
    let warnings = left_out(Side::Start, starts, positions, "too near a hazard");
    warnings.into_iter().map(|warning| warning.and(mend.clone())).collect()
}

/// Puts the ids of the `starts` in place of their positions, if a raster can hold them.
fn with_raster_ids(mut owners: Grid<i32>, starts: &EndList) -> Result<Values> {
    let Some(ids) = starts.raster_ids() else { return Ok(owners.into()) };
    let id = |&position: &i32| usize::try_from(position).map_or(-1, |position| ids[position]);
    if ids.iter().any(|&id| i32::try_from(id).is_err()) {
        return Ok(owners.view().map(id)?.into());
    }
    owners.as_mut_slice().iter_mut().for_each(|owner| *owner = id(owner) as i32);
    Ok(owners.into())
}
