//! Sentences that name options as data, so that each program can spell them in its own way.

use std::fmt::{self, Display};

/// A sentence for a person, which may name options.
///
/// It displays an option as the call that sets it. A program with flags or a form of its own can
/// spell them otherwise, with [`spelled`](Self::spelled).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(Setting),
}

/// An option that a [`Message`] names, and the value that it suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Such as `skip_rows`.
    pub name: &'static str,
    /// `None` if the message speaks of the option itself.
    pub value: Option<SettingValue>,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingValue {
    /// One or more numbers, or placeholders for them such as `ROW` and `COL`.
    Numbers(Vec<String>),
    /// A choice, or other text.
    Text(String),
}

/// The option of this `name`, which is that of its setter and of its Python keyword.
pub fn setting(name: &'static str) -> Setting {
    Setting { name, value: None }
}

#[doc(hidden)]
impl Setting {
    /// With one number, or a placeholder for one.
    pub fn to(self, number: impl Display) -> Self {
        self.to_each([number])
    }

    /// With several.
    pub fn to_each(self, numbers: impl IntoIterator<Item = impl Display>) -> Self {
        let numbers = numbers.into_iter().map(|number| number.to_string()).collect();
        Self { value: Some(SettingValue::Numbers(numbers)), ..self }
    }

    /// With a choice, or other text.
    pub fn to_text(self, text: impl Display) -> Self {
        Self { value: Some(SettingValue::Text(text.to_string())), ..self }
    }
}

impl Message {
    /// The sentence, with each option as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let spelled = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => spell(setting),
        };
        self.0.iter().map(spelled).collect()
    }

    /// The options that it names.
    pub fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.0.iter().filter_map(|part| if let Part::Setting(it) = part { Some(it) } else { None })
    }

    /// This and then `more`.
    #[doc(hidden)]
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

/// A [`Message`] of its parts: format strings, [`Setting`]s, strings and other messages.
#[doc(hidden)]
#[macro_export]
macro_rules! message {
    () => { $crate::Message::default() };
    ($text:literal $(, $($rest:tt)*)?) => {
        $crate::Message::from(format!($text))$(.and($crate::message![$($rest)*]))?
    };
    ($part:expr $(, $($rest:tt)*)?) => {
        $crate::Message::from($part)$(.and($crate::message![$($rest)*]))?
    };
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            None => write!(f, "`{}`", self.name),
            Some(SettingValue::Numbers(numbers)) => {
                write!(f, "`{}({})`", self.name, numbers.join(", "))
            }
            Some(SettingValue::Text(text)) => write!(f, "`{}({text})`", self.name),
        }
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Setting::to_string))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_options_are_spelled() {
        let text = "--skip-rows";
        let message = message!["{text:?} is odd; add ", setting("skip_rows").to(2)];
        assert_eq!(message.to_string(), r#""--skip-rows" is odd; add `skip_rows(2)`"#);
        assert_eq!(message.spelled(|it| it.name.into()), r#""--skip-rows" is odd; add skip_rows"#);
    }
}
