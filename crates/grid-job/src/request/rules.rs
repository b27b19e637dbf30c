//! A request, and the options that cannot be honoured together or alone.

use grid_core::internal::setting;
use grid_core::{CellSize, Charge, Message, Metric, Moves, Shape, message};
use grid_io::Obstacles;

use super::question::{Question, Raster};
use super::source::Source;
use super::spec::OptionSpec;
use super::table::Options;
use super::types::{CellSides, Pairs};
use crate::error::{Error, Result};
use crate::spelling::Spelling;
use crate::words::Word;

/// An option, those that it excludes, and why.
const CLASHES: &[(&str, &str, &str)] = &[
    ("queries", "start start_xy start_lonlat start_values start_places", "the file gives the ends"),
    (
        "queries",
        "goal goal_xy goal_lonlat goal_values goal_places pairs",
        "the file gives the ends",
    ),
    ("queries", "surface allocation corridor", "each query would have its own"),
    ("start_places", "start start_xy start_lonlat start_values", "each gives all the starts"),
    ("start_values", "start start_xy start_lonlat", "each gives all the starts"),
    ("goal_places", "goal goal_xy goal_lonlat goal_values", "each gives all the goals"),
    ("goal_values", "goal goal_xy goal_lonlat", "each gives all the goals"),
    ("pairs", "surface allocation inbound", "each place would have its own"),
    ("pairs", "start_costs", "a pair costs only its route"),
    (
        "inbound",
        "goal goal_xy goal_lonlat goal_values goal_places corridor",
        "every way leads to a start",
    ),
    ("equal_steps", "dem slope_cost max_grade height_scale", "a slope needs a step's true length"),
    ("or_nearest", "pairs corridor check", "that needs a route to reach its goal"),
    ("ground", "no_ground", "each undoes the other"),
    ("ground", "cell_size sampling", "cells on the ground have no one size"),
    ("cell_size", "sampling", "each gives the size of a cell"),
    (
        "labels",
        "hazards hazard_values obstacles walls wall_values nearest",
        "each cell is measured to the other labels",
    ),
    ("value_only", "waypoints repaired", "that needs the route"),
    ("radius", "cut_corners", "a disc cannot cut a corner"),
    (
        "check",
        "costs cost_table comfort equal_steps dem slope_cost max_grade height_scale",
        "a scenario's lengths are those of shortest routes",
    ),
];

/// The options that a line in any direction excludes, and why.
const NEED_STEPS: &[(&str, &str)] = &[
    ("cut_corners", "a line keeps between the centres of open cells"),
    ("equal_steps check", "a line has no steps"),
    ("dem slope_cost max_grade height_scale", "slopes are measured step by step"),
    ("waypoints", "the answer's `line` already has the straight segments"),
];

/// The options that have no meaning in a volume.
const NEED_FLAT_MAP: &str = "start_xy goal_xy start_lonlat goal_lonlat dem slope_cost max_grade \
                             height_scale ground crs";

/// All that a [`Job`](crate::Job) is given.
#[derive(Clone, Debug)]
pub struct Request {
    /// What is asked.
    pub question: Question,
    /// The main layer.
    pub map: Source,
    /// The other layers, and the rest.
    pub options: Options,
    /// The rasters that the [`Solution`](crate::Solution) is to have.
    pub rasters: Vec<Raster>,
}

impl Request {
    /// Whether a surface is asked for and no goal, so that no route is sought.
    pub fn is_surface_alone(&self) -> bool {
        let is_surface = |raster| matches!(raster, &Raster::Surface | &Raster::Allocation);
        self.rasters.iter().any(is_surface) && !self.options.has_goal()
    }

    /// The options that were given. A raster that is wanted counts as the option that writes it.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static OptionSpec> {
        let rasters = self.rasters.iter().map(|raster| raster.word());
        self.options.given().chain(rasters).filter_map(OptionSpec::named)
    }

    /// Checks all that can be checked before a file is read.
    pub fn check(&self) -> Result<()> {
        let given = Vec::from_iter(self.given());
        let is_given = |keyword: &str| given.iter().any(|spec| spec.keyword == keyword);
        for spec in &given {
            spec.check_is_for(self.question)?;
            if let Some(need) = spec.needs.filter(|need| !is_given(need)) {
                return Err(Error::invalid(message![
                    setting(spec.keyword),
                    " needs ",
                    setting(need)
                ]));
            }
        }
        for &(option, others, why) in CLASHES.iter().filter(|(option, ..)| is_given(option)) {
            if let Some(other) = others.split(' ').find(|other| is_given(other)) {
                let clash = message![setting(option), " cannot be used with ", setting(other)];
                return Err(Error::invalid(message![clash, ", as {why}; leave one out"]));
            }
        }
        self.any_direction_fault()
            .or_else(|| self.fault())
            .map_or(Ok(()), |fault| Err(Error::invalid(fault)))
    }

    /// What cannot be honoured by a line that goes in any direction.
    fn any_direction_fault(&self) -> Option<Message> {
        self.options.moves.filter(|&moves| moves == Moves::Any)?;
        let any = setting("moves").to_text("any");
        if !matches!(self.question, Question::Safest | Question::Route | Question::Cheapest) {
            let others = " is for `route`, `cheapest` and `safest`; this question goes from cell to cell, so use ";
            return Some(message![any, others, setting("moves").to(8)]);
        }
        let given = |(options, why): &(&'static str, &'static str)| {
            Some((setting(options.split(' ').find(|it| self.options.is_given(it))?), *why))
        };
        let (option, why) = match self.options.charge {
            Some(Charge::Enter) => (setting("charge").to_text("enter"), "rates vary along a line"),
            _ => NEED_STEPS.iter().find_map(given)?,
        };
        Some(message![any, " cannot be used with ", option, ", as {why}; leave one out"])
    }

    /// What is wrong with the options' values, or with what they lack.
    fn fault(&self) -> Option<Message> {
        let (options, is_alone) = (&self.options, self.is_surface_alone());
        let has_one_pair = !matches!(self.question, Question::Route | Question::Cheapest);
        let (radius, pairs) = (setting("radius"), setting("pairs"));
        let no_route = " is for a route, and a surface alone has none; add ";
        Some(if has_one_pair && options.start.len().max(options.goal.len()) > 1 {
            "only `route` and `cheapest` take several starts or goals; give one of each".into()
        } else if options.radius.is_some()
            && options.metric.is_some_and(|it| it != Metric::Euclidean)
        {
            message![radius, " needs the Euclidean metric; leave ", setting("metric"), " out"]
        } else if options.radius.is_some() && options.obstacles == Some(Obstacles::Wall) {
            let walls = setting("obstacles").to_text("wall");
            message![radius, " keeps clear of every wall, and ", walls, " does not; leave one out"]
        } else if is_alone && (options.waypoints || options.or_nearest) {
            let option = setting(if options.waypoints { "waypoints" } else { "or_nearest" });
            message![option, no_route, setting("goal")]
        } else if options.inbound && !is_alone {
            let rasters = message![setting("surface"), " or ", setting("allocation")];
            message![setting("inbound"), " turns a surface round; ask for ", rasters]
        } else if self.question == Question::Cheapest
            && options.has_slopes()
            && options.dem.is_none()
        {
            message![
                "the map's values are the rates here, so slopes need ",
                setting("dem"),
                "; if the map holds the heights, use ",
                setting("route"),
            ]
        } else if options.pairs.is_some() && !options.has_start() {
            let ways = message![setting("start_places"), ", ", setting("start_values")];
            message![pairs, " needs places; give them with ", ways, " or ", setting("start")]
        } else if let Some(network) =
            options.pairs.filter(|&it| it != Pairs::All && options.has_goal())
        {
            message![
                pairs.to_text(network.word()),
                " joins the starts to each other; leave the goals out"
            ]
        } else if options.pairs == Some(Pairs::All) && self.rasters.contains(&Raster::Corridor) {
            message!["a corridor is for one route or a network, and not for ", pairs.to_text("all")]
        } else if ![0, options.start.len()].contains(&options.start_costs.len()) {
            let need = " needs one number for each start that is given as a cell or a point";
            message![setting("start_costs"), need]
        } else {
            return None;
        })
    }
}

impl Options {
    /// Checks what depends on whether the map, of this `shape`, is a volume. Gives the size of a cell.
    pub(crate) fn check_dimensions(
        &self,
        shape: Shape,
        spelling: Spelling,
    ) -> Result<Option<CellSize>, Message> {
        let flat_only = NEED_FLAT_MAP.split(' ').find(|keyword| self.is_given(keyword));
        if let Some(keyword) = flat_only.filter(|_| shape.is_volume()) {
            let cause = " needs a flat map, and this one is a volume; take one slice with ";
            return Err(message![setting(keyword), cause, setting("slice").to("N")]);
        }
        let Some(CellSides { size, count }) = self.cell_size else { return Ok(None) };
        let option = setting(if self.is_given("sampling") { "sampling" } else { "cell_size" });
        // Python's arrays have the depth first, so `(2, 0.3, 0.3)` would be misread in silence.
        let is_backwards = spelling == Spelling::Keywords && option.name == "cell_size";
        Err(match (shape.is_volume(), count) {
            (_, 1) | (false, 2) => return Ok(Some(size)),
            (true, _) if is_backwards => {
                let sampling = setting("sampling").to_each(["D", "H", "W"]);
                message![option, " takes one number on a volume; give three as ", sampling]
            }
            (true, 3) => return Ok(Some(size)),
            (true, _) => message![option, " needs one number or three, as the map is a volume"],
            (false, _) if self.slice.is_some() && !is_backwards => {
                return Ok(CellSize::new(size.width(), size.height()).ok());
            }
            (false, _) => message![option, " needs one number or two, as the map is flat"],
        })
    }
}
