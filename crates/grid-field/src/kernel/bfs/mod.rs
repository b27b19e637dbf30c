//! Multi-source breadth-first search (Moore, 1959; the "brushfire" of robotics): walking distances
//! around walls, in O(cells) time.
//!
//! One search of the whole grid would miss the cache at most steps, on one thread. Ours corrects
//! labels in three passes. The first searches each band of rows alone, in parallel. The second
//! searches bands that straddle the seams of the first, from the cells that a step across a seam
//! would lower. The third does the same on the whole grid, where little is left unless hazards are
//! far apart. A pass lowers cells in order of distance, and so each at most once.
//!
//! Where walls have few edges, [sweeps] come before, and the first pass only corrects those.
//!
//! Invariant: a label is the length of some walk from a hazard, and after a pass only a step across
//! one of that pass's seams could lower one. Walls are labelled 0, so that no step lowers them. The
//! cells beside a hazard are labelled 1 from the start, so that no step need leave a 0.

mod first_steps;
mod sweeps;

use std::ops::Range;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter, for_each, ones, push, reserve, simd};
use grid_core::{Border, Cell, Error, Mask, dispatch};

use self::first_steps::{beside, hazard_beside, rim};
use self::sweeps::{lowered, onward, sweep};
use super::Job;
use crate::level::WORD;
use crate::outside::{facing, size_of_grid};
use crate::sink::RowSink;
use crate::window::Side;

/// The cells of a front that are left between two checks for room and for progress.
const BATCH: usize = 1024;

/// A front of fewer cells is in a corridor, where branches are predicted and beat a batch.
const THIN: usize = 4;

/// A row within a band, and a column.
type Place = [u32; 2];

/// For each set of the moves up, left, right and down, their number and the moves themselves.
static MOVES: [(usize, [[i32; 2]; 4]); 16] = {
    let (mut table, mut at) = ([(0, [[0; 2]; 4]); 16], 0);
    while at < 16 * 4 {
        let (set, bit) = (at / 4, at % 4);
        if set >> bit & 1 == 1 {
            table[set].1[table[set].0] = [[-1, 0], [0, -1], [0, 1], [1, 0]][bit];
            table[set].0 += 1;
        }
        at += 1;
    }
    table
};

/// A label that a cell takes if it is lower than its own.
#[derive(Clone, Copy)]
struct Offer {
    steps: u32,
    place: Place,
    source: u32,
}

/// Where a first pass starts.
#[derive(Clone, Copy)]
struct Origins {
    /// From the hazards, with new labels.
    hazards: bool,
    border: bool,
    /// Whether the sweeps make a first guess. They keep no sources.
    sweeps: bool,
}

pub(super) fn measure(
    job: Job,
    walls: &Mask,
    sweeps: bool,
    mut sink: RowSink,
) -> Result<(), Error> {
    let (shape, meter) = (job.shape(), job.meter());
    // Cells of four bytes hold their own labels.
    let mut spare = Buffer::zeroed(if sink.as_scratch().is_some() { 0 } else { shape.area() })?;
    let (steps, stride) = sink.as_scratch().unwrap_or((&mut spare, shape.cols()));
    let mut all =
        Band { job, walls, meter: &meter, rows: 0..shape.rows(), stride, steps, sources: &mut [] };
    all.search(Origins { hazards: true, border: job.border == Border::Hazard, sweeps })?;
    all.enter_from_outside()?;
    let height = band_rows(job);
    for_each(shape.area(), sink.bands(height).enumerate(), |(band, mut sink)| {
        let mut levels = Buffer::<u32>::zeroed(shape.cols())?;
        for (at, row) in (band * height..shape.rows()).take(height).enumerate() {
            let steps = match sink.as_scratch() {
                Some((steps, stride)) => &steps[at * stride..],
                None => &spare[row * stride..],
            };
            levels.copy_from_slice(&steps[..shape.cols()]);
            for (word, levels) in levels.chunks_mut(WORD).enumerate() {
                let closed = walls.row_word(row, word) & !job.hazards.row_word(row, word);
                set_lanes(closed, levels, u32::MAX);
            }
            sink.put(at, &levels)?;
        }
        Ok(())
    })?;
    meter.advance(shape.area())
}

pub(super) fn locate(job: Job, walls: &Mask, mut sink: RowSink) -> Result<(), Error> {
    let (shape, meter) = (job.shape(), job.meter());
    let (steps, sources) = (&mut Buffer::zeroed(shape.area())?, &mut Buffer::zeroed(shape.area())?);
    let (rows, stride) = (0..shape.rows(), shape.cols());
    let mut all = Band { job, walls, meter: &meter, rows, stride, steps, sources };
    all.search(Origins { hazards: true, border: false, sweeps: false })?;
    // The border comes second, so that a hazard wins every tie with it.
    if job.border == Border::Hazard {
        all.search(Origins { hazards: false, border: true, sweeps: false })?;
    }
    all.enter_from_outside()?;
    sources.chunks(stride).enumerate().try_for_each(|(row, sources)| sink.put(row, sources))?;
    meter.advance(shape.area())
}

fn set_lanes(word: u64, cells: &mut [u32], value: u32) {
    if word == u64::MAX {
        cells.fill(value);
    } else {
        ones(word).for_each(|lane| cells[lane] = value);
    }
}

/// Taller than other kernels' bands, as cells near a seam are searched twice.
fn band_rows(job: Job) -> usize {
    2 * (2 * job.sizes.band_rows).max(job.sizes.band_cells / job.shape().cols())
}

/// The labels of some rows.
struct Band<'a> {
    job: Job<'a>,
    walls: &'a Mask,
    meter: &'a Meter<'a>,
    rows: Range<usize>,
    stride: usize,
    steps: &'a mut [u32],
    /// The index of the hazard that each walk began at. Empty if only distances are wanted.
    sources: &'a mut [u32],
}

/// The cells that have just been lowered. It has spare room, so that it is added to with no branch.
struct Front {
    places: Vec<Place>,
    len: usize,
    /// While a batch of the front before is left, the set of moves that each of its cells made.
    lowered: Box<[u8; BATCH]>,
}

impl Front {
    fn new() -> Self {
        Self { places: Vec::new(), len: 0, lowered: Box::new([0; BATCH]) }
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) -> Result<(), Error> {
        if self.places.len() < self.len + more {
            reserve(&mut self.places, more)?;
            self.places.resize(self.len + more, [0; 2]);
        }
        Ok(())
    }
}

impl Band<'_> {
    /// The three passes, on the band of all rows.
    fn search(&mut self, origins: Origins) -> Result<(), Error> {
        let (shape, height) = (self.job.shape(), band_rows(self.job));
        for_each(shape.area(), self.split(0, height), |mut band| band.start(origins))?;
        if origins.sweeps {
            sweep(self.steps, shape, self.stride, self.meter)?;
            for_each(shape.area(), self.split(0, height), |mut band| band.cross_seams(1, 1))?;
        }
        if shape.rows() <= height {
            return Ok(());
        }
        for_each(shape.area(), self.split(height / 2, height), |mut band| {
            band.cross_seams(height / 2, height)
        })?;
        self.cross_seams(height / 2, height)
    }

    /// Searches the band of all rows from the hazards beyond the edge. Each offers its Manhattan
    /// distance to the cells of the sides that face it.
    fn enter_from_outside(&mut self) -> Result<(), Error> {
        let (size, mut offers) = (size_of_grid(self.job.shape()), Vec::new());
        for side in Side::ALL {
            for (site, run) in facing(self.job.lengths(), size, side, self.job.outside)?.runs() {
                for along in run.start().ceil() as u32..=*run.end() as u32 {
                    let place = match side {
                        Side::Top => [0, along],
                        Side::Bottom => [size.row as u32 - 1, along],
                        Side::Left => [along, 0],
                        Side::Right => [along, size.col as u32 - 1],
                    };
                    let steps = (site.gap + (site.along - f64::from(along)).abs()) as u32;
                    push(&mut offers, Offer { steps, place, source: u32::MAX })?;
                }
            }
        }
        self.take_offers(offers)
    }

    /// Bands of `height` rows, from `first` on.
    fn split(&mut self, first: usize, height: usize) -> impl Iterator<Item = Band<'_>> {
        let Self { job, walls, meter, stride, .. } = *self;
        let (end, skipped, len) = (self.rows.end, first * stride, height.saturating_mul(stride));
        let mut sources = self.sources.get_mut(skipped..).unwrap_or_default().chunks_mut(len);
        self.steps[skipped..].chunks_mut(len).zip((first..).step_by(height)).map(
            move |(steps, top)| {
                let (rows, sources) =
                    (top..end.min(top + height), sources.next().unwrap_or_default());
                Band { job, walls, meter, rows, stride, steps, sources }
            },
        )
    }

    /// Takes the first step from the `origins`, and searches on unless the sweeps will.
    fn start(&mut self, origins: Origins) -> Result<(), Error> {
        let (Job { hazards, .. }, shape, mut front) = (self.job, self.job.shape(), Front::new());
        for (at, row) in self.rows.clone().enumerate() {
            if origins.hazards {
                self.clear(at, row);
            }
            for word in 0..shape.cols().div_ceil(WORD) {
                let by_hazard = if origins.hazards { beside(hazards, row, word) } else { 0 };
                let by_border = if origins.border { rim(shape, row, word) } else { 0 };
                for lane in ones((by_hazard | by_border) & hazards.open_word(row, word)) {
                    let cell = Cell::new(row, word * WORD + lane);
                    let is_traced = by_hazard >> lane & 1 == 1 && !self.sources.is_empty();
                    let source = if is_traced { hazard_beside(hazards, cell) } else { u32::MAX };
                    self.take(
                        Offer { steps: 1, place: [at as u32, cell.col as u32], source },
                        &mut front,
                    )?;
                }
            }
        }
        if origins.sweeps { Ok(()) } else { self.spread(&mut front, &[]) }
    }

    /// Gives new labels to the grid's `row`, which is the band's row `at`.
    fn clear(&mut self, at: usize, row: usize) {
        let (cols, hazards) = (self.job.shape().cols(), self.job.hazards);
        let slots = at * self.stride..at * self.stride + cols;
        for (word, steps) in self.steps[slots.clone()].chunks_mut(WORD).enumerate() {
            steps.fill(u32::MAX);
            set_lanes(self.walls.row_word(row, word) | hazards.row_word(row, word), steps, 0);
        }
        for (word, sources) in
            self.sources.get_mut(slots).unwrap_or_default().chunks_mut(WORD).enumerate()
        {
            sources.fill(u32::MAX);
            let first = row * cols + word * WORD;
            ones(hazards.row_word(row, word))
                .for_each(|lane| sources[lane] = (first + lane) as u32);
        }
    }

    /// Searches from the seams above the band's row `first`, and every `period` rows after it.
    fn cross_seams(&mut self, first: usize, period: usize) -> Result<(), Error> {
        let (mut offers, cols) = (Vec::new(), self.job.shape().cols());
        let seams = (first..self.rows.len()).step_by(period);
        for (from, to) in seams.flat_map(|below| [(below - 1, below), (below, below - 1)]) {
            let [labels, others] = [from, to].map(|row| &self.steps[row * self.stride..][..cols]);
            dispatch!(simd::level(), simd => {
                for start in (0..cols).step_by(WORD) {
                    for col in ones(lowered(simd, &labels[start..], &others[start..])).map(|lane| start + lane) {
                        let source = self.sources.get(from * self.stride + col).copied().unwrap_or_default();
                        let place = [to as u32, col as u32];
                        push(&mut offers, Offer { steps: onward(labels[col]), place, source })?;
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        self.take_offers(offers)
    }

    fn take_offers(&mut self, mut offers: Vec<Offer>) -> Result<(), Error> {
        offers.sort_unstable_by_key(|offer| (offer.steps, offer.place));
        self.spread(&mut Front::new(), &offers)
    }

    /// Searches on from a `front` whose labels are 1, and takes up the sorted `offers` in turn.
    fn spread(&mut self, front: &mut Front, offers: &[Offer]) -> Result<(), Error> {
        let (mut front, mut next) = (front, &mut Front::new());
        let mut offers = offers.iter().peekable();
        let (mut steps, mut unreported) = (1, 0);
        loop {
            if front.len == 0 {
                let Some(offer) = offers.peek() else { return self.meter.advance(unreported) };
                steps = offer.steps;
            }
            while let Some(&offer) = offers.next_if(|offer| offer.steps == steps) {
                self.take(offer, front)?;
            }
            steps = steps.saturating_add(1);
            for places in front.places[..front.len].chunks(BATCH) {
                if places.len() < THIN {
                    places.iter().try_for_each(|&place| self.leave_one(place, steps, next))?;
                } else {
                    self.leave(places, steps, next)?;
                }
                unreported += places.len();
                if unreported >= CELLS_PER_REPORT {
                    self.meter.advance(std::mem::take(&mut unreported))?;
                }
            }
            std::mem::swap(&mut front, &mut next);
            next.len = 0;
        }
    }

    #[inline(always)]
    fn take(&mut self, offer: Offer, front: &mut Front) -> Result<(), Error> {
        let slot = offer.place[0] as usize * self.stride + offer.place[1] as usize;
        if offer.steps < self.steps[slot] {
            self.steps[slot] = offer.steps;
            if let Some(source) = self.sources.get_mut(slot) {
                *source = offer.source;
            }
            front.make_room(1)?;
            front.places[front.len] = offer.place;
            front.len += 1;
        }
        Ok(())
    }

    /// Lowers the neighbours of a cell to `steps`, and adds those that were higher to `next`.
    #[inline(always)]
    fn leave_one(&mut self, [row, col]: Place, steps: u32, next: &mut Front) -> Result<(), Error> {
        let source = self.sources.get(row as usize * self.stride + col as usize).copied();
        for [down, across] in MOVES[15].1 {
            let place = [row.wrapping_add_signed(down), col.wrapping_add_signed(across)];
            if (place[0] as usize) < self.rows.len()
                && (place[1] as usize) < self.job.shape().cols()
            {
                self.take(Offer { steps, place, source: source.unwrap_or_default() }, next)?;
            }
        }
        Ok(())
    }

    /// As [`leave_one`](Self::leave_one) for each of `places`, with no branch on a label.
    #[inline(always)]
    fn leave(&mut self, places: &[Place], steps: u32, next: &mut Front) -> Result<(), Error> {
        next.make_room(4 * places.len())?;
        let (last_row, last_col) = (self.rows.len() as u32 - 1, self.job.shape().cols() as u32 - 1);
        let (labels, stride) = (&mut *self.steps, self.stride);
        // No address in this loop depends on a label, so that many can be fetched at once.
        for (lowered, &[row, col]) in next.lowered.iter_mut().zip(places) {
            let slot = row as usize * stride + col as usize;
            let mut lower = |is_inside: bool, slot: usize| {
                if !is_inside {
                    return 0;
                }
                let label = labels[slot];
                labels[slot] = label.min(steps);
                u8::from(steps < label)
            };
            *lowered = lower(row > 0, slot.wrapping_sub(stride))
                | lower(col > 0, slot.wrapping_sub(1)) << 1
                | lower(col < last_col, slot + 1) << 2
                | lower(row < last_row, slot + stride) << 3;
        }
        let (found, mut len) = (&mut next.places[..], next.len);
        for (&lowered, &[row, col]) in next.lowered.iter().zip(places) {
            let (count, moves) = &MOVES[usize::from(lowered % 16)];
            let found = &mut found[len..len + 4];
            for (found, [down, across]) in found.iter_mut().zip(moves) {
                *found = [row.wrapping_add_signed(*down), col.wrapping_add_signed(*across)];
            }
            if let Some(&source) = self.sources.get(row as usize * stride + col as usize) {
                for &[row, col] in &found[..*count] {
                    self.sources[row as usize * stride + col as usize] = source;
                }
            }
            len += count;
        }
        next.len = len;
        Ok(())
    }
}
