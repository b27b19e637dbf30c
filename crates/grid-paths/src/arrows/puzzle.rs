//! Four-way arrows in the form that the wavefront reads.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;
use grid_core::internal::{Buffer, low_bits, pack_word};
use grid_core::{Cell, Error, GridView, Mask, Number, ValuesView, with_view};

use crate::kernel::tiles::{Planes, Tiling, word_of};
use crate::kernel::wave::{Gates, Steps};

/// By tile: the open cells, those whose arrow lies along a row, those whose arrow lies along a
/// column, and those whose arrow points left or up.
pub(super) struct Puzzle {
    tiling: Tiling,
    tiles: Buffer<[u64; 4]>,
}

impl Puzzle {
    /// `None` if an open cell holds no arrow, and is not a 0 in one of the `pits`.
    pub(super) fn new(
        values: ValuesView<'_>,
        walls: &Mask,
        pits: &[Cell],
    ) -> Result<Option<Self>, Error> {
        let (tiling, other) = (Tiling::new(walls.shape()), &AtomicBool::new(false));
        let tiles =
            with_view!(values, values => tiling.build(&FromValues { values, walls, pits, other }))?;
        Ok((!other.load(Ordering::Relaxed)).then_some(Self { tiling, tiles }))
    }
}

impl Steps for Puzzle {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[inline(always)]
    fn any(&self, tile: usize) -> Gates {
        let [open, ..] = self.tiles[tile];
        Gates { leave: [open; 4], enter: [open; 4] }
    }

    #[inline(always)]
    fn free(&self, tile: usize) -> Gates {
        let [open, level, upright, back] = self.tiles[tile];
        Gates {
            leave: [level & !back, level & back, upright & !back, upright & back],
            enter: [open; 4],
        }
    }
}

struct FromValues<'a, T> {
    values: GridView<'a, T>,
    walls: &'a Mask,
    pits: &'a [Cell],
    /// Set on meeting a value that is no code.
    other: &'a AtomicBool,
}

impl<T: Number> FromValues<'_, T> {
    #[cold]
    fn check_pits(&self, row: usize, word: usize, mut arrowless: u64) {
        for pit in self.pits.iter().filter(|pit| (pit.row, pit.col / 64) == (row, word)) {
            arrowless &=
                !(u64::from(self.values.get(*pit) == Some(&T::default())) << (pit.col % 64));
        }
        if arrowless != 0 {
            self.other.store(true, Ordering::Relaxed);
        }
    }
}

impl<T: Number> Planes<4> for FromValues<'_, T> {
    #[inline(always)]
    fn words<S: Simd>(&self, simd: S, row: usize, word: usize) -> [u64; 4] {
        let values = word_of(self.values.row(row), word);
        let open = !self.walls.row_word(row, word) & low_bits(values.len());
        let right = pack_word(simd, values, |&value| value == T::from_f64(1.0));
        let left = pack_word(simd, values, |&value| value == T::from_f64(2.0));
        let down = pack_word(simd, values, |&value| value == T::from_f64(3.0));
        let up = pack_word(simd, values, |&value| value == T::from_f64(4.0));
        let arrowless = open & !(right | left | down | up);
        if arrowless != 0 {
            self.check_pits(row, word, arrowless);
        }
        [open, open & (right | left), open & (down | up), left | up]
    }
}
