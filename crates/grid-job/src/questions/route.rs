//! `route` and `cheapest`: the cheapest route, and the cost surfaces.

use grid_core::{Cell, Grid, Values};
use grid_paths::{Direction, Ends, Outcome, Places, Route, Surface};

use super::pairs;
use super::plan::{Plan, fields_of};
use crate::end_list::EndList;
use crate::job::Warnings;
use crate::numbers::counted;
use crate::{Answer, End, Job, Message, Raster, Result, Solution};

pub(super) fn solve(job: &Job, plan: &Plan, warnings: &mut Warnings<'_>) -> Result<Solution> {
    let (planner, starts, goals) =
        (&plan.planner, job.context.start_list(), job.context.goal_list());
    // Places have lost their blocked cells already, with a warning of their own.
    for (end, list) in [("start", starts), ("goal", goals)] {
        if let EndList::Cells(cells) = list
            && !cells.iter().all(|&cell| planner.is_blocked(cell))
        {
            for cell in cells.iter().filter(|&&cell| planner.is_blocked(cell)) {
                warnings.add(Message::new(format!("the {end} {cell} is blocked, and is left out")));
            }
        }
    }
    if let Some(pairs) = job.options.pairs {
        return pairs::solve(job, plan, pairs, warnings);
    }
    if let (EndList::Cells([_]), EndList::Cells([_]), [], []) =
        (starts, goals, &*job.rasters, &*job.options.start_costs)
    {
        let outcome = plan.find(job, job.context.ends())?;
        return Ok(plan.conclude(job, outcome.map(|answer| with_ids(job, answer, 0, 0))));
    }
    let (starts, goals) = (starts.to_places(&job.options.start_costs)?, goals.to_places(&[])?);
    match job.rasters.is_empty() {
        true if job.options.or_nearest => conclude(
            job,
            plan,
            [&starts, &goals],
            planner.route_or_nearest(Ends::new(&starts, &goals))?,
        ),
        true => conclude(job, plan, [&starts, &goals], planner.route(Ends::new(&starts, &goals))?),
        false => with_surface(job, plan, &starts, &goals, warnings),
    }
}

/// Adds the ids of the start and the goal at these positions, if they are places.
fn with_ids(job: &Job, answer: Answer, from: usize, to: usize) -> Answer {
    let id = |list: EndList<'_>, given: &[End], position| {
        let is_place = matches!(list, EndList::Places(_))
            || matches!(given.get(position), Some(End::LonLat(_)));
        is_place.then(|| list.id(position))
    };
    Answer {
        from_id: id(job.context.start_list(), &job.options.starts, from),
        to_id: id(job.context.goal_list(), &job.options.goals, to),
        ..answer
    }
}

fn conclude(
    job: &Job,
    plan: &Plan,
    [starts, goals]: [&Places; 2],
    outcome: Outcome<Route>,
) -> Result<Solution> {
    let outcome = match outcome {
        Ok(route) => {
            let from = starts.position_of(route.cells[0]).unwrap_or(0);
            let to = goals.position_of(route.cells[route.cells.len() - 1]).unwrap_or(0);
            let answer = Answer { route: fields_of(job, route)?, ..job.terms.clone().found() };
            Ok(with_ids(job, answer, from, to))
        }
        Err(reason) => Err(reason),
    };
    Ok(plan.conclude(job, outcome))
}

fn with_surface(
    job: &Job,
    plan: &Plan,
    starts: &Places,
    goals: &Places,
    warnings: &mut Warnings<'_>,
) -> Result<Solution> {
    let (direction, way) = match job.options.inbound {
        true => (Direction::Inbound, "to"),
        false => (Direction::Outbound, "from"),
    };
    let surface = match plan.planner.surface(starts, direction)? {
        Ok(surface) => surface,
        Err(reason) => return Ok(job.no_route(reason)),
    };
    if job.options.has_floor() {
        warn_of_lost_starts(job, plan, &surface, warnings);
    }
    let list = job.context.start_list();
    let mut solution = if job.is_surface_alone {
        let noun = if job.context.start_places.is_some() { "place" } else { "start" };
        job.solution(job.terms.clone(), format!("Least costs {way} {}", counted(list.len(), noun)))
    } else if job.options.or_nearest {
        conclude(
            job,
            plan,
            [starts, goals],
            plan.planner.route_or_nearest(Ends::new(starts, goals))?,
        )?
    } else {
        conclude(job, plan, [starts, goals], surface.route_to(goals)?)?
    };
    if job.wants(Raster::Allocation) {
        solution.answer.from_ids = job.context.start_places.is_some().then(|| list.ids());
        solution.rasters.push((Raster::Allocation, with_raster_ids(surface.allocation()?, list)?));
    }
    if job.wants(Raster::Corridor) {
        let goals = Vec::from_iter(job.context.goal_list().all_cells());
        solution.rasters.push((Raster::Corridor, surface.corridor(&goals)?.into()));
    }
    if job.wants(Raster::Surface) || job.is_surface_alone {
        solution.rasters.push((Raster::Surface, surface.into_costs().into()));
    }
    Ok(solution)
}

/// Names the starts that are open, and that only the floor keeps out of `surface`.
fn warn_of_lost_starts(job: &Job, plan: &Plan, surface: &Surface<'_>, warnings: &mut Warnings<'_>) {
    let list = job.context.start_list();
    let is_lost =
        |&cell: &Cell| surface.costs()[cell].is_infinite() && !plan.planner.is_blocked(cell);
    for position in 0..list.len() {
        let cells = list.cells(position);
        if !cells.is_empty() && cells.iter().all(is_lost) {
            warnings.add(Message::new(format!(
                "the start {} is too near a hazard, and is left out; --grace D exempts what lies \
                 within D of it",
                list.name(position)
            )));
        }
    }
}

/// Puts the ids of the `starts` in place of their positions, if a raster can hold them.
fn with_raster_ids(mut owners: Grid<i32>, starts: EndList<'_>) -> Result<Values> {
    let Some(ids) = starts.raster_ids() else { return Ok(owners.into()) };
    let id = |&position: &i32| usize::try_from(position).map_or(-1, |position| ids[position]);
    if ids.iter().any(|&id| i32::try_from(id).is_err()) {
        return Ok(owners.view().map(id)?.into());
    }
    owners.as_mut_slice().iter_mut().for_each(|owner| *owner = id(owner) as i32);
    Ok(owners.into())
}
