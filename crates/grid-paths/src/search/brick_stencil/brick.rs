//! The part of a volume under a window, and the costs of its steps.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use grid_core::internal::{low_bits, simd};
use grid_core::{Corners, Moves, ValuesView, dispatch, with_view};

use crate::model::cost::Shares;
use crate::model::cube;
use crate::model::problem::Problem;
use crate::search::sweeps::{Vectors, widen_row};
use crate::search::tiles::{Frame, Run, Window};

/// The cells along each axis.
pub(super) const SIDE: usize = 16;
/// A *line* is a row of some slice.
pub(super) const LINES: usize = SIDE * SIDE;

pub(super) type Line<S> = Vectors<S, 2>;
pub(super) type Lines = [[f64; SIDE]; LINES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Brick {
    pub(super) costs: Lines,
    /// By line, a bit for each cell that is on the map and not blocked.
    pub(super) open: [u32; LINES],
    /// The other cells have any.
    pub(super) rates: Lines,
}

impl Window for Brick {
    const SIDES: [usize; 3] = [SIDE; 3];

    #[inline(always)]
    fn costs(&mut self) -> &mut [f64] {
        self.costs.as_flattened_mut()
    }
}

impl Brick {
    /// Copies the rates and the blocked cells. It says whether one of those may bar a step between open cells.
    pub(super) fn load(&mut self, problem: &Problem<'_>, frame: &Frame) -> bool {
        let mut any_blocked = false;
        self.open.fill(0);
        for_lines(problem.shape().rows(), frame, |line, row, cols| {
            let first = row * problem.shape().cols() + cols.first;
            let blocked = problem.blocked.bits(first) & low_bits(cols.len);
            self.open[line] = (cols.bits() ^ blocked << cols.at) as u32;
            any_blocked |= blocked != 0;
        });
        match problem.cost_model.rates {
            Some(rates) => widen(rates, frame, &mut self.rates),
            None => self.rates.fill([problem.cost_model.range.lowest; SIDE]),
        }
        let (moves, corners) = (problem.neighbourhood.moves, problem.neighbourhood.corners);
        any_blocked && corners == Corners::Avoid && moves != Moves::Six
    }

    /// The lanes of line `to` that a step from line `from` may end in, if it goes so many `cols`.
    #[inline(always)]
    pub(super) fn legal(&self, from: usize, to: usize, cols: isize, has_corners: bool) -> u32 {
        let open = |line: usize| self.open[line % LINES];
        let left = |lanes: u32| lanes << (1 + cols) >> 1;
        if !has_corners {
            return left(open(from)) & open(to);
        }
        let (slice, row) = (|line: usize| line / SIDE * SIDE, |line: usize| line % SIDE);
        let all = open(from) & open(to) & open(slice(from) + row(to)) & open(slice(to) + row(from));
        left(all) & all
    }
}

/// The cost model of a volume.
#[derive(Clone, Copy)]
pub(super) struct StepCosts {
    shares: Shares,
    /// By [`cube::kind`].
    lengths: [f64; 8],
    most_axes: usize,
}

impl StepCosts {
    pub(super) fn new(problem: &Problem<'_>) -> Self {
        let (neighbourhood, corner) = (&problem.neighbourhood, problem.shape().top_left());
        let end = |kind: usize| corner.with_axes([kind / 4, kind / 2 % 2, kind % 2]);
        Self {
            shares: problem.cost_model.shares,
            lengths: std::array::from_fn(|kind| neighbourhood.length_between(corner, end(kind))),
            most_axes: cube::most_axes(neighbourhood.moves),
        }
    }

    /// Whether a step of so many slices, rows and columns is one of the moves.
    #[inline(always)]
    pub(super) fn has(&self, [slices, rows, cols]: [isize; 3]) -> bool {
        (1..=self.most_axes).contains(&((slices.abs() + rows.abs() + cols.abs()) as usize))
    }

    /// Its cost, from the rates of the cells left and the cells entered.
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        &self,
        simd: S,
        [slices, rows, cols]: [isize; 3],
        left: Line<S>,
        entered: Line<S>,
    ) -> Line<S> {
        let kind = cube::kind([slices.unsigned_abs(), rows.unsigned_abs(), cols.unsigned_abs()]);
        self.shares.step_cost(left, entered, Line::splat(simd, self.lengths[kind]))
    }
}

/// The line that is so many `slices` and `rows` from another.
#[inline(always)]
pub(super) fn beside(line: usize, slices: isize, rows: isize) -> usize {
    line.wrapping_add_signed(slices * SIDE as isize + rows) % LINES
}

/// In each lane, what `line` has where a step of so many `cols` to that lane begins.
#[inline(always)]
pub(super) fn behind<S: Simd>(line: Line<S>, cols: isize) -> Line<S> {
    match cols {
        0 => line,
        1 => line.before(),
        _ => line.after(),
    }
}

/// Copies what a window covers of `source`.
pub(super) fn widen(source: ValuesView<'_>, frame: &Frame, lines: &mut Lines) {
    dispatch!(simd::level(), _ => with_view!(source, source => for_lines(
        source.shape().rows(),
        frame,
        #[inline(always)]
        |line, row, cols| widen_row(&source.row(row)[cols.on_map()], cols.at, &mut lines[line]),
    )));
}

/// Gives `visit` each line of a window that is on a map with so many `rows` to a slice, its row among those of
/// all slices, and its columns.
#[inline(always)]
fn for_lines(rows: usize, frame: &Frame, mut visit: impl FnMut(usize, usize, Run)) {
    // A volume has no seam.
    let [slices, down, cols] = [0, 1, 2].map(|axis| frame.runs(axis, 0).next().unwrap_or_default());
    for (deep, slice) in slices.places() {
        for (line, row) in down.places() {
            visit((deep * SIDE + line) % LINES, slice * rows + row, cols);
        }
    }
}
