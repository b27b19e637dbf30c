//! What is kept between queries.
//!
//! An edit changes the terrain and adds its cell to the [`journal`]. Whatever was worked out earlier knows
//! its place there, and catches up when it is next needed.
//!
//! | Kept | Catches up by | Starts afresh |
//! |---|---|---|
//! | The field | Measuring windows around the edits again | When those are a large part of the map, and on the ground |
//! | Comfort, and each [`obstacle_map`] | Working out the cells within the comfort distance or the floor of an edit | Past a quarter of the map, and a 64th |
//! | [`components`] | A flood fill of 64×64 cells around each cell | When that cannot show that none was split or joined |
//! | [`subgoal_graph`], [`merge_tree`] | Coming back when the edits are undone | When they are next prepared |
//! | A flow field | [`lpa`](crate::search::lpa), as far as the cost of the cell that is asked about | After a repair for every 32 cells of the map |

pub(crate) mod bitgrid;
pub(crate) mod components;
pub(crate) mod journal;
pub(crate) mod merge_tree;
pub(crate) mod obstacle_map;
pub(crate) mod repairable;
pub(crate) mod subgoal_graph;
