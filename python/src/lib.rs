//! `gridpaths._native`: `grid-job` as Python sees it.
//!
//! The package's Python lays arrays out as this module needs them, and gives its results their
//! public form. `gridpaths/_native.pyi` has the signatures.

mod buffer;
mod chunks;
mod crs;
mod error;
mod flow;
mod frame;
mod job;
mod layer;
mod owned;
mod planner;
mod pool;
mod request;
mod shapes;
mod solution;
mod spare_memory;
mod stored;
mod stored_planner;
mod transform;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        chunks::{Client, Worker},
        crs::{metres_per_unit, wkt_of},
        flow::Flow,
        frame::Frame,
        job::Job,
        layer::Layer,
        planner::{Planner, Routes},
        request::{File, Rows, help_of, read},
        shapes::Shapes,
        solution::Solution,
        stored_planner::is_stored,
        transform::zero_transform,
    };
}
