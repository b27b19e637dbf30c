//! The buffers that are kept from one query to the next.

use crate::graph::GraphSearch;
use crate::index::subgoal_graph::SubgoalSearch;
use crate::search::jps::JumpPointSearch;
use crate::search::tiles::Memory;
use crate::search::widest_path::Floods;
use crate::search::zero_one_bfs::Wavefronts;

/// The buffers of one thread's searches. Each engine sizes its own when first used, and clears only
/// what its last search touched.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) astar: GraphSearch,
    pub(super) tiles: Memory,
    pub(super) jps: JumpPointSearch,
    pub(super) subgoal_graph: SubgoalSearch,
    pub(super) widest_path: Floods,
    /// Apart from `widest_path`, whose last search is still read after the route is found.
    pub(super) connectivity: Floods,
    pub(super) zero_one_bfs: Wavefronts,
}
