//! Races the `grid` crates against textbook solutions and other libraries.
//!
//! A suite enters contenders in a [`Race`] on a generated workload. A [`Driver`] times them: the
//! [`Table`] of `cargo xtask bench`, or criterion. `README.md` has the method.

#[cfg_attr(not(feature = "rust-peers"), expect(dead_code, reason = "some checks serve only them"))]
mod harness;
mod options;
mod peers;
mod suites;
mod textbook;
mod workloads;

pub use harness::{Driver, Race, Runner, Table};
pub use options::Options;
pub use suites::run;
