//! What a worker does with a task.

use grid_core::{Cell, GridViewMut, Number, Shape};

use super::chunk::Chunk;
use super::task::{Probed, Rules, Source, Task, Then, Work, decode, encode};
use super::window_search::{Settled, WindowSearch};
use crate::load::Scope;
use crate::{Job, Observer, Request, Result};

/// A task, with its chunk loaded.
#[derive(Debug)]
pub struct ChunkJob {
    job: Job,
    task: Task,
}

impl ChunkJob {
    /// `request` is the whole raster's, with the chunk as its map, and at least the part of each layer
    /// that the chunk needs.
    pub fn open(request: Request, task: &[u8], observer: Observer) -> Result<Self> {
        let task: Task = decode(task)?;
        let has_places = matches!(task.work, Work::Survey { .. });
        let whole = Shape::outline(task.whole.row as usize, task.whole.col as usize)?;
        let sees_hazards = task.beyond.as_ref().is_some_and(|it| !it.outside.is_empty());
        let scope = Scope::Chunk { origin: task.window.origin(), whole, has_places, sees_hazards };
        Ok(Self { job: Job::open_in(scope, request, observer)?, task })
    }

    fn chunk(&self) -> Chunk<'_> {
        Chunk { job: &self.job, task: &self.task }
    }

    /// The reply for a [`Scheduler`](super::Scheduler).
    pub fn reply(&self) -> Result<Vec<u8>> {
        let chunk = self.chunk();
        Ok(match &self.task.work {
            Work::Outermost => chunk.outermost()?,
            Work::Survey { rows, cols, ends } => encode(&chunk.survey(rows, cols, ends)?),
            Work::Forest { margin, terminals } => {
                encode(&WindowSearch::new(&chunk, margin, Rules::ANY)?.forest(terminals)?)
            }
            Work::Search { margin, rules, sources, pits, then: Then::Probe(cells) } => {
                let settled = WindowSearch::new(&chunk, margin, *rules)?.settle(sources, pits)?;
                let labels =
                    cells.iter().filter_map(|&cell| label(&settled, sources, cell)).collect();
                encode(&Probed {
                    costs: cells.iter().map(|&cell| settled.costs[cell]).collect(),
                    labels,
                })
            }
            Work::Search { margin, rules, sources, pits, then: Then::Trace(goals) } => {
                encode(&WindowSearch::new(&chunk, margin, *rules)?.trace(sources, pits, goals)?)
            }
            Work::Measure | Work::Search { then: Then::Fill, .. } => {
                unreachable!("it fills an array")
            }
        })
    }

    /// Writes the chunk's block of a lazy raster: its distances, its costs or its allocation.
    pub fn fill<T: Number>(&self, target: GridViewMut<'_, T>) -> Result<()> {
        let Work::Search { margin, rules, sources, pits, .. } = &self.task.work else {
            return self.chunk().distances_into(target);
        };
        let settled = WindowSearch::new(&self.chunk(), margin, *rules)?.settle(sources, pits)?;
        let (rows, cols) = (&self.task.window.rows.chunk, &self.task.window.cols.chunk);
        for (row, slots) in rows.clone().zip(target.into_rows()) {
            let costs = &settled.costs.view().row(row)[cols.clone()];
            match settled.sources {
                None => {
                    slots.iter_mut().zip(costs).for_each(|(slot, &cost)| *slot = T::from_f64(cost))
                }
                Some(_) => slots.iter_mut().zip(cols.clone()).for_each(|(slot, col)| {
                    // A key counts from the lowest value, so this keeps every digit of an id.
                    let label = label(&settled, sources, Cell::new(row, col)).unwrap_or(-1);
                    *slot = T::from_key(T::default().to_key().wrapping_add_signed(label));
                }),
            }
        }
        Ok(())
    }

    /// Writes the index in the whole raster of each cell's nearest hazard.
    pub fn fill_nearest(&self, target: GridViewMut<'_, i64>) -> Result<()> {
        self.chunk().nearest_into(target)
    }
}

/// That of the source from which `cell` is reached, or −1. It is `None` unless there is an allocation.
fn label(settled: &Settled, sources: &[Source], cell: Cell) -> Option<i64> {
    let position = settled.sources.as_ref()?[cell];
    Some(usize::try_from(position).map_or(-1, |position| sources[position].label))
}
