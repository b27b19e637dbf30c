//! The order in which the lines of a window are lowered.

use fearless_simd::Simd;

use super::plane::{Plane, SIDE};
use crate::search::tiles::{Lowered, Relaxed};

/// From one line of a window to the next.
#[derive(Clone, Copy)]
pub(crate) struct Advance {
    /// 0 if the lines are rows, and 1 if they are columns.
    pub(crate) axis: usize,
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Each lane of `from` whose cost has fallen since this advance was last made is among these.
    pub(crate) fallen: u32,
}

/// Every cell in one of these lines and one of these lanes.
#[derive(Clone, Copy, Default)]
struct Cells {
    lines: u32,
    lanes: u32,
}

impl Cells {
    #[inline(always)]
    fn include(&mut self, other: Self) {
        *self = Self { lines: self.lines | other.lines, lanes: self.lanes | other.lanes };
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        Self { lines: self.lanes, lanes: self.lines }
    }
}

/// Passes on the `lowered` ones of `costs`, of which the first plane is by rows and the second is spare.
/// `lower` makes an advance in a plane, and gives the lanes whose costs fell.
#[inline(always)]
pub(crate) fn sweep<S: Simd>(
    simd: S,
    costs: &mut [Plane; 2],
    Lowered([_, rows, cols]): Lowered,
    mut lower: impl FnMut(Advance, &mut Plane) -> u32,
) -> Relaxed {
    let by_rows = Cells { lines: rows, lanes: cols };
    // By axis, and then forwards and backwards: the cells that have yet to be passed on.
    let mut pending = [[by_rows; 2], [by_rows.transposed(); 2]];
    // Of each plane, the cells that the other lacks.
    let mut newer = [Cells { lines: !0, lanes: !0 }, Cells::default()];
    let (mut all, mut effort) = ([Cells::default(); 2], 0);
    // A front that came over one side mostly goes on across the lines along that side.
    let mut axis = usize::from(cols.count_ones() < rows.count_ones());
    loop {
        let [other, plane] = costs.get_disjoint_mut([1 - axis, axis]).expect("the two planes");
        let Cells { lines, lanes } = std::mem::take(&mut newer[1 - axis]);
        other.transpose_to(simd, plane, lines, lanes);
        if axis == 0 && pending.as_flattened().iter().all(|cells| cells.lines == 0) {
            let [mut all, by_cols] = all;
            all.include(by_cols.transposed());
            return Relaxed { lowered: Lowered([1, all.lines, all.lanes]), effort };
        }
        let lines = pending[axis][0].lines;
        let first = usize::from(lines.leading_zeros() < lines.trailing_zeros());
        for way in [first, 1 - first] {
            let cells = std::mem::take(&mut pending[axis][way]);
            let mut fell = Cells::default();
            // Counted in the order of the sweep. Nothing lies beyond the last line.
            let mut queued =
                if way == 0 { cells.lines } else { cells.lines.reverse_bits() } & !0 >> 1;
            let (mut position, mut carried) = (0, 0);
            while position < SIDE - 1 && (queued | carried) != 0 {
                if carried == 0 {
                    position = queued.trailing_zeros() as usize;
                }
                let fallen = carried | if queued >> position & 1 != 0 { cells.lanes } else { 0 };
                let [from, to] = [position, position + 1].map(|line| line ^ (way * (SIDE - 1)));
                carried = lower(Advance { axis, from, to, fallen }, plane);
                fell.include(Cells { lines: u32::from(carried != 0) << to, lanes: carried });
                (queued, position, effort) = (queued & !(1 << position), position + 1, effort + 1);
            }
            pending[axis][1 - way].include(fell);
            pending[1 - axis].iter_mut().for_each(|cells| cells.include(fell.transposed()));
            newer[axis].include(fell);
            all[axis].include(fell);
        }
        axis = 1 - axis;
    }
}
