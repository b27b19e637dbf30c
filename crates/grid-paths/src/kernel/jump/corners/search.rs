//! A* over the corners.

use fearless_simd::dispatch;
use grid_core::internal::{Buffer, push, simd};
use grid_core::{Cell, Error, Stage};

use super::bearing::Bearing;
use super::graph::{Edge, Edges};
use super::landmarks::Position;
use super::sites::Sighting;
use super::{CornerIndex, UNITS};
use crate::kernel::jump::lines::Lattice;
use crate::kernel::jump::{JumpSearch, Query};

const NO_CORNER: u32 = u32::MAX;

/// How many expansions pass between two reports of progress.
const REPORT_EVERY: usize = 1 << 14;

/// What a search knows of a corner. All zeros is nothing.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
struct Visit {
    /// The bits of the shortest length so far, inverted.
    nearness: u32,
    parent: u32,
    /// The edges still to be tried at this length.
    onward: Edges,
    /// No route this way is shorter.
    estimate: u32,
    sees_goal: bool,
}

/// What a search knows of every corner.
#[derive(Debug, Default)]
pub(in crate::kernel::jump) struct Visits {
    by_corner: Buffer<Visit>,
    touched: Vec<u32>,
    seen: Vec<Sighting>,
    /// The legs from the start.
    firsts: Vec<Edge>,
}

impl Visits {
    fn reset(&mut self, corners: usize) -> Result<(), Error> {
        self.touched
            .drain(..)
            .for_each(|corner| self.by_corner[corner as usize] = Visit::default());
        if self.by_corner.len() < corners {
            self.by_corner = Buffer::zeroed(corners)?;
        }
        Ok(())
    }
}

impl CornerIndex {
    /// Lists the turns of a shortest route in `scratch`, if there is one within the query's limit.
    /// The leg from the start to the goal must be known to be blocked.
    pub(in crate::kernel::jump) fn find_turns(
        &self,
        scratch: &mut JumpSearch,
        open: &Lattice,
        query: Query<'_>,
    ) -> Result<bool, Error> {
        dispatch!(simd::level(), _simd => self.search(scratch, open, query))
    }

    #[inline(always)]
    fn search(
        &self,
        scratch: &mut JumpSearch,
        open: &Lattice,
        query: Query<'_>,
    ) -> Result<bool, Error> {
        let JumpSearch { visits, frontier, turns, .. } = scratch;
        let (start, goal) = (query.ends.start, query.ends.goal);
        let (cells, positions) = (&self.graph.sites.cells[..], &self.positions[..]);
        visits.reset(cells.len())?;
        let Visits { by_corner, touched, seen, firsts } = visits;
        let visits = &mut by_corner[..];

        let mut target = Position::of(goal);
        for &Sighting { corner, length, .. } in self.ways_out(open, goal, seen)? {
            push(touched, corner)?;
            visits[corner as usize].sees_goal = true;
            target.link(&positions[corner as usize], length);
        }
        if touched.is_empty() {
            return Ok(false);
        }

        let mut best = query.too_long(UNITS).min(UNITS.exact_below()) as u32;
        let mut last = NO_CORNER;
        let mut origin = Position::of(start);
        firsts.clear();
        for &Sighting { corner: to, length, .. } in self.ways_out(open, start, seen)? {
            origin.link(&positions[to as usize], length);
            push(firsts, Edge { to, length, onward: self.graph.all_from(to) })?;
        }
        frontier.reset((origin.least_length(&target) >> UNITS.grain()).into());
        let (mut parent, mut here, mut edges) = (NO_CORNER, 0, &firsts[..]);
        for expanded in 1.. {
            if expanded % REPORT_EVERY == 0 {
                query.monitor.report(Stage::Searching, expanded, cells.len())?;
            }
            self.graph.prefetch(edges, |to| visits[to].nearness ^ positions[to].any_lane());
            for edge in edges {
                let (visit, length) = (&mut visits[edge.to as usize], here + edge.length);
                if (length >= !visit.nearness) | (edge.onward.is_empty() & !visit.sees_goal) {
                    continue;
                }
                push(touched, edge.to)?;
                let estimate =
                    length.saturating_add(positions[edge.to as usize].least_length(&target));
                *visit =
                    Visit { nearness: !length, parent, onward: edge.onward, estimate, ..*visit };
                if visit.sees_goal {
                    let whole = length + UNITS.between(cells[edge.to as usize], goal) as u32;
                    if whole < best {
                        (best, last) = (whole, edge.to);
                    }
                } else {
                    frontier.push((estimate >> UNITS.grain()).into(), edge.to)?;
                }
            }
            let Some(corner) = frontier.pop((best >> UNITS.grain()).into())? else { break };
            let visit = &mut visits[corner as usize];
            let onward = std::mem::take(&mut visit.onward);
            edges = if visit.estimate < best { self.graph.edges(onward) } else { &[] };
            (parent, here) = (corner, !visit.nearness);
        }

        let found = last != NO_CORNER;
        turns.clear();
        push(turns, goal)?;
        while last != NO_CORNER {
            push(turns, cells[last as usize])?;
            last = visits[last as usize].parent;
        }
        push(turns, start)?;
        Ok(found)
    }

    /// The corners by which a route can leave `end`.
    fn ways_out<'a>(
        &self,
        open: &Lattice,
        end: Cell,
        seen: &'a mut Vec<Sighting>,
    ) -> Result<&'a [Sighting], Error> {
        match self.graph.sites.number(end) {
            Some(corner) => {
                seen.clear();
                push(seen, Sighting { corner, length: 0, bearing: Bearing::new(0) })?;
            }
            None => self.graph.sites.in_sight(open, end, seen)?,
        }
        Ok(seen)
    }
}
