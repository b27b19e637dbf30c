//! A grid's own transform, lowered by the hazards beyond it: those outside a map, and those in the other
//! chunks of a raster.
//!
//! Levels are worked out in `f64`, which holds the squares of up to 9·10⁷ cells exactly.

use std::ops::Range;

use grid_core::internal::{Buffer, PARALLEL_CELLS, for_each, push, simd};
use grid_core::{
    Border, Error, Grid, GridViewMut, Mask, Number, Position, Shape, Values, dispatch,
};

use crate::encoding::{Content, widen};
use crate::kernel::{Job, Part, filtering, select};
use crate::level::{Level, LevelType, Levels, is_compact, with_levels};
use crate::metric::{Lengths, Norm};
use crate::outside::{Envelope, Site, is_inside, prune, size_of_grid};
use crate::sink::RowSink;

impl Part<'_> {
    /// The `part`, or with none the whole raster, unless the job's kernel can do all that is needed.
    fn to_lower(part: Option<Self>, job: Job) -> Option<Self> {
        let whole = Self { whole: size_of_grid(job.shape()), ..Self::default() };
        part.or((!job.outside.is_empty() && job.walls.is_none() && job.ground.is_none())
            .then_some(whole))
    }
}

/// Every cell's level, in the job's own type.
pub(crate) fn levels(job: Job, part: Option<Part>) -> Result<Values, Error> {
    collect(job, &|sink| measure(job, part, sink))
}

/// The levels that `write` gives, in the job's own type.
pub(crate) fn collect(
    job: Job,
    write: &dyn Fn(RowSink) -> Result<(), Error>,
) -> Result<Values, Error> {
    let (shape, content) = (job.shape(), Content::Levels);
    match job.level_type {
        LevelType::U16 => filled::<u16>(shape, |cells| write(RowSink::new(cells, content))),
        LevelType::U32 => filled::<u32>(shape, |cells| write(RowSink::new(cells, content))),
        LevelType::U64 => filled::<u64>(shape, |cells| write(RowSink::new(cells, content))),
        LevelType::F64 => filled::<f64>(shape, |cells| write(RowSink::new(cells, content))),
    }
}

pub(crate) fn filled<T: Number>(
    shape: Shape,
    fill: impl FnOnce(GridViewMut<T>) -> Result<(), Error>,
) -> Result<Values, Error> {
    let mut grid = Grid::zeros(shape)?;
    fill(grid.view_mut())?;
    Ok(grid.into())
}

/// Writes every cell's level.
pub(crate) fn measure(job: Job, part: Option<Part>, sink: RowSink) -> Result<(), Error> {
    let Some(part) = Part::to_lower(part, job) else { return select::measure(job, sink) };
    if let Some(ground) = job.ground {
        return filtering::run(job, ground, Some(part), sink);
    }
    let (shape, meter) = (job.shape(), job.meter());
    let own = (!job.hazards.is_empty()).then(|| levels(alone(job), None)).transpose()?;
    let range = own.as_ref().map(|own| own.view().range(&Mask::empty(shape))).transpose()?;
    let beyond = Beyond::new(job, part, range.flatten().map_or(f64::INFINITY, |[_, most]| most))?;
    // The whole raster's levels would be `u32` if it is compact. Those round to `f32` in their own
    // way, which is also faster, and makes no difference to the numbers that an `f32` holds.
    let [rows, cols] = job.extent;
    let exact =
        if is_compact(rows, cols) { f64::INFINITY } else { f64::from(1 << f32::MANTISSA_DIGITS) };
    for_each(shape.area(), bands(shape).zip(sink.bands(band_rows(shape))), |(rows, mut sink)| {
        let (mut levels, mut narrow) =
            (Buffer::zeroed(shape.cols())?, Buffer::zeroed(shape.cols())?);
        let mut band = beyond.band(&rows)?;
        for (at, row) in rows.clone().enumerate() {
            match &own {
                Some(own) => dispatch!(simd::level(), _ => widen_row(own, row, &mut levels)),
                None => levels.fill(f64::INFINITY),
            }
            band.lower_row(row, &mut levels)?;
            if job.cell_size.is_square() && highest(&levels) <= exact {
                dispatch!(simd::level(), _ => narrow_row(&levels, &mut narrow));
                sink.put(at, &narrow)?;
            } else {
                sink.put(at, &levels)?;
            }
        }
        meter.advance(rows.len() * shape.cols())
    })
}

/// Writes the index in the raster of a hazard nearest to each cell, infinite for none that is in it.
pub(crate) fn locate(job: Job, part: Option<Part>, sink: RowSink) -> Result<(), Error> {
    let Some(part) = Part::to_lower(part, job) else { return select::locate(job, sink) };
    if let Some(ground) = job.ground {
        return filtering::run(job, ground, Some(part), sink);
    }
    let (shape, mut own) = (job.shape(), Grid::<u32>::zeros(job.shape())?);
    select::locate(alone(job), RowSink::new(own.view_mut(), Content::Indices))?;
    let beyond = Beyond::new(job, part, f64::INFINITY)?;
    for_each(shape.area(), bands(shape).zip(sink.bands(band_rows(shape))), |(rows, mut sink)| {
        let (mut levels, mut indices) =
            (Buffer::zeroed(shape.cols())?, Buffer::zeroed(shape.cols())?);
        let mut band = beyond.band(&rows)?;
        rows.enumerate().try_for_each(|(at, row)| {
            band.locate_row(row, own.view().row(row), &mut levels, &mut indices)?;
            sink.put(at, &indices)
        })
    })
}

pub(crate) fn alone(job: Job) -> Job {
    Job { border: Border::Open, outside: &[], ..job }
}

fn band_rows(shape: Shape) -> usize {
    // Each row looks at all the hazards that are near its band.
    const MOST: usize = 128;
    PARALLEL_CELLS.div_ceil(shape.cols()).min(MOST)
}

fn bands(shape: Shape) -> impl Iterator<Item = Range<usize>> {
    let height = band_rows(shape);
    (0..shape.rows()).step_by(height).map(move |top| top..shape.rows().min(top + height))
}

#[inline(always)]
fn widen_row(own: &Values, row: usize, levels: &mut [f64]) {
    with_levels!(Levels::stored_in(own), own => widen(&own[row * levels.len()..], levels));
}

#[inline(always)]
fn narrow_row(levels: &[f64], narrow: &mut [u32]) {
    for (narrow, level) in narrow.iter_mut().zip(levels) {
        // Adding this leaves a whole number in the lowest bits, and vectorises as `as` does not.
        *narrow = (level.lesser(u32::MAX.into()) + 1.0 / f64::EPSILON).to_bits() as u32;
    }
}

fn highest(levels: &[f64]) -> f64 {
    // Floats that are not negative sort as their bits do, and integers' maximum vectorises.
    let bits = dispatch!(simd::level(), _ => levels.iter().fold(0, |most, level| most.max(level.to_bits() as i64)));
    f64::from_bits(bits as u64)
}

/// The most rows and the most columns between a cell of this `level` and a hazard that lowers it.
fn reach(Lengths { norm, cell_size }: Lengths, level: f64) -> [f64; 2] {
    let length = if norm == Norm::Euclidean { level.sqrt() } else { level };
    [length / cell_size.height() + 1.0, length / cell_size.width() + 1.0]
}

/// The hazards beyond a grid, and the raster's border.
struct Beyond<'a> {
    part: Part<'a>,
    lengths: Lengths,
    shape: Shape,
    border: Border,
    /// From left to right, and counted from the grid's top left.
    hazards: Vec<Position>,
    /// None matters to a cell that is more rows away.
    most_rows: f64,
}

impl<'a> Beyond<'a> {
    /// No cell of the grid has a level of its own above `highest`.
    fn new(job: Job, part: Part<'a>, highest: f64) -> Result<Self, Error> {
        let (lengths, size) = (job.lengths(), size_of_grid(job.shape()));
        let ([most_rows, most_cols], mut near) = (reach(lengths, highest), Vec::new());
        let gap = |at: i64, len: i64| at.abs_diff(at.clamp(0, len - 1)) as f64;
        for hazard in part.hazards.iter().chain(job.outside) {
            let row = hazard.row.saturating_sub(part.top_left.row);
            let col = hazard.col.saturating_sub(part.top_left.col);
            if gap(row, size.row) <= most_rows && gap(col, size.col) <= most_cols {
                push(&mut near, Position::new(row, col))?;
            }
        }
        let hazards = prune(lengths, size, &near)?;
        Ok(Self { part, lengths, shape: job.shape(), border: job.border, hazards, most_rows })
    }

    fn band(&self, rows: &Range<usize>) -> Result<Band<'_>, Error> {
        let (near, mut hazards) =
            (rows.start as f64 - self.most_rows..rows.end as f64 + self.most_rows, Vec::new());
        for &hazard in self.hazards.iter().filter(|hazard| near.contains(&(hazard.row as f64))) {
            push(&mut hazards, hazard)?;
        }
        let envelope = Envelope::new(self.lengths, 0.0..=(self.shape.cols() - 1) as f64);
        Ok(Band { beyond: self, hazards, envelope })
    }

    #[inline(always)]
    fn to_border(&self, row: usize, col: usize) -> f64 {
        let Part { top_left, whole, .. } = self.part;
        let to_outside = |at: i64, len: i64| (at + 1).min(len - at) as f64;
        let vertical = self.lengths.between(to_outside(top_left.row + row as i64, whole.row), 0.0);
        vertical.lesser(self.lengths.between(0.0, to_outside(top_left.col + col as i64, whole.col)))
    }

    /// The index in the raster of a position of the grid, or infinity if it is outside the raster.
    #[inline(always)]
    fn index_of(&self, at: Position) -> u64 {
        let Part { top_left, whole, .. } = self.part;
        let at = Position::new(top_left.row + at.row, top_left.col + at.col);
        if is_inside(at, whole) { (at.row * whole.col + at.col) as u64 } else { u64::MAX }
    }
}

/// The hazards that can matter to some rows.
struct Band<'a> {
    beyond: &'a Beyond<'a>,
    hazards: Vec<Position>,
    envelope: Envelope,
}

impl Band<'_> {
    /// Gives `visit` each site that could lower some of a row's `levels`, with those columns.
    fn visit_runs(
        &mut self,
        row: usize,
        levels: &mut [f64],
        mut visit: impl FnMut(Site, Range<usize>, &mut [f64]),
    ) -> Result<(), Error> {
        let [rows, cols] = reach(self.beyond.lengths, highest(levels));
        self.envelope.clear();
        for &hazard in &self.hazards {
            let gap = (hazard.row as f64 - row as f64).abs();
            if gap <= rows {
                self.envelope.add(Site { hazard, along: hazard.col as f64, gap })?;
            }
        }
        for (site, run) in self.envelope.runs() {
            // Neighbouring runs overlap by a cell, so that rounding cannot choose between them.
            let start = run.start().max(site.along - cols) as usize;
            let end = ((run.end().min(site.along + cols) + 2.0) as usize).min(levels.len());
            visit(site, start.min(end)..end, levels);
        }
        Ok(())
    }

    fn lower_row(&mut self, row: usize, levels: &mut [f64]) -> Result<(), Error> {
        let beyond = self.beyond;
        if beyond.border == Border::Hazard {
            for (col, level) in levels.iter_mut().enumerate() {
                *level = level.lesser(beyond.to_border(row, col));
            }
        }
        self.visit_runs(row, levels, |site, cols, levels| {
            let (lengths, first) = (beyond.lengths, cols.start as f64 - site.along);
            dispatch!(simd::level(), _ => {
                for (at, level) in levels[cols].iter_mut().enumerate() {
                    *level = level.lesser(lengths.between(site.gap, (first + f64::from(at as u32)).abs()));
                }
            });
        })
    }

    /// Turns a row's `own` indices, which are within the grid, into `indices` of the raster.
    fn locate_row(
        &mut self,
        row: usize,
        own: &[u32],
        levels: &mut [f64],
        indices: &mut [u64],
    ) -> Result<(), Error> {
        let (beyond, lengths) = (self.beyond, self.beyond.lengths);
        for (col, &own) in own.iter().enumerate() {
            (levels[col], indices[col]) = (f64::INFINITY, u64::MAX);
            if own != u32::MAX {
                let own = beyond.shape.cell_at(own as usize);
                levels[col] =
                    lengths.between(own.row.abs_diff(row) as f64, own.col.abs_diff(col) as f64);
                indices[col] = beyond.index_of(Position::new(own.row as i64, own.col as i64));
            }
        }
        self.visit_runs(row, levels, |site, cols, levels| {
            for col in cols {
                let level = lengths.between(site.gap, (col as f64 - site.along).abs());
                if level < levels[col] {
                    (levels[col], indices[col]) = (level, beyond.index_of(site.hazard));
                }
            }
        })?;
        for col in (0..levels.len()).filter(|_| beyond.border == Border::Hazard) {
            if beyond.to_border(row, col) < levels[col] {
                indices[col] = u64::MAX;
            }
        }
        Ok(())
    }
}
