//! Why there is no route, and what would help.

use grid_core::{Cell, Terrain};
use grid_io::{Format, OutputFormat};
use grid_paths::{Limit, NoRoute};

use super::numbers::{at_most, told_apart};
use super::{Answer, Report, Text, Verdict, drawing};
use crate::flags::{Command, End};
use crate::settings::Settings;
use crate::site::Site;

pub(crate) const NO_HAZARDS: &str =
    "the map has no hazard; name some with --hazard-values, --hazards or --border hazard";

pub(crate) const ALL_TOUCH: &str =
    "every route touches a hazard; `grid walk` finds the one that touches fewest";

/// `terms` are the metric, moves and unit.
pub(crate) fn report(
    reason: &NoRoute,
    terms: Answer<'static>,
    terrain: &Terrain,
    site: &Site,
    settings: &Settings,
) -> Report<'static> {
    let text = Text::new(format!("No route: {}", cause(reason, site)));
    let blocked = |text: Text, end, option, cell, given: Option<&End>, nearest: Option<Cell>| {
        let what = if terrain.walls().contains(cell) { "a wall" } else { "a hazard" };
        let hint = match nearest {
            Some(open) => {
                format!("for the nearest open cell, give {}", site.option_for(option, open, given))
            }
            None => nothing_open(terrain).into(),
        };
        let xy = site.georeference().map_or(String::new(), |_| format!(" or {option}-xy X,Y"));
        let choose =
            format!("no {end} was given, so a corner was taken; give {option} ROW,COL{xy}");
        let in_corner = [Cell::new(0, 0), site.shape.bottom_right()].contains(&cell);
        text.fact(end, format!("{}, {what}", site.place(cell)))
            .fact("nearest open", nearest.map(|open| site.place(open)))
            .hint((given.is_none() && in_corner && nearest.is_some()).then_some(choose))
            .hint(hint)
    };
    let ends = site.ends();
    let text = match *reason {
        NoRoute::StartBlocked { nearest_open, .. } => {
            blocked(text, "start", "--from", ends.start, settings.starts.first(), nearest_open)
        }
        NoRoute::GoalBlocked { nearest_open, .. } => {
            blocked(text, "goal", "--to", ends.goal, settings.goals.first(), nearest_open)
        }
        NoRoute::TooNarrow { best_clearance, pinch, limited_by, widest_radius, .. } => {
            let fitting = match (settings.route.radius, widest_radius) {
                _ if best_clearance == 0.0 => Some(ALL_TOUCH.into()),
                (Some(radius), Some(widest)) if radius > widest => {
                    Some(format!("the widest robot that fits has --radius {}", at_most(widest)))
                }
                (Some(_), None) => Some("no robot fits, not even one of --radius 0".into()),
                _ => Some(format!("--min-clearance {} can be kept", at_most(best_clearance))),
            };
            let widest_radius =
                widest_radius.filter(|_| settings.route.radius.is_some() || !site.format.is_gis());
            let by_an_end = limited_by != Limit::Passage && best_clearance > 0.0;
            let grace =
                "an end is the tightest place; --grace D exempts what lies within D of the ends";
            text.fact("pinch", site.place(pinch))
                .fact("limited by", limit(limited_by).to_string())
                .fact(
                    "widest robot",
                    widest_radius.map(|it| format!("radius {} {}", at_most(it), site.unit)),
                )
                .hint(fitting)
                .hint(by_an_end.then(|| grace.into()))
        }
        NoRoute::OverBudget => text.hint("raise --max-cost, or leave it out".to_string()),
        _ => text.hint(way_through(terrain, site, settings)),
    };
    let heeded = avoids_hazards(settings.command) || settings.command == Command::Safest;
    let text = text.body(drawing::terrain(
        terrain.walls(),
        heeded.then(|| terrain.hazards()),
        Some(ends),
        &[],
    ));
    Report { verdict: Verdict::Unmet, answer: answer(reason).and(terms), text }
}

fn nothing_open(terrain: &Terrain) -> &'static str {
    if terrain.walls().count() == terrain.shape().area() {
        "every cell is a wall; `grid info` shows how the map was understood"
    } else {
        "every cell is a hazard or a wall; name the hazards with --hazard-values, or if the values \
         are costs, use `grid cheapest`"
    }
}

fn avoids_hazards(command: Command) -> bool {
    matches!(command, Command::Route | Command::Cheapest | Command::Tradeoff)
}

fn way_through(terrain: &Terrain, site: &Site, settings: &Settings) -> Option<String> {
    let mut words = terrain
        .hazards()
        .words()
        .iter()
        .zip(terrain.walls().words().iter().chain(std::iter::repeat(&0)));
    let is_drawn = settings.files.output.iter().any(|file| file.format() == OutputFormat::Png);
    let hint = if avoids_hazards(settings.command)
        && words.any(|(hazards, walls)| hazards & !walls != 0)
    {
        "this command treats hazards as walls; `grid walk` and `grid safest` may cross them"
    } else if site.format == Format::Ros && settings.map.unknown.is_none() {
        "unexplored cells are walls too, unless --unknown free is given"
    } else if is_drawn {
        return None;
    } else {
        "-o map.png shows the walls and the ends"
    };
    Some(hint.into())
}

pub(crate) fn answer(reason: &NoRoute) -> Answer<'static> {
    let word = match reason {
        NoRoute::StartBlocked { .. } => "start_blocked",
        NoRoute::GoalBlocked { .. } => "goal_blocked",
        NoRoute::TooNarrow { .. } => "too_narrow",
        NoRoute::OverBudget => "over_budget",
        _ => "walled_off",
    };
    let (cell, clearance) = pinch(reason).unzip();
    let answer = Answer::with_status("no_route").with("reason", word);
    answer.with_some("best_clearance", clearance).with_some("pinch", cell)
}

/// Where a safest route is too narrow, and its clearance there.
pub(crate) fn pinch(reason: &NoRoute) -> Option<(Cell, f64)> {
    let NoRoute::TooNarrow { pinch, best_clearance, .. } = *reason else { return None };
    Some((pinch, best_clearance))
}

pub(crate) fn cause(reason: &NoRoute, site: &Site) -> String {
    match *reason {
        NoRoute::StartBlocked { .. } => "the start is blocked".into(),
        NoRoute::GoalBlocked { .. } => "the goal is blocked".into(),
        NoRoute::TooNarrow { best_clearance, floor, .. } => {
            let [best, floor] = told_apart([best_clearance, floor]).map(|it| site.with_unit(it));
            format!("the best clearance is {best}, and {floor} is needed")
        }
        NoRoute::OverBudget => "none is within the cost limit".into(),
        _ => "the goal is walled off from the start".into(),
    }
}

pub(crate) fn limit(limit: Limit) -> &'static str {
    match limit {
        Limit::Start => "the start",
        Limit::Goal => "the goal",
        _ => "a passage",
    }
}
