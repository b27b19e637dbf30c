//! Shares the jobs of each round among the threads of the pool.
//!
//! A round takes tens of microseconds, which is less than it takes to wake a thread. So helpers stay from
//! one round to the next, and leave only once there has been nothing for them for a while.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use grid_core::Error;

/// A helper that has yielded so many times in a row goes back to the pool.
const PATIENCE: usize = 2000;
/// A thread is called for each so many jobs of a round.
const JOBS_PER_THREAD: usize = 2;

/// Work that comes in rounds of jobs which do not depend on one another.
pub(super) trait Rounds: Send + Sync {
    /// What one thread works with, and where it leaves its results.
    type Desk: Send;

    fn new_desk(&self) -> Result<Self::Desk, Error>;

    /// Takes in what the last round has left on one desk.
    fn collect(&mut self, desk: &mut Self::Desk) -> Result<(), Error>;

    /// Makes up the next round, and counts its jobs. With none, the work is over.
    fn plan(&mut self) -> Result<usize, Error>;

    fn run(&self, job: usize, desk: &mut Self::Desk);
}

struct Round<'a, R: Rounds> {
    work: &'a mut R,
    desks: &'a mut Vec<Mutex<R::Desk>>,
    jobs: usize,
    taken: AtomicUsize,
}

impl<R: Rounds> Round<'_, R> {
    /// Does jobs at the desk of `thread`, until none is left.
    fn take_part(&self, thread: usize) {
        let mut desk = self.desks[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = std::iter::repeat_with(|| self.taken.fetch_add(1, Ordering::Relaxed));
        jobs.take_while(|&job| job < self.jobs).for_each(|job| self.work.run(job, &mut desk));
    }

    /// Ends the last round and begins the next. Gives how many threads that can use, up to `most`.
    fn advance(&mut self, most: usize) -> Result<usize, Error> {
        for desk in self.desks.iter_mut() {
            self.work.collect(desk.get_mut().unwrap_or_else(PoisonError::into_inner))?;
        }
        let jobs = self.work.plan()?;
        let threads = (jobs / JOBS_PER_THREAD).clamp(jobs.min(1), most);
        while self.desks.len() < threads {
            self.desks.push(Mutex::new(self.work.new_desk()?));
        }
        (self.jobs, *self.taken.get_mut()) = (jobs, 0);
        Ok(threads)
    }
}

struct Crew<'a, R: Rounds> {
    /// Each thread that takes part reads it, and the leader writes it between rounds.
    round: RwLock<Round<'a, R>>,
    /// How many rounds have been shared.
    shared: AtomicUsize,
    is_over: AtomicBool,
    /// By thread, whether a helper has been called and has not left.
    present: Vec<AtomicBool>,
}

/// Does all of `work`. The `desks` may serve again.
pub(super) fn work_through<R: Rounds>(
    work: &mut R,
    desks: &mut Vec<Mutex<R::Desk>>,
) -> Result<(), Error> {
    let crew = Crew {
        round: RwLock::new(Round { work, desks, jobs: 0, taken: AtomicUsize::new(0) }),
        shared: AtomicUsize::new(0),
        is_over: AtomicBool::new(false),
        present: (0..rayon::current_num_threads()).map(|_| AtomicBool::new(false)).collect(),
    };
    rayon::in_place_scope(|scope| {
        let crew = &crew;
        let outcome = crew.lead(|thread| scope.spawn(move |_| crew.help(thread)));
        crew.is_over.store(true, Ordering::Relaxed);
        outcome
    })
}

impl<R: Rounds> Crew<'_, R> {
    fn lead(&self, call_helper: impl Fn(usize)) -> Result<(), Error> {
        loop {
            // The lock is free once every job that was taken is done. Waiting on it would put this thread to sleep.
            let Ok(mut round) = self.round.try_write() else {
                std::thread::yield_now();
                continue;
            };
            let threads = loop {
                match round.advance(self.present.len())? {
                    0 => return Ok(()),
                    1 => round.take_part(0),
                    threads => break threads,
                }
            };
            let round = std::sync::RwLockWriteGuard::downgrade(round);
            self.shared.fetch_add(1, Ordering::Release);
            for (thread, present) in self.present.iter().enumerate().take(threads).skip(1) {
                if !present.load(Ordering::Relaxed) {
                    present.store(true, Ordering::Relaxed);
                    call_helper(thread);
                }
            }
            round.take_part(0);
        }
    }

    fn help(&self, thread: usize) {
        let (mut seen, mut idle) = (0, 0);
        while idle < PATIENCE && !self.is_over.load(Ordering::Relaxed) {
            let shared = self.shared.load(Ordering::Acquire);
            if std::mem::replace(&mut seen, shared) == shared {
                idle += 1;
                std::thread::yield_now();
            } else if let Ok(round) = self.round.try_read() {
                idle = 0;
                round.take_part(thread);
            }
        }
        self.present[thread].store(false, Ordering::Relaxed);
    }
}
