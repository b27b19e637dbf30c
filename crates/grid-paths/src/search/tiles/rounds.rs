//! Searches that advance side by side, in rounds.

use std::sync::Mutex;

use grid_core::internal::{Work, push};
use grid_core::{Error, Stage};

use super::agenda::{Agenda, Call, Due};
use super::costs::TiledCosts;
use super::crew::{Rounds, work_through};
use super::visit::Visitor;
use super::window::{Lowered, WindowMemory};
use crate::model::sources::Source;

/// [`Work`] is counted in lines of a window that were lowered. A visit's copying, and its share of the planning
/// of a round, take about as long as so many.
const COPYING: usize = 100;
const PLANNING: usize = 6;

/// The memory of searches for goals, which the next ones on that map can use again.
#[derive(Default)]
pub(crate) struct Memory {
    pub(super) states: [Option<State>; 2],
    pub(super) desks: Vec<Mutex<Desk>>,
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

/// All that one search knows.
pub(super) struct State {
    pub(super) costs: TiledCosts,
    agenda: Agenda,
}

impl State {
    pub(super) fn new(costs: TiledCosts) -> Result<Self, Error> {
        Ok(Self { agenda: Agenda::new(&costs.tiling)?, costs })
    }

    /// Each tile that waits, with its lowered cells. Some come more than once.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (usize, Lowered)> {
        self.agenda.waiting()
    }

    /// What is `kept`, cleared, if it suits. Otherwise a new one, which is then kept.
    pub(super) fn fresh<'a>(
        kept: &'a mut Option<Self>,
        stencil: &dyn Visitor,
    ) -> Result<&'a mut Self, Error> {
        let tiling = stencil.tiling();
        let state = match kept.take().filter(|state| state.costs.tiling == tiling) {
            Some(state) => kept.insert(state),
            None => kept.insert(Self::new(TiledCosts::paged(tiling)?)?),
        };
        state.costs.clear();
        state.agenda.clear();
        Ok(state)
    }
}

pub(super) struct Search<'a> {
    stencil: &'a dyn Visitor,
    state: &'a mut State,
    /// The least key that waits.
    pub(super) lowest: f64,
    /// The tiles of the latest round.
    pub(super) due: Vec<Due>,
    pub(super) visits: usize,
}

impl<'a> Search<'a> {
    /// From the sources of the stencil's problem.
    pub(super) fn new(stencil: &'a dyn Visitor, state: &'a mut State) -> Result<Self, Error> {
        let State { costs, agenda } = state;
        for Source { cell, cost, .. } in stencil.problem().sources.iter() {
            costs.open(costs.tiling.tile_of(costs.tiling.part_at(cell)))?;
            let call = costs.lower(cell, cost, cost + stencil.potential(cell.axes()));
            call.map_or(Ok(()), |call| agenda.add(call))?;
        }
        Ok(Self { stencil, state, lowest: f64::NEG_INFINITY, due: Vec::new(), visits: 0 })
    }

    pub(super) fn costs(&self) -> &TiledCosts {
        &self.state.costs
    }

    fn begin_round(&mut self) -> Result<usize, Error> {
        let State { costs, agenda } = self.state;
        self.due.clear();
        agenda.take_due(&costs.tiling, self.lowest, |due| push(&mut self.due, due))?;
        self.due.iter().try_for_each(|due| costs.open_around(due.tile))?;
        self.visits += self.due.len();
        Ok(self.due.len())
    }
}

/// What one thread visits tiles with. It has a cache line to itself.
#[repr(align(128))]
pub(super) struct Desk {
    window: WindowMemory,
    /// By search.
    calls: [Vec<Call>; 2],
    work: Work,
}

type GoesOn<'a> = dyn FnMut(&[Search<'_>]) -> bool + Send + Sync + 'a;

struct Run<'a, 's> {
    searches: &'a mut [Search<'s>],
    goes_on: &'a mut GoesOn<'a>,
    /// Of the last round.
    work: Work,
}

/// Advances one or two `searches` by rounds, for as long as each has a tile that waits and `goes_on` says so.
pub(super) fn advance<'a>(
    searches: &'a mut [Search<'_>],
    desks: &mut Vec<Mutex<Desk>>,
    goes_on: &'a mut GoesOn<'a>,
) -> Result<(), Error> {
    desks.retain_mut(|desk| {
        desk.get_mut().is_ok_and(|desk| desk.window.bytes() >= searches[0].stencil.window_bytes())
    });
    work_through(&mut Run { searches, goes_on, work: Work::default() }, desks)
}

impl Rounds for Run<'_, '_> {
    type Desk = Desk;

    fn new_desk(&self) -> Result<Desk, Error> {
        let window = WindowMemory::new(self.searches[0].stencil.window_bytes())?;
        Ok(Desk { window, calls: Default::default(), work: Work::default() })
    }

    fn collect(&mut self, desk: &mut Self::Desk) -> Result<(), Error> {
        self.work.include(std::mem::take(&mut desk.work));
        for (search, calls) in self.searches.iter_mut().zip(&mut desk.calls) {
            calls.drain(..).try_for_each(|call| search.state.agenda.add(call))?;
        }
        Ok(())
    }

    fn plan(&mut self) -> Result<usize, Error> {
        let Self { searches, goes_on, work } = self;
        std::mem::take(work).record();
        Work::serial(searches.iter().map(|search| PLANNING * search.due.len()).sum()).record();
        searches.iter_mut().for_each(|search| search.lowest = search.state.agenda.lowest());
        if !goes_on(searches) || searches.iter().any(|search| search.lowest.is_infinite()) {
            return Ok(0);
        }
        // Most tiles are visited once or twice.
        let (visits, tiles) =
            (searches.iter().map(|it| it.visits).sum(), searches[0].costs().tiling.len());
        searches[0].stencil.problem().monitor.report(
            Stage::Searching,
            visits,
            (2 * tiles).max(visits + tiles / 8),
        )?;
        searches.iter_mut().map(Search::begin_round).sum()
    }

    fn run(&self, job: usize, Desk { window, calls, work }: &mut Self::Desk) {
        let (side, job) =
            job.checked_sub(self.searches[0].due.len()).map_or((0, job), |job| (1, job));
        let search = &self.searches[side];
        let lines = search.stencil.visit(search.costs(), search.due[job], window, &mut calls[side]);
        work.include(Work::serial(COPYING + lines));
    }
}
