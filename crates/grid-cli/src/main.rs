//! The `grid` program.
//!
//! Words become [`flags`], flags become checked [`settings`], and one of the [`commands`] asks the
//! libraries and makes a [`report`] of what they say.

mod commands;
mod failure;
mod flags;
mod job;
mod report;
mod settings;
mod site;
mod terminal;

use std::process::ExitCode;

use failure::{Failure, Result};
use flags::Request;
use grid_io::Outputs;
use job::Job;
use report::Verdict;
use settings::Settings;

fn main() -> ExitCode {
    terminal::survive_file_size_limit();
    match run() {
        Ok(Verdict::Answered) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Ok(Verdict::Unmet) => ExitCode::from(1),
        Err(failure) => {
            failure.print();
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<Verdict> {
    match flags::parse(&Vec::from_iter(std::env::args_os()))? {
        Request::Print(text) => terminal::print(&text).map(|()| Verdict::Answered),
        Request::Run(flags) => {
            let mut guard = Outputs::new();
            let settings = Settings::new(*flags, &mut guard)?;
            commands::run(Job::start(&settings, guard)?)
        }
    }
}
