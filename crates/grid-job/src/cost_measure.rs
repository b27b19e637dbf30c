//! What a route's cost stands for, and how it is worded.

use grid_core::Terrain;

use crate::numbers::{duration, rounded};
use crate::{MapContext, Options, SlopeRule};

/// What a route's cost stands for, which decides how it is worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum CostMeasure {
    /// Its length.
    Length,
    /// Its length over the slopes.
    SurfaceLength,
    /// The time that it takes on foot.
    Seconds,
    /// Its length, weighted only by comfort. Reports give the plain length, which says more.
    Comfort,
    /// Any other.
    Cost,
}

impl CostMeasure {
    pub(crate) fn of(terrain: &Terrain, options: &Options, context: &MapContext) -> Self {
        let has_start_costs = !options.start_costs.is_empty()
            || context.starts.places().is_some_and(|places| places.has_costs());
        let is_rated = terrain.rates().is_some() || options.equal_steps || has_start_costs;
        match (&options.slope_cost, options.comfort, terrain.heights()) {
            (Some(SlopeRule::Tobler | SlopeRule::Grass), None, _) => Self::Seconds,
            _ if is_rated => Self::Cost,
            (None | Some(SlopeRule::Length), None, Some(_)) => Self::SurfaceLength,
            (.., Some(_)) => Self::Cost,
            (_, Some(_), None) => Self::Comfort,
            (_, None, None) => Self::Length,
        }
    }

    /// Whether a route's cost can differ from its length.
    pub fn has_costs(self) -> bool {
        self != Self::Length
    }

    /// A cost with its unit, or with the word where it has none.
    pub fn amount(self, cost: f64, context: &MapContext) -> String {
        match self {
            Self::Length | Self::SurfaceLength => context.length(cost),
            Self::Seconds => duration(cost),
            Self::Comfort | Self::Cost => format!("cost {}", rounded(cost)),
        }
    }

    /// What a scale or a column of costs is called.
    pub fn label(self, context: &MapContext) -> String {
        match self {
            Self::Length | Self::SurfaceLength => context.label("length"),
            Self::Seconds => "time (s)".into(),
            Self::Comfort | Self::Cost => "cost".into(),
        }
    }
}
