//! Searches from the costs on a chunk's border. Sources are a table of rows, columns and costs.

use grid_core::{Cell, Grid};
use grid_io::PlaceId;
use grid_job::{Question, Word};
use grid_paths::chunks::Totals;
use grid_paths::{Direction, Places, Start};
use pyo3::prelude::*;

use super::cell;
use crate::buffer::rows_of;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::owned::Owned;

/// The cells that the job's routes may not enter.
#[pyfunction]
pub(crate) fn blocked(py: Python<'_>, job: &Job) -> Result<Owned> {
    job.run(py, |job| {
        let terrain = job.terrain();
        match job.setup.question {
            Question::Route | Question::Cheapest => {
                Owned::marks(&terrain.walls().try_clone()?.union(terrain.hazards())?)
            }
            _ => Owned::marks(terrain.walls()),
        }
    })
}

#[derive(IntoPyObject)]
pub(crate) enum Id {
    Number(i64),
    Text(String),
}

/// The ids of the places that the job starts in, and for each of their cells a row, a column, a
/// cost and the position of its place.
#[pyfunction]
pub(crate) fn start_places(job: &Job) -> Result<(Vec<Id>, Option<Owned>)> {
    let Some(places) = job.0.setup.context.starts.places() else { return Ok((Vec::new(), None)) };
    let rows = (0..places.ids().len()).flat_map(|position| {
        places.starts(position).map(move |(cell, cost)| {
            [cell.row as f64, cell.col as f64, cost, position as f64]
        })
    });
    let ids = places.ids().iter().map(|id| match id {
        PlaceId::Number(number) => Id::Number(*number),
        text => Id::Text(text.to_string()),
    });
    Ok((ids.collect(), Owned::table(Vec::from_iter(rows).into_iter())?))
}

/// At each cell, the height under a planner's route, or else the damage. It is 0 if there is neither.
#[pyfunction]
pub(crate) fn values_at(job: &Job, cells: Vec<[usize; 2]>) -> Vec<f64> {
    let heights = job.0.terrain().heights().map(|heights| heights.view());
    let values = heights.or(job.0.map().map(|map| map.damage()));
    let value = |&[row, col]: &[usize; 2]| values?.get(Cell::new(row, col));
    cells.iter().map(|cell| value(cell).unwrap_or(0.0)).collect()
}

/// Every cell's least cost and, with `allocate`, the position of the source that it is from.
/// Among arrows, the `pits` may hold a 0.
#[pyfunction]
pub(crate) fn settle(
    job: &Job,
    sources: &Bound<'_, PyAny>,
    pits: Vec<[usize; 2]>,
    inbound: bool,
    allocate: bool,
) -> Result<(Owned, Option<Owned>)> {
    let places = places(sources)?;
    job.run(sources.py(), |job| {
        let Some(plan) = job.plan() else {
            return Ok((Owned::new(totals(job, &places, &pits)?.into_costs())?, None));
        };
        let direction = if inbound { Direction::Inbound } else { Direction::Outbound };
        let shape = job.setup.context.shape;
        let surface = (!places.is_empty()).then(|| plan.planner.surface(&places, direction));
        let (allocation, costs) = match surface.transpose()? {
            Some(Ok(surface)) => (allocate.then(|| surface.allocation()), surface.into_costs()),
            _ => (
                allocate.then(|| Grid::from_fn(shape, |_| -1)),
                Grid::from_fn(shape, |_| f64::INFINITY)?,
            ),
        };
        Ok((Owned::new(costs)?, allocation.transpose()?.map(Owned::new).transpose()?))
    })
}

/// The best route from a source to `goal`. Each row has a cell and the length of the step into it.
/// Among arrows, it also has the old and the new code of the arrow that is turned for that step.
#[pyfunction]
pub(crate) fn trace(
    job: &Job,
    sources: &Bound<'_, PyAny>,
    pits: Vec<[usize; 2]>,
    goal: [usize; 2],
) -> Result<Option<Owned>> {
    let (places, goal) = (places(sources)?, Cell::new(goal[0], goal[1]));
    job.run(sources.py(), |job| {
        let cells = match job.plan() {
            Some(plan) => plan
                .planner
                .route(grid_paths::Ends::new(&places, goal))?
                .ok()
                .map(|route| route.cells),
            None => totals(job, &places, &pits)?.route_to(goal)?,
        };
        let Some(cells) = cells else { return Ok(None) };
        let edits = job.arrows().map(|arrows| arrows.edits(&cells)).transpose()?;
        let mut edits = edits.into_iter().flatten().peekable();
        Owned::table(cells.iter().enumerate().map(|(at, &to)| {
            let from = cells[at.saturating_sub(1)];
            let edit = edits.next_if(|edit| at > 0 && edit.cell == from);
            let [old, new] = edit.map_or([0; 2], |edit| [edit.old, edit.new]).map(f64::from);
            [to.row as f64, to.col as f64, job.step_length(from, to), old, new]
        }))
    })
}

fn places(sources: &Bound<'_, PyAny>) -> Result<Places> {
    let mut places = Places::new();
    for start in rows_of(sources, |[row, col, cost]: [f64; 3]| Start::new(cell(row, col), cost))? {
        places.push([start])?;
    }
    Ok(places)
}

fn totals(job: &grid_job::Job, starts: &Places, pits: &[[usize; 2]]) -> Result<Totals> {
    let totals = match (job.walk(), job.arrows()) {
        (Some(walk), _) => walk.totals_from(starts),
        (_, Some(arrows)) => pits
            .iter()
            .fold(arrows, |it, pit| it.pit(Cell::new(pit[0], pit[1])))
            .totals_from(starts),
        _ => return Err(Error::invalid(format!("`{}` has no totals", job.setup.question.word()))),
    };
    Ok(totals.map_err(|error| grid_job::Error::in_map(&job.setup.context.name, error))?)
}
