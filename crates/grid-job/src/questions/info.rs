//! `info`: the map as it was understood.

use grid_io::{Georeference, Map};

use crate::numbers::counted;
use crate::{Answer, Nullable, Result, Setup, Solution};

pub(crate) fn solve(setup: &Setup, map: &Map) -> Result<Solution> {
    let (terrain, shape, georeference) = (map.terrain(), map.shape(), setup.context.georeference());
    let extent = georeference.map(Georeference::extent);
    let size = terrain.cell_size();
    let answer = Answer {
        slices: shape.depth(),
        format: Some(map.format()),
        rows: Some(shape.rows()),
        cols: Some(shape.cols()),
        value_type: Some(map.values().type_name().into()),
        range: Some(Nullable(map.values().range(map.nodata())?.map(Vec::from))),
        cell_size: Some(
            [size.width(), size.height(), size.depth()][..shape.sides().count()].into(),
        ),
        extent: Some(Nullable(extent.map(|it| vec![it.min.x, it.min.y, it.max.x, it.max.y]))),
        crs: Some(Nullable(georeference.and_then(Georeference::crs).map(ToString::to_string))),
        walls: Some(terrain.walls().count()),
        hazards: Some(terrain.hazards().count()),
        nodata: Some(map.nodata().count()),
        guesses: Some(map.guesses().iter().map(|it| setup.observer.spelling.of(it)).collect()),
        ..setup.terms.clone()
    };
    let slices = shape.depth().map_or(String::new(), |slices| counted(slices, "slice") + " of ");
    let headline =
        format!("{slices}{} of {}", counted(shape.rows(), "row"), counted(shape.cols(), "column"));
    Ok(setup.solution(answer, headline))
}
