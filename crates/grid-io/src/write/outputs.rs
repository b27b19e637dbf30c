//! Checks before the work that each output can be written, and is no other file of the job.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use grid_core::{Message, Monitor};
use same_file::Handle;

use super::atomic_file::AtomicFile;
use super::destination::{Destination, wrong_extension};
use super::format::OutputFormat;
use super::sidecars;
use super::target::{Target, explain};
use crate::Error;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The files of one job, which keeps its outputs off its inputs and off each other.
///
/// Two paths are the same file by any spelling, symbolic link or hard link.
///
/// ```
/// use grid_io::{OutputFormat, Outputs};
///
/// # let folder = tempfile::tempdir()?;
/// # let (map, answer) = (folder.path().join("map.json"), folder.path().join("answer.json"));
/// # std::fs::write(&map, "[[0]]")?;
/// let mut outputs = Outputs::new();
/// outputs.protect(&map)?;
/// assert!(outputs.claim(&map, &[OutputFormat::Json]).is_err());
///
/// let destination = outputs.claim(&answer, &[OutputFormat::Json])?;
/// // The long work goes here.
/// destination.write_with(|file| writeln!(file, "{{}}"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<Input>,
    claimed: Vec<Target>,
    removed: Vec<Removal>,
}

#[derive(Debug)]
struct Input {
    name: String,
    handle: Handle,
}

/// A side file that goes when an output is written.
#[derive(Debug)]
struct Removal {
    sidecar: PathBuf,
    output: PathBuf,
}

impl Removal {
    fn check_is_not(&self, input: &Input) -> Result<(), Error> {
        if handle_of(&self.sidecar).as_ref() != Some(&input.handle) {
            return Ok(());
        }
        let cause = format!("writing it would remove {}, as a stale side file", input.name);
        Err(taken(cause).in_file(&self.output))
    }
}

impl Outputs {
    /// A job with no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Marks `input` as never to be written over; `-` is standard input.
    ///
    /// It fails if the file is already claimed, so an input may be added when it comes to light,
    /// as a ROS map's image does.
    pub fn protect(&mut self, input: impl AsRef<Path>) -> Result<(), Error> {
        let path = input.as_ref();
        let (name, handle) = match path.to_str() {
            Some("-") => ("standard input".into(), Handle::stdin().ok()),
            _ => (format!("the input {}", path.display()), handle_of(path)),
        };
        let Some(input) = handle.map(|handle| Input { name, handle }) else { return Ok(()) };
        self.claimed.iter().try_for_each(|target| target.check_is_not(&input))?;
        self.removed.iter().try_for_each(|removal| removal.check_is_not(&input))?;
        self.inputs.push(input);
        Ok(())
    }

    /// Checks that `path` has the extension of one of `formats`, is no other file of the job, and
    /// can be written. Nothing is written yet.
    pub fn claim(
        &mut self,
        path: impl AsRef<Path>,
        formats: &[OutputFormat],
    ) -> Result<Destination, Error> {
        let path = path.as_ref();
        let Some(&format) = formats.iter().find(|format| format.is_that_of(path)) else {
            let error = if path.is_dir() { is_a_folder() } else { wrong_extension(path, formats) };
            return Err(error.in_file(path));
        };
        let file = self.claim_file(path)?;
        for sidecar in sidecars::stale(&file, format) {
            let removal = Removal { sidecar, output: path.into() };
            self.inputs.iter().try_for_each(|input| removal.check_is_not(input))?;
            self.removed.push(removal);
        }
        if let Some(owner) =
            sidecars::owner_of_prj(path).filter(|_| format == OutputFormat::AsciiGrid)
        {
            return Err(taken(format!("it would share its .prj file with {}", owner.display()))
                .in_file(path));
        }
        let prj = (format == OutputFormat::AsciiGrid)
            .then(|| self.claim_file(&path.with_extension("prj")));
        Ok(Destination { format, file, prj: prj.transpose()?, monitor: Monitor::default() })
    }

    fn claim_file(&mut self, path: &Path) -> Result<Target, Error> {
        let real = resolve(path).map_err(|error| explain(error, path))?;
        let target = Target { path: path.into(), real };
        self.inputs.iter().try_for_each(|input| target.check_is_not(input))?;
        if let Some(other) = self.claimed.iter().find(|other| other.is_same_file(&target)) {
            let other = other.path.display();
            return Err(taken(format!("it is the same file as the output {other}")).in_file(path));
        }
        probe(&target.real).map_err(|error| explain(error, path))?;
        self.claimed.push(target.clone());
        Ok(target)
    }
}

impl Destination {
    /// A lone output, checked as [`Outputs::claim`] does.
    pub fn new(path: impl AsRef<Path>, formats: &[OutputFormat]) -> Result<Self, Error> {
        Outputs::new().claim(path, formats)
    }
}

impl Target {
    fn is_same_file(&self, other: &Self) -> bool {
        self.real == other.real
            || handle_of(&self.real).is_some_and(|ours| handle_of(&other.real) == Some(ours))
    }

    fn check_is_not(&self, input: &Input) -> Result<(), Error> {
        if handle_of(&self.real).as_ref() != Some(&input.handle) {
            return Ok(());
        }
        Err(taken(format!("it is the same file as {}", input.name)).in_file(&self.path))
    }
}

/// Only of an ordinary file, since opening a pipe would block.
fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Like [`fs::canonicalize`], for a file that need not exist.
fn resolve(path: &Path) -> Result<PathBuf, Error> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let ends_as_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = path.file_name().filter(|_| !ends_as_a_folder) else {
            return Err(is_a_folder());
        };
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let real_folder = folder.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Error::invalid(format!("there is no folder {}", folder.display()))
                    .with_mend("make it first")
            }
            _ => error.into(),
        })?;
        let real = real_folder.join(name);
        match fs::read_link(&real) {
            Ok(next) => path = real_folder.join(next),
            Err(_) => return Ok(real),
        }
    }
    Err(taken("its symbolic links go round in a loop"))
}

/// Finds out now what would otherwise fail after the work.
fn probe(real: &Path) -> Result<(), Error> {
    match fs::metadata(real) {
        Ok(found) if found.is_dir() => return Err(is_a_folder()),
        Ok(found) if !found.is_file() => return Err(taken("it is a device or a pipe, not a file")),
        Ok(found) if found.permissions().readonly() => return Err(taken("it is read-only")),
        Ok(_) => drop(File::options().write(true).open(real)?),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error.into()),
    }
    // A disk that is already full has room for an empty file, but not for a byte.
    Ok(AtomicFile::new(real)?.file.write_all(&[0])?)
}

fn is_a_folder() -> Error {
    Error::invalid("it is a folder").with_mend("name a file in it")
}

fn taken(cause: impl Into<Message>) -> Error {
    Error::invalid(cause).with_mend("give the output another name")
}
