//! `--queries`: a line for each answer, as soon as its batch is done.

use std::io::{self, Write};

use grid_job::{Detail, Job, Reply, Trip};

use super::save::Saver;
use crate::failure::{Failure, Result, Verdict};
use crate::files::Files;
use crate::report;
use crate::terminal::{self, Note, Ticker};

struct Line {
    bytes: Vec<u8>,
    /// How the answer differs from the published length.
    difference: Option<String>,
    /// Its route, if files are to have it.
    trip: Option<Trip>,
}

pub(super) fn run(job: &mut Job, files: &Files, ticker: Option<&Ticker>) -> Result<Verdict> {
    let (check, has_files) = (job.setup.options.check, files.detail() > Detail::Cost);
    let needs_cells = files.detail() == Detail::Whole;
    let word = |job: &Job, reply: Reply| -> io::Result<Line> {
        let mut bytes = Vec::new();
        match job.setup.options.json {
            true => reply.answer.write_line(&mut bytes)?,
            false => writeln!(bytes, "{}", report::reply(job, &reply))?,
        }
        let difference = check.then(|| reply.difference()).flatten();
        let mut trip = has_files.then(|| reply.into_trip());
        if let Some(trip) = trip.as_mut().filter(|_| !needs_cells) {
            (trip.route.cells, trip.route.waypoints) = (None, None);
        }
        Ok(Line { bytes, difference, trip })
    };
    let (mut done, mut differences, mut trips, mut is_read) = (0, Vec::new(), Vec::new(), true);
    job.answer_queries(word, |lines| {
        let lines = lines.into_iter().collect::<io::Result<Vec<_>>>();
        let lines = lines.map_err(|error| Failure::new(error.to_string()))?;
        match terminal::print_with(|out| lines.iter().try_for_each(|it| out.write_all(&it.bytes))) {
            // A check that was cut short must not pass, and the files are still wanted.
            Err(Failure::PipeClosed) if check || has_files => is_read = false,
            other => other?,
        }
        done += lines.len();
        for line in lines {
            differences.extend(line.difference);
            trips.extend(line.trip);
        }
        Ok::<_, Failure>(())
    })?;

    if has_files {
        let written = Saver::new(job, ticker).save_all(&mut job.solution_of_trips(trips), files)?;
        terminal::note(Note::Finding, &format!("wrote {}", written.join(", ")));
    }
    if check && is_read {
        for difference in &differences {
            terminal::note(Note::Finding, difference);
        }
        let agreeing = done - differences.len();
        terminal::note(Note::Finding, &format!("{agreeing} of {done} lengths are as published"));
    }
    Ok(if differences.is_empty() { Verdict::Answered } else { Verdict::Unmet })
}
