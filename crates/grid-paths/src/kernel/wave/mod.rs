//! Least costs on four moves when every step costs 0 or 1, a tile of 64 cells at a time.
//!
//! A [`Wave`] floods all that it can reach by free steps, which is one *level*, and then takes one
//! paid step from that level's cells to seed the next. [`meet`] runs one from each end. [`shortest`]
//! runs one in which steps toward the goal are free. [`tight`] joins the two to break ties.

mod fence;
mod meet;
mod shortest;
mod steps;
mod tight;

use bytemuck::Zeroable;
use grid_core::internal::Buffer;
use grid_core::{Error, Monitor, Stage};

pub(crate) use self::meet::{Waves, least_cost};
pub(crate) use self::shortest::shortest_route;
pub(crate) use self::steps::{Gates, Open, Steps};
pub(crate) use self::tight::least_cost_route;
use super::tiles::{Place, Side, Tiling, each_side, flood};

const VISITS_PER_REPORT: usize = 1 << 15;

/// What a wave notes of each cell, in two bits.
trait Notes {
    /// The cell's level, modulo 4.
    const LEVELS: bool = false;
    /// The side by which it was reached. Free steps must have no cycle.
    const PARENTS: bool = false;
}

struct Nothing;
struct Levels;
struct Parents;

impl Notes for Nothing {}

impl Notes for Levels {
    const LEVELS: bool = true;
}

impl Notes for Parents {
    const PARENTS: bool = true;
}

#[derive(Clone, Copy, Debug, Zeroable)]
struct Tile {
    /// Every cell reached so far.
    seen: u64,
    /// Those that have not been flooded from. The tile is queued if there are any.
    waiting: u64,
    /// Those flooded from in this level. The tile is listed in `touched` if there are any.
    front: u64,
}

/// A list with room for all that can join it, so that adding needs no branch.
#[derive(Debug, Default)]
struct TileList {
    tiles: Buffer<u32>,
    len: usize,
}

/// A [`TileList`] borrowed for a loop, with its length in a register.
struct Appender<'a> {
    tiles: &'a mut [u32],
    len: usize,
}

impl TileList {
    fn with_room(room: usize) -> Result<Self, Error> {
        Ok(Self { tiles: Buffer::zeroed(room + 1)?, len: 0 })
    }

    #[inline(always)]
    fn appender(&mut self) -> Appender<'_> {
        Appender { tiles: &mut self.tiles, len: self.len }
    }
}

impl Appender<'_> {
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, tile: usize) {
        self.tiles[self.len] = tile as u32;
        self.len += usize::from(wanted);
    }
}

/// Why [`Wave::flood`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pause {
    LevelDone,
    OutOfVisits,
    Halted,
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
    touched: TileList,
    /// Every tile visited, for clearing.
    used: TileList,
    level: usize,
    visits: usize,
    next_report: usize,
}

/// The parts of a [`Wave`] that a step changes.
struct Cells<'a> {
    tiles: &'a mut [Tile],
    notes: &'a mut [[u64; 2]],
}

impl Cells<'_> {
    #[inline(always)]
    fn note(&mut self, tile: usize, cells: u64, value: usize) {
        let [low, high] = &mut self.notes[tile];
        *low |= cells & (value as u64 & 1).wrapping_neg();
        *high |= cells & (value as u64 >> 1 & 1).wrapping_neg();
    }

    /// Reaches `cells` by a step to `side`. True if the tile must now be queued.
    #[inline(always)]
    fn offer<N: Notes>(&mut self, tile: usize, cells: u64, side: Side) -> bool {
        let Tile { seen, waiting, .. } = &mut self.tiles[tile];
        let fresh = cells & !*seen;
        let woken = (*waiting == 0) & (fresh != 0);
        *seen |= fresh;
        *waiting |= fresh;
        if N::PARENTS {
            self.note(tile, fresh, side as usize);
        }
        woken
    }
}

impl Wave {
    /// Forgets the last search.
    fn reset<N: Notes>(&mut self, tiling: Tiling) -> Result<(), Error> {
        let (len, notes) = (tiling.len(), if N::LEVELS || N::PARENTS { tiling.len() } else { 0 });
        if (self.tiles.len(), self.notes.len()) == (len, notes) {
            for &tile in
                self.used.tiles[..self.used.len].iter().chain(&self.queue.tiles[..self.queue.len])
            {
                self.tiles[tile as usize] = Tile::zeroed();
                self.notes.get_mut(tile as usize).map(std::mem::take);
            }
        } else {
            (self.touched, self.used) = (TileList::with_room(len)?, TileList::with_room(len)?);
            self.queue = TileList::with_room(2 * len)?;
            (self.tiles, self.notes) = (Buffer::zeroed(len)?, Buffer::zeroed(notes)?);
        }
        (self.queue.len, self.touched.len, self.used.len, self.head) = (0, 0, 0, 0);
        (self.level, self.visits, self.next_report, self.in_order) = (0, 0, 0, 0);
        Ok(())
    }

    /// Adds sources, before the first flood.
    fn seed(&mut self, tile: usize, cells: u64) {
        if (Cells { tiles: &mut self.tiles, notes: &mut [] }).offer::<Nothing>(
            tile,
            cells,
            Side::Right,
        ) {
            self.queue.tiles[self.queue.len] = tile as u32;
            self.queue.len += 1;
        }
    }

    #[inline]
    fn queued(&self) -> &[u32] {
        &self.queue.tiles[self.head..self.queue.len]
    }

    /// Reports now and then. A tile is visited a few times, so the total is only an estimate.
    #[inline]
    fn report(&mut self, monitor: &Monitor) -> Result<(), Error> {
        if self.visits < self.next_report {
            return Ok(());
        }
        self.next_report = self.visits + VISITS_PER_REPORT;
        monitor.report(Stage::Searching, self.used.len, self.tiles.len())
    }

    /// Follows free steps for up to `visits` tiles, or until `halt` accepts a tile's new cells.
    #[inline(always)]
    fn flood<N: Notes>(
        &mut self,
        steps: &impl Steps,
        target: Place,
        visits: usize,
        halt: impl Fn(usize, u64) -> bool,
    ) -> Pause {
        let tiling = steps.tiling();
        let mut cells = Cells { tiles: &mut self.tiles, notes: &mut self.notes };
        let (mut queue, mut touched, mut used) =
            (self.queue.appender(), self.touched.appender(), self.used.appender());
        let (mut head, mut remaining) = (self.head, visits);
        let pause = loop {
            if head == queue.len {
                break Pause::LevelDone;
            }
            if remaining == 0 {
                break Pause::OutOfVisits;
            }
            remaining -= 1;
            let in_order = head < self.in_order;
            let tile = queue.tiles[if in_order { head } else { queue.len - 1 }] as usize;
            (head, queue.len) =
                if in_order { (head + 1, queue.len) } else { (head, queue.len - 1) };

            let (Tile { seen, waiting, front }, free) = (cells.tiles[tile], steps.free(tile));
            let enterable = each_side!(side => free.entered_within(side) & !seen);
            let reached = flood(waiting, enterable);
            cells.tiles[tile] = Tile { seen: seen | reached, waiting: 0, front: front | reached };
            touched.push_if(front == 0, tile);
            used.push_if(seen == waiting, tile);
            if N::LEVELS {
                cells.note(tile, reached, self.level);
            }
            if N::PARENTS {
                let mut orphans = reached & !waiting;
                for side in Side::ALL {
                    let children = side.within(reached) & enterable[side as usize] & orphans;
                    cells.note(tile, children, side as usize);
                    orphans &= !children;
                }
            }
            let landed = each_side!(side => {
                let next = tiling.beside(tile, side);
                side.across(reached & free.leave[side as usize]) & steps.free(next).enter[side as usize] & !cells.tiles[next].seen
            });
            if landed[0] | landed[1] | landed[2] | landed[3] != 0 {
                let woken = each_side!(side => cells.offer::<N>(tiling.beside(tile, side), landed[side as usize], side));
                if in_order {
                    each_side!(side => queue.push_if(woken[side as usize], tiling.beside(tile, side)));
                } else {
                    for side in tiling.place(tile).sides_toward(target) {
                        queue.push_if(woken[side as usize], tiling.beside(tile, side));
                    }
                }
            }
            if halt(tile, reached) {
                break Pause::Halted;
            }
        };
        (self.queue.len, self.touched.len, self.used.len) = (queue.len, touched.len, used.len);
        self.head = head;
        self.visits += visits - remaining;
        pause
    }

    /// Starts the next level, with one paid step from this one. False if that reaches nothing new.
    #[inline(always)]
    fn advance<N: Notes>(&mut self, steps: &impl Steps) -> bool {
        let tiling = steps.tiling();
        let mut cells = Cells { tiles: &mut self.tiles, notes: &mut self.notes };
        let mut queue = Appender { tiles: &mut self.queue.tiles, len: 0 };
        for &tile in &self.touched.tiles[..self.touched.len] {
            let tile = tile as usize;
            let (front, any) = (std::mem::take(&mut cells.tiles[tile].front), steps.any(tile));
            let landed = each_side!(side => side.within(front) & any.entered_within(side));
            let woken = if N::PARENTS {
                each_side!(side => cells.offer::<N>(tile, landed[side as usize], side))
                    .contains(&true)
            } else {
                cells.offer::<N>(tile, landed[0] | landed[1] | landed[2] | landed[3], Side::Right)
            };
            queue.push_if(woken, tile);
            each_side!(side => {
                let next = tiling.beside(tile, side);
                let landed = side.across(front & any.leave[side as usize]);
                queue.push_if(cells.offer::<N>(next, landed & steps.any(next).enter[side as usize], side), next);
            });
        }
        (self.queue.len, self.head, self.touched.len) = (queue.len, 0, 0);
        self.in_order = (4 * self.queue.len).min(self.tiles.len());
        self.level += 1;
        self.queue.len > 0
    }

    /// Goes from level to level until `halt` accepts a tile's new cells: false if it never does.
    fn run<N: Notes>(
        &mut self,
        steps: &impl Steps,
        target: Place,
        monitor: &Monitor,
        halt: impl Fn(usize, u64) -> bool,
    ) -> Result<bool, Error> {
        loop {
            self.report(monitor)?;
            match self.flood::<N>(steps, target, VISITS_PER_REPORT, &halt) {
                Pause::Halted => return Ok(true),
                Pause::LevelDone if !self.advance::<N>(steps) => return Ok(false),
                _ => {}
            }
        }
    }
}
