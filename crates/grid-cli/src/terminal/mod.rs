//! Standard output, standard error and signals. Colour is dropped in pipes and under `NO_COLOR`.

mod interrupt;
mod out_of_memory;
mod progress;

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstyle::{AnsiColor, Style};
pub(crate) use interrupt::{Interrupt, survive_file_size_limit};
pub(crate) use progress::Ticker;

use crate::failure::{Failure, Result};

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    Error,
    Warning,
    Hint,
    /// Part of the answer, when standard output is taken by lines for a program.
    Finding,
}

/// Writes text, which may have colours, to standard output.
pub(crate) fn print(text: &str) -> Result<()> {
    print_with(|_| anstream::stdout().write_all(text.as_bytes()))
}

/// Writes what `content` puts out to standard output, as it is.
pub(crate) fn print_with(
    content: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>,
) -> Result<()> {
    let _line = progress::make_room();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    content(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::new(format!("standard output: {error}")),
    })
}

/// Writes a line to standard error.
pub(crate) fn note(kind: Note, message: &str) {
    let (style, label) = match kind {
        Note::Error => (BAD.bold(), "error"),
        Note::Warning => (NOTABLE, "warning"),
        Note::Finding => (STRONG, "grid"),
        Note::Hint => (AnsiColor::Cyan.on_default().bold(), "hint"),
    };
    let _line = progress::make_room();
    // There is nowhere left to report that this failed.
    let _ =
        anstream::stderr().write_all(format!("{style}{label}:{style:#} {message}\n").as_bytes());
}

pub(crate) fn warn(warning: &str) {
    note(Note::Warning, warning);
}
