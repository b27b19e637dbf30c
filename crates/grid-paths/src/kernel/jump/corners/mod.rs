//! An index for many routes on one map: a subgoal graph (Uras, Koenig and Hernández) of the cells
//! at the corners of walls, searched with landmarks (Goldberg and Harrelson).

mod bearing;
mod graph;
mod landmarks;
mod search;
mod sites;

use grid_core::internal::Buffer;
use grid_core::{Error, Mask, Monitor};

use self::graph::Graph;
use self::landmarks::Position;
pub(super) use self::search::Visits;
use self::sites::Sites;
use super::lines::Lattice;
use super::octile::Octile;

const UNITS: Octile = Octile::NARROW;

/// Beyond these, building the index takes longer than all but the largest batches of queries.
const MOST_CELLS: usize = 1 << 22;
const MOST_CORNERS: usize = 1 << 17;

#[derive(Debug)]
pub(super) struct CornerIndex {
    graph: Graph,
    positions: Buffer<Position>,
}

impl CornerIndex {
    /// `None` if the map is too large, or has routes too long for [`UNITS`].
    pub(super) fn new(
        blocked: &Mask,
        open: &Lattice,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Error> {
        let shape = blocked.shape();
        let longest_leg = UNITS.between(shape.top_left(), shape.bottom_right());
        // No route is longer than a leg, the way to a landmark, the way back, and a leg.
        let longest = (UNITS.exact_below() / 2).saturating_sub(longest_leg + 1);
        if longest == 0 || shape.area() > MOST_CELLS {
            return Ok(None);
        }
        let Some(sites) = Sites::find(blocked, MOST_CORNERS)? else { return Ok(None) };
        let graph = Graph::new(sites, open, monitor)?;
        let positions = landmarks::survey(&graph, longest as u32, monitor)?;
        Ok(positions.map(|positions| Self { graph, positions }))
    }
}
