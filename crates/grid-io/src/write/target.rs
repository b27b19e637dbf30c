//! One file on its way to the disk.

use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use super::atomic_file::AtomicFile;
use super::write_behind::{WriteBehind, evict};
use crate::{Cause, Error};

pub(super) const BUFFER_BYTES: usize = 1 << 16;

pub(super) type Sink<'a> = BufWriter<WriteBehind<'a>>;

#[derive(Clone, Debug)]
pub(super) struct Target {
    pub path: PathBuf,
    /// Absolute, with every symbolic link followed.
    pub real: PathBuf,
}

/// A whole file, on the disk but not yet under its name.
#[must_use]
pub(super) struct Finished<'a>(&'a Target, AtomicFile);

impl Target {
    /// Writes all of `content` to the disk, and leaves an older file of this name as it is.
    pub(super) fn draft(
        &self,
        content: impl FnOnce(&mut Sink<'_>) -> Result<(), Error>,
    ) -> Result<Finished<'_>, Error> {
        let attempt = || -> Result<_, Error> {
            evict(&self.real);
            let mut draft = AtomicFile::new(&self.real)?;
            let mut sink =
                BufWriter::with_capacity(BUFFER_BYTES, WriteBehind::new(&mut draft.file));
            content(&mut sink)?;
            sink.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
            draft.sync()?;
            Ok(Finished(self, draft))
        };
        attempt().map_err(|error| explain(error, &self.path))
    }
}

impl Finished<'_> {
    /// Gives the file its name, in place of any older file.
    pub(super) fn publish(self) -> Result<(), Error> {
        self.1.publish().map_err(|error| explain(error.into(), &self.0.path))
    }
}

/// Names the file of a failed write, and adds the mend to what the system said.
pub(super) fn explain(error: Error, path: &Path) -> Error {
    let kind = if let Cause::Io(cause) = error.cause() { Some(cause.kind()) } else { None };
    let error = error.in_file(path);
    match kind {
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
            error.with_mend("this file was not written, so make room or write to another disk")
        }
        Some(_) => {
            error.with_mend("this file was not written, so choose a place that you can write to")
        }
        None => error,
    }
}
