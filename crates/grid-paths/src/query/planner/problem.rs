//! States a planner's terrain and options as a problem.

use grid_core::internal::{RateRange, TOLERANCE, setting};
use grid_core::{Error, Moves, message};

use super::options::Options;
use super::state::Planner;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::cost::CostModel;
use crate::model::cracks::Cracks;
use crate::model::ends::EndSets;
use crate::model::geodesics::Geodesics;
use crate::model::problem::Problem;
use crate::model::slope_cost::SlopeCost;
use crate::model::slopes::Slopes;

static SURFACE_LENGTH: SlopeCost = SlopeCost::length();

impl Planner {
    /// The problem of routes between `ends` that keep off `obstacles`.
    pub(super) fn problem<'a>(
        &'a self,
        obstacles: &'a ObstacleMap,
        ends: EndSets<'a>,
    ) -> Result<Problem<'a>, Error> {
        let Options { neighbourhood, equal_steps, ref monitor, .. } = self.options;
        let neighbourhood =
            if equal_steps { neighbourhood.with_equal_steps() } else { neighbourhood };
        if neighbourhood.moves == Moves::Any
            && self.cost_model()?.geodesics.is_some_and(Geodesics::is_skewed)
        {
            let problem = "cannot be any on the ground where a projection skews the cells; use ";
            let flat = message![" or ", setting("no_ground"), ", or reproject the map"];
            return Err(Error::bad_option(
                "moves",
                message![problem, setting("moves").to(16), flat],
            ));
        }
        let shortest = Problem::shortest(obstacles.blocked(), neighbourhood, ends, monitor);
        Ok(Problem { cost_model: self.cost_model()?, budget: self.options.budget(), ..shortest })
    }

    pub(super) fn cost_model(&self) -> Result<CostModel<'_>, Error> {
        let slopes = self.slopes();
        let level = match self.has_no_friction() {
            true if self.options.comfort.is_some() => {
                let problem =
                    "multiplies the friction of this slope cost, which is 0 with no rates";
                return Err(Error::bad_option("comfort", problem));
            }
            true => {
                CostModel::new(None, RateRange { lowest: 0.0, highest: 0.0 }, self.options.charge())
            }
            false => self.level_cost_model()?,
        };
        Ok(CostModel { geodesics: self.geodesics()?, slopes, cracks: self.cracks(), ..level })
    }

    pub(super) fn cracks(&self) -> Option<Cracks<'_>> {
        Cracks::of(&self.terrain).filter(|_| self.options.heeds_cracks())
    }

    /// Whether the slope cost takes rates for friction, and there are none, so that it is 0.
    pub(super) fn has_no_friction(&self) -> bool {
        self.slopes().is_some_and(|slopes| slopes.cost.has_friction())
            && self.terrain.rates().is_none()
    }

    pub(super) fn slopes(&self) -> Option<Slopes<'_>> {
        Some(Slopes {
            heights: self.terrain.heights()?.view(),
            scale: self.options.height_scale.unwrap_or(1.0),
            max_grade: self
                .options
                .max_grade
                .map_or(f64::INFINITY, |percent| percent / 100.0 * (1.0 + TOLERANCE)),
            cost: self.options.slope_cost.as_ref().unwrap_or(&SURFACE_LENGTH),
            corners: self.options.neighbourhood.corners,
        })
    }

    fn geodesics(&self) -> Result<Option<&Geodesics>, Error> {
        let Some(centres) = self.terrain.centres() else { return Ok(None) };
        self.caches
            .geodesics
            .get_or_make(|| Geodesics::new(centres, &self.options.neighbourhood))
            .map(Some)
    }

    /// Fails if slopes may forbid steps, as the best clearance is found without their costs.
    pub(super) fn check_no_step_is_forbidden(&self) -> Result<(), Error> {
        let Some(slopes) = self.slopes().filter(Slopes::may_forbid) else { return Ok(()) };
        let option = if slopes.max_grade.is_finite() { "max_grade" } else { "slope_cost" };
        Err(Error::bad_option(option, "can forbid steps, which only the cheapest route allows for"))
    }
}
