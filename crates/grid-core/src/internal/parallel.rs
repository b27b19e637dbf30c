//! Work shared among the threads of the current rayon pool.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Below this many cells, handing work to another thread costs more than it saves.
pub const PARALLEL_CELLS: usize = 1 << 18;

/// Runs `work` on each item: on the rayon pool if the job has enough `cells`, else on this thread.
pub fn for_each<T: Send, E: Send>(
    cells: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<(), E> + Send + Sync,
) -> Result<(), E> {
    share(cells, &mut items.into_iter(), &work)
}

/// Not generic in the work, so that each kernel is compiled once, and not for one thread and for many.
#[inline(never)]
fn share<T: Send, E: Send>(
    cells: usize,
    mut items: &mut dyn Iterator<Item = T>,
    work: &(dyn Fn(T) -> Result<(), E> + Sync),
) -> Result<(), E> {
    if cells < PARALLEL_CELLS {
        return (&mut items).try_for_each(work);
    }
    let items = Vec::from_iter(items.map(|item| Mutex::new(Some(item))));
    let failure = Mutex::new(None);
    run_until_failure(items.len(), &|position| {
        let item = items[position].lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(Err(error)) = item.map(work) else { return true };
        *failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
        false
    });
    failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
}

/// Not generic, so that rayon's machinery is compiled once and not for every kernel and number type.
fn run_until_failure(count: usize, job: &(dyn Fn(usize) -> bool + Sync)) {
    (0..count).into_par_iter().all(job);
}
