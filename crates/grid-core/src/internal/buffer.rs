//! The one fallible allocator for large buffers.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::huge_pages::{self, HUGE_PAGE};
use crate::Error;

/// A slice on the heap. A large one starts on a huge page and is backed by huge pages.
pub struct Buffer<T> {
    /// Ends where the buffer ends. What precedes `start` is alignment, and is never touched.
    padded: Vec<T>,
    start: usize,
}

fn out_of_memory<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

impl<T: Zeroable> Buffer<T> {
    /// `len` zeros. Fresh pages are not touched, so whichever thread writes one first pays for it.
    pub fn zeroed(len: usize) -> Result<Self, Error> {
        if len.saturating_mul(size_of::<T>()) < HUGE_PAGE {
            return Self::sparse(len);
        }
        let per_page = HUGE_PAGE.div_ceil(size_of::<T>());
        let padded_len = (len.div_ceil(per_page) + 1).saturating_mul(per_page);
        let mut padded = Self::sparse(padded_len).map_err(|_| out_of_memory::<T>(len))?.padded;
        let start = (padded.as_ptr().addr().wrapping_neg() % HUGE_PAGE).div_ceil(size_of::<T>());
        // A short tail is quicker to clear as small pages than as one more huge page.
        let advised = (start + len + per_page - per_page / 8).min(padded.len());
        huge_pages::advise(&mut padded[..advised]);
        padded.truncate(start + len);
        Ok(Self { padded, start })
    }

    /// As [`zeroed`](Self::zeroed), but on small pages, for a buffer of which little will be touched.
    pub fn sparse(len: usize) -> Result<Self, Error> {
        bytemuck::try_zeroed_vec(len).map(Self::from).map_err(|()| out_of_memory::<T>(len))
    }

    /// As [`zeroed`](Self::zeroed), but even a small one starts on a cache line, so that no vector
    /// straddles two.
    pub fn aligned(len: usize) -> Result<Self, Error> {
        const CACHE_LINE: usize = 64;

        if len.saturating_mul(size_of::<T>()) >= HUGE_PAGE - CACHE_LINE {
            return Self::zeroed(len);
        }
        let mut padded = Self::zeroed(len + CACHE_LINE / size_of::<T>())?.padded;
        let start = padded.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        padded.truncate(start + len);
        Ok(Self { padded, start })
    }

    /// A copy of `values`.
    pub fn copy_of(values: &[T]) -> Result<Self, Error>
    where
        T: Copy,
    {
        let mut buffer = Self::zeroed(values.len())?;
        buffer.copy_from_slice(values);
        Ok(buffer)
    }
}

impl<T> Buffer<T> {
    pub fn into_vec(mut self) -> Vec<T> {
        self.padded.drain(..self.start);
        self.padded
    }

    /// Between types of one layout, the memory is kept. It is not even read if `convert` keeps the bits.
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Buffer<U> {
        Buffer { padded: self.padded.into_iter().map(convert).collect(), start: self.start }
    }
}

/// Makes room for `more` values, or fails where [`Vec::reserve`] would abort.
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<(), Error> {
    if values.capacity() - values.len() < more {
        values.try_reserve(more).map_err(|_| out_of_memory::<T>(more.max(values.len())))?;
        huge_pages::advise_spare(values);
    }
    Ok(())
}

/// Appends `value`, or fails where [`Vec::push`] would abort.
#[inline(always)]
pub fn push<T>(values: &mut Vec<T>, value: T) -> Result<(), Error> {
    #[cold]
    fn grow<T>(values: &mut Vec<T>) -> Result<(), Error> {
        reserve(values, 1)
    }

    if values.len() == values.capacity() {
        grow(values)?;
    }
    values.push(value);
    Ok(())
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(padded: Vec<T>) -> Self {
        Self { padded, start: 0 }
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.padded[self.start..]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.padded[self.start..]
    }
}

impl<T: Clone> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for Buffer<T> {}

impl<T: fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_buffer_is_zeroed_and_aligned() {
        let mut buffer = Buffer::<u32>::zeroed(HUGE_PAGE + 3).unwrap();
        assert_eq!(buffer.as_ptr().addr() % HUGE_PAGE, 0);
        assert!(buffer.iter().all(|&value| value == 0));
        buffer[0] = 7;
        let values = buffer.into_vec();
        assert_eq!((values.len(), values[0]), (HUGE_PAGE + 3, 7));
    }

    #[test]
    fn memory_that_cannot_be_had_is_an_error() {
        assert!(matches!(Buffer::<u64>::zeroed(usize::MAX / 9), Err(Error::OutOfMemory { .. })));
        assert!(matches!(reserve(&mut vec![0u64], usize::MAX / 9), Err(Error::OutOfMemory { .. })));
    }
}
