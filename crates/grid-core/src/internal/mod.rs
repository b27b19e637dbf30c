//! Shared by the `grid` crates, which are released in step. Not public API: any release may
//! change it.
#![allow(missing_docs)]

mod buffer;
mod digits;
mod element;
mod huge_pages;
mod kinds;
mod meter;
mod parallel;
pub mod simd;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(any(test, feature = "serde"))]
mod unbounded;
mod work;

pub use buffer::{Buffer, push, reserve};
pub use digits::{in_full, needs_exponent};
pub use element::{Element, TypedGrid, TypedView};
pub use kinds::{ChargeKind, MetricKind, MovesKind};
pub use meter::{CELLS_PER_REPORT, Meter};
pub use parallel::{PARALLEL_CELLS, for_each};
#[cfg(any(test, feature = "serde"))]
pub use unbounded::Unbounded;
pub use work::Work;

pub use crate::ellipsoid::{Arcs, Geocentric, Parallel, squared_chord};
pub use crate::error::{require, require_setting};
pub use crate::ground::{Ball, Block, Centres};
pub use crate::mask::{low_bits, ones, pack_word, transpose_block};
pub use crate::message::setting;
pub use crate::rates::RateRange;
pub use crate::wrap::Wrap;

/// Lengths, clearances and costs within this relative difference are equal.
pub const TOLERANCE: f64 = 1e-9;
