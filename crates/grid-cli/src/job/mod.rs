//! One run of a command: its threads, clock, progress and warnings, from the map to the answer.

mod load;
mod write;

use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use grid_core::{Monitor, Stage};
use grid_io::{Destination, Outputs};

use crate::report::{Answer, Report, Verdict};
use crate::settings::Settings;
use crate::terminal::{self, Interrupt, Note, Ticker};
use crate::{Failure, Result};

#[derive(Debug)]
pub(crate) struct Job<'a> {
    pub(crate) settings: &'a Settings,
    /// Keeps the outputs off the inputs.
    guard: Outputs,
    ticker: Option<Ticker>,
    interrupt: Interrupt,
    timings: Timings,
    warnings: Vec<String>,
    written: Vec<String>,
    /// The files that wait for the whole answer.
    answer_files: Vec<&'a Destination>,
}

#[derive(Debug, Default)]
struct Timings {
    read: Duration,
    solve: Duration,
    write: Duration,
}

impl<'a> Job<'a> {
    pub(crate) fn start(settings: &'a Settings, guard: Outputs) -> Result<Self> {
        let threads = settings.run.threads.unwrap_or(0) as usize;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
        pool.build_global().map_err(|error| {
            Failure::new(format!(
                "no memory or room for threads: {error}; try fewer with --threads"
            ))
        })?;
        Ok(Self {
            settings,
            guard,
            ticker: None,
            interrupt: Interrupt::default(),
            timings: Timings::default(),
            warnings: Vec::new(),
            written: Vec::new(),
            answer_files: Vec::new(),
        })
    }

    /// Shows progress, if there is a terminal to show it on.
    pub(crate) fn monitor(&self) -> Monitor {
        let Some(show) = self.ticker.as_ref().map(Ticker::listener) else {
            return Monitor::default();
        };
        Monitor::new(move |progress| {
            show(progress.stage, progress.fraction);
            ControlFlow::Continue(())
        })
    }

    pub(crate) fn show_progress(&self, stage: Stage, fraction: f64) {
        self.ticker.iter().for_each(|ticker| ticker.listener()(stage, fraction));
    }

    /// Does a part of the work between the files' numbers and the answer.
    pub(crate) fn solve<T>(&mut self, work: impl FnOnce() -> T) -> T {
        timed(&mut self.timings.solve, work)
    }

    pub(crate) fn warn(&mut self, warning: impl Display) {
        let warning = warning.to_string();
        terminal::note(Note::Warning, &warning);
        self.warnings.push(warning);
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Gives the answer.
    pub(crate) fn finish(
        mut self,
        Report { verdict, answer, text }: Report<'_>,
    ) -> Result<Verdict> {
        let timings = Answer::default()
            .with("read", self.timings.read.as_secs_f64())
            .with("solve", self.timings.solve.as_secs_f64())
            .with("write", self.timings.write.as_secs_f64());
        let answer = answer.with("warnings", self.warnings.clone()).with("timings", timings);
        for file in std::mem::take(&mut self.answer_files) {
            self.write(file, |_| file.write_with(|out| answer.write_line(out)).map(|()| vec![]))?;
        }
        self.ticker = None;

        let printed = if self.settings.run.json {
            terminal::print_with(|out| answer.write_line(out))
        } else if self.written.is_empty() {
            terminal::print(&text.to_string())
        } else {
            terminal::print(&format!("{text}\nWrote {}\n", self.written.join(", ")))
        };
        match printed {
            Err(Failure::PipeClosed) => return Ok(verdict),
            other => other?,
        }
        if self.settings.run.json && verdict == Verdict::Unmet {
            terminal::note(Note::Finding, &text.headline);
        }
        text.hints.iter().for_each(|hint| terminal::note(Note::Hint, hint));
        Ok(verdict)
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let begun = Instant::now();
    let result = work();
    *total += begun.elapsed();
    result
}
