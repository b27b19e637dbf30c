//! Gathers the cells of places in any order, and sorts them by place.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use grid_core::internal::{Element, push, reserve};
use grid_core::{Cell, Mask, Position};

use super::id::PlaceId;
use super::set::{PlaceSet, Run, Spot, StandIn};
use crate::error::quoted;
use crate::map::frame::Remarks;
use crate::map::outline::report;
use crate::map::overlay::Overlay;
use crate::raster::runs::runs_in;
use crate::read::lex::LOST;
use crate::{Error, Layer, Map, Point};

/// A warning names so many places at most.
const LISTED: usize = 10;
const ONLY_BLOCKED: &str = "only walls and hazards for cells";

pub(super) struct Collector<'a> {
    map: &'a Map,
    ids: Vec<PlaceId>,
    /// One for each id.
    spots: Vec<Spot>,
    /// The ids that rows or features have had.
    seen: HashMap<PlaceId, Seen>,
    runs: Vec<Run>,
    /// How many runs there were when they were last merged.
    merged: usize,
    has_costs: bool,
}

#[derive(Clone, Copy)]
struct Seen {
    position: usize,
    /// Whether the file gave it as an id, and not as a name or by a position.
    is_given: bool,
    /// How many places have had it as their name.
    namesakes: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        let (ids, spots, runs) = Default::default();
        Self { map, ids, spots, seen: HashMap::new(), runs, merged: 0, has_costs: false }
    }

    /// Adds a place that is known to be new, and returns its position.
    pub(super) fn add_place(&mut self, id: PlaceId) -> Result<usize, Error> {
        if self.ids.len() == u32::MAX as usize {
            return Err(Error::invalid("there are too many places").with_mend("give fewer ids"));
        }
        push(&mut self.ids, id)?;
        push(&mut self.spots, Spot::Nothing)?;
        Ok(self.ids.len() - 1)
    }

    /// The position of the place that a row or a feature belongs to. Those with one `id` are one
    /// place. With none, it is called by its `name`, or else by its `number` in the file.
    pub(super) fn place_of(
        &mut self,
        id: Option<&str>,
        name: Option<&str>,
        number: usize,
    ) -> Result<usize, Error> {
        let (is_given, name) = (id.is_some(), name.filter(|_| id.is_none()));
        let mut id = id.or(name).map_or(PlaceId::Number(number as i64), PlaceId::from);
        if let Some(name) = name {
            let own = id.clone();
            while self.seen.contains_key(&id)
                && let Some(first) = self.seen.get_mut(&own)
            {
                first.namesakes += 1;
                id = PlaceId::Text(format!("{name} ({})", first.namesakes));
            }
        }
        match self.seen.get(&id) {
            Some(_) if matches!(&id, PlaceId::Text(text) if text.contains(LOST)) => {
                let cause = format!(
                    "the id {} comes again but has lost a letter, so these may be two places",
                    quoted(id.to_string())
                );
                Err(Error::invalid(cause)
                    .with_mend("give the places ids that differ in other letters"))
            }
            Some(&Seen { position, is_given: true, .. }) if is_given => Ok(position),
            Some(_) => Err(Error::invalid(format!(
                "{id} is the id of one place, and stands for another that has no id"
            ))
            .with_mend("give every place an id")),
            None => {
                let bytes = 2 * self.seen.len() * size_of::<(PlaceId, Seen)>();
                self.seen.try_reserve(1).map_err(|_| grid_core::Error::OutOfMemory { bytes })?;
                self.seen
                    .insert(id.clone(), Seen { position: self.ids.len(), is_given, namesakes: 1 });
                self.add_place(id)
            }
        }
    }

    /// Notes that the place at `position` has one more shape, which may be a `point` at some cost.
    pub(super) fn add_shape(
        &mut self,
        position: usize,
        point: Option<Position>,
        cost: Option<f64>,
    ) {
        self.has_costs |= cost.is_some();
        self.spots[position] = match (self.spots[position], point) {
            (Spot::Nothing, Some(point)) => Spot::Point(point, cost.unwrap_or(0.0)),
            _ => Spot::More,
        };
    }

    /// Notes that the place at `position` holds no centre, so that its raster's `first` cell stands for it.
    pub(super) fn set_stand_in(&mut self, position: usize, first: StandIn) {
        self.spots[position] = Spot::Under(first);
    }

    /// Adds some `cols` of a `row` of the map to the place at `position`.
    pub(super) fn add(
        &mut self,
        position: usize,
        row: usize,
        cols: Range<usize>,
        cost: Option<f64>,
    ) -> Result<(), Error> {
        // Lines may cross the same cells over and over.
        if self.runs.len() >= 2 * self.merged + (1 << 16) {
            self.merge();
        }
        let first = row * self.map.shape().cols();
        let (start, end) = (first + cols.start, first + cols.end);
        Ok(push(
            &mut self.runs,
            Run { place: position as u32, start, end, cost: cost.unwrap_or(0.0) },
        )?)
    }

    /// Whether nothing has been added that a route could use.
    pub(super) fn is_empty(&self) -> bool {
        let will_snap =
            self.map.places.snaps && self.spots.iter().any(|spot| matches!(spot, Spot::Point(..)));
        self.runs.is_empty() && !will_snap && self.map.frame.chunk.is_none()
    }

    /// Sorts the runs, and joins those of one place and one cost that meet.
    fn merge(&mut self) {
        self.runs.sort_unstable_by_key(|run| (run.place, run.cost.to_key(), run.start));
        self.runs.dedup_by(|next, run| {
            let joins = (next.place, next.cost) == (run.place, run.cost) && next.start <= run.end;
            run.end = if joins { run.end.max(next.end) } else { run.end };
            joins
        });
        self.merged = self.runs.len();
    }

    /// The places, whose warnings name the file `name`.
    pub(super) fn finish(mut self, name: &Path, mut remarks: Remarks) -> Result<PlaceSet, Error> {
        self.merge();
        let Self { map, ids, spots, runs, has_costs, .. } = self;
        let blocked = map.terrain().walls().try_clone()?.union(map.terrain().hazards())?;
        let is_open = |run: &Run| runs_in(blocked.words(), run.cells()).next() != Some(run.cells());
        let any_is_open = runs.iter().any(is_open);
        let (mut offsets, mut kept) = (vec![0], Vec::new());
        reserve(&mut offsets, ids.len())?;
        let (mut rest, mut outside, mut closed) = (&runs[..], Vec::new(), Vec::new());
        for (position, id) in ids.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|run| run.place as usize == position));
            add_cheapest(own, &mut kept)?;
            offsets.push(kept.len());
            let will_snap = map.places.snaps && matches!(spots[position], Spot::Point(..));
            if !will_snap
                && map.frame.chunk.is_none()
                && (own.is_empty() || any_is_open && !own.iter().any(is_open))
            {
                push(if own.is_empty() { &mut outside } else { &mut closed }, id)?;
            }
        }
        let left_out = [left_out(&outside, "no cell on the map"), left_out(&closed, ONLY_BLOCKED)];
        left_out.into_iter().flatten().for_each(|message| remarks.warn(name, message));
        // Only the whole map can tell whether any cell is open.
        let blocked = if any_is_open && map.frame.chunk.is_none() {
            blocked
        } else {
            Mask::empty(map.shape())
        };
        Ok(PlaceSet { ids, spots, offsets, runs: kept, blocked, has_costs, remarks })
    }
}

/// Adds one place's merged `runs` in the order of their cells. Of a cell that comes twice, the
/// cheaper stays.
fn add_cheapest(runs: &[Run], out: &mut Vec<Run>) -> Result<(), Error> {
    if runs.is_sorted_by(|run, next| run.end <= next.start) {
        reserve(out, runs.len())?;
        out.extend_from_slice(runs);
        return Ok(());
    }
    let mut cells = Vec::new();
    for run in runs {
        reserve(&mut cells, run.cells().len())?;
        cells.extend((run.start..run.end).map(|start| Run { start, end: start + 1, ..*run }));
    }
    cells.sort_unstable_by_key(|cell| (cell.start, cell.cost.to_key()));
    cells.dedup_by_key(|cell| cell.start);
    add_cheapest(&cells, out)
}

fn left_out(ids: &[&PlaceId], have: &str) -> Option<String> {
    let shown = ids.iter().take(LISTED).map(|id| match id {
        PlaceId::Number(number) => number.to_string(),
        PlaceId::Text(text) => quoted(text),
    });
    let shown = Vec::from_iter(shown).join(", ");
    Some(match ids.len() {
        0 => return None,
        1 => format!("the place {shown} has {have}, and is left out"),
        count if count <= LISTED => format!("the places {shown} have {have}, and are left out"),
        count => format!("{count} places have {have}, and are left out; the first are {shown}"),
    })
}

/// A place's id, its cells in one chunk with their costs, and its
/// [stand-in](PlaceSet::stand_in) there.
type Part = (PlaceId, Vec<(Cell, f64)>, Option<StandIn>);

#[doc(hidden)]
impl PlaceSet {
    /// The places called `name` on a `map` that is only an outline, from the `parts` that each
    /// chunk has. They may be from a `raster`.
    pub fn joined(
        name: &Path,
        raster: Option<&Layer>,
        map: &Map,
        parts: Vec<Vec<Part>>,
        is_open: &dyn Fn(Cell) -> bool,
    ) -> Result<Self, Error> {
        fn ids_of(part: &[Part]) -> impl Iterator<Item = &PlaceId> {
            part.iter().map(|(id, ..)| id)
        }
        let mut ids = Vec::from_iter(ids_of(&parts[0]).cloned());
        // Every chunk has all of a file's ids, but only its own of a raster's.
        if !parts.iter().all(|part| ids_of(part).eq(&ids)) {
            let value = |id: &PlaceId| id.to_string().parse().unwrap_or(f64::NAN);
            ids = parts.iter().flat_map(|part| ids_of(part)).cloned().collect();
            ids.sort_by(|one, other| value(one).total_cmp(&value(other)));
            ids.dedup();
        }
        let (mut places, mut positions) = (Collector::new(map), HashMap::new());
        for id in ids {
            positions.insert(id.clone(), places.add_place(id)?);
        }
        // A chunk knows only its own centres. Those of any chunk come first, and then the first stand-in.
        let in_whole = |stand_in: Option<StandIn>| {
            let ((in_part, [x, y]), whole) = (stand_in?, raster.and_then(Layer::georeference));
            Some(whole.and_then(|whole| whole.position_at(Point::new(x, y))).unwrap_or(in_part))
        };
        let mut least = vec![Some(Position::new(i64::MAX, 0)); positions.len()];
        for (id, _, stand_in) in parts.iter().flatten() {
            least[positions[id]] = least[positions[id]].min(in_whole(*stand_in));
        }
        let counts = |(id, _, stand_in): &Part| in_whole(*stand_in) == least[positions[id]];
        for (id, cells, _) in parts.into_iter().flatten().filter(counts) {
            for (Cell { row, col, .. }, cost) in cells {
                places.has_costs |= cost != 0.0;
                places.add(positions[&id], row, col..col + 1, Some(cost))?;
            }
        }
        if places.is_empty() {
            let error = Error::invalid("it has no cell that is on the map");
            return Err(error.with_mend("check that it is for this map").in_file(name));
        }
        let mut remarks = Remarks::default();
        if let Some(raster) = raster {
            report(
                &Overlay::new(raster.clone(), &map.frame)?,
                &map.frame,
                "unmarked",
                true,
                &mut remarks,
            )?;
        }
        let mut set = places.finish(name, remarks)?;
        let placed = (0..set.ids.len()).filter(|&at| set.cells(at).next().is_some());
        let (open, closed): (Vec<_>, Vec<_>) = placed.partition(|&at| set.cells(at).any(is_open));
        let closed = Vec::from_iter(closed.iter().map(|&at| &set.ids[at]));
        if let Some(message) = left_out(&closed, ONLY_BLOCKED).filter(|_| !open.is_empty()) {
            set.remarks.warn(name, message);
        }
        Ok(set)
    }
}
