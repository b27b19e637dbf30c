//! Asks Linux for huge pages. Faulting in a large buffer 4 KiB at a time takes longer than a whole
//! distance transform; the `memory` benchmarks show the difference.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// Advises huge pages for every whole one inside `memory`.
#[cfg(target_os = "linux")]
pub(super) fn advise<T>(memory: &mut [T]) {
    use rustix::mm::{Advice, madvise};

    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range is page-aligned and inside `memory`, which is borrowed exclusively.
        // This advice changes how pages are backed, never what they hold.
        let refused =
            unsafe { madvise(start.wrapping_add(skipped).cast(), len, Advice::LinuxHugepage) };
        // A kernel without huge pages refuses, and small pages work as well, only slower.
        _ = refused;
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn advise<T>(_memory: &mut [T]) {}

/// [`advise`] for the part of a vector that is not yet written.
pub(super) fn advise_spare<T>(values: &mut Vec<T>) {
    advise::<MaybeUninit<T>>(values.spare_capacity_mut());
}
