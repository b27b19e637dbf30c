//! The costs of a search, which its threads share.
//!
//! They are atomic only so that safe code can write to windows side by side. No two threads touch one in the
//! same round, and the lock between rounds orders the rest.

use std::sync::atomic::{AtomicU64, Ordering};

use grid_core::internal::{Buffer, PARALLEL_CELLS, for_each, push};
use grid_core::{Cell, Error, Grid, Monitor, Stage};

use super::agenda::Call;
use super::tiling::{Span, Tiling};
use super::window::Lowered;
use crate::search::backtrace::Costs;

const UNREACHED: u64 = f64::INFINITY.to_bits();
/// The pages of the first slab. Each later one has as many as all before it.
const FIRST_SLAB: usize = 16;
/// So many slabs are cleared for the next search. The system clears the larger ones as quickly.
const KEPT_SLABS: usize = 5;

/// So many fill one of the system's smallest pages.
const COSTS_PER_FAULT: usize = 512;

pub(crate) struct TiledCosts {
    pub(super) tiling: Tiling,
    layout: Layout,
}

enum Layout {
    /// The whole map, row by row.
    Surface(Buffer<AtomicU64>),
    /// A *page* for each tile that a window has overlapped.
    Paged(Pages),
}

struct Pages {
    /// By tile, one more than its page, or 0.
    of_tile: Buffer<u32>,
    /// By tile, whether all those around it have pages.
    is_surrounded: Buffer<bool>,
    /// By page.
    tiles: Vec<usize>,
    slabs: Vec<Buffer<AtomicU64>>,
}

/// The costs of a box of cells within one tile.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    costs: &'a [AtomicU64],
    /// From one slice to the next, and from one row.
    strides: [usize; 2],
    /// The bits in which a stored cost differs from the cost. In pages, fresh memory is thus unreached.
    flipped: u64,
}

impl<'a> Part<'a> {
    /// The costs of one row, from its first cell on.
    #[inline(always)]
    pub(super) fn row(self, slice: usize, row: usize) -> &'a [AtomicU64] {
        &self.costs[slice * self.strides[0] + row * self.strides[1]..]
    }

    #[inline(always)]
    pub(super) fn load(self, stored: &AtomicU64) -> f64 {
        f64::from_bits(stored.load(Ordering::Relaxed) ^ self.flipped)
    }

    #[inline(always)]
    pub(super) fn store(self, stored: &AtomicU64, cost: f64) {
        stored.store(cost.to_bits() ^ self.flipped, Ordering::Relaxed);
    }

    /// Stores `cost` if it is the lower, and says whether it was.
    #[inline(always)]
    pub(super) fn lower(self, stored: &AtomicU64, cost: f64) -> bool {
        let is_lower = cost < self.load(stored);
        if is_lower {
            self.store(stored, cost);
        }
        is_lower
    }
}

impl TiledCosts {
    /// For a search of the whole map.
    pub(super) fn surface(tiling: Tiling, monitor: &Monitor) -> Result<Self, Error> {
        let mut costs = Buffer::<AtomicU64>::zeroed(tiling.shape.area())?;
        for_each(costs.len(), costs.chunks_mut(PARALLEL_CELLS), |costs| {
            costs.iter_mut().for_each(|cost| *cost.get_mut() = UNREACHED);
            monitor.report(Stage::Searching, 0, 1)
        })?;
        Ok(Self { tiling, layout: Layout::Surface(costs) })
    }

    /// For a search of part of it.
    pub(super) fn paged(tiling: Tiling) -> Result<Self, Error> {
        let (of_tile, is_surrounded) =
            (Buffer::sparse(tiling.len())?, Buffer::sparse(tiling.len())?);
        let pages = Pages { of_tile, is_surrounded, tiles: Vec::new(), slabs: Vec::new() };
        Ok(Self { tiling, layout: Layout::Paged(pages) })
    }

    /// Forgets the costs in its pages, in time that grows with their number.
    pub(super) fn clear(&mut self) {
        let Layout::Paged(Pages { of_tile, is_surrounded, tiles, slabs }) = &mut self.layout else {
            return;
        };
        slabs.truncate(KEPT_SLABS);
        let mut used = tiles.len() * self.tiling.tile_area();
        for slab in slabs {
            slab.iter_mut().take(used).for_each(|cost| *cost.get_mut() = 0);
            used = used.saturating_sub(slab.len());
        }
        tiles.drain(..).for_each(|tile| (of_tile[tile], is_surrounded[tile]) = (0, false));
    }

    /// Makes room for the costs of `tile`.
    #[inline]
    pub(super) fn open(&mut self, tile: usize) -> Result<(), Error> {
        let Layout::Paged(Pages { of_tile, tiles, slabs, .. }) = &mut self.layout else {
            return Ok(());
        };
        if of_tile[tile] == 0 {
            if locate(tiles.len()).0 == slabs.len() {
                let pages = tiles.len().max(FIRST_SLAB).min(self.tiling.len() - tiles.len());
                slabs.push(Buffer::zeroed(pages * self.tiling.tile_area())?);
            }
            // The system maps fresh memory twice if it is read before it is written.
            let ((slab, place), area) = (locate(tiles.len()), self.tiling.tile_area());
            let page = slabs[slab][place * area..][..area].iter_mut();
            page.rev().step_by(COSTS_PER_FAULT).for_each(|cost| *cost.get_mut() = 0);
            push(tiles, tile)?;
            of_tile[tile] = tiles.len() as u32;
        }
        Ok(())
    }

    /// Makes room for the costs of the window of `tile`.
    #[inline]
    pub(super) fn open_around(&mut self, tile: usize) -> Result<(), Error> {
        let (tiling, mut outcome) = (self.tiling, Ok(()));
        if let Layout::Paged(pages) = &mut self.layout
            && !std::mem::replace(&mut pages.is_surrounded[tile], true)
        {
            tiling.find_around(tile, |other| {
                outcome = self.open(other);
                outcome.is_err()
            });
        }
        outcome
    }

    /// Whether there is room for the costs of `tile`.
    #[inline(always)]
    pub(super) fn is_open(&self, tile: usize) -> bool {
        !matches!(&self.layout, Layout::Paged(pages) if pages.of_tile[tile] == 0)
    }

    /// Gives `cell` of an open tile this `cost` and `key`, if that is the lower. Its tile must then be called.
    #[inline]
    pub(super) fn lower(&self, cell: Cell, cost: f64, key: f64) -> Option<Call> {
        let spans = self.tiling.part_at(cell);
        let (part, lowered) = (self.opened(spans), Lowered::at(self.tiling.at_home(spans)));
        part.lower(&part.costs[0], cost).then(|| Call {
            tile: self.tiling.tile_of(spans),
            key,
            lowered,
        })
    }

    #[inline(always)]
    pub(super) fn opened(&self, part: [Span; 3]) -> Part<'_> {
        self.part(part).expect("opened before the round")
    }

    /// `None` if no room has been made for its tile.
    #[inline(always)]
    fn part(&self, part @ [slices, rows, cols]: [Span; 3]) -> Option<Part<'_>> {
        let within = [slices.within, rows.within, cols.within];
        let (costs, [rows, cols], [slice, row, col], flipped) = match &self.layout {
            Layout::Surface(costs) => {
                let shape = self.tiling.shape;
                (
                    &costs[..],
                    [shape.rows(), shape.cols()],
                    [slices.run.first, rows.run.first, cols.run.first],
                    0,
                )
            }
            Layout::Paged(pages) => {
                let page = pages.of_tile[self.tiling.tile_of(part)].checked_sub(1)?;
                let ((slab, place), [_, rows, cols]) = (locate(page as usize), self.tiling.sides());
                let costs = &pages.slabs[slab][place * self.tiling.tile_area()..];
                (costs, [rows, cols], within, UNREACHED)
            }
        };
        let costs = &costs[(slice * rows + row) * cols + col..];
        Some(Part { costs, strides: [rows * cols, cols], flipped })
    }

    /// Every cell's cost, of a [surface](Self::surface).
    pub(super) fn into_grid(self) -> Result<Grid<f64>, Error> {
        let Layout::Surface(costs) = self.layout else { unreachable!("pages are not a grid") };
        Grid::from_buffer(self.tiling.shape, costs.map(|cost| f64::from_bits(cost.into_inner())))
    }
}

impl Costs for TiledCosts {
    /// That of the best route known.
    #[inline]
    fn cost(&self, cell: Cell) -> f64 {
        self.part(self.tiling.part_at(cell)).map_or(f64::INFINITY, |part| part.load(&part.costs[0]))
    }
}

impl std::fmt::Debug for TiledCosts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TiledCosts").field("tiling", &self.tiling).finish_non_exhaustive()
    }
}

/// The slab that holds `page`, and its place there.
#[inline(always)]
fn locate(page: usize) -> (usize, usize) {
    match (page / FIRST_SLAB).checked_ilog2() {
        Some(doublings) => (doublings as usize + 1, page - (FIRST_SLAB << doublings)),
        None => (0, page),
    }
}
