//! The contenders on one workload.

use std::fmt;

use anyhow::{Context, Result};
use grid_core::ValuesView;

use super::{Answer, Check, Keep, Lap, Rivals, Runner, Suite};
use crate::textbook::search::Want;

/// Our ways to do one job on one workload, and the peers that each is held against.
#[must_use]
pub struct Race<'a> {
    pub(super) suite: Suite<'a>,
    pub(super) job: String,
    pub(super) workload: String,
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) truth: Option<Vec<f64>>,
}

pub(super) struct Entry<'a> {
    pub(super) name: &'static str,
    pub(super) role: Role,
    /// Two entries are not held against each other if these are set and differ.
    pub(super) want: Option<Want>,
    pub(super) runner: Runner<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Has a row in the table.
    Ours,
    Peer(Check),
    /// Our time is shown as a multiple of its time, and it is not there to be beaten.
    Yardstick,
}

impl<'a> Race<'a> {
    pub(crate) fn new(suite: Suite<'a>, job: &str, workload: &str) -> Self {
        Self { suite, job: job.into(), workload: workload.into(), entries: Vec::new(), truth: None }
    }

    fn enter(mut self, name: &'static str, role: Role, runner: Runner<'a>) -> Self {
        let traces = self.suite.rivals == Rivals::TracingTextbook && name != "value";
        let want = (role == Role::Ours).then_some(if traces { Want::Route } else { Want::Value });
        self.entries.push(Entry { name, role, want, runner });
        self
    }

    /// Enters one of our ways. `variant` may be empty if it is the only one.
    pub(crate) fn ours<A: Answer>(
        self,
        variant: &'static str,
        work: impl Fn() -> Result<A> + Sync + 'a,
    ) -> Self {
        self.ours_by(variant, Runner::new(work))
    }

    pub(crate) fn ours_by(self, variant: &'static str, runner: Runner<'a>) -> Self {
        self.enter(variant, Role::Ours, runner)
    }

    pub(crate) fn peer<A: Answer>(
        self,
        name: &'static str,
        check: Check,
        work: impl Fn() -> Result<A> + Sync + 'a,
    ) -> Self {
        self.peer_by(name, check, Some(Runner::new(work)))
    }

    pub(crate) fn peer_by(
        self,
        name: &'static str,
        check: Check,
        runner: Option<Runner<'a>>,
    ) -> Self {
        match runner {
            Some(runner) => self.enter(name, Role::Peer(check), runner),
            None => self,
        }
    }

    pub(crate) fn textbook<A: Answer>(
        self,
        check: Check,
        work: impl Fn() -> A + Sync + 'a,
    ) -> Self {
        self.peer("textbook", check, move || Ok(work()))
    }

    /// Enters a textbook search, once for each thing that our ways so far are held to.
    pub(crate) fn textbook_search<A: Answer>(
        mut self,
        search: impl Fn(Want) -> A + Clone + Sync + 'a,
    ) -> Self {
        for want in [Want::Value, Want::Route] {
            if self.entries.iter().any(|entry| entry.role == Role::Ours && entry.want == Some(want))
            {
                let search = search.clone();
                let (role, runner) =
                    (Role::Peer(Check::EXACT), Runner::new(move || Ok(search(want))));
                self.entries.push(Entry { name: "textbook", role, want: Some(want), runner });
            }
        }
        self
    }

    pub(crate) fn petgraph(self, runner: impl FnOnce() -> Runner<'a>) -> Self {
        let runner = (self.suite.rivals == Rivals::All).then(runner);
        self.peer_by("petgraph", Check::EXACT, runner)
    }

    /// Enters another library, if the suite has those and `runner` gives one.
    pub(crate) fn library(
        self,
        name: &'static str,
        check: Check,
        runner: impl FnOnce() -> Option<Runner<'a>>,
    ) -> Self {
        let runner = (self.suite.rivals >= Rivals::Libraries).then(runner).flatten();
        self.peer_by(name, check, runner)
    }

    /// Enters a `function` of `peers.py`, under `--peers`.
    pub(crate) fn python<'v>(
        self,
        name: &'static str,
        check: Check,
        function: &str,
        input: impl Into<ValuesView<'v>>,
    ) -> Result<Self> {
        let python = (self.suite.rivals >= Rivals::Libraries)
            .then(|| self.suite.python.start(function, input.into()));
        Ok(self.peer_by(name, check, python.transpose()?.flatten().map(|job| job.into_runner())))
    }

    pub(crate) fn yardstick<A: Answer>(
        self,
        name: &'static str,
        work: impl Fn() -> Result<A> + Sync + 'a,
    ) -> Self {
        self.enter(name, Role::Yardstick, Runner::new(work))
    }

    /// Gives the true answer, against which each contender's error is shown. NaN is left out.
    pub(crate) fn truth(self, truth: Option<Vec<f64>>) -> Self {
        Self { truth, ..self }
    }

    pub(crate) fn run(self) -> Result<()> {
        (self.suite.driver)(&self).with_context(|| self.title())
    }

    /// The suite, the job and the workload.
    pub fn title(&self) -> String {
        format!("{}: {} on {}", self.suite.name, self.job, self.workload)
    }

    /// Every contender, by name.
    pub fn runners(&self) -> impl Iterator<Item = (String, &Runner<'a>)> {
        self.entries.iter().map(|entry| (entry.label(), &entry.runner))
    }

    /// Runs every contender once, and says where an answer differs from our first.
    pub fn differences(&self) -> Result<Vec<String>> {
        self.check(&mut |_, lap| lap())
    }

    /// As [`differences`](Self::differences), with `around` making each run, given its index.
    pub(super) fn check(&self, around: &mut Around) -> Result<Vec<String>> {
        let (mut ours, mut differences) = (None::<Vec<f64>>, Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            let numbers = around(index, &|| entry.runner.lap(Keep::Answer))?.numbers;
            let check = match entry.role {
                Role::Ours => Check::EXACT,
                Role::Peer(check) => check,
                Role::Yardstick => Check::OtherJob,
            };
            let Some(ours) = &ours else {
                ours = Some(numbers);
                continue;
            };
            if let Some(difference) = check.difference(ours, &numbers) {
                differences.push(format!("{}, with {}: {difference}", self.title(), entry.label()));
            }
        }
        Ok(differences)
    }
}

type Around<'f> = dyn FnMut(usize, &dyn Fn() -> Result<Lap>) -> Result<Lap> + 'f;

impl Entry<'_> {
    fn label(&self) -> String {
        let owner = if self.role == Role::Ours { "grid" } else { "" };
        let route =
            if self.role != Role::Ours && self.want == Some(Want::Route) { "route" } else { "" };
        format!("{owner} {} {route}", self.name).trim().into()
    }
}

impl fmt::Debug for Race<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title())
    }
}
