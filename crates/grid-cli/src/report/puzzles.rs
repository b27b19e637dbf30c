//! The routes of `walk`, `arrows` and `bottleneck`, drawn over the values that decide them.

use grid_io::Map;
use grid_job::numbers::exact;
use grid_job::{Answer, Job, arrow_at, arrow_of};

use super::{Text, drawing};

/// More changes than this are listed only in JSON.
const MOST_LISTED: usize = 12;

pub(super) fn walk(text: Text, job: &Job, map: &Map, answer: &Answer) -> Text {
    let Some(cells) = &answer.route.cells else { return text };
    let label = |cell| exact(map.damage().get(cell).unwrap_or(f64::NAN));
    let drawing = drawing::labelled(map.terrain().walls(), label, cells, &[], "");
    text.route(&answer.route, &job.setup.context).body(drawing)
}

pub(super) fn bottleneck(text: Text, job: &Job, map: &Map, answer: &Answer) -> Text {
    let (Some(cells), Some(pinch)) = (&answer.route.cells, answer.route.pinch) else { return text };
    let label = |cell| exact(map.values().get(cell).unwrap_or(f64::NAN));
    (text.route(&answer.route, &job.setup.context).fact("pinch", job.setup.context.describe(pinch)))
        .body(drawing::labelled(map.terrain().walls(), label, cells, &[pinch], "pinch"))
}

pub(super) fn arrows(text: Text, job: &Job, answer: &Answer) -> Text {
    let (Some(cells), Some(edits)) = (&answer.route.cells, &answer.edits) else { return text };
    let spelled = |code| format!("{} ({code})", arrow_of(job, code));
    let text = edits.iter().take(MOST_LISTED).fold(
        text.route(&answer.route, &job.setup.context),
        |text, edit| {
            text.fact(
                "turn",
                format!("{} from {} to {}", edit.cell, spelled(edit.old), spelled(edit.new)),
            )
        },
    );
    let more = edits.len().saturating_sub(MOST_LISTED);
    // A map with more edits than this is not drawn.
    let turned = Vec::from_iter(edits.iter().take(drawing::MOST_CELLS).map(|edit| edit.cell));
    let label = |cell| arrow_at(job, cell, answer).into();
    text.fact("", (more > 0).then(|| format!("and {more} more, which --json lists")))
        .body(drawing::labelled(job.terrain().walls(), label, cells, &turned, "turned"))
}
