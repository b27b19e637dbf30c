//! `gridpaths._native`: `grid-job` as Python sees it.
//!
//! The package's Python lays arrays out as this module needs them, and gives its results their
//! public form. `gridpaths/_native.pyi` has the signatures.

mod buffer;
mod chunks;
mod error;
mod flow;
mod frame;
mod job;
mod layer;
mod owned;
mod planner;
mod pool;
mod request;
mod solution;
mod spare_memory;
mod stored;
mod transform;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        chunks::chunks,
        flow::Flow,
        frame::Frame,
        job::{Job, read},
        layer::Layer,
        planner::{Planner, Routes},
        request::{Rows, check_options, help_of},
        solution::Solution,
        transform::zero_transform,
    };
}
