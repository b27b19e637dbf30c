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
//! use grid_job::{Job, Observer, Options, Question, Request, Source, Value};
//!
//! let rates = Values::from(Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?);
//! let map = Source::Layer(Box::new(rates.into()));
//! let options = Options::from_keywords([("goal", Value::Text("2,2".into()))])?;
//! let request = Request { question: Question::Cheapest, map, options, rasters: vec![] };
//!
//! let answer = Job::open(request, Observer::default())?.solve()?.answer;
//! assert_eq!(answer.route.cost, Some(6.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Work runs on the caller's rayon pool, which the front builds from [`Options::threads`].

mod answer;
pub mod chunked;
mod cost_measure;
mod doubts;
mod end_list;
mod error;
mod job;
mod kept;
mod load;
mod locate;
mod map_context;
pub mod numbers;
mod observer;
mod output;
mod plan;
mod queries;
mod questions;
mod request;
mod set;
mod setup;
mod snap;
mod snapshot;
mod solution;
mod spelling;
mod words;

pub use answer::{Answer, Edit, Link, Nullable, Reason, RouteFields, Status, Timings};
pub use cost_measure::CostMeasure;
pub use end_list::EndList;
pub use error::{Error, ErrorKind, OUT_OF_MEMORY_MEND, Result};
pub use job::Job;
pub use kept::{KeptJob, Routes};
pub use load::read_map;
pub use locate::Side;
pub use map_context::MapContext;
pub use observer::Observer;
pub use output::{arrow_at, arrow_of, arrow_towards, needs_slopes};
pub use plan::{Plan, no_hazards};
pub use queries::Reply;
pub use request::{
    End, Form, Fronts, OPTIONS, OptionSpec, Options, Pairs, Question, Raster, Request, SlopeRule,
    Source, Syntax, Table, Value,
};
pub use setup::Setup;
pub use snap::Moved;
pub use snapshot::Snapshot;
pub use solution::{Detail, Solution, Station, Trip, TripLabel};
pub use spelling::Spelling;
pub use words::Word;
