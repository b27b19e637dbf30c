//! Which of the hazards beyond a rectangle can matter to it.
//!
//! Invariant: if a cell's nearest hazard lies outside the rectangle, that hazard is also the nearest
//! where the line between them crosses a side. That point need not be a cell's centre, so the
//! envelopes here are over the real line.

mod envelope;

use grid_core::internal::push;
use grid_core::{Error, Position, Shape};

pub(crate) use self::envelope::{Envelope, Site};
use crate::metric::Lengths;
use crate::window::Side;

/// The numbers of rows and columns.
pub(crate) fn size_of_grid(shape: Shape) -> Position {
    Position::new(shape.rows() as i64, shape.cols() as i64)
}

pub(crate) fn is_inside(at: Position, size: Position) -> bool {
    (0..size.row).contains(&at.row) && (0..size.col).contains(&at.col)
}

/// The rows and columns of the smallest rectangle that holds a grid of this `size` and the
/// `positions` beyond it.
pub(crate) fn extent<'a>(
    size: Position,
    positions: impl IntoIterator<Item = &'a Position>,
) -> Result<[u64; 2], Error> {
    let (mut first, mut last) = (Position::new(0, 0), Position::new(size.row - 1, size.col - 1));
    for &at in positions {
        if is_inside(at, size) {
            let problem = format!("holds ({}, {}), which is a cell of the map", at.row, at.col);
            return Err(Error::bad_option("outside", problem));
        }
        first = Position::new(first.row.min(at.row), first.col.min(at.col));
        last = Position::new(last.row.max(at.row), last.col.max(at.col));
    }
    let apart = [last.row.abs_diff(first.row), last.col.abs_diff(first.col)];
    Ok(apart.map(|apart| apart.saturating_add(1)))
}

/// The envelope along the outermost cells on one `side` of a grid of this `size`, of the `hazards`
/// that lie beyond that side.
pub(crate) fn facing(
    lengths: Lengths,
    size: Position,
    side: Side,
    hazards: &[Position],
) -> Result<Envelope, Error> {
    let mut sites = Vec::new();
    for &hazard in hazards {
        let [along, across] = side.along_and_across([hazard.row as f64, hazard.col as f64]);
        let gap = match side {
            Side::Top | Side::Left => -across,
            Side::Bottom => across - (size.row - 1) as f64,
            Side::Right => across - (size.col - 1) as f64,
        };
        if gap > 0.0 {
            push(&mut sites, Site { hazard, along, gap })?;
        }
    }
    sites.sort_unstable_by(|one, other| one.along.total_cmp(&other.along));
    let (lengths, len) = match side {
        Side::Top | Side::Bottom => (lengths, size.col),
        Side::Left | Side::Right => (lengths.transposed()?, size.row),
    };
    let mut envelope = Envelope::new(lengths, 0.0..=(len - 1) as f64);
    sites.into_iter().try_for_each(|site| envelope.add(site))?;
    Ok(envelope)
}

/// Of the `hazards` beyond a grid of this `size`, enough to give each cell its distance to the nearest,
/// column by column. They are about as many as the cells of its sides, at most.
pub(crate) fn prune(
    lengths: Lengths,
    size: Position,
    hazards: &[Position],
) -> Result<Vec<Position>, Error> {
    let mut kept = Vec::new();
    for side in Side::ALL {
        let envelope = facing(lengths, size, side, hazards)?;
        envelope.runs().try_for_each(|(site, _)| push(&mut kept, site.hazard))?;
    }
    kept.sort_unstable_by_key(|hazard| (hazard.col, hazard.row));
    kept.dedup();
    Ok(kept)
}
