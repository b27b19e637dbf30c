//! A job of `route` that is kept, to be edited and asked about other ends.

use grid_core::internal::{push, setting};
use grid_core::message;
use grid_paths::{Ends, Outcome, Planner, Route};
use rayon::prelude::*;

use crate::job::Prepared;
use crate::load::Scope;
use crate::plan::WORTH_AN_INDEX;
use crate::questions::planned::{answer_of, conclude_on};
use crate::questions::{route, safest};
use crate::{
    CostMeasure, Error, Job, Moved, Observer, Options, Plan, Question, Raster, Request, Result,
    Setup, Side, Solution,
};

const HAS_PLAN: &str = "only a job of `route` is kept";

/// A job of `route` whose map may change.
#[derive(Debug)]
pub struct KeptJob {
    pub(crate) job: Job,
    /// What reading the map warned of, which no answer repeats.
    pub warnings: Vec<String>,
}

impl KeptJob {
    /// As [`Job::open`], for a `request` whose question is `route`.
    pub fn open(request: Request, observer: Observer) -> Result<Self> {
        let mut job =
            Job::open_in(Scope::Kept, Request { question: Question::Route, ..request }, observer)?;
        Ok(Self { warnings: std::mem::take(&mut job.setup.terms.warnings), job })
    }

    /// The job, with its map as it is now.
    pub fn job(&self) -> &Job {
        &self.job
    }

    fn plan(&self) -> &Plan {
        self.job.plan().expect(HAS_PLAN)
    }

    /// For edits, and for the questions that have no [`Answer`](crate::Answer).
    pub fn planner(&mut self) -> &mut Planner {
        let Prepared::Plan(plan) = &mut self.job.prepared else { panic!("{HAS_PLAN}") };
        &mut plan.planner
    }

    /// As if the job had been opened for `question`, on the map as it is now.
    fn setup(&self, question: Question) -> Setup {
        let mut setup = Setup { question, ..self.job.setup.clone() };
        setup.measure = CostMeasure::of(self.job.terrain(), &setup.options, &setup.context);
        setup.terms.metric = setup.options.measures_clearance(question).then_some(setup.metric);
        setup
    }

    /// Answers `route` or `safest` between the `ends`, or gives a `raster` from their starts.
    pub fn solve(
        &self,
        question: Question,
        ends: &Options,
        raster: Option<Raster>,
    ) -> Result<Solution> {
        let mut setup = self.setup(question);
        (setup.rasters, setup.is_surface_alone) = (Vec::from_iter(raster), raster.is_some());
        if question == Question::Safest {
            setup.context.set_ends(Side::Start, &ends.start)?;
            setup.context.set_ends(Side::Goal, &ends.goal)?;
            if ends.start.len().max(ends.goal.len()) > 1 {
                let problem = message![setting("safest"), " takes one start and one goal"];
                return Err(Error::invalid(problem));
            }
            return safest::solve(&setup, self.plan());
        }
        self.job.setup.with_warnings(|warnings| {
            setup.place_ends(Side::Start, &ends.start, &self.plan().planner, warnings)?;
            setup.place_ends(Side::Goal, &ends.goal, &self.plan().planner, warnings)?;
            route::solve(&setup, self.plan(), warnings)
        })
    }

    /// Finds the route of each of `pairs`, in parallel.
    pub fn routes(&self, pairs: Vec<Ends>) -> Result<Routes> {
        const BATCH: usize = 1 << 12;
        let (planner, mut outcomes) = (&self.plan().planner, Vec::new());
        if pairs.len() >= WORTH_AN_INDEX {
            planner.prepare_routes()?;
        }
        let find = |&ends: &Ends| {
            let (ends, moved) = self.job.setup.snapped(planner, ends)?;
            Ok::<_, Error>(match self.job.setup.options.or_nearest {
                true => (planner.route_or_nearest(ends)?, moved),
                false => (planner.route(ends)?, moved),
            })
        };
        // The first pair runs alone, so that the threads do not each fill the planner's caches.
        let (first, rest) = pairs.split_at(pairs.len().min(1));
        for batch in [first].into_iter().chain(rest.chunks(BATCH)) {
            self.job.setup.observer.monitor.report(
                grid_core::Stage::Searching,
                outcomes.len(),
                pairs.len(),
            )?;
            let found = batch.par_iter().map(find).collect::<Result<Vec<_>, _>>()?;
            found.into_iter().try_for_each(|outcome| push(&mut outcomes, outcome))?;
        }
        Ok(Routes { setup: self.setup(Question::Route), pairs, outcomes })
    }

    /// The solution of the pair at `position` among `routes`, as it was before any later edit.
    pub fn solution_at(&self, routes: &Routes, position: usize) -> Result<Solution> {
        let (outcome, moved) = routes.outcomes[position].clone();
        self.conclude(routes.setup.clone(), routes.pairs[position], outcome, moved)
    }

    /// The solution that a search of the planner's between `ends` makes.
    pub fn solution_of(&self, ends: Ends, outcome: Outcome<Route>) -> Result<Solution> {
        self.conclude(self.setup(Question::Route), ends, outcome, Moved::default())
    }

    fn conclude(
        &self,
        mut setup: Setup,
        ends: Ends,
        outcome: Outcome<Route>,
        moved: Moved,
    ) -> Result<Solution> {
        (setup.context.starts, setup.context.goals) =
            (vec![ends.start].into(), vec![ends.goal].into());
        let outcome = answer_of(&setup, outcome)?.map(|answer| moved.add_to(answer));
        Ok(conclude_on(&setup, self.job.terrain(), outcome))
    }
}

/// The routes of many pairs. Each becomes a solution, which is far larger, only when it is read.
#[derive(Debug)]
pub struct Routes {
    setup: Setup,
    pairs: Vec<Ends>,
    outcomes: Vec<(Outcome<Route>, Moved)>,
}

impl Routes {
    /// Whether each pair has a route.
    pub fn found(&self) -> impl ExactSizeIterator<Item = bool> {
        self.outcomes.iter().map(|(outcome, _)| outcome.is_ok())
    }
}
