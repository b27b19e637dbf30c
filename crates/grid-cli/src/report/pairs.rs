//! `--pairs`: a table of costs, or the links of a network.

use std::collections::HashMap;

use grid_io::PlaceId;
use grid_job::numbers::{aligned, counted};
use grid_job::{Answer, Job, Link, Options};
use grid_paths::petgraph::unionfind::UnionFind;

use super::Text;
use super::drawing::table;
use super::text::printable;

/// A larger table is left to JSON and to files.
const MOST_ROWS: usize = 40;
const MOST_COLUMNS: usize = 8;

pub(super) fn describe(text: Text, answer: &Answer, job: &Job) -> Text {
    let (starts, goals) = (
        answer.from_ids.as_deref().unwrap_or_default(),
        answer.to_ids.as_deref().unwrap_or_default(),
    );
    let label = job.setup.measure.label(&job.setup.context);
    let (text, columns, is_split) = match (&answer.links, &answer.costs) {
        (Some(links), _) => {
            let parts = count_parts(starts, links);
            let text =
                text.fact("parts", (parts > 1).then(|| format!("{parts}, which no route joins")));
            if links.is_empty() {
                return text.hint(limits(&job.setup.options).filter(|_| parts > 1));
            }
            (text, (links.len() <= MOST_ROWS).then(|| link_columns(links, label)), parts > 1)
        }
        (_, Some(costs)) => {
            let apart = costs.iter().flatten().filter(|cost| cost.is_infinite()).count();
            let fits = starts.len() <= MOST_ROWS && goals.len() <= MOST_COLUMNS;
            let text = text
                .fact("measure", Some(label).filter(|label| label != "cost"))
                .fact("no route", (apart > 0).then(|| counted(apart, "pair")));
            (text, fits.then(|| cost_columns(starts, goals, costs)), apart > 0)
        }
        _ => return text,
    };
    let hint = "there are too many to show; --json and -o FILE.csv list them";
    (text.hint(columns.is_none().then(|| hint.into())))
        .hint(limits(&job.setup.options).filter(|_| is_split))
        .body(columns.map(|columns| table(&columns)))
}

/// How many groups of `places` the `links` leave apart.
fn count_parts(places: &[PlaceId], links: &[Link]) -> usize {
    let positions = HashMap::<_, _>::from_iter(places.iter().zip(0..));
    let ends = links.iter().filter_map(|link| link.from_id.as_ref().zip(link.to_id.as_ref()));
    let mut joined = UnionFind::<usize>::new(places.len());
    places.len() - ends.filter(|(from, to)| joined.union(positions[from], positions[to])).count()
}

/// The options that may be what keeps places apart.
fn limits(options: &Options) -> Option<String> {
    let limits = [
        ("--radius", options.radius),
        ("--min-clearance", options.min_clearance),
        ("--max-grade", options.max_grade),
        ("--max-cost", options.max_cost),
    ];
    let given = limits.into_iter().filter_map(|(flag, limit)| limit.map(|_| String::from(flag)));
    let given = given.reduce(|list, flag| format!("{list} or {flag}"))?;
    Some(format!("{given} may keep places apart; ask for one pair's route to see why"))
}

fn column(name: String, entries: impl IntoIterator<Item = String>) -> Vec<String> {
    [name].into_iter().chain(entries).collect()
}

fn link_columns(links: &[Link], cost_label: String) -> Vec<Vec<String>> {
    vec![
        column("from".into(), links.iter().flat_map(|link| &link.from_id).map(printable)),
        column("to".into(), links.iter().flat_map(|link| &link.to_id).map(printable)),
        column(cost_label, aligned(&Vec::from_iter(links.iter().map(|link| link.cost)))),
    ]
}

fn cost_columns(starts: &[PlaceId], goals: &[PlaceId], costs: &[Vec<f64>]) -> Vec<Vec<String>> {
    let entries = aligned(&costs.concat());
    let to_each = goals.iter().enumerate().map(|(position, goal)| {
        column(printable(goal), entries.iter().skip(position).step_by(goals.len()).cloned())
    });
    [column("from \\ to".into(), starts.iter().map(printable))].into_iter().chain(to_each).collect()
}
