//! The engines. Each takes a problem, and knows nothing of [`select`] or of the public questions.
//!
//! | Module | Finds |
//! |---|---|
//! | [`astar`] | Least costs, for any problem |
//! | [`delta_stepping`], [`step_stencil`] | Least costs from 0 up, in parallel |
//! | [`raster_scan`] | Surfaces with one rate, on four or eight moves |
//! | [`bidirectional_dijkstra`] | Cheapest routes between close ends, where steps can be free |
//! | [`lpa`] | Least costs that are repaired after the map changes |
//! | [`jps`] | Shortest routes on eight moves |
//! | [`zero_one_bfs`] | Least totals of steps that cost 0 or 1, and shortest routes, on four moves |
//! | [`lexicographic`] | Least whole-number totals and then the shortest route, on any moves |
//! | [`constrained_bfs`] | The fewest steps within a limit on damage |
//! | [`widest_path`] | The best bottleneck |
//! | [`reduced_forest`] | The bottlenecks between a few nodes of a large graph |
//! | [`one_dimensional`] | Any of these on a single row or column |
//! | [`backtrace`], [`cost_surface`] | Routes, from the costs that an engine left |

pub(crate) mod astar;
pub(crate) mod backtrace;
pub(crate) mod bidirectional_dijkstra;
pub(crate) mod constrained_bfs;
pub(crate) mod cost_surface;
mod delta_stepping;
pub(crate) mod fallback;
pub(crate) mod jps;
pub(crate) mod lexicographic;
pub(crate) mod lpa;
pub(crate) mod one_dimensional;
pub(crate) mod raster_scan;
#[allow(missing_docs)]
pub(crate) mod reduced_forest;
pub(crate) mod select;
pub(crate) mod step_stencil;
pub(crate) mod widest_path;
pub(crate) mod zero_one_bfs;
