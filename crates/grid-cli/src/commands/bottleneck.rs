//! `grid bottleneck`: the route whose worst value is best.

use grid_io::Purpose;
use grid_paths::Bottleneck;

use crate::Result;
use crate::job::Job;
use crate::report::numbers::exact;
use crate::report::{Answer, Report, Text, Trace, Verdict, drawing, no_route};
use crate::settings::Set;

pub(super) fn run(mut job: Job<'_>) -> Result<Verdict> {
    let settings = job.settings;
    let (map, site) = job.load(Purpose::Heights)?;
    let (terrain, ends) = (map.terrain(), site.ends());
    let moves = job.moves(&map);
    let question = Bottleneck::new(map.values())
        .terrain(terrain)
        .moves(moves)
        .corners(settings.corners)
        .minimax(settings.minimax)
        .monitor(job.monitor());
    let outcome = job.solve(|| match settings.run.value_only {
        true => question.value(ends).map(|it| it.map(|value| (value, None))),
        false => question.route(ends).map(|it| it.map(|route| (route.bottleneck, Some(route)))),
    })?;

    let route = outcome.as_ref().ok().and_then(|(_, route)| route.as_ref());
    let value = |cell| map.values().get(cell).unwrap_or(f64::NAN);
    let worst = if settings.minimax { "highest" } else { "lowest" };
    let report = match outcome {
        Err(ref reason) => no_route::report(reason, site.terms(moves), terrain, &site, settings),
        Ok((bottleneck, _)) => {
            let mut answer = Answer::with_status("found").and(site.terms(moves));
            answer = answer.with("bottleneck", bottleneck);
            let mut text =
                Text::new(format!("Best route: its {worst} value is {}", exact(bottleneck)));
            if let Some(route) = route {
                let trace =
                    Trace { pinch: Some(route.pinch), ..Trace::new(&route.cells, route.length) };
                let label = |cell| exact(value(cell));
                answer = answer.with_route(trace, &site);
                text = (text.route(trace, &site).fact("pinch", site.place(route.pinch))).body(
                    drawing::labelled(terrain.walls(), label, trace.cells, &[route.pinch], "pinch"),
                );
            }
            Report::answered(answer, text)
        }
    };
    job.write_route(&report, &site, || {
        let picture = site.picture(terrain).hazards(false).shade("value", value);
        Ok(picture.ends(&site.starts, &site.goals).set(route, |picture, route| {
            picture.route(&route.cells).pinch(&format!("{worst} value"), route.pinch)
        }))
    })?;
    job.finish(report)
}
