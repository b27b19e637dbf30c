//! `safest`: the route whose clearance is highest.

use grid_paths::{Ends, Outcome};

use super::planned::{conclude_on, fields_of};
use crate::{Answer, Nullable, Plan, Result, Setup, Solution};

pub(crate) fn solve(setup: &Setup, plan: &Plan) -> Result<Solution> {
    Ok(conclude_on(setup, plan.planner.terrain(), find(setup, plan, setup.context.ends())?))
}

/// The answer for one pair of ends.
pub(crate) fn find(setup: &Setup, plan: &Plan, ends: Ends) -> Result<Outcome<Answer>> {
    let with_best = |best| Answer { best_clearance: Some(best), ..setup.found() };
    if setup.options.value_only {
        return Ok(plan.planner.best_clearance(ends)?.map(with_best));
    }
    Ok(match plan.planner.safest(ends)? {
        Ok(safest) => Ok(Answer {
            limited_by: Some(Nullable(safest.limited_by)),
            route: fields_of(setup, safest.route)?,
            ..with_best(safest.best_clearance)
        }),
        Err(reason) => Err(reason),
    })
}
