//! The nearest hazard on any ground, as a nearest neighbour among points in space.
//!
//! This is the filtering algorithm (Kanungo and others, 2002). A square of cells keeps the sites that can
//! be nearest to some point of its bounding ball, and hands them on to its four quarters. The first list
//! comes from a [ball tree](ball_tree) whose leaves are blocks of [sites], so no point is stored for a
//! hazard of the map. The smallest squares try every site that is left, in vectors.
//!
//! Levels are squared chords. Near the antipode, a chord of an ellipsoid says little of the geodesic. So
//! long ones are measured again on the sphere that stretching its axis makes, where no length changes by
//! more than the flattening.

pub(crate) mod ball_tree;
pub(crate) mod sites;
mod tile;

use grid_core::internal::{Buffer, Centres, for_each};
use grid_core::{Cell, Error, Ground};

use self::sites::{Sites, blocks_beyond};
use self::tile::{Searcher, TILE};
use super::job::{Job, Part};
use crate::encoding::Content;
use crate::outside::size_of_grid;
use crate::sink::RowSink;

/// A cell takes about as long as this many do on a flat map.
const WEIGHT: usize = 16;

/// Writes every cell's level or, if that is the sink's content, the index of its hazard. The `part` of a
/// raster has all that lies beyond it.
pub(crate) fn run(
    job: Job,
    ground: &Ground,
    part: Option<Part>,
    sink: RowSink,
) -> Result<(), Error> {
    let (shape, meter) = (job.shape(), job.meter());
    let centres = &Centres::new(ground.clone(), shape)?;
    let own = part.is_none().then(|| blocks_beyond(ground, shape, job.border, job.outside));
    let own = own.transpose()?.unwrap_or_default();
    let whole = Part { whole: size_of_grid(shape), blocks: &own, ..Part::default() };
    let part = part.unwrap_or(whole);
    let sites = &Sites::new(centres, job.hazards, part)?;
    let locates = sink.encoding().content == Content::Indices;
    // A depth of 0 leaves a cell as it is.
    let off_earth = if sink.encoding().keeps_cells() { 0.0 } else { f64::INFINITY };
    let bands = (0..shape.rows()).step_by(TILE).zip(sink.bands(TILE));
    for_each(shape.area().saturating_mul(WEIGHT), bands, |(top, mut sink)| {
        let (rows, cols) = (TILE.min(shape.rows() - top), shape.cols());
        let mut searcher = Searcher::new(sites, locates, off_earth)?;
        let mut levels = Buffer::<f64>::zeroed(if locates { 0 } else { rows * cols })?;
        let mut indices = Buffer::<u64>::zeroed(if locates { rows * cols } else { 0 })?;
        for left in (0..cols).step_by(TILE) {
            let (tile, width) = (searcher.search(Cell::new(top, left))?, TILE.min(cols - left));
            for (band, levels) in levels.chunks_mut(cols).zip(&tile.levels) {
                band[left..][..width].copy_from_slice(&levels[..width]);
            }
            for (band, nearest) in indices.chunks_mut(cols).zip(&tile.indices) {
                band[left..][..width].copy_from_slice(&nearest[..width]);
            }
            meter.advance(rows * width)?;
        }
        levels.chunks(cols).enumerate().try_for_each(|(row, levels)| sink.put(row, levels))?;
        indices.chunks(cols).enumerate().try_for_each(|(row, indices)| sink.put(row, indices))
    })
}
