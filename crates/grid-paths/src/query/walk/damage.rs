//! What each cell takes from a walker.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;
use grid_core::internal::Element;
use grid_core::{Cell, Error, GridView, Mask, Number, Role, ValuesView, with_view};

use crate::bitboard::{BitPlanes, Bits, Boards, Planes, Tiling, codes_equal};
use crate::model::problem::WholeCosts;
use crate::query::bad_values::first_bad;
use crate::search::zero_one_bfs::{EdgeMasks, ZeroOneGraph};
use crate::solve::least_total::{CheckedCosts, ZeroOnePlanes};

#[derive(Clone, Copy, Debug)]
pub(super) struct Damage<'a>(pub(super) ValuesView<'a>);

impl Damage<'_> {
    #[inline]
    pub(super) fn at(self, cell: Cell) -> f64 {
        with_view!(self.0, view => view[cell].to_f64())
    }

    pub(super) fn total(self, cells: impl Iterator<Item = Cell>) -> f64 {
        with_view!(self.0, view => cells.map(|cell| view[cell].to_f64()).sum())
    }
}

impl WholeCosts for Damage<'_> {
    #[inline]
    fn step_cost(&self, _: Cell, to: Cell) -> f64 {
        self.at(to)
    }

    fn route_cost(&self, cells: impl Iterator<Item = Cell> + Clone) -> f64 {
        self.total(cells.skip(1))
    }
}

fn has_integers<T: Number>(_: GridView<'_, T>) -> bool {
    !T::IS_FLOAT
}

impl CheckedCosts for Damage<'_> {
    type Planes = DamagePlanes;

    fn check(&self, walls: &Mask) -> Result<(), Error> {
        let values = self.0;
        let is_damage = |value: f64| {
            (0.0..=(1u64 << 53) as f64).contains(&value) && (value as i64) as f64 == value
        };
        // The range is far quicker to find than each value is to test.
        if with_view!(values, view => has_integers(view))
            && values.range(walls)?.is_none_or(|range| range.into_iter().all(is_damage))
        {
            return Ok(());
        }
        let bad = first_bad(values, walls, |value| !is_damage(value), |_| false);
        bad.map_or(Ok(()), |cell| {
            Err(Error::BadValue { cell, value: self.at(cell), role: Role::Damage })
        })
    }

    fn planes(&self, walls: &Mask) -> Result<Option<DamagePlanes>, Error> {
        DamagePlanes::new(*self, walls)
    }

    fn as_rates(&self) -> Option<ValuesView<'_>> {
        Some(self.0)
    }
}

/// Damages of 0 and 1, as blocks of the open cells and the harmless ones.
pub(super) struct DamagePlanes {
    tiling: Tiling,
    blocks: Boards<2>,
}

impl DamagePlanes {
    /// `None` if an open cell holds anything but 0 or 1.
    fn new(damage: Damage<'_>, walls: &Mask) -> Result<Option<Self>, Error> {
        let (tiling, other) = (Tiling::new(walls.shape()), &AtomicBool::new(false));
        let blocks = Boards::build(tiling, &FromValues { values: damage.0, walls, other })?;
        Ok((!other.load(Ordering::Relaxed)).then_some(Self { tiling, blocks }))
    }
}

impl ZeroOnePlanes for DamagePlanes {
    fn graph(&self) -> impl ZeroOneGraph {
        DamageGraph(Planes { tiling: self.tiling, blocks: &self.blocks })
    }
}

#[derive(Clone, Copy)]
struct DamageGraph<'a>(Planes<'a, 2>);

impl ZeroOneGraph for DamageGraph<'_> {
    #[inline(always)]
    fn tiling(self) -> Tiling {
        self.0.tiling
    }

    #[inline(always)]
    fn open<S: Simd>(self, simd: S, block: usize) -> Bits<S> {
        self.0.get(simd, block, 0)
    }

    #[inline(always)]
    fn free<S: Simd>(self, simd: S, block: usize) -> EdgeMasks<S> {
        EdgeMasks { enter: [self.0.get(simd, block, 1); 4], ..EdgeMasks::all(simd) }
    }
}

struct FromValues<'a> {
    values: ValuesView<'a>,
    walls: &'a Mask,
    /// Set on meeting a value that is neither 0 nor 1.
    other: &'a AtomicBool,
}

impl BitPlanes<2> for FromValues<'_> {
    #[inline(always)]
    fn words<S: Simd>(&self, simd: S, row: usize, word: usize) -> [u64; 2] {
        let open = self.walls.open_word(row, word);
        let [zero, one] = codes_equal(simd, self.values, row, word, [0, 1]);
        if open & !(zero | one) != 0 {
            self.other.store(true, Ordering::Relaxed);
        }
        [open, open & zero]
    }
}
