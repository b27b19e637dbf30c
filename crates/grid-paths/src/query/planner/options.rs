//! A planner's options, and their checks.

use grid_core::internal::{MetricKind, TOLERANCE, require, require_setting, setting};
use grid_core::{Charge, Corners, Error, Metric, Monitor, Moves, Terrain, message};

use crate::index::journal::Layer;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::slope_cost::SlopeCost;

/// With the limit on rates, this keeps every total finite.
const MAX_LENGTH: f64 = 1e100;
const MAX_MULTIPLE: f64 = 1e12;

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub(super) metric: Option<Metric>,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) charge: Option<Charge>,
    pub(super) min_clearance: Option<f64>,
    pub(super) radius: Option<f64>,
    /// What the floor adds to a radius. It is set with that.
    pub(super) half_diagonal: f64,
    pub(super) slack: Option<f64>,
    pub(super) spacing: Option<f64>,
    pub(super) grace: Option<f64>,
    pub(super) comfort: Option<f64>,
    pub(super) comfort_weight: Option<f64>,
    pub(super) waypoints: bool,
    pub(super) max_cost: Option<f64>,
    pub(super) equal_steps: bool,
    pub(super) slope_cost: Option<SlopeCost>,
    pub(super) height_scale: Option<f64>,
    pub(super) max_grade: Option<f64>,
    pub(super) monitor: Monitor,
    /// What the checks need to know of the terrain. No edit changes these.
    has_heights: bool,
    is_on_ground: bool,
}

/// Fails unless `value`, if there is one, is from 0 to `most`.
pub(super) fn check_range(
    option: &'static str,
    value: Option<f64>,
    most: f64,
) -> Result<(), Error> {
    let problem = match value {
        Some(value) if value > most => format!("must be at most {most:e}, and is {value:e}"),
        Some(value) if value < 0.0 || value.is_nan() => {
            format!("must be a number from 0 up, and is {value}")
        }
        _ => return Ok(()),
    };
    Err(Error::bad_option(option, problem))
}

impl Options {
    pub(super) fn new(terrain: &Terrain) -> Self {
        Self {
            neighbourhood: Neighbourhood::of(terrain.shape()).on(terrain),
            has_heights: terrain.heights().is_some(),
            is_on_ground: terrain.ground().is_some(),
            ..Self::default()
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("min_clearance", self.min_clearance, MAX_LENGTH)?;
        check_range("radius", self.radius, MAX_LENGTH)?;
        check_range("slack", self.slack, MAX_LENGTH)?;
        check_range("spacing", self.spacing, f64::INFINITY)?;
        check_range("grace", self.grace, MAX_LENGTH)?;
        check_range("comfort", self.comfort, MAX_LENGTH)?;
        check_range("comfort_weight", self.comfort_weight, MAX_MULTIPLE)?;
        check_range("max_cost", self.max_cost, f64::INFINITY)?;
        check_range("height_scale", self.height_scale, MAX_MULTIPLE)?;
        check_range("max_grade", self.max_grade, f64::INFINITY)?;
        check_range(
            "metres_per_unit",
            self.slope_cost.as_ref().map(|cost| cost.metres_per_unit),
            MAX_MULTIPLE,
        )?;
        self.check_combinations()
    }

    /// As [`Self::check`], for a `question` that goes by steps, and has no pair of ends for grace to lie around.
    pub(super) fn check_without_grace(&self, question: &str) -> Result<(), Error> {
        self.check().and(self.neighbourhood.check_steps(question))?;
        self.grace.map_or(Ok(()), |_| {
            let problem =
                format!("lies around the two ends of a route, so it cannot serve {question}");
            Err(Error::bad_option("grace", problem))
        })
    }

    /// Fails for the first option that cannot be honoured with the others.
    fn check_combinations(&self) -> Result<(), Error> {
        let Neighbourhood { moves, corners, .. } = self.neighbourhood;
        let is_euclidean = self.metric() == Metric::Euclidean;
        if moves == Moves::Any {
            self.check_any_direction()?;
        }
        self.neighbourhood.check()?;
        if self.radius.is_some() {
            require_setting(is_euclidean, "radius", || setting("metric").to_text("euclidean"))?;
            if corners == Corners::Cut {
                return Err(Error::bad_option(
                    "radius",
                    message!["cannot be kept with ", setting("cut_corners")],
                ));
            }
        }
        if self.comfort_weight.is_some() {
            require_setting(self.comfort.is_some(), "comfort_weight", || setting("comfort"))?;
        }
        if self.equal_steps {
            let needed = if self.neighbourhood.is_volume { Moves::TwentySix } else { Moves::Eight };
            require_setting(moves == needed, "equal_steps", || {
                setting("moves").to(needed.count())
            })?;
            require(!self.is_on_ground, "equal_steps", "has no meaning on the ground")?;
            require(
                self.neighbourhood.cell_size().is_square(),
                "equal_steps",
                "needs square cells",
            )?;
            require(!self.has_heights, "equal_steps", "cannot be used with slopes")?;
        }
        if !self.has_heights {
            let problem = "needs a terrain with heights";
            require(self.slope_cost.is_none(), "slope_cost", problem)?;
            require(self.height_scale.is_none(), "height_scale", problem)?;
            require(self.max_grade.is_none(), "max_grade", problem)?;
        }

        require(is_euclidean || !self.is_on_ground, "metric", "must be Euclidean on the ground")
    }

    fn check_any_direction(&self) -> Result<(), Error> {
        let any = || setting("moves").to_text("any");
        let (option, problem) = if self.neighbourhood.corners == Corners::Cut {
            (
                "cut_corners",
                message!["cannot be used with ", any(), ", whose line keeps between open cells"],
            )
        } else if self.charge() != Charge::Mean {
            ("charge", message!["must be mean with ", any(), ", as rates vary along its line"])
        } else if self.waypoints {
            let line = ", whose routes have their straight segments in `line`";
            ("waypoints", message!["cannot be used with ", any(), line])
        } else if self.neighbourhood.is_volume {
            return self.neighbourhood.check_steps("a route in a volume");
        } else if self.has_heights {
            return self.neighbourhood.check_steps("a route over slopes");
        } else {
            return Ok(());
        };
        Err(Error::bad_option(option, problem))
    }

    pub(super) fn charge(&self) -> Charge {
        let is_any = self.neighbourhood.moves == Moves::Any;
        self.charge.unwrap_or(if is_any { Charge::Mean } else { Charge::Enter })
    }

    pub(super) fn metric(&self) -> Metric {
        self.metric.unwrap_or(if self.radius.is_some() || self.is_on_ground {
            Metric::Euclidean
        } else {
            Metric::Manhattan
        })
    }

    /// Whether the metric goes round walls, so that a new one can raise a clearance.
    pub(super) fn measures_around_walls(&self) -> bool {
        match self.metric().kind() {
            MetricKind::Manhattan | MetricKind::Chessboard | MetricKind::Euclidean => false,
            MetricKind::Walking => true,
        }
    }

    /// Whether there are diagonal steps, and a crack would forbid one.
    pub(super) fn heeds_cracks(&self) -> bool {
        let Neighbourhood { moves, corners, .. } = self.neighbourhood;
        self.charge() == Charge::Mean
            && corners == Corners::Avoid
            && moves != Moves::Four
            && !moves.are_in_volume()
    }

    /// The layers that clearance depends on.
    pub(super) fn field_layers(&self) -> &'static [Layer] {
        if self.radius.is_some() || self.measures_around_walls() {
            &[Layer::Wall, Layer::Hazard]
        } else {
            &[Layer::Hazard]
        }
    }

    /// The clearance that every route must keep.
    pub(super) fn floor(&self) -> f64 {
        self.min_clearance
            .unwrap_or(0.0)
            .max(self.radius.map_or(0.0, |radius| radius + self.half_diagonal))
    }

    /// Whether routes must say how clear they are.
    pub(super) fn keeps_clear(&self) -> bool {
        self.waypoints
            || self.min_clearance.or(self.radius).or(self.grace).or(self.comfort).is_some()
    }

    /// The highest cost that counts as within `max_cost`.
    pub(super) fn budget(&self) -> f64 {
        self.max_cost.map_or(f64::INFINITY, |cost| cost * (1.0 + TOLERANCE))
    }
}
