//! Every question against its definition, computed the slow and obvious way.

mod any_direction;
mod arrows;
mod barriers;
mod bottleneck;
mod chunks;
mod cliffs;
mod edits;
mod graph;
mod ground;
mod model;
mod octile;
mod petgraph_algorithms;
mod pitfalls;
mod places;
mod planner;
mod scene;
mod select;
mod settings;
mod slopes;
mod stored;
mod surface;
mod tradeoff;
mod volumes;
mod walk;
mod waypoints;
