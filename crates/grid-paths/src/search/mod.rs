//! The engines. Each takes a problem, and knows nothing of [`select`] or of the public questions. Each
//! begins with its algorithm and its source, and says what is ours and why it is exact.
//!
//! A *problem* is the blocked cells, a neighbourhood, one cost model, and sources with starting costs and
//! labels. All engines use the cost model's formulas, so a route can be traced back by its costs.
//!
//! The first engine here that can take a question answers it, unless it finds that the values do not suit
//! it and hands the question on. A route is *uniform* if it has one start and one goal, one rate, square
//! cells, and no heights, ground or equal steps. *n* is the number of cells reached.
//!
//! | Engine | Chosen for | Time | Bytes per cell |
//! |---|---|---|---|
//! | [`one_dimensional`] | A single row or column, except a route with several ends or with slopes that may forbid a step | O(*n*) | 0, or 8 for a surface |
//! | [`eikonal`], on [`tiles`] | Routes and surfaces in any direction | About O(*n*), in parallel | 8 |
//! | [`zero_one_bfs`] | Four moves: `walk` with damages of 0 and 1, `arrows`, and a uniform route | O(*n*), 256 cells at a time | Under 4 |
//! | [`subgoal_graph`](crate::index::subgoal_graph) | As `jps`, after `prepare_routes`, if corners are not cut, on up to 2²² cells with 2¹⁷ corners | A* over the walls' corners | About 100 per corner |
//! | [`jps`] | A uniform route on eight moves. It hands on a long search among scattered obstacles | O(*n*), 56 cells at a time | Under 1 |
//! | [`direct`] | In a volume, a route with one start, one goal and one rate. It hands on any that needs a detour | O(its length) | 0 |
//! | [`bidirectional_dijkstra`] | A route between close ends, if a step may be free, on 16,384 cells or more | O(*n* log *n*) | About 100 |
//! | [`step_search`], on [`tiles`] | Other routes and surfaces, slopes and volumes included | About O(*n*), in parallel | 8 |
//! | [`astar`] | Ends that are very close, the cells within a small budget, and a single row with several ends | O(*n*) | 12 |
//! | [`lpa`] | A flow field after edits, and work in parts | O(*n* log *n*) in the cells that change | 12 |
//! | [`lexicographic`] | Other `walk` and `arrows` questions | O(*n*) | 10 to 30 |
//! | [`constrained_bfs`] | The fewest steps within a limit on damage | O(*n* · health) | About 70 |
//! | [`merge_tree`](crate::index::merge_tree) | The best clearance, after `prepare_safest`, with no grace | O(log cells) | 4 |
//! | [`widest_path`] | The best clearance, and `bottleneck` | O(*n* · log levels), 256 cells at a time | 0.5 |
//!
//! [`backtrace`] and [`cost_surface`] find routes from the costs that an engine left, and
//! [`reduced_forest`] the bottlenecks between a few nodes of a large graph.

pub(crate) mod astar;
pub(crate) mod backtrace;
pub(crate) mod bidirectional_dijkstra;
mod brick_stencil;
pub(crate) mod constrained_bfs;
pub(crate) mod cost_surface;
pub(crate) mod direct;
pub(crate) mod eikonal;
pub(crate) mod fallback;
pub(crate) mod jps;
pub(crate) mod lexicographic;
pub(crate) mod lpa;
pub(crate) mod one_dimensional;
#[allow(missing_docs)]
pub(crate) mod reduced_forest;
pub(crate) mod select;
pub(crate) mod step_search;
mod step_stencil;
mod sweeps;
pub(crate) mod tiles;
pub(crate) mod widest_path;
pub(crate) mod zero_one_bfs;
