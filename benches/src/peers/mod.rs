//! Other libraries, as contenders.

#[cfg(feature = "rust-peers")]
pub(crate) mod crates;
pub(crate) mod petgraph;
mod python;

pub(crate) use python::Python;
