//! Routes on grids: the safest, the least damaging, the cheapest, and the fewest arrows to turn.
//!
//! ```
//! use grid_paths::{Ends, Grid, Planner, Terrain};
//!
//! let grid = Grid::from_rows([[0, 0, 1], [0, 0, 0], [0, 0, 0]])?;
//! let planner = Planner::new(Terrain::from_hazards(&grid)?);
//! let safest = planner.safest(Ends::corners(grid.shape()))??;
//!
//! assert_eq!(safest.best_clearance, 2.0);
//! assert_eq!(safest.route.cells.len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Question | The route | Only the number |
//! |---|---|---|
//! | Farthest from every hazard | [`Planner::safest`] | [`Planner::best_clearance`] |
//! | Cheapest, or shortest | [`Planner::route`] | [`Planner::least_cost`] |
//! | Everything between those two | [`Planner::tradeoff`] | |
//! | Cheapest between [`Places`] | [`Planner::links`], [`Planner::spanning_tree`], [`Planner::adjacent_links`] | [`Planner::cost_matrix`], [`Planner::surface`] |
//! | Least damage | [`Walk::route`] | [`Walk::least_damage`] |
//! | Fewest arrows turned | [`Arrows::route`] | [`Arrows::fewest_changes`] |
//! | Highest lowest value | [`Bottleneck::route`] | [`Bottleneck::value`] |
//!
//! Each returns `Result<Outcome<T>, Error>`. The outer [`Error`] is bad input, a lack of memory or
//! cancelling. The inner [`NoRoute`] is an answer: there is no route, and this is why. Write `??`
//! to treat both as errors.
//!
//! Every answer is exact. The input alone chooses the engine, so the same question gets the same
//! route on any CPU and any number of threads. Parallel work runs on the current rayon pool.
//!
//! A map may be a [volume](Shape::volume), with [6, 18 or 26 moves](Moves::TwentySix). Only [`Arrows`],
//! [`Planner::sample`], heights and the ground need a flat one.
//!
//! A [`Planner`] can be kept while its map changes, as in a game or on a robot.
//!
//! | To | Call |
//! |---|---|
//! | Change the map | [`Planner::set_walls`], [`Planner::set_hazards`], [`Planner::set_rates`], [`Planner::set_moving`] |
//! | Lead many travellers to the same goals, or repair one's route | [`Planner::flow_to`] |
//! | Get as near as can be to a goal that is out of reach | [`Planner::route_or_nearest`] |
//! | Move an end that is blocked, or off the map | [`Planner::snap`] |
//! | List the cells that a budget reaches | [`Planner::within`] |
//! | Ask whether new walls would block the way | [`Planner::connected`] |
//! | Read the clearance between the centres of cells | [`Planner::sample`] |
//!
//! The `serde` feature stores the answers, and cells, shapes, grids and masks. Every later release reads
//! what it writes in a format that names its fields, such as JSON or CBOR. In a format for people, an
//! infinite number is `"inf"` or `"-inf"`.
//!
//! On `wasm32-unknown-unknown`, every question runs on the calling thread. That target has no clock, so
//! give the host's to [`Monitor::until`], or use [`FlowField::advance`].
//!
//! The [`graph`] module shows a grid to petgraph, and has searches for any petgraph graph.

// The layers. Each imports only from those after it.
//
// query        The public questions. Each checks its input, states a problem, and words the answer.
// solve        Runs the engine that `search::select` chooses, with the indexes and buffers that it needs.
// search       The engines.
// index        What is kept between queries, and how each part catches up with edits.
// graph        The public petgraph view of a grid, and Dijkstra's algorithm for any graph.
// bitboard     Blocks of 16×16 cells in one vector.
// model        Plain data: problems, neighbourhoods, costs, sources and capacities.
// collections  Containers that know nothing of grids.
mod bitboard;
mod collections;
pub mod graph;
mod index;
mod model;
mod query;
mod search;
mod solve;
#[cfg(test)]
mod tests;

pub use grid_core::{
    Border, Cell, CellSize, Charge, Corners, Ellipsoid, Error, Grid, GridView, GridViewMut, Ground,
    Mask, Message, Metric, Monitor, Moves, Number, Outside, Position, Progress, Role, Setting,
    SettingValue, Shape, Stage, Terrain, Values, ValuesView, Vertex,
};
pub use grid_field::Field;
pub use model::ends::Ends;
pub use model::outcome::{Limit, NoRoute, Outcome, Reached};
pub use model::places::{Places, PlacesView, Start};
pub use model::slope_cost::SlopeCost;
pub use petgraph;
pub use query::arrows::{ArrowRoute, Arrows, Codes, Edit};
pub use query::bottleneck::{Bottleneck, BottleneckRoute};
#[doc(hidden)]
pub use query::chunks;
pub use query::planner::{
    Direction, FlowField, Link, Planner, Route, RouteSlopes, SafestRoute, Sample, Snapped, Surface,
    Unsnapped, WindowCorner, window_at,
};
pub use query::walk::{Walk, WalkRoute};
