//! Ctrl-C, which ends the program at once unless a half-written file must be taken away first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[derive(Debug, Default)]
pub(crate) struct Interrupt {
    /// The signal that came while it was deferred, or 0.
    caught: Arc<AtomicUsize>,
    /// Whether a signal has its usual effect. The handlers are set only once a file is written.
    fatal: OnceLock<Arc<AtomicBool>>,
}

impl Interrupt {
    /// Tells whether the work in hand should stop.
    pub(crate) fn watcher(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let caught = Arc::clone(&self.caught);
        move || caught.load(Ordering::Relaxed) != 0
    }

    /// Lets `work` end by itself before a signal ends the program. A second signal does not wait.
    pub(crate) fn defer<T>(&self, work: impl FnOnce() -> T) -> T {
        let fatal = self.fatal.get_or_init(|| self.set_handlers());
        fatal.store(false, Ordering::SeqCst);
        let result = work();
        fatal.store(true, Ordering::SeqCst);
        if let signal @ 1.. = self.caught.load(Ordering::SeqCst) {
            drop(super::progress::make_room());
            let _ = low_level::emulate_default_handler(signal as i32);
        }
        result
    }

    /// Where one cannot be set, the signal keeps its usual effect.
    fn set_handlers(&self) -> Arc<AtomicBool> {
        let fatal = Arc::new(AtomicBool::new(true));
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_default(signal, Arc::clone(&fatal))
                .and_then(|_| flag::register(signal, Arc::clone(&fatal)))
                .and_then(|_| flag::register_usize(signal, self.caught.clone(), signal as usize));
        }
        fatal
    }
}

/// Makes a write past `ulimit -f` an error, where it would kill the program.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
