//! Shared by the `grid` crates, which are released in step. Not public API: any release may
//! change it.
#![allow(missing_docs)]

mod buffer;
mod element;
mod huge_pages;
mod meter;
pub mod simd;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use buffer::{Buffer, push, reserve};
pub use element::{Element, TypedGrid, TypedView};
pub use meter::Meter;

pub use crate::mask::{low_bits, pack_word};
pub use crate::rates::RateRange;

/// Lengths, clearances and costs within this relative difference are equal.
pub const TOLERANCE: f64 = 1e-9;

/// Below this many cells, handing work to another thread costs more than it saves.
pub const PARALLEL_CELLS: usize = 1 << 18;

/// Runs `work` on each item: on the rayon pool if the job has enough `cells`, else on this thread.
pub fn for_each<T: Send, E: Send>(
    cells: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<(), E> + Send + Sync,
) -> Result<(), E> {
    use rayon::prelude::*;

    if cells < PARALLEL_CELLS {
        return items.into_iter().try_for_each(work);
    }
    Vec::from_iter(items).into_par_iter().try_for_each(work)
}
