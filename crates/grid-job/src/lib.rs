//! What the `grid` program and the Python package share.
//!
//! **This crate serves those two fronts, and is not a public API:** any release may change it. A
//! Rust program should use `grid-paths`, `grid-field` and `grid-io`.
//!
//! A front turns what its user wrote into a [`Request`]. A [`Job`] checks it, loads the map and
//! finds a [`Solution`], which has the [`Answer`], the rasters and the means to save both.
//!
//! ```
//! use grid_core::{Grid, Values};
//! use grid_job::{Job, Observer, Question, Request, Source};
//!
//! let rates = Values::from(Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?);
//! let mut request = Request::new(Question::Cheapest, Source::Layer(Box::new(rates.into())));
//! request.options = serde_json::from_str(r#"{"goal": [2, 2], "moves": 4}"#)?;
//!
//! let answer = Job::open(request, Observer::default())?.solve()?.answer;
//! assert_eq!(answer.route.cost, Some(6.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Work runs on the caller's rayon pool, which the front builds from [`Options::threads`].

mod answer;
mod doubts;
mod end_list;
mod error;
mod job;
mod load;
mod map_context;
mod message;
pub mod numbers;
mod output;
mod questions;
mod read;
mod request;
mod solution;
mod words;

pub use answer::{Answer, Edit, Link, Nullable, Reason, RouteFields, Status, Timings};
pub use error::{Error, ErrorKind, OUT_OF_MEMORY_MEND, Result};
pub use job::{Job, Observer};
pub use map_context::MapContext;
pub use message::{Message, Spelling, keyword, with_flags};
pub use output::NEEDS_SLOPES;
pub use questions::{CostMeasure, NO_HAZARDS, Plan, Reply, cause};
pub use request::{
    End, Inputs, Nodata, Options, Pairs, Question, Request, SlopeRule, Source, Table, Value,
};
pub use solution::{Raster, Solution, Trip, TripLabel};
pub use words::Word;

/// Hands a setting to a builder, if it was given.
trait Set: Sized {
    fn set<T>(self, value: Option<T>, setter: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<Builder> Set for Builder {}
