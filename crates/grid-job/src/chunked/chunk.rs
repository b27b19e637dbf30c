//! One chunk on a worker: its job, and what is read of it without a search.

use grid_core::{Cell, Grid, GridViewMut, Mask, Number, Outside, Values};
use grid_field::Transform;
use grid_field::chunks::{self, Extremes, Rim};
use grid_paths::Places;

use super::patch::{Patch, Planes};
use super::task::{Beyond, EndFacts, Outermost, PlacePart, Rims, Survey, Task, encode};
use crate::job::Prepared;
use crate::questions::{arrows, field, walk};
use crate::{EndList, Error, Job, Question, Result};

/// A task, and the job of its chunk alone.
pub(super) struct Chunk<'a> {
    pub(super) job: &'a Job,
    pub(super) task: &'a Task,
}

impl Chunk<'_> {
    /// What a level is multiplied by to give a width.
    pub(super) fn sign(&self) -> f64 {
        if self.job.setup.options.minimax { -1.0 } else { 1.0 }
    }

    pub(super) fn avoids_hazards(&self) -> bool {
        matches!(self.job.setup.question, Question::Route | Question::Cheapest)
    }

    /// The reply of the first pass of a field.
    pub(super) fn outermost(&self) -> Result<Vec<u8>> {
        let (hazards, origin) = (self.job.terrain().hazards(), self.task.window.origin());
        let open = self.job.setup.options.signed.then(|| hazards.try_clone()?.complement());
        let open = open.transpose()?;
        let kinds = [hazards].into_iter().chain(&open);
        if let Some(centres) = self.job.terrain().centres() {
            let of = |cells| Rim::of(centres, cells, origin).map(|rim| (rim.balls, rim.hazards));
            return Ok(encode(&kinds.map(of).collect::<Result<Rims, _>>()?));
        }
        let of = |cells: &Mask| {
            let found = Extremes::of(cells, origin)?;
            Ok([found.first_rows, found.last_rows, found.first_cols, found.last_cols])
        };
        Ok(encode(&kinds.map(of).collect::<Result<Outermost>>()?))
    }

    /// Lends `measure` the transform, and what it needs of the rest of the raster.
    fn with_transform(
        &self,
        measure: impl FnOnce(Transform<'_>, &Mask, &chunks::Chunk<'_>) -> Result<(), grid_core::Error>,
    ) -> Result<()> {
        let (none, mut outside) = (Beyond::default(), Outside::default());
        let beyond = self.task.beyond.as_ref().unwrap_or(&none);
        outside.hazards.clone_from(&beyond.outside);
        let (terrain, top_left, whole) =
            (self.job.terrain(), self.task.window.origin(), self.task.whole);
        let blocks = beyond.blocks.each_ref().map(Vec::as_slice);
        let chunk =
            chunks::Chunk { top_left, whole, hazards: &beyond.hazards, open: &beyond.open, blocks };
        Ok(measure(
            field::transform(&self.job.setup, terrain).outside(&outside),
            terrain.hazards(),
            &chunk,
        )?)
    }

    pub(super) fn distances_into<T: Number>(&self, target: GridViewMut<'_, T>) -> Result<()> {
        self.with_transform(|transform, hazards, chunk| {
            transform.chunk_into(hazards, chunk, target)
        })
    }

    pub(super) fn nearest_into(&self, target: GridViewMut<'_, i64>) -> Result<()> {
        self.with_transform(|transform, hazards, chunk| {
            transform.chunk_nearest_into(hazards, chunk, target)
        })
    }

    /// Lends `read` the chunk's layers.
    pub(super) fn with_patch<T>(&self, read: impl FnOnce(Patch<'_>) -> Result<T>) -> Result<T> {
        let (terrain, mut clearances) = (self.job.terrain(), None);
        if self.task.beyond.is_some() {
            self.distances_into(
                clearances.insert(Grid::<f64>::zeros(terrain.shape())?).view_mut(),
            )?;
        }
        let (rates, heights) =
            (terrain.rates().map(Values::view), terrain.heights().map(Values::view));
        let planes = match &self.job.prepared {
            Prepared::Walk(map) => Planes { values: Some(map.damage()), ..Planes::NONE },
            Prepared::Arrows(arrows) => {
                Planes { values: Some(arrows.map.values()), ..Planes::NONE }
            }
            Prepared::Bottleneck(map) => Planes { levels: Some(map.values()), ..Planes::NONE },
            _ => {
                Planes { rates, heights, values: None, levels: clearances.as_ref().map(Into::into) }
            }
        };
        read(Patch { walls: terrain.walls(), hazards: terrain.hazards(), planes })
    }

    pub(super) fn survey(&self, rows: &[usize], cols: &[usize], ends: &[Cell]) -> Result<Survey> {
        self.check_values(ends)?;
        self.with_patch(|patch| {
            let (setup, shape) = (&self.job.setup, patch.walls.shape());
            let facts = |cell| EndFacts {
                is_blocked: patch.walls.contains(cell)
                    || (self.avoids_hazards() && patch.hazards.contains(cell)),
                value: patch.planes.values.and_then(|values| values.get(cell)).unwrap_or(0.0),
                width: patch
                    .planes
                    .levels
                    .and_then(|it| it.get(cell))
                    .map_or(f64::INFINITY, |it| self.sign() * it),
            };
            let parts = |list: &EndList| {
                let part = |position| PlacePart {
                    id: list.id(position).to_string(),
                    stand_in: list.places().and_then(|places| places.stand_in(position)),
                    cells: list
                        .starts(position, &[])
                        .map(|it| (it.cell, it.cost, facts(it.cell)))
                        .collect(),
                };
                (0..list.places().map_or(0, |places| places.ids().len())).map(part).collect()
            };
            Ok(Survey {
                rows: rows
                    .iter()
                    .map(|&row| patch.sample((0..shape.cols()).map(|col| Cell::new(row, col))))
                    .collect(),
                cols: cols
                    .iter()
                    .map(|&col| patch.sample((0..shape.rows()).map(|row| Cell::new(row, col))))
                    .collect(),
                ends: ends.iter().map(|&cell| facts(cell)).collect(),
                places: [parts(&setup.context.starts), parts(&setup.context.goals)],
                measure: setup.measure,
                warnings: setup.terms.warnings.clone(),
            })
        })
    }

    /// Damages and arrows are checked only by a search, and one from nowhere does no more than that.
    fn check_values(&self, ends: &[Cell]) -> Result<()> {
        let (setup, nowhere) = (&self.job.setup, Places::new());
        let checked = match &self.job.prepared {
            Prepared::Walk(map) => {
                walk::question(setup, map.damage(), map.terrain()).totals_from(&nowhere)
            }
            Prepared::Arrows(it) => {
                arrows::question(setup, it.map.values(), it.map.terrain(), ends)
                    .totals_from(&nowhere)
            }
            _ => return Ok(()),
        };
        let origin = self.task.window.origin();
        checked.map(drop).map_err(|error| Error::in_map(&setup.context.name, error.moved(origin)))
    }
}
