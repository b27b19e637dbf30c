//! The cells that a route may not touch, in each form that a kernel reads.

use grid_core::internal::Buffer;
use grid_core::{Cell, Error, Mask};

use super::jump::JumpMap;
use super::regions::Regions;
use super::tiles::{Outside, Tiling, bit_of};
use crate::lazy::Lazy;

/// A mask of blocked cells, and what has been worked out from it so far.
#[derive(Debug)]
pub(crate) struct Layout {
    blocked: Mask,
    open_tiles: Lazy<Buffer<[u64; 1]>>,
    pub(super) jumps: JumpMap,
    /// Only where many queries repay them.
    pub(super) regions: Lazy<Regions>,
}

impl Layout {
    pub(crate) fn new(blocked: Mask) -> Self {
        Self {
            blocked,
            open_tiles: Lazy::default(),
            jumps: JumpMap::default(),
            regions: Lazy::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn blocked(&self) -> &Mask {
        &self.blocked
    }

    pub(crate) fn tiling(&self) -> Tiling {
        Tiling::new(self.blocked.shape())
    }

    pub(crate) fn open_tiles(&self) -> Result<&[[u64; 1]], Error> {
        Ok(self.open_tiles.get_or_make(|| self.tiling().build(&Outside(&self.blocked)))?)
    }

    /// Blocks or opens one cell, in constant time.
    pub(crate) fn set(&mut self, cell: Cell, blocked: bool) -> Result<(), Error> {
        if self.blocked.contains(cell) == blocked {
            return Ok(());
        }
        self.blocked.set(cell, blocked)?;
        let tile = self.tiling().tile_of(cell);
        if let Some(tiles) = self.open_tiles.get_mut() {
            tiles[tile][0] ^= bit_of(cell);
        }
        self.jumps.flip(cell);
        // Regions only ever rule routes out, and a new wall leaves those ruled out.
        if !blocked {
            self.regions.clear();
        }
        Ok(())
    }
}
