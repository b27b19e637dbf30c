//! A distance field, and a cost surface alone.

use grid_core::{Mask, Values};
use grid_io::PlaceId;
use grid_job::numbers::{counted, duration, rounded};
use grid_job::{CostMeasure, Job, Raster, Solution};

use super::text::printable;
use super::{Output, Text, drawing};

pub(super) fn field(mut text: Text, job: &Job, solution: &Solution, output: Output) -> Text {
    if let Some(distances) = solution.raster(Raster::Distances).filter(|_| !output.is_json) {
        let (shape, hazards) = (distances.shape(), job.terrain().hazards().count());
        let nothing = Mask::empty(shape);
        let range = distances.view().range(&nothing).ok().flatten();
        let noun = if job.setup.options.labels { "background cell" } else { "hazard" };
        text = (text.fact("map", format!("{shape} cells, with {}", counted(hazards, noun))))
            .fact("range", range.map(|range| range.map(rounded).join(" to ")))
            .body(drawn(distances, &nothing));
    }
    let is_unseen = !output.is_written && !text.has_body();
    text.hint(is_unseen.then(|| "add -o FILE to write the distances".into()))
}

pub(super) fn surface(text: Text, job: &Job, solution: &Solution) -> Text {
    let Some(costs) = solution.raster(Raster::Surface) else { return text };
    let unreached =
        costs.view().downcast::<f64>().map(|it| Mask::matching(it, |&cost| cost == f64::INFINITY));
    let Some(Ok(unreached)) = unreached else { return text };
    let (area, range) = (costs.shape().area(), costs.view().range(&unreached).ok().flatten());
    let is_timed = job.setup.measure == CostMeasure::Seconds;
    text.fact("in reach", format!("{} of {}", area - unreached.count(), counted(area, "cell")))
        .fact(
            "highest",
            range.map(|[_, most]| if is_timed { duration(most) } else { rounded(most) }),
        )
        .body(drawn(costs, job.terrain().walls()))
}

/// What the numbers of an allocation stand for, unless they are the `ids` themselves.
pub(super) fn allocation_key(ids: &[PlaceId]) -> Option<String> {
    const MOST_LISTED: usize = 20;
    if ids.iter().all(|id| matches!(id, PlaceId::Number(0..))) {
        return None;
    }
    let entries = ids.iter().take(MOST_LISTED).enumerate();
    let entries = entries.map(|(position, id)| format!("{position} is {}", printable(id)));
    let more = (ids.len() > MOST_LISTED).then(|| "and --json lists the rest".into());
    Some(Vec::from_iter(entries.chain(more)).join(", "))
}

fn drawn(values: &Values, walls: &Mask) -> Option<String> {
    let label = |cell| match values.get(cell) {
        Some(value) if value.is_finite() => rounded(value),
        Some(value) if value < 0.0 => "-∞".into(),
        _ => "∞".into(),
    };
    drawing::labelled(walls, label, &[], &[], "")
}
