//! Where each tile's costs are: nowhere yet, in a slot, or in the archive.

use bytemuck::Zeroable;
use grid_core::internal::{Buffer, push};
use grid_core::{Cell, Error, Shape};

use super::agenda::Agenda;
use super::archive::Archive;
use super::arena::Arena;
use super::tile::{SIDE, Tile, origin_of, spot_of};

/// An index that may be missing, and is so in fresh memory.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
struct Link(u32);

impl Link {
    fn to(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    #[inline(always)]
    fn get(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

#[derive(Clone, Copy, Debug, Default, Zeroable)]
struct Place {
    slot: Link,
    shelf: Link,
}

/// What goes with the [`Tile`] of the same index.
#[derive(Debug, Default)]
pub(super) struct Slot {
    pub(super) origin: Cell,
    /// Until then the tile holds whatever it held before.
    pub(super) loaded: bool,
    /// Where the archive has the tile's costs, if it ever had them.
    pub(super) shelf: Option<usize>,

    pub(super) agenda: Agenda,
    /// The horizon of the last visit.
    pub(super) visited_to: f64,
    /// Whether the search has this slot on its list.
    pub(super) listed: bool,
}

impl Slot {
    /// A tile that the search has come back to, as in a maze, stays in its slot.
    pub(super) fn is_pinned(&self) -> bool {
        self.shelf.is_some()
    }
}

pub(crate) struct Store {
    pub(super) shape: Shape,
    places: Buffer<Place>,
    touched: Vec<usize>,
    pub(super) tiles: Arena<Tile>,
    pub(super) slots: Vec<Slot>,
    free: Vec<usize>,
    pub(super) archive: Archive,
}

fn tile_count(shape: Shape) -> usize {
    shape.rows().div_ceil(SIDE) * shape.cols().div_ceil(SIDE)
}

impl Store {
    pub(super) fn new(shape: Shape, archive: Archive) -> Result<Self, Error> {
        let places = Buffer::zeroed(tile_count(shape))?;
        let mut store = Self {
            shape,
            places,
            touched: Vec::new(),
            tiles: Arena::default(),
            slots: Vec::new(),
            free: Vec::new(),
            archive,
        };
        store.clear();
        Ok(store)
    }

    /// Forgets every cost, in time that grows with the tiles that had one.
    pub(super) fn clear(&mut self) {
        self.touched.drain(..).for_each(|index| self.places[index] = Place::default());
        self.slots.clear();
        self.free.clear();
        self.tiles.reset(self.places.len());
        if let Archive::Packed(shelves) = &mut self.archive {
            shelves.reset(self.places.len());
        }
    }

    #[inline(always)]
    fn index_of(&self, cell: Cell) -> usize {
        cell.row / SIDE * self.shape.cols().div_ceil(SIDE) + cell.col / SIDE
    }

    pub(super) fn has_tile_of(&self, cell: Cell) -> bool {
        let place = self.places[self.index_of(cell)];
        place.slot.get().or(place.shelf.get()).is_some()
    }

    /// The cost of the best route known to `cell`, leaving aside what its agenda holds.
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f64 {
        match self.live_tile(cell) {
            Some(tile) => tile.costs[usize::from(spot_of(cell))].abs(),
            None => self.places[self.index_of(cell)]
                .shelf
                .get()
                .map_or(f64::INFINITY, |shelf| self.archive.cost(self.shape, shelf, cell)),
        }
    }

    /// The tile that holds `cell`, if it is in a slot.
    #[inline]
    pub(super) fn live_tile(&self, cell: Cell) -> Option<&Tile> {
        let slot = self.places[self.index_of(cell)].slot.get()?;
        self.slots[slot].loaded.then(|| self.tiles.get(slot))
    }

    /// The slot of `cell`'s tile, which gets one if it has none.
    #[inline]
    pub(super) fn slot_of(&mut self, cell: Cell) -> Result<usize, Error> {
        match self.places[self.index_of(cell)].slot.get() {
            Some(slot) => Ok(slot),
            None => self.open(origin_of(cell)),
        }
    }

    fn open(&mut self, origin: Cell) -> Result<usize, Error> {
        let index = self.index_of(origin);
        if !self.has_tile_of(origin) {
            push(&mut self.touched, index)?;
        }
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None => push(&mut self.slots, Slot::default()).and_then(|()| self.tiles.grow())?,
        };
        let shelf = self.places[index].shelf.get();
        let agenda = std::mem::take(&mut self.slots[slot].agenda);
        self.slots[slot] = Slot { origin, shelf, agenda, ..Slot::default() };
        self.places[index].slot = Link::to(slot);
        Ok(slot)
    }

    /// Whether an offer of `cost` for `cell` may be news. A tile in a slot finds out for itself.
    #[inline]
    pub(super) fn may_lower(&self, cell: Cell, cost: f64) -> bool {
        let Place { slot, shelf } = self.places[self.index_of(cell)];
        slot.get().is_some()
            || shelf.get().is_none_or(|shelf| cost < self.archive.cost(self.shape, shelf, cell))
    }

    /// Frees a slot and gives its tile a shelf, which must be filled before anything is read or
    /// opened.
    pub(super) fn retire(&mut self, slot: usize) -> Result<(), Error> {
        let shelf = self.archive.add_shelf()?;
        (self.slots[slot].shelf, self.slots[slot].loaded) = (Some(shelf), false);
        let index = self.index_of(self.slots[slot].origin);

        self.places[index] = Place { slot: Link::default(), shelf: Link::to(shelf) };
        push(&mut self.free, slot)
    }

    /// The cells of the tiles that the search has touched.
    pub(super) fn area_touched(&self) -> usize {
        self.touched.len() * SIDE * SIDE
    }

    /// Whether the slots dwarf the map, as they can on a thin one.
    pub(super) fn is_bloated(&self) -> bool {
        self.slots.len() > 256 + 2 * self.shape.area() / (SIDE * SIDE)
    }

    /// Every cell's cost, if the archive is a surface.
    pub(super) fn into_surface(mut self) -> Option<Buffer<f64>> {
        let shape = self.shape;
        for row in (0..shape.rows()).step_by(SIDE) {
            for origin in (0..shape.cols()).step_by(SIDE).map(|col| Cell::new(row, col)) {
                let Place { slot, shelf } = self.places[self.index_of(origin)];
                match slot.get().filter(|&slot| self.slots[slot].loaded) {
                    Some(slot) => self.archive.store(shape, 0, origin, self.tiles.get_mut(slot)),
                    None if shelf.get().is_some() => {}
                    None => self
                        .archive
                        .rows(shape, 0, origin)
                        .for_each(|costs| costs.fill(f64::INFINITY)),
                }
            }
        }
        if let Archive::Surface(costs) = self.archive { Some(costs) } else { None }
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store").field("slots", &self.slots.len()).finish_non_exhaustive()
    }
}
