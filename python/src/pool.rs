//! Runs work without the GIL, on threads that stop for Ctrl-C and are made anew after `fork`.
//!
//! Each Python thread has a pool of its own. So calls from several threads never wait for each
//! other, a signal stops only the call that heard it, and no lock can be held across a `fork`.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use grid_core::Monitor;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::error::Result;
use crate::spare_memory;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    /// The pool of a Python thread, between its calls.
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
    /// On a pool's thread, whether its call is to stop.
    static STOP: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

struct Pool {
    process: u32,
    threads: Option<usize>,
    workers: rayon::ThreadPool,
    stop: Arc<AtomicBool>,
}

impl Pool {
    fn take(threads: Option<usize>) -> Result<Self> {
        let process = std::process::id();
        match IDLE.take() {
            // Its threads are in the parent, so they cannot even be told to end.
            Some(inherited) if inherited.process != process => std::mem::forget(inherited),
            Some(pool) if pool.threads == threads => return Ok(pool),
            _ => {}
        }
        let stop = Arc::new(AtomicBool::new(false));
        let shared = Arc::clone(&stop);
        let workers = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or(0))
            .start_handler(move |_| STOP.with(|stop| _ = stop.set(Arc::clone(&shared))))
            .build()
            .map_err(|why| PyMemoryError::new_err(format!("{why}; ask for fewer `threads`")))?;
        Ok(Self { process, threads, workers, stop })
    }
}

/// Cancels whichever call of [`run`] it is consulted in, once a signal's handler has raised or
/// memory has run out.
pub(crate) fn monitor() -> Monitor {
    Monitor::new(|_| {
        let is_stopped = STOP.with(|it| it.get().is_some_and(|stop| stop.load(Ordering::Relaxed)));
        if is_stopped || spare_memory::is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// Does `work` on so many threads, or on every core. Python runs signal handlers only on its main
/// thread, so that one waits and polls.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let (mut work, mut outcome) = (Some(work), None);
    run_erased(py, threads, &mut || outcome = work.take().map(|work| work()))?;
    outcome.expect("the work has run")
}

fn run_erased(
    py: Python<'_>,
    threads: Option<usize>,
    work: &mut (dyn FnMut() + Send),
) -> Result<()> {
    spare_memory::renew()?;
    let hears_signals = is_main_thread(py)?;
    let pool = Pool::take(threads)?;
    pool.stop.store(false, Ordering::Relaxed);
    let signalled = py.detach(|| {
        pool.workers.in_place_scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            scope.spawn(move |_| {
                work();
                drop(working);
            });
            while hears_signals
                && ended.recv_timeout(SIGNAL_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| pool.stop.store(true, Ordering::Relaxed))?;
            }
            PyResult::Ok(())
        })
    });
    IDLE.set(Some(pool));
    Ok(signalled?)
}

fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    let threading = py.import("threading")?;
    threading
        .call_method0("main_thread")?
        .getattr("ident")?
        .eq(threading.call_method0("get_ident")?)
}
