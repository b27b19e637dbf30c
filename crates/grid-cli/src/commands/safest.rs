//! `grid safest`: the route that stays farthest from every hazard.

use grid_paths::{Limit, SafestRoute};

use super::plan::{Finding, Plan};
use crate::Result;
use crate::job::Job;
use crate::report::numbers::rounded;
use crate::report::{Text, Verdict, no_route};

pub(super) fn run(mut job: Job<'_>) -> Result<Verdict> {
    let plan = Plan::new(&mut job)?;
    let outcome = job.solve(|| plan.find(plan.site.ends()))?;
    // Only a robot's map is likely to have a dock, or a start that was picked beside a wall.
    let may_need_grace = job.settings.route.grace.is_none() && plan.site.georeference().is_some();
    plan.finish(job, &outcome, |finding| {
        let best = finding.optimum();
        let text = match finding {
            Finding::Safest(safest) => describe(&plan, safest, may_need_grace),
            _ => Text::new(format!("Best clearance: {}", plan.site.length(best))),
        };
        text.hint(if best == 0.0 {
            Some(no_route::ALL_TOUCH.into())
        } else {
            (!plan.has_hazards()).then(|| no_route::NO_HAZARDS.into())
        })
    })
}

fn describe(plan: &Plan<'_>, safest: &SafestRoute, may_need_grace: bool) -> Text {
    let (site, route, best) = (&plan.site, &safest.route, safest.best_clearance);
    let clearance = route.clearance.unwrap_or(best);
    let text = Text::new(format!("Safest route: clearance {}", site.length(clearance)));
    let limit = safest.limited_by.map(no_route::limit);
    let by_an_end = matches!(safest.limited_by, Some(Limit::Start | Limit::Goal)) && best > 0.0;
    let hint = "an end is the tightest place, so the rest may be no clearer; --grace D exempts \
                what lies within D of the ends";
    (plan.describe(text, route))
        .fact("cost", plan.has_costs().then(|| rounded(route.cost)))
        .fact("pinch", route.pinch.map(|cell| site.place(cell)))
        .fact("best", (clearance < best).then(|| format!("clearance {}", site.length(best))))
        .fact("limited by", limit.map(String::from))
        .hint((by_an_end && may_need_grace).then(|| hint.into()))
}
