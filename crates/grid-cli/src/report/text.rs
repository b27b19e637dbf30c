//! An answer as a few lines for a person.

use std::fmt;

use grid_io::Unit;
use grid_job::numbers::counted;
use grid_job::{MapContext, RouteFields};

use crate::terminal::{FAINT, STRONG};

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub(crate) headline: String,
    facts: Vec<(&'static str, String)>,
    /// A drawing or a table, in whole lines.
    body: Option<String>,
    /// What would help. They go to standard error, with `--json` too.
    pub(crate) hints: Vec<String>,
}

impl Text {
    pub(crate) fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    /// Adds a line, unless `value` is `None`.
    pub(crate) fn fact(mut self, name: &'static str, value: impl Into<Option<String>>) -> Self {
        self.facts.extend(value.into().map(|value| (name, value)));
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.hints.extend(hint.into());
        self
    }

    pub(crate) fn body(self, body: impl Into<Option<String>>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub(crate) fn has_body(&self) -> bool {
        self.body.is_some()
    }

    /// Adds the facts that every route has, if there is a route.
    pub(crate) fn route(self, route: &RouteFields, context: &MapContext) -> Self {
        let (Some(cells), Some(length), Some(count)) = (&route.cells, route.length, route.steps)
        else {
            return self;
        };
        let steps = counted(count, "step");
        let length = match context.unit {
            _ if let Some(line) = &route.line => {
                format!(
                    "{} in {}",
                    context.length(length),
                    counted(line.len() - 1, "straight segment")
                )
            }
            Unit::Cells if length == count as f64 => steps,
            _ => format!("{} in {steps}", context.length(length)),
        };
        self.fact("from", cells.first().map(|&cell| context.describe(cell)))
            .fact("to", cells.last().map(|&cell| context.describe(cell)))
            .fact("length", length)
            .fact("waypoints", route.waypoints.as_ref().map(|cells| cells.len().to_string()))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{STRONG}{}{STRONG:#}", self.headline)?;
        let width = self.facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, value) in &self.facts {
            writeln!(f, "  {FAINT}{name:width$}{FAINT:#}  {value}")?;
        }
        self.body.iter().try_for_each(|body| write!(f, "\n{body}"))
    }
}

/// Where the answer goes, which decides what is worth saying.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    /// Then only the headline and the hints are shown.
    pub(crate) is_json: bool,
    /// Whether a picture of it is written.
    pub(crate) is_drawn: bool,
    /// Whether any file is.
    pub(crate) is_written: bool,
}

/// A name from the user's file, with nothing in it that a terminal would obey.
pub(super) fn printable(name: &impl ToString) -> String {
    name.to_string().replace(char::is_control, " ")
}
