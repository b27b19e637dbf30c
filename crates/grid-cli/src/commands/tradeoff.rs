//! `grid tradeoff`: every route worth considering, from the cheapest to the safest.

use grid_io::{OutputFormat, Plot};
use grid_paths::Route;

use super::plan::Plan;
use crate::Result;
use crate::job::Job;
use crate::report::numbers::{aligned, counted, to_within};
use crate::report::{Answer, Report, Text, Verdict, no_route};
use crate::terminal::FAINT;

/// A longer table comes with a hint on how to shorten it.
const SCREENFUL: usize = 24;

pub(super) fn run(mut job: Job<'_>) -> Result<Verdict> {
    let settings = job.settings;
    let plan = Plan::new(&mut job)?;
    let site = &plan.site;
    let front = match job.solve(|| plan.planner.tradeoff(site.ends()))? {
        Ok(front) => front,
        Err(reason) => return plan.finish(job, &Err(reason), |_| Text::default()),
    };

    let entries = Vec::from_iter(front.iter().map(|route| plan.fields_of(route)));
    let answer = Answer::with_status("found").and(plan.terms.clone()).with("front", entries);
    let report = Report::answered(answer, describe(&plan, &front));
    job.write_route(&report, site, || {
        let lines = front
            .iter()
            .map(|route| (route.waypoints.as_deref().unwrap_or(&route.cells), clearance(route)));
        Ok(plan.picture(None)?.alternatives(&site.label("route's clearance"), lines))
    })?;
    for file in settings.files.output.iter().filter(|file| file.format() == OutputFormat::Svg) {
        let cost = if plan.has_costs() { "cost".into() } else { site.label("length") };
        let plot = Plot::new(&site.label("clearance"), &cost)
            .title(&report.text.headline)
            .caption(&site.short_name());
        let plot = front.iter().fold(plot, |plot, route| plot.point(clearance(route), route.cost));
        job.write(file, |_| plot.write(file).map(|()| vec![]))?;
    }
    job.finish(report)
}

fn clearance(route: &Route) -> f64 {
    route.clearance.unwrap_or(f64::INFINITY)
}

fn describe(plan: &Plan<'_>, front: &[Route]) -> Text {
    let site = &plan.site;
    let least = front.first().map_or(0.0, |route| route.cost);
    let column = |name: &str, figure: fn(&Route) -> f64| {
        let entries = aligned(&Vec::from_iter(front.iter().map(figure)));
        Vec::from_iter([name.into()].into_iter().chain(entries))
    };
    let extras = front.iter().map(|route| format!("+{:.1}%", 100.0 * (route.cost / least - 1.0)));
    let columns = [
        Some(column(&site.label("clearance"), clearance)),
        Some(column(&site.label("length"), |route| route.length)),
        plan.has_costs().then(|| column("cost", |route| route.cost)),
        (least > 0.0).then(|| ["extra".into()].into_iter().chain(extras).collect()),
    ];
    let finite = front.iter().map(clearance).filter(|clearance| clearance.is_finite());
    let spread = finite.clone().fold(0.0, f64::max) - finite.fold(f64::INFINITY, f64::min);
    let thinning =
        || format!("--spacing {} would list about ten", to_within(spread / 10.0, spread / 20.0));
    let kind = if plan.has_costs() { "cheapest" } else { "shortest" };
    Text::new(match front.len() {
        1 => format!("One route is both the {kind} and the safest"),
        count => format!("{}, from the {kind} to the safest", counted(count, "route")),
    })
    .fact("from", site.place(site.ends().start))
    .fact("to", site.place(site.ends().goal))
    .body(table(&Vec::from_iter(columns.into_iter().flatten())))
    .hint((front.len() > SCREENFUL).then(thinning))
    .hint((!plan.has_hazards()).then(|| no_route::NO_HAZARDS.into()))
}

/// The first entry of each column is its name.
fn table(columns: &[Vec<String>]) -> String {
    let width = |column: &Vec<String>| column.iter().map(|entry| entry.chars().count()).max();
    let widths = Vec::from_iter(columns.iter().filter_map(width));
    let line = |row: usize| {
        let entries = columns.iter().zip(&widths);
        let line = String::from_iter(entries.map(|(it, &width)| format!("  {:>width$}", it[row])));
        if row == 0 { format!("{FAINT}{line}{FAINT:#}\n") } else { line + "\n" }
    };
    (0..columns.first().map_or(0, Vec::len)).map(line).collect()
}
