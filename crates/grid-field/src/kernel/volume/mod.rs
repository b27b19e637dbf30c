//! The separable transform (Saito and Toriwaki, 1994) of a volume, or of a grid of many labels: any norm on
//! cells of any size, in O(cells · log cols) time at worst.
//!
//! One axis is swept, for each cell's [gap](super::column_gaps) along it. That leaves each
//! [plane](axes::Axes) across it a problem of its own, which one thread finishes while it is in the cache:
//! a lower envelope along each of its two axes, in [strips](strip) of lines. So the answer is written once,
//! and nothing else has a number for every cell. A flat grid of [labels] is a volume of one slice.

mod axes;
mod batch;
mod labels;
mod line;
mod planes;
mod strip;
mod walks;

use grid_core::internal::{push, reserve};
use grid_core::{Cell, Error};

use self::axes::{Axes, Lane};
use self::labels::Changes;
use self::planes::{Planes, Target};
use super::column_gaps::ColumnGaps;
use super::{Job, PartSizes, bands};
use crate::level::Gap;
use crate::sink::RowSink;

pub(super) fn measure(job: Job, sink: RowSink) -> Result<(), Error> {
    run(job, false, sink)
}

pub(super) fn locate(job: Job, sink: RowSink) -> Result<(), Error> {
    run(job, true, sink)
}

fn run(job: Job, locates: bool, sink: RowSink) -> Result<(), Error> {
    if let Some(walls) = job.walls {
        return walks::search(job, walls, locates, sink);
    }
    let axes = Axes::by_slices(job.shape(), job.norm, job.cell_size).with_small_planes();
    match axes.swept.len < u16::MAX.into() {
        true if axes.is_counted() && job.cell_size.is_square() => {
            sweep::<u16, u32>(job, axes, locates, sink)
        }
        true => sweep::<u16, f64>(job, axes, locates, sink),
        false => sweep::<u32, f64>(job, axes, locates, sink),
    }
}

fn sweep<G: Gap, L: Lane>(job: Job, axes: Axes, locates: bool, sink: RowSink) -> Result<(), Error> {
    let marks = match job.labels {
        Some(labels) => labels::rims(labels, job.hazards, axes)?,
        None => axes.mask(|plane, line, word| job.hazards.row_word(axes.row(plane, line), word))?,
    };
    let changes = job.labels.map(|labels| Changes::new(labels, axes)).transpose()?;
    // A band's working memory grows with its planes, which are far larger than rows.
    let sizes = PartSizes { band_rows: job.sizes.band_rows.div_ceil(2), ..job.sizes };
    let cols = axes.cols.len;
    bands::run_into(
        Job { hazards: &marks, sizes, ..job },
        |planes| band_sinks(sink, axes, planes),
        |shape| {
            let planes = Planes::<L>::new(job, axes, changes.as_ref(), shape.rows, locates)?;
            Ok((ColumnGaps::<G>::new(shape)?, planes))
        },
        |(columns, planes), band| {
            columns.enter(&marks, band);
            let mut sinks = std::mem::take(&mut band.sink);
            let target = Target { planes: band.rows.clone(), skipped: 0, sinks: &mut sinks };
            planes.measure(target, &mut |planes, at, plane| {
                planes.set_gaps(at, plane, columns.next().row(), &|line, col, gap| {
                    let has_hazard =
                        |&plane: &usize| marks.contains(Cell::new(plane, line * cols + col));
                    let plane = plane.checked_sub(gap).filter(has_hazard).unwrap_or(plane + gap);
                    (axes.row(plane, line) * cols + col) as u64
                });
                band.count(axes.lines.len * cols)
            })
        },
    )
}

/// For each band of so many `planes`, the sinks of a [`Target`].
fn band_sinks(sink: RowSink, axes: Axes, planes: usize) -> Result<Vec<Vec<RowSink>>, Error> {
    let mut bands = Vec::new();
    reserve(&mut bands, axes.swept.len.div_ceil(planes))?;
    bands.resize_with(axes.swept.len.div_ceil(planes), Vec::new);
    // Planes that are swept down the rows have a line in each slice.
    let slices = if axes.swept.stride == 1 { axes.swept.len } else { usize::MAX };
    for slice in sink.bands(slices) {
        for (band, sink) in bands.iter_mut().zip(slice.bands(planes * axes.swept.stride)) {
            push(band, sink)?;
        }
    }
    Ok(bands)
}
