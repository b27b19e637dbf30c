//! The planner that `safest`, `route`, `cheapest` and `tradeoff` share.

use grid_core::internal::setting;
use grid_core::{Border, Message, Terrain, message};
use grid_paths::Planner;

use crate::Setup;
use crate::set::Set;

/// For fewer queries than this, building an index takes longer than it saves.
pub(crate) const WORTH_AN_INDEX: usize = 100;

/// Why no clearance is finite, and the mend.
pub fn no_hazards() -> Message {
    let ways = message![setting("hazard_values"), ", ", setting("hazards")];
    message![
        "the map has no hazard; name some with ",
        ways,
        " or ",
        setting("border").to_text("hazard")
    ]
}

/// A planner, set up as a job's options and its map's defaults say.
#[derive(Debug)]
pub struct Plan {
    /// It has the terrain.
    pub planner: Planner,
    has_radius: bool,
}

/// A planner that takes the steps of `setup`, and has none of its limits on clearance or cost.
pub(crate) fn stepping(setup: &Setup, terrain: Terrain) -> Planner {
    let (options, has_heights) = (&setup.options, terrain.heights().is_some());
    let planner = Planner::new(terrain)
        .moves(setup.terms.moves.unwrap_or_default())
        .corners(options.corners())
        .charge(setup.charge)
        .equal_steps(options.equal_steps)
        .monitor(setup.observer.monitor.clone());
    if !has_heights {
        return planner;
    }
    (planner.set(setup.slope_cost.clone(), Planner::slope_cost))
        .set(options.max_grade, Planner::max_grade)
        .set(options.height_scale, Planner::height_scale)
}

impl Plan {
    pub(crate) fn new(setup: &Setup, terrain: Terrain) -> Self {
        let options = &setup.options;
        let planner = options.hand_to(stepping(setup, terrain).metric(setup.metric));
        Self { planner, has_radius: options.radius.is_some() }
    }

    /// Whether any clearance is finite.
    pub fn has_hazards(&self) -> bool {
        let terrain = self.planner.terrain();
        terrain.border() == Border::Hazard
            || !terrain.hazards().is_empty()
            || !terrain.outside().hazards.is_empty()
            || (self.has_radius
                && !(terrain.walls().is_empty() && terrain.outside().walls.is_empty()))
    }

    /// Whether some hazard is no wall, so that another question may cross it.
    pub fn has_open_hazards(&self) -> bool {
        let terrain = self.planner.terrain();
        !terrain.hazards().is_subset(terrain.walls())
    }

    /// A warning for each option that was given, and that cannot change the answer.
    pub(crate) fn idle_options(
        &self,
        setup: &Setup,
        has_hazards: bool,
    ) -> impl Iterator<Item = Message> {
        let options = &setup.options;
        let is_rated = self.planner.terrain().rates().is_some() || options.comfort.is_some();
        let why_idle = move |keyword| match keyword {
            "metric" | "border" if setup.terms.metric.is_none() => {
                Some(message!["no option asks for clearance, such as ", setting("min_clearance")])
            }
            "charge" if !is_rated => Some(message![
                "every rate is 1; give ",
                setting("costs"),
                " or ",
                setting("cost_table")
            ]),
            "min_clearance" | "radius" | "comfort" if !has_hazards => Some(no_hazards()),
            _ => None,
        };
        options.given().filter_map(move |keyword| {
            Some(message![setting(keyword), " does not change the answer, as ", why_idle(keyword)?])
        })
    }
}
