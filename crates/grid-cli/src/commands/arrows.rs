//! `grid arrows`: the fewest arrows to turn.

use grid_core::{Cell, ValuesView};
use grid_io::{Picture, Purpose, RasterWriter};
use grid_paths::{Arrows, Codes, Edit};

use crate::job::Job;
use crate::report::numbers::counted;
use crate::report::{Answer, Report, Text, Trace, Verdict, drawing, no_route};
use crate::settings::Set;
use crate::{Failure, Result};

/// More changes than this are listed only in JSON.
const MOST_LISTED: usize = 12;

pub(super) fn run(mut job: Job<'_>) -> Result<Verdict> {
    let settings = job.settings;
    let layer = job.read_map()?;
    if layer.format().is_gis() && settings.arrows.codes.is_none() {
        let cause = "flow directions are numbered in several ways";
        let mend = "say which with --codes esri, whitebox, grass or ldd";
        return Err(Failure::new(format!("{}: {cause}; {mend}", layer.name().display())));
    }
    let pits = [layer.start(), layer.goal()].into_iter().flatten();
    let obstacles = settings.files.repaired.as_ref().map(|_| layer.obstacles()).transpose()?;
    let (map, site) = job.assemble(layer, Purpose::Arrows)?;
    let (terrain, ends, codes) =
        (map.terrain(), site.ends(), settings.arrows.codes.unwrap_or_default());
    let question = Arrows::new(map.values()).terrain(terrain).codes(codes).monitor(job.monitor());
    let question = pits.fold(question, Arrows::pit);
    let outcome = job.solve(|| match settings.run.value_only {
        true => question.fewest_changes(ends).map(|it| it.map(|changes| (changes, None))),
        false => question.route(ends).map(|it| it.map(|route| (route.edits.len(), Some(route)))),
    });
    let outcome = outcome.map_err(|error| Failure::in_map(&site.name, error))?;

    let route = outcome.as_ref().ok().and_then(|(_, route)| route.as_ref());
    let edits = route.map_or(&[][..], |route| &route.edits);
    let turned = Vec::from_iter(edits.iter().map(|edit| edit.cell));
    let label = |cell| glyph_after(edits, map.values(), codes, cell).to_string();
    let terms = site.terms(codes.moves());
    let report = match outcome {
        Err(ref reason) => no_route::report(reason, terms, terrain, &site, settings),
        Ok((changes, _)) => {
            let mut answer = Answer::with_status("found").and(terms).with("changes", changes);
            let mut text = Text::new(match changes {
                0 => "The arrows already lead to the goal".into(),
                _ => format!("Fewest changes: turn {}", counted(changes, "arrow")),
            });
            if let Some(trace) = route.map(|route| Trace::new(&route.cells, route.length)) {
                answer = answer.with("edits", Vec::from_iter(edits.iter().map(fields_of)));
                answer = answer.with_route(trace, &site);
                text = list(text.route(trace, &site), edits, codes).body(drawing::labelled(
                    terrain.walls(),
                    label,
                    trace.cells,
                    &turned,
                    "turned",
                ));
            }
            Report::answered(answer, text)
        }
    };
    let picture = || {
        let picture = site.picture(terrain).hazards(false).labels(label);
        let picture = picture.ends(&site.starts, &site.goals).highlight("turned", &turned);
        picture.set(route.map(|route| &route.cells[..]), Picture::route)
    };
    match (settings.files.repaired.as_ref().zip(obstacles), route) {
        (None, _) => {}
        (Some((file, _)), None) => job.skip(file),
        (Some((file, obstacles)), Some(_)) => {
            // An obstacle has no code, and no-data reads back as a wall.
            let (repaired, blank) = (question.repaired(edits)?, obstacles.union(map.nodata())?);
            let numbers = RasterWriter::new(&repaired).nodata(&blank);
            job.write_raster([file], &site, numbers, || picture().title("The repaired arrows"))?;
        }
    }
    job.write_route(&report, &site, || Ok(picture()))?;
    job.finish(report)
}

fn fields_of(edit: &Edit) -> Answer<'static> {
    let answer = Answer::default().with("cell", edit.cell);
    answer.with("old", i128::from(edit.old)).with("new", i128::from(edit.new))
}

fn list(text: Text, edits: &[Edit], codes: Codes) -> Text {
    let spelled = |code| format!("{} ({code})", glyph(codes, code));
    let text = edits.iter().take(MOST_LISTED).fold(text, |text, edit| {
        text.fact(
            "turn",
            format!("{} from {} to {}", edit.cell, spelled(edit.old), spelled(edit.new)),
        )
    });
    let more = edits.len().saturating_sub(MOST_LISTED);
    text.fact("", (more > 0).then(|| format!("and {more} more, which --json lists")))
}

fn glyph(codes: Codes, code: i32) -> &'static str {
    drawing::arrow(codes.heading(code).unwrap_or_default())
}

fn glyph_after(edits: &[Edit], values: ValuesView<'_>, codes: Codes, cell: Cell) -> &'static str {
    let new = edits.iter().find(|edit| edit.cell == cell).map(|edit| edit.new);
    glyph(codes, new.unwrap_or_else(|| values.get(cell).unwrap_or(0.0) as i32))
}
