//! The Euclidean transform on an ellipsoid, across the poles and the 180th meridian.
//!
//! It is the flat kernel on the transposed raster, with the geometry of
//! [meridians](super::meridians). That finds the hazard with the shortest chord, whose geodesic is
//! the shortest too, but for the little that the curvature varies.

use grid_core::internal::Buffer;
use grid_core::{Cell, Error, Ground, Mask};

use super::Row;
use super::longitudes::Longitudes;
use super::meridians::Meridians;
use super::outlying::Outlying;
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
    levels: &'a mut [f64],
    outlying: &'a Outlying,
    geometry: &'a Meridians,
    longitudes: &'a Longitudes,
}

pub(in crate::kernel) fn measure(job: Job, ground: Ground, sink: RowSink) -> Result<(), Error> {
    run(job, ground, sink, &|Meridian { col, levels, outlying, geometry, .. }, _, mut column| {
        outlying.measure(geometry, col, levels.len(), |row, level| {
            levels[row] = levels[row].min(level)
        })?;
        column.put(0, levels)
    })
}

pub(in crate::kernel) fn locate(job: Job, ground: Ground, sink: RowSink) -> Result<(), Error> {
    run(job, ground, sink, &|meridian, indices, mut column| {
        meridian.locate(job.hazards, indices);
        let Meridian { col, levels, outlying, geometry, .. } = meridian;
        outlying.measure(geometry, col, levels.len(), |row, level| {
            if level < levels[row] {
                indices[row] = u32::MAX;
            }
        })?;
        column.put(0, indices)
    })
}

/// Writes the answers of one meridian, and is lent a row of working memory.
type Answer<'a> = dyn Fn(Meridian, &mut [u32], RowSink) -> Result<(), Error> + Sync + 'a;

struct Worker<'a> {
    within: ColumnGaps<u32>,
    gaps: Buffer<u32>,
    row: Row<'a, Meridians>,
    indices: Buffer<u32>,
    columns: Columns,
}

fn run(job: Job, ground: Ground, sink: RowSink, answer: &Answer) -> Result<(), Error> {
    let (shape, longitudes) = (job.shape(), &Longitudes::new(ground, job.hazards)?);
    let geometry = &Meridians::new(ground, shape.rows(), longitudes)?;
    let outlying = &Outlying::new(ground, job.outside)?;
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
                let meridian =
                    Meridian { col, gaps: gaps.row(), levels, outlying, geometry, longitudes };
                answer(meridian, &mut worker.indices, worker.columns.column(at))?;
                band.count(shape.rows())?;
            }
            worker.columns.copy_to(&mut band.sink);
            Ok(())
        },
    )
}

impl Meridian<'_> {
    /// Finds the site that gave each level. It never moves back, so this takes one pass.
    fn locate(&self, hazards: &Mask, indices: &mut [u32]) {
        let (shape, mut site) = (hazards.shape(), 0);
        if self.levels[0].is_infinite() {
            return indices.fill(u32::MAX);
        }
        for (row, (index, level)) in indices.iter_mut().zip(&*self.levels).enumerate() {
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
