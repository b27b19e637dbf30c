//! The starts or the goals of a raster in chunks, with what the chunks say of their cells.

use std::collections::HashMap;
use std::path::Path;

use grid_core::Cell;
use grid_io::{Layer, Map, PlaceId, PlaceSet};

use super::task::{EndFacts, PlacePart, Source};
use super::tiling::Tiling;
use crate::{EndList, Result};

/// The cells of one side of a search.
#[derive(Default)]
pub(super) struct SurveyedEnds {
    /// Each is labelled as an allocation has it.
    pub(super) sources: Vec<Source>,
    /// One for each source.
    pub(super) facts: Vec<EndFacts>,
    /// The same, of the position of its end.
    pub(super) positions: Vec<usize>,
}

impl SurveyedEnds {
    /// `facts` has those of every cell of `list`, whose single cells may have `costs`.
    pub(super) fn new(list: &EndList, costs: &[f64], facts: &HashMap<Cell, EndFacts>) -> Self {
        let (mut ends, ids) = (Self::default(), list.raster_ids());
        for position in 0..list.len() {
            let label = ids.as_ref().map_or(position as i64, |ids| ids[position]);
            for start in list.starts(position, costs) {
                ends.sources.push(Source { cell: start.cell, cost: start.cost, label });
                ends.facts.push(facts[&start.cell]);
                ends.positions.push(position);
            }
        }
        ends
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.sources.iter().map(|source| source.cell)
    }

    /// Whether there are some, and no route may use any.
    pub(super) fn is_blocked(&self) -> bool {
        !self.facts.is_empty() && self.facts.iter().all(|facts| facts.is_blocked)
    }

    /// The positions of the ends whose every cell passes `test`.
    pub(super) fn wholly(&self, test: impl Fn(&EndFacts) -> bool) -> impl Iterator<Item = usize> {
        let mut rest = &self.facts[..];
        self.positions.chunk_by(|one, next| one == next).filter_map(move |cells| {
            let own;
            (own, rest) = rest.split_at(cells.len());
            own.iter().all(&test).then_some(cells[0])
        })
    }

    /// That of the cheapest and then the earliest end that holds `cell`.
    fn index_of(&self, cell: Cell) -> usize {
        let there = (0..self.sources.len()).filter(|&at| self.sources[at].cell == cell);
        there.min_by(|&a, &b| self.sources[a].cost.total_cmp(&self.sources[b].cost)).unwrap_or(0)
    }

    pub(super) fn position_of(&self, cell: Cell) -> usize {
        self.positions[self.index_of(cell)]
    }

    pub(super) fn width_at(&self, cell: Cell) -> f64 {
        self.facts[self.index_of(cell)].width
    }
}

/// Puts together the `parts` that each chunk has of the places called `name`, and adds their cells to
/// `facts`.
pub(super) fn joined_places(
    name: &Path,
    raster: Option<&Layer>,
    outline: &Map,
    tiling: &Tiling,
    parts: impl Iterator<Item = Vec<PlacePart>>,
    facts: &mut HashMap<Cell, EndFacts>,
) -> Result<PlaceSet> {
    let mut all = Vec::new();
    for (index, parts) in tiling.indices().zip(parts) {
        let (top, left) = (tiling.rows.edges[index.row], tiling.cols.edges[index.col]);
        let mut whole = |(cell, cost, of): (Cell, f64, EndFacts)| {
            let cell = Cell::new(top + cell.row, left + cell.col);
            facts.insert(cell, of);
            (cell, cost)
        };
        let place = |part: PlacePart| {
            (
                PlaceId::from(&*part.id),
                part.cells.into_iter().map(&mut whole).collect(),
                part.stand_in,
            )
        };
        all.push(parts.into_iter().map(place).collect());
    }
    Ok(PlaceSet::joined(name, raster, outline, all, &|cell| !facts[&cell].is_blocked)?)
}
