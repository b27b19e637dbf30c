//! `grid walk`: the route with the least damage.

use grid_io::{Picture, Purpose};
use grid_paths::Walk;

use crate::job::Job;
use crate::report::numbers::{counted, exact};
use crate::report::{Answer, Report, Text, Trace, Verdict, drawing, no_route};
use crate::settings::Set;
use crate::{Failure, Result};

pub(super) fn run(mut job: Job<'_>) -> Result<Verdict> {
    let settings = job.settings;
    let (map, site) = job.load(Purpose::Damage)?;
    let (terrain, damage, ends) = (map.terrain(), map.damage(), site.ends());
    let health = settings.walk.health.map(|health| health as u64).or(map.health());
    if settings.walk.shortest && health.is_none() {
        return Err(Failure::new(
            "--shortest needs --health N; to cross at most k hazards, N is k + 1",
        ));
    }
    let moves = job.moves(&map);
    let walk = Walk::new(damage)
        .terrain(terrain)
        .moves(moves)
        .corners(settings.corners)
        .monitor(job.monitor());
    let outcome = job.solve(|| {
        let route = match health.filter(|_| settings.walk.shortest) {
            Some(health) => walk.shortest_surviving(ends, health)?,
            None if settings.run.value_only => {
                return Ok(walk.least_damage(ends)?.map(|least| (least, None)));
            }
            None => walk.route(ends)?,
        };
        Ok(route.map(|route| (route.damage, Some(route))))
    });
    let outcome = outcome.map_err(|error| Failure::in_map(&site.name, error))?;

    let route = outcome.as_ref().ok().and_then(|(_, route)| route.as_ref());
    let trace = route.map(|route| Trace::new(&route.cells, route.length));
    let value = |cell| damage.get(cell).unwrap_or(f64::NAN);
    let report = match outcome {
        Err(ref reason) => no_route::report(reason, site.terms(moves), terrain, &site, settings),
        Ok((taken, _)) => {
            let left = health.map(|health| i128::from(health) - i128::from(taken));
            let answer = (Answer::with_status("found").and(site.terms(moves)))
                .with("damage", i128::from(taken))
                .with_some("survives", left.map(|left| left >= 1))
                .with_some("health_left", left)
                .set(trace, |answer, trace| answer.with_route(trace, &site));
            let steps = trace.filter(|_| settings.walk.shortest).map(Trace::steps);
            let text = Text::new(headline(taken, left, steps)).set(trace, |text, trace| {
                let label = |cell| exact(value(cell));
                let drawing = drawing::labelled(terrain.walls(), label, trace.cells, &[], "");
                text.route(trace, &site).body(drawing)
            });
            let dies = left.is_some_and(|left| left < 1);
            Report { verdict: if dies { Verdict::Unmet } else { Verdict::Answered }, answer, text }
        }
    };
    job.write_route(&report, &site, || {
        let picture = site.picture(terrain).hazards(false).shade("damage", value);
        Ok(picture.ends(&site.starts, &site.goals).set(trace.map(|it| it.cells), Picture::route))
    })?;
    job.finish(report)
}

/// `steps` is given if they were to be fewest.
fn headline(damage: u64, left: Option<i128>, steps: Option<usize>) -> String {
    match (left, steps) {
        (None, _) => format!("Least damage: {damage}"),
        (Some(..1), _) => {
            format!(
                "The walker dies: the least damage is {damage}, which needs health {}",
                damage + 1
            )
        }
        (Some(left), None) => format!("The walker survives: damage {damage}, health left {left}"),
        (Some(left), Some(steps)) => {
            let steps = counted(steps, "step");
            format!("The walker survives in {steps}: damage {damage}, health left {left}")
        }
    }
}
