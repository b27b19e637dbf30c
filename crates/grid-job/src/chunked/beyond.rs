//! From every chunk's outermost hazards to those that matter to each other chunk.
//!
//! `grid_field::chunks` explains the method.

use grid_core::{Border, Ground, Position, Shape};
use grid_field::Transform;
use grid_field::chunks::{Line, Rim};

use super::task::{Beyond, Outermost, Rims};
use super::tiling::{ChunkIndex, Tiling};
use crate::Result;

/// What lies beyond each chunk. `outside` has the hazards that are off the map.
pub(super) fn find(
    transform: &Transform<'_>,
    tiling: &Tiling,
    outermost: &[Outermost],
    outside: &[Position],
) -> Result<Vec<Beyond>> {
    let mut all = vec![Beyond::default(); outermost.len()];
    for (kind, sides) in outermost[0].iter().enumerate() {
        for (side, _) in sides.iter().enumerate() {
            let of_chunk = |index| &outermost[tiling.number(index)][kind][side][..];
            carry(transform, tiling, side, of_chunk, |index, mut found| {
                let beyond = &mut all[tiling.number(index)];
                (if kind == 0 { &mut beyond.hazards } else { &mut beyond.open }).append(&mut found);
            })?;
        }
    }
    let outside = transform.prune(tiling.size(), outside)?;
    for (index, beyond) in tiling.indices().zip(&mut all).filter(|_| !outside.is_empty()) {
        let (window, mut local) = (tiling.window(index), outside.clone());
        let shift = |positions: &mut [Position], sign: i64| {
            let Position { row, col } = window.origin();
            positions
                .iter_mut()
                .for_each(|it| *it = Position::new(it.row + sign * row, it.col + sign * col));
        };
        shift(&mut local, -1);
        let size = Position::new(window.rows.chunk.len() as i64, window.cols.chunk.len() as i64);
        beyond.outside = transform.prune(size, &local)?;
        shift(&mut beyond.outside, 1);
    }
    Ok(all)
}

/// The same for a raster of this `shape` on the ground.
pub(super) fn find_on_ground(
    ground: &Ground,
    shape: Shape,
    border: Border,
    chunks: Vec<Rims>,
    outside: &[Position],
) -> Result<Vec<Beyond>> {
    let (mut all, mut kinds) = (vec![Beyond::default(); chunks.len()], [Vec::new(), Vec::new()]);
    for rims in chunks {
        for (kind, (balls, hazards)) in kinds.iter_mut().zip(rims) {
            kind.push(Rim { balls, hazards });
        }
    }
    for (kind, (border, outside)) in
        [(border, outside), (Border::Open, &[])].into_iter().enumerate()
    {
        let shares = Rim::share(&kinds[kind], ground, shape, border, outside)?;
        all.iter_mut().zip(shares).for_each(|(beyond, blocks)| beyond.blocks[kind] = blocks);
    }
    Ok(all)
}

/// Carries one `side` of [`Outermost`] across the raster: first rows upwards, last rows downwards, and
/// the columns likewise.
fn carry<'a>(
    transform: &Transform<'_>,
    tiling: &Tiling,
    side: usize,
    of_chunk: impl Fn(ChunkIndex) -> &'a [i64],
    mut give: impl FnMut(ChunkIndex, Vec<Position>),
) -> Result<()> {
    let (is_of_rows, is_forward) = (side < 2, side % 2 == 1);
    let (across, along) =
        if is_of_rows { (&tiling.rows, &tiling.cols) } else { (&tiling.cols, &tiling.rows) };
    let index = |line, at| match is_of_rows {
        true => ChunkIndex { row: line, col: at },
        false => ChunkIndex { row: at, col: line },
    };
    let starts = Vec::from_iter(along.edges[..along.count()].iter().map(|&edge| edge as u64));
    let mut nearest = vec![-1; along.len()];
    for step in 0..across.count() {
        let line = if is_forward { step } else { across.count() - 1 - step };
        let edge =
            (if is_forward { across.edges[line] } else { across.edges[line + 1] - 1 }) as i64;
        let seam = if is_of_rows { Line::Row(edge) } else { Line::Col(edge) };
        for (at, found) in transform.seam(seam, &nearest, &starts)?.into_iter().enumerate() {
            give(index(line, at), found);
            let own = nearest[along.chunk(at)].iter_mut().zip(of_chunk(index(line, at)));
            own.filter(|(_, own)| **own >= 0).for_each(|(nearest, own)| *nearest = *own);
        }
    }
    Ok(())
}
