//! Lists of tiles that are added to without a branch.

use grid_core::Error;
use grid_core::internal::Buffer;

/// A list with room for all that can join it.
#[derive(Debug, Default)]
pub(super) struct TileList {
    tiles: Buffer<u32>,
    pub(super) len: usize,
}

/// A [`TileList`] borrowed for a loop, with its length in a register. The loop stores that back.
pub(super) struct Appender<'a> {
    pub(super) tiles: &'a mut [u32],
    pub(super) len: usize,
}

impl TileList {
    pub(super) fn with_room(room: usize) -> Result<Self, Error> {
        Ok(Self { tiles: Buffer::zeroed(room + 1)?, len: 0 })
    }

    pub(super) fn as_slice(&self) -> &[u32] {
        &self.tiles[..self.len]
    }

    #[inline(always)]
    pub(super) fn appender(&mut self) -> Appender<'_> {
        Appender { tiles: &mut self.tiles, len: self.len }
    }

    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, tile: usize) {
        self.tiles[self.len] = tile as u32;
        self.len += usize::from(wanted);
    }
}

impl Appender<'_> {
    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, tile: usize) {
        self.tiles[self.len] = tile as u32;
        self.len += usize::from(wanted);
    }
}
