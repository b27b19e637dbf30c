//! How each front's users write the options and the questions that a message names.

use grid_core::{Message, Setting, SettingValue};

use crate::{OptionSpec, Question, Word};

/// How a front's users write an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    /// `--cell-size 30,20`
    #[default]
    Flags,
    /// `cell_size=(30, 20)`
    Keywords,
}

impl Spelling {
    /// The sentence as this front shows it.
    pub fn of(self, message: &Message) -> String {
        message.spelled(|setting| match self {
            Self::Flags => as_flag(setting),
            Self::Keywords => as_keyword(setting),
        })
    }
}

fn as_flag(Setting { name, value, .. }: &Setting) -> String {
    match (OptionSpec::named(name).map(OptionSpec::long), value) {
        (None, _) if Question::from_word(name).is_some() => format!("`grid {name}`"),
        (None, _) => format!("`{name}`"),
        (Some(flag), None) => format!("--{flag}"),
        (Some(flag), Some(SettingValue::Text(text))) if *name == "legend" => {
            format!("--{flag} '{text}'")
        }
        (Some(flag), Some(SettingValue::Text(text))) => format!("--{flag} {text}"),
        (Some(flag), Some(SettingValue::Numbers(all))) => format!("--{flag} {}", all.join(",")),
    }
}

fn as_keyword(Setting { name, value, .. }: &Setting) -> String {
    match value {
        None => format!("`{name}`"),
        Some(SettingValue::Text(text)) => format!("{name}={text:?}"),
        Some(SettingValue::Numbers(all)) if all.len() == 1 => format!("{name}={}", all[0]),
        Some(SettingValue::Numbers(all)) => format!("{name}=({})", all.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use grid_core::internal::setting;

    use super::*;

    #[test]
    fn each_front_has_its_own_words() {
        for (setting, flag, keyword) in [
            (setting("nodata").to(-9999), "--nodata -9999", "nodata=-9999"),
            (setting("codes").to_text("esri"), "--codes esri", r#"codes="esri""#),
            (setting("goal_xy").to_each(["X", "Y"]), "--to-xy X,Y", "goal_xy=(X, Y)"),
            (setting("start_places"), "--from-file", "`start_places`"),
            (setting("route"), "`grid route`", "`route`"),
        ] {
            let message = setting.into();
            assert_eq!(
                [Spelling::Flags, Spelling::Keywords].map(|it| it.of(&message)),
                [flag, keyword]
            );
        }
    }
}
