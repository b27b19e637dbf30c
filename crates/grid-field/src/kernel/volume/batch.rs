//! Some neighbouring planes, whose levels are lowered along both of their axes while they are in the cache.

use fearless_simd::prelude::*;
use grid_core::internal::{Buffer, simd};
use grid_core::{Error, dispatch};

use super::axes::{Axes, Axis, Lane};
use super::line::Line;
use super::strip::{Strip, transpose};
use crate::memory::filled;

/// Small planes are taken together until they have so many lines, and so many cells.
const FEWEST_LINES: usize = 32;
const FEWEST_CELLS: usize = 1 << 13;

/// Is given a plane, one of its lines, and that line's levels and hazards.
type Take<'a, L> = dyn FnMut(usize, usize, &mut [L], &mut [u64]) -> Result<(), Error> + 'a;

/// The ways to take the envelopes along one axis.
struct Envelopes<L> {
    /// There is none if the lines are too few to fill one, or if the winners are wanted.
    strip: Option<Strip<L>>,
    line: Line,
}

impl<L: Lane> Envelopes<L> {
    fn new(axis: Axis, has_strip: bool) -> Result<Self, Error> {
        Ok(Self { strip: has_strip.then(|| Strip::new(axis)).transpose()?, line: Line::new(axis)? })
    }
}

pub(super) struct Batch<L> {
    axes: Axes,
    /// How many planes it holds.
    pub(super) planes: usize,
    /// The first line of each plane, then the second of each, and so on.
    levels: Buffer<L>,
    /// The index of the hazard that each level is measured to, if those are wanted.
    hazards: Buffer<u64>,
    spare: Buffer<u64>,
    across: Envelopes<L>,
    along: Envelopes<L>,
    /// The lines of one strip, each padded to whole vectors.
    lowered: Buffer<L>,
}

impl<L: Lane> Batch<L> {
    pub(super) fn new(axes: Axes, most_planes: usize, keeps_hazards: bool) -> Result<Self, Error> {
        let (lines, cols) = (axes.lines.len, axes.cols.len);
        let wanted = FEWEST_LINES.max(FEWEST_CELLS / cols).next_multiple_of(L::LANES);
        let planes = (wanted / lines).clamp(1, most_planes);
        let [across, along] =
            [cols, lines].map(|lanes| !keeps_hazards && 4 * planes * lanes > L::LANES);
        let lanes = if along { L::LANES } else { 0 };
        // The last strip of each kind may reach past the end.
        let len = (planes * lines + lanes) * cols + L::LANES;
        Ok(Self {
            axes,
            planes,
            levels: filled(len, L::FAR)?,
            hazards: Buffer::zeroed(if keeps_hazards { len } else { 0 })?,
            spare: Buffer::zeroed(if keeps_hazards { lines.max(cols) } else { 0 })?,
            across: Envelopes::new(axes.lines, across)?,
            along: Envelopes::new(axes.cols, along)?,
            lowered: Buffer::aligned(lanes * cols.next_multiple_of(L::LANES))?,
        })
    }

    /// Makes it a batch of so many `planes`, and no more than it began with.
    pub(super) fn resize(&mut self, planes: usize) {
        self.planes = planes;
        self.levels[planes * self.axes.lines.len * self.axes.cols.len..].fill(L::FAR);
    }

    /// The levels of a line of a plane, and their hazards if those are kept.
    #[inline(always)]
    pub(super) fn line(&mut self, plane: usize, line: usize) -> (&mut [L], &mut [u64]) {
        let cols = self.axes.cols.len;
        let cells = (line * self.planes + plane) * cols..(line * self.planes + plane + 1) * cols;
        (&mut self.levels[cells.clone()], self.hazards.get_mut(cells).unwrap_or_default())
    }

    /// Lowers each level by those in the other lines of its plane and in its own column.
    pub(super) fn lower_across(&mut self) -> Result<(), Error> {
        let (lines, stride) = (self.axes.lines.len, self.planes * self.axes.cols.len);
        for first in (0..stride).step_by(L::LANES).filter(|_| lines > 1) {
            let (levels, lanes) = (&mut self.levels[first..], L::LANES.min(stride - first));
            let is_lowered = self.across.strip.as_mut().is_some_and(|strip| {
                dispatch!(simd::level(), simd => lower_columns(simd, strip, levels, lines, stride, lanes))
            });
            for first in (first..first + lanes).filter(|_| !is_lowered) {
                self.across.line.lower(&mut self.levels[first..], stride)?;
                follow(&self.across.line, &mut self.hazards, first, stride, &mut self.spare);
            }
        }
        Ok(())
    }

    /// Lowers each level by the others of its line, and gives `take` each line.
    pub(super) fn lower_along(&mut self, take: &mut Take<L>) -> Result<(), Error> {
        let (count, cols) = (self.planes * self.axes.lines.len, self.axes.cols.len);
        let (padded, mut plane, mut line) = (cols.next_multiple_of(L::LANES), 0, 0);
        for first in (0..count).step_by(L::LANES) {
            let (levels, lowered) = (&self.levels[first * cols..], &mut *self.lowered);
            let is_lowered = self.along.strip.as_mut().is_some_and(|strip| {
                dispatch!(simd::level(), simd => lower_rows(simd, strip, levels, cols, lowered))
            });
            for at in first..count.min(first + L::LANES) {
                if is_lowered {
                    take(plane, line, &mut self.lowered[(at - first) * padded..][..cols], &mut [])?;
                } else {
                    self.along.line.lower(&mut self.levels[at * cols..], 1)?;
                    follow(&self.along.line, &mut self.hazards, at * cols, 1, &mut self.spare);
                    let (levels, hazards) = self.line(plane, line);
                    take(plane, line, levels, hazards)?;
                }
                (plane, line) =
                    if plane + 1 < self.planes { (plane + 1, line) } else { (0, line + 1) };
            }
        }
        Ok(())
    }
}

/// Gives each cell of a `line` that was just lowered the hazard of its winner, if there are any `hazards`.
fn follow(line: &Line, hazards: &mut [u64], first: usize, stride: usize, spare: &mut [u64]) {
    for (hazard, &winner) in spare.iter_mut().zip(&*line.winners) {
        *hazard = hazards[first + winner as usize * stride];
    }
    for (at, &hazard) in spare.iter().take(line.winners.len()).enumerate() {
        hazards[first + at * stride] = hazard;
    }
}

/// Lowers the first few columns of `levels` in place, unless the strip gives up.
#[inline(always)]
fn lower_columns<S: Simd, L: Lane>(
    simd: S,
    strip: &mut Strip<L>,
    levels: &mut [L],
    lines: usize,
    stride: usize,
    lanes: usize,
) -> bool {
    let is_own = <L::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, (1 << lanes) - 1);
    let far = L::Vector::<S>::splat(simd, L::FAR);
    for (line, to) in (0..lines).zip(strip.levels.chunks_exact_mut(L::LANES)) {
        let from = L::Vector::<S>::from_slice(simd, &levels[line * stride..][..L::LANES]);
        is_own.select(from, far).store_slice(to);
    }
    if !strip.lower(simd) {
        return false;
    }
    for (line, from) in (0..lines).zip(strip.levels.chunks_exact(L::LANES)) {
        let to = &mut levels[line * stride..][..L::LANES];
        if lanes == L::LANES {
            to.copy_from_slice(from);
        } else {
            to[..lanes].copy_from_slice(&from[..lanes]);
        }
    }
    true
}

/// Writes the first few rows of `levels` to `lowered`, unless the strip gives up.
#[inline(always)]
fn lower_rows<S: Simd, L: Lane>(
    simd: S,
    strip: &mut Strip<L>,
    levels: &[L],
    cols: usize,
    lowered: &mut [L],
) -> bool {
    for col in (0..cols).step_by(L::LANES) {
        transpose(simd, (&levels[col..], cols), (&mut strip.levels[col * L::LANES..], L::LANES));
    }
    if !strip.lower(simd) {
        return false;
    }
    let padded = cols.next_multiple_of(L::LANES);
    for col in (0..cols).step_by(L::LANES) {
        transpose(simd, (&strip.levels[col * L::LANES..], L::LANES), (&mut lowered[col..], padded));
    }
    true
}
