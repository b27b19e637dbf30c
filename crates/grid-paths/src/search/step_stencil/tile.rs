//! A square of the grid, copied into the one form that the inner loop reads.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::Simd;
use grid_core::internal::{Buffer, Element, low_bits, ones, pack_word, simd};
use grid_core::{Cell, Error, Shape, ValuesView, dispatch, with_view};

use super::block::{BLOCK, BLOCKS, Block};
use super::geodesic_planes::{self, LengthPlane};
use super::layout::{HALO, LEN, LocalIndex, SIDE, STRIDE, extent};
use crate::collections::prefetch::prefetch;
use crate::model::cost::CostModel;
use crate::model::cracks::{Cracks, has_contrast, is_crack};
use crate::model::problem::Problem;

/// What most problems lack, and so lies apart from a tile.
#[derive(Default)]
pub(super) struct Extras {
    /// Those of the tile and its halo, if the problem has slopes.
    pub(super) heights: Buffer<[f64; LEN]>,
    /// Empty unless the lengths of steps differ along a row.
    pub(super) lengths: Buffer<LengthPlane>,
}

impl Extras {
    /// Becomes those of the tile at `origin`.
    pub(super) fn load(&mut self, problem: &Problem<'_>, origin: Cell) -> Result<(), Error> {
        let CostModel { slopes, geodesics, .. } = problem.cost_model;
        if let Some(slopes) = slopes {
            if self.heights.is_empty() {
                self.heights = Buffer::zeroed(1)?;
            }
            widen(slopes.heights, origin, &mut self.heights[0]);
        }
        if let Some(geodesics) = geodesics.filter(|it| !it.vary_by_row_alone()) {
            if self.lengths.is_empty() {
                self.lengths = Buffer::zeroed(problem.neighbourhood.moves.count() / 2)?;
            }
            geodesic_planes::measure(&geodesics.centres, origin, &mut self.lengths);
        }
        Ok(())
    }
}

/// It asks for no more alignment, as the allocator would then write every zero of a slab.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    /// Infinite until a cell is reached. The halo has only what this tile has offered its neighbours.
    pub(super) costs: [f64; LEN],
    /// Anything, where no legal step leads.
    pub(super) rates: [f64; LEN],
    /// Which steps, by way, are legal from each cell. The halo and blocked cells have none, and none
    /// passes a crack.
    pub(super) steps: [u16; LEN],
    /// For each block, the cells from which some step is illegal.
    pub(super) hindered: [u64; BLOCKS],
}

impl Tile {
    /// Becomes the tile at `origin`, with no cell reached.
    pub(super) fn load(&mut self, problem: &Problem<'_>, origin: Cell) {
        let shape = problem.shape();
        let used = (extent(shape, origin).0.next_multiple_of(BLOCK) + 2 * HALO) * STRIDE;
        let CostModel { rates, range, cracks, .. } = problem.cost_model;
        dispatch!(simd::level(), _ => {
            self.find_steps(problem, origin, used);
            self.costs[..used].fill(f64::INFINITY);
        });
        if let Some(cracks) = cracks {
            self.close_cracks(cracks, origin);
        }
        match rates {
            Some(rates) if cracks.is_some_and(|cracks| cracks.reads(rates)) => {}
            Some(rates) => widen(rates, origin, &mut self.rates),
            None => self.rates[..used].fill(range.lowest),
        }

        dispatch!(simd::level(), simd => self.find_hindered(simd, problem.neighbourhood.moves.count(), used));
    }

    #[inline(always)]
    fn find_steps(&mut self, problem: &Problem<'_>, origin: Cell, used: usize) {
        let (blocked, shape) = (problem.blocked, problem.shape());
        let mut words = [[0; STRIDE.div_ceil(64)]; STRIDE];
        for (row, cols, first) in covered_rows(shape, origin) {
            for (word, bits) in words[first / STRIDE].iter_mut().enumerate() {
                *bits = !blocked.bits(row * shape.cols() + cols.start + 64 * word);
            }
        }
        self.steps[..used].fill(0);
        let last = low_bits(STRIDE % 64);
        let is_inside = origin.col > 0 && origin.col + SIDE + HALO <= shape.cols();
        if is_inside && words.iter().all(|&[left, right, rest]| left & right & (rest | !last) == !0)
        {
            let rows = self.steps.chunks_mut(STRIDE).skip(HALO).take(SIDE);
            return rows.for_each(|row| {
                row[HALO..][..SIDE].fill(every_step(problem.neighbourhood.moves.count()))
            });
        }
        let mut open = [0; LEN];
        for (_, cols, first) in covered_rows(shape, origin) {
            for (bytes, bits) in
                open[first..][..cols.len()].chunks_mut(64).zip(words[first / STRIDE])
            {
                unpack(bits, bytes);
            }
        }
        for (way, &step) in problem.neighbourhood.offsets().iter().enumerate() {
            // A footprint has at most five cells besides the one that the step leaves.
            let (mut footprint, mut count, centre) =
                ([HALO * STRIDE + HALO; 6], 1, Cell::new(HALO, HALO));
            problem.neighbourhood.for_footprint(centre, step.from(centre), |cell| {
                (footprint[count], count) = (cell.row * STRIDE + cell.col, count + 1);
            });
            for top in (0..used - 2 * HALO * STRIDE).step_by(STRIDE) {
                let mut legal = [u8::MAX; SIDE];
                for &first in &footprint[..count] {
                    legal
                        .iter_mut()
                        .zip(&open[top + first..][..SIDE])
                        .for_each(|(legal, open)| *legal &= open);
                }
                let steps = &mut self.steps[top + HALO * STRIDE + HALO..][..SIDE];
                steps
                    .iter_mut()
                    .zip(legal)
                    .for_each(|(steps, legal)| *steps |= legal as i8 as u16 & 1 << way);
            }
        }
    }

    #[inline(always)]
    fn find_hindered<S: Simd>(&mut self, simd: S, moves: usize, used: usize) {
        let every_step = every_step(moves);
        for block in
            Block::own().take_while(|block| usize::from(block.local(0)) + HALO * STRIDE < used)
        {
            let mut steps = [[0; BLOCK]; BLOCK];
            for (steps, row) in
                steps.iter_mut().zip(self.steps[usize::from(block.local(0))..].chunks(STRIDE))
            {
                steps.copy_from_slice(&row[..BLOCK]);
            }
            self.hindered[block.0] =
                pack_word(simd, steps.as_flattened(), |&steps| steps != every_step);
        }
    }

    /// Makes illegal the steps that pass a crack. It leaves its own rates in the tile, with NaN for walls.
    fn close_cracks(&mut self, Cracks { rates, walls, wrap }: Cracks<'_>, origin: Cell) {
        let (shape, Self { rates: plain, steps, .. }) = (walls.shape(), self);
        let (rows, cols) = extent(shape, origin);
        if origin.row.min(origin.col) == 0
            || origin.row + SIDE + HALO > shape.rows()
            || origin.col + SIDE + HALO > shape.cols()
        {
            plain[..(rows + 2 * HALO) * STRIDE].fill(f64::NAN);
        }
        widen(rates, origin, plain);
        for (row, cols, first) in covered_rows(shape, origin).filter(|_| !walls.words().is_empty())
        {
            for start in (0..cols.len()).step_by(64) {
                let bits = walls.bits(row * shape.cols() + cols.start + start)
                    & low_bits(cols.len() - start);
                ones(bits).for_each(|bit| plain[first + start + bit] = f64::NAN);
            }
        }
        if wrap.is_near(origin, HALO)
            || wrap.is_near(Cell::new(origin.row + rows, origin.col + cols), HALO)
        {
            // The cells across the seam have a say too.
            for (row, col) in
                (0..rows + 2 * HALO).flat_map(|row| (0..cols + 2 * HALO).map(move |col| (row, col)))
            {
                if plain[row * STRIDE + col].is_nan() {
                    let cell = wrap.moved(
                        origin,
                        row as isize - HALO as isize,
                        col as isize - HALO as isize,
                    );
                    plain[row * STRIDE + col] =
                        rates.get(cell).filter(|_| !walls.contains(cell)).unwrap_or(f64::NAN);
                }
            }
        }
        // Corners go by the cell above them and to their left.
        let (first, last) =
            ((HALO - 1) * STRIDE + HALO - 1, (rows + HALO - 1) * STRIDE + cols + HALO - 1);
        dispatch!(simd::level(), simd => {
            for start in (first..=last).step_by(64) {
                let [above, below] = [start, start + STRIDE].map(|at| &plain[at..][..65]);
                let mut contrasts = [false; 64];
                for (at, contrast) in contrasts.iter_mut().enumerate() {
                    *contrast = has_contrast([[above[at], above[at + 1]], [below[at], below[at + 1]]]);
                }
                let corners = pack_word(simd, &contrasts, |&contrast| contrast) & low_bits(last + 1 - start);
                for corner in ones(corners).map(|bit| start + bit) {
                    let around = &plain[corner - STRIDE - 1..][..3 * STRIDE + 4];
                    let window = std::array::from_fn(|row| std::array::from_fn(|col| around[row * STRIDE + col]));
                    let closed = u16::from(is_crack(&window));
                    // The ways are those of `OFFSETS`.
                    for (cell, way) in [(0, 4), (STRIDE + 1, 5), (1, 6), (STRIDE, 7)] {
                        steps[corner + cell] &= !(closed << way);
                    }
                }
            }
        });
    }

    /// Asks for all that the sweeps of `block` will read.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S, block: Block) {
        let corner = usize::from(block.local(0)) - STRIDE - 1;
        for first in (0..BLOCK + 2).map(|row| corner + row * STRIDE) {
            for local in [first, first + BLOCK] {
                prefetch(simd, &self.costs, local);
                prefetch(simd, &self.rates, local);
            }
        }
    }

    /// The one way on from `local` for a route that came by step `way`, if there is just one.
    #[inline(always)]
    pub(super) fn only_way_on(&self, local: LocalIndex, way: usize) -> Option<usize> {
        let onward = self.steps[usize::from(local)] & !(1 << (way ^ 1));
        onward.is_power_of_two().then(|| onward.trailing_zeros() as usize)
    }
}

#[inline(always)]
pub(super) fn every_step(moves: usize) -> u16 {
    u16::MAX >> (16 - moves)
}

/// Each row of the grid that a tile and its halo cover, with the columns and the first local index.
#[inline(always)]
fn covered_rows(shape: Shape, origin: Cell) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
    let around =
        |first: usize, len: usize| first.saturating_sub(HALO)..len.min(first + SIDE + HALO);
    let cols = around(origin.col, shape.cols());
    around(origin.row, shape.rows()).map(move |row| {
        (row, cols.clone(), (row + HALO - origin.row) * STRIDE + cols.start + HALO - origin.col)
    })
}

/// Copies what the tile at `origin` and its halo cover of `source`.
pub(super) fn widen(source: ValuesView<'_>, origin: Cell, wide: &mut [f64; LEN]) {
    #[inline(always)]
    fn widen_row<T: Element>(source: &[T], wide: &mut [f64]) {
        wide.iter_mut().zip(source).for_each(|(wide, value)| *wide = value.to_f64());
    }
    dispatch!(simd::level(), _ => {
        for (row, cols, first) in covered_rows(source.shape(), origin) {
            with_view!(source, source => widen_row(&source.row(row)[cols], &mut wide[first..]));
        }
    });
}

/// Turns each bit into a byte of zeros or ones.
#[inline(always)]
fn unpack(bits: u64, bytes: &mut [u8]) {
    if bits == u64::MAX {
        return bytes.fill(u8::MAX);
    }
    for (place, byte) in bytes.iter_mut().enumerate() {
        *byte = ((bits >> place & 1) as u8).wrapping_neg();
    }
}
