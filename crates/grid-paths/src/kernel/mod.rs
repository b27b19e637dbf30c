//! The searches behind the public questions. Callers never choose among them: the input alone does.
//!
//! | Module | Finds |
//! |---|---|
//! | [`wave`] | Least costs when every step costs 0 or 1, 64 cells at a time |
//! | [`widest`] | The best bottleneck, by bisecting with bit floods |
//! | [`merge_tree`] | The best bottleneck of any pair, with no search |
//! | [`jump`] | Shortest 8-way routes, by jump point search |
//! | [`sweep`] | Least costs over positive rates, by vector sweeps of blocks |
//! | [`tally`] | Least whole-number totals and then the shortest route, for any moves |

pub(crate) mod grace;
pub(crate) mod ground;
pub(crate) mod jump;
pub(crate) mod layout;
pub(crate) mod merge_tree;
pub(crate) mod relief;
pub(crate) mod sweep;
pub(crate) mod tally;
pub(crate) mod tariff;
pub(crate) mod tiles;
pub(crate) mod wave;
pub(crate) mod widest;

/// The buffers of one thread's searches. Each kernel sizes its own when first used, and clears
/// only what its last search touched.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) floods: widest::Floods,
    pub(crate) wave: wave::Wave,
    pub(crate) jumps: jump::JumpSearch,
    pub(crate) sweeps: sweep::Sweeps,
    pub(crate) search: crate::graph::GraphSearch,
}
