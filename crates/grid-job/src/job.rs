//! A request with its map loaded, ready to be solved.

use std::sync::Arc;

use grid_core::internal::setting;
use grid_core::{Charge, Metric, Moves, Terrain, message};
use grid_io::{Map, Queries};

use crate::load::{Loaded, Scope, load, timed};
use crate::observer::Warnings;
use crate::questions::arrows::ArrowMap;
use crate::questions::field::FieldMap;
use crate::questions::{bottleneck, field, info, route, safest, tradeoff, walk};
use crate::{
    Answer, CostMeasure, Detail, Observer, Plan, Question, Raster, Request, Result, Setup, Side,
    Solution, Timings,
};

/// A checked [`Request`] with its map loaded. It can be solved again, and keeps what it works out.
#[derive(Debug)]
pub struct Job {
    /// All but the cells.
    pub setup: Setup,
    pub(crate) prepared: Prepared,
    pub(crate) queries: Option<Queries>,
    timings: Timings,
}

/// As much of the map as the question needs.
#[derive(Debug)]
pub(crate) enum Prepared {
    Plan(Box<Plan>),
    Walk(Map),
    Arrows(ArrowMap),
    Bottleneck(Map),
    Field(FieldMap),
    Info(Map),
}

impl Job {
    /// Checks the request, reads its files and finds its ends.
    pub fn open(request: Request, observer: Observer) -> Result<Self> {
        Self::open_in(Scope::Whole, request, observer)
    }

    pub(crate) fn open_in(scope: Scope, mut request: Request, observer: Observer) -> Result<Self> {
        request.check()?;
        let is_surface_alone = request.is_surface_alone();
        let mut warnings = Warnings { observer: &observer, all: Vec::new() };
        let Loaded { map, context, arrow_marks, slope_cost, queries, mut timings } =
            load(scope, &mut request, &mut warnings)?;
        let Request { question, options, rasters, .. } = request;
        let moves = options.moves.unwrap_or(map.moves());
        if matches!(moves, Moves::Four | Moves::Six) && options.cut_corners {
            let diagonals = if moves == Moves::Six { 26 } else { 8 };
            let cause = " does not change the answer, as no step is diagonal; add ";
            warnings.add(message![setting("cut_corners"), cause, setting("moves").to(diagonals)]);
        }
        let usual_metric = if options.radius.is_some() { Metric::Euclidean } else { map.metric() };
        let metric = options.metric.unwrap_or(usual_metric);
        let terms = Answer {
            metric: (options.measures_clearance(question)
                || matches!(question, Question::Field | Question::Info))
            .then_some(metric),
            moves: match question {
                Question::Arrows => Some(options.codes.unwrap_or_default().moves()),
                Question::Field => None,
                _ => Some(moves),
            },
            unit: Some(context.unit),
            ground: map.terrain().ground().map(|_| true),
            ..Answer::default()
        };
        let measure = CostMeasure::of(map.terrain(), &options, &context);
        let detail = if options.value_only { Detail::Cost } else { Detail::Whole };
        let usual_charge = if moves == Moves::Any { Charge::Mean } else { map.charge() };
        let (charge, options) = (options.charge.unwrap_or(usual_charge), Arc::new(options));
        let mut setup = Setup {
            question,
            options,
            context,
            measure,
            terms,
            detail,
            metric,
            charge,
            slope_cost,
            rasters,
            is_surface_alone,
            distances_moved: Default::default(),
            observer: observer.clone(),
        };
        let prepared = timed(&mut timings.solve, || match question {
            Question::Arrows => Prepared::Arrows(ArrowMap { map, marks: arrow_marks }),
            Question::Walk => Prepared::Walk(map),
            Question::Bottleneck => Prepared::Bottleneck(map),
            Question::Field if scope != Scope::Outline => {
                Prepared::Field(FieldMap::new(map, setup.options.labels))
            }
            Question::Info | Question::Field => Prepared::Info(map),
            // An outline has no cells to plan on.
            _ if scope == Scope::Outline => Prepared::Info(map),
            _ => Prepared::Plan(Box::new(Plan::new(&setup, map.into_terrain()))),
        });
        // An edit or another question may give a use to an option that changes nothing now.
        if let (Prepared::Plan(plan), false) = (&prepared, scope == Scope::Kept) {
            let has_hazards =
                plan.has_hazards() || matches!(scope, Scope::Chunk { sees_hazards: true, .. });
            plan.idle_options(&setup, has_hazards).for_each(|warning| warnings.add(warning));
            if setup.options.snap.is_some() {
                let options = Arc::clone(&setup.options);
                setup.place_ends(Side::Start, &options.start, &plan.planner, &mut warnings)?;
                setup.place_ends(Side::Goal, &options.goal, &plan.planner, &mut warnings)?;
            }
        }
        setup.terms.warnings = warnings.all;
        Ok(Self { setup, prepared, queries, timings })
    }

    /// Answers the question, and makes the rasters that were asked for.
    pub fn solve(&self) -> Result<Solution> {
        let (setup, mut timings) = (&self.setup, self.timings.clone());
        let solve = |warnings: &mut Warnings<'_>| match (&self.prepared, setup.question) {
            (Prepared::Plan(plan), Question::Safest) => safest::solve(setup, plan),
            (Prepared::Plan(plan), Question::Tradeoff) => tradeoff::solve(setup, plan),
            (Prepared::Plan(plan), _) => route::solve(setup, plan, warnings),
            (Prepared::Walk(map), _) => walk::solve(setup, map),
            (Prepared::Arrows(arrows), _) => arrows.solve(setup),
            (Prepared::Bottleneck(map), _) => bottleneck::solve(setup, map),
            (Prepared::Field(map), _) => field::solve(setup, map, warnings),
            (Prepared::Info(map), _) => info::solve(setup, map),
        };
        let mut solution = timed(&mut timings.solve, || setup.with_warnings(solve))?;
        solution.answer.timings = Some(timings);
        Ok(solution)
    }

    /// A field's `solution` holds one raster at a time. This replaces its nearest hazards by its
    /// distances, if both were asked for.
    pub fn go_on_to_distances(&self, solution: &mut Solution) -> Result<()> {
        let raster = Raster::Distances;
        if let Prepared::Field(map) = &self.prepared
            && self.setup.wants(raster)
            && solution.raster(raster).is_none()
        {
            solution.rasters.clear();
            let seconds = &mut solution.answer.timings.get_or_insert_default().solve;
            solution.rasters.push((raster, timed(seconds, || map.raster(&self.setup, raster))?));
        }
        Ok(())
    }

    /// The walls, hazards and rates.
    pub fn terrain(&self) -> &Terrain {
        match &self.prepared {
            Prepared::Plan(plan) => plan.planner.terrain(),
            Prepared::Field(map) => &map.terrain,
            Prepared::Walk(map)
            | Prepared::Arrows(ArrowMap { map, .. })
            | Prepared::Bottleneck(map)
            | Prepared::Info(map) => map.terrain(),
        }
    }

    /// The whole map, which `walk`, `arrows`, `bottleneck` and `info` keep.
    pub fn map(&self) -> Option<&Map> {
        match &self.prepared {
            Prepared::Plan(_) | Prepared::Field(_) => None,
            Prepared::Walk(map)
            | Prepared::Arrows(ArrowMap { map, .. })
            | Prepared::Bottleneck(map)
            | Prepared::Info(map) => Some(map),
        }
    }

    /// The planner of `safest`, `route`, `cheapest` and `tradeoff`.
    pub fn plan(&self) -> Option<&Plan> {
        if let Prepared::Plan(plan) = &self.prepared { Some(plan) } else { None }
    }

    /// The distance transform of a `field` job, to run on its terrain's hazards. A front calls it
    /// itself for another type of number, or to fill a buffer of its own.
    pub fn transform(&self) -> grid_field::Transform<'_> {
        match &self.prepared {
            Prepared::Field(map) => map.transform(&self.setup),
            _ => field::transform(&self.setup, self.terrain()),
        }
    }
}
