//! A grid cut into tiles of 8×8 bits. A front of any direction crosses a tile in a few steps,
//! where it would spend 64 in a word that lay along a row.

mod bits;
mod codes;

use fearless_simd::{Simd, dispatch};
use grid_core::internal::{Buffer, PARALLEL_CELLS, for_each, low_bits, simd};
use grid_core::{Cell, Error, Mask, Shape};

pub(crate) use self::bits::{Side, each_side, first_cols, first_rows, flood, rows_to_tiles};
pub(crate) use self::codes::codes_equal;

/// Numbers a grid's tiles, row by row, inside a ring of unused ones. The ring spares the kernels
/// every test for an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub(crate) shape: Shape,
    stride: usize,
    /// 2⁶⁴ / `stride`, rounded up: multiplying by it divides any 32-bit number exactly.
    inverse_stride: u64,
}

/// A tile's row and column among the tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) col: usize,
}

impl Place {
    #[inline(always)]
    pub(crate) fn of(cell: Cell) -> Self {
        Self { row: cell.row / 8, col: cell.col / 8 }
    }

    #[inline(always)]
    pub(crate) fn first_cell(self) -> Cell {
        Cell::new(8 * self.row, 8 * self.col)
    }

    /// The cell of this tile's `bit`.
    #[inline(always)]
    pub(crate) fn cell(self, bit: u32) -> Cell {
        Cell::new(8 * self.row + bit as usize / 8, 8 * self.col + bit as usize % 8)
    }

    /// The sides, from the one that leads farthest from `target` to the one that leads nearest.
    #[inline(always)]
    pub(crate) fn sides_toward(self, target: Self) -> [Side; 4] {
        let across = if target.col > self.col { Side::Right } else { Side::Left };
        let along = if target.row > self.row { Side::Down } else { Side::Up };
        let wide = target.col.abs_diff(self.col) > target.row.abs_diff(self.row);
        let (best, second) = if wide { (across, along) } else { (along, across) };
        [best.opposite(), second.opposite(), second, best]
    }
}

/// A cell's bit in its tile.
#[inline(always)]
pub(crate) fn bit_of(cell: Cell) -> u64 {
    1 << (cell.row % 8 * 8 + cell.col % 8)
}

/// What each row of 64 cells holds, as `N` masks.
pub(crate) trait Planes<const N: usize>: Sync {
    /// Columns `64 * word..` of `row`. Bits past the row's end are ignored.
    fn words<S: Simd>(&self, simd: S, row: usize, word: usize) -> [u64; N];
}

/// One plane: the cells that are not in a mask.
pub(crate) struct Outside<'a>(pub(crate) &'a Mask);

impl Planes<1> for Outside<'_> {
    #[inline(always)]
    fn words<S: Simd>(&self, _: S, row: usize, word: usize) -> [u64; 1] {
        [!self.0.row_word(row, word)]
    }
}

impl Tiling {
    pub(crate) fn new(shape: Shape) -> Self {
        // Twice an odd number, so that no column or diagonal of tiles crowds into a few cache sets.
        let stride = (shape.cols().div_ceil(8) + 3).next_multiple_of(4) - 2;
        Self { shape, stride, inverse_stride: u64::MAX / stride as u64 + 1 }
    }

    #[inline(always)]
    pub(crate) fn rows(self) -> usize {
        self.shape.rows().div_ceil(8)
    }

    #[inline(always)]
    pub(crate) fn cols(self) -> usize {
        self.shape.cols().div_ceil(8)
    }

    /// The number of tiles, the ring included.
    pub(crate) fn len(self) -> usize {
        (self.rows() + 2) * self.stride + 2
    }

    #[inline(always)]
    pub(crate) fn tile_at(self, place: Place) -> usize {
        (place.row + 1) * self.stride + place.col + 1
    }

    #[inline(always)]
    pub(crate) fn tile_of(self, cell: Cell) -> usize {
        self.tile_at(Place::of(cell))
    }

    /// A tile of the ring gets a place that [`Self::contains`] denies.
    #[inline(always)]
    pub(crate) fn place(self, tile: usize) -> Place {
        let from_first = (tile as u32).wrapping_sub(1);
        let row = ((u128::from(from_first) * u128::from(self.inverse_stride)) >> 64) as usize;
        Place {
            row: (row as u32).wrapping_sub(1) as usize,
            col: from_first as usize - row * self.stride,
        }
    }

    #[inline(always)]
    pub(crate) fn contains(self, place: Place) -> bool {
        place.row < self.rows() && place.col < self.cols()
    }

    #[inline(always)]
    pub(crate) fn beside(self, tile: usize, side: Side) -> usize {
        let apart = if matches!(side, Side::Right | Side::Left) { 1 } else { self.stride };
        if matches!(side, Side::Right | Side::Down) {
            tile.wrapping_add(apart)
        } else {
            tile.wrapping_sub(apart)
        }
    }

    /// Every tile's `N` planes, with none set in the ring or past the grid's edge.
    pub(crate) fn build<const N: usize>(
        self,
        planes: &impl Planes<N>,
    ) -> Result<Buffer<[u64; N]>, Error> {
        let mut tiles = Buffer::zeroed(self.len())?;
        self.for_each_row(
            &mut tiles,
            |row, tiles| dispatch!(simd::level(), simd => self.fill(simd, planes, row, tiles)),
        )?;
        Ok(tiles)
    }

    /// Calls `work` with the number and the tiles of each row of tiles, in parallel.
    pub(crate) fn for_each_row<T: Send>(
        self,
        tiles: &mut [T],
        work: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<(), Error> {
        let band_rows = PARALLEL_CELLS.div_ceil(8 * self.shape.cols());
        let bands = tiles[self.stride + 1..][..self.rows() * self.stride]
            .chunks_mut(band_rows * self.stride);
        for_each(self.shape.area(), bands.enumerate(), |(band, tiles)| {
            let rows = (band * band_rows..).zip(tiles.chunks_mut(self.stride));
            rows.for_each(|(row, tiles)| work(row, &mut tiles[..self.cols()]));
            Ok(())
        })
    }

    #[inline(always)]
    fn fill<S: Simd, const N: usize>(
        self,
        simd: S,
        planes: &impl Planes<N>,
        tile_row: usize,
        tiles: &mut [[u64; N]],
    ) {
        let rows = (self.shape.rows() - 8 * tile_row).min(8);
        for (word, tiles) in tiles.chunks_mut(8).enumerate() {
            let inside = low_bits(self.shape.cols() - 64 * word);
            let mut block = [[0; 8]; N];
            for row in 0..rows {
                for (plane, bits) in
                    block.iter_mut().zip(planes.words(simd, 8 * tile_row + row, word))
                {
                    plane[row] = bits & inside;
                }
            }
            for (plane, words) in block.into_iter().enumerate() {
                for (tile, bits) in tiles.iter_mut().zip(rows_to_tiles(words)) {
                    tile[plane] = bits;
                }
            }
        }
    }
}
