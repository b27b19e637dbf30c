//! The order in which the lines of a window are lowered.

use fearless_simd::Simd;

use super::line::Line;
use super::plane::{Plane, SIDE};
use crate::model::offset::{Offset, offset};
use crate::search::tiles::{Lowered, Relaxed};

/// To one line of a window, from those behind it.
#[derive(Clone, Copy)]
pub(crate) struct Advance {
    /// 0 if the lines are rows, and 1 if they are columns.
    pub(crate) axis: usize,
    /// 1 towards later lines, and −1 towards earlier ones.
    pub(crate) sign: isize,
    pub(crate) to: usize,
    /// Each lane of the line behind whose cost has fallen since this advance was last made is among these.
    pub(crate) fallen: u32,
}

impl Advance {
    /// The line that lies so many `back`. It may be outside the window.
    #[inline(always)]
    pub(crate) fn line(self, back: isize) -> usize {
        self.to.wrapping_add_signed(-self.sign * back)
    }

    /// The first of the two lines that it is between.
    #[inline(always)]
    pub(crate) fn gap(self) -> usize {
        self.to.min(self.line(1)) % SIDE
    }

    /// The rows and columns of a step that goes so many lines along it, and so many lanes.
    #[inline(always)]
    pub(crate) fn on_map(self, Offset { rows: lines, cols: lanes }: Offset) -> Offset {
        if self.axis == 0 {
            offset(self.sign * lines, lanes)
        } else {
            offset(lanes, self.sign * lines)
        }
    }
}

/// Every cell in one of these lines and one of these lanes.
#[derive(Clone, Copy, Default)]
struct Cells {
    lines: u32,
    lanes: u32,
}

impl Cells {
    #[inline(always)]
    fn in_line(line: usize, lanes: u32) -> Self {
        Self { lines: u32::from(lanes != 0) << line, lanes }
    }

    #[inline(always)]
    fn include(&mut self, other: Self) {
        *self = Self { lines: self.lines | other.lines, lanes: self.lanes | other.lanes };
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        Self { lines: self.lanes, lanes: self.lines }
    }

    /// Some by rows, and some by columns.
    #[inline(always)]
    fn merged([mut by_rows, by_cols]: [Self; 2]) -> Lowered {
        by_rows.include(by_cols.transposed());
        Lowered([1, by_rows.lines, by_rows.lanes])
    }
}

/// What to sweep.
#[derive(Clone, Copy)]
pub(crate) struct Sweeps {
    pub(crate) lowered: Lowered,
    /// A cost that falls to more than this is not passed on.
    pub(crate) limit: f64,
    /// Whether a line lowers the one after the next too.
    pub(crate) has_knights: bool,
}

impl Sweeps {
    /// The first plane of `costs` is by rows, and the second is spare. `lower` makes an advance in a plane, and
    /// gives the lanes whose costs fell.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        self,
        simd: S,
        costs: &mut [Plane; 2],
        mut lower: impl FnMut(Advance, &mut Plane) -> u32,
    ) -> Relaxed {
        let (Lowered([_, rows, cols]), knights) = (self.lowered, u32::from(self.has_knights));
        let by_rows = Cells { lines: rows, lanes: cols };
        // By axis, and then forwards and backwards: the cells that have yet to be passed on.
        let mut pending = [[by_rows; 2], [by_rows.transposed(); 2]];
        // Of each plane, the cells that the other lacks.
        let mut newer = [Cells { lines: !0, lanes: !0 }, Cells::default()];
        let (mut all, mut deferred, mut least_deferred) =
            ([Cells::default(); 2], [Cells::default(); 2], f64::INFINITY);
        // A front that came over one side mostly goes on across the lines along that side.
        let mut axis = usize::from(cols.count_ones() < rows.count_ones());
        let mut advances = 0;
        loop {
            let [other, plane] = costs.get_disjoint_mut([1 - axis, axis]).expect("the two planes");
            let Cells { lines, lanes } = std::mem::take(&mut newer[1 - axis]);
            other.transpose_to(simd, plane, lines, lanes);
            if axis == 0 && pending.as_flattened().iter().all(|cells| cells.lines == 0) {
                return Relaxed {
                    lowered: Cells::merged(all),
                    deferred: Cells::merged(deferred),
                    least_deferred,
                    lines: advances,
                };
            }
            let lines = pending[axis][0].lines;
            let first = usize::from(lines.leading_zeros() < lines.trailing_zeros());
            for way in [first, 1 - first] {
                let cells = std::mem::take(&mut pending[axis][way]);
                let (mut fell, mut passed) = (Cells::default(), Cells::default());
                // Lines are counted in the order of the sweep. Nothing lies beyond the last.
                let marked = if way == 0 { cells.lines } else { cells.lines.reverse_bits() };
                let (mut queued, mut position, mut carried) = (marked | marked << knights, 0, 0);
                loop {
                    // A branch, so that the next line need not wait to learn which it is.
                    if carried == 0 {
                        position = queued.trailing_zeros() as usize;
                    }
                    if position >= SIDE - 1 {
                        break;
                    }
                    let fallen =
                        carried | if marked >> position & 1 != 0 { cells.lanes } else { 0 };
                    queued = (queued | u32::from(carried != 0) << knights << position)
                        & !(1 << position);
                    (position, advances) = (position + 1, advances + 1);
                    let to = position ^ (way * (SIDE - 1));
                    carried =
                        lower(Advance { axis, sign: 1 - 2 * way as isize, to, fallen }, plane);
                    if carried != 0 {
                        fell.include(Cells::in_line(to, carried));
                        let line = Line::load(simd, &plane[to]);
                        let late = Line::splat(simd, self.limit).lt(line).bits() & carried;
                        if late != 0 {
                            deferred[axis].include(Cells::in_line(to, late));
                            least_deferred = least_deferred.min(line.only(late).least());
                            carried &= !late;
                        }
                        passed.include(Cells::in_line(to, carried));
                    }
                }
                pending[axis][1 - way].include(passed);
                pending[1 - axis].iter_mut().for_each(|cells| cells.include(passed.transposed()));
                newer[axis].include(fell);
                all[axis].include(fell);
            }
            axis = 1 - axis;
        }
    }
}
