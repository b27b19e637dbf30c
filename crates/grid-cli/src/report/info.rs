//! `grid info`: the map as it was understood.

use grid_io::{Map, Unit};
use grid_job::numbers::{exact, rounded};
use grid_job::{Solution, Word};

use super::{Text, drawing};

pub(super) fn describe(Solution { answer, headline, context, .. }: &Solution, map: &Map) -> Text {
    let terrain = map.terrain();
    let share = |count: Option<usize>| match count.unwrap_or(0) {
        0 => "none".into(),
        count => format!("{count} ({:.1}%)", 100.0 * count as f64 / map.shape().area() as f64),
    };
    let span = |ends: &[f64]| format!("from {} to {}", exact(ends[0]), exact(ends[1]));
    let range =
        answer.range.as_ref().and_then(|it| it.0.as_deref()).map_or("with no data".into(), span);
    let sides = Vec::from_iter(answer.cell_size.iter().flatten().map(|&side| rounded(side)));
    let size = format!("{} {}", sides.join(" × "), map.unit());
    let crs = answer.crs.clone().and_then(|crs| crs.0);
    let declared = map.nodata_values().iter().map(|&value| format!(", as {}", exact(value)));
    let rates = terrain.rates().and_then(|rates| rates.view().range(terrain.walls()).ok()?);
    let defaults = format!(
        "--metric {} --moves {} --charge {} --border {}",
        map.metric().word(),
        map.moves().word(),
        map.charge().word(),
        terrain.border().word()
    );
    let text = Text::new(format!("{}: {headline}", context.name.display()))
        .fact("format", map.format().to_string())
        .fact("values", format!("{} {range}", map.values().type_name()))
        .fact("cell size", (map.unit() != Unit::Cells || map.shape().is_volume()).then_some(size))
        .fact(
            "extent",
            context.georeference().map(|georeference| georeference.extent().to_string()),
        )
        .fact(
            "crs",
            crs.or((map.format().is_gis() && !map.shape().is_volume()).then(|| "none".into())),
        )
        .fact("walls", share(answer.walls))
        .fact("hazards", share(answer.hazards))
        .fact("no-data", share(answer.nodata) + &String::from_iter(declared))
        .fact("rates", rates.map(|ends| span(&ends)))
        .fact("defaults", defaults);
    let guesses = answer.guesses.iter().flatten();
    let text = guesses.fold(text, |text, guess| text.fact("guessed", guess.clone()));
    text.body(drawing::terrain(terrain.walls(), Some(terrain.hazards()), None, &[]))
}
