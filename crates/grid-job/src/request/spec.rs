//! What is declared of an option.

use super::question::Question;

/// All that the fronts and the manual know of one option.
#[derive(Debug)]
pub struct OptionSpec {
    /// Its name in Python, and in messages.
    pub keyword: &'static str,
    /// The group that it is listed in.
    pub heading: &'static str,
    /// How its value is written.
    pub syntax: Syntax,
    /// Those that can honour it.
    pub questions: &'static [Question],
    /// The keyword of an option without which it means nothing.
    pub needs: Option<&'static str>,
    /// Whether it works on a raster in chunks.
    pub works_in_chunks: bool,
    /// Who has it.
    pub fronts: Fronts,
    /// Lines of text, in which `{keyword}` names an option.
    pub(super) help: &'static str,
    flag: Option<&'static str>,
}

/// The programs that have an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fronts {
    /// It has a flag and a keyword.
    Both,
    /// It has only a flag.
    Command,
    /// It has only a keyword.
    Python,
}

/// How an option's value is written.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    /// On the command line.
    pub form: Form,
    /// What help calls the value.
    pub placeholder: &'static str,
    /// Its type in Python, unless it is a choice.
    pub python: &'static str,
    /// Whether its flag may be given more than once.
    pub repeats: bool,
}

/// What follows a flag.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Nothing.
    Switch,
    /// One of these words.
    Choice(fn() -> Vec<&'static str>),
    /// One number.
    Number,
    /// Text that may begin with a minus sign, as `-3,4` does.
    Text,
    /// A file to read.
    Input,
    /// A file to write.
    Output,
}

impl OptionSpec {
    pub(super) const fn new(
        keyword: &'static str,
        heading: &'static str,
        help: &'static str,
        syntax: Syntax,
        questions: &'static [Question],
    ) -> Self {
        let fronts =
            if matches!(syntax.form, Form::Output) { Fronts::Command } else { Fronts::Both };
        let (needs, works_in_chunks, flag) = (None, false, None);
        Self { keyword, heading, syntax, questions, needs, works_in_chunks, fronts, help, flag }
    }

    /// Gives it a flag that is not its keyword with `-` for `_`.
    pub(super) const fn flag(self, flag: &'static str) -> Self {
        Self { flag: Some(flag), ..self }
    }

    pub(super) const fn needs(self, keyword: &'static str) -> Self {
        Self { needs: Some(keyword), ..self }
    }

    pub(super) const fn in_chunks(self) -> Self {
        Self { works_in_chunks: true, ..self }
    }

    pub(super) const fn only(self, fronts: Fronts) -> Self {
        Self { fronts, ..self }
    }

    /// Its flag, without the dashes.
    pub fn long(&self) -> String {
        self.flag.map_or_else(|| self.keyword.replace('_', "-"), String::from)
    }
}
