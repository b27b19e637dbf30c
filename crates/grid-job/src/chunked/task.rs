//! What the client asks of a worker, and what it gets back. Cells are local to the task's window.

use grid_core::internal::{Ball, Block};
use grid_core::{Cell, Position};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::patch::Samples;
use super::tiling::{ChunkIndex, Window};
use crate::{CostMeasure, Error, Result};

/// Runs tasks where the chunks are.
pub trait Scheduler {
    /// Makes a [`ChunkJob`](super::ChunkJob) of each task and its chunk, and returns the replies in
    /// order. `name` says what they do. A task may be run more than once.
    fn run(&mut self, name: &str, tasks: Vec<(ChunkIndex, Vec<u8>)>) -> Result<Vec<Vec<u8>>>;
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) window: Window,
    /// The raster's numbers of rows and columns.
    pub(super) whole: Position,
    /// It is there if the question measures clearance.
    pub(super) beyond: Option<Beyond>,
    pub(super) work: Work,
}

/// The hazards outside a chunk that matter to it, and for a signed field the open cells too. These
/// count from the whole raster's first cell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Beyond {
    pub(super) hazards: Vec<Position>,
    pub(super) open: Vec<Position>,
    /// The hazards that are off the map.
    pub(super) outside: Vec<Position>,
    /// On the ground, these stand for the rest: all the hazards, and the open cells.
    pub(super) blocks: [Vec<Block>; 2],
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Work {
    /// Gives the chunk's [`Outermost`] hazards, or on the ground its [`Rims`].
    Outermost,
    /// Fills an array with the chunk's distances, or its nearest hazards.
    Measure,
    /// Gives a [`Survey`] of the chunk.
    Survey {
        rows: Vec<usize>,
        cols: Vec<usize>,
        /// These count from the chunk's first cell, as those lines do.
        ends: Vec<Cell>,
    },
    /// Gives the [`Edge`]s of the window's maximum spanning forest, reduced to these cells and nodes.
    Forest { margin: Samples, terminals: Vec<(Cell, i64)> },
    /// Searches the window.
    Search { margin: Samples, rules: Rules, sources: Vec<Source>, pits: Vec<Cell>, then: Then },
}

/// What a search may enter, and what it counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rules {
    /// The lowest width that a route may have. A cell's *width* is its level, negated for a minimax.
    pub(super) floor: f64,
    pub(super) heeds_slopes: bool,
    pub(super) heeds_budget: bool,
}

impl Rules {
    /// Any route that is not blocked will do.
    pub(super) const ANY: Self =
        Self { floor: f64::NEG_INFINITY, heeds_slopes: false, heeds_budget: false };
}

/// Where a search of one window starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    pub(super) cell: Cell,
    pub(super) cost: f64,
    /// What an allocation holds for the start that it stems from.
    pub(super) label: i64,
}

/// What is wanted of a search.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Then {
    /// The costs at these cells, as [`Probed`].
    Probe(Vec<Cell>),
    /// The [`Step`]s of the best route to one of these cells.
    Trace(Vec<Cell>),
    /// An array of the chunk's costs, or its labels.
    Fill,
}

/// For the hazards, and for a signed field the open cells too: each column's first and last row, and
/// each row's first and last column.
pub(super) type Outermost = Vec<[Vec<i64>; 4]>;

/// For the same cells, the fields of a `grid_field::chunks::Rim`.
pub(super) type Rims = Vec<(Vec<Ball>, Vec<(Ball, Block)>)>;

/// What one reading of a chunk finds.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Survey {
    pub(super) rows: Vec<Samples>,
    pub(super) cols: Vec<Samples>,
    pub(super) ends: Vec<EndFacts>,
    /// For the starts and the goals, if they are places: the id of each, and its cells in this chunk.
    pub(super) places: [Vec<PlacePart>; 2],
    pub(super) measure: CostMeasure,
    pub(super) warnings: Vec<String>,
}

/// The part of a place that lies in one chunk.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PlacePart {
    pub(super) id: String,
    pub(super) cells: Vec<(Cell, f64, EndFacts)>,
    /// The cell of its raster that stands for it, if it holds no centre in this chunk.
    pub(super) stand_in: Option<(Position, [f64; 2])>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct EndFacts {
    pub(super) is_blocked: bool,
    /// Its damage, in a walk.
    pub(super) value: f64,
    pub(super) width: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Edge {
    pub(super) ends: [i64; 2],
    pub(super) width: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Probed {
    pub(super) costs: Vec<f64>,
    /// Empty unless an allocation is wanted.
    pub(super) labels: Vec<i64>,
}

/// A cell of a route, and the step into it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) cell: Cell,
    pub(super) length: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
    pub(super) descent: f64,
    pub(super) steepest: f64,
    /// The lowest width in its footprint, and the cell that has it.
    pub(super) width: f64,
    pub(super) pinch: Cell,
    /// The old and the new code of the arrow that is turned for it.
    pub(super) turn: Option<[i32; 2]>,
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("tasks and replies hold only plain data")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let unread =
        |_| Error::invalid("a worker has another version of gridpaths; install the same on all");
    postcard::from_bytes(bytes).map_err(unread)
}

/// The error for replies that do not agree with each other.
pub(super) fn map_changed() -> Error {
    Error::invalid(
        "the map changed between two readings of a chunk; give one that does not, or persist it",
    )
}

/// Runs `tasks`, whose replies are all a `T`.
pub(super) fn run<T: DeserializeOwned>(
    scheduler: &mut dyn Scheduler,
    name: &str,
    tasks: impl Iterator<Item = (ChunkIndex, Task)>,
) -> Result<Vec<T>> {
    let replies =
        scheduler.run(name, tasks.map(|(index, task)| (index, encode(&task))).collect())?;
    replies.into_iter().map(|reply| decode(&reply)).collect()
}
