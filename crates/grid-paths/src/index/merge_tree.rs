//! A merge tree, built by Kruskal's algorithm (1956), which gives the widest path's capacity between
//! any two cells with no search.
//!
//! Ours is built over *basins* and not cells. Every cell can climb to a peak without losing capacity,
//! so only the passes between the peaks' basins matter. They are joined best first, by size, so the
//! tree has logarithmic depth, and the worst pass on the tree's path between two basins is the answer.

use std::cmp::Reverse;

use grid_core::internal::{Buffer, CELLS_PER_REPORT, push};
use grid_core::{Cell, Error, Monitor, Shape, Stage};

use crate::model::capacity::{Capacities, Rank};
use crate::model::ends::Ends;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::offset::OFFSETS;

/// In place of a way uphill.
const PEAK: u8 = 8;
const WALL: u8 = 9;
/// The basin of walls, and of cells not yet labelled.
const NO_BASIN: u32 = 0;

/// Built in O(cells + passes · log passes) time, and holds 4 bytes per cell. A query is O(log cells).
#[derive(Debug)]
pub(crate) struct MergeTree {
    shape: Shape,
    basins: Buffer<u32>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Itself, for a root.
    parent: u32,
    /// The basins in its subtree. A parent has more than its child.
    size: u32,
    /// Of the pass that joined it to its parent.
    rank: Rank,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pass {
    basins: [u32; 2],
    rank: Rank,
}

impl MergeTree {
    pub(crate) fn new(
        capacities: &Capacities<'_>,
        neighbourhood: &Neighbourhood,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let ways = if neighbourhood.slips_diagonally() { 8 } else { 4 };
        let mut tree =
            Self { shape: capacities.walls.shape(), basins: Buffer::default(), nodes: Vec::new() };
        tree.label(&ways_uphill(capacities, ways, monitor)?)?;
        let mut passes = tree.passes(capacities, ways, monitor)?;
        for pair in neighbourhood.wrap.pairs(tree.shape, ways == 8) {
            let basins = pair.map(|cell| tree.basins[cell.row * tree.shape.cols() + cell.col]);
            if !basins.contains(&NO_BASIN) {
                let rank = capacities.rank(pair[0]).min(capacities.rank(pair[1]));
                push(&mut passes, Pass { basins, rank })?;
            }
        }
        passes.sort_unstable_by_key(|pass| Reverse(pass.rank));
        for (done, some) in passes.chunks(CELLS_PER_REPORT).enumerate() {
            monitor.report(Stage::Searching, done * CELLS_PER_REPORT, passes.len())?;
            some.iter().for_each(|&pass| tree.join(pass));
        }
        Ok(tree)
    }

    /// The best rank between `ends`, on the capacities that this was built from.
    pub(crate) fn widest(&self, capacities: &Capacities<'_>, ends: Ends) -> Option<Rank> {
        let basin = |cell: Cell| self.basins[cell.row * self.shape.cols() + cell.col] as usize;
        let (mut low, mut high) = (basin(ends.start), basin(ends.goal));
        let mut rank = capacities.rank(ends.start).min(capacities.rank(ends.goal));
        while low != high {
            if self.nodes[low].size > self.nodes[high].size
                || self.nodes[low].parent as usize == low
            {
                std::mem::swap(&mut low, &mut high);
            }
            let node = self.nodes[low];
            if node.parent as usize == low {
                return None;
            }
            (low, rank) = (node.parent as usize, rank.min(node.rank));
        }
        Some(rank)
    }

    /// The basins from that of `cell` up to its root, each with the rank of the way into it. A wall
    /// has none.
    pub(crate) fn ancestry(
        &self,
        capacities: &Capacities<'_>,
        cell: Cell,
    ) -> impl Iterator<Item = (u32, Rank)> {
        let basin = self.basins[cell.row * self.shape.cols() + cell.col];
        let first = (basin != NO_BASIN).then(|| (basin, capacities.rank(cell)));
        std::iter::successors(first, |&(basin, _)| {
            let Node { parent, rank, .. } = self.nodes[basin as usize];
            (parent != basin).then_some((parent, rank))
        })
    }

    /// Gives each peak a node, and each cell its peak's.
    fn label(&mut self, uphill: &[u8]) -> Result<(), Error> {
        let steps = OFFSETS.map(|offset| offset.rows * self.shape.cols() as isize + offset.cols);
        let next = |index: usize| index.wrapping_add_signed(steps[usize::from(uphill[index])]);
        let mut basins = Buffer::zeroed(uphill.len())?;
        push(&mut self.nodes, Node { parent: NO_BASIN, size: 0, rank: 0 })?;
        for first in (0..uphill.len()).filter(|&index| uphill[index] != WALL) {
            let mut top = first;
            while basins[top] == NO_BASIN && uphill[top] != PEAK {
                top = next(top);
            }
            if basins[top] == NO_BASIN {
                basins[top] = self.nodes.len() as u32;
                push(&mut self.nodes, Node { parent: basins[top], size: 1, rank: 0 })?;
            }
            let (mut index, basin) = (first, basins[top]);
            while index != top {
                basins[index] = basin;
                index = next(index);
            }
        }
        self.basins = basins;
        Ok(())
    }

    /// Every pair of neighbours in two basins, leaving out most of those that a better pair makes
    /// needless.
    fn passes(
        &self,
        capacities: &Capacities<'_>,
        ways: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Pass>, Error> {
        let (cols, mut passes) = (self.shape.cols(), Vec::<Pass>::new());
        let mut recent = vec![usize::MAX; 1 << 12];
        let forward = Vec::from_iter(OFFSETS[..ways].iter().step_by(2));
        for (row, basins) in self.basins.chunks(cols).enumerate() {
            report_row(monitor, self.shape, row)?;
            for offset in
                forward.iter().filter(|offset| row + (offset.rows as usize) < self.shape.rows())
            {
                let (skip, next_skip) =
                    (usize::from(offset.cols < 0), usize::from(offset.cols > 0));
                let next_basins = &self.basins[(row + offset.rows as usize) * cols..][..cols];
                for (col, (&one, &other)) in
                    (skip..).zip(basins[skip..].iter().zip(&next_basins[next_skip..]))
                {
                    if one == other || one == NO_BASIN || other == NO_BASIN {
                        continue;
                    }
                    let cell = Cell::new(row, col);
                    let pass = Pass {
                        basins: [one.min(other), one.max(other)],
                        rank: capacities.rank(cell).min(capacities.rank(offset.from(cell))),
                    };
                    let slot = &mut recent[(pass.basins[0].wrapping_mul(0x9E37_79B9) >> 20
                        ^ pass.basins[1]) as usize
                        % (1 << 12)];
                    match passes.get_mut(*slot) {
                        Some(known) if known.basins == pass.basins => {
                            known.rank = known.rank.max(pass.rank)
                        }
                        _ => {
                            *slot = passes.len();
                            push(&mut passes, pass)?;
                        }
                    }
                }
            }
        }
        Ok(passes)
    }

    fn join(&mut self, pass: Pass) {
        let [mut small, mut large] = pass.basins.map(|mut basin| {
            while self.nodes[basin as usize].parent != basin {
                basin = self.nodes[basin as usize].parent;
            }
            basin as usize
        });
        if small != large {
            if self.nodes[small].size > self.nodes[large].size {
                std::mem::swap(&mut small, &mut large);
            }
            self.nodes[large].size += self.nodes[small].size;
            (self.nodes[small].parent, self.nodes[small].rank) = (large as u32, pass.rank);
        }
    }
}

/// For each cell, the index in [`OFFSETS`] of its best neighbour. Of two equal cells the earlier is
/// the better, so a plateau drains to one corner and no way leads in a circle.
fn ways_uphill(
    capacities: &Capacities<'_>,
    ways: usize,
    monitor: &Monitor,
) -> Result<Buffer<u8>, Error> {
    let (shape, cols) = (capacities.walls.shape(), capacities.walls.shape().cols());
    let mut uphill = Buffer::zeroed(shape.area())?;
    // Three rows of ranks plus one, with 0 for walls and for the cells around the grid.
    let mut window =
        [Buffer::<Rank>::zeroed(cols + 2)?, Buffer::zeroed(cols + 2)?, Buffer::zeroed(cols + 2)?];
    let load = |row: usize, ranks: &mut [Rank]| {
        if row == shape.rows() {
            return ranks.fill(0);
        }
        capacities.row_ranks(row, &mut ranks[1..=cols]);
        for (col, rank) in ranks[1..=cols].iter_mut().enumerate() {
            *rank = if capacities.walls.bit(row * cols + col) { 0 } else { rank.saturating_add(1) };
        }
    };
    load(0, &mut window[2]);
    for (row, uphill) in uphill.chunks_mut(cols).enumerate() {
        report_row(monitor, shape, row)?;
        window.rotate_left(1);
        load(row + 1, &mut window[2]);
        let rows = window.each_ref().map(|ranks| &**ranks);
        for (col, way_up) in uphill.iter_mut().enumerate() {
            let own = rows[1][col + 1];
            let (mut best, mut best_way) = (own, PEAK);
            for (way, offset) in OFFSETS[..ways].iter().enumerate() {
                let rank =
                    rows[(1 + offset.rows) as usize][(col + 1).wrapping_add_signed(offset.cols)];
                // Odd ways lead to earlier cells.
                if rank > best || (rank == best && way % 2 == 1) {
                    (best, best_way) = (rank, way as u8);
                }
            }
            *way_up = if own == 0 { WALL } else { best_way };
        }
    }
    Ok(uphill)
}

fn report_row(monitor: &Monitor, shape: Shape, row: usize) -> Result<(), Error> {
    if row.is_multiple_of(CELLS_PER_REPORT.div_ceil(shape.cols())) {
        monitor.report(Stage::Searching, row, shape.rows())
    } else {
        Ok(())
    }
}
