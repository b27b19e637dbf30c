//! `tradeoff`: the Pareto front of clearance against cost.

use super::planned::fields_of;
use crate::numbers::counted;
use crate::{Answer, Plan, Result, Setup, Solution};

pub(crate) fn solve(setup: &Setup, plan: &Plan) -> Result<Solution> {
    let routes = match plan.planner.tradeoff(setup.context.ends())? {
        Ok(routes) => routes,
        Err(reason) => return Ok(setup.no_route(reason)),
    };
    let kind = if setup.measure.has_costs() { "cheapest" } else { "shortest" };
    let headline = match routes.len() {
        1 => format!("One route is both the {kind} and the safest"),
        count => format!("{}, from the {kind} to the safest", counted(count, "route")),
    };
    let front = routes.into_iter().map(|route| fields_of(setup, route)).collect::<Result<_>>()?;
    Ok(setup.solution(Answer { front: Some(front), ..setup.found() }, headline))
}
