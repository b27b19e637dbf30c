//! The `grid` program.
//!
//! Words become [`flags`], which make a request and name the [`files`] to write. [`run`] has `grid-job`
//! answer it, and a [`report`] words the answer for the [`terminal`].

mod failure;
mod files;
mod flags;
mod malloc;
mod report;
mod run;
mod terminal;

use std::process::ExitCode;

use failure::{Failure, Verdict};
use flags::Invocation;

fn main() -> ExitCode {
    malloc::map_large_buffers();
    terminal::survive_file_size_limit();
    let outcome = flags::parse(&Vec::from_iter(std::env::args_os())).and_then(|it| match it {
        Invocation::Print(text) => terminal::print(&text).map(|()| Verdict::Answered),
        Invocation::Run(flags) => run::run(*flags),
    });
    match outcome {
        Ok(Verdict::Answered) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Ok(Verdict::Unmet) => ExitCode::from(1),
        Err(Failure::Message(message)) => {
            terminal::note(terminal::Note::Error, &message);
            ExitCode::from(2)
        }
        Err(Failure::Usage(error)) => {
            drop(error.print());
            ExitCode::from(2)
        }
    }
}
