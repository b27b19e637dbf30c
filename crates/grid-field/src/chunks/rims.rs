//! Which hazards of other chunks matter to a chunk on the ground.
//!
//! A hazard that is nearest to a cell is nearest all along the way there. So if the two are in different
//! chunks, it is nearest to some point on the *rim* of each: the line through its outermost cells that
//! are on the Earth.

use grid_core::internal::{Ball, Block, Centres, Wrap, for_each, low_bits, push};
use grid_core::{Border, Cell, Error, Ground, Mask, Position, Shape};

use crate::kernel::Part;
use crate::kernel::filtering::ball_tree::BallTree;
use crate::kernel::filtering::sites::{Sites, blocks_along, blocks_beyond, for_points};

/// What the other chunks need to know of one.
#[derive(Clone, Debug)]
pub struct Rim {
    /// They hold all of it.
    pub balls: Vec<Ball>,
    /// The chunk's hazards that may be its nearest to some point of it, in the whole raster.
    pub hazards: Vec<(Ball, Block)>,
}

impl Rim {
    pub fn of(centres: &Centres, hazards: &Mask, top_left: Position) -> Result<Self, Error> {
        let (balls, sites) =
            (balls_of_rim(centres)?, Sites::new(centres, hazards, Part::default())?);
        let in_whole = |at: usize| {
            let (ball, leaf) = &sites.tree.leaves()[at];
            let Position { row, col } = leaf.block.origin;
            (
                *ball,
                Block {
                    origin: Position::new(top_left.row + row, top_left.col + col),
                    ..leaf.block
                },
            )
        };
        let near = may_be_nearest(&sites.tree, &balls, centres.ground())?;
        Ok(Self { hazards: near.into_iter().map(in_whole).collect(), balls })
    }

    /// For each chunk of a raster of this `shape`, the hazards beyond it that may matter: those of
    /// other chunks, of the raster's `border`, and `outside` it.
    pub fn share(
        rims: &[Self],
        ground: &Ground,
        shape: Shape,
        border: Border,
        outside: &[Position],
    ) -> Result<Vec<Vec<Block>>, Error> {
        let mut leaves = Vec::new();
        for (chunk, rim) in rims.iter().enumerate() {
            let leaf = |&(ball, block)| push(&mut leaves, (ball, (Some(chunk), block)));
            rim.hazards.iter().try_for_each(leaf)?;
        }
        for_points(
            ground,
            shape,
            blocks_beyond(ground, shape, border, outside)?,
            |ball, block, _| push(&mut leaves, (ball, (None, block))),
        )?;
        let (tree, mut shares) = (BallTree::new(leaves)?, vec![Vec::new(); rims.len()]);
        for_each(shape.area(), shares.iter_mut().enumerate(), |(chunk, share)| {
            let near = may_be_nearest(&tree, &rims[chunk].balls, ground)?;
            let near = near.into_iter().map(|at| tree.leaves()[at].1);
            near.filter(|&(owner, _)| owner != Some(chunk)).try_for_each(|(_, it)| push(share, it))
        })?;
        Ok(shares)
    }
}

/// The positions of the leaves that may hold the nearest site to some point of `balls`.
fn may_be_nearest<T>(
    tree: &BallTree<T>,
    balls: &[Ball],
    ground: &Ground,
) -> Result<Vec<usize>, Error> {
    // Long distances are measured on a sphere, where another site may be the nearest.
    let slack = 1.0 + 1.2 * ground.ellipsoid().flattening();
    let (mut kept, mut seen) = (std::collections::BTreeSet::new(), Vec::new());
    for ball in balls {
        let mut reach = f64::INFINITY;
        tree.search(ball.centre, &mut |sites, leaf| {
            let (apart, radii) = (sites.to_centre(ball.centre), sites.radius + ball.radius);
            reach = reach.min((apart + radii) * slack);
            leaf.map_or(Ok(()), |leaf| push(&mut seen, (leaf, apart - radii)))?;
            Ok(apart - radii <= reach)
        })?;
        kept.extend(seen.drain(..).filter(|&(_, least)| least <= reach).map(|(leaf, _)| leaf));
    }
    Ok(kept.into_iter().collect())
}

fn balls_of_rim(centres: &Centres) -> Result<Vec<Ball>, Error> {
    let (shape, off_earth) = (centres.shape(), centres.off_earth()?);
    let on_earth =
        |row: usize, word: usize| match row < shape.rows() && word < shape.cols().div_ceil(64) {
            true => !off_earth.row_word(row, word) & low_bits(shape.cols() - 64 * word),
            false => 0,
        };
    let rim = Mask::from_row_words(shape, |row, words| {
        for (word, cells) in words.iter_mut().enumerate() {
            let own = on_earth(row, word);
            let left = own << 1 | on_earth(row, word.wrapping_sub(1)) >> 63;
            let right = own >> 1 | on_earth(row, word + 1) << 63;
            *cells = own
                & !(left & right & on_earth(row.wrapping_sub(1), word) & on_earth(row + 1, word));
        }
    })?;
    let (mut balls, mut points) = (Vec::new(), Vec::new());
    for block in (0..shape.rows()).step_by(Block::SIDE).flat_map(|top| blocks_along(&rim, top)) {
        // The rim runs on to the next cell.
        points.clear();
        for cell in block.positions().map(|at| Cell::new(at.row as usize, at.col as usize)) {
            let around = (0..9).map(|at| Wrap::default().moved(cell, at / 3 - 1, at % 3 - 1));
            points
                .extend(around.filter(|&cell| rim.contains(cell)).map(|cell| centres.point(cell)));
        }
        Ball::around_points(points.iter().copied())
            .map_or(Ok(()), |ball| push(&mut balls, ball))?;
    }
    Ok(balls)
}
