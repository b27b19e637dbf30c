//! The distance transforms. [`select`] chooses among them, by the input alone.
//!
//! | Kernel | Algorithm | Serves |
//! |---|---|---|
//! | [`chamfer`] | Two raster sweeps | Manhattan and chessboard, on square cells |
//! | [`euclidean`] | Row minima of parabolas | Euclidean, on any cells and on the [ground](euclidean::ground) of a cylindrical raster |
//! | [`separable`] | Meijster's lower envelope | The other two on oblong cells, and the nearest hazard |
//! | [`line`](mod@line) | Gaps along one axis | A single row or column |
//! | [`filtering`] | Nearest neighbours in space | Any other ground |
//! | [`bfs`] | Multi-source breadth-first search | Walking around walls |
//! | [`volume`] | Lower envelopes, many lines at once | Volumes, and many labels |
//!
//! The first three work on [`bands`] of rows in parallel. They start from the gaps to a hazard
//! along one axis: [`row_gaps`] or [`column_gaps`]. A grid of a few long columns is first
//! [transposed](transpose).

mod bands;
mod bfs;
mod bits;
mod chamfer;
mod column_gaps;
mod envelope;
mod euclidean;
pub(crate) mod filtering;
mod job;
mod line;
mod row_gaps;
pub(crate) mod select;
mod separable;
mod transpose;
pub(crate) mod volume;

pub(crate) use bands::gaps_from_edge;
pub(crate) use bits::ends_of_row;
pub(crate) use job::{Job, Part, PartSizes};
