//! Searches that advance side by side, in rounds.

use std::sync::Mutex;

use grid_core::internal::push;
use grid_core::{Error, Monitor, Shape, Stage};

use super::agenda::{Agenda, Call};
use super::costs::TiledCosts;
use super::crew::{Rounds, work_through};
use super::stencil::Stencil;
use super::tiling::Tiling;
use super::visit::visit;
use super::window::{Lowered, Window};
use crate::model::sources::{Source, Sources};

/// The memory of searches for goals, which the next ones on that map can use again.
pub(crate) struct Memory<W> {
    pub(super) states: [Option<State>; 2],
    pub(super) desks: Vec<Mutex<Desk<W>>>,
}

impl<W> Default for Memory<W> {
    fn default() -> Self {
        Self { states: [None, None], desks: Vec::new() }
    }
}

impl<W> std::fmt::Debug for Memory<W> {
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

    /// What is `kept`, cleared, if it suits. Otherwise a new one, which is then kept.
    pub(super) fn fresh<'a, S: Stencil>(
        kept: &'a mut Option<Self>,
        stencil: &S,
        shape: Shape,
    ) -> Result<&'a mut Self, Error> {
        let tiling = Tiling::new::<S::Window>(shape, stencil.reach());
        let state = match kept.take().filter(|state| state.costs.tiling == tiling) {
            Some(state) => kept.insert(state),
            None => kept.insert(Self::new(TiledCosts::paged(tiling)?)?),
        };
        state.costs.clear();
        state.agenda.clear();
        Ok(state)
    }
}

pub(super) struct Search<'a, S> {
    stencil: &'a S,
    state: &'a mut State,
    /// The least key that waits. A cell whose true key is no higher has its true cost.
    pub(super) lowest: f64,
    pub(super) visits: usize,
}

impl<'a, S: Stencil> Search<'a, S> {
    pub(super) fn new(
        stencil: &'a S,
        sources: Sources<'_>,
        state: &'a mut State,
    ) -> Result<Self, Error> {
        let tiling = state.costs.tiling;
        for Source { cell, cost, .. } in sources.iter() {
            let spans = tiling.part_at(cell);
            let tile = tiling.tile_of(spans);
            state.costs.open(tile)?;
            let part = state.costs.part(spans).expect("just opened");
            let stored = &part.row(0, 0)[0];
            part.store(stored, part.load(stored).min(cost));
            state.agenda.add(Call {
                tile,
                key: cost,
                lowered: Lowered::at(tiling.at_home(spans)),
            })?;
        }
        Ok(Self { stencil, state, lowest: f64::NEG_INFINITY, visits: 0 })
    }

    pub(super) fn costs(&self) -> &TiledCosts {
        &self.state.costs
    }
}

/// What one thread visits tiles with. It has a cache line to itself.
#[repr(align(128))]
pub(super) struct Desk<W> {
    window: Box<W>,
    /// Each with the position of its search.
    calls: Vec<(usize, Call)>,
}

/// A tile that is due.
#[derive(Clone, Copy)]
struct Job {
    search: usize,
    tile: usize,
    lowered: Lowered,
}

type GoesOn<'a, S> = dyn FnMut(&[Search<'_, S>]) -> bool + Send + Sync + 'a;

struct Run<'a, 's, S> {
    searches: &'a mut [Search<'s, S>],
    goes_on: &'a mut GoesOn<'a, S>,
    monitor: &'a Monitor,
    jobs: Vec<Job>,
}

/// Advances the `searches` by rounds, for as long as each has a tile that waits and `goes_on` says so.
pub(super) fn advance<'a, S: Stencil>(
    searches: &'a mut [Search<'_, S>],
    desks: &mut Vec<Mutex<Desk<S::Window>>>,
    monitor: &'a Monitor,
    goes_on: &'a mut GoesOn<'a, S>,
) -> Result<(), Error> {
    work_through(&mut Run { searches, goes_on, monitor, jobs: Vec::new() }, desks)
}

impl<S: Stencil> Rounds for Run<'_, '_, S> {
    type Desk = Desk<S::Window>;

    fn new_desk() -> Result<Self::Desk, Error> {
        Desk::new()
    }

    fn collect(&mut self, desk: &mut Self::Desk) -> Result<(), Error> {
        let mut calls = desk.calls.drain(..);
        calls.try_for_each(|(search, call)| self.searches[search].state.agenda.add(call))
    }

    fn plan(&mut self) -> Result<usize, Error> {
        let Self { searches, goes_on, monitor, jobs } = self;
        jobs.clear();
        searches.iter_mut().for_each(|search| search.lowest = search.state.agenda.lowest());
        if !goes_on(searches) || searches.iter().any(|search| search.lowest.is_infinite()) {
            return Ok(0);
        }
        let (visits, tiles) = (
            searches.iter().map(|search| search.visits).sum::<usize>(),
            searches[0].costs().tiling.len(),
        );
        // Most tiles are visited once or twice.
        monitor.report(Stage::Searching, visits, (2 * tiles).max(visits + tiles / 8))?;
        for (position, Search { state, lowest, visits, .. }) in searches.iter_mut().enumerate() {
            let (tiling, State { costs, agenda }) = (state.costs.tiling, &mut **state);
            agenda.take_due(&tiling, *lowest, |tile, lowered| {
                *visits += 1;
                costs.open_around(tile)?;
                push(jobs, Job { search: position, tile, lowered })
            })?;
        }
        Ok(jobs.len())
    }

    fn run(&self, job: usize, Desk { window, calls }: &mut Self::Desk) {
        let Job { search: position, tile, lowered } = self.jobs[job];
        let search = &self.searches[position];
        let call = |call| calls.push((position, call));
        visit(search.stencil, search.costs(), (tile, lowered), window, call);
    }
}

impl<W: Window> Desk<W> {
    fn new() -> Result<Self, Error> {
        let window = bytemuck::try_zeroed_box()
            .map_err(|()| Error::OutOfMemory { bytes: size_of::<W>() })?;
        Ok(Self { window, calls: Vec::new() })
    }
}
