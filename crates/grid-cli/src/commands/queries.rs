//! `--queries`: many pairs of ends on one prepared map.

use std::io::{self, Read, Write};
use std::path::Path;

use grid_core::{Monitor, Shape, Stage};
use grid_io::{Queries, Query};
use grid_paths::{Ends, Outcome, SafestRoute};
use rayon::prelude::*;

use super::plan::{Finding, Plan};
use crate::flags::Command;
use crate::job::Job;
use crate::report::numbers::rounded;
use crate::report::{Answer, Verdict, no_route};
use crate::terminal::{self, Note};
use crate::{Failure, Result};

/// Answers wait in memory until their batch is done, as they come in the file's order.
const BATCH_PER_THREAD: usize = 64;
/// Fewer queries than this are answered before an index would be built.
const WORTH_AN_INDEX: usize = 100;
/// Scenarios round their lengths.
const CHECK_TOLERANCE: f64 = 0.01;

struct Reply {
    line: Vec<u8>,
    /// How it differs from the published length.
    difference: Option<String>,
}

pub(super) fn run(mut job: Job<'_>, file: &Path) -> Result<Verdict> {
    let settings = job.settings;
    let mut plan = Plan::new(&mut job)?;
    let queries = read(file, plan.site.shape)?;
    queries.warnings().iter().for_each(|warning| job.warn(warning));
    if settings.route.check && !queries.is_scenario() {
        let cause =
            "--check needs the published lengths of a Moving AI scenario, and this has none";
        return Err(Failure::new(format!("{}: {cause}", file.display())));
    }
    match settings.command {
        _ if queries.as_slice().len() < WORTH_AN_INDEX => {}
        Command::Safest => plan.planner.prepare_safest()?,
        _ => plan.planner.prepare_routes()?,
    }
    // From here on, progress is the share of the queries.
    plan.planner = plan.planner.monitor(Monitor::default());

    let (queries, warnings) = (queries.as_slice(), job.warnings());
    let reply = |query: &Query| -> Result<Reply> {
        let outcome = plan.find(Ends::new(query.from, query.to))?;
        let mut line = Vec::new();
        let written = if settings.run.json {
            let answer = Answer::default().with("from", query.from).with("to", query.to);
            answer
                .and(plan.answer(&outcome))
                .with("warnings", warnings.to_vec())
                .write_line(&mut line)
        } else {
            write_text(&plan, query, &outcome, &mut line)
        };
        written.map_err(|error| Failure::new(error.to_string()))?;
        Ok(Reply {
            line,
            difference: settings.route.check.then(|| compare(query, &outcome)).flatten(),
        })
    };
    let (mut done, mut differences, mut is_read) = (0, Vec::new(), true);
    // The first goes alone, or each thread would work out for itself what the planner then keeps.
    let (first, rest) = queries.split_at(1);
    let batches = rest.chunks(BATCH_PER_THREAD * rayon::current_num_threads());
    for batch in [first].into_iter().chain(batches) {
        job.show_progress(Stage::Searching, done as f64 / queries.len() as f64);
        let replies = batch.par_iter().with_max_len(4).map(reply).collect::<Result<Vec<_>>>()?;
        let printed = terminal::print_with(|out| {
            replies.iter().try_for_each(|reply| out.write_all(&reply.line))
        });
        match printed {
            // A check that was cut short must not pass.
            Err(Failure::PipeClosed) if settings.route.check => is_read = false,
            other => other?,
        }
        differences.extend(replies.into_iter().filter_map(|reply| reply.difference));
        done += batch.len();
    }

    if settings.route.check && is_read {
        for difference in &differences {
            terminal::note(Note::Finding, &format!("{}, {difference}", file.display()));
        }
        let agreeing = done - differences.len();
        terminal::note(Note::Finding, &format!("{agreeing} of {done} lengths are as published"));
    }
    Ok(if differences.is_empty() { Verdict::Answered } else { Verdict::Unmet })
}

fn read(file: &Path, shape: Shape) -> Result<Queries> {
    if file.as_os_str() != "-" {
        return Ok(Queries::read(file, shape)?);
    }
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|error| Failure::new(format!("standard input: {error}")))?;
    Ok(Queries::read_bytes("standard input", &bytes, shape)?)
}

fn write_text(
    plan: &Plan<'_>,
    query: &Query,
    outcome: &Outcome<Finding>,
    out: &mut impl Write,
) -> io::Result<()> {
    let length = |name, length| format!("{name} {}", plan.site.length(length));
    let cost = |cost| format!("cost {}", rounded(cost));
    let facts = match outcome {
        Err(reason) => vec![format!("no route: {}", no_route::cause(reason, &plan.site))],
        Ok(Finding::BestClearance(best)) => vec![length("best clearance", *best)],
        Ok(Finding::LeastCost(least)) if plan.has_costs() => vec![cost(*least)],
        Ok(Finding::LeastCost(least)) => vec![length("length", *least)],
        Ok(Finding::Safest(SafestRoute { route, .. }) | Finding::Cheapest(route)) => {
            let clearance = route.clearance.map(|clearance| length("clearance", clearance));
            let cost = plan.has_costs().then(|| cost(route.cost));
            [clearance, cost, Some(length("length", route.length))].into_iter().flatten().collect()
        }
    };
    writeln!(out, "{} to {}: {}", query.from, query.to, facts.join(", "))
}

fn compare(query: &Query, outcome: &Outcome<Finding>) -> Option<String> {
    let published = query.published_length?;
    let found = match outcome.as_ref().map(Finding::optimum) {
        Ok(length) if (length - published).abs() <= CHECK_TOLERANCE => return None,
        Ok(length) => format!("the length is {length}"),
        Err(_) => "there is no route".into(),
    };
    let Query { line, from, to, .. } = query;
    Some(format!("line {line}: from {from} to {to} {found}, and {published} is published"))
}
