//! Routes over a terrain: the safest, the cheapest, and all between.

mod cheapest;
mod clearance;
mod comfort;
mod edits;
mod field;
mod flow;

mod nearest;
mod network;
mod options;
mod problem;
mod reach;
mod route;
mod safest;
mod settings;
mod staleness;
mod state;
mod surface;
mod tradeoff;
mod waypoints;

pub use self::edits::{WindowCorner, window_at};
pub use self::field::Sample;
pub use self::flow::FlowField;
pub use self::nearest::{Snapped, Unsnapped};
pub use self::network::Link;
pub use self::route::{Route, RouteSlopes};
pub use self::safest::SafestRoute;
pub use self::state::Planner;
pub use self::surface::{Direction, Surface};
