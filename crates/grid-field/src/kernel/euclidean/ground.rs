//! The Euclidean transform of a cylindrical raster on an ellipsoid, across the poles and the 180th meridian.
//!
//! It is the flat kernel on the transposed raster, with the geometry of
//! [meridians](super::meridians). That finds the hazard with the shortest chord, whose geodesic is
//! the shortest too, but for the little that the curvature varies.

use std::sync::atomic::{AtomicBool, Ordering};

use grid_core::internal::{Buffer, Centres};
use grid_core::{Cell, Error, Ground, Mask};

use super::Row;
use super::longitudes::Longitudes;
use super::meridians::Meridians;
use crate::encoding::Content;
use crate::kernel::bands::{self, BandShape};
use crate::kernel::column_gaps::{ColumnGaps, Gaps};
use crate::kernel::{Job, transpose};
use crate::level::WORD;
use crate::memory::filled;
use crate::sink::{Columns, RowSink};

/// One measured row of the transposed raster.
struct Meridian<'a> {
    /// Which column of the raster it is.
    col: usize,
    gaps: &'a [u32],
    levels: &'a [f64],
    geometry: &'a Meridians,
    longitudes: &'a Longitudes,
}

struct Worker<'a> {
    within: ColumnGaps<u32>,
    gaps: Buffer<u32>,
    row: Row<'a, Meridians>,
    indices: Buffer<u32>,
    columns: Columns,
}

/// Whether so many `cols` are meridians, which make a full turn at most.
pub(in crate::kernel) fn serves(ground: &Ground, cols: usize) -> bool {
    ground.col_width(cols).is_some_and(|step| Longitudes::can_count(step, cols))
}

/// Writes every cell's level or, if that is the sink's content, the index of its hazard. It gives up,
/// with `false`, if a row is off the Earth or a chord is so long that it says little of the geodesic.
pub(in crate::kernel) fn run(job: Job, ground: &Ground, sink: RowSink) -> Result<bool, Error> {
    let (shape, centres) = (job.shape(), Centres::new(ground.clone(), job.shape())?);
    let parallels = centres.parallels().filter(|all| all.iter().all(|it| !it.radius.is_nan()));
    let Some((parallels, step)) = parallels.zip(ground.col_width(shape.cols())) else {
        return Ok(false);
    };
    let (longitudes, hazards) = (&Longitudes::new(step, job.hazards)?, job.hazards);
    let geometry = &Meridians::new(ground.ellipsoid(), parallels, step, longitudes)?;
    let (near, is_far) = (ground.ellipsoid().mean_radius().powi(2), AtomicBool::new(false));
    let (job, encoding) = (Job { hazards: &transpose::mask(job.hazards)?, ..job }, sink.encoding());
    let new = |band_shape: BandShape| {
        Ok(Worker {
            within: ColumnGaps::new(band_shape)?,
            gaps: filled(band_shape.width + 2 * WORD, u32::MAX)?,
            row: Row::new(geometry, shape.rows())?,
            indices: Buffer::zeroed(shape.rows())?,
            columns: Columns::new(encoding, band_shape.rows, shape.rows())?,
        })
    };
    bands::run_into(
        job,
        |cols| sink.column_bands(shape, cols),
        new,
        |worker, band| {
            worker.within.enter(job.hazards, band);
            worker.row.start_band();
            for (at, col) in band.rows.clone().enumerate() {
                longitudes.shortest(col, worker.within.next().row(), &mut worker.gaps[WORD..]);
                let gaps = Gaps::new(&worker.gaps);
                let levels = worker.row.next(gaps);
                let has_far = levels.iter().fold(false, |any, &level| any | (level > near));
                if has_far && !hazards.is_empty() || is_far.load(Ordering::Relaxed) {
                    is_far.store(true, Ordering::Relaxed);
                    return Ok(());
                }
                let mut column = worker.columns.column(at);
                if encoding.content == Content::Indices {
                    Meridian { col, gaps: gaps.row(), levels, geometry, longitudes }
                        .locate(hazards, &mut worker.indices);
                    column.put(0, &worker.indices)?;
                } else {
                    column.put(0, levels)?;
                }
                band.count(shape.rows())?;
            }
            worker.columns.copy_to(&mut band.sink);
            Ok(())
        },
    )?;
    Ok(!is_far.into_inner())
}

impl Meridian<'_> {
    /// Finds the site that gave each level. It never moves back, so this takes one pass.
    fn locate(&self, hazards: &Mask, indices: &mut [u32]) {
        let (shape, mut site) = (hazards.shape(), 0);
        if self.levels[0].is_infinite() {
            return indices.fill(u32::MAX);
        }
        for (row, (index, level)) in indices.iter_mut().zip(self.levels).enumerate() {
            // The allowance keeps rounding from passing over a site that later cells need.
            let wins = |&site: &usize| {
                self.geometry.level(row, site, self.gaps[site]) <= level * (1.0 + 1e-12)
            };
            site = (site..shape.rows()).chain(0..site).find(wins).expect("a site gave the level");
            let apart = self.longitudes.rows_apart(self.gaps[site]);
            let west =
                self.col.checked_sub(apart).filter(|&col| hazards.contains(Cell::new(site, col)));
            *index = (site * shape.cols() + west.unwrap_or(self.col + apart)) as u32;
        }
    }
}
