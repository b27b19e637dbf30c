//! The tiles that both floods share.

use bytemuck::Zeroable;
use grid_core::Error;
use grid_core::internal::{Buffer, PARALLEL_CELLS};

use crate::gait::Gait;
use crate::kernel::relief::{Rank, Relief};
use crate::kernel::tiles::{Place, Side, Tiling};

/// Once this share of the map has been compared with the floor piece by piece, the rest is done in
/// one pass, which reads memory in order and on all threads.
const PIECEMEAL_SHARE: usize = 6;

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Tile {
    /// The cells at or above the floor of round `stamp`.
    pub(super) open: u64,
    /// What each flood has reached.
    pub(super) seen: [u64; 2],
    stamp: u32,
    /// Bit `end` is set if that flood's log holds the tile.
    pub(super) logged: u32,
}

/// A tile is compared with the floor only when a flood gets there.
#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub(super) tiles: Buffer<Tile>,
    stamp: u32,
    /// The tiles compared in this round.
    compared: usize,
}

/// One try of a floor.
pub(super) struct Round<'a> {
    pub(super) tiling: Tiling,
    pub(super) relief: &'a Relief<'a>,
    pub(super) floor: Rank,
    pub(super) diagonal: bool,
}

impl<'a> Round<'a> {
    pub(super) fn new(relief: &'a Relief<'a>, gait: &Gait, floor: Rank) -> Self {
        Self {
            tiling: Tiling::new(relief.walls.shape()),
            relief,
            floor,
            diagonal: gait.slips_diagonally(),
        }
    }
}

impl Sheet {
    pub(super) fn fit(&mut self, tiling: Tiling) -> Result<(), Error> {
        if self.tiles.len() != tiling.len() || self.stamp > u32::MAX / 2 {
            *self = Self { tiles: Buffer::zeroed(tiling.len())?, ..Self::default() };
        }
        Ok(())
    }

    pub(super) fn round<'a>(
        &mut self,
        relief: &'a Relief<'a>,
        gait: &Gait,
        floor: Rank,
    ) -> Round<'a> {
        (self.stamp, self.compared) = (self.stamp + 1, 0);
        Round::new(relief, gait, floor)
    }

    /// Brings `open` up to date in the tile at `index` and `place`.
    #[inline(always)]
    pub(super) fn refresh(
        &mut self,
        round: &Round<'_>,
        index: usize,
        place: Place,
    ) -> Result<(), Error> {
        if self.tiles[index].stamp == self.stamp { Ok(()) } else { self.compare(round, place) }
    }

    #[inline(never)]
    fn compare(&mut self, round: &Round<'_>, place: Place) -> Result<(), Error> {
        let (tiling, stamp) = (round.tiling, self.stamp);
        let compare_eight = |first: Place, tiles: &mut [Tile]| {
            for (tile, open) in
                tiles.iter_mut().zip(round.relief.tiles_at_least(first.first_cell(), round.floor))
            {
                (tile.open, tile.stamp) = (open, stamp);
            }
        };
        self.compared += 8;
        if self.compared > tiling.len().max(PARALLEL_CELLS / 16) / PIECEMEAL_SHARE {
            return tiling.for_each_row(&mut self.tiles, |row, tiles| {
                let stale =
                    tiles.chunks_mut(8).enumerate().filter(|(_, tiles)| tiles[0].stamp != stamp);
                stale.for_each(|(word, tiles)| compare_eight(Place { row, col: 8 * word }, tiles));
            });
        }
        let first = Place { col: place.col / 8 * 8, ..place };
        compare_eight(
            first,
            &mut self.tiles[tiling.tile_at(first)..][..(tiling.cols() - first.col).min(8)],
        );
        Ok(())
    }

    /// The cells of `tile` that flood `end` has reached, or is next to.
    #[inline(always)]
    pub(super) fn halo(&self, round: &Round<'_>, end: usize, tile: usize) -> u64 {
        let (below, above) =
            (round.tiling.beside(tile, Side::Down), round.tiling.beside(tile, Side::Up));
        let (tiles, wide) = (&*self.tiles, widened(&self.tiles, end, tile));
        let [own, below, above] = match round.diagonal {
            true => [wide, widened(tiles, end, below), widened(tiles, end, above)],
            false => [tiles[tile].seen[end], tiles[below].seen[end], tiles[above].seen[end]],
        };
        wide | Side::Down.neighbours(own, below) | Side::Up.neighbours(own, above)
    }
}

/// The cells of `tile` that flood `end` has reached, or is beside in their row.
#[inline(always)]
fn widened(tiles: &[Tile], end: usize, tile: usize) -> u64 {
    let own = tiles[tile].seen[end];
    own | Side::Right.neighbours(own, tiles[tile + 1].seen[end])
        | Side::Left.neighbours(own, tiles[tile - 1].seen[end])
}
