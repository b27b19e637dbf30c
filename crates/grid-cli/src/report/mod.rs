//! Results, for people and for programs.

mod answer;
pub(crate) mod drawing;
pub(crate) mod no_route;
pub(crate) mod numbers;
mod text;

pub(crate) use answer::{Answer, Trace};
pub(crate) use text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Answered,
    /// There is no route, the walker dies, or a check fails.
    Unmet,
}

#[derive(Debug)]
pub(crate) struct Report<'a> {
    pub(crate) verdict: Verdict,
    pub(crate) answer: Answer<'a>,
    pub(crate) text: Text,
}

impl<'a> Report<'a> {
    pub(crate) fn answered(answer: Answer<'a>, text: Text) -> Self {
        Self { verdict: Verdict::Answered, answer, text }
    }
}
