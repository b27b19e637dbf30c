//! Operations on a block: 16×16 cells in a vector, with a lane for each row and a bit for each column.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use grid_core::Cell;

use crate::model::offset::{OFFSETS, Offset};

/// The side of a block.
pub(crate) const BLOCK: usize = 16;

/// Some of a block's cells, in memory.
pub(crate) type Board = [u16; BLOCK];
/// The same in a vector.
pub(crate) type Bits<S> = u16x16<S>;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, board: &Board) -> Bits<S> {
    Bits::from_slice(simd, board)
}

#[inline(always)]
pub(crate) fn any<S: Simd>(cells: Bits<S>) -> bool {
    !cells.simd_eq(Bits::splat(cells.simd, 0)).all_true()
}

#[inline(always)]
pub(crate) fn count(board: Board) -> usize {
    bytemuck::cast::<_, [u64; 4]>(board).iter().map(|word| word.count_ones() as usize).sum()
}

/// Every cell, or none.
#[inline(always)]
pub(crate) fn all_if<S: Simd>(simd: S, condition: bool) -> Bits<S> {
    Bits::splat(simd, u16::from(condition).wrapping_neg())
}

/// A cell's place in its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit(u8);

impl Bit {
    #[inline(always)]
    pub(crate) fn of(cell: Cell) -> Self {
        Self((cell.row % BLOCK * BLOCK + cell.col % BLOCK) as u8)
    }

    /// Each cell of `board`.
    #[inline(always)]
    pub(crate) fn each_in(board: Board) -> impl Iterator<Item = Self> {
        (0..4).flat_map(move |quarter| {
            let rows = &board[4 * quarter..][..4];
            let mut word = rows.iter().rfold(0, |word, &row| word << BLOCK | u64::from(row));
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(Self(64 * quarter as u8 + bit as u8))
            })
        })
    }

    #[inline(always)]
    pub(crate) fn row(self) -> usize {
        usize::from(self.0) / BLOCK
    }

    #[inline(always)]
    pub(crate) fn col(self) -> usize {
        usize::from(self.0) % BLOCK
    }

    /// The place of the next cell on this `side`, and whether that is in the next block.
    #[inline(always)]
    pub(crate) fn beside(self, side: Side) -> (Self, bool) {
        let (row, col, last) = (self.0 & 0xf0, self.0 & 0x0f, BLOCK as u8 - 1);
        match side {
            Side::Right => (Self(row | (col + 1) & last), col == last),
            Side::Left => (Self(row | col.wrapping_sub(1) & last), col == 0),
            Side::Down => (Self(self.0.wrapping_add(BLOCK as u8)), row >> 4 == last),
            Side::Up => (Self(self.0.wrapping_sub(BLOCK as u8)), row == 0),
        }
    }

    #[inline(always)]
    pub(crate) fn is_in(self, board: &Board) -> bool {
        board[self.row()] >> self.col() & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn flip_in(self, board: &mut Board) {
        board[self.row()] ^= 1 << self.col();
    }

    #[inline(always)]
    pub(crate) fn alone(self) -> Board {
        let mut board = Board::default();
        self.flip_in(&mut board);
        board
    }
}

/// One of the four sides of a cell or a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Right,
    Left,
    Down,
    Up,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::Right, Self::Left, Self::Down, Self::Up];

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    #[inline(always)]
    pub(crate) fn offset(self) -> Offset {
        OFFSETS[self as usize]
    }

    /// Where `cells` land after a step this way, within their own block.
    #[inline(always)]
    pub(crate) fn within<S: Simd>(self, cells: Bits<S>) -> Bits<S> {
        let none = all_if(cells.simd, false);
        match self {
            Self::Right => cells << 1,
            Self::Left => cells >> 1,
            Self::Down => none.slide::<15>(cells),
            Self::Up => cells.slide::<1>(none),
        }
    }

    /// Where `cells` land after a step this way, in the next block.
    #[inline(always)]
    pub(crate) fn across<S: Simd>(self, cells: Bits<S>) -> Bits<S> {
        let none = all_if(cells.simd, false);
        match self {
            Self::Right => cells >> 15,
            Self::Left => cells << 15,
            Self::Down => cells.slide::<15>(none),
            Self::Up => none.slide::<1>(cells),
        }
    }

    /// For each cell of a block, the bit of its neighbour on this side.
    #[inline(always)]
    pub(crate) fn neighbours<S: Simd>(self, own_block: Bits<S>, next_block: Bits<S>) -> Bits<S> {
        match self {
            Self::Right => own_block >> 1 | next_block << 15,
            Self::Left => own_block << 1 | next_block >> 15,
            Self::Down => own_block.slide::<1>(next_block),
            Self::Up => next_block.slide::<15>(own_block),
        }
    }
}

/// Evaluates `$body` once for each [`Side`], unrolled so that every shift is a constant.
macro_rules! each_side {
    ($side:ident => $body:expr) => {{
        use $crate::bitboard::Side;
        [
            {
                let $side = Side::Right;
                $body
            },
            {
                let $side = Side::Left;
                $body
            },
            {
                let $side = Side::Down;
                $body
            },
            {
                let $side = Side::Up;
                $body
            },
        ]
    }};
}

pub(crate) use each_side;

/// The cells that any of the four has.
#[inline(always)]
pub(crate) fn union<S: Simd>([right, left, down, up]: [Bits<S>; 4]) -> Bits<S> {
    (right | left) | (down | up)
}

/// All that `cells` can reach in their block, where `enterable[side]` can be entered by a step that way.
#[inline(always)]
pub(crate) fn flood<S: Simd>(mut cells: Bits<S>, enterable: [Bits<S>; 4]) -> Bits<S> {
    loop {
        let before = cells;
        cells = grown(cells, enterable);
        if !any(cells ^ before) {
            return cells;
        }
        cells = grown(grown(cells, enterable), enterable);
    }
}

/// A step along a row is much quicker than one along a column, so this takes two in the time of one.
#[inline(always)]
fn grown<S: Simd>(cells: Bits<S>, [right, left, down, up]: [Bits<S>; 4]) -> Bits<S> {
    let wide = cells | (cells << 1 & right) | (cells >> 1 & left);
    let wider = wide | (wide << 1 & right) | (wide >> 1 & left);
    wider | (Side::Down.within(cells) & down) | (Side::Up.within(cells) & up)
}

/// The cells in the first `count` columns.
#[inline(always)]
pub(crate) fn first_cols<S: Simd>(simd: S, count: usize) -> Bits<S> {
    Bits::splat(simd, ((1u32 << count.min(BLOCK)) - 1) as u16)
}

/// The cells in the first `count` rows.
#[inline(always)]
pub(crate) fn first_rows<S: Simd>(simd: S, count: usize) -> Bits<S> {
    const FULL_THEN_EMPTY: &[u16] = [[u16::MAX; BLOCK], [0; BLOCK]].as_flattened();
    Bits::from_slice(simd, &FULL_THEN_EMPTY[BLOCK - count.min(BLOCK)..][..BLOCK])
}
