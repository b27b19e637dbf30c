//! Looking options up, and setting them by name.

use grid_core::internal::setting;
use grid_core::{Corners, Message, Metric, Setting, message};

use super::question::Question;
use super::spec::OptionSpec;
use super::table::{OPTIONS, Options};
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};
use crate::words::Word;

impl OptionSpec {
    /// The option that has this `keyword`.
    pub fn named(keyword: &str) -> Option<&'static Self> {
        OPTIONS.iter().find(|spec| spec.keyword == keyword)
    }

    /// Its help, with an empty line between paragraphs.
    pub fn help(&self) -> Message {
        let paragraphs =
            self.help.split("\n\n").map(|text| text.replace('\n', "").trim().to_owned());
        let text = Vec::from_iter(paragraphs).join("\n\n");
        let part = |(position, part): (usize, &str)| match Self::named(part) {
            Some(other) if position % 2 == 1 => Message::from(setting(other.keyword)),
            _ => part.into(),
        };
        text.split(['{', '}']).enumerate().map(part).fold(Message::default(), Message::and)
    }

    /// Fails unless `question` takes it, and says which questions do.
    pub fn check_is_for(&self, question: Question) -> Result<()> {
        if self.questions.contains(&question) {
            return Ok(());
        }
        let name = question.word();
        let homes = Vec::from_iter(self.questions.iter().map(|it| it.word())).join(", ");
        let message =
            message!["`{name}` cannot honour ", setting(self.keyword), "; it is for {homes}"];
        Err(Error { kind: ErrorKind::UnknownOption, message })
    }
}

impl Options {
    /// Options from Python's keywords, such as `cell_size` and `start_xy`.
    pub fn from_keywords<K: AsRef<str>>(
        keywords: impl IntoIterator<Item = (K, Value)>,
    ) -> Result<Self> {
        let mut options = Self::default();
        for (name, value) in keywords {
            let name = name.as_ref();
            let spec = OptionSpec::named(name).ok_or_else(|| Error {
                kind: ErrorKind::UnknownOption,
                message: message!["there is no option `{name}`"],
            })?;
            options.set(spec, &value).map_err(|Error { kind, message }| Error {
                kind,
                message: message!["{name}={value} cannot be used: ", message],
            })?;
        }
        Ok(options)
    }

    /// Sets an option, or adds to one that repeats. The error says what the value must be.
    pub fn set(&mut self, spec: &'static OptionSpec, value: &Value) -> Result<()> {
        if matches!(value, Value::Null) {
            return Ok(());
        }
        self.store(spec, value)?;
        if !matches!(value, Value::Switch(false)) && !self.is_given(spec.keyword) {
            self.given.push(spec.keyword);
        }
        Ok(())
    }

    /// The keywords of those that were set.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> {
        self.given.iter().copied()
    }

    /// Whether the option of this `keyword` was set.
    pub(crate) fn is_given(&self, keyword: &str) -> bool {
        debug_assert!(OptionSpec::named(keyword).is_some(), "there is no option {keyword}");
        self.given.contains(&keyword)
    }

    /// Whether they ask routes to keep some clearance.
    pub(crate) fn has_floor(&self) -> bool {
        self.min_clearance.is_some() || self.radius.is_some()
    }

    /// Whether the planner of `question` looks at clearance.
    pub(crate) fn measures_clearance(&self, question: Question) -> bool {
        matches!(question, Question::Safest | Question::Tradeoff)
            || self.has_floor()
            || self.grace.or(self.comfort).is_some()
            || self.waypoints
    }

    /// Whether steps have slopes.
    pub fn has_slopes(&self) -> bool {
        ["dem", "slope_cost", "max_grade", "height_scale"].iter().any(|name| self.is_given(name))
    }

    pub(crate) fn has_start(&self) -> bool {
        self.given.iter().any(|name| name.starts_with("start") && *name != "start_costs")
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.given.iter().any(|name| name.starts_with("goal"))
    }

    pub(crate) fn names_hazards(&self) -> bool {
        self.is_given("hazard_values") || self.is_given("hazards")
    }

    /// One that has no meaning on the ground.
    pub(crate) fn needing_flat_map(&self) -> Option<Setting> {
        let switch =
            ["equal_steps", "squared", "labels"].into_iter().find(|keyword| self.is_given(keyword));
        let metric = self.metric.filter(|&metric| metric != Metric::Euclidean);
        switch.map(setting).or(metric.map(|metric| setting("metric").to_text(metric.word())))
    }

    pub(crate) fn corners(&self) -> Corners {
        if self.cut_corners { Corners::Cut } else { Corners::Avoid }
    }
}
