//! An output file, written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use grid_core::{Monitor, Shape, Stage};

use super::format::OutputFormat;
use super::sidecars;
use super::target::{BUFFER_BYTES, Finished, Target};
use crate::{Error, Warning};

/// A file that may be written, from [`Outputs::claim`](crate::Outputs::claim).
///
/// It appears only once it is whole and on the disk, and until then an older file of that name is
/// untouched. A symbolic link is written through. What GDAL kept beside an older raster or picture
/// of that name (`.ovr`, `.msk` and `.aux.xml`) is then removed.
#[derive(Clone, Debug)]
pub struct Destination {
    pub(super) format: OutputFormat,
    pub(super) file: Target,
    /// Where an ASCII grid's CRS goes.
    pub(super) prj: Option<Target>,
    pub(super) monitor: Monitor,
}

// A monitor's closure would take these away. A destination never changes, so no panic can leave it
// half changed.
impl UnwindSafe for Destination {}
impl RefUnwindSafe for Destination {}

impl Destination {
    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The format that the extension names.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// Fails if `shape` is a volume, and the format is one of rasters that cannot hold it.
    #[doc(hidden)]
    pub fn check_holds(&self, shape: Shape) -> Result<(), Error> {
        use OutputFormat::{AsciiGrid, Csv, Text};
        if !(shape.is_volume() && matches!(self.format, AsciiGrid | Csv | Text)) {
            return Ok(());
        }
        let error = Error::invalid(format!("a volume cannot be written as {}", self.format));
        Err(error.with_mend("end the name in .npy, .json or .tif").in_file(self.path()))
    }

    /// Lets `monitor` cancel any write to this file, which then leaves an older one untouched.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Writes what `content` puts out, or nothing if it fails. The writer is buffered.
    pub fn write_with(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let finished = self.file.draft(|out| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, Cancellable { out, to: self });
            let written = content(&mut out).and_then(|()| out.flush());
            written.map_err(|error| {
                error.downcast::<grid_core::Error>().map_or_else(Error::from, Error::from)
            })
        })?;
        // Waiting for the disk can take seconds.
        self.check_cancelled().map_err(|error| Error::from(error).in_file(self.path()))?;
        self.publish(finished).map(drop)
    }

    /// Fails if the write has been cancelled. How much is left to write is not known.
    pub(crate) fn check_cancelled(&self) -> Result<(), grid_core::Error> {
        self.monitor.report(Stage::Writing, 0, 1)
    }

    /// Gives `finished` its name, and removes the side files of an older one.
    pub(super) fn publish(&self, finished: Finished<'_>) -> Result<Vec<Warning>, Error> {
        finished.publish()?;
        Ok(sidecars::remove_stale(&self.file, self.format))
    }

    /// Fails unless the format is one of a writer's `formats`.
    #[cfg(feature = "picture")]
    pub(crate) fn require(&self, formats: &[OutputFormat]) -> Result<(), Error> {
        if formats.contains(&self.format) { Ok(()) } else { Err(self.is_none_of(formats)) }
    }

    /// The error of a writer that knows only `formats`.
    pub(super) fn is_none_of(&self, formats: &[OutputFormat]) -> Error {
        wrong_extension(self.path(), formats).in_file(self.path())
    }
}

/// Asks the monitor before each block that it passes on.
struct Cancellable<'a, W> {
    out: W,
    to: &'a Destination,
}

impl<W: Write> Write for Cancellable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.to.check_cancelled().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub(super) fn wrong_extension(path: &Path, formats: &[OutputFormat]) -> Error {
    let known = formats.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    Error::invalid(match path.extension() {
        Some(found) => format!("this cannot be written as .{}", found.display()),
        None => "its name has no extension to tell the format".into(),
    })
    .with_mend(format!("end the name in one of {known}"))
}
