//! Large values that are allocated only when needed, and still lie on huge pages.

use bytemuck::Zeroable;
use grid_core::Error;
use grid_core::internal::{Buffer, push};

/// So many that the allocator maps a whole slab afresh, and it takes no memory until it is written.
const PER_SLAB: usize = 256;

/// A list that grows by slabs. Each entry is `width` values, which outlive [`Arena::reset`], and are
/// handed out as they were.
pub(super) struct Arena<T> {
    slabs: Vec<Buffer<T>>,
    width: usize,
    per_slab: usize,
    len: usize,
}

impl<T: Zeroable> Arena<T> {
    pub(super) fn new(width: usize) -> Self {
        Self { slabs: Vec::new(), width, per_slab: 0, len: 0 }
    }

    /// Empties the list, which will hold at most `most` entries.
    pub(super) fn reset(&mut self, most: usize) {
        let per_slab = most.min(PER_SLAB);
        if per_slab > self.per_slab {
            (self.slabs, self.per_slab) = (Vec::new(), per_slab);
        }
        self.len = 0;
    }

    /// Appends an entry, and gives its index.
    pub(super) fn grow(&mut self) -> Result<usize, Error> {
        if self.len == self.slabs.len() * PER_SLAB {
            push(&mut self.slabs, Buffer::zeroed(self.per_slab * self.width)?)?;
        }
        self.len += 1;
        Ok(self.len - 1)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &[T] {
        &self.slabs[index / PER_SLAB][index % PER_SLAB * self.width..][..self.width]
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.slabs[index / PER_SLAB][index % PER_SLAB * self.width..][..self.width]
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slabs.iter_mut().flat_map(|slab| slab.iter_mut())
    }
}

/// The items at `indices`, which must ascend.
pub(super) fn pick<I: Iterator>(mut items: I, indices: &[usize]) -> impl Iterator<Item = I::Item> {
    let mut next = 0;
    indices
        .iter()
        .map_while(move |&index| items.nth(index - std::mem::replace(&mut next, index + 1)))
}
