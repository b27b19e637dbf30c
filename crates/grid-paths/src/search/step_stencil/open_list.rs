//! The cells of one tile whose costs have fallen since they were last expanded.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::block::{BLOCKS, Block, BlockCells};
use super::layout::LocalIndex;

/// The lowest bits of a block's key hold its number, so that the least key names its block.
const NUMBER: u64 = BLOCKS.next_power_of_two() as u64 - 1;
/// Lower keys are raised to this, as a CPU that is set to flush them to 0 would lose the number.
const LEAST_KEY: f64 = f64::MIN_POSITIVE;
const NO_KEY: u64 = f64::INFINITY.to_bits();

#[derive(Debug)]
pub(super) struct OpenList {
    cells: [u64; BLOCKS],
    /// The bits of each block's least key. Those of the border are never read.
    keys: [u64; BLOCKS],
    lowest: f64,
}

impl Default for OpenList {
    fn default() -> Self {
        Self { cells: [0; _], keys: [NO_KEY; _], lowest: f64::INFINITY }
    }
}

impl OpenList {
    /// Between visits, the least key that waits: infinite if none does.
    #[inline(always)]
    pub(super) fn lowest(&self) -> f64 {
        self.lowest
    }

    /// Adds cells of the tile or of its halo, of which the least has `key`. With none, it is infinite.
    #[inline(always)]
    pub(super) fn add(&mut self, BlockCells { block: Block(number), cells }: BlockCells, key: f64) {
        // The bits of positive keys are in the order of their values.
        let bits =
            key.to_bits().cast_signed().max(LEAST_KEY.to_bits().cast_signed()).cast_unsigned();
        self.cells[number] |= cells;
        self.keys[number] = self.keys[number].min(bits & !NUMBER | number as u64);
    }

    /// Removes the block that has the least key, if that is below `horizon`.
    #[inline(always)]
    pub(super) fn take_due<S: Simd>(&mut self, simd: S, horizon: f64) -> Option<BlockCells> {
        let mut least = [f64x4::splat(simd, f64::INFINITY); 4];
        for row in Block::own_rows() {
            for (least, keys) in least.iter_mut().zip(self.keys[row].chunks_exact(4)) {
                *least = least.min(f64x4::from_slice(simd, bytemuck::cast_slice(keys)));
            }
        }
        let bits = least[0].min(least[1]).min(least[2].min(least[3])).reduce_min().to_bits();
        self.lowest = f64::from_bits(bits & !NUMBER) - LEAST_KEY;
        (self.lowest < horizon).then(|| self.take(Block((bits & NUMBER) as usize)))
    }

    #[inline(always)]
    fn take(&mut self, block: Block) -> BlockCells {
        self.keys[block.0] = NO_KEY;
        BlockCells { block, cells: std::mem::take(&mut self.cells[block.0]) }
    }

    /// Removes the cells of the halo, which belong to other tiles.
    pub(super) fn take_halo(&mut self) -> impl Iterator<Item = LocalIndex> {
        Block::border().flat_map(|block| self.take(block).locals())
    }

    /// The tile's own cells that wait.
    pub(super) fn waiting(&self) -> impl Iterator<Item = LocalIndex> {
        Block::own().flat_map(|block| BlockCells { block, cells: self.cells[block.0] }.locals())
    }
}
