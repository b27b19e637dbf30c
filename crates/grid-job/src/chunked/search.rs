//! The questions that search a raster in chunks: a bottleneck where there is a floor, and then a surface.

use grid_core::internal::TOLERANCE;
use grid_core::{Cell, Error as CoreError};
use grid_paths::{Limit, NoRoute, Outcome, chunks};

use super::ends::SurveyedEnds;
use super::surface::{Problem, Surface};
use super::task::{Rules, Scheduler, Step, Task};
use super::widest::widest;
use super::windows::Windows;
use crate::questions::{arrows, bottleneck, planned, route, walk};
use crate::{
    Answer, Edit, Nullable, Question, Result, RouteFields, Setup, SlopeRule, Solution, Station,
};

/// A raster that has been read once.
pub(super) struct Search<'a> {
    pub(super) setup: &'a Setup,
    pub(super) windows: &'a Windows<'a>,
    pub(super) starts: &'a SurveyedEnds,
    pub(super) goals: &'a SurveyedEnds,
    pub(super) scheduler: &'a mut dyn Scheduler,
}

/// The lowest clearance that keeps `floor`.
pub(super) fn admitted(floor: f64) -> f64 {
    floor * (1.0 - TOLERANCE)
}

impl<'a> Search<'a> {
    /// Those of the cheapest route that keeps the options' floor.
    fn rules(&self) -> Rules {
        let floor = self.setup.options.min_clearance.map_or(f64::NEG_INFINITY, admitted);
        Rules { floor, heeds_slopes: true, heeds_budget: true }
    }

    fn surface(&mut self, rules: Rules) -> Result<Surface<'a>> {
        let is_whole = matches!(self.setup.question, Question::Walk | Question::Arrows);
        let goals = Vec::from_iter(self.goals.cells());
        let rounding = if is_whole { 0.0 } else { 1e-12 };
        let problem = Problem { rules, starts: &self.starts.sources, goals: &goals, rounding };
        Surface::settle(self.windows, &problem, self.scheduler)
    }

    fn widest(&mut self) -> Result<Option<f64>> {
        widest(self.windows, self.starts.cells(), self.goals.cells(), self.scheduler)
    }

    /// The task that fills each chunk of a surface or an allocation.
    pub(super) fn fills(&mut self) -> Result<Vec<Task>> {
        Ok(self.surface(self.rules())?.fills().collect())
    }

    pub(super) fn solve(&mut self) -> Result<Solution> {
        let found = match self.setup.question {
            Question::Safest | Question::Bottleneck => self.widest_route()?,
            _ => self.cheapest_route()?,
        };
        Ok(found.unwrap_or_else(|reason| self.setup.no_route(reason)))
    }

    fn cheapest_route(&mut self) -> Result<Outcome<Solution>> {
        let (setup, surface) = (self.setup, self.surface(self.rules())?);
        let cost = surface.cost();
        if cost.is_infinite() {
            return self.why_not().map(Err);
        }
        let has_ids = [&setup.context.starts, &setup.context.goals].iter().any(|it| it.has_ids());
        let steps = if setup.options.value_only && !has_ids {
            vec![]
        } else {
            surface.route(self.scheduler)?
        };
        let route = self.fields(&steps)?;
        Ok(Ok(match setup.question {
            Question::Walk => {
                let damage = cost + self.starts.facts[0].value;
                if damage >= (1u64 << f64::MANTISSA_DIGITS) as f64 {
                    return Err(CoreError::TotalTooLarge.into());
                }
                walk::conclude(setup, setup.options.health, damage as u64, route)
            }
            Question::Arrows => {
                let mut solution = arrows::conclude(setup, cost as usize);
                let edit = |pair: &[Step]| {
                    pair[1].turn.map(|[old, new]| Edit { cell: pair[0].cell, old, new })
                };
                let edits =
                    route.cells.as_ref().map(|_| steps.windows(2).filter_map(edit).collect());
                (solution.answer.edits, solution.answer.route) = (edits, route);
                solution
            }
            _ => {
                let from = steps.first().map_or(0, |step| self.starts.position_of(step.cell));
                let to = steps.last().map_or(0, |step| self.goals.position_of(step.cell));
                let answer =
                    Answer { route: RouteFields { cost: Some(cost), ..route }, ..setup.found() };
                let solution =
                    planned::conclude(setup, Ok(route::with_ids(setup, answer, from, to)));
                Solution { profile: self.profile(&steps), ..solution }
            }
        }))
    }

    fn widest_route(&mut self) -> Result<Outcome<Solution>> {
        let (setup, Some(best)) = (self.setup, self.widest()?) else {
            return Ok(Err(NoRoute::WalledOff));
        };
        if best < self.rules().floor {
            return self.too_narrow(best).map(Err);
        }
        let (is_safest, mut route) = (setup.question == Question::Safest, RouteFields::default());
        let (floor, mut limited_by) = (if is_safest { admitted(best) } else { best }, None);
        if !setup.options.value_only {
            let surface = self.surface(Rules { floor, ..self.rules() })?;
            let steps = surface.route(self.scheduler)?;
            let (limit, pinch) =
                self.limit(&steps, if is_safest { best / admitted(1.0) } else { best });
            let is_tight = best.is_finite() || !is_safest;
            (route, limited_by) = (self.fields(&steps)?, Some(Nullable(is_tight.then_some(limit))));
            (route.pinch, route.cost) =
                (is_tight.then_some(pinch), is_safest.then(|| surface.cost()));
        }
        Ok(Ok(match is_safest {
            true => planned::conclude(
                setup,
                Ok(Answer { best_clearance: Some(best), limited_by, route, ..setup.found() }),
            ),
            false => {
                bottleneck::conclude(setup, if setup.options.minimax { -best } else { best }, route)
            }
        }))
    }

    /// What limits a route whose width is at most `width`, and where.
    fn limit(&self, steps: &[Step], width: f64) -> (Limit, Cell) {
        let (first, last) = (steps[0].cell, steps[steps.len() - 1].cell);
        match () {
            () if self.starts.width_at(first) <= width => (Limit::Start, first),
            () if self.goals.width_at(last) <= width => (Limit::Goal, last),
            () => (Limit::Passage, tightest(steps).pinch),
        }
    }

    fn why_not(&mut self) -> Result<NoRoute> {
        let (options, rules) = (&self.setup.options, self.rules());
        let may_be_steep =
            options.max_grade.is_some() || matches!(options.slope_cost, Some(SlopeRule::Table(_)));
        let has_limit = options.has_floor() || options.max_cost.is_some() || may_be_steep;
        let Some(best) = has_limit.then(|| self.widest()).transpose()?.flatten() else {
            return Ok(NoRoute::WalledOff);
        };
        if best < rules.floor {
            return self.too_narrow(best);
        }
        let is_steep = may_be_steep
            && (options.max_cost.is_none()
                || self.surface(Rules { heeds_budget: false, ..rules })?.cost().is_infinite());
        Ok(if is_steep { NoRoute::TooSteep } else { NoRoute::OverBudget })
    }

    /// The pinch is that of a safest route, whatever its cost and its slopes.
    fn too_narrow(&mut self, best: f64) -> Result<NoRoute> {
        let steps =
            self.surface(Rules { floor: admitted(best), ..Rules::ANY })?.route(self.scheduler)?;
        let (limit, pinch) = self.limit(&steps, best / admitted(1.0));
        Ok(chunks::too_narrow(best, self.setup.options.min_clearance.unwrap_or(0.0), pinch, limit))
    }

    /// Those of the route, unless only the optimum is wanted.
    fn fields(&self, steps: &[Step]) -> Result<RouteFields> {
        let setup = self.setup;
        if setup.options.value_only {
            return Ok(RouteFields::default());
        }
        let sum = |part: fn(&Step) -> f64| steps.iter().map(part).fold(0.0, |sum, it| sum + it);
        let cells = steps.iter().map(|step| step.cell).collect();
        let mut fields = setup.route_fields(cells, sum(|step| step.length), None)?;
        if setup.terms.metric.is_some() {
            let Step { width, pinch, .. } = *tightest(steps);
            (fields.clearance, fields.pinch) = (Some(width), width.is_finite().then_some(pinch));
        }
        if setup.options.has_slopes() {
            (fields.climb, fields.descent) =
                (Some(sum(|step| step.climb)), Some(sum(|step| step.descent)));
            fields.steepest = Some(steps.iter().map(|step| step.steepest).fold(0.0, f64::max));
        }
        Ok(fields)
    }

    fn profile(&self, steps: &[Step]) -> Option<Vec<Station>> {
        let (options, mut distance) = (&self.setup.options, 0.0);
        let station = |step: &Step| {
            distance += step.length;
            Station { distance, height: step.height }
        };
        (options.has_slopes() && !options.value_only).then(|| steps.iter().map(station).collect())
    }
}

/// The first of the steps whose width is least. A route has at least one.
fn tightest(steps: &[Step]) -> &Step {
    steps.iter().fold(&steps[0], |least, step| if step.width < least.width { step } else { least })
}
