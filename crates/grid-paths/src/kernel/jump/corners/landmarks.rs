//! Lower bounds on the length between two cells, by the triangle inequality.

use grid_core::internal::{Buffer, push};
use grid_core::{Cell, Error, Monitor, Stage};

use super::UNITS;
use super::graph::{Edges, Graph};
use crate::kernel::jump::frontier::Frontier;

const LANES: usize = 16;
/// The lanes that bound a length as open ground does. The others are for landmarks.
const AXES: usize = 4;

/// Measures of a cell, none of which changes along a route by more than the route's length.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
#[repr(align(64))]
pub(super) struct Position([i32; LANES]);

impl Position {
    /// A cell whose length to each landmark is still to be found.
    pub(super) fn of(cell: Cell) -> Self {
        let (row, col) = (cell.row as i32, cell.col as i32);
        let (major, minor) = (UNITS.straight as i32, (UNITS.diagonal - UNITS.straight) as i32);
        let mut lanes = [i32::MAX; LANES];
        lanes[..AXES].copy_from_slice(&[
            major * row + minor * col,
            major * row - minor * col,
            major * col + minor * row,
            major * col - minor * row,
        ]);
        Self(lanes)
    }

    /// Takes in the routes to the landmarks by way of a `corner` that is `length` away.
    #[inline(always)]
    pub(super) fn link(&mut self, corner: &Self, length: u32) {
        for (own, &via) in self.0[AXES..].iter_mut().zip(&corner.0[AXES..]) {
            *own = (*own as u32).min(via as u32 + length) as i32;
        }
    }

    /// For bringing the position into the cache.
    #[inline(always)]
    pub(super) fn any_lane(&self) -> u32 {
        self.0[0] as u32
    }

    /// No route between the two is shorter.
    #[inline(always)]
    pub(super) fn least_length(&self, other: &Self) -> u32 {
        self.0
            .iter()
            .zip(other.0)
            .map(|(own, other)| own.wrapping_sub(other).wrapping_abs())
            .fold(0, i32::max) as u32
    }
}

/// Every corner's position, or `None` if one is more than `longest` from a landmark.
///
/// Each connected part has its own landmarks, each as far as can be from those before it.
pub(super) fn survey(
    graph: &Graph,
    longest: u32,
    monitor: &Monitor,
) -> Result<Option<Buffer<Position>>, Error> {
    let count = graph.sites.cells.len();
    let mut positions = Buffer::<Position>::zeroed(count)?;
    let mut flood = Flood {
        graph,
        marks: Buffer::zeroed(count)?,
        part: Vec::new(),
        frontier: Frontier::default(),
    };
    // From each corner to its nearest landmark.
    let mut nearest = Buffer::<u32>::zeroed(count)?;
    flood.marks.fill(Mark::UNREACHED);
    let mut done = 0;
    for seed in 0..count as u32 {
        if flood.marks[seed as usize].length != u32::MAX {
            continue;
        }
        flood.part.clear();
        // The first flood only finds the part, and a far corner of it.
        for lane in AXES - 1..LANES {
            let source = flood.part.iter().copied().max_by_key(|&corner| nearest[corner as usize]);
            if !flood.spread(source.unwrap_or(seed), longest)? {
                return Ok(None);
            }
            for corner in flood.part.iter().map(|&corner| corner as usize) {
                let length = flood.marks[corner].length;
                nearest[corner] = if lane <= AXES { length } else { nearest[corner].min(length) };
                if lane < AXES {
                    positions[corner] = Position::of(graph.sites.cells[corner]);
                } else {
                    positions[corner].0[lane] = length as i32;
                }
            }
            done += flood.part.len();
            monitor.report(Stage::Searching, done, count * (LANES - AXES + 1))?;
        }
    }
    Ok(Some(positions))
}

#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
struct Mark {
    length: u32,
    /// The edges still to be tried at this length.
    onward: Edges,
}

impl Mark {
    const UNREACHED: Self = Self { length: u32::MAX, onward: Edges::NONE };
}

/// Dijkstra's search over one connected part.
struct Flood<'a> {
    graph: &'a Graph,
    marks: Buffer<Mark>,
    /// The corners that the last flood reached.
    part: Vec<u32>,
    frontier: Frontier,
}

impl Flood<'_> {
    /// Gives up, with `false`, at a length above `longest`.
    fn spread(&mut self, source: u32, longest: u32) -> Result<bool, Error> {
        let marks = &mut self.marks[..];
        let is_new = self.part.is_empty();
        self.part.iter().for_each(|&corner| marks[corner as usize] = Mark::UNREACHED);
        if is_new {
            push(&mut self.part, source)?;
        }
        marks[source as usize] = Mark { length: 0, onward: self.graph.all_from(source) };
        self.frontier.reset(0);
        self.frontier.push(0, source)?;
        while let Some(corner) = self.frontier.pop(u64::MAX)? {
            let mark = &mut marks[corner as usize];
            let (here, onward) = (mark.length, std::mem::take(&mut mark.onward));
            let edges = self.graph.edges(onward);
            self.graph.prefetch(edges, |to| marks[to].length);
            for edge in edges {
                let (mark, length) = (&mut marks[edge.to as usize], here + edge.length);
                if length < mark.length {
                    if length > longest {
                        return Ok(false);
                    }
                    if is_new && mark.length == u32::MAX {
                        push(&mut self.part, edge.to)?;
                    }
                    *mark = Mark { length, onward: edge.onward };
                    if !edge.onward.is_empty() {
                        // No edge is shorter than a step, so there need be no order within one.
                        self.frontier.push((length >> UNITS.straight.ilog2()).into(), edge.to)?;
                    }
                }
            }
        }
        Ok(true)
    }
}
