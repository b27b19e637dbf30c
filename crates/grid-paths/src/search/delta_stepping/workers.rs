//! Shares a round's visits among threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Zeroable;
use grid_core::Error;

use super::stencil::Work;

const MOST_YIELDS: usize = 1000;

/// Working memory for each thread that has taken part.
pub(super) struct Workers<Scratch>(Vec<Box<Scratch>>);

impl<Scratch: Zeroable + Send> Workers<Scratch> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// Does `own_job` and visits each of `jobs`, on at most so many `threads`.
    pub(super) fn share<Job: Send>(
        &mut self,
        threads: usize,
        mut own_job: impl FnMut(),
        jobs: Vec<Job>,
        visit: impl Fn(Job, &mut Scratch) -> Result<Work, Error> + Sync,
    ) -> Result<Work, Error> {
        let threads = threads.min(jobs.len()).max(1);
        while self.0.len() < threads {
            let scratch = bytemuck::try_zeroed_box();
            self.0.push(scratch.map_err(|()| Error::OutOfMemory { bytes: size_of::<Scratch>() })?);
        }
        let (own, others) = self.0[..threads].split_at_mut(1);
        if others.is_empty() {
            own_job();
            return jobs.into_iter().map(|job| visit(job, &mut own[0])).sum();
        }
        let jobs = Mutex::new(jobs.into_iter());
        let next_job = || jobs.lock().expect("no holder panics").next();
        let working = AtomicUsize::new(0);
        let take_part = |scratch: &mut Scratch, own_job: &mut dyn FnMut()| {
            working.fetch_add(1, Ordering::Relaxed);
            own_job();
            let work = std::iter::from_fn(next_job)
                .map(|job| visit(job, scratch))
                .sum::<Result<Work, Error>>();
            working.fetch_sub(1, Ordering::Relaxed);
            // Waking a thread that has gone to sleep takes longer than the visit that it waited
            // for.
            for _ in (0..MOST_YIELDS).take_while(|_| working.load(Ordering::Relaxed) > 0) {
                std::thread::yield_now();
            }
            work
        };
        let mut shares = vec![Ok(Work::default()); others.len()];
        let own_share = rayon::in_place_scope(|scope| {
            for (scratch, share) in others.iter_mut().zip(&mut shares) {
                scope.spawn(|_| *share = take_part(scratch, &mut || ()));
            }
            take_part(&mut own[0], &mut own_job)
        });
        shares.into_iter().chain([own_share]).sum()
    }
}
