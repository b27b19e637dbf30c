//! A* over the subgoals.

use grid_core::internal::{Buffer, CELLS_PER_REPORT, push, simd};
use grid_core::{Cell, Error, Stage, dispatch};

use super::build::SubgoalGraph;
use super::graph::{Edge, Edges};
use super::landmarks::LandmarkDistances;
use super::pruning::Bearing;
use super::subgoals::{Reachable, UNITS};
use crate::collections::bucket_queue::BucketQueue;
use crate::index::bitgrid::BitGrid;
use crate::model::canonical;
use crate::model::octile::OctileProblem;

const NO_SUBGOAL: u32 = u32::MAX;

/// What a search knows of a subgoal. All zeros is nothing.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
struct Label {
    /// The bits of the shortest length so far, inverted.
    nearness: u32,
    parent: u32,
    /// The edges still to be tried at this length.
    onward: Edges,
    /// No route this way is shorter.
    estimate: u32,
    reaches_goal: bool,
}

/// The buffers of one thread's searches.
#[derive(Debug, Default)]
pub(crate) struct SubgoalSearch {
    by_subgoal: Buffer<Label>,
    touched: Vec<u32>,
    seen: Vec<Reachable>,
    /// The legs from the start.
    firsts: Vec<Edge>,
    queue: BucketQueue,
    /// Where the legs of a route meet, from the goal back to the start.
    turns: Vec<Cell>,
}

impl SubgoalSearch {
    fn reset(&mut self, subgoals: usize) -> Result<(), Error> {
        self.touched
            .drain(..)
            .for_each(|subgoal| self.by_subgoal[subgoal as usize] = Label::default());
        if self.by_subgoal.len() < subgoals {
            self.by_subgoal = Buffer::zeroed(subgoals)?;
        }
        Ok(())
    }
}

impl SubgoalGraph {
    /// A shortest route, if there is one within the problem's limit.
    /// The leg from the start to the goal must be known to be blocked.
    pub(crate) fn route(
        &self,
        scratch: &mut SubgoalSearch,
        open: &BitGrid,
        problem: OctileProblem<'_>,
    ) -> Result<Option<Vec<Cell>>, Error> {
        let found = dispatch!(simd::level(), _simd => self.search(scratch, open, problem))?;
        found.then(|| canonical::cells(&scratch.turns)).transpose()
    }

    #[inline(always)]
    fn search(
        &self,
        scratch: &mut SubgoalSearch,
        open: &BitGrid,
        problem: OctileProblem<'_>,
    ) -> Result<bool, Error> {
        let (start, goal) = (problem.ends.start, problem.ends.goal);
        let (cells, distances) = (&self.graph.subgoals.cells[..], &self.distances[..]);
        scratch.reset(cells.len())?;
        let SubgoalSearch { by_subgoal, touched, seen, firsts, queue, turns } = scratch;
        let labels = &mut by_subgoal[..];

        let mut target = LandmarkDistances::of(goal);
        for &Reachable { subgoal, length, .. } in self.ways_out(open, goal, seen)? {
            push(touched, subgoal)?;
            labels[subgoal as usize].reaches_goal = true;
            target.link(&distances[subgoal as usize], length);
        }
        if touched.is_empty() {
            return Ok(false);
        }

        let mut best = problem.too_long(UNITS).min(UNITS.exact_below()) as u32;
        let mut last = NO_SUBGOAL;
        let mut origin = LandmarkDistances::of(start);
        firsts.clear();
        for &Reachable { subgoal: to, length, .. } in self.ways_out(open, start, seen)? {
            origin.link(&distances[to as usize], length);
            push(firsts, Edge { to, length, onward: self.graph.all_from(to) })?;
        }
        queue.reset((origin.least_length(&target) >> UNITS.grain()).into());
        let (mut parent, mut here, mut edges) = (NO_SUBGOAL, 0, &firsts[..]);
        for expanded in 1.. {
            if expanded % CELLS_PER_REPORT == 0 {
                problem.monitor.report(Stage::Searching, expanded, cells.len())?;
            }
            self.graph.prefetch(edges, |to| labels[to].nearness ^ distances[to].any_lane());
            for edge in edges {
                let (label, length) = (&mut labels[edge.to as usize], here + edge.length);
                if (length >= !label.nearness) | (edge.onward.is_empty() & !label.reaches_goal) {
                    continue;
                }
                push(touched, edge.to)?;
                let estimate =
                    length.saturating_add(distances[edge.to as usize].least_length(&target));
                *label =
                    Label { nearness: !length, parent, onward: edge.onward, estimate, ..*label };
                if label.reaches_goal {
                    let whole = length + UNITS.between(cells[edge.to as usize], goal) as u32;
                    if whole < best {
                        (best, last) = (whole, edge.to);
                    }
                } else {
                    queue.push((estimate >> UNITS.grain()).into(), edge.to)?;
                }
            }
            let Some(subgoal) = queue.pop((best >> UNITS.grain()).into())? else { break };
            let label = &mut labels[subgoal as usize];
            let onward = std::mem::take(&mut label.onward);
            edges = if label.estimate < best { self.graph.edges(onward) } else { &[] };
            (parent, here) = (subgoal, !label.nearness);
        }

        let found = last != NO_SUBGOAL;
        turns.clear();
        push(turns, goal)?;
        while last != NO_SUBGOAL {
            push(turns, cells[last as usize])?;
            last = labels[last as usize].parent;
        }
        push(turns, start)?;
        Ok(found)
    }

    /// The subgoals by which a route can leave `end`.
    fn ways_out<'a>(
        &self,
        open: &BitGrid,
        end: Cell,
        seen: &'a mut Vec<Reachable>,
    ) -> Result<&'a [Reachable], Error> {
        match self.graph.subgoals.number(end) {
            Some(subgoal) => {
                seen.clear();
                push(seen, Reachable { subgoal, length: 0, bearing: Bearing::new(0) })?;
            }
            None => self.graph.subgoals.direct_h_reachable(open, end, seen)?,
        }
        Ok(seen)
    }
}
