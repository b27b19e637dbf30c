//! Why there is no route, and what would help.

use grid_core::{Cell, Moves, Terrain};
use grid_io::Format;
use grid_job::numbers::at_most;
use grid_job::{End, Job, Plan, Question, Side, Spelling};
use grid_paths::{Limit, NoRoute};

use super::{Text, drawing};

pub(super) const ALL_TOUCH: &str =
    "every route touches a hazard; `grid walk` finds the one that touches fewest";

/// `is_drawn` if a picture of the answer is written.
pub(super) fn describe(text: Text, reason: &NoRoute, job: &Job, is_drawn: bool) -> Text {
    let (terrain, context, options) = (job.terrain(), &job.setup.context, &job.setup.options);
    let blocked = |text: Text, side: Side, cell, given: Option<&End>, nearest: Option<Cell>| {
        let (end, option) = (side.keyword(), if side == Side::Start { "--from" } else { "--to" });
        let what = if terrain.walls().contains(cell) { "a wall" } else { "a hazard" };
        let can_snap = matches!(job.setup.question, Question::Route | Question::Cheapest)
            && matches!(given, Some(End::Point(_) | End::LonLat(_)))
            && options.snap.is_none();
        let snap = if can_snap { ", or --snap D to move any end by up to D" } else { "" };
        let hint = match nearest {
            Some(open) => {
                format!(
                    "for the nearest open cell, give {}{snap}",
                    Spelling::Flags.of(&side.setting(context.end_like(open, given)).into())
                )
            }
            None => nothing_open(terrain).into(),
        };
        let xy = context.georeference().map_or(String::new(), |_| format!(" or {option}-xy X,Y"));
        let slice = if context.shape.is_volume() { "SLICE," } else { "" };
        let choose =
            format!("no {end} was given, so a corner was taken; give {option} {slice}ROW,COL{xy}");
        let in_corner = [context.shape.top_left(), context.shape.bottom_right()].contains(&cell)
            && context.starts.places().is_none()
            && context.goals.places().is_none();
        text.fact(end, format!("{}, {what}", context.describe(cell)))
            .fact("nearest open", nearest.map(|open| context.describe(open)))
            .hint((given.is_none() && in_corner && nearest.is_some()).then_some(choose))
            .hint(hint)
    };
    let ends = context.ends();
    let text = match *reason {
        NoRoute::StartBlocked { nearest_open, .. } => {
            blocked(text, Side::Start, ends.start, options.start.first(), nearest_open)
        }
        NoRoute::GoalBlocked { nearest_open, .. } => {
            blocked(text, Side::Goal, ends.goal, options.goal.first(), nearest_open)
        }
        NoRoute::TooNarrow { best_clearance, pinch, limited_by, widest_radius, .. } => {
            let mover = if context.format == Format::Ros { "robot" } else { "disc" };
            let fitting = match (options.radius, widest_radius) {
                _ if best_clearance == 0.0 => Some(ALL_TOUCH.into()),
                (Some(radius), Some(widest)) if radius > widest => {
                    Some(format!("the widest {mover} that fits has --radius {}", at_most(widest)))
                }
                (Some(_), None) => Some(format!("no {mover} fits, not even one of --radius 0")),
                _ => Some(format!("--min-clearance {} can be kept", at_most(best_clearance))),
            };
            let widest_radius =
                widest_radius.filter(|_| options.radius.is_some() || !context.format.is_gis());
            let by_an_end = limited_by != Limit::Passage && best_clearance > 0.0;
            let grace =
                "an end is the tightest place; --grace D exempts what lies within D of the ends";
            text.fact("pinch", context.describe(pinch))
                .fact("limited by", limit(limited_by).to_string())
                .fact(
                    if context.format == Format::Ros { "widest robot" } else { "widest disc" },
                    widest_radius.map(|it| format!("radius {} {}", at_most(it), context.unit)),
                )
                .hint(fitting)
                .hint(by_an_end.then(|| grace.into()))
        }
        NoRoute::TooSteep => {
            let limit = match options.max_grade {
                Some(_) => "raise --max-grade",
                None => "add steeper grades to the table of --slope-cost",
            };
            let zigzags = match options.moves {
                Some(Moves::Sixteen) => "",
                _ => ", or let the route wind more with --moves 16",
            };
            text.hint(format!("{limit}{zigzags}"))
        }
        NoRoute::OverBudget => text.hint("raise --max-cost, or leave it out".to_string()),
        _ => text.hint(way_through(job, is_drawn)),
    };
    let heeded = job.plan().map(|_| terrain.hazards());
    text.body(drawing::terrain(terrain.walls(), heeded, Some(ends), &[]))
}

fn nothing_open(terrain: &Terrain) -> &'static str {
    if terrain.walls().count() == terrain.shape().area() {
        "every cell is a wall; `grid info` shows how the map was understood"
    } else if terrain.heights().is_some() {
        "every cell is a hazard or a wall; if MAP holds the heights, leave --dem out and give \
         --slope-cost, and otherwise name the hazards with --hazard-values"
    } else {
        "every cell is a hazard or a wall; name the hazards with --hazard-values, or use `grid \
         cheapest` if the values are costs, or --slope-cost if they are heights"
    }
}

fn way_through(job: &Job, is_drawn: bool) -> Option<String> {
    let avoids_hazards = job.setup.question != Question::Safest;
    let hint = if avoids_hazards && job.plan().is_some_and(Plan::has_open_hazards) {
        "this command treats hazards as walls; `grid walk` and `grid safest` may cross them"
    } else if job.setup.context.format == Format::Ros && job.setup.options.unknown.is_none() {
        "unexplored cells are walls too, unless --unknown free is given"
    } else if is_drawn {
        return None;
    } else {
        "-o map.png shows the walls and the ends"
    };
    Some(hint.into())
}

pub(super) fn limit(limit: Limit) -> &'static str {
    match limit {
        Limit::Start => "the start",
        Limit::Goal => "the goal",
        _ => "a passage",
    }
}
