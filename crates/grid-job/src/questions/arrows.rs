//! `arrows`: the fewest arrows to turn.

use grid_core::internal::setting;
use grid_core::{Cell, Mask, Terrain, ValuesView, message};
use grid_io::{Layer, Map};
use grid_paths::Arrows;

use crate::numbers::counted;
use crate::{Answer, Edit, Error, Options, Raster, Result, Setup, Solution};

/// A map of arrows.
#[derive(Debug)]
pub(crate) struct ArrowMap {
    pub(crate) map: Map,
    pub(crate) marks: ArrowMarks,
}

/// What a layer of arrows knows, and the map that is built of it does not.
#[derive(Debug, Default)]
pub(crate) struct ArrowMarks {
    /// The `S` and `G` of a character grid.
    pits: Vec<Cell>,
    /// The cells that have no code, if the repaired grid is wanted.
    pub(crate) blank: Option<Mask>,
}

impl ArrowMarks {
    pub(crate) fn of(main: &Layer, options: &Options, rasters: &[Raster]) -> Result<Self> {
        if main.format().is_gis() && options.codes.is_none() && !main.shape().is_volume() {
            let cause = "flow directions are numbered in several ways";
            let codes = setting("codes").to_text("esri");
            let message = message!["{cause}; say which with ", codes, ", whitebox, grass or ldd"];
            return Err(Error::in_file(main.name(), message));
        }
        let pits = [main.start(), main.goal()].into_iter().flatten().collect();
        // An obstacle has no code, and no-data reads back as a wall.
        let blank = match rasters.contains(&Raster::Repaired) {
            true => Some(main.obstacles()?.union(&main.nodata()?)?),
            false => None,
        };
        Ok(Self { pits, blank })
    }
}

pub(crate) fn question<'a>(
    setup: &Setup,
    codes: ValuesView<'a>,
    terrain: &'a Terrain,
    pits: &[Cell],
) -> Arrows<'a> {
    let question =
        Arrows::new(codes).terrain(terrain).codes(setup.options.codes.unwrap_or_default());
    pits.iter().copied().fold(question.monitor(setup.observer.monitor.clone()), Arrows::pit)
}

impl ArrowMap {
    pub(crate) fn solve(&self, setup: &Setup) -> Result<Solution> {
        let question = question(setup, self.map.values(), self.map.terrain(), &self.marks.pits);
        let ends = setup.context.ends();
        let outcome = match setup.options.value_only {
            true => question.fewest_changes(ends).map(|it| it.map(|changes| (changes, None))),
            false => question.route(ends).map(|it| it.map(|it| (it.edits.len(), Some(it)))),
        };
        let (changes, route) = match outcome.map_err(|it| Error::in_map(&setup.context.name, it))? {
            Ok(found) => found,
            Err(reason) => return Ok(setup.no_route(reason)),
        };

        let mut solution = conclude(setup, changes);
        if let Some(route) = route {
            if setup.wants(Raster::Repaired) {
                solution.rasters.push((Raster::Repaired, question.repaired(&route.edits)?));
            }
            let edits =
                route.edits.into_iter().map(|it| Edit { cell: it.cell, old: it.old, new: it.new });
            solution.answer.edits = Some(edits.collect());
            solution.answer.route = setup.route_fields(route.cells, route.length, None)?;
        }
        Ok(solution)
    }
}

/// The solution, with no route yet.
pub(crate) fn conclude(setup: &Setup, changes: usize) -> Solution {
    let headline = match changes {
        0 => "The arrows already lead to the goal".into(),
        _ => format!("Fewest changes: turn {}", counted(changes, "arrow")),
    };
    setup.solution(Answer { changes: Some(changes), ..setup.found() }, headline)
}
