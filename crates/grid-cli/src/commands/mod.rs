//! One module a question: each asks the libraries, and reports what they say.

mod field;
mod info;
mod survey;

use crate::Result;
use crate::flags::Command;
use crate::job::Job;
use crate::report::Verdict;
use crate::settings::Settings;

pub(crate) fn run(settings: &Settings) -> Result<Verdict> {
    let job = Job::start(settings)?;
    match settings.command {
        Command::Field => field::run(job),
        Command::Info => info::run(job),
        _ => Err(crate::Failure::new("this build has only `field` and `info`")),
    }
}
