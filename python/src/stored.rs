//! An answer without its map, as pickles hold it. Every later release must read what this writes.

use std::path::PathBuf;

use grid_core::{Cell, Shape};
use grid_io::Georeference;
use grid_job::{Answer, EndList, MapContext, RouteFields, Solution, Station, Word};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::layer::georeference;
use crate::request::word;

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    question: String,
    headline: String,
    answer: Answer,
    /// JSON has one null for both infinities.
    #[serde(default)]
    is_bottleneck_negative: bool,
    /// Those of `pairs`, which the answer's JSON lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    routes: Option<Vec<RouteFields>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<Vec<Station>>,
    map: StoredMap,
}

#[derive(Serialize, Deserialize)]
struct StoredMap {
    name: String,
    format: String,
    shape: Vec<usize>,
    transform: Option<[f64; 6]>,
    wkt: Option<String>,
    starts: Vec<Vec<usize>>,
    goals: Vec<Vec<usize>>,
    /// Those that were read. Version 0.1 has only the `name`.
    #[serde(default)]
    files: Option<Vec<PathBuf>>,
}

impl Stored {
    pub(crate) fn of(solution: &Solution) -> Self {
        let (context, coordinates) = (&solution.context, solution.context.georeference());
        let pairs = |ends: &EndList| {
            // Of places, a picture with no map marks only the first cell.
            let count = ends.single_cells().map_or(1, <[Cell]>::len);
            ends.all_cells().take(count).map(|cell| cell.indices().collect()).collect()
        };
        let map = StoredMap {
            name: context.name.display().to_string(),
            format: context.format.word().into(),
            shape: context.shape.sides().collect(),
            transform: coordinates.map(Georeference::transform),
            wkt: coordinates.and_then(|coordinates| coordinates.crs()?.wkt()).map(String::from),
            starts: pairs(&context.starts),
            goals: pairs(&context.goals),
            files: Some(
                context.files.iter().map(|it| it.to_string_lossy().as_ref().into()).collect(),
            ),
        };
        let (headline, answer) = (solution.headline.clone(), solution.answer.clone());
        let is_bottleneck_negative = answer.bottleneck.is_some_and(|value| value < 0.0);
        let routes =
            solution.trips.as_ref().map(|trips| trips.iter().map(|it| it.route.clone()).collect());
        let (question, profile) = (solution.question.word().into(), solution.profile.clone());
        Self { question, headline, answer, is_bottleneck_negative, routes, profile, map }
    }

    pub(crate) fn restore(self) -> Result<Solution> {
        let Self { question, headline, mut answer, is_bottleneck_negative, routes, profile, map } =
            self;
        if is_bottleneck_negative {
            answer.bottleneck = answer.bottleneck.map(|value| -value.abs());
        }
        let shape = match map.shape[..] {
            [rows, cols] => Shape::outline(rows, cols)?,
            [slices, rows, cols] => Shape::volume(slices, rows, cols)?,
            _ => return Err(Error::invalid("the stored answer is damaged")),
        };
        let coordinates = map.transform.map(|it| georeference(shape, it, map.wkt.as_deref()));
        let ends = |all: Vec<Vec<usize>>| {
            Vec::from_iter(all.iter().filter_map(|it| Cell::from_indices(it)))
        };
        let context = MapContext {
            files: map.files.unwrap_or_else(|| vec![map.name.clone().into()]).into(),
            name: map.name.into(),
            format: word(&map.format)?,
            shape,
            unit: answer.unit.unwrap_or_default(),
            coordinates: coordinates.transpose()?,
            starts: ends(map.starts).into(),
            goals: ends(map.goals).into(),
        };
        let solution = Solution::new(word(&question)?, answer, headline, context);
        Ok(Solution { profile, ..solution }.with_routes_of_pairs(routes))
    }
}
