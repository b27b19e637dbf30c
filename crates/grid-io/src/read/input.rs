//! The bytes that a decoder reads: a file, or memory.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grid_core::internal::{Buffer, Meter, for_each, reserve};
use grid_core::{Monitor, Stage};

use crate::Error;
use crate::error::cut_short;
use crate::read::lex::Text;

/// Enough of a file to tell its format.
const HEAD: usize = 4096;
/// How much is read between two reports of progress.
const BLOCK: usize = 2 << 20;

/// The bytes that a decoder reads.
#[derive(Clone)]
pub(crate) struct Input {
    name: PathBuf,
    /// `None` for bytes from memory or a stream.
    path: Option<PathBuf>,
    /// Which of the file's layers is meant.
    layer: Option<String>,
    /// With a `file`, its first bytes. Otherwise everything.
    held: Arc<Vec<u8>>,
    file: Option<Arc<File>>,
    len: usize,
    pub monitor: Monitor,
}

/// A whole input in memory.
pub(crate) enum Bytes<'a> {
    Borrowed(&'a [u8]),
    Owned(Buffer<u8>),
}

impl Input {
    pub(crate) fn open(path: &Path, monitor: &Monitor) -> Result<Self, Error> {
        if path.is_dir() {
            return Err(Error::invalid("this is a folder").with_mend("name a file in it"));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() <= HEAD as u64 {
            return Ok(Self { path: Some(path.into()), ..Self::drain(path, file, monitor)? });
        }
        let len = usize::try_from(metadata.len())
            .map_err(|_| grid_core::Error::OutOfMemory { bytes: usize::MAX })?;
        let mut head = vec![0; HEAD];
        read_at(&file, 0, &mut head)?;
        let file = Some(file.into());
        Ok(Self { path: Some(path.into()), file, len, ..Self::of_bytes(path, head, monitor) })
    }

    /// As [`open`](Self::open), for a `name` that may be `FILE:LAYER`.
    pub(crate) fn open_layer(name: &Path, monitor: &Monitor) -> Result<Self, Error> {
        let text = name.to_str().filter(|_| !name.exists()).unwrap_or_default();
        let mut splits =
            text.match_indices(':').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
        match splits.find(|(file, _)| file.is_file()) {
            Some((file, layer)) => Ok(Self {
                name: name.into(),
                layer: Some(layer.into()),
                ..Self::open(file, monitor)?
            }),
            None => Self::open(name, monitor),
        }
    }

    fn of_bytes(name: &Path, bytes: Vec<u8>, monitor: &Monitor) -> Self {
        let (name, monitor) = (name.into(), monitor.clone());
        Self {
            name,
            path: None,
            layer: None,
            len: bytes.len(),
            held: bytes.into(),
            file: None,
            monitor,
        }
    }

    /// Takes all of a stream, whose length cannot be known beforehand.
    pub(crate) fn drain(
        name: &Path,
        mut stream: impl Read,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        loop {
            let block = bytes.len().clamp(2 * HEAD, BLOCK);
            reserve(&mut bytes, block)?;
            if stream.by_ref().take(block as u64).read_to_end(&mut bytes)? < block {
                return Ok(Self::of_bytes(name, bytes, monitor));
            }
            // No format starts with so many zeros, and `/dev/zero` would never end.
            if bytes[..HEAD].iter().all(|&byte| byte == 0) {
                return Ok(Self::of_bytes(name, bytes, monitor));
            }
            monitor.report(Stage::Reading, 0, 1)?;
        }
    }

    /// The path, unless the bytes came from memory or a stream.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn layer(&self) -> Option<&str> {
        self.layer.as_deref()
    }

    /// Fails if a layer is named, for a format that has none.
    pub(crate) fn refuse_layer(&self) -> Result<(), Error> {
        let refusal = |layer| {
            Error::invalid("its format has no layers").with_mend(format!("leave :{layer} out"))
        };
        self.layer().map_or(Ok(()), |layer| Err(refusal(layer)))
    }

    pub(crate) fn with_monitor(&self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self.clone() }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    /// Whether the path ends in one of `extensions`, in any letter case.
    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        let found = self.path().and_then(Path::extension);
        found.is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The first few thousand bytes.
    pub(crate) fn head(&self) -> &[u8] {
        &self.held[..self.len.min(HEAD)]
    }

    /// Fills `target` from `offset` on, in parallel and with progress.
    pub(crate) fn read_into(&self, offset: usize, target: &mut [u8]) -> Result<(), Error> {
        self.require(offset.saturating_add(target.len()))?;
        let meter = Meter::new(&self.monitor, Stage::Reading, target.len());
        let work = if cfg!(any(unix, windows)) { target.len() } else { 0 };
        for_each(work, target.chunks_mut(BLOCK).zip((offset..).step_by(BLOCK)), |(block, at)| {
            self.read_quietly(at, block)?;
            Ok(meter.advance(block.len())?)
        })
    }

    /// Fills `target` from `offset` on, for a decoder that reports its own progress. The bytes must
    /// have been [required](Self::require).
    pub(crate) fn read_quietly(&self, offset: usize, target: &mut [u8]) -> io::Result<()> {
        match &self.file {
            Some(file) => read_at(file, offset, target),
            None => self.held.get(offset..).unwrap_or_default().read_exact(target),
        }
    }

    /// Reports that so many bytes are `done`, and fails if the call must stop.
    #[cfg(feature = "gis")]
    pub(crate) fn report(&self, done: usize) -> Result<(), Error> {
        Ok(self.monitor.report(Stage::Reading, done, self.len)?)
    }

    /// Fails unless there are at least `needed` bytes. Call it before taking memory for them.
    pub(crate) fn require(&self, needed: usize) -> Result<(), Error> {
        if needed <= self.len {
            return Ok(());
        }
        Err(cut_short(format!("its header needs {needed} bytes, and it has {}", self.len)))
    }

    /// Everything.
    pub(crate) fn bytes(&self) -> Result<Bytes<'_>, Error> {
        if self.file.is_none() {
            return Ok(Bytes::Borrowed(&self.held));
        }
        let mut bytes = Buffer::zeroed(self.len)?;
        self.read_into(0, &mut bytes)?;
        Ok(Bytes::Owned(bytes))
    }

    /// Hands `parse` everything, as text.
    pub(crate) fn parse_text<T>(
        &self,
        parse: impl FnOnce(&Text<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Text::parse(&self.bytes()?, parse)
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Owned(bytes) => bytes,
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: usize, target: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, target, offset as u64)
}

#[cfg(windows)]
fn read_at(file: &File, offset: usize, target: &mut [u8]) -> io::Result<()> {
    use std::os::windows::fs::FileExt;

    let mut done = 0;
    while done < target.len() {
        match file.seek_read(&mut target[done..], (offset + done) as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// Moves the file's one cursor, so only one thread may call it.
#[cfg(not(any(unix, windows)))]
fn read_at(mut file: &File, offset: usize, target: &mut [u8]) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset as u64))?;
    file.read_exact(target)
}
