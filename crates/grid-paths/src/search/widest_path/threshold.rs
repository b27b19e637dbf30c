//! Compares a map with a floor, block by block.

use std::cmp::Ordering;

use fearless_simd::mask8x16;
use fearless_simd::prelude::*;
use grid_core::internal::{Wrap, low_bits, pack_word, simd};
use grid_core::{Cell, GridView, Number, dispatch, with_view};

use crate::bitboard::{BLOCK, Bit, BlockCoord, Board, Tiling};
use crate::model::capacity::{Capacities, Rank};
use crate::model::lipschitz::Bounds;
use crate::model::neighbourhood::Neighbourhood;

/// The map that a round floods: the open cells whose rank is `floor` or more.
#[derive(Clone, Copy)]
pub(super) struct Threshold<'a> {
    pub(super) capacities: &'a Capacities<'a>,
    pub(super) floor: Rank,
    pub(super) tiling: Tiling,
    /// Whether cells that share only a corner are joined.
    pub(super) diagonal: bool,
    pub(super) wrap: Wrap,
    bounds: Option<Bounds<'a>>,
}

impl<'a> Threshold<'a> {
    pub(super) fn new(
        capacities: &'a Capacities<'a>,
        neighbourhood: &Neighbourhood,
        floor: Rank,
    ) -> Self {
        Self {
            capacities,
            floor,
            tiling: Tiling::new(capacities.walls.shape()),
            diagonal: neighbourhood.slips_diagonally(),
            wrap: neighbourhood.wrap,
            bounds: capacities
                .lipschitz
                .map(|field| field.bounds(capacities.value_of(floor), BLOCK / 2)),
        }
    }

    /// Each cell of `block` that lies beside the seam, with each cell across it that it is joined to.
    pub(super) fn across_seam(&self, block: usize) -> impl Iterator<Item = (Bit, Cell)> + use<> {
        let (Self { wrap, diagonal, .. }, shape) = (*self, self.tiling.shape);
        let first = self.tiling.coord(block).first_cell();
        let size = [shape.rows().saturating_sub(first.row), shape.cols().saturating_sub(first.col)];
        let beside = wrap.near_cells(first, size.map(|len| len.min(BLOCK)), 1);
        beside.flat_map(move |cell| {
            wrap.across(shape, cell, diagonal).map(move |it| (Bit::of(cell), it))
        })
    }

    /// Fills a run of `blocks` along a row, from `first` on. No cell past the grid's edge is set.
    pub(super) fn fill(&self, first: BlockCoord, blocks: &mut [[Board; 1]]) {
        let first = first.first_cell();
        match self.capacities.values {
            Some(values) => with_view!(values, view => {
                dispatch!(simd::level(), simd => self.compare(simd, view, first, blocks))
            }),
            None => blocks.fill([[!0; BLOCK]]),
        }
        self.apply_grace_and_walls(first, blocks);
    }

    /// Compares blocks by their values alone. Reading those takes most of a search's time, so a block
    /// that its middle cell decides is not read.
    #[inline(always)]
    fn compare<S: Simd, T: Number>(
        &self,
        simd: S,
        values: GridView<'_, T>,
        first: Cell,
        blocks: &mut [[Board; 1]],
    ) {
        let [least, most] = self.capacities.values_at_least(values, self.floor);
        let is_open = move |&value: &T| (value >= least) & (value <= most);
        let last = values.shape().bottom_right();
        let middles = values.row(last.row.min(first.row + BLOCK / 2));
        for (col, [board]) in (first.col..).step_by(BLOCK).zip(blocks) {
            let middle = middles[last.col.min(col + BLOCK / 2)];
            *board = match self.bounds.and_then(|bounds| bounds.decide(middle.to_f64())) {
                Some(Ordering::Less) => [0; BLOCK],
                Some(_) => [!0; BLOCK],
                None => pack_block(simd, values, Cell::new(first.row, col), is_open),
            };
        }
    }

    fn apply_grace_and_walls(&self, first: Cell, blocks: &mut [[Board; 1]]) {
        let (Capacities { walls, grace, .. }, shape) = (*self.capacities, self.tiling.shape);
        let is_plain = grace.is_none() && walls.words().is_empty();
        for (col, [board]) in (first.col..).step_by(BLOCK).zip(blocks) {
            if is_plain && shape.contains(Cell::new(first.row + BLOCK - 1, col + BLOCK - 1)) {
                continue;
            }
            let (inside, outside) = board.split_at_mut(BLOCK.min(shape.rows() - first.row));
            outside.fill(0);
            for (row, cells) in (first.row..).zip(inside) {
                let open = !walls.bits(row * shape.cols() + col) & low_bits(shape.cols() - col);
                let below = open & u64::from(!*cells);
                let graced = grace.map_or(0, |grace| grace.among(Cell::new(row, col), below));
                *cells = (*cells | graced as u16) & open as u16;
            }
        }
    }
}

/// The cells that pass `test` in the block that starts at `first`.
#[inline(always)]
fn pack_block<S: Simd, T>(
    simd: S,
    values: GridView<'_, T>,
    first: Cell,
    test: impl Fn(&T) -> bool,
) -> Board {
    let mut board = Board::default();
    for (row, cells) in (first.row..values.shape().rows()).zip(&mut board) {
        let values = &values.row(row)[first.col..];
        *cells = match values.first_chunk::<BLOCK>() {
            Some(values) => {
                let mut lanes = [0i8; BLOCK];
                (0..BLOCK).for_each(|at| lanes[at] = -i8::from(test(&values[at])));
                mask8x16::from_slice(simd, &lanes).to_bitmask()
            }
            None => pack_word(simd, values, &test),
        } as u16;
    }
    board
}
