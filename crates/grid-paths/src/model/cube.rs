//! The steps of a volume. A cell's *cube* is the 3×3×3 cells around it, which are numbered as a grid's are,
//! so that a set of them is a word.

use grid_core::internal::{MovesKind, low_bits, ones};
use grid_core::{Cell, Corners, Mask, Moves};

pub(crate) const CELLS: usize = 27;

/// For each axis, the cells that are in line with the middle one, and the cells from one to the next.
const MIDDLES: [(u32, usize); 3] = [(0o000_777_000, 9), (0o070_070_070, 3), (0o222_222_222, 1)];

/// The slices, rows and columns from a cell to number `way` of its cube.
#[inline(always)]
pub(crate) const fn offsets(way: usize) -> [isize; 3] {
    [(way / 9) as isize - 1, (way / 3 % 3) as isize - 1, (way % 3) as isize - 1]
}

/// Number `way` of the cube around `cell`. Before a first cell, this is outside any grid.
#[inline(always)]
pub(crate) fn moved(cell: Cell, way: usize) -> Cell {
    let (at, offsets) = (cell.axes(), offsets(way));
    cell.with_axes([0, 1, 2].map(|axis| at[axis].wrapping_add_signed(offsets[axis])))
}

/// An index for the seven lengths that a step can have, from the slices, rows and columns that it moves.
#[inline(always)]
pub(crate) const fn kind([slices, rows, cols]: [usize; 3]) -> usize {
    (4 * slices + 2 * rows + cols) % 8
}

/// The cells of a step's bounding box, other than its ends.
pub(crate) fn beside(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let (whole, ends) = (kind(from.apart(to)), [from.axes(), to.axes()]);
    let parts = (1..whole).filter(move |part| part & !whole == 0);
    parts.map(move |part| from.with_axes([0, 1, 2].map(|axis| ends[part >> (2 - axis) & 1][axis])))
}

/// The most axes along which one step moves.
#[inline(always)]
pub(crate) fn most_axes(moves: Moves) -> usize {
    match moves.kind() {
        MovesKind::Six => 1,
        MovesKind::Eighteen => 2,
        MovesKind::TwentySix => 3,
        _ => 0,
    }
}

/// The cells of a cube that `moves` lead to.
#[inline(always)]
pub(crate) fn steps(moves: Moves) -> u32 {
    [0, 0o020_252_020, 0o272_757_272, 0o777_757_777][most_axes(moves)]
}

/// The cells of the cube around `cell` that are inside the grid and not `blocked`.
#[inline]
pub(crate) fn open_around(blocked: &Mask, cell: Cell) -> u32 {
    let (shape, first_col) = (blocked.shape(), cell.col.saturating_sub(1));
    let (missing, inside) = (first_col + 1 - cell.col, low_bits(shape.cols() - first_col));
    ones(0o222_222_222).fold(0, |open, way| {
        let middle = moved(cell, way);
        if !shape.contains(middle) {
            return open;
        }
        let row = !blocked.bits(shape.stacked_row(middle) * shape.cols() + first_col) & inside;
        open | ((row << missing) as u32 & 0b111) << (way - 1)
    })
}

/// The cells of a cube that a step leads to from its middle, and whose footprints are `open`.
#[inline(always)]
pub(crate) fn legal(mut open: u32, moves: Moves, corners: Corners) -> u32 {
    if corners == Corners::Cut {
        open &= (open >> (CELLS / 2) & 1).wrapping_neg();
    } else {
        // A bounding box is open if its end is, and so is each box with one axis less.
        for (middle, stride) in MIDDLES {
            let in_line = open & middle;
            open &= in_line | in_line << stride | in_line >> stride;
        }
    }
    open & steps(moves)
}

/// The length of the shortest route over open cells, by the slices, rows and columns between its ends. On
/// 18 moves and cells that are not cubes, it is a lower bound.
///
/// Such a route moves along as many axes at once as it can. Each pair of axes saves a length for every
/// step that it shares, and a step along all three is corrected for being counted in each pair.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Norm {
    sides: [f64; 3],
    /// By the axis that is not in the pair.
    savings: [f64; 3],
    correction: f64,
    /// The saving where no step moves along all three axes, if that is the same for each pair.
    paired: Option<f64>,
}

impl Norm {
    /// From the `lengths` of the steps, by their [`kind`].
    #[inline]
    pub(crate) fn new(moves: Moves, lengths: [f64; 8]) -> Self {
        let sides = [lengths[4], lengths[2], lengths[1]];
        if moves == Moves::Six {
            return Self { sides, ..Self::default() };
        }
        let savings =
            [(2, 1), (4, 1), (4, 2)].map(|(a, b)| lengths[a] + lengths[b] - lengths[a + b]);
        let correction = lengths[7] - sides.iter().sum::<f64>() + savings.iter().sum::<f64>();
        let is_paired = moves == Moves::Eighteen && sides == [sides[0]; 3];
        Self { sides, savings, correction, paired: is_paired.then_some(savings[0]) }
    }

    #[inline(always)]
    pub(crate) fn of(&self, [a, b, c]: [f64; 3]) -> f64 {
        let lesser = |one: f64, other: f64| if one < other { one } else { other };
        let straight = a * self.sides[0] + b * self.sides[1] + c * self.sides[2];
        if let Some(saving) = self.paired {
            let two_least = lesser(a + b, lesser(a + c, b + c));
            return straight - saving * lesser(two_least, ((a + b + c) * 0.5).floor());
        }
        let [bc, ac, ab] = self.savings;
        straight - bc * lesser(b, c) - ac * lesser(a, c) - ab * lesser(a, b)
            + self.correction * lesser(a, lesser(b, c))
    }
}
