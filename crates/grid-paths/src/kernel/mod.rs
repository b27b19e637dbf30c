//! The searches behind the public questions. Callers never choose among them: the input alone does.
//!
//! | Module | Finds |
//! |---|---|
//! | [`ground`] | Least costs, by choosing among the kernels |
//! | [`dijkstra`] | Least costs for any moves and rates, by the generic search |
//! | [`buckets`] | Least costs for 4 or 8 moves and any rates, tile by tile and in parallel |
//! | [`sweep`], [`line`](mod@line) | The same on a tiny grid, and on a single row or column |
//! | [`stretch`] | The one route that a single row or column has |
//! | [`wave`] | Least costs when every step costs 0 or 1, 64 cells at a time |
//! | [`jump`] | Shortest 8-way routes, cutting corners or not, by jumping from one to the next |
//! | [`tally`] | Least whole-number totals and then the shortest route, for any moves |
//! | [`widest`] | The best bottleneck, by bisecting with bit floods |
//! | [`merge_tree`] | The best bottleneck of any pair, with no search |
//! | [`regions`] | Whether two cells are joined, with no search |

mod buckets;
mod dijkstra;
pub(crate) mod grace;
pub(crate) mod ground;
mod jump;
pub(crate) mod layout;
mod line;
pub(crate) mod merge_tree;
mod regions;
pub(crate) mod relief;
pub(crate) mod spread;
pub(crate) mod stretch;
mod sweep;
pub(crate) mod tally;
pub(crate) mod tariff;
pub(crate) mod tiles;
pub(crate) mod wave;
pub(crate) mod widest;

/// The buffers of one thread's searches. Each kernel sizes its own when first used, and clears
/// only what its last search touched.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    buckets: buckets::Buckets,
    pub(crate) floods: widest::Floods,
    jumps: jump::JumpSearch,
    /// Apart from `floods`, whose last search is still read after the route is found.
    pub(crate) pockets: widest::Floods,
    pub(crate) search: crate::graph::GraphSearch,
    pub(crate) waves: wave::Waves,
}
