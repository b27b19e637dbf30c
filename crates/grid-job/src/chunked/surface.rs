//! Least costs, by visits to windows until no seam's cost can fall.
//!
//! This is a label-correcting search over blocks, as in the heap-cell method of Chacon and Vladimirsky
//! (2012). The client keeps each seam cell's cost. A visit solves one window from those costs and keeps
//! nothing, so a worker that is lost costs only time.

use std::collections::{BTreeMap, HashMap};

use grid_core::Cell;

use super::task::{Probed, Rules, Scheduler, Source, Step, Task, Then, Work, map_changed, run};
use super::tiling::ChunkIndex;
use super::windows::Windows;
use crate::Result;

/// What a search is asked. Its cells count from the whole raster's first.
pub(super) struct Problem<'a> {
    pub(super) rules: Rules,
    pub(super) starts: &'a [Source],
    pub(super) goals: &'a [Cell],
    /// A cost that falls by a smaller share is the same sum, added in another order.
    pub(super) rounding: f64,
}

/// What a window has of the problem, in its local cells.
#[derive(Clone, Default)]
struct Local {
    starts: Vec<Source>,
    goals: Vec<Cell>,
}

/// A cell's least cost so far, and the number of the visit that found it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Arrival {
    cost: f64,
    visit: u32,
}

const UNREACHED: Arrival = Arrival { cost: f64::INFINITY, visit: 0 };

/// The least costs on every seam, from which any window's follow.
pub(super) struct Surface<'a> {
    windows: &'a Windows<'a>,
    rules: Rules,
    locals: Vec<Local>,
    /// By seam number.
    seams: Vec<Arrival>,
    /// The same, of the labels. It is empty unless an allocation is wanted.
    labels: Vec<i64>,
    /// The window of each visit, by its number.
    visited: Vec<ChunkIndex>,
    /// The cheapest goal.
    best: Option<(Cell, Arrival)>,
}

impl<'a> Surface<'a> {
    /// Settles the seams: all, or those that are cheaper than the cheapest goal.
    pub(super) fn settle(
        windows: &'a Windows<'a>,
        problem: &Problem<'_>,
        scheduler: &mut dyn Scheduler,
    ) -> Result<Self> {
        let tiling = windows.tiling;
        let mut locals = vec![Local::default(); tiling.indices().count()];
        // A window is due if it has a source that it has not seen. Its key is the lowest of those.
        let mut due = BTreeMap::new();
        for start in problem.starts {
            for (index, cell) in tiling.windows_of(start.cell) {
                locals[tiling.number(index)].starts.push(Source { cell, ..*start });
                lower(&mut due, index, start.cost);
            }
        }
        for (index, cell) in problem.goals.iter().flat_map(|&goal| tiling.windows_of(goal)) {
            locals[tiling.number(index)].goals.push(cell);
        }
        let (rules, seams) = (problem.rules, vec![UNREACHED; tiling.seam_cells()]);
        let mut surface =
            Self { windows, rules, locals, seams, labels: vec![], visited: vec![], best: None };
        loop {
            due.retain(|_, key| *key < surface.cost());
            // A neighbour with a lower key would probably change a window again, so that waits.
            let is_first = |&(&index, &key): &(&ChunkIndex, &f64)| {
                tiling
                    .around(index)
                    .all(|other| due.get(&other).is_none_or(|&its| (key, index) <= (its, other)))
            };
            let ready = Vec::from_iter(due.iter().filter(is_first).map(|(&index, _)| index));
            if ready.is_empty() {
                return Ok(surface);
            }
            let replies = run(scheduler, "visit", ready.iter().map(|&index| surface.visit(index)))?;
            for (index, probed) in ready.into_iter().zip(replies) {
                due.remove(&index);
                surface.record(index, &probed, problem.rounding, &mut due);
            }
        }
    }

    /// That of the cheapest goal, which is infinite if none is in reach.
    pub(super) fn cost(&self) -> f64 {
        self.best.map_or(f64::INFINITY, |(_, arrival)| arrival.cost)
    }

    /// The starts of a window, and then those of its seam cells that were reached `before`. What the
    /// window set itself follows from the rest, and is left out.
    fn sources(&self, index: ChunkIndex, before: Arrival) -> Vec<Source> {
        let tiling = self.windows.tiling;
        let border = tiling.border(&tiling.window(index)).into_iter().filter(|&(_, number)| {
            let arrival = self.seams[number];
            arrival < before
                && (self.visited[arrival.visit as usize] != index || tiling.meets_itself())
        });
        let source = |(cell, number): (Cell, usize)| Source {
            cell,
            cost: self.seams[number].cost,
            label: self.labels.get(number).copied().unwrap_or(0),
        };
        self.locals[tiling.number(index)].starts.iter().copied().chain(border.map(source)).collect()
    }

    fn task(
        &self,
        index: ChunkIndex,
        rules: Rules,
        sources: Vec<Source>,
        then: Then,
    ) -> (ChunkIndex, Task) {
        let Local { starts, goals } = &self.locals[self.windows.tiling.number(index)];
        let pits = starts
            .iter()
            .take(1)
            .map(|start| start.cell)
            .chain(goals.iter().copied().take(1))
            .collect();
        self.windows.window_task(index, |_, margin| Work::Search {
            margin,
            rules,
            sources,
            pits,
            then,
        })
    }

    fn visit(&self, index: ChunkIndex) -> (ChunkIndex, Task) {
        let tiling = self.windows.tiling;
        let border = tiling.border(&tiling.window(index)).into_iter().map(|(cell, _)| cell);
        let probes =
            border.chain(self.locals[tiling.number(index)].goals.iter().copied()).collect();
        self.task(index, self.rules, self.sources(index, UNREACHED), Then::Probe(probes))
    }

    fn record(
        &mut self,
        index: ChunkIndex,
        probed: &Probed,
        rounding: f64,
        due: &mut BTreeMap<ChunkIndex, f64>,
    ) {
        let (tiling, visit) = (self.windows.tiling, self.visited.len() as u32);
        self.visited.push(index);
        let window = tiling.window(index);
        let border = tiling.border(&window);
        for (&goal, &cost) in
            self.locals[tiling.number(index)].goals.iter().zip(&probed.costs[border.len()..])
        {
            if cost < self.best.map_or(f64::INFINITY, |(_, best)| best.cost) {
                self.best = Some((tiling.whole(&window, goal), Arrival { cost, visit }));
            }
        }
        if !probed.labels.is_empty() {
            self.labels.resize(self.seams.len(), -1);
        }
        for (at, (&(cell, number), &cost)) in border.iter().zip(&probed.costs).enumerate() {
            if cost + rounding * cost.abs() < self.seams[number].cost {
                self.seams[number] = Arrival { cost, visit };
                probed.labels.get(at).inspect(|&&label| self.labels[number] = label);
                let others = tiling
                    .windows_of(tiling.whole(&window, cell))
                    .filter(|&it| it != (index, cell));
                others.for_each(|(other, _)| lower(due, other, cost));
            }
        }
    }

    /// For each chunk, the task that gives all its costs or labels.
    pub(super) fn fills(&self) -> impl Iterator<Item = Task> {
        let fill =
            |index| self.task(index, self.rules, self.sources(index, UNREACHED), Then::Fill).1;
        self.windows.tiling.indices().map(fill)
    }

    /// The route to the cheapest goal, traced back through the windows that gave its costs.
    ///
    /// Each part starts from a lower cost or an earlier visit, so even free steps lead to a start.
    pub(super) fn route(&self, scheduler: &mut dyn Scheduler) -> Result<Vec<Step>> {
        let (tiling, mut parts) = (self.windows.tiling, Vec::new());
        let (mut cell, mut arrival) = self.best.ok_or_else(map_changed)?;
        // A limit on the cost could stop a part of the route, whose sum is rounded in its own way.
        let rules = Rules { heeds_budget: false, ..self.rules };
        loop {
            let index = self.visited[arrival.visit as usize];
            let goals = tiling.windows_of(cell).filter(|it| it.0 == index).map(|it| it.1).collect();
            let (sources, window) = (self.sources(index, arrival), tiling.window(index));
            let task = self.task(index, rules, sources.clone(), Then::Trace(goals));
            let mut steps: Vec<Step> = run(scheduler, "trace", [task].into_iter())?.remove(0);
            let first = steps.first().ok_or_else(map_changed)?.cell;
            let there = sources.iter().enumerate().filter(|(_, source)| source.cell == first);
            let (source, _) =
                there.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)).ok_or_else(map_changed)?;
            for step in &mut steps {
                (step.cell, step.pinch) =
                    (tiling.whole(&window, step.cell), tiling.whole(&window, step.pinch));
            }
            cell = steps[0].cell;
            parts.push(steps);
            if source < self.locals[tiling.number(index)].starts.len() {
                return Ok(joined(parts));
            }
            arrival = self.seams[tiling.seam_number(cell).ok_or_else(map_changed)?];
        }
    }
}

fn lower(due: &mut BTreeMap<ChunkIndex, f64>, index: ChunkIndex, cost: f64) {
    let key = due.entry(index).or_insert(cost);
    *key = key.min(cost);
}

/// Joins parts that run from the last to the first. Loops, which only free steps make, are cut out.
fn joined(parts: Vec<Vec<Step>>) -> Vec<Step> {
    let (mut route, mut positions) = (Vec::<Step>::new(), HashMap::new());
    for step in parts.into_iter().rev().flatten() {
        match positions
            .get(&step.cell)
            .copied()
            .filter(|&at| route.get(at).is_some_and(|it: &Step| it.cell == step.cell))
        {
            Some(earlier) => route.truncate(earlier + 1),
            None => {
                positions.insert(step.cell, route.len());
                route.push(step);
            }
        }
    }
    route
}
