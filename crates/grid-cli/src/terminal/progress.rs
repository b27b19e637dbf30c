//! A line on a terminal that shows how long work is going.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use grid_core::Stage;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// The width of the line that is showing.
static SHOWN: Mutex<usize> = Mutex::new(0);

/// Wipes the line, which stays away while the guard is held.
pub(super) fn make_room() -> MutexGuard<'static, usize> {
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if *shown > 0 {
        let wipe = format!("\r{:1$}\r", "", std::mem::take(&mut *shown));
        let _ = io::stderr().write_all(wipe.as_bytes());
    }
    shown
}

#[derive(Clone, Copy, Debug)]
struct State {
    stage: Stage,
    fraction: f64,
}

/// Redraws the line from a thread of its own, so that it moves even while nothing reports.
#[derive(Debug)]
pub(crate) struct Ticker {
    state: Arc<Mutex<State>>,
    running: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Ticker {
    /// `None` unless standard error is a terminal.
    pub(crate) fn start() -> Option<Self> {
        if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|it| it == "dumb") {
            return None;
        }
        let state = Arc::new(Mutex::new(State { stage: Stage::Reading, fraction: 0.0 }));
        let (stop, stopped) = mpsc::channel();
        let (latest, begun) = (Arc::clone(&state), Instant::now());
        let tick = move || {
            let mut wait = DELAY;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let state = *latest.lock().unwrap_or_else(PoisonError::into_inner);
                draw(&line(state, begun.elapsed()));
                wait = TICK;
            }
        };
        Some(Self { state, running: Some((stop, thread::Builder::new().spawn(tick).ok()?)) })
    }

    /// Takes note of a stage and how much of it is done, without ever waiting.
    pub(crate) fn listener(&self) -> impl Fn(Stage, f64) + Send + Sync + 'static {
        let state = Arc::clone(&self.state);
        move |stage, fraction| {
            if let Ok(mut state) = state.try_lock() {
                *state = State { stage, fraction };
            }
        }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
        drop(make_room());
    }
}

fn draw(line: &str) {
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    *shown = line.len().max(*shown);
    let _ = io::stderr().write_all(format!("\r{line:0$}", *shown).as_bytes());
}

fn line(State { stage, fraction }: State, elapsed: Duration) -> String {
    let bar = "=".repeat((20.0 * fraction) as usize);
    let (stage, seconds) = (stage.to_string(), elapsed.as_secs_f64());
    format!("{stage:9} [{bar:20}] {:3.0}% {seconds:.1} s", 100.0 * fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_has_the_stage_its_share_and_the_time() {
        let state = State { stage: Stage::Reading, fraction: 0.25 };
        let shown = line(state, Duration::from_millis(1500));
        assert_eq!(shown, "reading   [=====               ]  25% 1.5 s");
    }
}
