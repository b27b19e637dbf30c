//! Containers that know nothing of grids.

pub(crate) mod bucket_queue;
pub(crate) mod lazy;
pub(crate) mod revertible;

use std::collections::TryReserveError;

use grid_core::Error;

/// The error of a collection that holds `len` values of `T` and cannot grow.
pub(crate) fn out_of_memory<T>(len: usize) -> impl Fn(TryReserveError) -> Error {
    move |_| Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}
