//! What each cell takes from a walker.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;
use grid_core::internal::{Buffer, Element, low_bits, pack_word};
use grid_core::{Cell, Error, GridView, Mask, Number, Role, ValuesView, with_view};

use crate::kernel::tiles::{Planes, Tiling, word_of};
use crate::kernel::wave::{Gates, Steps};

#[derive(Clone, Copy, Debug)]
pub(super) enum Damage<'a> {
    Values(ValuesView<'a>),
    /// 1 on these cells.
    Marks(&'a Mask),
}

impl<'a> Damage<'a> {
    pub(super) fn values(self) -> Option<ValuesView<'a>> {
        if let Self::Values(values) = self { Some(values) } else { None }
    }

    #[inline]
    pub(super) fn at(self, cell: Cell) -> f64 {
        match self {
            Self::Values(values) => with_view!(values, view => view[cell].to_f64()),
            Self::Marks(marks) => f64::from(marks.contains(cell)),
        }
    }

    /// Fails on the first cell outside `walls` that holds no damage.
    pub(super) fn check(self, walls: &Mask) -> Result<(), Error> {
        let Some(values) = self.values() else { return Ok(()) };
        let is_damage =
            |value: f64| (0.0..=(1u64 << 53) as f64).contains(&value) && value.fract() == 0.0;
        let bad =
            with_view!(values, view => Mask::matching(view, |value| !is_damage(value.to_f64())))?
                .difference(walls)?;
        bad.cells().next().map_or(Ok(()), |cell| {
            Err(Error::BadValue { cell, value: self.at(cell), role: Role::Damage })
        })
    }
}

/// Damages of 0 and 1, as tiles of the open cells and the harmless ones.
pub(super) struct Hurts {
    tiling: Tiling,
    tiles: Buffer<[u64; 2]>,
}

impl Hurts {
    /// `None` if an open cell holds anything but 0 or 1.
    pub(super) fn new(damage: Damage<'_>, walls: &Mask) -> Result<Option<Self>, Error> {
        let (tiling, other) = (Tiling::new(walls.shape()), &AtomicBool::new(false));
        let tiles = match damage {
            Damage::Values(values) => {
                with_view!(values, values => tiling.build(&FromValues { values, walls, other }))
            }
            Damage::Marks(marks) => tiling.build(&FromMarks { marks, walls }),
        }?;
        Ok((!other.load(Ordering::Relaxed)).then_some(Self { tiling, tiles }))
    }
}

impl Steps for Hurts {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[inline(always)]
    fn any(&self, tile: usize) -> Gates {
        let [open, _] = self.tiles[tile];
        Gates { leave: [open; 4], enter: [open; 4] }
    }

    #[inline(always)]
    fn free(&self, tile: usize) -> Gates {
        let [open, harmless] = self.tiles[tile];
        Gates { leave: [open; 4], enter: [harmless; 4] }
    }
}

struct FromValues<'a, T> {
    values: GridView<'a, T>,
    walls: &'a Mask,
    /// Set on meeting a value that is neither 0 nor 1.
    other: &'a AtomicBool,
}

impl<T: Number> Planes<2> for FromValues<'_, T> {
    #[inline(always)]
    fn words<S: Simd>(&self, simd: S, row: usize, word: usize) -> [u64; 2] {
        let values = word_of(self.values.row(row), word);
        let open = !self.walls.row_word(row, word) & low_bits(values.len());
        let zero = pack_word(simd, values, |&value| value == T::default());
        if open & !zero & !pack_word(simd, values, |&value| value == T::from_f64(1.0)) != 0 {
            self.other.store(true, Ordering::Relaxed);
        }
        [open, open & zero]
    }
}

struct FromMarks<'a> {
    marks: &'a Mask,
    walls: &'a Mask,
}

impl Planes<2> for FromMarks<'_> {
    #[inline(always)]
    fn words<S: Simd>(&self, _: S, row: usize, word: usize) -> [u64; 2] {
        let open = !self.walls.row_word(row, word);
        [open, open & !self.marks.row_word(row, word)]
    }
}
