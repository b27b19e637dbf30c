//! How a question can turn out.

use crate::words::words;

/// How a question turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// There is a route.
    Found,
    /// There is none, for a [`Reason`].
    NoRoute,
    /// No one route was sought.
    #[default]
    Done,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// No route may start there.
    StartBlocked,
    /// No route may end there.
    GoalBlocked,
    /// Blocked cells lie across every route.
    WalledOff,
    /// Only the floor prevents it.
    TooNarrow,
    /// Only forbidden slopes prevent it.
    TooSteep,
    /// Only the cost limit prevents it.
    OverBudget,
}

words! {
    Reason {
        "start_blocked" => StartBlocked, "goal_blocked" => GoalBlocked, "walled_off" => WalledOff,
        "too_narrow" => TooNarrow, "too_steep" => TooSteep, "over_budget" => OverBudget
    }
    Status { "found" => Found, "no_route" => NoRoute, "done" => Done }
}
