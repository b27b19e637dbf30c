//! A planner's map, as pickles hold it. Every later release must read what this writes.

use grid_core::{Cell, Position, Values};
use grid_io::Layer;
use grid_job::{OptionSpec, Result, Snapshot};
use grid_paths::Ends;
use pyo3::prelude::*;

/// A dict of the parts of a [`Snapshot`]. Each grid is the bytes of a layer.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct StoredPlanner {
    marks: Vec<u8>,
    has_obstacles: bool,
    rates: Option<Vec<u8>>,
    heights: Option<Vec<u8>>,
    outside_hazards: Vec<(i64, i64)>,
    outside_walls: Vec<(i64, i64)>,
    ends: [Vec<usize>; 2],
}

impl StoredPlanner {
    pub(crate) fn of(snapshot: Snapshot) -> Result<Self> {
        let bytes =
            |values: Option<Values>| values.map(|it| Layer::from(it).to_bytes()).transpose();
        let pairs = |list: Vec<Position>| list.iter().map(|it| (it.row, it.col)).collect();
        Ok(Self {
            marks: snapshot.marks.to_bytes()?,
            has_obstacles: snapshot.has_obstacles,
            rates: bytes(snapshot.rates)?,
            heights: bytes(snapshot.heights)?,
            outside_hazards: pairs(snapshot.outside_hazards),
            outside_walls: pairs(snapshot.outside_walls),
            ends: [snapshot.ends.start, snapshot.ends.goal].map(|it| it.indices().collect()),
        })
    }

    pub(crate) fn restore(self) -> Result<Snapshot> {
        let values = |bytes: Option<Vec<u8>>| {
            bytes.map(|it| Layer::from_bytes(&it).map(Layer::into_values)).transpose()
        };
        let positions = |list: Vec<(i64, i64)>| {
            list.iter().map(|&(row, col)| Position::new(row, col)).collect()
        };
        let [start, goal] = self.ends.map(|indices| match indices[..] {
            [slice, row, col] => Cell::in_slice(slice, row, col),
            [row, col] => Cell::new(row, col),
            _ => Cell::default(),
        });
        Ok(Snapshot {
            marks: Layer::from_bytes(&self.marks)?,
            has_obstacles: self.has_obstacles,
            rates: values(self.rates)?,
            heights: values(self.heights)?,
            outside_hazards: positions(self.outside_hazards),
            outside_walls: positions(self.outside_walls),
            ends: Ends::new(start, goal),
        })
    }
}

/// Whether a stored planner holds all that an option does.
#[pyfunction]
pub(crate) fn is_stored(keyword: &str) -> bool {
    OptionSpec::named(keyword).is_some_and(Snapshot::stands_for)
}
