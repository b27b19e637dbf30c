//! Lets a call that has run out of memory end with `MemoryError`, where Rust would abort.
//!
//! The libraries ask for their large buffers fallibly, but not for every small one. So some address
//! space is kept spare. It is given up when a small allocation fails, and the call is then stopped.
#![expect(unsafe_code, reason = "the allocator's trait is unsafe")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

/// It is never touched, so it takes no physical memory.
const SPARE_LAYOUT: Layout = Layout::new::<[u8; 32 << 20]>();

static SPARE: AtomicPtr<u8> = AtomicPtr::new(null_mut());
static IS_SPENT: AtomicBool = AtomicBool::new(false);

/// Whether the spare memory is in use, so that work must stop.
pub(crate) fn is_spent() -> bool {
    IS_SPENT.load(Ordering::Relaxed)
}

/// Sets the spare memory aside, unless it is already. It fails if there is too little.
pub(crate) fn renew() -> Result<(), grid_core::Error> {
    if SPARE.load(Ordering::Relaxed).is_null() {
        // SAFETY: The layout's size is not 0.
        let block = unsafe { System.alloc(SPARE_LAYOUT) };
        if block.is_null() {
            return Err(grid_core::Error::OutOfMemory { bytes: SPARE_LAYOUT.size() });
        }
        exchange(block);
        IS_SPENT.store(false, Ordering::Relaxed);
    }
    Ok(())
}

/// Fails unless so many `bytes` could be had. It goes before work that asks for much, and not fallibly.
pub(crate) fn check_room(bytes: usize) -> Result<(), grid_core::Error> {
    let mut room = Vec::<u8>::new();
    grid_core::internal::reserve(&mut room, bytes)?;
    std::hint::black_box(&room);
    Ok(())
}

/// Frees the spare block, if there is one, and keeps `block` in its place.
fn exchange(block: *mut u8) {
    let old = SPARE.swap(block, Ordering::AcqRel);
    if !old.is_null() {
        // SAFETY: It came from `System` with this layout, and the swap gave it to this thread alone.
        unsafe { System.dealloc(old, SPARE_LAYOUT) };
    }
}

/// A large allocation that fails is left to its caller, who has asked for it fallibly.
#[inline]
fn with_retry(bytes: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = allocate();
    if !block.is_null() || bytes > SPARE_LAYOUT.size() / 2 {
        return block;
    }
    IS_SPENT.store(true, Ordering::Relaxed);
    exchange(null_mut());
    allocate()
}

struct WithSpare;

#[global_allocator]
static ALLOCATOR: WithSpare = WithSpare;

// SAFETY: Every call goes to `System` with its arguments unchanged, and gives what that gives. A
// call that failed has changed nothing, so it may be made again.
unsafe impl GlobalAlloc for WithSpare {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's contract is the same.
        with_retry(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's contract is the same.
        with_retry(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller's contract is the same, and `block` came from `System`.
        with_retry(size, || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller's contract is the same, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}
