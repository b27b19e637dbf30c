//! Least costs on four moves when every step costs 0 or 1, a tile of 64 cells at a time.
//!
//! A [`Wave`] [`flood`]s all that it can reach by free steps, which is one *level*, and then takes one
//! paid step to [`advance`] to the next. [`meet`] runs one from each end, in parallel while a [`fence`]
//! can part them. In [`shortest`], steps toward the goal are free. [`tight`] joins the two to break ties.

mod advance;
mod crawl;
mod fence;
mod flood;
mod list;
mod meet;
mod notes;
mod shortest;
mod steps;
mod tight;

use bytemuck::Zeroable;
use grid_core::internal::Buffer;
use grid_core::{Error, Monitor, Stage};

use self::flood::{Pause, Watch};
use self::list::TileList;
pub(crate) use self::meet::{Waves, least_cost};
use self::notes::Notes;
pub(crate) use self::shortest::shortest_route;
pub(crate) use self::steps::{Gates, Planar, Steps};
pub(crate) use self::tight::least_cost_route;
use super::tiles::{Place, Tiling};

const VISITS_PER_REPORT: usize = 1 << 15;
/// A wave that gains fewer cells than this in a visit is slower than a [`crawl`].
const LEAST_CELLS_PER_VISIT: usize = 3;
/// Fewer visits than this say nothing of the map.
const FIRST_REVIEW: usize = 1 << 9;

/// Why a wave stopped short.
enum Stop {
    Failed(Error),
    /// It is in corridors. Only a wave that notes parents stops for this.
    Thin,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result, or `None` if the wave was thin.
fn unless_thin<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Thin) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

#[derive(Clone, Copy, Debug, Zeroable)]
struct Tile {
    /// The cells that have been flooded from.
    seen: u64,
    /// Those that are reached, but not yet flooded from. The tile is queued if there are any.
    waiting: u64,
    /// The cells that add no tile to the front when they are reached: the interior, if this tile is
    /// in it, and then each edge beyond which the next tile is in it too, or has no need to be.
    quiet: u64,
}

impl Tile {
    const INTERIOR: u64 = 0x007E_7E7E_7E7E_7E00;

    #[inline(always)]
    fn reached(&self) -> u64 {
        self.seen | self.waiting
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Yield {
    visits: usize,
    cells: usize,
}

/// The cells within some cost of a source.
#[derive(Debug, Default)]
struct Wave {
    tiles: Buffer<Tile>,
    notes: Buffer<[u64; 2]>,
    /// The tiles with waiting cells are `queue[head..]`.
    queue: TileList,
    head: usize,
    /// Up to here the queue is first in, first out, which lets the CPU overlap tiles. A level that
    /// runs longer is an open region, and is crossed depth first toward the target.
    in_order: usize,
    /// Every tile that this level has flooded, or that the next paid step may enter.
    front: TileList,
    /// Every tile flooded at any level.
    used: TileList,
    level: usize,
    visits: usize,
    next_report: usize,
    reviewed: Yield,
}

impl Wave {
    /// Forgets the last search.
    fn reset<N: Notes>(&mut self, tiling: Tiling) -> Result<(), Error> {
        let (len, notes) = (tiling.len(), if N::LEVELS || N::PARENTS { tiling.len() } else { 0 });
        if (self.tiles.len(), self.notes.len()) == (len, notes) {
            for &tile in
                [&self.used, &self.front, &self.queue].into_iter().flat_map(TileList::as_slice)
            {
                self.tiles[tile as usize] = Tile::zeroed();
                self.notes.get_mut(tile as usize).map(std::mem::take);
            }
        } else {
            (self.front, self.used) = (TileList::with_room(len)?, TileList::with_room(len)?);
            self.queue = TileList::with_room(2 * len)?;
            (self.tiles, self.notes) = (Buffer::zeroed(len)?, Buffer::zeroed(notes)?);
        }
        (self.queue.len, self.front.len, self.used.len, self.head) = (0, 0, 0, 0);
        (self.level, self.visits, self.next_report, self.in_order) = (0, 0, 0, 0);
        self.reviewed = Yield::default();
        Ok(())
    }

    /// Adds sources, before the first flood.
    fn seed(&mut self, tile: usize, cells: u64) {
        let waiting = &mut self.tiles[tile].waiting;
        self.queue.push_if(*waiting == 0 && cells != 0, tile);
        *waiting |= cells;
    }

    #[inline]
    fn queued(&self) -> &[u32] {
        &self.queue.as_slice()[self.head..]
    }

    /// Reports now and then. A search may end long before it has seen every tile.
    #[inline]
    fn report(&mut self, monitor: &Monitor) -> Result<(), Error> {
        if self.visits < self.next_report {
            return Ok(());
        }
        self.next_report = self.visits + VISITS_PER_REPORT;
        monitor.report(Stage::Searching, self.used.len, self.tiles.len())
    }

    /// Reports, and asks each time the visits have doubled whether they still pay.
    #[inline]
    fn review<N: Notes>(&mut self, monitor: &Monitor) -> Result<(), Stop> {
        let last = self.reviewed;
        if N::PARENTS && self.visits >= FIRST_REVIEW.max(2 * last.visits) {
            let cells = self
                .used
                .as_slice()
                .iter()
                .map(|&tile| self.tiles[tile as usize].seen.count_ones() as usize)
                .sum();
            self.reviewed = Yield { visits: self.visits, cells };
            if cells - last.cells < LEAST_CELLS_PER_VISIT * (self.visits - last.visits) {
                return Err(Stop::Thin);
            }
        }
        Ok(self.report(monitor)?)
    }

    /// Goes from level to level until `watch` halts it: false if it never does.
    fn run<N: Notes>(
        &mut self,
        steps: impl Steps,
        target: Place,
        monitor: &Monitor,
        watch: impl Watch,
    ) -> Result<bool, Stop> {
        loop {
            self.review::<N>(monitor)?;
            match self.flood::<N>(steps, target, VISITS_PER_REPORT, watch) {
                Pause::Halted => return Ok(true),
                Pause::LevelDone if !self.advance::<N>(steps) => return Ok(false),
                _ => {}
            }
        }
    }
}
