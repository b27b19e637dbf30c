//! Many pairs of ends on one prepared map.

use std::sync::atomic::{AtomicUsize, Ordering};

use grid_core::{Monitor, Stage};
use grid_io::{PlaceId, Query};
use grid_paths::{Ends, NoRoute};
use rayon::prelude::*;

use crate::job::Prepared;
use crate::plan::WORTH_AN_INDEX;
use crate::questions::{route, safest};
use crate::{Answer, Error, Job, Question, Result, RouteFields, Solution, Trip, TripLabel};

/// Answers come in the file's order, so they wait in memory until their batch is done. A batch
/// ends at so many queries, or once its routes have so many cells, for each thread.
const BATCH_QUERIES: usize = 64;
const BATCH_CELLS: usize = 1 << 18;
/// Scenarios round their lengths.
const CHECK_TOLERANCE: f64 = 0.01;

/// The answer to one query.
#[derive(Debug)]
pub struct Reply {
    /// Which query it is, counted from 0.
    pub position: usize,
    /// What was asked.
    pub query: Query,
    /// It has the query's ends.
    pub answer: Answer,
    /// All that the search says of why there is no route.
    pub no_route: Option<NoRoute>,
}

impl Reply {
    /// Its route, under its name or else its position.
    pub fn into_trip(self) -> Trip {
        let name = self.answer.name.map_or(PlaceId::Number(self.position as i64), PlaceId::Text);
        let route = match self.no_route {
            Some(_) => RouteFields::default(),
            None => self.answer.route,
        };
        Trip::new(TripLabel::Query(name), route)
    }

    /// How the answer differs from the length that its scenario publishes, if it does.
    pub fn difference(&self) -> Option<String> {
        let published = self.query.published_length?;
        let found = match self.answer.route.cost {
            Some(length) if (length - published).abs() <= CHECK_TOLERANCE => return None,
            Some(length) => format!("the length is {length}"),
            None => "there is no route".into(),
        };
        let Query { line, from, to, .. } = self.query;
        Some(format!("line {line}: from {from} to {to} {found}, and {published} is published"))
    }
}

impl Job {
    /// Whether the request has queries, for [`Self::answer_queries`] in place of [`Self::solve`].
    pub fn has_queries(&self) -> bool {
        self.queries.is_some()
    }

    /// Answers the queries in parallel. Each reply goes through `convert` on its own thread, and
    /// `take` gets the results a batch at a time, in the file's order.
    pub fn answer_queries<T: Send, E: From<Error>>(
        &mut self,
        convert: impl Fn(&Self, Reply) -> T + Sync,
        take: impl FnMut(Vec<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.prepare_for_queries()?;
        // From here on, progress is the share of the queries.
        self.set_planner_monitor(Monitor::default());
        let outcome = self.answer_in_batches(convert, take);
        self.set_planner_monitor(self.setup.observer.monitor.clone());
        outcome
    }

    /// The routes of the queries as one solution, to be saved.
    pub fn solution_of_trips(&self, trips: Vec<Trip>) -> Solution {
        let found = trips.iter().filter(|trip| trip.route.cost.is_some()).count();
        let headline = format!("Routes for {found} of {} queries", trips.len());
        Solution { trips: Some(trips), ..self.setup.solution(self.setup.terms.clone(), headline) }
    }

    fn query_list(&self) -> &[Query] {
        self.queries.as_ref().map_or(&[], |file| file.as_slice())
    }

    fn prepare_for_queries(&self) -> Result<()> {
        match self.plan().filter(|_| self.query_list().len() >= WORTH_AN_INDEX) {
            Some(plan) if self.setup.question == Question::Safest => {
                Ok(plan.planner.prepare_safest()?)
            }
            Some(plan) => Ok(plan.planner.prepare_routes()?),
            None => Ok(()),
        }
    }

    fn set_planner_monitor(&mut self, monitor: Monitor) {
        if let Prepared::Plan(plan) = &mut self.prepared {
            plan.planner.set_monitor(monitor);
        }
    }

    fn answer_in_batches<T: Send, E: From<Error>>(
        &self,
        convert: impl Fn(&Self, Reply) -> T + Sync,
        mut take: impl FnMut(Vec<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (queries, threads, mut done) = (self.query_list(), rayon::current_num_threads(), 0);
        while done < queries.len() {
            self.setup
                .observer
                .monitor
                .report(Stage::Searching, done, queries.len())
                .map_err(Error::from)?;
            // The first query runs alone, so that the threads do not each fill the planner's caches.
            let most = if done == 0 { 1 } else { BATCH_QUERIES * threads };
            let held = AtomicUsize::new(0);
            let batch = (queries[done..].iter().take(most).enumerate())
                .take_while(|_| held.load(Ordering::Relaxed) < BATCH_CELLS * threads)
                .fuse();
            let replies = batch.par_bridge().map(|(position, query)| {
                let reply = self.reply(done + position, query)?;
                held.fetch_add(reply.answer.route.steps.unwrap_or(0), Ordering::Relaxed);
                Ok((position, convert(self, reply)))
            });
            let mut replies = replies.collect::<Result<Vec<_>>>()?;
            replies.sort_unstable_by_key(|&(position, _)| position);
            done += replies.len();
            take(replies.into_iter().map(|(_, reply)| reply).collect())?;
        }
        Ok(())
    }

    fn reply(&self, position: usize, query: &Query) -> Result<Reply> {
        let plan = self.plan().expect("only a planner's questions take queries");
        let find = if self.setup.question == Question::Safest { safest::find } else { route::find };
        let (ends, moved) = self.setup.snapped(&plan.planner, Ends::new(query.from, query.to))?;
        let (answer, no_route) = match find(&self.setup, plan, ends)? {
            Ok(answer) => (moved.add_to(answer), None),
            Err(reason) => (self.setup.terms.clone().no_route(&reason), Some(reason)),
        };
        let name = self.queries.as_ref().and_then(|file| file.name(position)).map(String::from);
        let answer = Answer { name, from: Some(query.from), to: Some(query.to), ..answer };
        Ok(Reply { position, query: *query, answer, no_route })
    }
}
