//! The functions of `peers.py`, each in a process that runs it on request.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use anyhow::{Context, Result};
use grid_core::ValuesView;
use grid_io::{Destination, RasterWriter};
use tempfile::TempDir;

use crate::harness::{Keep, Lap, Runner};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py");

pub(crate) struct Python {
    /// `None` without `--peers`.
    program: Option<String>,
    missing: std::cell::RefCell<BTreeSet<String>>,
}

impl Python {
    pub(crate) fn new(wanted: bool) -> Self {
        let program = wanted.then(|| env::var("PYTHON").unwrap_or("python3".into()));
        Self { program, missing: Default::default() }
    }

    /// Gets `function` ready on `input`. `None` without `--peers`, or if it lacks a package.
    pub(crate) fn start(&self, function: &str, input: ValuesView) -> Result<Option<Job>> {
        let Some(program) = &self.program else { return Ok(None) };
        let folder = TempDir::new()?;
        let destination = Destination::new(folder.path().join("input.npy"), RasterWriter::FORMATS)?;
        RasterWriter::new(input).write(&destination)?;
        let mut child = Command::new(program)
            .args([Path::new(SCRIPT), Path::new(function), folder.path()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {program}; install Python 3, or set PYTHON"))?;
        let replies = BufReader::new(child.stdout.take().context("no pipe from Python")?).lines();
        let mut job = Job { child, replies, folder };
        let reply = job.reply()?;
        let Some(package) = reply.strip_prefix("missing ") else { return Ok(Some(job)) };
        if self.missing.borrow_mut().insert(package.into()) {
            eprintln!("Skipping the races that need {package}: {program} -m pip install {package}");
        }
        Ok(None)
    }
}

/// A process that waits to be timed.
pub(crate) struct Job {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
    folder: TempDir,
}

impl Job {
    /// Where its files are.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn into_runner(self) -> Runner<'static> {
        let job = Mutex::new(self);
        Runner::self_timed(move |keep| job.lock().unwrap_or_else(PoisonError::into_inner).lap(keep))
    }

    fn reply(&mut self) -> Result<String> {
        Ok(self.replies.next().context("peers.py failed")??)
    }

    fn lap(&mut self, keep: Keep) -> Result<Lap> {
        let requests = self.child.stdin.as_mut().context("no pipe to Python")?;
        requests.write_all(if keep == Keep::Answer { b"answer\n" } else { b"time\n" })?;
        let seconds = self.reply()?.parse()?;
        let bytes = match keep {
            Keep::Answer => fs::read(self.folder().join("answer.f64"))?,
            Keep::Time => Vec::new(),
        };
        let numbers = bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect();
        Ok(Lap { seconds, numbers })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A failure has been reported as a missing reply.
        _ = self.child.wait();
    }
}
