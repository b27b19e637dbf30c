//! The supercover of the straight line between two centres: every cell that it touches.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use grid_core::Cell;

/// A segment in its own axes, from the one along which it runs farthest. On a flat map it does not run
/// along the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    from: Cell,
    to: Cell,
    /// Which of a cell's [axes](Cell::axes) each of its own is.
    axes: [usize; 3],
    /// The cells that it runs along each.
    runs: [usize; 3],
}

/// Where a segment crosses a rank of cells, which lies across its longest axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    /// The cells around it: pairs along the second axis, which lie apart along the third. A cell is
    /// repeated where the segment is in line with its centre.
    pub(crate) among: [[Cell; 2]; 2],
    /// How far from the first it is along those two axes, from 0 to 1.
    pub(crate) shares: [f64; 2],
    /// In slices, rows and columns.
    pub(crate) point: [f64; 3],
}

impl Segment {
    /// Between two different cells.
    pub(crate) fn new(from: Cell, to: Cell) -> Self {
        let (apart, mut axes) = (from.apart(to), [1, 2, 0]);
        axes.sort_by_key(|&axis| Reverse(apart[axis]));
        Self { from, to, axes, runs: axes.map(|axis| apart[axis]) }
    }

    /// Whether `test` holds for every cell that it meets, if only at a corner. In a volume it is tried on
    /// the box around the segment's part in each rank, which may hold a few more.
    #[inline]
    pub(crate) fn all_touched(self, mut test: impl FnMut(Cell) -> bool) -> bool {
        let (mut second, mut third) = (self.spans(self.runs[1]), self.spans(self.runs[2]));
        (0..=self.long()).all(|along| {
            let (second, mut third) = (second(), third());
            third.all(|third| second.clone().all(|second| test(self.cell([along, second, third]))))
        })
    }

    /// Gives for each rank in turn the cells that it touches along an axis in which it has this `run`.
    #[inline(always)]
    fn spans(self, run: usize) -> impl FnMut() -> RangeInclusive<usize> {
        // Where it enters a rank, in units of 1 / (2 · long) from the near side of `aside`.
        let (mut aside, mut enters, side) = (0, self.long() - run, 2 * self.long());
        move || {
            let first = aside - usize::from(enters == 0 && aside > 0);
            enters += 2 * run;
            if enters >= side {
                (aside, enters) = (aside + 1, enters - side);
            }
            first..=aside.min(run)
        }
    }

    /// The cells that it runs along its longest axis.
    pub(crate) fn long(self) -> usize {
        self.runs[0]
    }

    /// Its crossing so many cells `along` its longest axis, from 0 to [`Self::long`].
    #[inline]
    pub(crate) fn crossing(self, along: usize) -> Crossing {
        let [(second, one), (third, other)] = [self.runs[1], self.runs[2]].map(|run| {
            let (aside, rest) = (along * run / self.long(), along * run % self.long());
            ([aside, aside + usize::from(rest > 0)], rest as f64 / self.long() as f64)
        });
        let among = third.map(|third| second.map(|second| self.cell([along, second, third])));
        let (first, last) = (among[0][0].axes(), among[1][1].axes());
        let mut point = first.map(|at| at as f64);
        for (axis, share) in [(self.axes[1], one), (self.axes[2], other)] {
            point[axis] += share * (last[axis] as f64 - first[axis] as f64);
        }
        Crossing { among, shares: [one, other], point }
    }

    /// The cell that is so far along each of its axes.
    #[inline(always)]
    fn cell(self, counts: [usize; 3]) -> Cell {
        let (mut at, to) = (self.from.axes(), self.to.axes());
        for (axis, count) in self.axes.into_iter().zip(counts) {
            at[axis] = if to[axis] >= at[axis] { at[axis] + count } else { at[axis] - count };
        }
        self.from.with_axes(at)
    }
}
