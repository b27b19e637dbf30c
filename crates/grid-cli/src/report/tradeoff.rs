//! `grid tradeoff`: every route worth considering, from the cheapest to the safest.

use grid_job::numbers::{aligned, to_within};
use grid_job::{Plan, RouteFields, Setup, Spelling, no_hazards};

use super::Text;
use super::drawing::table;

/// A longer table comes with a hint on how to shorten it.
const SCREENFUL: usize = 24;

fn clearance(route: &RouteFields) -> f64 {
    route.clearance.unwrap_or(f64::INFINITY)
}

fn cost(route: &RouteFields) -> f64 {
    route.cost.unwrap_or_default()
}

pub(super) fn describe(text: Text, front: &[RouteFields], plan: &Plan, setup: &Setup) -> Text {
    let context = &setup.context;
    let least = front.first().map_or(0.0, cost);
    let column = |name: &str, figure: fn(&RouteFields) -> f64| {
        let entries = aligned(&Vec::from_iter(front.iter().map(figure)));
        Vec::from_iter([name.into()].into_iter().chain(entries))
    };
    let extras = front.iter().map(|route| format!("+{:.1}%", 100.0 * (cost(route) / least - 1.0)));
    let columns = [
        Some(column(&context.label("clearance"), clearance)),
        Some(column(&context.label("length"), |route| route.length.unwrap_or_default())),
        setup.measure.has_costs().then(|| column("cost", cost)),
        (least > 0.0).then(|| ["extra".into()].into_iter().chain(extras).collect()),
    ];
    let finite = front.iter().map(clearance).filter(|clearance| clearance.is_finite());
    let spread = finite.clone().fold(0.0, f64::max) - finite.fold(f64::INFINITY, f64::min);
    let thinning =
        || format!("--spacing {} would list about ten", to_within(spread / 10.0, spread / 20.0));
    text.fact("from", context.describe(context.ends().start))
        .fact("to", context.describe(context.ends().goal))
        .body(table(&Vec::from_iter(columns.into_iter().flatten())))
        .hint((front.len() > SCREENFUL).then(thinning))
        .hint((!plan.has_hazards()).then(|| Spelling::Flags.of(&no_hazards())))
}
