//! Questions about a raster that is too large for memory, a chunk at a time.
//!
//! A [`ChunkedJob`] on the client states the tasks and builds the answer. A [`ChunkJob`] on a worker
//! fits the layers to one chunk and does one task. A [`Scheduler`] only carries bytes between them.

mod beyond;
mod chunk;
mod client;
mod ends;
mod patch;
mod search;
mod slabs;
mod surface;
mod task;
mod tiling;
mod widest;
mod window_search;
mod windows;
mod worker;

pub use client::{ChunkedJob, Searched};
pub use task::Scheduler;
pub use tiling::ChunkIndex;
pub use worker::ChunkJob;
