//! Errors and warnings that each front words in its own way.
//!
//! Every crate names an option as its flag, with any value after it: `add --skip-rows 2`. That is
//! the one form from which both spellings are made.

use std::fmt;
use std::path::Path;

use crate::words::is_choice;

/// The flags whose keywords are more than the flag with `_` for `-`, by how they begin.
const RENAMED: [(&str, &str); 4] =
    [("from-file", "start_places"), ("to-file", "goal_places"), ("from", "start"), ("to", "goal")];

/// How a front's users write an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    /// `--cell-size 30,20`
    #[default]
    Flags,
    /// `cell_size=(30, 20)`
    Keywords,
}

/// A sentence that may name options. It displays with [`Spelling::Flags`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The file and the place in it, which are the user's text and are never reworded.
    subject: Option<String>,
    text: String,
}

impl Message {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { subject: None, text: text.into() }
    }

    pub(crate) fn about(subject: &Path, text: impl Into<String>) -> Self {
        Self { subject: Some(subject.display().to_string()), text: text.into() }
    }

    /// The sentence, with its options as `spelling` has them.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let subject = self.subject.as_ref().map_or(String::new(), |it| format!("{it}: "));
        match spelling {
            Spelling::Flags => subject + &self.text,
            Spelling::Keywords => subject + &with_keywords(&self.text),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Spelling::Flags))
    }
}

impl From<&grid_io::Warning> for Message {
    fn from(warning: &grid_io::Warning) -> Self {
        let subject = warning.file().map(|file| file.display().to_string());
        Self { subject, text: with_flags(warning.message()) }
    }
}

impl From<&grid_io::Error> for Message {
    fn from(error: &grid_io::Error) -> Self {
        let file = error.file().map(|file| file.display().to_string());
        let place = error.place().map(|place| place.to_string());
        let subject = file.into_iter().chain(place).reduce(|file, at| format!("{file}, {at}"));
        Self { subject, text: with_flags(&error.message()) }
    }
}

/// The message, with its options as flags.
pub fn with_flags(message: &grid_core::Message) -> String {
    use grid_core::SettingValue::{Numbers, Text};
    message.spelled(|setting| match (flag(setting.name), &setting.value) {
        (flag, None) => format!("--{flag}"),
        (flag, Some(Numbers(numbers))) => format!("--{flag} {}", numbers.join(",")),
        (flag, Some(Text(text))) if text.contains('=') => format!("--{flag} \"{text}\""),
        (flag, Some(Text(text))) => format!("--{flag} {text}"),
    })
}

/// The keyword for a flag, which is given without its dashes.
pub fn keyword(flag: &str) -> String {
    let renamed = RENAMED.iter().find_map(|(old, new)| {
        let rest = flag.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('-'));
        rest.map(|rest| format!("{new}{rest}"))
    });
    renamed.as_deref().unwrap_or(flag).replace('-', "_")
}

/// The flag for a keyword, without its dashes.
pub(crate) fn flag(keyword: &str) -> String {
    let renamed =
        RENAMED.iter().find_map(|(old, new)| Some(format!("{old}{}", keyword.strip_prefix(new)?)));
    renamed.as_deref().unwrap_or(keyword).replace('_', "-")
}

/// Leaves alone what is in double quotes, which is a piece of the user's file.
fn with_keywords(text: &str) -> String {
    let pieces = text.split('"').enumerate().map(|(index, piece)| match index % 2 {
        0 => reworded(&piece.replace("`grid ", "`")),
        _ => piece.into(),
    });
    Vec::from_iter(pieces).join("\"")
}

fn reworded(text: &str) -> String {
    let mut mentions = text.split("--");
    let mut out = String::from(mentions.next().unwrap_or_default());
    for mention in mentions {
        let is_in_name = |letter: char| letter.is_ascii_lowercase() || letter == '-';
        let (flag, rest) =
            mention.split_at(mention.find(|it| !is_in_name(it)).unwrap_or(mention.len()));
        out += &match leading_value(rest) {
            _ if flag.is_empty() => format!("--{rest}"),
            Some((value, rest)) => format!("{}={}{rest}", keyword(flag), literal(value)),
            None => format!("`{}`{rest}", keyword(flag)),
        };
    }
    out
}

/// Splits off the word after a flag, if it is a number, a placeholder or a choice.
fn leading_value(rest: &str) -> Option<(&str, &str)> {
    let rest = rest.strip_prefix(' ')?;
    let word = rest.split(' ').next()?.trim_end_matches([',', ';', ':', '.', ')']);
    let begins = |it: char| it.is_ascii_digit() || it.is_ascii_uppercase() || it == '-';
    (word.starts_with(begins) || is_choice(word)).then(|| rest.split_at(word.len()))
}

fn literal(value: &str) -> String {
    let is_bare = |part: &str| {
        part.parse::<f64>().is_ok() || part.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    match value.split(',').all(is_bare) {
        true if value.contains(',') => format!("({})", value.replace(',', ", ")),
        true => value.into(),
        false => format!("{value:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_keywords_with_their_values() {
        for (flags, keywords) in [
            ("add --nodata -9999, or --codes esri", r#"add nodata=-9999, or codes="esri""#),
            ("give --from 3,14 or --to-xy X,Y", "give start=(3, 14) or goal_xy=(X, Y)"),
            ("leave --cell-size out; use `grid route`", "leave `cell_size` out; use `route`"),
            ("(--crs EPSG:N gives it one)", r#"(crs="EPSG:N" gives it one)"#),
            ("--from-file needs it", "`start_places` needs it"),
        ] {
            assert_eq!(Message::new(flags).spelled(Spelling::Keywords), keywords);
            assert_eq!(Message::new(flags).to_string(), flags);
        }
    }

    #[test]
    fn a_flag_and_its_keyword_lead_to_each_other() {
        for own in crate::Question::Route.flags() {
            assert_eq!(flag(&keyword(own)), own);
        }
    }

    #[test]
    fn the_users_text_is_not_reworded() {
        let message = Message::about("a--b.csv".as_ref(), r#""--x" is odd; add --empty V"#);
        assert_eq!(message.spelled(Spelling::Keywords), r#"a--b.csv: "--x" is odd; add empty=V"#);
    }
}
