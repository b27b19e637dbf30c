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
mod slab;
mod strip;
mod walks;

use grid_core::internal::{Buffer, push, reserve};
use grid_core::{Cell, Error, Mask};

use self::axes::{Axes, Lane};
use self::labels::Changes;
use self::planes::{Planes, Target};
pub use self::slab::Slab;
use super::column_gaps::ColumnGaps;
use super::{Job, PartSizes, bands};
use crate::encoding::{Content, Encoding};
use crate::level::Gap;
use crate::metric::Norm;
use crate::scale::Scale;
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
    let whole = axes.swept.len;
    let slab = Slab { axis: 0, whole, own: 0..whole, held: 0..whole };
    Sweep { job, axes, slab: &slab, beyond: None, locates }.run(sink)
}

fn axes_of(job: Job, slab: &Slab) -> Axes {
    Axes::by_slices(job.shape(), job.norm, job.cell_size).sweeping(slab.axis)
}

/// The cells of a slab's own planes that gaps are measured to, with a row for each plane. With
/// labels, also where those change.
fn marks(job: Job, axes: Axes, slab: &Slab) -> Result<(Mask, Option<Changes>), Error> {
    let changes = job.labels.map(|labels| Changes::new(labels, axes)).transpose()?;
    let hazards = |plane, line, word| job.hazards.row_word(axes.row(plane, line), word);
    let marks = match &changes {
        Some(changes) => changes.rims(job.hazards, axes, slab.own_in_grid()),
        None => axes.mask(slab.own_in_grid(), hazards),
    };
    Ok((marks?, changes))
}

/// For each cell of a plane, how many planes of the volume come before the slab's first mark, and how many
/// after its last. With no mark, it is the highest number.
pub(crate) fn margins(job: Job, slab: &Slab) -> Result<[Buffer<u32>; 2], Error> {
    let (marks, planes) = (marks(job, axes_of(job, slab), slab)?.0, 0..slab.own.len());
    let mut both = [
        bands::gaps_from_edge(&marks, planes.clone())?,
        bands::gaps_from_edge(&marks, planes.rev())?,
    ];
    for (gaps, outer) in both.iter_mut().zip([slab.own.start, slab.whole - slab.own.end]) {
        gaps.iter_mut().for_each(|gap| *gap = gap.plus(outer as u32));
    }
    Ok(both)
}

/// Measures a slab. `beyond` has the least last [margins] of the slabs before it, and the least first ones
/// of those after it.
pub(crate) fn measure_slab(
    job: Job,
    slab: &Slab,
    beyond: [&[u32]; 2],
    sink: RowSink,
) -> Result<(), Error> {
    Sweep { job, axes: axes_of(job, slab), slab, beyond: Some(beyond), locates: false }.run(sink)
}

struct Sweep<'a> {
    job: Job<'a>,
    axes: Axes,
    slab: &'a Slab,
    beyond: Option<[&'a [u32]; 2]>,
    locates: bool,
}

impl Sweep<'_> {
    fn run(self, sink: RowSink) -> Result<(), Error> {
        if self.slab.whole >= u16::MAX.into() {
            return self.run_as::<u32, f64>(sink);
        }
        // Whole numbers fill twice as many lanes. 0.3 is not quite three times 0.1, which `f32` cannot show.
        let Encoding { content, cell_bytes, .. } = sink.encoding();
        let rounding = if cell_bytes == size_of::<f32>() { 4.0 * f64::EPSILON } else { 0.0 };
        let Some((axes, unit)) = self.axes.with_planes(self.slab.whole).counted(rounding) else {
            return self.run_as::<u16, f64>(sink);
        };
        let levels = if self.job.norm == Norm::Euclidean { Scale::Square } else { Scale::Linear };
        let content = match content {
            _ if self.job.cell_size.is_square() => content,
            Content::Indices => content,
            Content::Levels => Content::Distances(levels(unit)),
            Content::Distances(scale) => Content::Distances(scale.times(unit)),
            Content::Depths(scale) => Content::Depths(scale.times(unit)),
        };
        Self { axes: axes.with_planes(self.axes.swept.len), ..self }
            .run_as::<u16, u32>(sink.with_content(content))
    }

    fn run_as<G: Gap, L: Lane>(self, sink: RowSink) -> Result<(), Error> {
        let Self { job, axes, slab, beyond, locates } = self;
        let (marks, changes) = marks(job, axes, slab)?;
        // A band's working memory grows with its planes, which are far larger than rows.
        let sizes = PartSizes { band_rows: job.sizes.band_rows.div_ceil(2), ..job.sizes };
        let (cols, first) = (axes.cols.len, slab.own_in_grid().start);
        bands::run_into(
            Job { hazards: &marks, sizes, ..job },
            |planes| band_sinks(sink, axes.with_planes(slab.own.len()), planes),
            |shape| {
                let axes = axes.with_planes(slab.whole);
                let planes = Planes::<L>::new(job, axes, changes.as_ref(), shape.rows, locates)?;
                Ok((ColumnGaps::<G>::new(shape)?, planes))
            },
            |(columns, planes), band| {
                let rows = band.rows.clone();
                if let Some([before, after]) = beyond {
                    let above =
                        lowered(band.above, before, slab.whole - slab.own.start - rows.start)?;
                    let below = lowered(band.below, after, slab.own.start + rows.end)?;
                    columns.enter_between(&marks, rows.clone(), [&above, &below]);
                } else {
                    columns.enter(&marks, band);
                }
                let mut sinks = std::mem::take(&mut band.sink);
                let own = first + rows.start..first + rows.end;
                let target = Target { planes: own, skipped: slab.held.start, sinks: &mut sinks };
                planes.measure(target, &mut |planes, at, plane| {
                    planes.set_gaps(at, plane, columns.next().row(), &|line, col, gap| {
                        let has_hazard =
                            |&plane: &usize| marks.contains(Cell::new(plane, line * cols + col));
                        let plane =
                            plane.checked_sub(gap).filter(has_hazard).unwrap_or(plane + gap);
                        (axes.row(plane, line) * cols + col) as u64
                    });
                    band.count(axes.lines.len * cols)
                })
            },
        )
    }
}

/// A band's `gaps`, lowered to the marks of other slabs. Their `margins` count so many `passed` planes too.
fn lowered<G: Gap>(gaps: &[G], margins: &[u32], passed: usize) -> Result<Buffer<G>, Error> {
    let mut gaps = Buffer::copy_of(gaps)?;
    for (gap, &margin) in gaps.iter_mut().zip(margins).filter(|(_, margin)| **margin != u32::MAX) {
        *gap = G::saturate(margin.saturating_sub(passed as u32).into()).min(*gap);
    }
    Ok(gaps)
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
