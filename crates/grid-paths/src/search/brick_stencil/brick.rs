//! A box of a volume, with a *halo* of one cell around it.

use bytemuck::Zeroable;
use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use grid_core::internal::{Element, low_bits, ones};
use grid_core::{Cell, Corners, GridView, Moves, with_view};

use crate::model::cube;
use crate::model::outcome::Reached;
use crate::model::problem::Problem;
use crate::search::delta_stepping::Tile;

/// The cells along each axis, without the halo and with it.
pub(super) const SIDE: usize = 16;
pub(super) const PADDED: usize = SIDE + 2;
pub(super) const CELLS: usize = PADDED.pow(3);
/// From a cell back to the first of its cube.
const CORNER: usize = PADDED * PADDED + PADDED + 1;

/// A cell's position among those of a brick and its halo.
pub(super) type Local = u16;

/// For each cell of a cube, the positions from its first.
const SHIFTS: [Local; 32] = {
    let (mut shifts, mut way) = ([0; 32], 0);
    while way < cube::CELLS {
        shifts[way] = ((way / 9 * PADDED + way / 3 % 3) * PADDED + way % 3) as Local;
        way += 1;
    }
    shifts
};

/// Each list of cells has room for a vector that reaches past its end.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Brick {
    /// In the halo, the least that has been offered.
    pub(super) costs: [f64; CELLS + 1],
    /// NaN where no step may go.
    pub(super) rates: [f64; CELLS + 1],
    /// Infinite in the halo, whose cells are never due.
    pub(super) potentials: [f64; CELLS],
    /// For each row, the cells that are inside the map and not blocked.
    open: [u64; PADDED * PADDED],
    /// Whether a blocked cell may lie in the footprint of a step between open ones.
    has_corners: bool,
    /// The cells that wait for a later visit.
    pub(super) listed: [Local; CELLS + 1],
    pub(super) count: usize,
    /// Which lists each cell is in.
    pub(super) flags: [u8; CELLS],
}

/// The position of `cell` in its own brick.
#[inline(always)]
pub(super) fn local_of(cell: Cell) -> usize {
    cell.axes().iter().fold(0, |local, at| local * PADDED + at % SIDE + 1)
}

/// The cell at `local` in the brick of this `origin`. Before a first cell, it is outside any grid.
#[inline(always)]
pub(super) fn cell_at(origin: Cell, local: usize) -> Cell {
    let (at, within) =
        (origin.axes(), [local / (PADDED * PADDED), local / PADDED % PADDED, local % PADDED]);
    origin.with_axes([0, 1, 2].map(|axis| (at[axis] + within[axis]).wrapping_sub(1)))
}

/// The position of number `way` of the cube around `local`.
#[inline(always)]
pub(super) fn beside(local: usize, way: usize) -> usize {
    local - CORNER + usize::from(SHIFTS[way % 32])
}

/// The nine rows of the cube around `local`. The last lane of each is of no use.
#[inline(always)]
pub(super) fn rows_around<S: Simd>(
    simd: S,
    values: &[f64],
    local: usize,
) -> impl Fn(usize) -> f64x4<S> {
    let cube = values[local - CORNER..].first_chunk::<{ 2 * CORNER + 2 }>().expect("it has a halo");
    #[inline(always)]
    move |row| f64x4::from_slice(simd, &cube[usize::from(SHIFTS[3 * row])..][..4])
}

/// The lengths of the steps to each row of a cube, with NaN where there is none.
pub(super) fn lengths(problem: &Problem<'_>) -> [[f64; 4]; 9] {
    let mut lengths = [[f64::NAN; 4]; 9];
    for way in ones(cube::steps(problem.neighbourhood.moves).into()) {
        lengths[way / 3][way % 3] = problem.neighbourhood.take(way, Cell::in_slice(1, 1, 1)).1;
    }
    lengths
}

/// Gives `visit` each row of the brick at `origin` that is inside the map, halo included: the position of
/// its first cell that is, that cell, and how many are.
pub(super) fn for_rows(
    problem: &Problem<'_>,
    origin: Cell,
    mut visit: impl FnMut(usize, Cell, usize),
) {
    let (shape, skipped) = (problem.shape(), usize::from(origin.col == 0));
    for local in (skipped..CELLS).step_by(PADDED) {
        let first = cell_at(origin, local);
        if shape.contains(first) {
            visit(local, first, (PADDED - skipped).min(shape.cols() - first.col));
        }
    }
}

/// Copies the `values` along a row from `first` on.
#[inline(always)]
pub(super) fn widen<T: Element>(values: GridView<'_, T>, first: Cell, row: &mut [f64]) {
    let values = &values.row(values.shape().stacked_row(first))[first.col..];
    row.iter_mut().zip(values).for_each(|(wide, value)| *wide = value.to_f64());
}

impl Brick {
    /// Copies the rates and the blocked cells around `origin`, and makes every cost infinite.
    pub(super) fn load(&mut self, problem: &Problem<'_>, origin: Cell) {
        let (model, mut any_blocked) = (&problem.cost_model, false);
        self.costs.fill(f64::INFINITY);
        self.rates.fill(f64::NAN);
        self.open.fill(0);
        for_rows(problem, origin, |local, first, len| {
            let rates = &mut self.rates[local..local + len];
            match model.rates {
                Some(values) => with_view!(values, values => widen(values, first, rates)),
                None => rates.fill(model.range.lowest),
            }
            let blocked = problem.blocked.bits(problem.shape().index(first)) & low_bits(len);
            ones(blocked).for_each(|col| rates[col] = f64::NAN);
            self.open[local / PADDED] = (!blocked & low_bits(len)) << (local % PADDED);
            any_blocked |= blocked != 0;
        });
        let (moves, corners) = (problem.neighbourhood.moves, problem.neighbourhood.corners);
        self.has_corners = any_blocked && corners == Corners::Avoid && moves != Moves::Six;
    }

    /// Those of the `ways` from `local` that cut no corner, if that is asked for.
    #[inline(always)]
    pub(super) fn legal(&self, local: usize, ways: u32) -> u32 {
        if !self.has_corners {
            return ways;
        }
        let (first, col) = ((local - CORNER) / PADDED, (local - CORNER) % PADDED);
        let row =
            |row: usize| (self.open[first + row / 3 * PADDED + row % 3] >> col) as u32 & 0b111;
        ways & cube::legal(
            (0..9).fold(0, |open, at| open | row(at) << (3 * at)),
            Moves::TwentySix,
            Corners::Avoid,
        )
    }
}

impl Tile for Brick {
    const SLICES: usize = SIDE;
    const ROWS: usize = SIDE;
    const COLS: usize = SIDE;
    type State = ();
    /// A ring of the cells that are due.
    type Scratch = [Local; CELLS.next_power_of_two()];
    type Offer = Reached;

    #[inline(always)]
    fn row(&self, slice: usize, row: usize) -> &[f64] {
        &self.costs[local_of(Cell::in_slice(slice, row, 0))..][..SIDE]
    }

    #[inline(always)]
    fn row_mut(&mut self, slice: usize, row: usize) -> &mut [f64] {
        &mut self.costs[local_of(Cell::in_slice(slice, row, 0))..][..SIDE]
    }

    fn waiting(&self, (): &(), origin: Cell) -> impl Iterator<Item = Reached> {
        let locals = self.listed[..self.count].iter().map(|&local| usize::from(local));
        locals.map(move |local| Reached { cell: cell_at(origin, local), cost: self.costs[local] })
    }
}
