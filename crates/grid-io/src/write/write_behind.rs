//! Sends a large file to the disk while the rest of it is being written.
//!
//! Left alone, Linux starts only when the file is synced, and the two times add up.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// Less at a time costs more calls than it saves.
const WINDOW: u64 = 4 << 20;

pub(super) struct WriteBehind<'a> {
    file: &'a mut File,
    /// The bytes that are written, and not yet on their way.
    waiting: Range<u64>,
}

impl<'a> WriteBehind<'a> {
    pub(super) fn new(file: &'a mut File) -> Self {
        Self { file, waiting: 0..0 }
    }

    /// Gives back the room that was reserved and not used.
    pub(super) fn finish(self) -> io::Result<()> {
        if self.waiting.start == 0 {
            Ok(())
        } else {
            self.file.set_len(self.file.metadata()?.len())
        }
    }
}

impl Write for WriteBehind<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.waiting.end += count as u64;
        if self.waiting.end - self.waiting.start >= WINDOW {
            send(self.file, &self.waiting);
            self.waiting.start = self.waiting.end;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for WriteBehind<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Starts to write `bytes` out, and reserves room for those that follow. Both are only advice.
#[cfg(target_os = "linux")]
fn send(file: &File, bytes: &Range<u64>) {
    use rustix::fs::{Advice, FallocateFlags, fadvise, fallocate};

    // Pages that are not yet on the disk are sent there, and stay in the cache.
    _ = fadvise(file, bytes.start, (bytes.end - bytes.start).try_into().ok(), Advice::DontNeed);
    _ = fallocate(file, FallocateFlags::KEEP_SIZE, bytes.end, 2 * WINDOW);
}

#[cfg(not(target_os = "linux"))]
fn send(_file: &File, _bytes: &Range<u64>) {}

/// Drops from the cache, on another thread, a large file that is about to be replaced. Renaming would
/// do that otherwise, and take a third as long as the writing.
pub(super) fn evict(path: &Path) {
    #[cfg(target_os = "linux")]
    if path.metadata().is_ok_and(|it| it.is_file() && it.len() > WINDOW)
        && let Ok(file) = File::open(path)
    {
        rayon::spawn(move || _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed));
    }
    #[cfg(not(target_os = "linux"))]
    let _ = path;
}
