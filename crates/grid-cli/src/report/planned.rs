//! The routes of `safest`, `route` and `cheapest`.

use grid_job::numbers::rounded;
use grid_job::{Answer, CostMeasure, Job, Plan, Reply, RouteFields, Spelling, no_hazards};
use grid_paths::{Ends, Limit};

use super::text::printable;
use super::{Text, drawing, no_route};

pub(super) fn safest(text: Text, job: &Job, plan: &Plan, answer: &Answer) -> Text {
    let (context, route) = (&job.setup.context, &answer.route);
    let best = answer.best_clearance.unwrap_or_default();
    let limit = answer.limited_by.as_ref().and_then(|limit| limit.0);
    let by_an_end = matches!(limit, Some(Limit::Start | Limit::Goal)) && best > 0.0;
    // On a puzzle's grid, the ends are where the puzzle puts them.
    let may_need_grace = job.setup.options.grace.is_none() && context.georeference().is_some();
    let grace = "an end is the tightest place, so the rest may be no clearer; --grace D exempts \
                 what lies within D of the ends";
    let has_slack = route.clearance.is_some_and(|clearance| clearance < best);
    (with_route(text, job, plan, route))
        .fact("cost", route.cost.filter(|_| job.setup.measure.has_costs()).map(rounded))
        .fact("pinch", route.pinch.map(|cell| context.describe(cell)))
        .fact("best", has_slack.then(|| format!("clearance {}", context.length(best))))
        .fact("limited by", limit.map(|limit| no_route::limit(limit).into()))
        .hint((by_an_end && may_need_grace).then(|| grace.into()))
        .hint((best == 0.0).then(|| no_route::ALL_TOUCH.into()))
        .hint((!plan.has_hazards()).then(|| Spelling::Flags.of(&no_hazards())))
}

pub(super) fn cheapest(text: Text, job: &Job, plan: &Plan, answer: &Answer) -> Text {
    let (context, route) = (&job.setup.context, &answer.route);
    // The headline has any other cost in full.
    let cost = route.cost.and_then(|cost| match job.setup.measure {
        CostMeasure::Comfort if route.cells.is_some() => Some(rounded(cost)),
        CostMeasure::Seconds => Some(format!("{} s", rounded(cost))),
        _ => None,
    });
    let text = text
        .fact("from place", context.starts.places().and(answer.from_id.as_ref()).map(printable))
        .fact("to place", context.goals.places().and(answer.to_id.as_ref()).map(printable));
    let slopes = route
        .climb
        .zip(route.descent)
        .map(|(up, down)| format!("{} up, {} down", context.length(up), context.length(down)));
    let moved = |by: Option<f64>| by.filter(|&by| by > 0.0).map(|by| context.length(by));
    (with_route(text, job, plan, route))
        .fact("start moved", moved(answer.start_moved))
        .fact("goal moved", moved(answer.goal_moved))
        .fact("short by", route.short_by.filter(|&gap| gap > 0.0).map(|gap| context.length(gap)))
        .fact("climb", slopes)
        .fact("steepest", route.steepest.map(|grade| format!("{}%", rounded(grade))))
        .fact("cost", cost)
        .fact("clearance", route.clearance.map(|clearance| context.length(clearance)))
        .fact("pinch", route.pinch.map(|cell| context.describe(cell)))
}

/// Adds a route's facts and its drawing.
fn with_route(text: Text, job: &Job, plan: &Plan, route: &RouteFields) -> Text {
    let (Some(cells), terrain) = (&route.cells, job.terrain()) else { return text };
    let drawing = if terrain.rates().is_some() && job.setup.terms.metric.is_none() {
        let label = |cell| match plan.planner.is_blocked(cell) {
            true => "x".into(),
            false => terrain.rate(cell).map(rounded).unwrap_or_default(),
        };
        drawing::labelled(terrain.walls(), label, cells, &[], "")
    } else {
        let ends = cells.first().zip(cells.last()).map(|(&start, &goal)| Ends::new(start, goal));
        drawing::terrain(terrain.walls(), Some(terrain.hazards()), ends, cells)
    };
    text.route(route, &job.setup.context).body(drawing)
}

/// The answer to a query, in one line.
pub(crate) fn reply(job: &Job, Reply { query, answer, no_route, .. }: &Reply) -> String {
    let (context, route) = (&job.setup.context, &answer.route);
    let length =
        |name, length: Option<f64>| length.map(|it| format!("{name} {}", context.length(it)));
    let has_costs = job.setup.measure.has_costs();
    let facts = match no_route {
        Some(reason) => vec![Some(format!("no route: {}", job.setup.cause(reason)))],
        None => vec![
            length("best clearance", answer.best_clearance.filter(|_| route.cells.is_none())),
            length("start moved", answer.start_moved.filter(|&by| by > 0.0)),
            length("goal moved", answer.goal_moved.filter(|&by| by > 0.0)),
            length("short by", route.short_by.filter(|&gap| gap > 0.0)),
            length("clearance", route.clearance),
            route.cost.filter(|_| has_costs).map(|cost| format!("cost {}", rounded(cost))),
            length("length", route.length.or(route.cost.filter(|_| !has_costs))),
        ],
    };
    let facts = Vec::from_iter(facts.into_iter().flatten());
    let name = answer.name.as_ref().map_or(String::new(), |name| format!("{}, ", printable(name)));
    format!("{name}{} to {}: {}", query.from, query.to, facts.join(", "))
}
