//! One run of a command, from its flags to its answer.

mod queries;
mod save;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use grid_core::Monitor;
use grid_io::OutputFormat;
use grid_job::{Job, Observer, Question, Source, Spelling};

use self::save::Saver;
use crate::failure::{Failure, Result, Verdict};
use crate::files::Files;
use crate::flags::Flags;
use crate::report::{self, Output};
use crate::terminal::{self, Note, Ticker};

pub(crate) fn run(flags: Flags) -> Result<Verdict> {
    let (mut files, request) = (Files::claim(&flags)?, flags.request);
    let is_json = request.options.json;
    start_threads(request.options.threads)?;
    let is_pasted = matches!(request.map, Source::StandardInput) && io::stdin().is_terminal();
    if is_pasted {
        terminal::note(Note::Hint, "paste the map, then press Enter and Ctrl-D");
    }

    // Progress would be drawn over what is pasted.
    let ticker = (!is_pasted).then(Ticker::start).flatten();
    let monitor = progress(ticker.as_ref());
    let observer = Observer {
        monitor: monitor.clone(),
        spelling: Spelling::Flags,
        warn: Some(terminal::warn),
        note: Some(|note| terminal::note(terminal::Note::Finding, note)),
    };
    let mut job = Job::open(request, observer)?;
    // A map may name further files, as a ROS map does its image.
    job.setup.context.files.iter().try_for_each(|file| files.guard.protect(file))?;
    let is_raster = matches!(job.setup.question, Question::Field | Question::Info);
    let rasters = files.rasters.iter().map(|(_, file)| file);
    for file in rasters.chain(files.output.iter().filter(|_| is_raster)) {
        file.check_holds(job.setup.context.shape)?;
    }
    if job.has_queries() {
        return queries::run(&mut job, &files, ticker.as_ref());
    }
    // The routes of many pairs are seen only in files.
    job.setup.detail = files.detail();
    let mut solution = job.solve()?;
    let written = Saver::new(&job, ticker.as_ref()).save_all(&mut solution, &files)?;

    let output = Output {
        is_json,
        is_drawn: files.output.iter().any(|file| file.format() == OutputFormat::Png),
        is_written: !written.is_empty(),
    };
    let text = report::describe(&job, &solution, output);
    drop(ticker);
    let printed = if is_json {
        terminal::print_with(|out| solution.answer.write_line(out))
    } else if written.is_empty() {
        terminal::print(&text.to_string())
    } else {
        terminal::print(&format!("{text}\nWrote {}\n", written.join(", ")))
    };
    let verdict = if solution.answer.is_met() { Verdict::Answered } else { Verdict::Unmet };
    match printed {
        Err(Failure::PipeClosed) => return Ok(verdict),
        other => other?,
    }
    if is_json && verdict == Verdict::Unmet {
        terminal::note(Note::Finding, &text.headline);
    }
    text.hints.iter().for_each(|hint| terminal::note(Note::Hint, hint));
    Ok(verdict)
}

fn start_threads(count: Option<usize>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).use_current_thread();
    pool.build_global().map_err(|error| {
        Failure::new(format!("no memory or room for threads: {error}; try fewer with --threads"))
    })
}

/// Shows progress, if there is a terminal to show it on.
fn progress(ticker: Option<&Ticker>) -> Monitor {
    let Some(show) = ticker.map(Ticker::listener) else { return Monitor::default() };
    Monitor::new(move |progress| {
        show(progress.stage, progress.fraction);
        ControlFlow::Continue(())
    })
}
