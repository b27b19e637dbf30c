//! Writes a solution's files, one at a time.

use std::ops::ControlFlow;
use std::time::Instant;

use grid_core::{Message, Monitor, Stage};
use grid_io::{Destination, OutputFormat};
use grid_job::{Job, Question, Solution, Spelling};

use crate::failure::{Failure, Result};
use crate::files::Files;
use crate::terminal::{Interrupt, Ticker};

pub(super) struct Saver<'a> {
    job: &'a Job,
    ticker: Option<&'a Ticker>,
    interrupt: Interrupt,
    written: Vec<String>,
}

impl<'a> Saver<'a> {
    pub(super) fn new(job: &'a Job, ticker: Option<&'a Ticker>) -> Self {
        Self { job, ticker, interrupt: Interrupt::default(), written: Vec::new() }
    }

    /// Adds the time and the warnings to the answer, and gives the names of the files written.
    pub(super) fn save_all(
        mut self,
        solution: &mut Solution,
        files: &Files,
    ) -> Result<Vec<String>> {
        let job = self.job;
        let is_raster = matches!(job.setup.question, Question::Field | Question::Info);
        // The answer's own JSON goes last, as it tells of the others.
        let (answers, others): (Vec<_>, Vec<_>) =
            files.output.iter().partition(|file| file.format() == OutputFormat::Json && !is_raster);
        for (raster, file) in &files.rasters {
            match solution.raster(*raster) {
                Some(_) => {
                    self.save(solution, file, |it, file| it.save_raster(*raster, file, job))?
                }
                None => skip(solution, file),
            }
        }
        job.go_on_to_distances(solution)?;
        for file in others {
            match solution.fills(file.format()) {
                true => self.save(solution, file, |it, file| it.save(file, Some(job)))?,
                false => skip(solution, file),
            }
        }
        // Every copy of the answer has the same timings.
        let timings = solution.answer.timings.clone();
        for file in answers {
            self.save(solution, file, |it, file| it.save(file, Some(job)))?;
            solution.answer.timings.clone_from(&timings);
        }
        Ok(self.written)
    }

    /// Writes one file. Ctrl-C cancels the write, and leaves any older file.
    fn save(
        &mut self,
        solution: &mut Solution,
        file: &Destination,
        write: impl FnOnce(&Solution, &Destination) -> grid_job::Result<Vec<Message>>,
    ) -> Result<()> {
        let (show, interrupted) = (self.ticker.map(Ticker::listener), self.interrupt.watcher());
        show.iter().for_each(|show| show(Stage::Writing, 0.0));
        let monitor = Monitor::new(move |progress| {
            show.iter().for_each(|show| show(progress.stage, progress.fraction));
            if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let watched = file.clone().monitor(monitor);
        let begun = Instant::now();
        let warnings = self.interrupt.defer(|| write(solution, &watched)).map_err(|error| {
            match self.written.join(", ") {
                none if none.is_empty() => Failure::from(error),
                earlier => Failure::new(format!(
                    "{} (written before it: {earlier})",
                    Spelling::Flags.of(&error.message)
                )),
            }
        })?;
        solution.answer.timings.get_or_insert_default().write += begun.elapsed().as_secs_f64();
        warnings.iter().for_each(|warning| warn(solution, Spelling::Flags.of(warning)));
        self.written.push(file.path().display().to_string());
        Ok(())
    }
}

/// Says that there is nothing to put in `file`, lest an older one be taken for the answer.
fn skip(solution: &mut Solution, file: &Destination) {
    warn(solution, format!("{}: not written, as there is no route", file.path().display()));
}

fn warn(solution: &mut Solution, warning: String) {
    crate::terminal::warn(&warning);
    solution.answer.warnings.push(warning);
}
