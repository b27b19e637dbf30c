//! How a front hears of a job's progress and its warnings.

use grid_core::{Message, Monitor};

use crate::Spelling;

/// How a front hears of a job.
#[derive(Clone, Debug, Default)]
pub struct Observer {
    /// Hears of progress, and can cancel.
    pub monitor: Monitor,
    /// How warnings name options.
    pub spelling: Spelling,
    /// Hears each warning as it arises. The answer has them all too.
    pub warn: Option<fn(&str)>,
    /// Hears what was done that is no cause for doubt.
    pub note: Option<fn(&str)>,
}

/// Gathers the warnings of an answer.
pub(crate) struct Warnings<'a> {
    pub(crate) observer: &'a Observer,
    pub(crate) all: Vec<String>,
}

impl Warnings<'_> {
    pub(crate) fn add(&mut self, warning: impl Into<Message>) {
        let warning = self.observer.spelling.of(&warning.into());
        self.observer.warn.inspect(|warn| warn(&warning));
        self.all.push(warning);
    }

    /// Passes on `notes`, which no answer keeps.
    pub(crate) fn tell(&self, notes: &[grid_io::Warning]) {
        notes.iter().for_each(|note| self.note(of_file(note)));
    }

    pub(crate) fn note(&self, note: Message) {
        self.observer.note.inspect(|tell| tell(&self.observer.spelling.of(&note)));
    }

    pub(crate) fn add_all(&mut self, warnings: &[grid_io::Warning]) {
        warnings.iter().for_each(|warning| self.add(of_file(warning)));
    }
}

/// A library's warning, with its file.
pub(crate) fn of_file(warning: &grid_io::Warning) -> Message {
    let file = warning.file().map(|file| format!("{}: ", file.display()));
    Message::from(file.unwrap_or_default()).and(warning.message().clone())
}
