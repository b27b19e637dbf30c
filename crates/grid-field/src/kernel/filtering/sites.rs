//! The hazards of a map and those beyond it, as points in space. They are called *sites*.

use grid_core::internal::{
    Ball, Block, Centres, Geocentric, for_each, low_bits, ones, push, squared_chord,
};
use grid_core::{Border, Cell, Error, Ground, Mask, Position, Shape};

use super::ball_tree::BallTree;
use crate::kernel::job::Part;
use crate::outside::{is_inside, size_of_grid};

const SIDE: usize = Block::SIDE;
/// Blocks beyond the map get their points together, in squares of this side.
const GROUP: i64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) point: Geocentric,
    /// In the whole raster, or `u64::MAX` outside it.
    pub(super) index: u64,
}

/// A block of sites.
pub(crate) struct Leaf {
    /// It counts from the map's first cell.
    pub(crate) block: Block,
    /// If it lies beyond the map, where its points start among those that are stored.
    stored: Option<usize>,
}

pub(crate) struct Sites<'a> {
    pub(super) centres: &'a Centres,
    pub(super) hazards: &'a Mask,
    part: Part<'a>,
    pub(crate) tree: BallTree<Leaf>,
    stored: Vec<Geocentric>,
}

impl<'a> Sites<'a> {
    pub(crate) fn new(
        centres: &'a Centres,
        hazards: &'a Mask,
        part: Part<'a>,
    ) -> Result<Self, Error> {
        let (mut leaves, mut stored) = (own_leaves(centres, hazards)?, Vec::new());
        let Position { row, col } = part.top_left;
        let local = |&Block { origin, cells }: &Block| Block {
            origin: Position::new(origin.row - row, origin.col - col),
            cells,
        };
        let blocks = part.blocks.iter().map(local).collect();
        for_points(centres.ground(), centres.shape(), blocks, |ball, block, points| {
            push(&mut leaves, (ball, Leaf { block, stored: Some(stored.len()) }))?;
            points.iter().try_for_each(|&point| push(&mut stored, point))
        })?;
        Ok(Self { centres, hazards, part, tree: BallTree::new(leaves)?, stored })
    }

    /// That of a `position` of the map.
    #[inline]
    pub(super) fn index_of(&self, position: Position) -> u64 {
        let Part { top_left, whole, .. } = self.part;
        let at = Position::new(top_left.row + position.row, top_left.col + position.col);
        if is_inside(at, whole) { (at.row * whole.col + at.col) as u64 } else { u64::MAX }
    }

    /// Lists the sites that may be nearest to some point of `ball`, and others, once every axis of space
    /// is multiplied by its `stretch`.
    pub(super) fn list(
        &self,
        ball: Ball,
        stretch: Geocentric,
        list: &mut Vec<Site>,
    ) -> Result<(), Error> {
        let stretched = |point: Geocentric| std::array::from_fn(|axis| point[axis] * stretch[axis]);
        let (most, mut best) = (stretch.into_iter().fold(0.0, f64::max), None::<Rival>);
        let mut points = [[0.0; 3]; SIDE * SIDE];
        self.tree.search(ball.centre, &mut |Ball { centre, radius }, leaf| {
            let around = Ball { centre: stretched(centre), radius: radius * most };
            if best.is_some_and(|best| best.hides_all(around)) {
                return Ok(false);
            }
            let Some(Leaf { block, stored }) = leaf.map(|at| &self.tree.leaves()[at].1) else {
                return Ok(true);
            };
            let points = match *stored {
                Some(first) => &self.stored[first..],
                None => points_of(self.centres, *block, &mut points),
            };
            for (position, point) in block.positions().zip(points.iter().copied().map(stretched)) {
                let rival = Rival::new(ball, point);
                if best.is_none_or(|best| !best.hides(point)) {
                    push(list, Site { point, index: self.index_of(position) })?;
                    best = best.filter(|best| best.square <= rival.square).or(Some(rival));
                }
            }
            Ok(true)
        })
    }
}

/// A site, as the points of a ball see it.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    ball: Ball,
    point: Geocentric,
    /// Of its distance from the centre.
    pub(super) square: f64,
}

impl Rival {
    #[inline(always)]
    pub(super) fn new(ball: Ball, point: Geocentric) -> Self {
        Self { ball, point, square: squared_chord(ball.centre, point) }
    }

    /// Whether all the ball is on this site's side of the plane midway to the `other`.
    #[inline(always)]
    pub(super) fn hides(self, other: Geocentric) -> bool {
        let Ball { centre, radius } = self.ball;
        let lead = squared_chord(centre, other) - self.square;
        (lead > 0.0) & (lead * lead > 4.0 * radius * radius * squared_chord(self.point, other))
    }

    /// Whether it [hides](Self::hides) every point of `others`.
    #[inline]
    fn hides_all(self, others: Ball) -> bool {
        let nearest = (others.to_centre(self.ball.centre) - others.radius).max(0.0);
        let apart = others.to_centre(self.point) + others.radius;
        nearest * nearest - self.square > 2.0 * self.ball.radius * apart
    }
}

/// Those of a `block` that is in the map, in order.
#[inline]
fn points_of<'p>(
    centres: &Centres,
    block: Block,
    points: &'p mut [Geocentric; SIDE * SIDE],
) -> &'p [Geocentric] {
    let (mut count, mut axes) = (0, [[0.0; SIDE]; 3]);
    for (row, cells) in (0..).zip(block.cells.to_le_bytes()).filter(|(_, cells)| *cells != 0) {
        let (first, end) = (cells.trailing_zeros() as usize, cells.ilog2() as usize + 1);
        let Position { row: top, col: left } = block.origin;
        let cell = Cell::new((top + row) as usize, (left + first as i64) as usize);
        centres.fill_row(cell, axes.each_mut().map(|axis| &mut axis[first..end]));
        for col in ones(cells.into()) {
            points[count] = [axes[0][col], axes[1][col], axes[2][col]];
            count += 1;
        }
    }
    &points[..count]
}

/// `block` without its cells that are off the Earth, given its `points`.
fn on_earth(block: Block, points: &[Geocentric]) -> Block {
    let kept = ones(block.cells).zip(points).filter(|(_, point)| !point[0].is_nan());
    Block { cells: kept.fold(0, |cells, (bit, _)| cells | 1 << bit), ..block }
}

/// The blocks of a `mask` that have any cell, along the rows from `top` on.
pub(crate) fn blocks_along(mask: &Mask, top: usize) -> impl Iterator<Item = Block> {
    let (rows, cols) = (mask.shape().rows(), mask.shape().cols());
    (0..cols.div_ceil(64)).flat_map(move |word| {
        let word_of = |row| mask.row_word(row, word) & low_bits(cols - 64 * word);
        let words: [[u8; 8]; SIDE] = std::array::from_fn(|at| {
            if top + at < rows { word_of(top + at) } else { 0 }.to_le_bytes()
        });
        let block = move |byte: usize| Block {
            origin: Position::new(top as i64, (64 * word + SIDE * byte) as i64),
            cells: u64::from_le_bytes(words.map(|bytes| bytes[byte])),
        };
        (0..8).map(block).filter(|block| block.cells != 0)
    })
}

fn own_leaves(centres: &Centres, hazards: &Mask) -> Result<Vec<(Ball, Leaf)>, Error> {
    let shape = hazards.shape();
    let mut bands = Vec::from_iter((0..shape.rows()).step_by(SIDE).map(|top| (top, Vec::new())));
    for_each(shape.area(), &mut bands, |(top, leaves)| {
        let mut points = [[0.0; 3]; SIDE * SIDE];
        blocks_along(hazards, *top).try_for_each(|block| {
            let points = points_of(centres, block, &mut points);
            let leaf = Leaf { block: on_earth(block, points), stored: None };
            Ball::around_points(points.iter().copied())
                .map_or(Ok(()), |ball| push(leaves, (ball, leaf)))
        })
    })?;
    let mut all = Vec::new();
    bands.into_iter().flat_map(|(_, leaves)| leaves).try_for_each(|leaf| push(&mut all, leaf))?;
    Ok(all)
}

/// Gives `visit` what is on the Earth of each of `blocks`, with its points. They may lie anywhere around
/// a map of this `shape`.
pub(crate) fn for_points(
    ground: &Ground,
    shape: Shape,
    mut blocks: Vec<Block>,
    mut visit: impl FnMut(Ball, Block, &[Geocentric]) -> Result<(), Error>,
) -> Result<(), Error> {
    let group = |block: &Block| [block.origin.row, block.origin.col].map(|at| at.div_euclid(GROUP));
    blocks.sort_by_key(group);
    let mut points = [[0.0; 3]; SIDE * SIDE];
    for blocks in blocks.chunk_by(|one, other| group(one) == group(other)) {
        let corner = |pick: fn(i64, i64) -> i64| {
            let origins = blocks.iter().map(|block| block.origin);
            origins.fold(blocks[0].origin, |a, b| {
                Position::new(pick(a.row, b.row), pick(a.col, b.col))
            })
        };
        let (first, last) = (corner(i64::min), corner(i64::max));
        let [rows, cols] =
            [last.row - first.row, last.col - first.col].map(|it| it as usize + SIDE);
        let centres = Centres::new(ground.part(first, shape), Shape::new(rows, cols)?)?;
        for &block in blocks {
            let origin = Position::new(block.origin.row - first.row, block.origin.col - first.col);
            let kept = on_earth(block, points_of(&centres, Block { origin, ..block }, &mut points));
            let points = points_of(&centres, Block { origin, ..kept }, &mut points);
            Ball::around_points(points.iter().copied())
                .map_or(Ok(()), |ball| visit(ball, kept, points))?;
        }
    }
    Ok(())
}

/// The hazards `outside` a map of this `shape`, or else those of its `border`. Joined edges have no border.
pub(crate) fn blocks_beyond(
    ground: &Ground,
    shape: Shape,
    border: Border,
    outside: &[Position],
) -> Result<Vec<Block>, Error> {
    let (size, wrap, mut blocks) = (size_of_grid(shape), ground.wrap(shape), Vec::<Block>::new());
    let add = |at: Position| {
        let [row, col] = [at.row, at.col].map(|at| at.rem_euclid(SIDE as i64));
        let origin = Position::new(at.row - row, at.col - col);
        push(&mut blocks, Block { origin, cells: 1 << (row * SIDE as i64 + col) })
    };
    if border == Border::Open {
        outside.iter().copied().try_for_each(add)?;
    } else {
        let ends =
            (-1..=size.col).flat_map(|col| [-1, size.row].map(|row| Position::new(row, col)));
        let sides = (0..size.row).flat_map(|row| [-1, size.col].map(|col| Position::new(row, col)));
        ends.chain(sides).filter(|&at| wrap.position(at) == at).try_for_each(add)?;
    }
    blocks.sort_unstable_by_key(|block| block.origin);
    blocks.dedup_by(|block, kept| {
        let is_same = block.origin == kept.origin;
        kept.cells |= if is_same { block.cells } else { 0 };
        is_same
    });
    Ok(blocks)
}
