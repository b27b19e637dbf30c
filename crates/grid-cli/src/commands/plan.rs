//! What `safest`, `route`, `cheapest` and `tradeoff` share: a planner, and what it finds.

use grid_core::{Border, Cell, Error, Metric};
use grid_io::{Format, Picture, Purpose};
use grid_paths::{Ends, Limit, NoRoute, Outcome, Planner, Route, SafestRoute};

use crate::Result;
use crate::flags::{Command, Word};
use crate::job::Job;
use crate::report::numbers::rounded;
use crate::report::{Answer, Report, Text, Trace, Verdict, drawing, no_route};
use crate::settings::{Set, Settings};
use crate::site::Site;

pub(super) struct Plan<'a> {
    pub(super) planner: Planner,
    pub(super) site: Site,
    /// The metric, moves and unit that are used.
    pub(super) terms: Answer<'static>,
    settings: &'a Settings,
    /// Whether the question involves clearance.
    measures: bool,
}

/// The answer to one query.
pub(super) enum Finding {
    Safest(SafestRoute),
    Cheapest(Route),
    BestClearance(f64),
    LeastCost(f64),
}

impl<'a> Plan<'a> {
    pub(super) fn new(job: &mut Job<'a>) -> Result<Self> {
        let settings = job.settings;
        let (command, options) = (settings.command, &settings.route);
        let layer = job.read_map()?;
        // With rates from elsewhere, an image keeps its obstacles.
        let is_a_plan = settings.map.costs.is_some() && layer.format() == Format::Image;
        let purpose = if command == Command::Cheapest && !is_a_plan {
            Purpose::Rates
        } else {
            Purpose::Hazards
        };
        let (map, site) = job.assemble(layer, purpose)?;
        let usual_metric = if options.radius.is_some() { Metric::Euclidean } else { map.metric() };
        let metric = options.metric.unwrap_or(usual_metric);
        let moves = job.moves(&map);
        let charge = options.charge.unwrap_or(map.charge());
        let planner = (job.solve(|| Planner::new(map.into_terrain())))
            .metric(metric)
            .moves(moves)
            .corners(settings.corners)
            .charge(charge)
            .set(options.min_clearance, Planner::min_clearance)
            .set(options.radius, Planner::radius)
            .set(options.slack, Planner::slack)
            .set(options.spacing, Planner::spacing)
            .set(options.grace, Planner::grace)
            .set(options.comfort, Planner::comfort)
            .set(options.comfort_weight, Planner::comfort_weight)
            .set(options.max_cost, Planner::max_cost)
            .waypoints(options.waypoints)
            .monitor(job.monitor());

        let distance =
            options.min_clearance.or(options.radius).or(options.grace).or(options.comfort);
        let measures = matches!(command, Command::Safest | Command::Tradeoff)
            || distance.is_some()
            || options.waypoints;
        let terms = Answer::default().with_some("metric", measures.then(|| metric.word()));
        let plan = Self { planner, terms: terms.and(site.terms(moves)), site, settings, measures };
        plan.idle_options().for_each(|warning| job.warn(warning));
        Ok(plan)
    }

    /// The options that hold, but so that they cannot change the answer.
    fn idle_options(&self) -> impl Iterator<Item = String> {
        let (route, map) = (&self.settings.route, &self.settings.map);
        let unmeasured = "no option asks for clearance, such as --min-clearance";
        let unrated = "every rate is 1; give --costs or --cost-table";
        let no_hazard = || !self.has_hazards();
        let options = [
            ("metric", route.metric.is_some() && !self.measures, unmeasured),
            ("border", map.border.is_some() && !self.measures, unmeasured),
            ("charge", route.charge.is_some() && !self.has_costs(), unrated),
            ("min-clearance", route.min_clearance.is_some() && no_hazard(), no_route::NO_HAZARDS),
            ("radius", route.radius.is_some() && no_hazard(), no_route::NO_HAZARDS),
            ("comfort", route.comfort.is_some() && no_hazard(), no_route::NO_HAZARDS),
        ];
        let idle = options.into_iter().filter(|&(_, is_idle, _)| is_idle);
        idle.map(|(option, _, why)| format!("--{option} does not change the answer, as {why}"))
    }

    pub(super) fn find(&self, ends: Ends) -> Result<Outcome<Finding>, Error> {
        let planner = &self.planner;
        Ok(match (self.settings.command, self.settings.run.value_only) {
            (Command::Safest, false) => planner.safest(ends)?.map(Finding::Safest),
            (Command::Safest, true) => planner.best_clearance(ends)?.map(Finding::BestClearance),
            (_, false) => planner.route(ends)?.map(Finding::Cheapest),
            (_, true) => planner.least_cost(ends)?.map(Finding::LeastCost),
        })
    }

    /// Whether a route's cost can differ from its length.
    pub(super) fn has_costs(&self) -> bool {
        self.planner.terrain().rates().is_some() || self.settings.route.comfort.is_some()
    }

    /// Whether any clearance is finite.
    pub(super) fn has_hazards(&self) -> bool {
        let terrain = self.planner.terrain();
        terrain.border() == Border::Hazard
            || !terrain.hazards().is_empty()
            || (self.settings.route.radius.is_some() && !terrain.walls().is_empty())
    }

    pub(super) fn answer<'s>(&'s self, outcome: &'s Outcome<Finding>) -> Answer<'s> {
        let found = Answer::with_status("found").and(self.terms.clone());
        match outcome {
            Err(reason) => no_route::answer(reason).and(self.terms.clone()),
            Ok(Finding::BestClearance(best)) => found.with("best_clearance", *best),
            Ok(Finding::LeastCost(cost)) => found.with("cost", *cost),
            Ok(Finding::Cheapest(route)) => found.and(self.fields_of(route)),
            Ok(Finding::Safest(safest)) => found
                .with("best_clearance", safest.best_clearance)
                .with("limited_by", safest.limited_by.map(Limit::word))
                .and(self.fields_of(&safest.route)),
        }
    }

    pub(super) fn fields_of<'s>(&'s self, route: &'s Route) -> Answer<'s> {
        let figures = Answer::default().with_some("clearance", route.clearance);
        figures.with("cost", route.cost).with_route(trace(route), &self.site)
    }

    /// Adds a route's facts and its drawing to `text`.
    pub(super) fn describe(&self, text: Text, route: &Route) -> Text {
        let terrain = self.planner.terrain();
        let rate = |cell| terrain.rate(cell).map(rounded).unwrap_or_default();
        let drawing = match terrain.rates() {
            Some(_) if !self.measures => {
                let label =
                    |cell| if self.planner.is_blocked(cell) { "x".into() } else { rate(cell) };
                drawing::labelled(terrain.walls(), label, &route.cells, &[], "")
            }
            _ => {
                let ends = route
                    .cells
                    .first()
                    .zip(route.cells.last())
                    .map(|(&start, &goal)| Ends::new(start, goal));
                drawing::terrain(terrain.walls(), Some(terrain.hazards()), ends, &route.cells)
            }
        };
        text.route(trace(route), &self.site).body(drawing)
    }

    pub(super) fn refusal(&self, reason: &NoRoute) -> Report<'static> {
        no_route::report(
            reason,
            self.terms.clone(),
            self.planner.terrain(),
            &self.site,
            self.settings,
        )
    }

    /// Writes the files and gives the answer.
    pub(super) fn finish(
        &self,
        mut job: Job<'_>,
        outcome: &Outcome<Finding>,
        describe: impl FnOnce(&Finding) -> Text,
    ) -> Result<Verdict> {
        let report = match outcome {
            Ok(finding) => Report::answered(self.answer(outcome), describe(finding)),
            Err(reason) => self.refusal(reason),
        };
        job.write_route(&report, &self.site, || match outcome.as_ref().map(Finding::route) {
            Ok(Some(route)) => {
                let picture = self.picture(route.pinch.zip(route.clearance))?.route(&route.cells);
                let picture = picture.set(route.waypoints.as_deref(), Picture::waypoints);
                Ok(picture.ends(&self.site.starts, &self.site.goals))
            }
            _ => self.picture(outcome.as_ref().err().and_then(no_route::pinch)),
        })?;
        job.finish(report)
    }

    /// The ends and the pinch with its clearance, over the clearance or the rates.
    pub(super) fn picture(&self, pinch: Option<(Cell, f64)>) -> Result<Picture<'_>> {
        let (terrain, site) = (self.planner.terrain(), &self.site);
        let picture = site.picture(terrain).ends(&site.starts, &site.goals);
        let picture = picture.set(pinch, |picture, (cell, clearance)| {
            picture.pinch(&format!("pinch, {}", site.length(clearance)), cell)
        });
        let by_clearance = terrain.rates().is_none() || self.settings.command == Command::Safest;
        Ok(if by_clearance && self.has_hazards() {
            let field = self.planner.field()?;
            let picture = picture.infinite("no hazard in reach");
            picture.shade(&site.label("clearance"), |cell| field.get(cell).unwrap_or(f64::NAN))
        } else {
            picture.set(terrain.rates(), |picture, rates| {
                picture.shade("rate", |cell| rates.get(cell).unwrap_or(f64::NAN))
            })
        })
    }
}

impl Finding {
    pub(super) fn route(&self) -> Option<&Route> {
        match self {
            Self::Safest(SafestRoute { route, .. }) | Self::Cheapest(route) => Some(route),
            Self::BestClearance(_) | Self::LeastCost(_) => None,
        }
    }

    /// The best clearance or the least cost.
    pub(super) fn optimum(&self) -> f64 {
        match self {
            Self::Safest(safest) => safest.best_clearance,
            Self::Cheapest(route) => route.cost,
            Self::BestClearance(optimum) | Self::LeastCost(optimum) => *optimum,
        }
    }
}

fn trace(route: &Route) -> Trace<'_> {
    let Route { ref cells, length, pinch, ref waypoints, .. } = *route;
    Trace { cells, length, pinch, waypoints: waypoints.as_deref() }
}
