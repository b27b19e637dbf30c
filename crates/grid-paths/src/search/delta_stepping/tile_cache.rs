//! Where each tile's costs are: nowhere yet, in a slot, or in the archive.

use bytemuck::Zeroable;
use grid_core::internal::{Buffer, push};
use grid_core::{Cell, Error, Shape};

use super::archive::Archive;
use super::arena::Arena;
use super::stencil::Tile;
use super::tiling::Tiling;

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
struct Residence {
    slot: Link,
    page: Link,
}

/// What goes with the tile of the same index.
pub(super) struct Slot<T: Tile> {
    pub(super) origin: Cell,
    /// Until then the tile holds whatever it held before.
    pub(super) loaded: bool,
    /// Where the archive has the tile's costs, if it ever had them.
    pub(super) page: Option<usize>,
    pub(super) state: T::State,
    pub(super) inbox: Vec<T::Offer>,
    pub(super) outbox: Vec<T::Offer>,
    /// The least key that waits in the tile or its inbox: infinite if none does.
    pub(super) lowest: f64,
    /// Once none does, the key that the search must pass before the tile is evicted.
    pub(super) final_at: f64,
    /// Whether the search has this slot on its list.
    pub(super) listed: bool,
}

impl<T: Tile> Slot<T> {
    fn new() -> Self {
        Self {
            origin: Cell::default(),
            loaded: false,
            page: None,
            state: T::State::default(),
            inbox: Vec::new(),
            outbox: Vec::new(),
            lowest: f64::INFINITY,
            final_at: 0.0,
            listed: false,
        }
    }

    /// A tile that the search has come back to, as in a maze, stays in its slot.
    pub(super) fn is_pinned(&self) -> bool {
        self.page.is_some()
    }
}

pub(crate) struct TileCache<T: Tile> {
    pub(super) tiling: Tiling<T>,
    residences: Buffer<Residence>,
    touched: Vec<usize>,
    pub(super) tiles: Arena<T>,
    pub(super) slots: Vec<Slot<T>>,
    free: Vec<usize>,
    pub(super) archive: Archive,
}

impl<T: Tile> TileCache<T> {
    /// It must be [cleared](Self::clear) before each search.
    pub(super) fn new(shape: Shape, archive: Archive) -> Result<Self, Error> {
        let tiling = Tiling::new(shape);
        let residences = Buffer::zeroed(tiling.len())?;
        Ok(Self {
            tiling,
            residences,
            touched: Vec::new(),
            tiles: Arena::new(1),
            slots: Vec::new(),
            free: Vec::new(),
            archive,
        })
    }

    /// Forgets every cost, in time that grows with the tiles that had one.
    pub(super) fn clear(&mut self) {
        self.touched.drain(..).for_each(|index| self.residences[index] = Residence::default());
        self.slots.clear();
        self.free.clear();
        self.tiles.reset(self.residences.len());
        if let Archive::Packed(pages) = &mut self.archive {
            pages.reset(self.residences.len());
        }
    }

    #[inline(always)]
    fn residence(&self, cell: Cell) -> Residence {
        self.residences[self.tiling.number_of(cell)]
    }

    pub(super) fn has_tile_of(&self, cell: Cell) -> bool {
        let place = self.residence(cell);
        place.slot.get().or(place.page.get()).is_some()
    }

    /// The cost of the best route known to `cell`, leaving aside what is offered to it.
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f64 {
        let [slice, row, col] = Tiling::<T>::within(cell);
        match self.live_tile(cell) {
            Some(tile) => tile.row(slice, row)[col],
            None => (self.residence(cell).page.get())
                .map_or(f64::INFINITY, |page| self.archive.cost(&self.tiling, page, cell)),
        }
    }

    /// The tile that holds `cell`, if it is in a slot.
    #[inline]
    pub(crate) fn live_tile(&self, cell: Cell) -> Option<&T> {
        let slot = self.residence(cell).slot.get()?;
        self.slots[slot].loaded.then(|| &self.tiles.get(slot)[0])
    }

    /// The slot of `cell`'s tile, which gets one if it has none, unless the archive shows that an offer of
    /// `cost` cannot lower the cell's.
    #[inline]
    pub(super) fn slot_to_offer(&mut self, cell: Cell, cost: f64) -> Result<Option<usize>, Error> {
        let Residence { slot, page } = self.residence(cell);
        match (slot.get(), page.get()) {
            (Some(slot), _) => Ok(Some(slot)),
            (None, Some(page)) if cost >= self.archive.cost(&self.tiling, page, cell) => Ok(None),
            (None, page) => self.open(self.tiling.number_of(cell), page).map(Some),
        }
    }

    fn open(&mut self, number: usize, page: Option<usize>) -> Result<usize, Error> {
        if page.is_none() {
            push(&mut self.touched, number)?;
        }
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None => push(&mut self.slots, Slot::new()).and_then(|()| self.tiles.grow())?,
        };
        // A free slot is not loaded or listed, and none of its cells waits.
        (self.slots[slot].origin, self.slots[slot].page) = (self.tiling.origin(number), page);
        self.residences[number].slot = Link::to(slot);
        Ok(slot)
    }

    /// Frees a slot and gives its tile a page of the archive, which must be filled before anything is read or
    /// opened.
    pub(super) fn evict(&mut self, slot: usize) -> Result<(), Error> {
        let page = self.archive.add_page()?;
        (self.slots[slot].page, self.slots[slot].loaded) = (Some(page), false);
        let number = self.tiling.number_of(self.slots[slot].origin);
        self.residences[number] = Residence { slot: Link::default(), page: Link::to(page) };
        push(&mut self.free, slot)
    }

    /// The cells of the tiles that the search has touched.
    pub(crate) fn area_touched(&self) -> usize {
        self.touched.len() * Tiling::<T>::CELLS
    }

    /// Whether the slots dwarf the map, as they can on a thin one.
    pub(super) fn is_bloated(&self) -> bool {
        self.slots.len() > 256 + 2 * self.tiling.shape.area() / Tiling::<T>::CELLS
    }

    /// Every cell's cost, if the archive is a surface.
    pub(super) fn into_surface(mut self) -> Option<Buffer<f64>> {
        for (number, Residence { slot, page }) in self.residences.iter().enumerate() {
            let (tiling, origin) = (&self.tiling, self.tiling.origin(number));
            match slot.get().filter(|&slot| self.slots[slot].loaded) {
                Some(slot) => self.archive.store(tiling, 0, origin, &self.tiles.get(slot)[0]),
                None if page.get().is_some() => {}
                None => self
                    .archive
                    .for_rows(tiling, 0, origin, |_, _, costs| costs.fill(f64::INFINITY)),
            }
        }
        if let Archive::Surface(costs) = self.archive { Some(costs) } else { None }
    }
}

impl<T: Tile> std::fmt::Debug for TileCache<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileCache").field("slots", &self.slots.len()).finish_non_exhaustive()
    }
}
